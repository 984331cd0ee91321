#!/usr/bin/env bash
# Shows on real applications that writes wait for the person, by each application's own data. See docs/writes.md.
# Usage: scripts/app-writes.sh [APP…]
set -euo pipefail
source "$(dirname "$0")/setup.sh"

need_to_build browser node npm curl python-venv
use_build debug
exec node tests/apps/writes.mjs "$@"
