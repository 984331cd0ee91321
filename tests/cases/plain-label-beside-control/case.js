// Words that only stand beside a control name it, as they do for a person. Words beside two controls name neither.
const seen = await snapshotText()
assert.match(seen, /textbox "City"/)
assert.match(seen, /checkbox "Weekly digest/)
await fillInput('text=City', 'Lima')
await check('text=Weekly digest')
await selectOption('text=Text size', 'Large')
await assert.rejects(fillInput('text=Period', 'May', { timeout: 1 }))
assert.deepEqual(await js('[a.value, b.value, c17.checked, size.textContent, from.value, to.value]'), [
  '',
  'Lima',
  true,
  'Large',
  '',
  '',
])
