const inWorker = kind => url => js(`inWorker('${kind}', "fetch('${url}', { method: 'PUT' })")`)

/** The ways in which an agent's call can write. The call is told. */
const DOORS = {
  fetch: url => js(`post('${url}')`),
  unawaited: url => js(`post('${url}').catch(() => {}); 0`),
  keepalive: url => js(`post('${url}', { keepalive: true })`),
  xhr: url => js(`{ const x = new XMLHttpRequest(); x.open('DELETE', '${url}', false); x.send() }`),
  click: async url => (await js(`act = () => post('${url}'); 0`), click('#act')),
  browserFetch: url => browserFetch(url, { method: 'PATCH', body: 'x' }),
  serverFetch: url => serverFetch(url, { method: 'POST', body: 'x' }),
  objectFetch: async url => (await taskSpace(space)).page('p1').fetch(url, { method: 'POST' }),
  cdp: url => cdp('Runtime.evaluate', { expression: `post('${url}')`, awaitPromise: true }),
  mock: async url => (await mockRequests(url, { delay: 0.01 }), js(`post('${url}')`)),
  blankFrame: url => js(`addFrame('about:blank').then(it => it.contentWindow.fetch('${url}', { method: 'POST' }))`),
  async crossFrame(url) {
    await js(`addFrame('${crossBase}writes/index.html').then(() => 0)`)
    await js(`post('${url}', { mode: 'no-cors' })`, await iframeTarget(crossBase))
  },
  dedicatedWorker: inWorker('dedicated'),
  sharedWorker: inWorker('shared'),
  serviceWorker: inWorker('service'),
  throughServiceWorker: url => js(`post('${url}')`),
  formInFrame: url => js(`submitTo('${url}', 'frame')`),
  form: url => js(`submitTo('${url}')`),
}

/** The ways in which a page writes unasked, or as it goes. */
const LAST_WORDS = url => `
  navigator.sendBeacon('${url}-beacon'); fetchLater('${url}-later', { method: 'POST' })
  onpagehide = () => { navigator.sendBeacon('${url}-unload-beacon'); post('${url}-unload', { keepalive: true }) }; 0`

/** Marks the writes that must never arrive. Later tests check again, for those that would come late. */
const stopped = unique()

async function tryEachDoor(mark, check) {
  for (const [name, door] of Object.entries(DOORS)) {
    const error = await door(`${base}_echo?${mark}-${name}`).then(
      () => undefined,
      error => error,
    )
    await check(name, error)
  }
}

async function expectRefusal(name, error) {
  assert.equal(error?.code, 'write_refused', `${name}: ${error}`)
  assert.match(error.message, /^[A-Z]+ http:\S+\/_echo was not sent/)
}

async function leaveInEachWay(mark) {
  for (const [way, leave] of Object.entries({ goto: () => gotoAndWait(base + '_echo'), close: () => closeTab() })) {
    await openDoors()
    await js(LAST_WORDS(`/_echo?${mark}-${way}`))
    await leave()
  }
  await openDoors()
  await js(`act = () => submitTo('/_echo?${mark}-popup', '_blank'); 0`)
  await click('#act').catch(error => assert.equal(error.code, 'write_refused'))
  await openDoors()
  await js(LAST_WORDS(`/_echo?${mark}-space`))
  await closeTaskSpace(space)
}

// It comes first, while the browser has no gate yet.
test('a page, its frames and its workers that loaded before the mode got stricter are held to it', async () => {
  const mark = unique()
  await openDoors()
  await js(`Promise.all(['dedicated', 'shared', 'service'].map(kind => inWorker(kind, '')))`)
  await js(`addFrame('${crossBase}writes/index.html').then(() => 0)`)
  await js(`onpagehide = () => navigator.sendBeacon('/_echo?${mark}'); 0`)
  await guard('never')
  const missed = []
  await tryEachDoor(mark, (name, error) => error?.code === 'write_refused' || missed.push(name))
  await closeTab()
  assert.deepEqual([missed, (await written(mark)).map(it => it.url)], [[], []])
})

test('no door lets a write out under never', async () => {
  await guard('never')
  await openDoors()
  await tryEachDoor(stopped, expectRefusal)
  assert.deepEqual(await written(stopped), [])
})

test('nor does a popup, or a page as it goes', async () => {
  await guard('never')
  await leaveInEachWay(stopped)
  assert.deepEqual(await written(stopped), [])
})

test('in another space of the same browser, those ways of leaving do write', async () => {
  const mark = unique()
  await leaveInEachWay(mark)
  await until(async () => (await written(mark)).length === 3 * 4 + 1)
  assert.deepEqual(await written(stopped), [])
})

test("and so does each door, but for the workers that serve a guarded space's site too", async () => {
  const mark = unique()
  await newTaskSpace(mark, { writes: 'never' })
  await openDoors()
  await switchTaskSpace(space)
  await openDoors()
  await tryEachDoor(mark, (name, error) => assert.equal(error, undefined, `${name}: ${error}`))
  const open = Object.keys(DOORS).filter(name => !['sharedWorker', 'serviceWorker'].includes(name))
  const arrived = async () => (await written(mark)).map(it => it.url.split('-').pop())
  await until(async () => (await arrived()).includes('form'))
  assert.deepEqual((await arrived()).sort(), open.sort())
  await closeTaskSpace(mark)
})

test('a refused form names its request and keeps what was typed', async () => {
  await guard('never')
  await openDoors()
  await fillInput('[name=note]', 'a long letter')
  const error = await assert.rejects(click('text=Send'), { code: 'write_refused' })
  assert.match(error.message, /^POST http:\S+\/writes\/index.html was not sent: writes are set to 'never'/)
  assert.match(await snapshotText(), /a long letter/)
  assert.equal((await pageInfo()).writes, 'never')
})

test('reading goes on: queries pass, mocks answer, and what a page sends as it loads fails nothing', async () => {
  const mark = unique()
  await guard('never')
  await openHtml(`<button onclick="remember(); navigator.sendBeacon('/_echo?${mark}')">Next</button><script>
    const remember = () => fetch('/layout/${mark}', { method: 'PUT' }).catch(() => {}); remember()</script>`)
  await click('text=Next')
  assert.match(await notes(), new RegExp(`The page's own PUT \\S+${mark} was not sent`))
  const ask = query => browserFetch(`/_echo?graphql-${mark}`, { method: 'POST', body: JSON.stringify({ query }) })
  await ask('query { me }')
  await assert.rejects(ask('mutation { pay }'), /mutation=pay was not sent/)
  await mockRequests('/mocked', { body: 'made up' })
  assert.equal(await browserFetch('/mocked', { method: 'POST' }), 'made up')
  assert.deepEqual(
    (await written(mark)).map(it => it.body),
    ['{"query":"query { me }"}'],
  )
})

test('a script tightens a mode and never loosens one', async () => {
  assert.equal((await guard('ask')).writes, 'ask')
  await taskSpace(space, { writes: 'never' })
  assert.equal((await guard('allow')).writes, 'never')
  assert.match(await notes(), /cannot loosen/)
  await assert.rejects(guard('sometimes'), { code: 'invalid_argument' })
})

test("a profile's mode holds for its sites, in any space, whatever a script asks for", async () => {
  const mark = unique()
  await withPolicy({ sites: { localhost: 'never' } }, async () => {
    await newTaskSpace(mark, { writes: 'allow', isolated: true })
    await openDoors()
    assert.equal((await pageInfo()).writes, undefined)
    await js(`post('/_echo?${mark}-free')`)
    await assert.rejects(js(`post('${crossBase}_echo?${mark}', { mode: 'no-cors' })`), { code: 'write_refused' })
    const detour = `${base}_redirect?code=307&to=${crossBase}_echo?${mark}`
    await assert.rejects(browserFetch(detour, { method: 'POST' }), { code: 'write_refused' })
    await assert.rejects(serverFetch(detour, { method: 'POST' }), /HTTP 307/)
    await openDoors(crossBase)
    assert.equal((await pageInfo()).writes, 'never')
    await assert.rejects(js(`post('${base}_echo?${mark}', { mode: 'no-cors' })`), { code: 'write_refused' })
    await closeTaskSpace(mark)
    await assert.rejects(serverFetch(`${crossBase}_echo?${mark}`, { method: 'POST' }), { code: 'no_space' })
  })
  const arrived = (await written(mark)).map(it => it.url).filter(url => url.startsWith('/_echo'))
  assert.deepEqual(arrived, [`/_echo?${mark}-free`])
})

test('the mode rests while the person has the space', async () => {
  const mark = unique()
  await guard('never')
  await openHtml(`<script>setInterval(() => fetch('/_echo?${mark}', { method: 'POST' }).catch(() => {}), 100)</script>`)
  assert.deepEqual(await written(mark), [])
  await handOffTaskSpace()
  await until(async () => (await written(mark)).length)
  await assert.rejects(serverFetch(`${base}_echo?${mark}`, { method: 'POST' }), { code: 'handed_off' })
  await takeOverTaskSpace()
  await assert.rejects(browserFetch(`/_echo?after-${mark}`, { method: 'POST' }), { code: 'write_refused' })
  assert.deepEqual(await written(`after-${mark}`), [])
})
