// One fillInput spends one try, whether it then returns or throws.
const outcome = await fillInput('#code', '482913', { timeout: 1.5 }).then(
  () => 'returned',
  error => error.message,
)
const sent = await js('sent')
assert.deepEqual(sent, ['482913'], `the page sent ${JSON.stringify(sent)}; fillInput: ${outcome}`)
