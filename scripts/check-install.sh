#!/usr/bin/env bash
# Installs the last commit in both ways, with `cargo install --git` and from the release archive. Each program then
# does the main job outside the checkout, in an empty home, as a user who is not root. Linux only.
# Usage: scripts/check-install.sh [PROGRAM…]    Programs that are named are checked instead, and nothing is built.
set -euo pipefail
programs=()
for program; do programs+=("$(realpath "$program")"); done
source "$(dirname "$0")/setup.sh"

need browser
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"

if [ $# = 0 ]; then
  need_to_build
  # One target folder, so that the dependencies are built once.
  CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
  export CARGO_TARGET_DIR
  # Cargo would take our own crates from either build for the other's, however old.
  cargo clean --release --workspace
  cargo install --locked --git "file://$PWD" --rev "$(git rev-parse HEAD)" --root "$scratch/cargo" ego-cli
  cargo clean --release --workspace
  archive=$(scripts/release.sh | tail -n 1)
  (cd "$(dirname "$archive")" && sha256sum --check "$archive.sha256")
  mkdir "$scratch/archive"
  tar -xzf "$archive" -C "$scratch/archive" --strip-components 1
  programs=("$scratch/cargo/bin/ego-browser" "$scratch/archive/ego-browser")
fi

main_job() {
  set -euo pipefail
  trap './ego-browser stop >/dev/null' EXIT
  ./ego-browser doctor
  ./ego-browser skill install claude
  diff -r --exclude learnings skill .claude/skills/ego-browser
  ./ego-browser learnings validate
  ./ego-browser run <<EOF
await useOrCreateTaskSpace('order some tea')
await openOrReuseTab('chrome://sandbox')
if (!(await waitForElement('text=You are adequately sandboxed'))) throw new Error(await readPage())
const { siteId, tools } = await learnContext('https://gitea.com')
if (siteId !== 'gitea' || !tools.length) throw new Error('The bundled learnings are missing.')
await gotoAndWait('file://$PWD/shop.html')
EOF
  ./ego-browser run <<'EOF' | grep 'Sencha for Ada'
await useOrCreateTaskSpace('order some tea')
const { refs } = await snapshot()
const ref = name => '@' + refs.find(each => each.name === name).ref
await fillInput(ref('Your name'), 'Ada')
await selectOption(ref('Tea'), 'Sencha')
await click(ref('Place order'))
cliLog(await snapshotText({ root: '#orders' }))
EOF
}

for program in "${programs[@]}"; do
  echo "--- $program"
  home=$(mktemp -d -p "$scratch")
  cp "$program" "$home/ego-browser"
  cp examples/shop.html "$home"
  cp -r skills/ego-browser "$home/skill"
  as_user=()
  if [ "$(id -u)" = 0 ]; then
    chown -R nobody "$home"
    as_user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
  fi
  (cd "$home" && "${as_user[@]}" env -i HOME="$home" PATH="$PATH" EGO_BROWSER_CHROMIUM="${EGO_BROWSER_CHROMIUM:-}" \
    bash -c "$(declare -f main_job); main_job")
done
echo '--- All passed'
