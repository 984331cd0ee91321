// The browser's own prompts. tests/it/desktop.rs runs this file with a display too, where more of them open.

const PASSKEY = '{ publicKey: { challenge: new Uint8Array(16) } }'
const COUNTER = '<button id="count" onclick="count.textContent++">0</button>'

/** Passkeys need a host name. */
const openOnHostName = async html => openOrReuseTab((await serveHtml(html + COUNTER)).replace(base, crossBase))

async function assertTakesInput() {
  const before = await js('+count.textContent')
  await click('#count')
  assert.equal(await js('+count.textContent'), before + 1)
}

async function awaitPrompt() {
  for (const deadline = Date.now() + 10_000; !(await pageInfo()).dialog; await wait(0.05))
    assert.ok(Date.now() < deadline, 'no prompt was found')
}

const outcome = async () => {
  assert.ok(await waitForElement('body[data-outcome]'))
  return js('document.body.dataset.outcome')
}
const NOTE = 'value => document.body.dataset.outcome = value?.name ?? value?.code ?? value'

/** The browser remembers logins and permissions for the whole context, so such a test has one of its own. */
const isolated = body => async () => {
  await useOrCreateTaskSpace(`${space} isolated`, { isolated: true })
  await body().finally(() => closeTaskSpace(`${space} isolated`))
}

test('a passkey request is named, leaves the page usable, and can only be declined', async () => {
  const user = '{ id: new Uint8Array(8), name: `a`, displayName: `a` }'
  const create = `{ publicKey: { challenge: new Uint8Array(16), rp: { name: \`a\` }, user: ${user}, pubKeyCredParams: [] } }`
  for (const call of [`get(${PASSKEY})`, `create(${create})`]) {
    await openOnHostName(`<button id="ask" onclick="navigator.credentials.${call}.catch(${NOTE})">Passkey</button>`)
    assert.equal((await click('#ask')).dialog.type, 'passkey')
    await assertTakesInput()
    await assert.rejects(handleDialog(), /only the person/)
    await handleDialog({ accept: false })
    assert.equal(await outcome(), 'NotAllowedError')
    await assert.rejects(handleDialog({ accept: false, timeout: 0.1 }), { code: 'no_dialog' })
  }
})

test('a passkey request that the page calls off leaves no prompt', async () => {
  await openOnHostName(`<script>ours = new AbortController()</script>
    <button id="ask" onclick="navigator.credentials.get({ ...${PASSKEY}, signal: ours.signal }).catch(${NOTE})">Ask</button>`)
  await click('#ask')
  await js('ours.abort()')
  assert.equal(await outcome(), 'AbortError')
  await assert.rejects(handleDialog({ accept: false, timeout: 0.1 }), { code: 'no_dialog' })
})

test("the agent's own virtual authenticator still gets a passkey request", async () => {
  await openOnHostName(`<button id="ask" onclick="navigator.credentials.get(${PASSKEY}).catch(${NOTE})">Ask</button>`)
  await cdp('WebAuthn.enable')
  await cdp('WebAuthn.addVirtualAuthenticator', { options: { protocol: 'ctap2', transport: 'usb' } })
  assert.equal((await click('#ask')).dialog, undefined)
  assert.equal(await outcome(), 'NotAllowedError')
})

test('the page takes input again after the person had a passkey prompt', async () => {
  await openOnHostName(`<button id="ask" onclick="navigator.credentials.get(${PASSKEY}).catch(${NOTE})">Ask</button>`)
  await click('#ask')
  await handOffTaskSpace()
  await wait(1)
  await takeOverTaskSpace(space)
  await wait(0.5)
  await assertTakesInput()
})

test('printing is dismissed, in the page, a frame and a written popup', async () => {
  await openHtml(`<iframe srcdoc="Receipt"></iframe>${COUNTER}<button id="page" onclick="print()">Print</button>
    <button id="frame" onclick="frames[0].print()">Print frame</button>
    <button id="popup" onclick="w = window.open(); w.document.write('Receipt'); w.document.close(); w.print(); w.close()">Popup</button>`)
  for (const button of ['#page', '#frame']) {
    assert.equal((await click(button)).dismissed.type, 'print')
    await assertTakesInput()
  }
  await click('#popup')
  await assertTakesInput()
})

test(
  'a permission is refused, until the agent grants it',
  isolated(async () => {
    const find = `navigator.geolocation.getCurrentPosition(({ coords }) => (${NOTE})(coords.latitude), ${NOTE})`
    await openHtml(`<button onclick="${find}">Find</button>`)
    await click('button')
    assert.equal(await outcome(), '1')
    await cdp('Browser.grantPermissions', { origin: base, permissions: ['geolocation'] })
    await cdp('Emulation.setGeolocationOverride', { latitude: 52, longitude: 5, accuracy: 1 })
    await reload()
    await click('button')
    assert.equal(await outcome(), '52')
  }),
)

test('a link or a script that leads to another program is dismissed', async () => {
  await openHtml(
    `<a href="made-up-app://42">Link</a><button id="go" onclick="location = 'made-up-app://43'">Go</button>${COUNTER}`,
  )
  for (const target of ['a', '#go']) {
    assert.match((await click(target)).dismissed.message, /made-up-app:\/\/4/)
    await assertTakesInput()
  }
})

test('input is refused while a redirect or a frame has opened the prompt for another program', async () => {
  const addFrame = "document.body.append(Object.assign(document.createElement('iframe'), { src: 'made-up-app://1' }))"
  for (const way of [
    '<a id="go" href="/_redirect?to=made-up-app://1">Go</a>',
    `<button id="go" onclick="${addFrame}">Go</button>`,
  ]) {
    await openHtml(way + COUNTER)
    await click('#go')
    await awaitPrompt()
    await assert.rejects(pressKey('Enter'), { code: 'dialog_open', message: /made-up-app/ })
    await assert.rejects(click([5, 5]), { code: 'dialog_open' })
    await handleDialog({ accept: false })
    await assertTakesInput()
  }
})

test(
  'an HTTP sign-in is named, and takes a name and password',
  isolated(async () => {
    const password = `pw-${unique()}`
    const arrival = await gotoAndWait(`${base}_basic?length=${password.length}`)
    assert.deepEqual([arrival.status, arrival.dialog.type], [401, 'sign-in'])
    assert.match(arrival.dialog.message, /Staff/)
    await assert.rejects(handleDialog({ username: 'ada', password: 'not-the-right-one-at-all' }), /refused/)
    await handleDialog({ username: 'ada', password })
    assert.match(await snapshotText(), /Welcome, ada:\(hidden\)/)
    assert.equal(await browserFetch(arrival.url), `Welcome, ada:${password}`)
  }),
)

test(
  "a sign-in for the page's own request refuses input until it is answered",
  isolated(async () => {
    const load = `fetch('/_basic?length=9').then(answer => answer.status).then(${NOTE})`
    await openHtml(`<button id="load" onclick="${load}">Load</button>${COUNTER}`)
    const ask = async () => {
      await click('#load')
      await awaitPrompt()
      await assert.rejects(pressKey('Enter'), { code: 'dialog_open', message: /sign-in/ })
    }
    await ask()
    await handleDialog({ accept: false })
    await assertTakesInput()
    await ask()
    await handleDialog({ username: 'ada', password: 'test-only' })
    await click('#load')
    assert.equal(await outcome(), '200')
  }),
)

test(
  'a sign-in and the prompt for another program are found while the focus is in a frame',
  isolated(async () => {
    const inner = (await serveHtml('<input aria-label="Inner">')).replace(base, crossBase)
    const addFrame = "document.body.append(Object.assign(document.createElement('iframe'), { src: 'made-up-app://1' }))"
    for (const [type, frame, ask] of [
      ['sign-in', `<iframe srcdoc="<input aria-label=Inner>"></iframe>`, "void fetch('/_basic?length=9')"],
      ['open-app', `<iframe src="${inner}"></iframe>`, addFrame],
    ]) {
      await openHtml(frame + COUNTER)
      await click('text=Inner')
      await js(ask)
      await awaitPrompt()
      await assert.rejects(typeText('a'), { code: 'dialog_open', message: new RegExp(type) })
      await handleDialog({ accept: false })
      await assertTakesInput()
    }
  }),
)

test('a slow request refuses no input while the focus is in a frame, even one without scripts', async () => {
  for (const sandbox of ['', 'sandbox']) {
    await openHtml(`<iframe ${sandbox} srcdoc="<input aria-label=Inner>"></iframe><script>fetch('/_hang')</script>`)
    await click('text=Inner')
    assert.equal((await typeText('a')).value, 'a')
  }
})

test('a request that only takes long neither refuses input nor shows the page a key', async () => {
  await openHtml(`${COUNTER}<script>fetch('/_hang'); keys = 0; addEventListener('keyup', () => keys++, true)</script>`)
  await wait(0.1)
  await assertTakesInput()
  assert.equal(await js('keys'), 0)
})

test('the agent is not told of a prompt that was dismissed while the person drove', async () => {
  await openHtml(COUNTER)
  await js('void setTimeout(() => navigator.geolocation.getCurrentPosition(() => {}), 1000)')
  await handOffTaskSpace()
  await wait(2)
  await takeOverTaskSpace(space)
  assert.equal((await click('#count')).dismissed, undefined)
})
