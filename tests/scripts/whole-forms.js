const pressed = () => js('window.pressed ?? null')
const RECORDER = `<script>addEventListener('click', ({ target }) => { if (target.matches('button')) window.pressed = target.textContent })</script>`
const modal = html =>
  `<div style="position: fixed; inset: 0; background: #0008"><div style="background: white; margin: 99px">${html}</div></div>`

test('submit sets fields of every kind, and sends their form and no other', async () => {
  const mark = unique()
  await openHtml(`<form action="/search"><input aria-label="Search"><button>Go</button></form>
    <form method="post" action="/${mark}">
      <label>Title <input name="title"></label> <label>Note <input name="note" value="kept"></label>
      <label>Size <select name="size"><option>Small<option>Title<option>Large</select></label>
      <label>Tags <select name="tags" multiple><option>Red<option>Green<option>Blue</select></label>
      <fieldset><legend>Class</legend><label><input type="radio" name="class" value="e">Economy</label>
        <label><input type="radio" name="class" value="b">Business</label></fieldset>
      <label>Day <input type="date" name="day"></label> <label><input type="checkbox" name="gift">Gift wrap</label>
      <button type="button">Preview</button> <button>Abschicken</button>
    </form>`)
  const receipt = await submit({
    'Name|Title': 'Tea',
    Size: 'Large',
    Tags: ['Red', 'Blue'],
    Class: 'Business',
    Day: '2031-03-07',
    Gift: true,
  })
  assert.match(receipt.target, /Abschicken/)
  const bodies = (await received(mark)).map(({ body }) => body)
  assert.deepEqual(bodies, ['title=Tea&note=kept&size=Large&tags=Red&tags=Blue&class=b&day=2031-03-07&gift=on'])
})

test('submit presses nothing when a field is missing, and sets the others', async () => {
  await openHtml(`<label>Title <input></label> <label>Note <input id="note"></label> <button>Save</button>${RECORDER}`)
  await assert.rejects(submit({ Colour: 'red', Note: 'Soon' }), /No field "Colour"\. The other fields are set/)
  assert.deepEqual([await js('note.value'), await pressed()], ['Soon', null])
  await assert.rejects(submit({ Note: null }), /"Note" needs text/)
})

test('submit finds the button of a form that has no <form>', async () => {
  const footers = {
    Save: '<button>+ Add line</button><button>Save</button><button>Cancel</button>',
    Prescribe: '<button>Delete</button><button>Cancel</button><span><button>Prescribe</button></span>',
    'Create label': '<button>Create label</button>',
  }
  for (const [wanted, footer] of Object.entries(footers)) {
    await openHtml(`<button>Save page</button><div><div><label>Colour <input id="code"></label><button onclick="window.applied = code.value">Apply</button></div>
      <div>${footer}</div></div><div><label>Guest <input></label><button>Send invite</button></div>${RECORDER}`)
    await submit({ Colour: '#123456' })
    assert.deepEqual([await js('window.applied'), await pressed()], ['#123456', wanted])
  }
})

test('submit refuses where the button is in doubt, or belongs to other fields', async () => {
  await openHtml(
    `<label>Title <input></label><div><button>Save as draft</button><button>Publish</button></div>${RECORDER}`,
  )
  await assert.rejects(submit({ Title: 'Tea' }), /Save as draft[^]*Publish/)
  assert.equal(await pressed(), null)
  await openHtml(`<div><label>Nickname <input></label></div>
    <div><label>Guest <input></label><button>Send invite</button></div>${RECORDER}`)
  await assert.rejects(submit({ Nickname: 'Ada' }), { code: 'not_found' })
  assert.equal(await pressed(), null)
  await openHtml(`<form><label>Title <input></label><button>Save</button></form>${RECORDER}`)
  await assert.rejects(submit(), { code: 'not_found' })
  await openHtml(
    `<button>Save</button>${modal('<button>Cancel subscription</button><button>Keep it</button>')}${RECORDER}`,
  )
  await assert.rejects(submit(), { code: 'ambiguous' })
  assert.equal(await pressed(), null)
})

test('submit with no fields confirms a dialog of the page or of the browser', async () => {
  const question = modal('<button>×</button><p>Sure?</p><div><button>Cancel</button><button>Delete</button></div>')
  await openHtml(`<button>Save</button>${question}${RECORDER}`)
  await submit()
  assert.equal(await pressed(), 'Delete')
  await openHtml(`<button onclick="window.pressed = confirm('Sure?')">Delete</button>`)
  await click('text=Delete')
  assert.equal(await confirmDialog(), true)
  assert.equal(await pressed(), true)
})

test('confirmDialog presses nothing where no dialog is open', async () => {
  await openHtml(`<form><label>Title <input></label><button>Save</button></form>${RECORDER}`)
  await fillInput('text=Title', 'Tea')
  assert.deepEqual([await confirmDialog(), await pressed()], [false, null])
})

test("a column's header names the fields under it", async () => {
  const row = name => `<tr><td>${name}<td><input id="${name}Qty"><td><input id="${name}Price">`
  await openHtml(`<table><tr><th>Item<th>Qty<th>Price${row('tea')}${row('cup')}</table>`)
  await fillForm({ 'cup >> text=Price': 4 })
  assert.deepEqual(await js('[...document.querySelectorAll("input")].map(each => each.value)'), ['', '', '', '4'])
  await assert.rejects(fillInput('text=Qty', 1), { code: 'ambiguous' })
})

test('words with a bar mean themselves, or else the first of them that is a control', async () => {
  await openHtml(`<p>Save</p><button>Create</button><button>On|Off</button><button>On</button>${RECORDER}`)
  await click('text=Add|Save|Create')
  assert.equal(await pressed(), 'Create')
  await click('text=On|Off')
  assert.equal(await pressed(), 'On|Off')
  await assert.rejects(click('text=Create | Shop'), { code: 'not_found' })
})
