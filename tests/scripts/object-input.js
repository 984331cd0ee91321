// The input of the object API, as the page receives it.

const LOG = `<script>
  const log = []
  const listen = (types, describe) => types.split(' ').forEach(type => addEventListener(type, e => e.isTrusted && log.push(describe(e))))
</script>`

async function open(html) {
  const page = (await taskSpace(space)).page('p1')
  await page.goto(await serveHtml(`<!doctype html>${LOG}<body style="margin:0">${html}`))
  return { page, taken: () => page.evaluate('log.splice(0)') }
}

test('click, dblclick and hover take their options', async () => {
  const { page, taken } = await open(`<div id=pad style="height:100px">Pad</div><button id=under>Under</button>
    <div id=veil style="position:absolute;top:100px;width:200px;height:50px"></div><script>
    let down, lasted
    onmousedown = e => (down = e.timeStamp)
    onmouseup = e => (lasted = e.timeStamp - down)
    oncontextmenu = e => e.preventDefault()
    listen('mouseup dblclick', e => [e.type, e.target.id, e.button, e.detail].join())</script>`)
  await page.click('#pad', { button: 'right', label: 'open the menu' })
  await page.dblclick('#pad')
  assert.deepEqual(await taken(), ['mouseup,pad,2,1', 'mouseup,pad,0,1', 'mouseup,pad,0,2', 'dblclick,pad,0,2'])
  await page.click('#pad', { clickCount: 3, delay: 40 })
  assert.deepEqual([(await taken()).at(-1), (await page.evaluate('lasted')) >= 39], ['mouseup,pad,0,3', true])
  await assert.rejects(page.click('#pad', { delay: 9000 }), /mouse\.down/)

  await assert.rejects(page.click('#under', { timeout: 30 }), { code: 'covered' })
  assert.match((await page.click('#under', { force: true })).target, /veil/)
  assert.deepEqual(await taken(), ['mouseup,veil,0,1'])

  await page.evaluate(`listen('mousemove', e => [e.clientX, e.clientY].join())`)
  await page.hover('#pad', { position: { x: 7, y: 9 } })
  assert.equal((await taken()).at(-1), '7,9')
  await page.click('#pad', { position: { x: 30, y: 20 } })
  assert.deepEqual((await taken()).slice(-2), ['30,20', 'mouseup,pad,0,1'])
})

test('the mouse holds its button and the keyboard its modifiers between calls', async () => {
  const { page, taken } = await open(`<div style="height:200px;user-select:none"></div>
    <div id=pane style="height:100px;overflow:auto"><p style="height:900px"></div><script>
    listen('pointerdown pointermove pointerup', e => [e.type, e.clientX, e.buttons, e.shiftKey].join())</script>`)
  await assert.rejects(page.mouse.down(), /Move it first/)
  await page.mouse.move(10, 10)
  await page.keyboard.down('Shift')
  await page.mouse.down()
  await page.mouse.move(50, 10, { steps: 2 })
  await page.keyboard.up('Shift')
  await page.mouse.up()
  assert.deepEqual(await taken(), [
    'pointermove,10,0,false',
    'pointerdown,10,1,true',
    'pointermove,30,1,true',
    'pointermove,50,1,true',
    'pointermove,50,1,false',
    'pointerup,50,0,false',
  ])
  await assert.rejects(page.mouse.up(), /left button is not down/)

  await page.evaluate(`listen('auxclick dblclick', e => [e.type, e.clientY, e.button].join())`)
  await page.mouse.click(20, 30, { clickCount: 2, delay: 1 })
  assert.equal((await taken()).at(-1), 'dblclick,30,0')
  await page.mouse.down({ button: 'middle' })
  await page.mouse.up({ button: 'middle' })
  assert.equal((await taken()).at(-1), 'auxclick,30,1')

  await page.hover('#pane')
  await page.mouse.wheel(0, 120)
  await page.waitForFunction('pane.scrollTop === 120')
})

test('an element is dragged in one call, or by hand', async () => {
  const { page, taken } = await open(`<div id=card draggable=true style="height:50px">Card</div>
    <div id=bin style="height:100px" ondragover="event.preventDefault()">Bin</div>
    <div id=veil hidden style="position:absolute;top:0;width:100%;height:50px" draggable=true></div>
    <script>listen('dragstart', e => e.target.id); listen('drop', e => e.target.id + ' ' + e.clientY)</script>`)
  await page.dragAndDrop('#card', '#bin', { sourcePosition: { x: 5, y: 5 }, targetPosition: { x: 20, y: 70 } })
  assert.deepEqual(await taken(), ['card', 'bin 120'])
  await page.hover('#card')
  await page.mouse.down()
  await page.hover('#bin')
  await page.mouse.up()
  await page.waitForFunction('log.length === 2')
  assert.deepEqual(await taken(), ['card', 'bin 100'])
  await page.evaluate('veil.hidden = false')
  await assert.rejects(page.dragAndDrop('#card', '#bin', { timeout: 30 }), { code: 'covered' })
  await page.dragAndDrop('#card', '#bin', { force: true })
  assert.deepEqual(await taken(), ['veil', 'bin 100'])
})

test('text and keys reach the field, also through a wrapper', async () => {
  const { page, taken } =
    await open(`<div id=wrap><input id=field></div><p id=around><button id=go><b>Go</b></button></p>
    <div id=rich contenteditable onpaste="window.pasted = event.clipboardData.getData('text/html')"></div><script>
    const times = []
    onkeydown = onkeyup = e => times.push(e.timeStamp)
    listen('keydown keyup', e => (e.type === 'keyup' ? '-' : e.repeat ? '=' : '+') + e.key + (e.shiftKey ? '^' : ''))
    listen('click', e => e.target.id)</script>`)
  const value = () => page.evaluate('field.value')
  const span = () => page.evaluate('times.at(-1) - times.splice(0)[0]')
  await page.fill('#wrap', 'te')
  await page.fill('#wrap', 'a', { clearFirst: false })
  assert.equal(await value(), 'tea')
  await page.focus('#around')
  assert.equal(await page.evaluate('document.activeElement.id'), 'go')
  await page.evaluate('log.length = times.length = 0')
  await page.press('#wrap', 'BACKSPACE', { delay: 30 })
  assert.deepEqual([await value(), await taken(), (await span()) >= 29], ['te', ['+Backspace', '-Backspace'], true])
  await page.keyboard.type('abc', { delay: 20 })
  assert.deepEqual([await value(), (await taken()).join(''), (await span()) >= 39], ['teabc', '+a-a+b-b+c-c', true])

  await page.keyboard.down('ShiftLeft')
  await page.keyboard.press('KeyX')
  await page.keyboard.up('shift')
  await page.keyboard.down('y')
  await page.keyboard.down('y')
  await page.keyboard.up('y')
  assert.deepEqual([await value(), (await taken()).join(' ')], ['teabcXyy', '+Shift^ +X^ -X^ -Shift +y =y -y'])
  await page.keyboard.press('ControlOrMeta+a')
  await taken()
  await page.keyboard.insertText('绿茶')
  await page.keyboard.paste('!')
  assert.deepEqual([await value(), await taken()], ['绿茶!', []])
  await page.focus('#rich')
  await page.keyboard.paste({ text: 'Bold', html: '<b>Bold</b>' })
  assert.match(await page.evaluate('pasted'), /<b>Bold<\/b>/)
  await page.press('text=Go', 'Enter')
  assert.ok((await taken()).includes('go'))
})

test("Playwright's key names reach the page with their place", async () => {
  const { page, taken } = await open(
    `<input autofocus><script>listen('keydown', e => [e.key, e.code, e.location].join())</script>`,
  )
  await page.focus('input')
  for (const key of ['Numpad7', 'numpadadd', 'keyb', 'NumpadEnter', 'ShiftRight', 'ArrowRight', 'ScrollLock'])
    await page.keyboard.press(key)
  assert.deepEqual(await taken(), [
    '7,Numpad7,3',
    '+,NumpadAdd,3',
    'b,KeyB,0',
    'Enter,NumpadEnter,3',
    'Shift,ShiftRight,2',
    'ArrowRight,ArrowRight,0',
    'ScrollLock,ScrollLock,0',
  ])
  assert.equal(await page.evaluate('document.activeElement.value'), '7+b')
})

test('options are chosen by value, label or index, and boxes are ticked', async () => {
  const { page } =
    await open(`<select id=one style="opacity:0"><option value=b>a<option value=c>b<option value=c>Twin</select>
    <select id=many multiple><option value=1>One<option value=2>Two<option value=3>Three</select>
    <select id=asks onchange="alert(value)"><option>No<option value=y>Yes</select><label><input type=checkbox id=box>Wrap</label>`)
  const shown = id => page.evaluate(id => [...window[id].selectedOptions].map(option => option.label), id)
  for (const [id, wanted, values, labels] of [
    ['one', { label: 'b' }, ['c'], ['b']],
    ['one', { value: 'b' }, ['b'], ['a']],
    ['one', { index: 2 }, ['c'], ['Twin']],
    ['one', 'b', ['b'], ['a']],
    ['one', null, [], []],
    ['many', ['One', { index: 2 }], ['1', '3'], ['One', 'Three']],
    ['many', [], [], []],
  ]) {
    assert.deepEqual([await page.selectOption(`#${id}`, wanted), await shown(id)], [values, labels])
  }
  await assert.rejects(page.selectOption('#one', { value: 'a' }, { timeout: 0 }), /no such option/)
  await assert.rejects(page.selectOption('#one', { index: 3 }, { timeout: 0 }), /no such option: index 3/)
  await assert.rejects(page.selectOption('#one', undefined), /missing argument/)
  assert.deepEqual([await page.selectOption('#asks', 'Yes'), await page.dismissDialog()], [['y'], true])
  await page.check('text=Wrap')
  assert.equal(await page.evaluate('box.checked'), true)
  await page.uncheck('text=Wrap')
  assert.equal(await page.evaluate('box.checked'), false)
})

test('dialogs are answered, and files are given to an input or a chooser', async () => {
  const { page } = await open(`<button onclick="window.answer = prompt('Name?')">Ask</button>
    <div id=wrap><label>Photo <input type=file id=photo hidden></label></div>
    <button onclick="extra.click()">Attach</button><input type=file id=extra multiple hidden onchange="files.length > 1 && alert('Got them')">`)
  assert.deepEqual((await page.click('text=Ask')).dialog, { type: 'prompt', message: 'Name?' })
  assert.match(await page.url(), /^http/)
  assert.deepEqual([await page.acceptDialog('Ada'), await page.evaluate('answer')], [true, 'Ada'])
  await page.click('text=Ask')
  assert.deepEqual([await page.dismissDialog(), await page.evaluate('answer')], [true, null])
  assert.deepEqual([await page.acceptDialog({ timeout: 0 }), await page.dismissDialog({ timeout: 0 })], [false, false])

  const texts = id => page.evaluate(id => Promise.all([...window[id].files].map(file => file.text())), id)
  await Promise.all([writeFile('a.txt', 'first'), writeFile('b.txt', 'second')])
  await page.setInputFiles('#wrap', 'a.txt')
  assert.deepEqual(await texts('photo'), ['first'])
  const choose = async words => (await Promise.all([page.waitForFileChooser(), page.click(`text=${words}`)]))[0]
  const single = await choose('Photo')
  await assert.rejects(single.setFiles(['a.txt', 'b.txt']), /takes one file/)
  const several = await choose('Attach')
  assert.deepEqual([single.isMultiple(), several.isMultiple()], [false, true])
  await assert.rejects(single.setFiles('b.txt'), /is not open/)
  await assert.rejects(several.setFiles('absent.txt'), { code: 'file_not_found' })
  assert.equal((await several.setFiles(['a.txt', 'b.txt'])).dialog.message, 'Got them')
  await page.acceptDialog()
  assert.deepEqual([await texts('extra'), await texts('photo')], [['first', 'second'], ['first']])
  await assert.rejects(page.waitForFileChooser({ timeout: 30 }), { code: 'timeout' })
})
