// A date or a time that cannot be typed is picked, however its picker opens and ends.
const day = '2031-03-07'
for (const words of ['Box', 'Button', 'Icon', 'Flow', 'Saved', 'Inline']) await fillInput(`text=${words}`, day)
await fillInput('text=Moment', `${day}T14:05`)
await fillInput('text=Month', '2031-03')
await fillInput('text=List', '14:30')
await fillInput('text=Columns', '14:35')
await assert.rejects(fillInput('text=Columns', '09:31'), /does not offer that time/)
assert.deepEqual(await js('state'), {
  box: day,
  button: day,
  icon: day,
  flow: day,
  saved: day,
  inline: day,
  moment: `${day} 14:05`,
  month: 'Mar 2031',
  list: '2:30 PM',
  columns: '14:35',
})
assert.equal(await js(`document.querySelectorAll('.popup:not([hidden])').length`), 0)
