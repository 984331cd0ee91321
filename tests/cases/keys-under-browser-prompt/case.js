// While one of the browser's own prompts takes the input, a key or a click on a point either arrives or throws.
await gotoAndWait(crossBase + 'index.html')
await wait(1)
const faults = [],
  { x, y } = await elementCenter('#go')
const steps = {
  'fillInput and Enter': async () => {
    await fillInput('text=Password', 'test-only-2')
    await pressKey('Enter')
  },
  'a click on a point': () => click([x, y]),
}
for (const [name, step] of Object.entries(steps)) {
  await js('sent = 0')
  if (
    (await step().then(
      () => true,
      () => false,
    )) &&
    !(await js('sent'))
  )
    faults.push(name)
}
assert.ok(!faults.length, `returned, and the form was not sent: ${faults.join(', ')}`)
