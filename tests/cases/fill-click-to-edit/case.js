// A text that turns into a field is opened, filled and saved. Nothing else is clicked for a fill.
const edits = { 'Untitled board': 'Roadmap', 'Buy milk': 'Buy tea', Owner: 'Grace', Summary: 'On time' }
for (const [words, value] of Object.entries(edits)) assert.equal((await fillInput(`text=${words}`, value)).value, value)
await assert.rejects(fillInput('text=Locked', 'Lock', { timeout: 1 }), /does not show the new text/)
for (const words of ['Plain words', 'Delete', 'Account', 'Erase'])
  await assert.rejects(fillInput(`text=${words}`, 'Other'), /is not a text field, and does not hold/)
assert.deepEqual(await js('saved'), { title: 'Roadmap', task: 'Buy tea', owner: 'Grace', summary: 'On time' })
