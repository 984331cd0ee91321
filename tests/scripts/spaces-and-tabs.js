test('spaces are found by name, by digits and by id', async () => {
  const made = await newTaskSpace(`${space} two`)
  assert.deepEqual(made, {
    id: made.id,
    taskId: made.name,
    name: `${space} two`,
    ownership: 'agent',
    createdBy: 'agent',
    recentTabTitles: [],
    profile,
  })
  await openHtml('<title>Mine</title>')
  for (const key of [made.name, made.id, String(made.id)]) {
    for (const choose of [useOrCreateTaskSpace, switchTaskSpace, claimTaskSpace])
      assert.equal((await choose(key)).id, made.id)
  }
  assert.deepEqual((await listTaskSpaces()).find(each => each.id === made.id).recentTabTitles, ['Mine'])
  await assert.rejects(useOrCreateTaskSpace(987654), /task space not found/)
  await assert.rejects(switchTaskSpace(unique()), /task space not found/)
  for (const empty of ['', undefined])
    await assert.rejects(useOrCreateTaskSpace(empty), /requires a task space name or id/)
  assert.deepEqual(await closeTaskSpace(made.id), { done: true })
  await assert.rejects(snapshotText(), /useOrCreateTaskSpace/)
})

test('completing keeps the tabs unless told not to', async () => {
  const { id } = await newTaskSpace(unique())
  await openHtml('Kept')
  await assert.rejects(completeTaskSpace(id, {}), /requires \{ keep: boolean \}/)
  assert.deepEqual(
    [await completeTaskSpace(id), await completeTaskSpace(id, { keep: true })],
    [{ done: true }, { done: true }],
  )
  assert.equal((await listTabs()).length, 1)
  await completeTaskSpace(id, { keep: false })
  await assert.rejects(switchTaskSpace(id), /task space not found/)
})

test('spaces share the logins and not the tabs; an isolated one shares neither', async () => {
  const cookie = `c${unique().replace(/\W/g, '')}=1`
  const mine = await openOrReuseTab(`${base}_cookie?set=${cookie}`)
  for (const isolated of [false, true]) {
    const { id } = await useOrCreateTaskSpace(unique(), { isolated })
    assert.deepEqual(await listTabs(), [])
    await assert.rejects(switchTab(mine), /tab not found/)
    await assert.rejects(cdp('Target.closeTarget', { targetId: mine.targetId }), /not in this task space/)
    await gotoAndWait(`${base}_echo`)
    assert.equal((await js('document.cookie')).includes(cookie), !isolated)
    await closeTaskSpace(id)
  }
})

test('a permission given in an isolated space stays there', async () => {
  const url = await serveHtml('')
  const states = () =>
    js(`Promise.all(['geolocation', 'midi'].map(async name => (await navigator.permissions.query({ name })).state))`)
  await gotoAndWait(url)
  const before = await states()
  const { id } = await useOrCreateTaskSpace(unique(), { isolated: true })
  await gotoAndWait(url)
  await cdp('Browser.grantPermissions', { permissions: ['geolocation'], origin: base })
  assert.deepEqual(await states(), ['granted', 'denied'])
  await cdp('Browser.setPermission', { permission: { name: 'geolocation' }, setting: 'denied', origin: base })
  assert.deepEqual(await states(), ['denied', 'denied'])
  await closeTaskSpace(id)
  await switchTaskSpace(space)
  assert.deepEqual(await states(), before)
})

test('a handed-off space refuses page helpers until it is taken back', async () => {
  await openHtml('<title>Code</title>')
  assert.equal((await handOffTaskSpace({ message: 'Enter the code' })).done, true)
  assert.equal((await switchTaskSpace(space)).ownership, 'agentDelegatedToUser')
  assert.match(
    (await assert.rejects(js('1'), { code: 'handed_off' })).message,
    /user is controlling.*takeOverTaskSpace/,
  )
  await assert.rejects(waitForAgentControl(space, { timeout: 0.05, interval: 1 }), { code: 'timeout' })
  const waiting = waitForAgentControl(space)
  await takeOverTaskSpace()
  await waiting
  assert.equal(await js('document.title'), 'Code')
})

test('tabs are opened, reused, switched and closed', async () => {
  assert.deepEqual([await currentTab(), await ensureRealTab()], [null, null])
  const url = await serveHtml('<title>First</title>')
  const first = await openOrReuseTab(`${url}?a=1`)
  assert.deepEqual(first, {
    targetId: first.targetId,
    title: 'First',
    url: `${url}?a=1`,
    active: true,
    index: 0,
    reused: false,
  })
  const blank = await newTab()
  assert.deepEqual([(await listTabs()).length, (await listTabs({ includeChrome: false })).length], [2, 1])
  assert.equal((await ensureRealTab()).targetId, first.targetId)
  for (const [wanted, match] of [
    [`${url}?a=1`, 'exact'],
    [base, 'origin'],
    [`${url}?b`, 'origin+path'],
    ['?a=', 'includes'],
  ]) {
    await switchTab(blank.targetId)
    assert.deepEqual(await openOrReuseTab(wanted, { match }), { ...first, reused: true })
  }
  await assert.rejects(closeTab(''), /closeTab requires a targetId/)
  assert.deepEqual([await closeTab(), await closeTab(blank)], [first.targetId, blank.targetId])
  assert.deepEqual(await listTabs(), [])
  await assert.rejects(snapshotText(), /has no tab/)
})

test('tabs are worked on side by side', async () => {
  const url = await serveHtml('<input oninput="document.title = location.search + value">')
  const tabs = await Promise.all([1, 2, 3].map(number => newTab(`${url}?${number}`)))
  await Promise.all(tabs.map((tab, index) => fillInput('input', 'abc'[index], { tab })))
  assert.deepEqual(await Promise.all(tabs.map(tab => js('document.title', { tab }))), ['?1a', '?2b', '?3c'])
})
