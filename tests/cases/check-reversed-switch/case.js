// These switches are on at the left. Where nothing but the colour says so, no state is given.
const states = async () => (await snapshotText()).match(/(?<= )(on|off)(?= (focused )?\[ref=)/g)
for (const [set, isOn] of [
  [uncheck, false],
  [check, true],
  [uncheck, false],
]) {
  for (const words of ['Classed', 'Worded', 'Input']) await set(`text=${words}`)
  await assert.rejects(set('text=Doubtful'), /does not show clearly whether it is on/)
  assert.deepEqual(await js('state'), { classed: isOn, worded: isOn, input: isOn, doubtful: false })
  assert.deepEqual(await states(), isOn ? ['on', 'on'] : ['off', 'off'])
}
