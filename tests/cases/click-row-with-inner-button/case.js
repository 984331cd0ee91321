// A click on a row or a tree item does not press another control that happens to lie in its middle.
const snapshot = await snapshotText(),
  faults = []
for (const name of ['Minutes', 'Budget', 'Rota', 'Projects']) {
  await click(refOf(snapshot, `"${name}"`))
  const did = String(await js('log.splice(0)'))
  if (did !== 'opened') faults.push(`${name} pressed ${did}`)
}
assert.ok(!faults.length, faults.join('; '))
