// A toggle whose state is only drawn is clicked just when that state is wrong. An icon button is no toggle.
const names = ['Knob', 'Sliding', 'Described', 'Square', 'Data', 'Apart', 'Role', 'Unticked', 'Rail', 'Option']
for (const [set, count] of [
  [check, 1],
  [check, 1],
  [uncheck, 2],
]) {
  for (const name of names) await set(`text=${name}`)
  assert.deepEqual(await js('flips'), Object.fromEntries(names.map(name => [name, count])))
  // The snapshot reads a knob by a rule of its own, which must agree with the one that the helpers use.
  const states = (await snapshotText()).match(/(?<= )(on|off)(?= (focused )?\[ref=)/g)
  assert.ok(states.length >= 3)
  assert.deepEqual([...new Set(states)], [set === check ? 'on' : 'off'])
}
await assert.rejects(uncheck('text=Record'), /is not a checkbox/)
assert.equal(await js('flips.deleted ?? 0'), 0)
