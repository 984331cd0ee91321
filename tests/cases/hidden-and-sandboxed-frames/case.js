// What is in a hidden frame is hidden, for waits as for snapshots. A sandboxed frame without scripts can be used.
await check('text=Agree')
assert.doesNotMatch(await snapshotText(), /Payment accepted/)
const faults = []
if (await waitForElement('text=Payment accepted', { visible: true, timeout: 0.5 }))
  faults.push('{visible} is true for text in a hidden frame')
await js(`busy.style.visibility = 'hidden'`)
if (!(await waitForElement('text=Please wait', { gone: true, timeout: 0.5 })))
  faults.push('{gone} is false for text in a hidden frame')
assert.ok(!faults.length, faults.join('; '))
