// What the page takes back after a call has returned is reported by the next click. Our own later changes are not.
await check('text=Newsletter')
await check('text=Redrawn')
await selectOption('text=Size', 'Large')
await selectOption('text=Colour', 'Blue')
for (const words of ['Slow', 'Fast', 'Terms']) assert.equal((await check(`text=${words}`)).changed, undefined)
assert.equal((await click('text=Terms')).changed, undefined)
await js('undos.forEach(undo => undo())')
assert.deepEqual((await click('text=Save')).changed.split('; '), [
  'input "Newsletter" holds "unchecked", not "checked"',
  'input "Redrawn" holds "unchecked", not "checked"',
  'select "Size" holds "Small", not "Large"',
  'div#colour "Colour" holds "Choose", not "Blue"',
])
