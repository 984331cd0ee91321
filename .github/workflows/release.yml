name: Release

# A tag such as v1.2.3 publishes. A run by hand only builds and checks.
on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, os: ubuntu-24.04 }
          - { platform: linux-arm64, os: ubuntu-24.04-arm }
          - { platform: darwin-x64, os: macos-15-intel }
          - { platform: darwin-arm64, os: macos-15 }
          - { platform: win32-x64, os: windows-2025 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/release.sh dist
      - name: Install it
        if: runner.os != 'Windows'
        run: sh dist/install.sh && echo "$HOME/.local/bin" >> "$GITHUB_PATH"
      - name: Install it with Windows PowerShell
        if: runner.os == 'Windows'
        shell: powershell
        run: |
          ./dist/install.ps1
          Add-Content $env:GITHUB_PATH "$env:LOCALAPPDATA\Programs\ego-browser"
      # The Arm runner for Linux has no browser.
      - name: Run the demo with it
        if: matrix.platform != 'linux-arm64'
        run: |
          if [ "$RUNNER_OS" = Linux ]; then export EGO_BROWSER_CHROMIUM=google-chrome; fi
          EGO_BROWSER=ego-browser EGO_BROWSER_HEADLESS=1 scripts/demo.sh
      - name: Run it on glibc 2.28
        if: runner.os == 'Linux'
        run: docker run --rm --volume "$HOME/.local/bin:/opt/bin:ro" debian:10-slim /opt/bin/ego-browser run -e 'cliLog(6 * 7)'
      # Every platform builds the files that they share, and one uploads them.
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: ${{ matrix.platform == 'linux-x64' && 'dist/*' || format('dist/*{0}*', matrix.platform) }}
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check the files, and that the tag names their version
        run: sha256sum --check ./*.sha256 && test -f "ego-browser-${GITHUB_REF_NAME#v}.tgz"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: gh release create "$GITHUB_REF_NAME" ./* --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
      # The main package goes last, so that nobody gets it without its program.
      - name: Publish to npm
        run: |
          npm config set "$(npm config get registry | sed 's/^https://'):_authToken" "$NPM_TOKEN"
          for package in ./ego-browser-{linux,darwin,win32}-*.tgz "./ego-browser-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish --provenance --access public "$package"
          done
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
