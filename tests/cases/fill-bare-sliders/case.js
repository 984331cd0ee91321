// A slider that states no value is set by the number that rises in step with its thumb, and never by a counter.
const values = { Mouse: 33, Pixels: 7, Role: 41, Tooltip: 8, Counted: 8, German: 1125, Guests: 4 }
for (const [words, value] of Object.entries(values)) await fillInput(`text=${words}`, value)
await assert.rejects(fillInput('text=Unscaled', 9), /does not show its value/)
await assert.rejects(fillInput('text=Moves', 9), /does not show its value/)
assert.deepEqual(await js('state'), {
  mouse: 33,
  pixels: 7,
  role: 41,
  tooltip: 8,
  counted: 8,
  german: 9,
  stepper: 4,
  unscaled: 0,
  moves: 0,
})
