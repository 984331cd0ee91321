const open = html => openHtml(`<!doctype html><script>const seen = []</script>${html}`)

test('typed keys are real, and follow a focus that moves on', async () => {
  await open(`<p onkeydown="seen.push([event.key, event.code, event.shiftKey, event.isTrusted])" oninput="event.target.nextElementSibling?.focus()">
    <input id="a" maxlength="1"><input id="b" maxlength="1"><input id="c" maxlength="1"></p>`)
  await click('#a')
  await typeText('a?7')
  assert.deepEqual(await js('[a.value, b.value, c.value]'), ['a', '?', '7'])
  assert.deepEqual(await js('seen'), [
    ['a', 'KeyA', false, true],
    ['?', 'Slash', true, true],
    ['7', 'Digit7', false, true],
  ])
})

test('text that goes nowhere, or is cut, is a failure', async () => {
  await open('<input id="locked" readonly><input id="short" maxlength="2">')
  await assert.rejects(typeText('lost'), /No field has the focus/)
  await click('#locked')
  await assert.rejects(typeText('lost'), /read-only/)
  await click('#short')
  await assert.rejects(typeText('long'), /holds "lo"/)
})

test('a page that listens for keys itself gets them', async () => {
  await open('<script>document.onkeydown = e => seen.push(e.key)</script>')
  await typeText('gi')
  assert.deepEqual(await js('seen'), ['g', 'i'])
})

test('chords come by name or by mask', async () => {
  await open(
    `<input id="a" value="old" onkeydown="seen.push(event.key + +event.ctrlKey)" onkeyup="seen.push('-' + event.key)">`,
  )
  await click('#a')
  await pressKey('Control+a')
  await pressKey('x', 8)
  assert.deepEqual(await js('[a.value, seen]'), [
    'X',
    ['Control1', 'a1', '-a', '-Control', 'Shift0', 'X0', '-X', '-Shift'],
  ])
  await assert.rejects(pressKey('Entr'), /nearest is "Enter"/)
})

test('dispatchKey sends a DOM event, or a raw one', async () => {
  await open(
    `<input id="a"><script>a.onkeypress = a.onkeydown = e => seen.push([e.type, e.key, e.keyCode, e.isTrusted])</script>`,
  )
  await dispatchKey('#a')
  await dispatchKey('#a', 'Escape', 'keydown')
  await dispatchKey({ type: 'rawKeyDown', key: 'F2', windowsVirtualKeyCode: 113 })
  assert.deepEqual(await js('seen'), [
    ['keypress', 'Enter', 13, false],
    ['keydown', 'Escape', 27, false],
    ['keydown', 'F2', 113, true],
  ])
})

test('a paste goes to the handler, else into the field', async () => {
  await open(
    `<input id="a"><div id="b" contenteditable>&nbsp;</div><input id="c" onpaste="seen.push(event.clipboardData.getData('text/html')); return false"><button id="d">No</button>`,
  )
  for (const id of 'abc') {
    await click(`#${id}`)
    await paste({ text: 'Bold', html: '<b>Bold</b>' })
  }
  assert.deepEqual(await js(`[a.value, b.querySelector('b').textContent, seen]`), ['Bold', 'Bold', ['<b>Bold</b>']])
  await click('#d')
  await assert.rejects(paste({ text: 'x' }), /takes no paste/)
})

test('a code is typed across boxes that look alike', async () => {
  await open(`<p oninput="event.target.nextElementSibling?.focus()">${'<input maxlength="1" size="1">'.repeat(4)}</p>`)
  await click('input', { nth: 0 })
  assert.equal((await typeText('4829')).value, '4829')
})

test('a dialog that takes the focus while text is typed is not answered', async () => {
  await open(`<input id="a" oninput="value.length === 2 && trust.showModal()">
    <dialog id="trust"><button onclick="seen.push('trusted')">Trust</button></dialog>`)
  await click('#a')
  await assert.rejects(typeText('tax rate\n'), /took the focus/)
  assert.deepEqual(await js('seen'), [])
})
