test('nothing stays in flight in a browser that would send it if we died, and an approval passes once', async () => {
  const mark = unique()
  await guard('ask')
  await openDoors()
  await js(`document.forms[0].action = '/_status?code=204&${mark}'`)
  await fillInput('[name=note]', 'pay Ada')
  await assert.rejects(click('text=Send'), { code: 'write_held' })
  assert.match(await snapshotText(), /pay Ada/)
  await answer('approve')
  assert.equal((await waitForApproval())[0].repeat, true)
  assert.deepEqual(await written(mark), [])
  await click('text=Send')
  await assert.rejects(click('text=Send'), { code: 'write_held' })
  assert.deepEqual(
    (await written(mark)).map(it => it.body),
    ['note=pay+Ada&pin='],
  )
})

test("never holds for a remote browser's workers and popups", async () => {
  const mark = unique()
  await guard('never')
  await openDoors()
  for (const kind of ['dedicated', 'service']) {
    const write = `inWorker('${kind}', "fetch('/_echo?${mark}', { method: 'PUT' })")`
    await assert.rejects(js(write), { code: 'write_refused' })
  }
  assert.equal(await js('typeof SharedWorker'), 'undefined')
  await js(`document.forms[0].action = '/_echo?${mark}'; document.forms[0].target = '_blank'`)
  await assert.rejects(click('text=Send'), { code: 'write_refused' })
  await closeTaskSpace(space)
  assert.deepEqual(await written(mark), [])
})
