// A field that pads an amount, or puts its fixed prefix before a number, has kept the value.
const faults = []
for (const [target, text] of [
  ['#price', '25'],
  ['#phone', '2025550123'],
])
  await fillInput(target, text, { timeout: 1 }).catch(error => faults.push(error.message))
assert.ok(!faults.length, faults.join('; '))
assert.deepEqual(await js('[price.value, phone.value]'), ['25.00', '+1 2025550123'])
