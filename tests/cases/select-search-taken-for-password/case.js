// A search field with autocomplete="new-password", as in Ant Design, holds no secret.
assert.equal((await selectOption('text=City', 'Town 250')).value, 'Town 250')
assert.match(await snapshotText(), /Town 250/)
