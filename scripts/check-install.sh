#!/usr/bin/env bash
# Installs the release files by the install script and by npm, each time as a new user who is not root and has no Rust.
# That user must get to a first snapshot in under a minute, and then do the main job. Linux only.
# Usage: scripts/check-install.sh [FOLDER]    With no folder of release files, it packs EGO_BROWSER or a debug build.
set -euo pipefail
release=${1:+$(realpath "$1")}
source "$(dirname "$0")/setup.sh"

need browser node npm curl
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"

if [ -z "$release" ]; then
  need_to_build
  use_build debug
  # Without its symbols it packs in half the time.
  strip -o "$scratch/stripped" "$EGO_BROWSER"
  release=$(EGO_BROWSER=$scratch/stripped scripts/release.sh "$scratch/release")
fi
coproc SERVER { exec node scripts/lib/release-server.mjs "$release"; }
read -r url <&"${SERVER[0]}"

by_script() {
  curl -fsSL "$URL/install.sh" | EGO_BROWSER_RELEASE=$URL sh
}

by_npm() {
  npm install --global --prefix ~/.local --registry "$URL" --ignore-scripts --no-audit --no-fund ego-browser
}

new_user() {
  set -euo pipefail
  "$1"
  trap 'ego-browser stop >/dev/null' EXIT
  # Node.js must have no part in a round.
  printf '#!/bin/sh\nexit 1\n' >.local/bin/node && chmod +x .local/bin/node
  ego-browser run -s tea <<EOF | grep 'button "Place order"'
await gotoAndWait('file://$PWD/shop.html')
cliLog(await snapshotText())
EOF
  echo "The first snapshot came after $SECONDS s."
  [ "$SECONDS" -lt 60 ]

  ego-browser run -s tea <<'EOF' | grep 'Sencha for Ada'
await fillInput('text=Your name', 'Ada')
await selectOption('loc=role:combobox[name="Tea"]', 'Sencha')
await click('text=Place order')
cliLog(await snapshotText({ root: '#orders' }))
await openOrReuseTab('chrome://sandbox')
if (!(await waitForElement('text=You are adequately sandboxed'))) throw new Error(await readPage())
const { siteId, tools } = await learnContext('https://gitea.com')
if (siteId !== 'gitea' || !tools.length) throw new Error('The bundled learnings are missing.')
EOF
  ego-browser skill install claude 2>notes
  ego-browser skill references/recipes.md | diff - .claude/skills/ego-browser/references/recipes.md
  if grep -F "$HOME" notes; then return 1; fi
}

# The install script replaces its own program, and only with a whole one.
guards() {
  set -euo pipefail
  refuses() { ! EGO_BROWSER_RELEASE=$2 sh install.sh 2>refusal && grep "$1" refusal; }
  curl -fsSLO "$URL/install.sh"
  by_script >/dev/null
  mkdir damaged
  for cpu in x64 arm64; do echo 0 | tee "damaged/ego-browser-linux-$cpu.tar.gz"{,.sha256} >/dev/null; done
  refuses 'does not match its checksum' damaged
  ego-browser --version
  echo theirs >.local/bin/ego-browser
  refuses "ego lite's" "$URL"
  [ "$(cat .local/bin/ego-browser)" = theirs ]
}

# as_user COMMAND: runs it in the home folder $home, with these functions and nothing else of ours.
as_user() {
  local drop_root=()
  if [ "$(id -u)" = 0 ]; then
    chown -R nobody "$home"
    drop_root=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
  fi
  (cd "$home" && "${drop_root[@]}" env -i HOME="$home" URL="$url" EGO_BROWSER_CHROMIUM="${EGO_BROWSER_CHROMIUM:-}" \
    PATH="$home/.local/bin:$(dirname "$(command -v npm)"):/usr/local/bin:/usr/bin:/bin" \
    bash -c "$(declare -f by_script by_npm new_user guards); $1")
}

for way in by_npm by_script; do
  echo "--- Installing ${way/_/ }"
  home=$(mktemp -d -p "$scratch")
  cp examples/shop.html "$home"
  as_user "new_user $way"
done
as_user guards
echo '--- All passed'
