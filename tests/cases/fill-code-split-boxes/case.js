// A whole code given to the first of six boxes is spread by the page, as when a person pastes it. That is a success.
const outcome = await fillInput('loc=role:textbox[name="Digit 1"]', '482913', { timeout: 1.5 }).then(
  () => 'returned',
  error => error.message,
)
assert.deepEqual(
  [await js('code()'), outcome],
  ['482913', 'returned'],
  `boxes hold ${await js('code()')}; fillInput: ${outcome}`,
)
