// `from` begins at the latest visit, so a false start on the same page is no part of the tool.
await gotoAndWait(base + 'index.html')
await fillInput('#i', 'False start')
await gotoAndWait(base + 'index.html')
await fillInput('#i', 'Oolong')
const { steps } = await saveSiteTool('post', {
  site: 'case-latest-visit',
  from: 'index.html',
  args: { title: 'Oolong' },
  replace: true,
})
assert.equal(steps.filter(step => step.startsWith('fillInput')).length, 1)
