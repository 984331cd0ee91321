# Installs what a fresh machine lacks. The other scripts source this file, which also moves them to the project's root.
# shellcheck shell=bash

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

have() { command -v "$1" >/dev/null; }
fail() { printf '%s\n' "$@" >&2; exit 1; }

is_present() {
  local name folder
  case $1 in
    browser)
      [ -n "${EGO_BROWSER_CHROMIUM:-}" ] && return
      for name in chromium chromium-browser google-chrome google-chrome-stable microsoft-edge brave-browser; do
        have "$name" && return
      done
      for folder in /Applications/{Chromium,"Google Chrome","Microsoft Edge","Brave Browser"}.app \
        "/c/Program Files/Google/Chrome" "/c/Program Files (x86)/Microsoft/Edge"; do
        [ -d "$folder" ] && return
      done
      return 1 ;;
    fonts) have fc-list && [ -n "$(fc-list :lang=zh)" ] && [ -n "$(fc-list :lang=en)" ] ;;
    python-docs) compgen -G '/usr/share/doc/python3*/html/library/json.html' >/dev/null ;;
    python-venv) python3 -c 'import ensurepip' 2>/dev/null ;;
    *) have "$1" ;;
  esac
}

# The packages that give a need under a package manager; none where it has no such package.
packages_for() {
  case $1:$2 in
    brew:browser) echo google-chrome ;;
    *:browser) echo chromium ;;
    brew:node | brew:npm) echo node ;;
    *:node) echo nodejs ;;
    apt-get:cc) echo build-essential ;;
    brew:cc) ;;
    *:cc) echo gcc ;;
    apt-get:chromedriver) echo chromium-driver ;;
    pacman:chromedriver) echo chromium ;;
    apt-get:ps) echo procps ;;
    *:ps) echo procps-ng ;;
    apt-get:script) echo bsdutils ;;
    *:script | *:unshare) echo util-linux ;;
    dnf:dbus-daemon) echo dbus-daemon ;;
    dnf:dbus-send) echo dbus-tools ;;
    *:dbus-daemon | *:dbus-send) echo dbus ;;
    *:bwrap) echo bubblewrap ;;
    *:gnome-keyring-daemon) echo gnome-keyring ;;
    apt-get:pk12util) echo libnss3-tools ;;
    dnf:pk12util) echo nss-tools ;;
    pacman:pk12util) echo nss ;;
    apt-get:xev) echo x11-utils ;;
    pacman:xev) echo xorg-xev ;;
    apt-get:Xvfb) echo xvfb ;;
    dnf:Xvfb) echo xorg-x11-server-Xvfb ;;
    pacman:Xvfb) echo xorg-server-xvfb ;;
    apt-get:fonts) echo fontconfig fonts-liberation fonts-noto-color-emoji fonts-wqy-microhei ;;
    dnf:fonts) echo fontconfig liberation-fonts google-noto-emoji-color-fonts wqy-microhei-fonts ;;
    pacman:fonts) echo fontconfig ttf-liberation noto-fonts-emoji wqy-microhei ;;
    apt-get:python-docs) echo python3-doc ;;
    *:python-docs) ;;
    apt-get:python-venv) echo python3-venv ;;
    pacman:python-venv) echo python ;;
    *:python-venv) echo python3 ;;
    *) echo "$2" ;;
  esac
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; elif have sudo; then sudo "$@"; else return 1; fi
}

install_packages() {
  local manager=$1
  shift
  case $manager in
    apt-get) as_root apt-get update -qq && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" ;;
    dnf) as_root dnf install -q -y "$@" ;;
    pacman) as_root pacman -S --needed --noconfirm "$@" ;;
    brew) brew install "$@" ;;
  esac
}

# need NAME…: installs those that are missing, in one call to the system's package manager.
need() {
  local missing=() packages="" manager="" name
  for name; do is_present "$name" || missing+=("$name"); done
  [ ${#missing[@]} = 0 ] && return
  for name in apt-get dnf pacman brew; do have "$name" && manager=$name && break; done
  [ -n "$manager" ] ||
    fail "Missing: ${missing[*]}. There is no apt-get, dnf, pacman or brew here: install them yourself and run this again."
  for name in "${missing[@]}"; do packages+=" $(packages_for "$manager" "$name")"; done
  if [ -n "${packages// /}" ]; then
    echo "Installing:$packages" >&2
    # shellcheck disable=SC2086
    install_packages "$manager" $packages >&2 ||
      fail "Could not install with $manager (it needs root or sudo):$packages" "Install them yourself and run this again."
  fi
  for name in "${missing[@]}"; do is_present "$name" || fail "Still missing: $name. Install it yourself and run this again."; done
}

need_to_build() {
  have cargo || fail "Rust is missing. Install it from https://rustup.rs and run this again."
  # Windows compiles C with the Visual Studio tools that Rust itself needs.
  [ "${OS:-}" = Windows_NT ] || set -- cc "$@"
  need "$@"
}

need_to_test() {
  local needs=(browser node npm chromedriver openssl zip unzip curl)
  if [ "$(uname)" = Linux ]; then
    needs+=(ps script unshare bwrap Xvfb xdotool xev openbox fonts dbus-daemon dbus-send gnome-keyring-daemon pk12util)
  fi
  ! have apt-get || needs+=(python-docs)
  need_to_build "${needs[@]}"
  npm_install .
}

# Installs a folder's locked npm packages, unless they are newer than the lock.
npm_install() {
  [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] ||
    (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
}

# use_build debug|release: builds ego-browser and sets EGO_BROWSER to it, unless that already names one.
use_build() {
  [ -z "${EGO_BROWSER:-}" ] || return 0
  cargo build --locked --profile "${1/debug/dev}" --bin ego-browser "${@:2}"
  EGO_BROWSER=$(cd "${CARGO_TARGET_DIR:-target}/$1" && pwd)/ego-browser
  export EGO_BROWSER
}
