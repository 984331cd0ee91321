#!/bin/sh
# Installs ego-browser on Linux or macOS. It needs no root, and writes one file.
#   EGO_BROWSER_INSTALL_DIR  where to put it [default: ~/.local/bin]
#   EGO_BROWSER_RELEASE      the folder or URL of the release files [default: beside this script, or where it was published]
set -eu

published='@RELEASE_URL@'
# Each version of the program has these words, and ego lite's command of the same name does not.
mark='A browser that an AI agent and a person share'

fail() {
  echo "ego-browser was not installed. $*" >&2
  exit 1
}
have() { command -v "$1" >/dev/null; }

find_platform() {
  case $(uname -sm) in
    'Linux x86_64') platform=linux-x64 ;;
    'Linux aarch64' | 'Linux arm64') platform=linux-arm64 ;;
    'Darwin x86_64') platform=darwin-x64 ;;
    'Darwin arm64') platform=darwin-arm64 ;;
    MINGW* | MSYS* | CYGWIN*) fail 'On Windows, run install.ps1 in PowerShell.' ;;
    *) fail "There is no release for $(uname -sm). Build it from source." ;;
  esac
}

find_release() {
  release=${EGO_BROWSER_RELEASE:-}
  # When the script is piped to a shell, $0 is that shell.
  case $release:$0 in :install.sh | :*/install.sh) [ ! -f "$(dirname "$0")/$archive" ] || release=$(dirname "$0") ;; esac
  case $release:$published in
    :https:*) release=$published ;;
    :*) fail "$archive is not beside this script. Set EGO_BROWSER_RELEASE to its folder or URL." ;;
  esac
}

fetch() {
  case $release in
    *://*) if have curl; then curl -fsSL -o "$scratch/$1" "$release/$1"; else wget -q -O "$scratch/$1" "$release/$1"; fi ;;
    *) cp "$release/$1" "$scratch/$1" ;;
  esac || fail "Could not get $release/$1."
}

checksum() { if have sha256sum; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1; }

advise_on_path() {
  found=$(command -v ego-browser || true)
  # shellcheck disable=SC3013 # Every sh in use has -ef.
  [ ! "$found" -ef "$program" ] || return 0
  [ -z "$found" ] || echo "Your shell runs $found instead, which is another program, such as ego lite's or an older copy."
  echo "Put this line in your shell's profile, and run it now:"
  echo "  export PATH=\"$folder:\$PATH\""
}

# All work is in a function, so that a download which was cut short does nothing.
main() {
  [ $# = 0 ] || fail 'This script takes no arguments. EGO_BROWSER_INSTALL_DIR chooses the folder.'
  find_platform
  archive=ego-browser-$platform.tar.gz
  find_release
  folder=${EGO_BROWSER_INSTALL_DIR:-$HOME/.local/bin}
  case $folder in /*) ;; *) folder=$PWD/$folder ;; esac
  program=$folder/ego-browser
  if [ -L "$program" ] || { [ -e "$program" ] && ! LC_ALL=C grep -qF "$mark" "$program"; }; then
    fail "$program is from another installer, such as ego lite's or npm. Remove it, or set EGO_BROWSER_INSTALL_DIR."
  fi

  # In the same folder, the program appears in one rename, and /tmp need not allow programs.
  { mkdir -p "$folder" && scratch=$(mktemp -d "$folder/.ego-browser.XXXXXX"); } ||
    fail "Cannot write to $folder. Set EGO_BROWSER_INSTALL_DIR to a folder of your own."
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 1' HUP INT TERM
  fetch "$archive"
  fetch "$archive.sha256"
  [ "$(checksum <"$scratch/$archive")" = "$(cut -d ' ' -f 1 "$scratch/$archive.sha256")" ] ||
    fail "$archive does not match its checksum."
  tar -xzOf "$scratch/$archive" "ego-browser-$platform/ego-browser" >"$scratch/ego-browser" || fail "Cannot unpack $archive."
  chmod 755 "$scratch/ego-browser"
  version=$("$scratch/ego-browser" --version) || fail 'It does not run on this system. On Linux it needs glibc 2.28 or later.'
  mv -f "$scratch/ego-browser" "$program"

  echo "Installed $version as $program."
  # Any command brings the installed skills up to date.
  "$program" skill >/dev/null
  advise_on_path
  echo 'Next, run: ego-browser doctor'
}

main "$@"
