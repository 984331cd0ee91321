// An ISO value finds the format of a field that does not state one. Where the order is a guess, the old text stays.
for (const words of ['Beside', 'Focused', 'Dotted', 'French', 'Boxes', 'Lists', 'Covered'])
  await fillInput(`text=${words}`, '2031-03-07')
await fillInput('text=Time', '14:35')
await assert.rejects(fillInput('text=Unknown', '2031-03-07'), /own format/)
await assert.rejects(fillInput('text=Lists', '1999-04-08'), /does not offer 1999/)
assert.deepEqual(await js(`[...document.querySelectorAll('input, select')].map(({ value }) => value)`), [
  '07/03/2031',
  '03/07/2031',
  '07.03.2031',
  '07/03/2031',
  '01/02/2020',
  '07',
  '03',
  '2031',
  'March',
  '7',
  '2031',
  '02',
  '35',
  'PM',
  '2031-03-07',
])
