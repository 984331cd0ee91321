// A look at one part throws away the whole page's baseline, so diff gives the whole page again.
await snapshotText()
await snapshotText({ root: 'main' })
await click('text=Open')
assert.doesNotMatch(await snapshotText({ diff: true }), /not compared/)
