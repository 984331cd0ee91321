// A placeholder can be clicked under the transparent wrapper of its own input, as in react-select.
await click('text=Pick a country', { timeout: 1 })
assert.equal(await js('document.activeElement.id'), 'i')
