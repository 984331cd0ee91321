#!/usr/bin/env bash
# Sets each widget of each UI kit by its label, and checks the application's own state. See tests/kits/README.md.
# Usage: scripts/kit-matrix.sh [--widget NAME,…] [--timeout SECONDS] [--verbose] [--serve] [KIT…]
set -euo pipefail
source "$(dirname "$0")/setup.sh"

need node npm
if [[ " $* " != *" --serve "* ]]; then
  need_to_build browser
  use_build debug
fi
exec node tests/kits/run.mjs "$@"
