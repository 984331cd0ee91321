// A caption names its row of cards or buttons. A tree is unfolded on the way to an item, and a field may abbreviate.
for (const words of ['Cards', 'Buttons', 'Initial']) await selectOption(`text=${words}`, 'Large')
await selectOption('text=Tree', ['Shirts', 'Large'])
assert.deepEqual(await js('state'), { cards: 'Large', buttons: 'Large', initial: 'Large', tree: 'Large' })
