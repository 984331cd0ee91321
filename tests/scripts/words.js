// Words name a control as they do for a person.

const BRIEF = { timeout: 0.3 }
const RECORD = '<script>const hits = []; onclick = ({ target }) => hits.push(target.closest("[id]")?.id)</script>'
const valuesOf = selector => js(`[...document.querySelectorAll('${selector}')].map(field => field.value)`)

test('words beside a field name it, in every usual layout', async () => {
  await openHtml(`<style>.pair { display: flex; gap: 20px }</style>
    <div>First <b>name</b>: <input> Last name: <input></div>
    <table><tr><td>Street<td><input><tr><td>Town<td><input></table>
    <dl><dt>Phone<dd><input></dl>
    <section><div>Bio</div><p>Tell us a little about yourself.</p><div><div><textarea></textarea></div></div></section>
    <div class="pair"><label>Price <i>*</i></label><span><span>USD</span><input></span></div>
    <div style="position: relative"><input><label style="position: absolute; left: 4px">Coupon</label></div>`)
  const labels = ['First name', 'Last name', 'Street', 'Town', 'Phone', 'Bio', 'Price', 'Coupon']
  for (const label of labels) await fillInput(`text=${label}`, label)
  assert.deepEqual(await valuesOf('input, textarea'), labels)
  const seen = await snapshotText()
  for (const line of [/textbox "First name:"/, /textbox "Bio"/, /textbox "Price \*"/, /Town \| textbox/])
    assert.match(seen, line)
  assert.doesNotMatch(seen, /^Last name:$/m)
})

test('words do not reach a field that has its own label, nor a longer word', async () => {
  await openHtml(`<div><h2>Total</h2><label>Coupon <input></label></div>
    <div><p>Name</p><p><label>Username <input></label></p></div>`)
  for (const words of ['Total', 'Name']) await assert.rejects(fillInput(`text=${words}`, 'x', BRIEF))
  assert.deepEqual(await valuesOf('input'), ['', ''])
})

test('checkboxes take the words on whichever side they have them', async () => {
  await openHtml(`<p><input type="checkbox" id="a"> Ham <input type="checkbox" id="b"> Egg</p>
    <p>Tea <input type="checkbox" id="c"> Milk <input type="checkbox" id="d"></p>
    <table><tr><td><input type="checkbox" id="e"><td>2031<td><a href="/7">Invoice 7</a>
    <tr><td><input type="checkbox" id="f"><td>2031<td><a href="/8">Invoice 8</a></table>`)
  for (const words of ['Egg', 'Tea', 'Invoice 8']) await check(`text=${words}`)
  assert.deepEqual(await js('[...document.querySelectorAll(":checked")].map(box => box.id)'), ['b', 'c', 'f'])
})

test('each helper takes the control of its own kind', async () => {
  await openHtml(`<h1>Search</h1><input placeholder="Search"><button id="go" aria-label="Search">🔍</button>
    <p>Amount <input> <select><option>EUR<option>USD</select></p>${RECORD}`)
  await fillInput('text=Search', 'tea')
  await fillInput('text=Amount', '5')
  await selectOption('text=Amount', 'USD')
  await click('text=Search')
  assert.deepEqual([await valuesOf('input, select'), await js('hits')], [['tea', '5', 'USD'], ['go']])
})

test("a click on a row's words does not tick the box that is named after it", async () => {
  await openHtml(`<ul><li><input type="checkbox" aria-label="Tea"> <span id="words">Tea</span></ul>${RECORD}`)
  await click('text=Tea')
  assert.deepEqual(await js('hits'), ['words'])
})

test('real ambiguity is refused, and nth counts every place that shows the words', async () => {
  await openHtml(`<h2 id="title">Send</h2><button id="one">Send</button><button id="two">Send</button>
    <p><label>Email <input></label><p><label>Email <input></label>${RECORD}`)
  await assert.rejects(click('text=Send'), { code: 'ambiguous' })
  await assert.rejects(fillInput('text=Email', 'x'), { code: 'ambiguous' })
  await click('text=Send', { nth: 1 })
  await fillInput('text=Email >> nth=1', 'b')
  assert.deepEqual([await js('hits'), await valuesOf('input')], [['one'], ['', 'b']])
})

test("words mean the open dialog's controls, but never a longer text in it", async () => {
  await openHtml(`<label>Title <input></label><button id="page">Delete</button><button id="save">Save</button>
    <dialog id="ask"><h2>Delete</h2><label>Title * <input></label><button id="sure">Delete</button>
    <button id="not">Don't save</button></dialog><script>ask.showModal()</script>${RECORD}`)
  await fillInput('text=Title', 'x')
  await click('text=Delete')
  await click('loc=role:button[name="Delete"]')
  await assert.rejects(click('text=Save', BRIEF), { code: 'covered' })
  assert.deepEqual(
    [await js('hits'), await valuesOf('input')],
    [
      ['sure', 'sure'],
      ['', 'x'],
    ],
  )
})

test('words reach a hidden file input, and a field in a frame or a shadow root', async () => {
  await writeFile('quote.txt', 'A quote.')
  await openHtml(`<div><p>Drop a contract here</p><input type="file" id="contract" hidden></div>
    <div><b>Photo</b> <input type="file" id="photo"></div>
    <div id="host"><template shadowrootmode="open"><span>Alias</span><input></template></div>
    <h2>Card</h2><iframe srcdoc="<input aria-label='Card'>"></iframe>`)
  await uploadFile('text=Drop a contract here', 'quote.txt')
  await fillInput('text=Alias', 'ada')
  await fillInput('text=Card', '42')
  const state = `[contract.files.length, photo.files.length, host.shadowRoot.lastChild.value, frames[0].document.body.firstChild.value]`
  assert.deepEqual(await js(state), [1, 0, 'ada', '42'])
})

test('a heading names its table', async () => {
  const table = cell => `<table><tr><th>Id<tr><td>${cell}</table>`
  await openHtml(`<nav><a href="/o">Orders</a></nav>${table('Orders')}<div><h2>Orders</h2><button>Export</button></div>
    <div>${table(1)}</div><h2>Empty</h2><h2>Both</h2>${table(2)}${table(3)}<h2>Rest</h2><b>Refunds</b>${table(4)}`)
  assert.deepEqual(await readTable('text=Orders'), [{ Id: '1' }])
  assert.deepEqual(await readTable('text=Refunds'), [{ Id: '4' }])
  await assert.rejects(readTable('text=Both'), { code: 'ambiguous' })
  await assert.rejects(readTable('text=Empty'), /not a table/)
})

test('any target follows >>', async () => {
  await openHtml(`<div><button id="out">Buy</button></div>
    <div class="card" onclick="">Tea <b>hot</b> <button id="in">Buy</button></div>${RECORD}`)
  const seen = await snapshotText()
  const card = refOf(seen, 'Tea')
  const targets = [
    '.card >> loc=role:button',
    `${card} >> text=Buy`,
    'text=Tea hot >> text=Buy',
    'loc=css:.card >> button',
  ]
  for (const target of [...targets, 'text=Tea hot >> #in', '.card >> xpath=//button']) await click(target)
  await assert.rejects(click(`.card >> ${refOf(seen, 'Buy')}`, BRIEF), { code: 'not_found' })
  assert.deepEqual(await js('hits'), Array(6).fill('in'))
})

test('>> searches any number of rows', async () => {
  const rows = Array.from({ length: 1100 }, (_, n) => `<tr><td id="r${n}">Row ${n}`).join('')
  await openHtml(`<table>${rows}</table>${RECORD}`)
  await click('loc=role:row >> text=Row 3', { timeout: 20 })
  await click('loc=role:row >> #r1050', { timeout: 20 })
  assert.deepEqual(await js('hits'), ['r3', 'r1050'])
})

test('a wait sees what a snapshot sees', async () => {
  await openHtml(`<div hidden>Ordered 3</div><p id="toast" style="opacity: 0">Saved</p>
    <p style="color: white">Paid</p><p id="shown">Sent</p>`)
  for (const words of ['Ordered 3', 'Saved', 'Paid']) {
    assert.equal(await waitForElement(`text=${words}`, BRIEF), false)
    assert.equal(await waitForElement(`text=${words}`, { gone: true }), true)
  }
  assert.equal(await waitForElement('#toast'), true)
  assert.equal(await waitForElement('#toast', { ...BRIEF, visible: true }), false)
  assert.equal(await waitForElement('#toast', { gone: true }), true)
  assert.equal(await waitForElement('#shown', { ...BRIEF, gone: true }), false)
})

test('a hidden control that is used through its label gets one line in the snapshot', async () => {
  await openHtml(`<button id="news" role="switch" aria-checked="true" onclick="this.ariaChecked = false"
      style="position: absolute; width: 1px; height: 1px; padding: 0; border: 0; clip: rect(0 0 0 0)"></button>
    <label for="news">Newsletter</label>
    <p><label>Full name <input style="opacity: 0"></label>
    <div role="checkbox" aria-checked="false" tabindex="0"><label><input type="checkbox" hidden>Accept terms</label></div>`)
  const seen = await snapshotText()
  assert.match(seen, /switch "Newsletter" checked/)
  assert.match(seen, /textbox "Full name"/)
  assert.deepEqual(seen.match(/checkbox[^[]*\[ref/g), ['checkbox "Accept terms" [ref'])
  await uncheck(refOf(seen, 'Newsletter'))
  await fillInput(refOf(seen, 'Full name'), 'Ada')
  assert.deepEqual(await js('[news.ariaChecked, document.querySelector("input").value]'), ['false', 'Ada'])
})

test('a slider and the number box that repeats it are one field', async () => {
  const pair = value => `<div><input type="range" id="s" aria-label="Volume" value="20">
    <input type="number" aria-label="Volume" value="${value}" onchange="s.value = value"></div>`
  await openHtml(pair(20))
  await fillInput('text=Volume', 65)
  assert.deepEqual(await valuesOf('input'), ['65', '65'])
  await openHtml(pair(3))
  await assert.rejects(fillInput('text=Volume', 65), /matched 2/)
})

test('a receipt names a list by its label, without the options', async () => {
  await openHtml('<label>Tea <select><option>Assam<option>Sencha</select></label>')
  assert.equal((await selectOption('text=Tea', 'Sencha')).target, 'select "Tea"')
})

test('the label of a dropdown with no role does not also name the next field, and its short list has options', async () => {
  await openHtml(`<div><label>Colour</label><div id="a" tabindex="0" style="cursor: pointer; border: 1px solid"
      onclick="list.hidden = false">Red</div></div>
    <div><label>City</label><div><input></div></div>
    <div><div id="list" hidden onclick="a.textContent = event.target.textContent; hidden = true"
      style="position: absolute; top: 50px; background: white"><div tabindex="0"><p>Red<p>Dark blue<p>Blue</div></div></div>`)
  await selectOption('text=Colour', 'Blue')
  assert.equal(await js('a.textContent'), 'Blue')
})

test('a widget is worked, and not the hidden list that it keeps under itself for the form', async () => {
  await openHtml(`<label for="copy">Plan</label>
    <div role="combobox" id="a" tabindex="0" style="position: relative; width: 200px" onclick="list.hidden = false">
      <select id="copy" hidden tabindex="-1" style="display: block; position: absolute; inset: 0; opacity: 0;
        pointer-events: none"><option>Basic<option>Pro</select><span id="shown">Basic</span></div>
    <div id="list" role="listbox" hidden onclick="copy.value = shown.textContent = event.target.textContent;
      a.setAttribute('aria-labelledby', event.target.id); hidden = true"><p role="option" id="b">Basic<p role="option" id="c">Pro</div>`)
  await selectOption('text=Plan', 'Pro')
  assert.deepEqual(await js('[copy.value, shown.textContent]'), ['Pro', 'Pro'])
  assert.deepEqual((await snapshotText()).match(/combobox[^[]*\[/g), ['combobox "Plan" = "Pro" ['])
})

test('a control that appears on hover is found in a row far down a list', async () => {
  const icon = '<svg width="12" height="12"></svg>'
  const row = id => `<div class="row" id="row${id}" style="height: 40px"><span>Mail ${id}.</span>
    <span class="tools"><button title="Archive">${icon}</button><button title="Delete" onclick="window.deleted = ${id}">${icon}</button></span></div>`
  await openHtml(`<style>.tools { display: none } .row:hover .tools { display: inline }</style>
    ${Array.from({ length: 120 }, (_, id) => row(id)).join('')}`)
  await click('text=Mail 110. >> text=Delete')
  assert.equal(await js('window.deleted'), 110)
  await click('#row60 >> text=Delete')
  assert.equal(await js('window.deleted'), 60)
})
