#!/usr/bin/env bash
# Installs the peers, builds a release, and measures all side by side. See bench/README.md.
set -euo pipefail
source "$(dirname "$0")/../scripts/setup.sh"

need_to_build browser node npm curl python-venv
! have apt-get || need python-docs
npm_install .
npm_install bench
use_build release --example calls
exec node bench/main.mjs "$@"
