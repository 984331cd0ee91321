// Lists that an application drew itself. Whatever marks their chosen options, they end with exactly those asked for.
const several = ['Medium', 'Large']
for (const words of ['Class', 'Hash', 'Sign', 'Icon', 'Cursor']) await selectOption(`text=${words}`, several)
for (const target of ['#buttons', 'text=Segments', 'text=Arrow', 'text=Delegated']) await selectOption(target, 'Large')
await selectOption('text=Wheel', 'No 7')
await selectOption('text=Wheel', 'No 43')
assert.deepEqual(await js('state'), {
  active: several,
  hash: several,
  sign: several,
  icon: several,
  cursor: several,
  buttons: 'Large',
  segments: 'Large',
  arrow: 'Large',
  delegated: 'Large',
  wheel: 'No 43',
})
