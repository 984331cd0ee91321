test('gotoAndWait follows redirects and gives the status', async () => {
  const page = await serveHtml('<title>Here</title>')
  assert.deepEqual(await gotoAndWait(`${base}_redirect?to=${page}`), { loaded: true, url: page, status: 200 })
  assert.deepEqual(await gotoAndWait('#part'), { loaded: true, url: `${page}#part`, status: 200 })
  assert.deepEqual(await gotoAndWait('/_status?code=204'), { loaded: false, url: `${page}#part`, status: 204 })
  assert.equal((await gotoAndWait('/_status?code=404')).status, 404)
  assert.equal((await gotoAndWait(page, { wait: false })).loaded, false)
})

test('a failed navigation throws, and opens no tab', async () => {
  const refused = 'http://127.0.0.1:1/'
  await assert.rejects(openOrReuseTab(refused), /net::ERR_/)
  await assert.rejects(openOrReuseTab('example.com'), /begin it with https/)
  assert.deepEqual(await listTabs(), [])
  await openHtml('<title>Kept</title>')
  await assert.rejects(gotoAndWait('/_hang', { timeout: 0.3 }), /did not answer/)
  assert.equal(await js('document.title'), 'Kept')
  await assert.rejects(gotoAndWait(refused), { code: 'navigation_failed' })
})

test('a page that never finishes loading is not loaded, and can be used', async () => {
  const { loaded } = await gotoAndWait(
    await serveHtml('<img src="/_hang"><button onclick="document.title = 1">Go</button>'),
    { timeout: 1 },
  )
  assert.deepEqual([loaded, await waitForLoad({ timeout: 0.1 })], [false, false])
  await click('button')
  assert.equal(await js('document.title'), '1')
})

test('waitForLoad after gotoUrl waits for the new document', async () => {
  await openHtml('Old')
  await gotoUrl(`${base}_slow?ms=500`)
  assert.equal(await waitForLoad(), true)
  assert.equal(await js('document.body.innerText'), 'ok')
})

test('history goes back, forward and again', async () => {
  const first = (await openHtml('<script>sessionStorage.loads = +(sessionStorage.loads ?? 0) + 1</script>')).url
  await assert.rejects(goBack(), /no earlier page/)
  const second = (await gotoAndWait(await serveHtml('Second'))).url
  await js(`history.pushState({}, '', '?pushed')`)
  assert.deepEqual([(await goBack()).url, (await goBack()).url], [second, first])
  await reload()
  // A browser with its own flags has the back-forward cache on.
  assert.equal(await js('sessionStorage.loads'), profile === 'default' ? '3' : '2')
  assert.equal((await goForward()).url, second)
})

test('frames are usable at once after history goes back', async () => {
  const button = name => serveHtml(`<button onclick="top.postMessage('${name}', '*')">${name}</button>`)
  const across = url => url.replace(base, crossBase)
  const nest = await serveHtml(
    `<iframe style="margin:40px" height="50" src="${across(await button('Nested'))}"></iframe>`,
  )
  await openHtml(`<script>const seen = []; onmessage = e => document.body.className = 'got' + seen.push(e.data); onpageshow = e => window.restored = e.persisted</script>
    <iframe style="margin:90px" src="${await button('Near')}"></iframe><iframe src="${across(await button('Far'))}"></iframe><iframe src="${across(nest)}"></iframe>`)
  await gotoAndWait(await serveHtml('Away'))
  await goBack()
  const text = await snapshotText()
  for (const name of ['Near', 'Far', 'Nested']) await click(refOf(text, `button "${name}"`))
  await waitForElement('.got3')
  assert.deepEqual(await js('[restored, seen.sort()]'), [profile !== 'default', ['Far', 'Near', 'Nested']])
})

test('a receipt tells where a click led', async () => {
  const { url } =
    await openHtml(`<a id="hash" href="#part">Hash</a><a id="empty" href="/_status?code=204">Empty</a><a id="script" href="javascript:void 0">Script</a>
    <button id="push" onclick="history.pushState({}, '', '?pushed')">Push</button><a id="stay" href="/gone" onclick="return false">Stay</a>
    <a id="moved" href="/_redirect?to=/_status?code=500">Moved</a>`)
  assert.equal((await click('#hash')).url, `${url}#part`)
  for (const id of ['empty', 'script', 'stay']) assert.deepEqual(Object.keys(await click(`#${id}`)), ['target'])
  assert.equal((await click('#push')).url, `${url}?pushed`)
  assert.deepEqual(await click('#moved'), {
    target: 'a#moved "Moved"',
    url: `${base}_status?code=500`,
    failure: 'HTTP 500',
  })
})

test('a slow form post is awaited and sent once, reload or not', async () => {
  const mark = unique()
  for (const submit of [() => click('button'), () => pressKey('Enter')]) {
    await openHtml(`<form method="post" action="/_slow?ms=400&${mark}"><input name="q"><button>Send</button></form>`)
    await fillInput('input', 'once')
    assert.match((await submit()).url, /_slow/)
    assert.equal(await js('document.body.innerText'), 'ok')
  }
  await reload()
  assert.deepEqual(
    (await received(mark)).filter(request => request.method === 'POST').map(request => request.body),
    ['q=once', 'q=once'],
  )
})

test('popups of every kind join the space and the receipt', async () => {
  const next = await serveHtml('<title>Popup</title><button onclick="window.close()">Close</button>')
  const main =
    await openHtml(`<a id="blank" target="_blank" href="${next}?blank">A</a> <a id="plain" href="${next}?ctrl">B</a>
    <button id="open" onclick="window.open('${next.replace(base, crossBase)}?open', '', 'noopener,width=300')">C</button>`)
  const opened = [
    await click('#blank'),
    await click('#plain', { modifiers: 'ControlOrMeta' }),
    await click('#open'),
  ].map(receipt => receipt.newTab)
  assert.deepEqual(
    opened.map(tab => tab?.url.split('?')[1]),
    ['blank', 'ctrl', 'open'],
  )
  assert.deepEqual(
    (await listTabs()).map(tab => tab.active),
    [true, false, false, false],
  )
  await switchTab(opened[0])
  assert.match(await snapshotText(), /Popup/)
  assert.equal((await click('button')).tabClosed, true)
  assert.equal((await currentTab()).targetId, main.targetId)
})

test('a dialog is in the receipt, blocks other calls at once, and takes its answer', async () => {
  await openHtml(`<button onclick="document.title = prompt('Name?', 'offered'); alert('Done')">Ask</button>`)
  assert.deepEqual((await click('button')).dialog, { type: 'prompt', message: 'Name?' })
  assert.deepEqual(await pageInfo(), { dialog: { type: 'prompt', message: 'Name?' } })
  for (const call of [() => snapshotText(), () => js('1'), () => click('button'), () => captureScreenshot()])
    await assert.rejects(call(), { code: 'dialog_open' })
  assert.equal((await handleDialog({ accept: true })).dialog.message, 'Done')
  await cdp('Page.handleJavaScriptDialog', { accept: true })
  assert.equal(await js('document.title'), 'offered')
  await assert.rejects(handleDialog({ timeout: 0.05 }), /No dialog/)
})

test('a dialog in a popup is named when it blocks the opener, whose script is not stopped', async () => {
  const popup = await serveHtml(`<button onclick="opener.answer = confirm('Sure?')">Ask</button>`)
  await openHtml(`<button onclick="window.open('${popup}')">Open</button>`)
  const { targetId: tab } = (await click('button')).newTab
  await click('button', { tab })
  assert.match(
    (await assert.rejects(js('1', { timeout: 3 }), { code: 'dialog_open' })).message,
    new RegExp(`Sure.*tab: '${tab}'`),
  )
  assert.deepEqual(await pageInfo(), { dialog: { type: 'confirm', message: 'Sure?', tab } })
  await handleDialog({ accept: true, tab })
  assert.equal(await js('answer'), true)
  await click('button', { tab })
  await assert.rejects(gotoAndWait('/_echo', { timeout: 0.3 }), new RegExp(`tab: '${tab}'`))
})

test('a dialog in a popup of another site leaves the opener working', async () => {
  const popup = (await serveHtml(`<button onclick="alert('Elsewhere')">Tell</button>`)).replace(base, crossBase)
  await openHtml(`<button onclick="window.open('${popup}')">Open</button>`)
  assert.ok((await click('button', { tab: (await click('button')).newTab })).dialog)
  assert.equal(await js('new Promise(resolve => setTimeout(resolve, 500, 1))'), 1)
})

test('a dialog during the load does not hang the navigation', async () => {
  assert.equal((await gotoAndWait(await serveHtml(`<script>alert('Hello')</script>Ready`))).dialog.message, 'Hello')
  await handleDialog()
  assert.match(await snapshotText(), /Ready/)
})

test('an unsaved-changes prompt can be declined, and stops neither goto nor closeTab', async () => {
  const guarded = await serveHtml(
    '<title>Draft</title><a href="/_echo">Leave</a><script>onbeforeunload = e => e.preventDefault()</script>',
  )
  await gotoAndWait(guarded)
  assert.equal((await click('a')).dialog.type, 'beforeunload')
  await handleDialog({ accept: false })
  assert.equal(await js('document.title'), 'Draft')
  assert.equal((await gotoAndWait(`${guarded}?again`)).loaded, true)
  await click([300, 300])
  await closeTab()
  assert.deepEqual(await listTabs(), [])
})

test('downloads are in the receipt, however they begin', async () => {
  await openHtml(`<a id="link" href="/_download?name=a.txt&body=A">A</a> <a id="blank" target="_blank" href="/_download?name=b.txt&body=B">B</a>
    <button id="made" onclick="Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['C'])), download: 'c.txt' }).click()">C</button>`)
  const names = []
  for (const id of ['link', 'blank', 'made']) names.push((await click(`#${id}`)).download)
  names.push((await gotoAndWait('/_download?name=d.txt&body=D')).download)
  assert.deepEqual(names, ['a.txt', 'b.txt', 'c.txt', 'd.txt'])
  for (const body of 'ABCD') assert.equal(await readFile((await waitForDownload()).path), body)
  await assert.rejects(waitForDownload({ timeout: 0.05 }), /no download began/)
})

test('a save that a click began arrives although the tab is closed at once', async () => {
  const mark = unique()
  await openHtml(
    `<button onclick="fetch('/_echo?${mark}', { method: 'POST', body: 'x'.repeat(200000) })">Save</button>`,
  )
  await click('button')
  await closeTab()
  assert.deepEqual(
    (await received(mark)).map(request => request.body.length),
    [200000],
  )
})

test('a form that the browser will not send says which field is in the way', async () => {
  await openHtml('<form action="/_echo"><input id="name"><input id="colour" required><button>Save</button></form>')
  assert.match((await click('button')).invalid, /^input#colour: ./)
  await click('#name')
  assert.match((await pressKey('Enter')).invalid, /^input#colour: ./)
  await fillInput('#colour', 'red')
  assert.deepEqual(Object.keys(await click('button')), ['target', 'url'])
})

test('a relative URL is relative to the current tab only', async () => {
  const path = new URL(await serveHtml('<title>Issues</title>')).pathname
  await openOrReuseTab(new URL(path, crossBase).href)
  await openHtml('<title>Current</title>')
  assert.equal((await openOrReuseTab(path)).url, new URL(path, base).href)
})

test('a host is never taken for a path, nor a printed link for a host', async () => {
  const paths = ['issues/7', 'report.html', 'README.md', 'v1.2/notes', 'docs.rs/index', 'localhost']
  await openHtml(`<script>history.replaceState(0, '', '/a-rather-long-folder/page')</script>
    ${paths.map(path => `<a href="${path}">Link</a>`).join(' ')}`)
  const page = await js('location.href')
  for (const host of ['spiegel.de', 'BBC.co.uk/news', 'shop.test', 'bücher.de?q', '127.0.0.2/admin', 'localhost'])
    await assert.rejects(gotoAndWait(host), /begin it with https/)
  const printed = [...(await snapshotText()).matchAll(/url=([^\],]+)/g)].map(match => match[1])
  assert.deepEqual(printed, [
    'issues/7',
    'report.html',
    './README.md',
    './v1.2/notes',
    './docs.rs/index',
    './localhost',
  ])
  for (const [index, link] of printed.entries()) {
    await gotoAndWait(page)
    assert.equal((await gotoAndWait(link)).url, new URL(paths[index], page).href)
  }
})

test('input waits for a script that a loaded page imports', async () => {
  await openHtml(`<button>Join</button><script>
    const hydrate = () => (document.querySelector('button').onclick = () => (document.title = 'Joined'))
    onload = () => import('/_slow?ms=600').catch(hydrate)
  </script>`)
  await click('button')
  assert.equal(await js('document.title'), 'Joined')
})

test("input does not wait long for another site's script that never comes", async () => {
  await openHtml(`<button onclick="document.title = 'Joined'">Join</button>
    <script>onload = () => import('${crossBase}_hang')</script>`)
  const began = Date.now()
  await click('button', { timeout: 20 })
  assert.ok(Date.now() - began < 4000)
})
