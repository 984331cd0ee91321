#!/usr/bin/env bash
# Builds this machine's release files in target/dist: an archive, npm packages, the install scripts and server.json.
# Usage: scripts/release.sh [FOLDER]
#   EGO_BROWSER        a program to pack, in place of an optimised build
#   PLATFORM           that program's platform, if it is not this machine's
#   GITHUB_REPOSITORY  OWNER/NAME, where the files will be published
set -euo pipefail
dist=${1:+$(mkdir -p "$1" && cd "$1" && pwd)}
source "$(dirname "$0")/setup.sh"

OLDEST_GLIBC=2.28
DESCRIPTION='A browser that an AI agent and a person share, on stock Chromium'
TARGETS=(
  linux-x64:x86_64-unknown-linux-gnu
  linux-arm64:aarch64-unknown-linux-gnu
  darwin-x64:x86_64-apple-darwin
  darwin-arm64:aarch64-apple-darwin
  win32-x64:x86_64-pc-windows-msvc
)

choose_platform() {
  local wanted=${PLATFORM:-$(rustc --print host-tuple)} pair
  for pair in "${TARGETS[@]}"; do
    platform=${pair%:*} target=${pair#*:}
    case $wanted in "$platform" | "$target") return ;; esac
  done
  fail "There is no release for $wanted. The platforms are ${TARGETS[*]%:*}."
}

# Zig links against an older glibc than this machine's.
need_zig() {
  PATH=$builds/zig/bin:$PATH
  [ ! -x "$builds/zig/bin/cargo-zigbuild" ] || return 0
  need python-venv
  python3 -m venv "$builds/zig"
  "$builds/zig/bin/pip" install --quiet cargo-zigbuild==0.24.1 ziglang==0.17.1
}

build() {
  local options=(--release --locked --bin ego-browser --target)
  EGO_BROWSER=$builds/$target/release/$executable
  case $platform in
    linux-*)
      need_zig
      cargo zigbuild "${options[@]}" "$target.$OLDEST_GLIBC"
      local newest
      newest=$(readelf --version-info "$EGO_BROWSER" | sed -n 's/.*Name: GLIBC_\([0-9.]*\).*/\1/p' | sort -V | tail -n 1)
      printf '%s\n' "$newest" "$OLDEST_GLIBC" | sort -VC || fail "The program needs glibc $newest."
      ;;
    # Else it would need the Visual C++ runtime.
    win32-*) RUSTFLAGS='-C target-feature=+crt-static' cargo build "${options[@]}" "$target" ;;
    *) cargo build "${options[@]}" "$target" ;;
  esac
}

# The licences of the crates in the program ask that their notices travel with it.
third_party_notices() {
  local name release licence
  cargo tree --locked --package ego-cli --target "$target" --edges normal,no-proc-macro --prefix none --format '{p} {l}' |
    sed '/^ego-/d; s/ (\*)//' | sort -u | while read -r name release licence; do
    printf '\n===== %s %s: %s =====\n\n' "$name" "$release" "$licence"
    cat "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$name-${release#v}"/{LICEN,licen,COPYING,NOTICE}* 2>/dev/null || true
  done
}

# pack FOLDER FILE: an archive of a folder of the stage, and its checksum.
pack() {
  # The variable keeps macOS's own attributes out.
  COPYFILE_DISABLE=1 tar -cf - -C "$stage" "$1" | gzip -n >"$dist/$2"
  rm -r "${stage:?}/$1"
  (cd "$dist" && if have sha256sum; then sha256sum "$2"; else shasum -a 256 "$2"; fi >"$2.sha256")
}

# stage_program FOLDER
stage_program() {
  mkdir "$stage/$1"
  install -m 755 "$EGO_BROWSER" "$stage/$1/$executable"
  cp "$stage/THIRD-PARTY.txt" "$stage/$1"
}

pack_archive() {
  local name=ego-browser-$platform
  stage_program "$name"
  git ls-files LICENSE README.md CHANGELOG.md docs examples schemas skills | tar -cf - -T - | tar -xf - -C "$stage/$name"
  pack "$name" "$name.tar.gz"
}

# pack_npm NAME FIELDS: the staged folder `package`, as npm would pack it.
pack_npm() {
  local origin=${repository:+" \"repository\": \"github:$repository\","}
  cp LICENSE README.md "$stage/package"
  cat >"$stage/package/package.json" <<EOF
{
  "name": "$1",
  "version": "$version",
  "description": "$DESCRIPTION",
  "license": "MIT",$origin
  $2
}
EOF
  pack package "$1-$version.tgz"
}

pack_npm_platform() {
  local libc=''
  [[ $platform != linux-* ]] || libc=', "libc": ["glibc"]'
  stage_program package
  pack_npm "ego-browser-$platform" "\"bin\": { \"ego-browser\": \"$executable\" },
  \"os\": [\"${platform%-*}\"], \"cpu\": [\"${platform#*-}\"]$libc"
}

# Windows cannot run the launcher, and installs its platform's package directly.
pack_npm_main() {
  local each dependencies=''
  for each in "${TARGETS[@]%:*}"; do
    [[ $each == win32-* ]] || dependencies+="${dependencies:+, }\"ego-browser-$each\": \"$version\""
  done
  mkdir "$stage/package"
  install -m 755 packaging/npm-launcher.sh "$stage/package/ego-browser"
  pack_npm ego-browser "\"mcpName\": \"$mcp_name\",
  \"bin\": { \"ego-browser\": \"ego-browser\" },
  \"os\": [\"linux\", \"darwin\"],
  \"optionalDependencies\": { $dependencies }"
}

fill_templates() {
  local file url=${repository:+https://github.com/$repository/releases/download/v$version}
  for file in install.sh install.ps1 server.json; do
    sed "s|@RELEASE_URL@|$url|; s|@VERSION@|$version|; s|@MCP_NAME@|$mcp_name|; s|@DESCRIPTION@|$DESCRIPTION|" \
      "packaging/$file" >"$dist/$file"
  done
  chmod +x "$dist/install.sh"
}

need_to_build
choose_platform
executable=ego-browser
[[ $platform != win32-* ]] || executable+=.exe
builds=$(mkdir -p "${CARGO_TARGET_DIR:-target}" && cd "${CARGO_TARGET_DIR:-target}" && pwd)
[ -n "${EGO_BROWSER:-}" ] || build

version=$("$EGO_BROWSER" --version)
version=${version##* }
repository=${GITHUB_REPOSITORY:-}
# The MCP registry takes a name only from the owner of its first part.
mcp_name=${repository:+io.github.}${repository:-invalid.unpublished/ego-browser}
dist=${dist:-$builds/dist}
mkdir -p "$dist"
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

third_party_notices >"$stage/THIRD-PARTY.txt"
pack_archive
pack_npm_platform
pack_npm_main
fill_templates
echo "$dist"
