// check waits for a box that the server ticks, and does not report a tick that the server takes back a moment later.
await check('#careful')
assert.deepEqual(await js('[careful.checked, requests]'), [true, 1])
const receipt = await check('#optimistic', { timeout: 1 }).catch(() => null)
await wait(0.5)
assert.ok(
  !receipt?.checked || receipt.failure || (await js('optimistic.checked')),
  `the receipt says ${JSON.stringify(receipt)}, and the box is clear`,
)
