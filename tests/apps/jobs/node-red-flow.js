await openOrReuseTab(job.base, { wait: true })
await waitForElement('.red-ui-palette-node', { timeout: 60 })
await waitForElement('#red-ui-loading-progress', { gone: true, timeout: 30 })

const canvas = '#red-ui-workspace-chart'
await dragMouse(['.red-ui-palette-node[data-palette-type=inject]', { selector: canvas, x: 150, y: 120 }])
await dragMouse(['.red-ui-palette-node[data-palette-type=debug]', { selector: canvas, x: 420, y: 120 }])
await dragMouse([`${canvas} .red-ui-flow-port-output`, `${canvas} .red-ui-flow-port-input`])

await click('#red-ui-header-button-deploy')
await waitForElement('text=Successfully deployed')
