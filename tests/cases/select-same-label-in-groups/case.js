// Two options with one label are ambiguous, so the first is not taken in silence, and the snapshot shows the groups that tell them apart.
const faults = [],
  snapshot = await snapshotText()
if (!snapshot.includes('Oregon')) faults.push(`the snapshot drops the groups: ${snapshot.match(/options.*/)}`)
if (
  await selectOption('#city', 'Portland', { timeout: 1 }).then(
    () => true,
    () => false,
  )
)
  faults.push(`"Portland" chose ${await js('city.value')} of two`)
await selectOption('#city', 'or-1')
assert.ok(!faults.length, faults.join('; '))
