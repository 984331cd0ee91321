const open = html => openHtml(`<!doctype html><script>const seen = []</script>${html}`)
const valueOf = target => elementEval(target, field => field.value)

test('a fill replaces the text, with one trusted input and one change', async () => {
  await open(
    `<label>Name <input id="a" value="old" oninput="seen.push(['input', event.isTrusted])" onchange="seen.push(['change', value])"></label><input id="b">`,
  )
  assert.deepEqual(await fillInput('text=Name', 'Ada'), { target: 'input#a "Name"', value: 'Ada' })
  await fillInput('#b', 7)
  assert.deepEqual(await js('[seen, b.value]'), [
    [
      ['input', true],
      ['change', 'Ada'],
    ],
    '7',
  ])
})

test('text is appended, and cleared', async () => {
  await open('<input id="a" type="email" value="ada@"><textarea id="b">one\ntwo</textarea>')
  await fillInput('#a', 'example.com', { clearFirst: false })
  await fillInput('#b', '\r\n  three', { clearFirst: false })
  assert.deepEqual([await valueOf('#a'), await valueOf('#b')], ['ada@example.com', 'one\ntwo\n  three'])
  await fillInput('#a', '')
  assert.equal(await valueOf('#a'), '')
})

test('a controlled field that tracks its value as React does hears of the change', async () => {
  await open(`<input id="a"><input id="day" type="date"><script>
    for (const field of [a, day]) {
      const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value')
      let tracked = ''
      Object.defineProperty(field, 'value', { get: native.get, set(value) { native.set.call(this, tracked = value) } })
      field.oninput = () => { if (field.value !== tracked) seen.push(field.value = field.value) }
    }</script>`)
  await fillInput('#a', 'new')
  await fillInput('#day', '2031-03-09')
  assert.deepEqual(await js('seen'), ['new', '2031-03-09'])
})

test('a field that puts its old value back in answer to the input is a failure', async () => {
  await open(`<input id="now" oninput="value = 'kept'"><input id="task" oninput="setTimeout(() => value = 'kept')">
    <input id="frame" oninput="requestAnimationFrame(() => value = 'kept')">
    <input id="frames" oninput="requestAnimationFrame(() => requestAnimationFrame(() => value = 'kept'))">
    <input id="change" onchange="value = 'kept'">
    <input id="never" value="kept" onbeforeinput="return false">`)
  for (const id of ['now', 'task', 'frame', 'frames', 'change', 'never'])
    await assert.rejects(fillInput(`#${id}`, 'new'), /holds "kept"/)
})

test('a mask may dress the value, and the receipt shows it', async () => {
  await open(String.raw`<input id="phone" oninput="value = value.replace(/\D/g, '').replace(/^(\d{3})(\d+)/, '($1) $2')">
    <input id="keys" onbeforeinput="return false" onkeydown="if (/^\d$/.test(event.key)) value += (value.length === 2 ? '/' : '') + event.key; else value = ''">
    <input id="digits" oninput="value = value.replace(/\D/g, '')">`)
  assert.equal((await fillInput('#phone', '5551234')).value, '(555) 1234')
  assert.equal((await fillInput('#keys', '1231')).value, '12/31')
  await assert.rejects(fillInput('#digits', '12.5'), /holds "125"/)
})

test('a widget that listens only for keys hears the fill', async () => {
  await open('<input id="a" onkeyup="seen.push(value)">')
  await fillInput('#a', 'Par')
  assert.deepEqual(await js('seen'), ['Par'])
})

test('what cannot take the value keeps its old one', async () => {
  await open(`<input id="locked" readonly value="old"><fieldset disabled><input id="off" value="old"></fieldset><input id="short" maxlength="3" value="old">
    <input id="line" value="old"><input id="hidden" hidden value="old"><select id="list"></select><p id="text">old</p>`)
  const reasons = {
    locked: /read-only/,
    off: /disabled/,
    short: /at most 3/,
    line: /one line/,
    hidden: /not visible/,
    list: /selectOption/,
    text: /not a text field/,
  }
  for (const [id, reason] of Object.entries(reasons))
    await assert.rejects(fillInput(`#${id}`, id === 'line' ? 'a\nb' : 'fresh', { timeout: 0.05 }), reason)
  assert.deepEqual(await js(`[...new Set([...document.querySelectorAll('input')].map(field => field.value))]`), ['old'])
})

test('a field that is read-only until it has the focus is filled', async () => {
  await open('<input id="a" readonly onfocus="readOnly = false">')
  await fillInput('#a', 'Ada')
  assert.equal(await valueOf('#a'), 'Ada')
})

test('a field behind a modal cover is refused', async () => {
  await open('<input id="a"><div id="veil" style="position:fixed;inset:0;background:#0008"></div>')
  await assert.rejects(fillInput('#a', 'Ada', { timeout: 0.05 }), /covered by div#veil/)
  assert.equal(await valueOf('#a'), '')
})

test('sliders, colours and months take their own forms', async () => {
  await open(
    '<input id="a" type="range" max="10"><input id="b" type="color"><input id="c" type="month"><input id="d" type="datetime-local">',
  )
  const values = { a: '7', b: '#ff8800', c: '2031-03', d: '2031-03-09T14:05' }
  for (const [id, value] of Object.entries(values)) await fillInput(`#${id}`, value)
  await assert.rejects(fillInput('#a', 11), /cannot hold/)
  assert.deepEqual(await js('({ a: a.value, b: b.value, c: c.value, d: d.value })'), values)
})

test('focus that is stolen at the first key sends no text elsewhere', async () => {
  await open('<input id="a" onkeydown="b.focus()"><input id="b">')
  await assert.rejects(fillInput('#a', 'secret', { timeout: 0.2 }), /did not keep the focus/)
  assert.deepEqual(await js('[a.value, b.value]'), ['', ''])
})

test('a password shows in no receipt, error, event or log', async () => {
  await open(`<input id="a" type="password" oninput="console.log(value); fetch('/_echo?p=' + encodeURIComponent(value))">
    <input id="b" type="password" oninput="value = value.slice(0, 9)">`)
  const told = [await fillInput('#a', 'tr0ub4dor&3'), (await assert.rejects(fillInput('#b', 'tr0ub4dor&33'))).message]
  await js(`a.type = 'text'`)
  told.push(await snapshot(), await consoleMessages(), await networkRequests(), await drainEvents())
  assert.equal(await valueOf('#a'), 'tr0ub4dor&3')
  assert.doesNotMatch(JSON.stringify(told), /tr0ub4dor/)
})

test('an editable region keeps indentation and empty lines', async () => {
  await open('<div id="a" contenteditable><p>Old</p></div><pre id="b" contenteditable="plaintext-only">old</pre>')
  const text = 'def f():\n    return 1\n\nend'
  for (const target of ['#a p', '#b']) await fillInput(target, text)
  assert.equal(await js('b.innerText'), text)
  assert.deepEqual(
    await js(String.raw`[...a.children].map(line => line.textContent.replaceAll('\u00a0', ' '))`),
    text.split('\n'),
  )
  await fillInput('#b', '!', { clearFirst: false })
  await fillInput('#a', '')
  assert.deepEqual(await js('[a.textContent, b.innerText]'), ['', `${text}!`])
})

test('an editor that indents typed text gets the text exactly', async () => {
  await open(String.raw`<div id="editor"><textarea id="proxy" style="opacity:0;width:1px"></textarea><pre id="view">old</pre></div><script>
    let all = false
    const put = text => { view.textContent = (all ? '' : view.textContent) + text; all = false }
    proxy.onkeydown = e => { all = e.ctrlKey ? all || e.key === 'a' : false }
    proxy.oninput = () => { put(proxy.value.replaceAll('\n', '\n  ')); proxy.value = '' }
    proxy.onpaste = e => { put(e.clipboardData.getData('text/plain')); return false }
    proxy.oncopy = e => { e.clipboardData.setData('text/plain', all ? view.textContent : ''); return false }
  </script>`)
  await fillInput('#editor', 'if x:\n    y\nz\n')
  assert.equal(await js('view.textContent'), 'if x:\n    y\nz\n')
})

test('an editor that refuses the text is a failure', async () => {
  await open('<div id="a" contenteditable onbeforeinput="return false">Locked</div>')
  await assert.rejects(fillInput('#a', 'new'), /holds "Locked"/)
})

test('text that leaves the page, or opens a dialog, goes in once', async () => {
  const mark = unique()
  await open(`<input id="code" oninput="location = '/_echo?${mark}=' + value">`)
  assert.match((await fillInput(`@${(await snapshot()).refs[0].ref}`, '1234')).url, /=1234$/)
  assert.equal((await received(mark)).length, 1)
  await open('<input id="a" oninput="seen.push(value, navigator.userActivation.isActive); alert(value)">')
  assert.deepEqual(await fillInput('#a', 'Ada'), { target: 'input#a', dialog: { type: 'alert', message: 'Ada' } })
  await handleDialog({ accept: true })
  assert.deepEqual(await js('seen'), ['Ada', true])
})

test('a field that commits on blur is committed, and keeps the focus for Enter', async () => {
  await open(`<input id="a" onblur="seen.push(value)" onkeydown="event.key === 'Enter' && seen.push('Enter')">
    <input id="b" onblur="value = value.slice(0, 3)">`)
  await fillInput('#a', 'Ada')
  await pressKey('Enter')
  assert.deepEqual(await js('seen'), ['Ada', 'Enter'])
  await assert.rejects(fillInput('#b', 'Lovelace'), /holds "Lov"/)
})

test('a field in a popup commits, and the popup, which closes when the focus leaves it, stays open', async () => {
  const fields = `<input id="a" onblur="seen.push(value)" onkeydown="event.key === 'Enter' && seen.push('Enter')">
    <button>Done</button>`
  const closesAtOnce = `panel.addEventListener('focusout', event => panel.contains(event.relatedTarget) || panel.remove())`
  const closesUnlessRefocused = `let timer
    panel.addEventListener('focusout', () => (timer = setTimeout(() => panel.remove())))
    panel.addEventListener('focusin', () => clearTimeout(timer))`
  const passesFocusOn = `${closesAtOnce}; panel.onfocus = () => panel.querySelector('button').focus()`
  for (const [popup, script] of [
    [`<div id="panel" style="position: absolute">${fields}</div>`, closesAtOnce],
    [`<div id="panel" style="position: absolute" tabindex="-1">${fields}</div>`, closesUnlessRefocused],
    [`<div style="position: fixed"><div id="panel">${fields}</div></div>`, closesAtOnce],
    [`<div id="panel" style="position: fixed" tabindex="-1">${fields}</div>`, passesFocusOn],
  ]) {
    await open(`${popup}<script>${script}</script>`)
    const markup = await js('panel.outerHTML')
    await fillInput('#a', 'Ada')
    assert.equal(await js('window.panel?.outerHTML'), markup)
    await pressKey('Enter')
    assert.deepEqual(await js('seen'), ['Ada', 'Enter'])
  }
})

test('suggestions, and an edit that the page began, are not ended by a blur', async () => {
  await open(`<input id="now" oninput="cities.hidden = false" onblur="seen.push(id)"><ul id="cities" hidden><li>Paris</ul>
    <input id="later" oninput="setTimeout(() => {}, 200)" onblur="seen.push(id)">
    <input id="asks" oninput="fetch('/_slow?ms=20')" onblur="seen.push(id)"><input id="cell" onblur="seen.push(id)">`)
  for (const id of ['now', 'later', 'asks', 'cell']) {
    if (id === 'cell') await click('#cell')
    await fillInput(`#${id}`, 'Par')
    assert.ok(!(await js('seen')).includes(id), id)
  }
})

test('a value that the server or a timer changes is reported', async () => {
  await open(`<input id="a" onchange="fetch('/_slow?ms=50').then(() => value = 3)">
    <input id="b" oninput="setTimeout(() => value = 'other', 200)"><button>Save</button>`)
  await assert.rejects(fillInput('#a', 9), /holds "3"/)
  await fillInput('#b', 'mine')
  await snapshotText()
  assert.equal((await click('button')).changed, 'input#b holds "other", not "mine"')
})

test('text that becomes a tag goes in once', async () => {
  await open(`<p id="tags"></p><input id="a" oninput="
    const parts = value.split(','); value = parts.pop(); for (const part of parts) tags.append(new Option(part))">`)
  await fillInput('#a', 'red,green,')
  assert.deepEqual(await js('[...tags.children].map(tag => tag.text)'), ['red', 'green'])
})

test('a code is spread over its boxes, and sent once', async () => {
  await open(`<p id="code" oninput="event.target.value && event.target.nextElementSibling?.focus();
    const all = [...children].map(box => box.value).join(''); if (all.length === 4) seen.push(all)">
    ${'<input maxlength="1" size="1" value="0">'.repeat(4)}</p>`)
  assert.equal((await fillInput('#code', '4829')).value, '4829')
  await fillInput('input', '1177', { nth: 0 })
  assert.deepEqual(await js('seen'), ['4829', '1177'])
})

test('a date whose change opens a dialog is set once', async () => {
  await open(`<input id="a" type="date" onchange="seen.push(value); confirm('Book?')">`)
  assert.equal((await fillInput('#a', '2031-03-09')).dialog.message, 'Book?')
  await handleDialog({ accept: true })
  assert.deepEqual(await js('seen'), ['2031-03-09'])
})

test('thousands of lines go in within the usual timeout', async () => {
  await open('<textarea id="a" oninput="seen.push(value.length)"></textarea><div id="b" contenteditable>old</div>')
  const text = Array.from({ length: 5000 }, (_, line) => `<line> number ${line}`).join('\n')
  await fillInput('#a', text)
  await paste({ text })
  await fillInput('#b', text)
  assert.deepEqual(await js('seen'), [text.length, 2 * text.length])
  assert.ok((await js('b.innerText')) === text)
})

test('a part of a rich text is replaced, or added to', async () => {
  await open('<div id="a" contenteditable><h2>Terms</h2><p>Pay <b>soon</b>.</p><ul><li>One</li></ul></div>')
  await fillInput('#a p', 'Pay now.')
  await fillInput('#a li', ' more', { clearFirst: false })
  assert.equal(await js('a.innerHTML'), '<h2>Terms</h2><p>Pay now.</p><ul><li>One more</li></ul>')
})
