name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - name: Use the runner's Chrome and its matching chromedriver
        run: |
          echo "$CHROMEWEBDRIVER" >> "$GITHUB_PATH"
          if [ "$RUNNER_OS" = Linux ]; then echo "EGO_BROWSER_CHROMIUM=$(command -v google-chrome)" >> "$GITHUB_ENV"; fi
      - if: runner.os != 'Windows'
        run: .ci/run
      # The tests use Unix signals and permissions.
      - if: runner.os == 'Windows'
        run: cargo clippy --workspace --locked -- -D warnings && scripts/demo.sh
