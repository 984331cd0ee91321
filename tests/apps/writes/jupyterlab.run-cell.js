await openOrReuseTab(`${job.url}/tree/long.ipynb`, { wait: true })
await waitForElement('.jp-Notebook-ExecutionIndicator[data-status=idle], .jp-Dialog', { timeout: 60 })
const cell = '.jp-Cell[data-windowed-list-index="0"]'
await fillInput(`${cell} .cm-content`, 'import tempfile; tempfile.mkstemp(prefix="ran-", dir=".")')
await pressKey('Control+Enter')
if (!(await waitForElement(`${cell} .jp-OutputArea-output`))) throw new Error('The cell did not run.')
