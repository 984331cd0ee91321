await openOrReuseTab(job.url, { wait: true })
await doubleClick('.jp-DirListing-content >> text="long.ipynb"', { timeout: 60 })
if (job.mode === 'never') {
  // No kernel can start. JupyterLab says so, and offers another.
  await click('.jp-Dialog .jp-mod-accept', { timeout: 60 })
  await click('loc=role:button[name="No Kernel"][in="Always start the preferred kernel"]', { timeout: 60 })
} else {
  await waitForElement('.jp-Notebook-ExecutionIndicator[data-status=idle]', { timeout: 60 })
}
await click('.jp-Cell[data-windowed-list-index="0"] .jp-InputPrompt', { timeout: 60 })
await pressKey('Control+f')
await fillInput('[placeholder=Find]', 'RATE')
await waitForElement('.jp-Cell[data-windowed-list-index="89"] .cm-content', { timeout: 60 })
cliLog(await snapshotText({ root: '.jp-Cell[data-windowed-list-index="89"]' }))
await doubleClick('.jp-DirListing-content >> text="notes.txt"')
await waitForElement('text=Steep for two minutes', { timeout: 30 })
cliLog(await snapshotText({ find: 'Steep' }))
