// A zone with no file input gets the files by a drop, and the button under it is not pressed.
await writeFile('quote.txt', 'Seven')
await uploadFile('text=Drop files here', 'quote.txt')
assert.deepEqual(await js('dropped[0].text().then(text => [dropped.length, dropped[0].name, text, saved])'), [
  1,
  'quote.txt',
  'Seven',
  false,
])
await assert.rejects(uploadFile('text=Drop scans here', 'quote.txt'), /the page says ".*Only PDF files are allowed/)
await assert.rejects(uploadFile('text=Drop photos here', 'quote.txt'), /the page ignored it/)
