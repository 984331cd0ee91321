/** What `read` gives for each saved picture, as a page decodes it. */
async function inspect(paths, read) {
  await openHtml('<input type="file" multiple>')
  await uploadFile('input', paths)
  const found = await js(
    `Promise.all([...document.querySelector('input').files].map(file => createImageBitmap(file).then(${read})))`,
  )
  await closeTab()
  return found
}

const sizeOf = async path => (await inspect([path], 'image => [image.width, image.height]'))[0]

/** The left, top, width and height of what is red in each. */
const redOf = paths =>
  inspect(
    paths,
    `image => {
  const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d', { willReadFrequently: true })
  canvas.drawImage(image, 0, 0)
  const pixels = new Uint32Array(canvas.getImageData(0, 0, image.width, image.height).data.buffer)
  const [first, last] = [pixels.indexOf(0xff0000ff), pixels.lastIndexOf(0xff0000ff)].map(at => [at % image.width, Math.floor(at / image.width)])
  return [...first, last[0] + 1 - first[0], last[1] + 1 - first[1]]
}`,
  )

test('a snapshot waits for what an action set off', async () => {
  await openHtml(`<button id="fetch" onclick="fetch('/_slow?ms=200').then(() => fetch('/_slow?ms=100')).then(() => out.append('Fetched '))">Fetch</button>
    <button id="timer" onclick="setTimeout(() => out.append('Timed '), 120)">Timer</button>
    <input oninput="setTimeout(() => fetch('/_slow?ms=100').then(() => out.append('Found')), 300)"><p id="out"></p>`)
  await click('#fetch')
  assert.match(await snapshotText(), /Fetched/)
  await click('#timer')
  assert.match(await snapshotText(), /Timed/)
  await fillInput('input', 'query')
  assert.match(await snapshotText(), /Found/)
})

test('a snapshot waits for a debounce that an earlier key or a checkbox began, and for a worker', async () => {
  await openHtml(
    `<input oninput="window.waiting ??= setTimeout(() => out.append('Found ' + value), 300)"><p id="out"></p>`,
  )
  await fillInput('input', 'a')
  await fillInput('input', 'ab')
  assert.match(await snapshotText(), /Found a/)
  await openHtml(`<input type="checkbox" onchange="setTimeout(() => out.append('Filtered'), 120)"><p id="out"></p>`)
  await check('input')
  assert.match(await snapshotText(), /Filtered/)
  await openHtml(`<input oninput="worker.postMessage(value)"><p id="out"></p><script>
    const worker = new Worker(URL.createObjectURL(new Blob(['postMessage("Ready"); onmessage = ({ data }) => setTimeout(() => postMessage("Found " + data), 120)'])))
    worker.onmessage = ({ data }) => out.append(data)</script>`)
  await waitForElement('text=Ready')
  await fillInput('input', 'b')
  assert.match(await snapshotText(), /Found b/)
})

test('readTable needs no rows from behind a sticky header', async () => {
  await openHtml(`<div id="pane" role="grid" aria-rowcount="61" style="height: 300px; overflow: auto">
    <div role="row" aria-rowindex="1" style="position: sticky; top: 0; height: 60px"><span role="columnheader">Id</span></div>
    <div id="rows" style="height: 1200px; position: relative"></div></div><script>
    const draw = () => {
      const first = Math.floor(pane.scrollTop / 20)
      rows.innerHTML = Array.from({ length: Math.min(13, 60 - first) }, (_, n) => first + n).map(id =>
        '<div role="row" aria-rowindex="' + (id + 2) + '" style="position: absolute; top: ' + id * 20 + 'px"><span role="gridcell">' + id + '</span></div>').join('')
    }
    pane.onscroll = draw
    draw()</script>`)
  assert.deepEqual(
    await readTable('#pane'),
    Array.from({ length: 60 }, (_, id) => ({ Id: String(id) })),
  )
})

test('readTable gives each row once, in a padded pane and when the table moves', async () => {
  const ids = Array.from({ length: 40 }, (_, id) => ({ Id: String(id) }))
  const table = `<table><tr><th>Id${ids.map(({ Id }) => `<tr style="height: 30.5px"><td>${Id}`).join('')}</table>`
  for (const onScroll of ['', "this.firstChild.style.height = '45px'"]) {
    await openHtml(
      `<div style="height: 300px; overflow: auto; padding: 24px" onscroll="${onScroll}"><div>Teas</div>${table}</div>`,
    )
    assert.deepEqual(await readTable('table'), ids)
  }
})

test('a read waits for an animation unless it is decoration', async () => {
  await openHtml(`<button onclick="late.animate({ opacity: [0, 0, 1] }, { duration: 400, fill: 'forwards' })">Fade</button>
    <p id="late" style="opacity: 0">Faded in</p><i id="arrow" style="display: inline-block">❱</i>
    <p id="ripple" style="pointer-events: none; height: 90px"></p><div id="veil" style="height: 90px"></div>`)
  await click('button')
  assert.match(await snapshotText(), /Faded in/)
  const verdicts = await js(`import('/_injected/stillness.js').then(({ isDecoration }) => [
    [late, { color: 'red' }], [arrow, { rotate: '90deg' }], [ripple, { scale: 2, opacity: 0 }],
    [late, { translate: '9px' }], [veil, { opacity: 0 }], [ripple, { height: 0 }],
  ].map(([element, frames]) => isDecoration(new KeyframeEffect(element, frames, 500))))`)
  assert.deepEqual(verdicts, [true, true, true, false, false, false])
})

test('a request that never ends holds a snapshot up only briefly', async () => {
  await openHtml(`<button onclick="fetch('/_hang'); textContent = 'Asked'">Ask</button>`)
  await click('button')
  assert.match(await snapshotText({ timeout: 15 }), /Asked/)
})

test('a snapshot shows states, and narrows by root, use, change and size', async () => {
  await openHtml(`<h1>Title</h1><p>Some prose</p><form id="form"><fieldset><legend>Plan</legend><label><input type="radio" checked>Free</label></fieldset>
    <input aria-label="Mail" type="email"><button>Send</button></form>${'<p>Filler words</p>'.repeat(200)}`)
  await fillInput('[type=email]', 'wrong')
  await click('button')
  const text = await snapshotText({ root: '#form' })
  assert.match(text, /"Plan"[^]*"Free" checked[^]*"Mail" = "wrong" invalid focused/)
  assert.doesNotMatch(text + (await snapshotText({ interactive: true })), /Some prose/)
  assert.ok((await snapshotText({ maxTokens: 100 })).length < 600)
  assert.match(await snapshotText({ find: ['TITLE', 'send'] }), /h1 Title[^]*"Send"/)
  await snapshotRaw({ includeActionMarks: true, includeStableLocator: true })
  await js(`document.querySelector('h1').textContent = 'Renamed'`)
  assert.match(await snapshotText({ diff: true }), /^- ?h1 Title\n\+ ?h1 Renamed/m)
})

test('readPage gives Markdown of the main content', async () => {
  await openHtml(
    '<nav>Menu</nav><main><h1>Title</h1><p>See <a href="https://example.com/">this</a>.</p><p hidden>Ghost</p></main>',
  )
  assert.equal((await readPage()).trim(), '# Title\n\nSee [this](https://example.com/).')
  assert.equal((await readPage({ root: 'nav' })).trim(), 'Menu')
})

test('readTable reads a table, and a virtual grid to its end', async () => {
  await openHtml(`<table><tr><th>Name<th>Age<tr><td>Ada<td>36</table>
    <div id="grid" role="grid" aria-rowcount="121"><div role="row" aria-rowindex="1"><span role="columnheader">Id</span></div>
    <div id="pane" style="height:200px;overflow:auto"><div id="rows" style="height:2400px;position:relative"></div></div></div><script>
    const draw = () => {
      const first = Math.floor(pane.scrollTop / 20)
      rows.innerHTML = Array.from({ length: Math.min(11, 120 - first) }, (_, n) =>
        '<div role="row" aria-rowindex="' + (first + n + 2) + '" style="position:absolute;top:' + (first + n) * 20 + 'px"><span role="gridcell">' + (first + n) + '</span></div>').join('')
    }
    pane.onscroll = () => setTimeout(draw, 40)
    draw()</script>`)
  assert.deepEqual(await readTable('table'), [{ Name: 'Ada', Age: '36' }])
  assert.match(await snapshotText(), /rows 1-\d+ of 120/)
  assert.deepEqual(
    await readTable('#grid'),
    Array.from({ length: 120 }, (_, id) => ({ Id: String(id) })),
  )
  assert.equal(await js('pane.scrollTop'), 0)
  assert.deepEqual(
    await readTable('#grid', { until: { id: 77 } }),
    Array.from({ length: 78 }, (_, id) => ({ Id: String(id) })),
  )
  assert.match(await snapshotText({ scope: 'only_within_viewport' }), /^ *77\b/m)
  await assert.rejects(readTable('table', { until: { Age: 'Ada' } }), /in 1 rows of table, {"Age":"Ada"} matched 0/)
  await assert.rejects(readTable('table', { until: { Years: 36 } }), /The columns are \["Name", "Age"]/)
})

test('a screenshot has one pixel to a CSS pixel', async () => {
  await openHtml(
    '<!doctype html><body style="margin:0;height:2000px"><button style="position:absolute;top:1500px;width:120px;height:50px">Go</button>',
  )
  await setViewport({ width: 500, height: 400 })
  assert.deepEqual(await pageInfo().then(({ w, h, sx, sy, ph }) => [w, h, sx, sy, ph]), [500, 400, 0, 0, 2000])
  assert.equal(await captureScreenshot('view.png'), `${tmp}/view.png`)
  assert.deepEqual(await sizeOf('view.png'), [500, 400])
  assert.equal((await sizeOf(await captureScreenshot({ full: true })))[1], 2000)
  assert.deepEqual(
    await sizeOf(await captureScreenshot('clip.jpg', { clip: { x: 0, y: 0, width: 30, height: 20, scale: 2 } })),
    [60, 40],
  )
  assert.deepEqual(await sizeOf(await captureScreenshot({ target: 'button', annotate: true })), [120, 50])
  assert.equal(await js('document.documentElement.children.length'), 2)
})

test('a screenshot shows the right place, whichever way the page runs', async () => {
  const paths = [],
    wanted = []
  for (const style of ['', 'direction:rtl', 'direction:rtl;writing-mode:vertical-rl']) {
    await gotoAndWait(
      await serveHtml(`<!doctype html><html style="scrollbar-width:none;${style}"><body style="margin:0;width:1000px;height:800px;position:relative">
      <div style="position:absolute;left:700px;top:500px;width:100px;height:60px;background:red"></div>`),
    )
    await setViewport({ width: 400, height: 300 })
    paths.push(await captureScreenshot({ target: 'div' }))
    const { x, y } = await js(`document.querySelector('div').getBoundingClientRect().toJSON()`)
    for (const options of [{}, { clip: { x: x - 20, y: y - 10, width: 60, height: 40 } }, { full: true }])
      paths.push(await captureScreenshot(options))
    wanted.push([0, 0, 100, 60], [x, y, 100, 60], [20, 10, 40, 30], [700, 500, 100, 60])
  }
  assert.deepEqual(await redOf(paths), wanted)
})

test('on a dense screen only a raw screenshot has device pixels', async () => {
  await openHtml('Dense')
  await cdp('Emulation.setDeviceMetricsOverride', { width: 300, height: 200, deviceScaleFactor: 2, mobile: false })
  assert.deepEqual(
    [await sizeOf(await captureScreenshot()), await sizeOf(await captureScreenshot({ raw: true }))],
    [
      [300, 200],
      [600, 400],
    ],
  )
})

test('savePdf writes a PDF', async () => {
  await openHtml('<input type="file">')
  await uploadFile('input', await savePdf('page.pdf'))
  assert.equal(await js(`document.querySelector('input').files[0].slice(0, 5).text()`), '%PDF-')
})

test('events, requests and messages are reported without secrets', async () => {
  await openHtml(`<button onclick="document.cookie = 'k=cookie-secret; path=/_slow'; console.warn('careful', { a: 1 });
    fetch('/_slow?ms=50', { method: 'POST', body: 'body-secret', headers: { authorization: 'token-secret' } }).then(answer => answer.text()); boom()">Go</button>`)
  await click('button')
  assert.deepEqual(await waitForResponse('/_slow'), {
    method: 'POST',
    url: `${base}_slow?ms=50`,
    type: 'fetch',
    status: 200,
    body: 'ok',
  })
  await assert.rejects(waitForResponse('/_slow', { timeout: 0.05 }), /no response came/)
  assert.deepEqual(
    (await networkRequests({ url: '_slow' })).map(request => request.status),
    [200],
  )
  assert.deepEqual(
    (await consoleMessages()).filter(message => message.type !== 'error').map(({ type, text }) => ({ type, text })),
    [
      { type: 'warning', text: 'careful {a: 1}' },
      { type: 'pageerror', text: 'ReferenceError: boom is not defined' },
    ],
  )
  const events = await drainEvents()
  assert.ok(
    events.some(event => event.method === 'Page.frameNavigated') &&
      events.some(event => event.params.request?.method === 'POST'),
  )
  assert.doesNotMatch(JSON.stringify(events), /\w+-secret/)
  assert.ok(!(await drainEvents()).some(event => event.method === 'Page.frameNavigated'))
})

test("a worker's requests count as the tab's", async () => {
  const worker = source => `new Worker(window.URL.createObjectURL(new Blob([${JSON.stringify(source)}])))`
  const fetching = mark =>
    `onmessage = async () => postMessage('${mark} ' + await (await fetch('${base}_slow?ms=500&${mark}')).text())`
  const nesting = `const inner = ${worker(fetching('inner')).replace('window.', 'self.')}; onmessage = () => inner.postMessage(0); inner.onmessage = e => postMessage(e.data)`
  await openHtml(`<button>Outer</button><button>Inner</button><script>[${worker(fetching('outer'))}, ${worker(nesting)}].forEach((worker, index) => {
    worker.onmessage = e => document.body.append(e.data)
    document.querySelectorAll('button')[index].onclick = () => worker.postMessage(0)
  })</script>`)
  for (const [button, mark] of [
    ['Outer', 'outer'],
    ['Inner', 'inner'],
  ]) {
    await click(`text=${button}`)
    assert.match(await snapshotText(), new RegExp(`${mark} ok`))
    assert.deepEqual(await waitForResponse(`&${mark}`), {
      method: 'GET',
      url: `${base}_slow?ms=500&${mark}`,
      type: 'fetch',
      status: 200,
      body: 'ok',
    })
  }
})

test('workers that are shared, missing or ended leave no request open', async () => {
  await openHtml('Workers')
  await js(`new Promise(resolve => {
    const url = source => window.URL.createObjectURL(new Blob([source], { type: 'text/javascript' }))
    window.kept = [new SharedWorker('/workers/idle.js'), new Worker('/workers/idle.js'), new Worker('/absent.js')]
    new Worker('/workers/idle.js').terminate()
    const worker = new Worker(url('fetch("${base}_hang"); setTimeout(() => postMessage(0), 50)'))
    worker.onmessage = () => resolve(worker.terminate())
  })`)
  assert.ok(await waitForNetworkIdle({ timeout: 3, idleMs: 50 }), JSON.stringify(await networkRequests()))
})

test('what a page logs is not kept alive', async () => {
  await openHtml('Chatty')
  await js(
    'window.logged = Array.from({ length: 2000 }, (_, n) => { const state = { n }; console.log(state); return new WeakRef(state) }); 0',
  )
  await cdp('HeapProfiler.collectGarbage')
  // The engine itself keeps the last thousand.
  assert.equal(await js('logged.slice(0, 1000).filter(state => state.deref()).length'), 0)
})

test('past 10,000 events the oldest go, and one event counts them', async () => {
  await openHtml('Noisy')
  await drainEvents()
  await js('for (let n = 0; n < 10050; n++) console.log(n)')
  const [loss, ...kept] = await drainEvents()
  assert.deepEqual([loss.method, loss.params.count >= 50, kept.length], ['Ego.eventsDropped', true, 10000])
})

test('waits give true, or false on a time-out', async () => {
  await openHtml(`<p id="late" hidden>Late</p><p id="spinner">Busy</p><p class="twin"></p><p class="twin"></p>`)
  const brief = { timeout: 0.05 }
  assert.deepEqual(
    [
      await waitForElement('#late'),
      await waitForElement('#late', { visible: true, ...brief }),
      await waitForElement('#none', brief),
      await waitForElement('#spinner', { gone: true, ...brief }),
      await waitForUrl('#done', brief),
      await waitForElement('.twin'),
    ],
    [true, false, false, false, false, true],
  )
  await js(`void setTimeout(() => { late.hidden = false; spinner.remove(); location.hash = 'done' }, 100)`)
  assert.deepEqual(
    await Promise.all([
      waitForElement('#late', { visible: true }),
      waitForElement('#spinner', { gone: true }),
      waitForUrl('#done'),
    ]),
    [true, true, true],
  )
  await assert.rejects(waitForElement('loc=css:.twin'), /matched 2/)
  await js(`void fetch('/_hang')`)
  assert.equal(await waitForNetworkIdle({ timeout: 0.3, idleMs: 50 }), false)
})

test('an answer that the page never reads still ends its request', async () => {
  await openHtml(`<button onclick="fetch('/_slow?ms=50').then(answer => window.kept = answer)">Go</button>`)
  await click('button')
  assert.equal((await waitForResponse('/_slow', { timeout: 4 })).status, 200)
  assert.equal(await waitForNetworkIdle({ timeout: 2, idleMs: 50 }), true)
})

test("after a load, a snapshot waits for the site's own data and not for another site", async () => {
  await openHtml(`<script>fetch('/_slow?ms=300').then(() => document.body.append('Own data'))</script>Shell`)
  assert.match(await snapshotText(), /Own data/)
  await openHtml(
    `<script>fetch('${crossBase}_slow?ms=1900', { mode: 'no-cors' }).then(() => document.body.append('Advert'))</script>Article`,
  )
  assert.doesNotMatch(await snapshotText(), /Advert/)
})

test('a tab keeps its last 1,000 requests in order, across actions', async () => {
  await openHtml('<button>Go</button>')
  for (const first of [0, 400, 800]) {
    await js(
      `Promise.all(Array.from({ length: 400 }, (_, n) => fetch('/_status?code=204&n=' + (${first} + n)))).then(() => 0)`,
    )
    await click('button')
  }
  const kept = (await networkRequests({ url: '&n=' })).map(
    request => `${request.status} ${request.url.split('&n=')[1]}`,
  )
  assert.deepEqual(
    kept,
    Array.from({ length: 1000 }, (_, n) => `204 ${200 + n}`),
  )
})

test('an upload returns only when the page has sent the file', async () => {
  await openHtml(`<input type="file" onchange="socket.send(files[0].name)"><button onclick="document.title = attached">Send</button><script>
    var attached = 'nothing'
    const socket = new WebSocket(location.origin.replace('http', 'ws') + '/_socket')
    var opened = new Promise(resolve => (socket.onopen = () => resolve()))
    socket.onmessage = ({ data }) => (attached = data)
  </script>`)
  await js('opened')
  await writeFile('quote.txt', 'Two nights')
  await uploadFile('input', 'quote.txt')
  await click('button')
  assert.equal(await js('document.title'), 'QUOTE.TXT')
})

test('a read waits for an answer that comes by WebSocket', async () => {
  await openHtml(`<button onclick="socket.send('saved')">Save</button><p id="out"></p><script>
    const socket = new WebSocket(location.origin.replace('http', 'ws') + '/_socket')
    socket.onopen = () => socket.send('ready')
    socket.onmessage = ({ data }) => (out.textContent = data)
  </script>`)
  assert.match(await snapshotText(), /READY/)
  await click('button')
  assert.match(await snapshotText(), /SAVED/)
  await js(`void (document.querySelector('button').onclick = () => socket.send('acknowledged first?'))`)
  await click('button')
  assert.match(await snapshotText(), /ACKNOWLEDGED FIRST/)
})

test('a receipt names a dialog that opened within the page, and only that', async () => {
  const sheet = 'position: fixed; inset: 0; background: #0008'
  await openHtml(`<div role="dialog" style="position: fixed; bottom: 0">Cookies</div>
    <button id="none" onclick="this.append('!')">Nothing</button>
    <button id="native" onclick="modal.showModal()">Native</button>
    <button id="beside" onclick="shade.hidden = box.hidden = false">Beside</button>
    <button id="shadow" onclick="host.attachShadow({ mode: 'open' }).append(inner.content)">Shadow</button>
    <dialog id="modal" aria-label="Rename"><form method="dialog"><button>Close</button></form></dialog>
    <div id="shade" hidden style="${sheet}"></div>
    <div id="box" hidden style="position: fixed; inset: 30%" onclick="shade.hidden = box.hidden = true"><h2>Delete it?</h2>Sure</div>
    <div id="host"></div><template id="inner"><div role="dialog" style="${sheet}">Share this</div></template>`)
  assert.equal((await click('#none')).opened, undefined)
  await js('native.focus()')
  assert.equal((await pressKey('Enter')).opened, 'Rename')
  assert.equal((await click('text=Close')).opened, undefined)
  assert.equal((await click('#beside')).opened, 'Delete it?')
  await click('#box')
  assert.equal((await click('#shadow')).opened, 'Share this')
})

test('a PDF is read like a page: on screen, in a frame and downloaded', async () => {
  const bill = `${base}pdf-in-viewer/bill`
  await openHtml(
    `<h1>Bills</h1><a href="${bill}" download="bill.pdf">Save</a><iframe src="${bill}" width="600" height="400"></iframe>`,
  )
  assert.match(await snapshotText(), /Bills[^]*Amount due 4417/)
  await click('text=Save')
  const { path } = await waitForDownload()
  for (const url of [bill, `file://${path}`]) {
    await gotoAndWait(url)
    assert.match(await readPage(), /^PDF, 1 page\s+Amount due 4417$/)
    assert.match(await snapshotText({ find: '4417' }), /Amount due 4417/)
    assert.doesNotMatch(await snapshotText(), /Zoom/)
  }
})

test('a page error has a position, even without a stack', async () => {
  const page = (await openHtml('<script>\nthrow "plain"</script><script>\n\nlet let</script>')).url
  const errors = (await consoleMessages()).filter(message => message.type === 'pageerror')
  assert.deepEqual(
    errors.map(error => error.stack.replace(/:\d+$/, '')),
    [`${page}:2`, `${page}:4`],
  )
})

test('a wait sees what a snapshot shows', async () => {
  await openOrReuseTab(`${base}definitions/index.html`)
  const look = (target, how) => waitForElement(target, { ...how, timeout: 0.05 })
  for (const words of ['Transparent', 'No ink', 'Drawer at the side', 'Toast below the window'])
    assert.deepEqual([await look(`text=${words}`), await look(`text=${words}`, { gone: true })], [false, true])
  assert.equal(await look('[style^="position: fixed; top: 110vh"]', { visible: true }), false)
  assert.equal(await look('[style="visibility: hidden"]', { visible: true }), true)
  assert.equal(await look('[aria-label=Volume]', { gone: true }), false)
})
