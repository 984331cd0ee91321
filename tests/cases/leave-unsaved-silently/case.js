// WordPress's editor. The page's "unsaved changes" prompt is accepted and the draft is lost. The result should say so.
await click('#i')
await typeText('A long draft')
const said = await gotoAndWait(base + 'index.html?2').then(JSON.stringify, e => e.message)
assert.match(said.replaceAll(base, ''), /beforeunload|unsaved/i)
