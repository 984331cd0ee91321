// The regions of an image map are links: they are in the snapshot and can be clicked.
const faults = [],
  snapshot = await snapshotText()
if (!/Kitchen.*ref=/.test(snapshot))
  faults.push(`the snapshot has no region: ${snapshot.split('\n').slice(1).join(' / ')}`)
for (const [target, hash] of [
  ['loc=role:link[name="Kitchen"]', '#kitchen'],
  ['area[alt=Garden]', '#garden'],
]) {
  const error = await click(target, { timeout: 1 }).then(
    () => '',
    error => error.message.split('\n')[0],
  )
  if ((await js('location.hash')) !== hash) faults.push(error || `${target} missed`)
}
assert.ok(!faults.length, faults.join('; '))
