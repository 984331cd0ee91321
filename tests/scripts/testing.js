// Testing an application. Certificates, confinement and restarts are in tests/it/testing.rs.

const SEEN = `({
  touch: navigator.maxTouchPoints > 0, coarse: matchMedia('(pointer: coarse)').matches, scale: devicePixelRatio,
  phone: /iPhone/.test(navigator.userAgent), language: navigator.language, number: (1234.5).toLocaleString(),
  zone: Intl.DateTimeFormat().resolvedOptions().timeZone, dark: matchMedia('(prefers-color-scheme: dark)').matches,
  still: matchMedia('(prefers-reduced-motion: reduce)').matches })`
/** It notes what its very first script saw. */
const PROBE = `<meta name="viewport" content="width=device-width"><script>first = ${SEEN}</script>`
const onOtherSite = url => url.replace(base, crossBase)
const fetched = (url, options = {}) =>
  `fetch('${url}', ${JSON.stringify(options)}).then(async answer => answer.status + ' ' + await answer.text(), error => error.name)`

/** Runs the body in a second space of the same profile, and comes back. */
async function inOtherSpace(body) {
  await useOrCreateTaskSpace(`${space} other`)
  try {
    return await body()
  } finally {
    await closeTaskSpace(`${space} other`)
    await useOrCreateTaskSpace(space)
  }
}

test('emulation reaches pages, popups and cross-site frames from their first script, and no other space', async () => {
  const [mark, frame] = [unique(), onOtherSite(await serveHtml(PROBE))]
  const popup = `${await serveHtml(PROBE)}?popup-${mark}`
  const page = await serveHtml(`${PROBE}<iframe src="${frame}"></iframe><a href="${popup}" target="_blank">Open</a>`)
  const inPageAndFrame = async source => [await js(source), await js(source, await iframeTarget(frame))]
  const asked = { colorScheme: 'dark', reducedMotion: 'reduce', locale: 'de-DE', timezone: 'Asia/Tokyo' }
  await emulate({ device: 'iphone 15' })
  assert.deepEqual(await emulate(asked), { device: 'iPhone 15', ...asked })
  assert.deepEqual(await listTabs(), [])

  const phone = { touch: true, coarse: true, scale: 3, phone: true, dark: true, still: true }
  const emulated = { ...phone, language: 'de-DE', number: '1.234,5', zone: 'Asia/Tokyo' }
  await gotoAndWait(page)
  const [inPage, inFrame] = await inPageAndFrame('first')
  // The browser keeps a cross-site frame at the true pixel ratio.
  assert.deepEqual([inPage, { ...inFrame, scale: 3 }], [emulated, emulated])
  const { w, h, settings } = await pageInfo()
  assert.deepEqual([w, h, settings], [393, 852, { device: 'iPhone 15', ...asked }])

  const real = await inOtherSpace(async () => {
    await gotoAndWait(page)
    assert.equal((await pageInfo()).settings, undefined)
    return inPageAndFrame('first')
  })
  for (const seen of real) for (const key in seen) assert.notEqual(seen[key], emulated[key], key)

  const { newTab: opened } = await click('text=Open')
  assert.deepEqual(await js('first', { tab: opened }), emulated)
  const [{ headers }] = await received(`popup-${mark}`)
  assert.match(`${headers['accept-language']} ${headers['user-agent']}`, /^de-DE.*iPhone/)

  assert.equal((await emulate({ colorScheme: false })).colorScheme, undefined)
  assert.deepEqual(await js(SEEN), { ...emulated, dark: false })
  assert.deepEqual(await emulate({ reset: true }), {})
  await reload()
  assert.deepEqual(await inPageAndFrame('first'), real)
  assert.equal((await pageInfo()).settings, undefined)
})

test('a popup keeps the time zone when the tab that shared its process closes', async () => {
  const opener = await openHtml(`<button onclick="window.open('${await serveHtml('Popup')}')">Open</button>`)
  await emulate({ timezone: 'Asia/Tokyo', locale: 'de-DE' })
  await switchTab((await click('button')).newTab)
  await closeTab(opener)
  assert.match(await js('new Date(0).toLocaleString()'), /^1\.1\.1970, 09:00/)
})

test('a wrong setting is refused, and changes nothing', async () => {
  await openHtml('Page')
  await emulate({ viewport: { width: 500, height: 400 } })
  for (const [wrong, message] of [
    [{ device: 'Nokia' }, /Pixel 8/],
    [{ timezone: 'Mars/Olympus' }, /Unknown timezone/],
    [{ locale: 'not a locale' }, /Unknown locale/],
    [{ viewport: { width: 0, height: 1 } }, /from 1 to/],
    [{ geolocation: { latitude: 91, longitude: 0 } }, /-90 to 90/],
    [{ network: { latency: 400 } }, /in seconds/],
    [{ network: 'dial-up' }, /slow-3g/],
  ])
    await assert.rejects(emulate({ colorScheme: 'dark', ...wrong }), { code: 'invalid_argument', message })
  assert.deepEqual(await emulate(), { viewport: { width: 500, height: 400 } })
  assert.deepEqual(await js('[innerWidth, innerHeight, navigator.maxTouchPoints]'), [500, 400, 0])
})

test('under a device, a click is one tap, also on a page that is wider than the screen', async () => {
  await emulate({ device: 'Pixel 8' })
  await openHtml(`<meta name="viewport" content="width=device-width, initial-scale=1">
    <button id="own" ontouchend="event.preventDefault()">Own</button><input aria-label="Name">
    <div id="pad" style="touch-action: none; height: 200px"></div>
    <div style="width: 900px; height: 3000px"></div><button id="far" style="margin-left: 800px">Far</button>
    <script>seen = []; for (const type of ['touchstart', 'touchmove', 'touchend', 'click', 'dblclick'])
      addEventListener(type, event => event.isTrusted && seen.push(type + ' ' + event.target.id))</script>`)
  const { w, pw } = await pageInfo()
  assert.ok(w === 412 && pw >= 900, `${w} ${pw}`)
  await click('#far')
  await click('#far')
  await click('#own')
  const tap = ['touchstart far', 'touchend far', 'click far']
  assert.deepEqual(await js('seen.splice(0)'), [...tap, ...tap, 'touchstart own', 'touchend own'])
  await dragMouse([
    { selector: '#pad', x: 300, y: 50 },
    { selector: '#pad', x: 50, y: 50 },
  ])
  assert.deepEqual(await js('[...new Set(seen)]'), ['touchstart pad', 'touchmove pad', 'touchend pad'])
  await scrollBy(9000)
  assert.equal((await scrollToBottomUntil(() => false, { maxSteps: 1 })).state.atBottom, true)
  assert.equal((await fillInput('text=Name', 'Ada')).value, 'Ada')
  assert.deepEqual(await js('[navigator.userAgentData.mobile, screen.width]'), [true, 412])
})

test('a place is given without a prompt, moves, and gives no other space a permission', async () => {
  const page = await serveHtml(`<script>seen = []; navigator.geolocation.watchPosition(
    ({ coords }) => document.body.append('At ' + coords.latitude + '.'), () => document.body.append('Refused'))</script><p>`)
  const state = "navigator.permissions.query({ name: 'geolocation' }).then(status => status.state)"
  await emulate({ geolocation: { latitude: 52.5, longitude: 13.4 } })
  await gotoAndWait(page)
  assert.ok(await waitForElement('text=At 52.5.'))
  assert.equal(await js(state), 'granted')
  await emulate({ geolocation: { latitude: 48, longitude: 2 } })
  assert.ok(await waitForElement('text=At 48.'))
  await inOtherSpace(async () => {
    await gotoAndWait(page)
    assert.ok(await waitForElement('text=Refused'))
  })
  await emulate({ geolocation: false })
  await reload()
  assert.ok(await waitForElement('text=Refused'))
})

test('offline and a slow network hold for pages, frames and workers', async () => {
  const [mark, frame] = [unique(), onOtherSite(await serveHtml('Frame'))]
  const source = `onmessage = () => ${fetched(`${base}_slow?ms=0&${mark}`)}.then(postMessage)`
  await openHtml(`<iframe src="${frame}"></iframe>
    <script>worker = new Worker(URL.createObjectURL(new Blob([${JSON.stringify(source)}])))</script>`)
  const inWorker = 'new Promise(resolve => { worker.onmessage = event => resolve(event.data); worker.postMessage(0) })'
  const own = fetched(`/_slow?ms=0&${mark}`)
  const everywhere = async () => [await js(own), await js(own, await iframeTarget(frame)), await js(inWorker)]
  assert.deepEqual(await everywhere(), Array(3).fill('200 ok'))
  await emulate({ offline: true })
  assert.deepEqual([await js('navigator.onLine'), ...(await everywhere())], [false, ...Array(3).fill('TypeError')])
  assert.equal((await received(mark)).length, 3)
  const [tab, other] = [await currentTab(), await newTab()]
  await assert.rejects(gotoAndWait(frame), /ERR_INTERNET_DISCONNECTED/)
  await assert.rejects(reload(), /ERR_INTERNET_DISCONNECTED/)
  await closeTab(other)
  await switchTab(tab)

  await emulate({ offline: false, network: { latency: 0.3 } })
  const began = Date.now()
  assert.equal(await js(own), '200 ok')
  assert.ok(Date.now() - began >= 290)

  await emulate({ network: false })
  await mockRequests(mark, { body: 'made up' })
  assert.deepEqual(await everywhere(), Array(3).fill('200 made up'))
})

test('a mock answers pages, popups and frames of its own space, and says that it did', async () => {
  const path = `/_echo?${unique()}`
  const load = `<script>first = ${fetched(path)}</script>`
  const frame = onOtherSite(await serveHtml(load))
  const page = await serveHtml(
    `${load}<iframe src="${frame}"></iframe><a href="${await serveHtml(load)}" target="_blank">Open</a>`,
  )
  await mockRequests(path, { status: 418, json: { tea: 'é' } })
  await gotoAndWait(page)
  const { newTab: tab } = await click('text=Open')
  await waitForLoad({ tab })
  const answers = [await js('first'), await js('first', await iframeTarget(frame)), await js('first', { tab })]
  assert.deepEqual(answers, Array(3).fill('418 {"tea":"é"}'))
  assert.deepEqual(await received(path), [])
  assert.deepEqual((await pageInfo()).settings, { mocks: [path] })
  assert.deepEqual(
    (await networkRequests({ url: path })).map(request => request.mocked),
    [true, true],
  )
  await inOtherSpace(async () => {
    await gotoAndWait(page)
    assert.match(await js('first'), /^200 /)
  })

  await assert.rejects(unmockRequests('/other'), { code: 'invalid_argument', message: /_echo/ })
  assert.equal(await unmockRequests(path), 1)
  assert.match(await js(fetched(path)), /^200 /)
  assert.equal((await pageInfo()).settings, undefined)
})

test('a popup has the mocks for its very first request, however it is opened', async () => {
  const path = `/_echo?${unique()}`
  await openHtml(`<a href="${path}" target="_blank">Link</a> <a href="${path}">Plain</a>
    <button onclick="window.open('${path}')">Script</button>
    <form method="post" action="${path}" target="_blank"><button>Form</button></form>`)
  await mockRequests(path, { body: '<h1>Made up</h1>' })
  for (const [words, modifiers] of [['Link'], ['Script'], ['Form'], ['Plain', ['ControlOrMeta']]]) {
    const { newTab: tab } = await click(`text=${words}`, { modifiers })
    await waitForLoad({ tab })
    assert.equal(await js('document.body.innerText', { tab }), 'Made up', words)
  }
  assert.deepEqual(await received(path), [])

  await unmockRequests()
  await emulate({ offline: true })
  await waitForLoad({ tab: (await click('text=Plain', { modifiers: ['ControlOrMeta'] })).newTab })
  assert.deepEqual(await received(path), [])
})

test('a tab from a middle click asks as the emulated device, in its language', async () => {
  const path = `/_echo?${unique()}`
  await emulate({ device: 'iPhone 15', locale: 'de-DE' })
  await openHtml(`<a href="${path}">Plain</a>`)
  await waitForLoad({ tab: (await click('a', { button: 'middle' })).newTab })
  const [{ headers }] = await received(path)
  assert.match(`${headers['accept-language']} ${headers['user-agent']}`, /^de-DE.*iPhone/)
})

test('a mock can choose a method, cross origins, abort, delay and be a page', async () => {
  const mark = unique()
  await openHtml('Page')
  await mockRequests(`**/api/${mark}`, { method: 'put', body: 'saved', headers: { 'X-Id': '7' } })
  const put = { method: 'PUT', headers: { 'x-custom': '1' }, credentials: 'include' }
  const readId = `fetch('${crossBase}api/${mark}?a=1', ${JSON.stringify(put)}).then(answer => answer.headers.get('x-id'))`
  assert.equal(await js(readId), '7')
  assert.deepEqual(await received(mark), [])
  assert.match(await js(fetched(`/api/${mark}`)), /^404/)

  await mockRequests('/api/', { abort: true })
  assert.equal(await js(fetched(`/api/${mark}`, put)), 'TypeError')
  assert.equal((await networkRequests()).at(-1).mocked, true)
  await mockRequests('/_slow', { delay: 0.3 })
  const began = Date.now()
  assert.equal(await js(fetched('/_slow?ms=0')), '200 ok')
  assert.ok(Date.now() - began >= 290)

  await mockRequests('/made-up', { body: '<h1>Made up</h1>' })
  await gotoAndWait('/made-up')
  assert.match(await snapshotText(), /h1 Made up/)
  for (const wrong of [
    {},
    { json: 1, body: '' },
    { abort: true, status: 500 },
    { status: 99 },
    { headers: { 'a b': '' } },
  ])
    await assert.rejects(mockRequests('/x', wrong), { code: 'invalid_argument' })
  assert.equal(await unmockRequests(), 4)
})

test("a mock outranks a service worker, and shares interception with the agent's raw calls", async () => {
  const mark = unique()
  await useOrCreateTaskSpace(`${space} isolated`, { isolated: true })
  await gotoAndWait(`${base}service-worker/index.html`)
  await js('controlled')
  assert.equal(await js(fetched(mark)), '200 from the worker')
  await mockRequests(mark, { body: 'made up' })
  await cdp('Fetch.enable', { patterns: [{ urlPattern: '*/raw' }] })
  assert.equal(await js(fetched(mark)), '200 made up')
  await js(`void (raw = ${fetched('/raw')})`)
  let paused
  while (!paused)
    paused = (await drainEvents()).find(
      it => it.method === 'Fetch.requestPaused' && it.params.request.url.endsWith('/raw'),
    )
  await cdp('Fetch.fulfillRequest', { requestId: paused.params.requestId, responseCode: 201, body: '' })
  assert.equal(await js('raw'), '201 ')
  await cdp('Fetch.disable')
  assert.equal(await js(fetched(mark)), '200 made up')
  await closeTaskSpace(`${space} isolated`)
})

test('messages name their page and place, and logged objects are readable', async () => {
  const frame = onOtherSite(await serveHtml('<script>console.warn("framed")</script>'))
  const { url } = await openHtml(`<iframe src="${frame}"></iframe><script>
    function fail(order) { return order.total.net }
    function log() {
      const order = { step: 1, cart: { items: [1, 'two'], by: new Map([['ada', { id: 7 }]]) }, get trap() { trapped = true } }
      order.self = order
      console.log('%cOrder %s:', 'color: red', 'A', order, 100 + '%')
      order.step = 2
    }</script><button onclick="log(); fail({})">Go</button>`)
  await click('button')
  const messages = await consoleMessages()
  const [framed, logged, thrown] = ['warning', 'log', 'pageerror'].map(type => messages.find(it => it.type === type))
  assert.deepEqual([framed.page, logged.page, thrown.page], [frame, url, url])
  const cart = '{items: [1, "two"], by: Map {"ada" => {id: 7}}}'
  assert.equal(logged.text, `Order A: {step: 1, cart: ${cart}, trap: (…), self: [circular]} 100%`)
  assert.equal(await js('window.trapped'), null)
  assert.deepEqual([logged.source, thrown.source], [`${url}:6:15`, `${url}:2:47`])
  assert.match(thrown.stack, /^fail \(.*:2:47\)\n.*onclick/)
})

test('a request can be read in full and saved as HAR, without credentials unless they are named', async () => {
  const [mark, secret] = [unique(), `Zx9${unique()}${unique()}`]
  await useOrCreateTaskSpace(`${space} isolated`, { isolated: true })
  await gotoAndWait(`${base}_redirect?to=${encodeURIComponent(`/_cookie?set=${mark}%3D1`)}`)
  const closed = await currentTab()
  await newTab(await serveHtml('Page'))
  await closeTab(closed)
  await js(`document.cookie = 'sid=${secret}; path=/'`)
  const headers = { authorization: `Bearer ${secret}`, 'x-trace': 't-1', 'content-type': 'application/json' }
  const body = JSON.stringify({ count: '2', password: secret })
  await js(fetched(`/_slow?ms=60&${mark}&access_token=${secret}`, { method: 'POST', headers, body }))

  const details = await requestDetails('/_slow')
  assert.deepEqual([details.method, details.status, details.responseBody], ['POST', 200, 'ok'])
  assert.equal(details.requestBody, '{"count":"2","password":"(hidden)"}')
  const { authorization, cookie, 'x-trace': trace } = details.requestHeaders
  assert.deepEqual([authorization, cookie, trace], ['(hidden)', '(hidden)', 't-1'])
  assert.ok(details.timing.waitMs >= 50 && details.timing.totalMs >= 50, JSON.stringify(details.timing))
  const revealed = (await requestDetails('/_slow', { reveal: ['Cookie'] })).requestHeaders
  assert.deepEqual([revealed.cookie.includes(secret), revealed.authorization], [true, '(hidden)'])
  await assert.rejects(requestDetails('/_slow', { method: 'GET' }), /No such request/)

  const text = await readFile(await saveHar('out/traffic.har'))
  assert.ok(!text.includes(secret))
  const entries = JSON.parse(text).log.entries.filter(entry => !entry.request.url.includes('favicon'))
  assert.deepEqual(
    entries.map(entry => entry.response.status),
    [302, 200, 200, 200],
  )
  assert.deepEqual(entries[1].response.headers.find(it => it.name === 'set-cookie').value, '(hidden)')
  const { request, response, startedDateTime } = entries[3]
  assert.deepEqual([request.postData.text, response.content.text], [details.requestBody, 'ok'])
  assert.ok(Math.abs(Date.now() - Date.parse(startedDateTime)) < 60_000)
  assert.match(await readFile(await saveHar('all.har', { reveal: ['authorization'] })), new RegExp(`Bearer ${secret}`))
  await closeTaskSpace(`${space} isolated`)
  await useOrCreateTaskSpace(space)
  await assert.rejects(requestDetails(mark), /No such request/)
})

test('a HAR file has no credential, whatever its name', async () => {
  const [cookie, token, odd] = ['k7-4410-a', 'Vq3x8LmT0aZr52KpWd9c', 'open sesame']
  await useOrCreateTaskSpace(`${space} isolated`, { isolated: true })
  await openHtml(`<script>state = { v: '${token}' }</script>`)
  await js(`document.cookie = 'z=${cookie}; path=/'`)
  const headers = { 'x-shop': odd, 'x-copy': cookie, 'content-type': 'application/json' }
  const body = JSON.stringify({ a: cookie, b: token, tea: 'Sencha' })
  await js(fetched(`/_slow?ms=0&c=${cookie}&d=${token}`, { method: 'POST', headers, body }))
  await mockRequests('/by/', { body: `${cookie} and ${token}`, headers: { 'x-next': odd } })
  await js(fetched(`/by/${token}/orders`))

  const text = await readFile(await saveHar('odd.har'))
  for (const secret of [cookie, token, odd]) assert.ok(!text.includes(secret), secret)
  const [posted, mocked] = JSON.parse(text).log.entries.filter(entry => entry._resourceType === 'fetch')
  assert.deepEqual(JSON.parse(posted.request.postData.text), { a: '(hidden)', b: '(hidden)', tea: 'Sencha' })
  assert.deepEqual(
    [posted.request.postData.mimeType, mocked.request.url],
    ['application/json', `${base}by/(hidden)/orders`],
  )
  assert.ok((await readFile(await saveHar('named.har', { reveal: ['X-Shop'] }))).includes(odd))
  // An id looks like a token, and the developer needs it.
  assert.equal((await requestDetails('/by/')).responseBody, `(hidden) and ${token}`)
  await closeTaskSpace(`${space} isolated`)
})

test('each way of copying reaches the clipboard of the space, and no other', async () => {
  const page = await serveHtml(`<input id="from" value="Selected"><input id="to">
    <button id="text" onclick="navigator.clipboard.writeText('https://a.example/1').then(() => this.append(' done'))">Link</button>
    <button id="rich" onclick="navigator.clipboard.write([new ClipboardItem({ 'text/plain': 'Bold', 'text/html': '<b>Bold</b>' })])">Rich</button>
    <button id="old" onclick="from.select(); document.execCommand('copy')">Old</button>
    <p id="own" oncopy="event.clipboardData.setData('text/plain', 'Its own'); return false">Words</p>`)
  const pasted = async () => {
    await fillInput('#to', '')
    await pressKey('ControlOrMeta+v')
    return js('to.value')
  }
  await gotoAndWait(page)
  await click('#text')
  assert.deepEqual([await readClipboard(), await js('text.textContent')], ['https://a.example/1', 'Link done'])
  await assert.rejects(js('navigator.clipboard.readText()'), /NotAllowed/)
  await inOtherSpace(async () => {
    await gotoAndWait(page)
    assert.deepEqual([await readClipboard(), await pasted()], ['', ''])
    await click('#old')
    assert.equal(await readClipboard(), 'Selected')
  })
  assert.equal(await pasted(), 'https://a.example/1')
  await click('#rich')
  assert.deepEqual([await readClipboard(), await readClipboard({ html: true })], ['Bold', '<b>Bold</b>'])
  await doubleClick({ selector: '#own', x: 5, y: 5 })
  await pressKey('ControlOrMeta+c')
  assert.equal(await readClipboard(), 'Its own')
  await js('from.focus(); from.select()')
  await pressKey('ControlOrMeta+x')
  assert.deepEqual([await js('from.value'), await pasted()], ['', 'Selected'])
})

test("neither a PDF nor a frame without scripts reaches the system's clipboard", async () => {
  const frame = await serveHtml('<input id=to style="width:100%;height:200px">')
  const presses = [
    () => pressKey('ControlOrMeta+v'),
    () => cdp('Input.dispatchKeyEvent', { type: 'keyDown', commands: ['paste'] }),
  ]
  // Nothing reads the frame before the paste, and the focus cannot be followed into a closed root.
  for (const [press, url] of presses.flatMap(press => [frame, onOtherSite(frame)].map(url => [press, url]))) {
    await openHtml(`<div id=host></div><script>host.attachShadow({ mode: 'closed' }).innerHTML =
      '<iframe sandbox=allow-same-origin src="${url}"></iframe>'</script>`)
    await js(`navigator.clipboard.writeText('Ours')`)
    await pressKey('Tab')
    await press()
    await pressKey('!')
    assert.match(await snapshotText(), /Ours!/)
  }
  await pressKey('ControlOrMeta+a')
  await pressKey('ControlOrMeta+x')
  assert.equal(await readClipboard(), 'Ours!')
  assert.doesNotMatch(await snapshotText(), /Ours/)

  const bill = `${base}pdf-in-viewer/bill`
  for (const url of [bill, await serveHtml(`<embed src="${bill}" width=600 height=400>`)]) {
    await gotoAndWait(url)
    assert.match(await snapshotText(), /Amount due/)
    await click([300, 300])
    await assert.rejects(pressKey('ControlOrMeta+c'), { code: 'refused', message: /readPage/ })
    await assert.rejects(click([300, 300], { button: 'middle' }), /person's selection/)
  }
})

const filled = colour => serveHtml(`<body style="background: ${colour}">`)

test('a video follows the current tab, and plays', async () => {
  await assert.rejects(stopRecording(), /not recording/)
  await assert.rejects(startRecording('film.webm'), /film\.mp4/)
  await writeFile('plain', '')
  await assert.rejects(startRecording('plain/film.mp4'), { code: 'file_error' })
  await gotoAndWait(await filled('red'))
  const began = Date.now()
  await startRecording('out/film.mp4')
  assert.match((await pageInfo()).settings.recording, /film\.mp4$/)
  await assert.rejects(startRecording('other.mp4'), /stopRecording/)
  const first = await currentTab()
  await captureScreenshot('drawn.png')
  await newTab(await filled('blue'))
  await closeTab(first)
  const path = await stopRecording()
  const lasted = (Date.now() - began) / 1000
  assert.match(path, /out.film\.mp4$/)
  assert.equal((await pageInfo()).settings, undefined)
  const { colours, duration } = await play(path)
  assert.deepEqual(colours, ['red', 'blue'])
  assert.ok(duration > 0 && duration < lasted + 0.2, `${duration} s of ${lasted} s`)
})

test('the end of a task finishes its video', async () => {
  const task = await taskSpace(`${space} filmed`)
  await task.page('p1').goto(await filled('red'))
  await startRecording('ended.mp4')
  await captureScreenshot('drawn.png')
  assert.equal((await task.finish({ keep: [] })).closedSpace, true)
  await useOrCreateTaskSpace(space)
  assert.deepEqual((await play('ended.mp4')).colours, ['red', 'red'])
})

async function play(path) {
  await newTab(`${base}video-player/index.html`)
  await waitForLoad()
  await uploadFile('input', path)
  return js('play()')
}
