// An option far down a virtual list with no search is found by scrolling. Its rows have no role, as in Ant Design.
await selectOption('text=Depot', 'Town 120', { timeout: 4 })
assert.equal(await js('tags.textContent'), 'Town 120')
