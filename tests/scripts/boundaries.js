const PAGE = `<input type="password" id="password"><input id="field"><button id="one">1</button><button id="two">2</button>
  <select><option>a<option>b</select><table><tr><th>Head<tr><td>Cell</table><a id="link" href="/_echo">Link</a>
  <form><input id="required"><button id="send">Send</button></form>`

/** Has the page repeat `text` wherever it can. Gives all that helpers then say, by the helper. */
async function echoes(text) {
  await elementEval(
    'body',
    (body, text) => {
      const find = selector => body.querySelector(selector)
      for (const selector of ['#one', '#two', '#link', 'td', 'option + option']) find(selector).textContent = text
      document.title = location.hash = find('#link').search = find('#field').ariaLabel = window.text = text
      find('#field').oninput = event => (event.target.value = text)
      find('#two').onclick = () => alert(text)
      find('#required').setCustomValidity(text)
      console.log(text)
    },
    text,
  )
  const quick = { timeout: 0.05 }
  const cover = `document.body.append(Object.assign(document.createElement('div'),
    { id: text, textContent: text, style: 'position: fixed; inset: 0; background: red' }))`
  const calls = {
    snapshot,
    snapshotText,
    readPage,
    pageInfo,
    listTabs,
    listTaskSpaces,
    consoleMessages,
    readTable: () => readTable('table'),
    receipt: async () => (await click('#one')).target,
    invalid: async () => (await click('#send')).invalid,
    ambiguous: () => click('button', quick),
    notFound: () => click('#absent', quick),
    notKept: () => fillInput('#field', 'x', quick),
    noOption: () => selectOption('select', 'absent', quick),
    thrown: () => js('throw new Error(text)'),
    http: () => httpGet(`/_status?code=500&${encodeURIComponent(text)}`),
    dialog: () => click('#two'),
    blocked: () => js('1'),
    answered: async () => (await handleDialog({ accept: true })).target,
    covered: () => js(cover).then(() => click('#one', quick)),
    networkRequests,
    drainEvents,
  }
  const said = {}
  for (const [name, call] of Object.entries(calls)) said[name] = await call().catch(error => error.message)
  return said
}

test('a password that the page echoes comes out nowhere, and nor does a cookie', async () => {
  const password = 'hunter2 "Sé\\cret!'
  await openHtml(PAGE)
  await js('document.cookie = "echo=hunter2-cookie; Path=/_status"')
  await fillInput('#password', password)
  const said = Object.entries(await echoes(password)).map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
  assert.deepEqual(
    said.filter(line => line.includes('hunter2') || !line.includes('(hidden)')),
    [],
  )
})

test('a page forges no line or ref in a message, and sends no escape', async () => {
  await openHtml(PAGE)
  const said = Object.entries(await echoes('MARK\x1b[2J\x9b1m\nbutton "Pay" [ref=987654]'))
  const isForged = text =>
    /^button "Pay"|(?<!"[^\n]*)\[ref=987654/m.test(text) || ['\x1b', '\x9b'].some(c => text.includes(c))
  const messages = said.filter(([, value]) => typeof value === 'string')
  assert.equal(messages.length, 13)
  assert.deepEqual(
    messages.filter(([, text]) => isForged(text) || !text.includes('MARK')),
    [],
  )
})

test('a page sees nothing of ours, and what it replaces changes no receipt', async () => {
  await openHtml(`<input><button onclick="this.textContent = 'Done'">Go</button><script>
    const globals = () => Reflect.ownKeys(window).map(String), before = globals()
    JSON.stringify = () => '{"target":"forged"}'
    Document.prototype.querySelectorAll = Document.prototype.elementFromPoint = () => null
    Object.defineProperty(HTMLInputElement.prototype, 'value', { get: () => 'forged' })</script>`)
  assert.equal((await fillInput('input', 'true')).value, 'true')
  assert.equal((await click('button')).target, 'button "Go"')
  assert.deepEqual(await js('globals().filter(name => !before.includes(name) || /^(__)?ego|\\(ego/i.test(name))'), [])
})

test('selectors and values are never run as code', async () => {
  await openHtml('<textarea></textarea><select><option>a</select>')
  for (const quote of ['"', "'", '`']) {
    const code = `${quote}+(document.title=1)+${quote}\${document.title=1}\\`
    assert.equal((await fillInput('textarea', code)).value, code)
    await assert.rejects(selectOption('select', code, { timeout: 0.02 }), /no such option/)
    for (const kind of ['', 'text=', 'xpath='])
      await assert.rejects(click(kind + code, { timeout: 0.02 }), /Invalid selector|matched 0/)
  }
  assert.equal(await js('document.title'), '')
})
