// A custom list of several options ends with exactly those asked for, as a native one does.
const { value } = await selectOption('#box', ['Tue'])
assert.deepEqual([value, await js('box.textContent')], ['Tue', 'Tue'])
