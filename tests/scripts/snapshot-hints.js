// What a snapshot and an error say so that the next script can be written without another look.

const MENU = `<div class="picker"><div class="trigger" style="cursor: pointer" onclick="nextElementSibling.hidden = false">Assign</div>
  <div class="picker-menu" hidden>${['Ada Byron', 'Bo Diddley'].map(name => `<div onclick="document.title = '${name}'; parentNode.hidden = true; parentNode.previousElementSibling.textContent = textContent"><i>${name.replace(/[a-z ]/g, '')}</i> <span>${name}</span></div>`).join('')}</div></div>`

test('a closed list shows its options, and other hidden text stays hidden', async () => {
  await openHtml(`<div><h3>Owner</h3><div><p>Who answers for it</p><p>Choose one person.</p>${MENU}</div></div><button>More</button><div hidden><p>Secret one</p><p>Secret two</p></div>
    <button role="combobox" aria-label="Size" aria-controls="sizes"></button><ul id="sizes" role="listbox" hidden><li role="option">S<li role="option">M</ul>`)
  const text = await snapshotText()
  assert.match(text, /clickable "Assign" \[ref=\d+\] options "Ada Byron" "Bo Diddley"/)
  assert.match(text, /combobox "Size" \[ref=\d+\] options "S" "M"/)
  assert.doesNotMatch(text, /Secret/)
  await assert.rejects(click('text=Bo Diddley', { timeout: 0.1 }), /not visible[^]*Nearest on .*\nclickable "Assign"/)
  await selectOption('text=Owner', 'Bo Diddley')
  assert.equal(await js('document.title'), 'Bo Diddley')
})

test('an icon has a useful name and its state', async () => {
  const toggle = (id, left, colour) =>
    `<div id="${id}" style="position: relative; width: 40px; height: 20px; cursor: pointer; background: ${colour}"><div style="position: absolute; left: ${left}px; top: 2px; width: 16px; height: 16px; background: white"></div></div>`
  await openHtml(`<style>button { min-width: 20px; min-height: 20px }</style>
    <button class="btn btn-icon" onclick="event.stopPropagation(); app.togglePin(7)"></button>
    <button class="btn active" title="Star">★</button> <button class="btn" title="Flag">⚐</button> ${toggle('wifi', 22, 'green')} ${toggle('sound', 2, 'gray')} ${toggle('doubtful', 22, 'gray')}`)
  const text = (await snapshotText()).replaceAll(/ \[ref=\d+\]/g, '')
  const lines = [
    'button "togglePin"',
    'button "★" active hint "Star"',
    'button "⚐" hint "Flag"',
    'clickable "wifi" on',
    'clickable "sound" off',
    'clickable "doubtful"',
  ]
  assert.deepEqual(text.split('\n').slice(1), lines)
})

test('words are printed once, and only if they are painted', async () => {
  await openHtml(`<style>.ghost { fill: none }</style><svg><text y="20">Sales</text><text y="50" class="ghost">Unpainted</text></svg>
    <p id="label">Budget</p><input type="range" id="budget" aria-label="Budget" aria-labelledby="label budget">
    <div style="position: relative"><input aria-label="City" placeholder="Please input"><span style="position: absolute; left: 4px">Please input</span></div>`)
  const text = await snapshotText()
  assert.match(text, /Sales/)
  assert.doesNotMatch(text, /Unpainted/)
  assert.deepEqual(text.match(/Budget|Please input/g), ['Budget', 'Please input'])
})

const ROWS = ['Ada', 'Bo', 'Cy']
  .map(
    name => `<div class="row"><div class="avatar">${name[0]}</div><div class="name">${name} Smith</div><div class="mail">${name}@example.test</div>
      <div class="note">Joined in May</div><div class="tools">${name === 'Cy' ? '' : `<button onclick="document.title = '${name}'">Remove</button>`}</div></div>`,
  )
  .join('')

test('a locator is printed only where it adds something', async () => {
  await openHtml(`<button id="add">Add</button>${ROWS}`)
  const text = await snapshotText()
  assert.match(text, /button "Add" \[ref=\d+\]$/m)
  assert.match(text, /loc=role:button\[name="Remove"\]\[in="Bo Smith"\]/)
  assert.match(await snapshotText({ includeStableLocator: true }), /button "Add" \[ref=\d+, loc=css:#add\]/)
  assert.equal((await snapshot()).refs[0].loc, 'css:#add')
})

test('words before >> stand for their row, and for no other', async () => {
  await openHtml(ROWS)
  await click('text=Bo Smith >> text=Remove')
  assert.equal(await js('document.title'), 'Bo')
  await assert.rejects(click('text=Cy Smith >> text=Remove', { timeout: 0.1 }), /matched 0/)
  await assert.rejects(click('text=Smith >> text=Remove'), /matched 2/)
  assert.equal(await js('document.title'), 'Bo')
})

test('words that share their element with a button stand for it too', async () => {
  const part = name =>
    `<div class="part"><div>${name} <button onclick="document.title = '${name}'">Edit</button></div>None</div>`
  await openHtml(`<nav><a href="/labels">Labels</a></nav>${['Owner', 'Labels', 'Weight'].map(part).join('')}`)
  await click('text=Labels >> text=Edit')
  assert.equal(await js('document.title'), 'Labels')
})

test('a field far below its label does not take the label of the field before', async () => {
  await openHtml(`<div><label>Type</label><p>Project</p></div>
    <div><label>Colour</label><div style="height: 90px"></div><div><input placeholder="#hex"></div></div>`)
  assert.match(await snapshotText(), /textbox "#hex"/)
})

test('words that a card shows twice name the card, and a code names its option', async () => {
  await openHtml(`<div style="cursor: pointer" onclick="document.title = 'card'"><p>Loan approval</p><p>Your approval is ready</p><button>Star</button></div>
    <div><div style="cursor: pointer" onclick="nextElementSibling.hidden = false">Currency</div><div class="menu" hidden>${['USD - US Dollar', 'EUR - Euro'].map(label => `<div onclick="parentNode.hidden = true; parentNode.previousElementSibling.textContent = window.chosen = textContent">${label}</div>`).join('')}</div></div>`)
  await click('text=approval')
  await selectOption('text=Currency', 'EUR')
  assert.deepEqual(await js('[document.title, window.chosen]'), ['card', 'EUR - Euro'])
})

test('input does not go to words that are the middle of another', async () => {
  await openHtml(`<button onclick="document.title = 'pressed'">Credit notes</button>`)
  await assert.rejects(click('text=Edit', { timeout: 0.1 }), /matched 0/)
  await click('text=Cred')
  assert.equal(await js('document.title'), 'pressed')
})

test('a dialog that a menu item opens is left open and unanswered', async () => {
  await openHtml(`<div><button onclick="nextElementSibling.hidden = false">Actions</button>
    <div class="menu" hidden style="position: absolute" onclick="hidden = true; modal.hidden = false"><div>Copy</div><div>Remove</div></div></div>
    <div id="modal" hidden style="position: fixed; inset: 0; background: #0008" onclick="hidden = true"><h2>Sure?</h2><button>OK</button></div>`)
  assert.equal((await selectOption('text=Actions', 'Remove')).opened, 'Sure?')
  assert.equal(await js('modal.hidden'), false)
})

test('an anchor in a row that can be clicked has a ref of its own', async () => {
  await openHtml('<table><tr style="cursor: pointer"><td><a>INV-7</a><td>Acme</table>')
  assert.match(await snapshotText(), /clickable "INV-7" \[ref=/)
})

test('words name a tab before the rows that show them, and an icon by a part of its name', async () => {
  const row = '<tr style="cursor: pointer" onclick="document.title = `row`"><td>Invoice<td>DRAFT'
  await openHtml(`<button onclick="document.title = 'tab'">Draft (2)</button><table>${row}${row}</table>
    <button id="btn-add-allergy" style="width: 20px; height: 20px" onclick="document.title = 'icon'"></button>`)
  await click('text=Draft')
  assert.equal(await js('document.title'), 'tab')
  await click('text=Add allergy')
  assert.equal(await js('document.title'), 'icon')
})

test('find shows the whole of a row or a small dialog', async () => {
  await openHtml(`${ROWS}<dialog open><h2>Leave?</h2><p>One</p><p>Two</p><p>Three</p><button>Stay</button></dialog>`)
  const row = await snapshotText({ find: 'Bo Smith' })
  assert.match(row, /Bo@example.test\nJoined in May\nbutton "Remove"/)
  assert.doesNotMatch(row, /Ada|Cy/)
  assert.match(await snapshotText({ find: 'Leave?' }), /Three\n button "Stay"/)
})

test('a budget goes to the dialog and the main content, and seen navigation is folded', async () => {
  const many = (count, write) => Array.from({ length: count }, (_, index) => write(index)).join('')
  await openHtml(`<nav>${many(150, index => `<p><a href="/place/${index}">Place ${index}</a></p>`)}</nav>
    <main><h1>Report</h1>${many(100, index => `<p>Finding number ${index}</p>`)}</main><dialog open><button>Accept</button></dialog>`)
  const first = await snapshotText({ maxTokens: 300 })
  assert.match(
    first,
    /nav: Place 0\|Place 1\|.* more\nmain\n h1 Report\n Finding number 0[^]*button "Accept"[^]*\(cut: /,
  )
  assert.match(await snapshotText({ maxTokens: 300 }), /nav: 151 lines as before\nmain/)
})

test('a diff survives a redraw, and so do the refs of what it leaves out', async () => {
  await openHtml(`<h1>Team</h1><main></main><script>
    const draw = count => (document.querySelector('main').innerHTML = '<p>' + count + ' seats</p>' + ${JSON.stringify(ROWS)})
    draw(3)</script>`)
  const before = await snapshotText()
  await snapshotText({ root: 'main' })
  await js('draw(4)')
  const changes = (await snapshotText({ diff: true })).split('\n').filter(line => /^[-+(]/.test(line))
  assert.deepEqual(changes, ['-  3 seats', '+  4 seats'])
  await click(refOf(before, 'Bo Smith"]'))
  assert.equal(await js('document.title'), 'Bo')
})

test('an error about a target or a cover lists what can be used', async () => {
  await openHtml(`<form>${Array.from({ length: 30 }, (_, index) => `<label>Field ${index} <input></label>`).join('')}<button>Send it off</button></form>
    <button id="old" onclick="this.outerHTML = '<button>Older posts</button>'">Old posts</button>`)
  await assert.rejects(click('text=Field day', { timeout: 0.1 }), /button "Send it off" \[ref=/)
  const old = refOf(await snapshotText(), 'Old posts')
  await click(old)
  await assert.rejects(click(old), /was removed[^]*button "Older posts" \[ref=/)
  await js(
    `document.body.insertAdjacentHTML('beforeend', '<div style="position: fixed; inset: 0 10% 0 0; background: white">Cookies <button>Fine</button></div>')`,
  )
  await assert.rejects(click('text=Field 0', { timeout: 0.1 }), /covered[^]*Nearest on .*\nbutton "Fine" \[ref=/)
})

test('a link prints its address unless the last link of its name had the same', async () => {
  const link = to => `<p><a href="/${to}">Help</a></p>`
  await openHtml(['a', 'a', 'b', 'a'].map(link).join(''))
  const urlsIn = text => text.match(/link "Help".*/g).map(line => /url=(.*)]/.exec(line)?.[1] ?? '')
  assert.deepEqual(urlsIn(await snapshotText()), ['/a', '', '/b', '/a'])
  assert.deepEqual(urlsIn(await snapshotText({ includeStableLocator: true })), ['/a', '/a', '/b', '/a'])
})
