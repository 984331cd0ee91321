#!/usr/bin/env bash
# Sets up a fresh machine, builds ego-browser without optimising it, and runs two heredocs against examples/shop.html.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

if [ -n "${EGO_BROWSER:-}" ]; then need browser node; else need_to_build browser node; fi
use_build debug

EGO_BROWSER_HOME=$(mktemp -d)
export EGO_BROWSER_HOME
trap '"$EGO_BROWSER" stop >/dev/null; rm -rf "$EGO_BROWSER_HOME"' EXIT

echo '--- A first heredoc opens the page and reads it'
"$EGO_BROWSER" nodejs <<'EOF'
const { pathToFileURL } = await import('node:url')
await useOrCreateTaskSpace('order some tea')
await openOrReuseTab(pathToFileURL('examples/shop.html').href, { wait: true })
cliLog(await snapshotText())
EOF

echo '--- A second finds the space as it was left, and acts'
"$EGO_BROWSER" run <<'EOF'
await useOrCreateTaskSpace('order some tea')
await fillInput('loc=role:textbox[name="Your name"]', 'Ada')
await selectOption('loc=role:combobox[name="Tea"]', 'Sencha')
await check('loc=role:checkbox[name="Gift wrap"]')
await click('loc=role:button[name="Place order"]')
const orders = await snapshotText({ root: '#orders' })
cliLog(orders)
if (!orders.includes('Sencha for Ada, gift wrapped')) throw new Error('The page did not take the order.')
EOF

echo "--- Done. The program is $EGO_BROWSER. The README says how to install an optimised one."
