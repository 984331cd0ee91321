const socketUrl = mark => `${base.replace('http', 'ws')}_socket?${mark}`
const heard = async mark => (await received(mark)).map(({ method, body }) => body || method)
/** Code that opens `socket`, and fails if that does. */
const connect = mark => `new Promise((onopen, onerror) =>
  Object.assign((globalThis.socket = new WebSocket('${socketUrl(mark)}')), { onopen, onerror })).then(() => 0)`

test('a socket that opened before the mode got stricter carries nothing more', async () => {
  const mark = unique()
  await openDoors()
  await js(connect(mark))
  const kinds = ['dedicated', 'shared', 'service']
  for (const kind of kinds) await js(`inWorker('${kind}', ${JSON.stringify(connect(mark))})`)
  await js(`(globalThis.stream = new WebSocketStream('${socketUrl(mark)}')).opened.then(() => 0)`)
  await guard('never')
  await js('stream.closed.catch(() => {}).then(() => 0)')
  const send = `socket.send('pay'); new Promise(resolve => (socket.onclose = resolve))`
  await assert.rejects(js(send), /WS ws:\S+ was not sent/)
  for (const kind of kinds) await assert.rejects(js(`inWorker('${kind}', "${send}")`), { code: 'write_refused' })
  assert.deepEqual(await heard(mark), Array(5).fill('OPEN'))
})

test('no live channel opens under never', async () => {
  const mark = unique()
  await guard('never')
  await openDoors()
  for (const code of [
    connect(mark),
    `addFrame('about:blank').then(frame => frame.contentWindow.eval(${JSON.stringify(connect(mark))}))`,
    ...['dedicated', 'shared', 'service'].map(kind => `inWorker('${kind}', ${JSON.stringify(connect(mark))})`),
    `new WebSocketStream('${socketUrl(mark)}').opened`,
    `new WebTransport('${base.replace('http', 'https')}').ready`,
    `new RTCPeerConnection().setRemoteDescription({ type: 'offer', sdp: '' })`,
  ]) {
    const error = await js(code).catch(error => error)
    assert.equal(error?.code, 'write_refused', `${code}: ${error}`)
  }
  await assert.rejects(cdp('Page.createIsolatedWorld', { frameId: (await currentTab()).targetId }), /guards writes/)
  assert.deepEqual(await heard(mark), [])
})

test('opening a socket is asked for, and an approved one works as any other', async () => {
  const mark = unique()
  await guard('ask')
  await openHtml(`<script>const socket = new WebSocket('${socketUrl(mark)}')
    socket.addEventListener('open', () => socket.send('hello?'))
    socket.onmessage = event => (document.title ||= [event.data, socket.readyState, event.target === socket])</script>`)
  const [{ kind, rule }] = (await prompt()).requests
  assert.deepEqual([kind, rule.request, await heard(mark)], ['channel', 'WS /_socket', []])
  await answer('approve')
  await until(async () => (await js('document.title')) === 'ok,1,true')
  assert.deepEqual(await heard(mark), ['OPEN', 'hello?'])
})

test('a rule allows a channel, and still asks about the messages that it names', async () => {
  const mark = unique()
  const rules = [{ site: '127.0.0.1', request: 'WS /_socket unless execute' }]
  await withPolicy({ mode: 'ask', rules }, async () => {
    await openDoors()
    await js(`act = () => socket.send('{"type":"execute"}'); ${connect(mark)}`)
    await js(`socket.send('status')`)
    await assert.rejects(click('#act'), { code: 'write_held' })
    const [{ kind, fields, rule }] = (await prompt()).requests
    assert.deepEqual([kind, fields, rule], ['message', [{ name: 'type', value: 'execute' }], null])
    await answer('approve')
    await until(async () => (await heard(mark)).length === 3)
    await assert.rejects(click('#act'), { code: 'write_held' })
    await answer('refuse')
    await until(async () => (await js('socket.readyState')) === 3)
  })
  assert.deepEqual(await heard(mark), ['OPEN', 'status', '{"type":"execute"}'])
})

test("a socket that opened in the person's time is guarded when the space comes back", async () => {
  const mark = unique()
  await guard('never')
  await openHtml(`<script>const open = () => ${connect(mark)}.catch(() => setTimeout(open, 50)); open()</script>`)
  await handOffTaskSpace()
  await until(async () => (await heard(mark)).length)
  await takeOverTaskSpace()
  await until(async () => (await js('socket.readyState')) === 1)
  await js(`window.first = socket; first.send('pay')`).catch(() => {})
  await until(async () => (await js('first.readyState')) === 3)
  assert.deepEqual(await heard(mark), ['OPEN'])
})
