// A control that appears on hover is listed, also when its rule is in a style sheet from another site.
const url = `${base}/index.html?${unique()}`
await gotoAndWait(url)
await click(refOf(await snapshotText(), 'Archive'))
assert.equal(await js('window.archived'), true)
assert.equal((await received(url.split('?')[1])).length, 1, 'reading the sheet loaded the page again')
