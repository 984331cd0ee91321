// Custom lists in the shapes that kits and applications commonly give them. `chosen` is each page's own state.
const STYLE = `<style>
  .field { border: 1px solid; width: 300px; min-height: 24px; display: flex; flex-wrap: wrap; gap: 4px; position: relative }
  .field input { border: 0; flex: 1; min-width: 30px }
  .popup { position: absolute; background: #fff; border: 1px solid; width: 300px; z-index: 5 }
  .popup > * { min-height: 22px; margin: 0 }
  .tag { background: #ddd; padding: 0 4px }
  [hidden] { display: none !important }
</style>`
const open = html => openHtml(`<!doctype html>${STYLE}<script>let chosen = []; const seen = []</script>${html}`)
const chosen = () => js('chosen')

/** A field of tags, whose list leaves out the options that it holds, and marks the one under the cursor. */
const tagField = ({ remover }) => `<label for="query">Toppings</label>
  <div class="field" id="field"><input id="query" role="combobox" aria-controls="list" aria-expanded="false"></div>
  <div class="popup" id="list" role="listbox" aria-multiselectable="true" hidden></div><script>
  chosen = ['Ham', 'Egg']
  const show = on => { list.hidden = !on; query.ariaExpanded = on }
  function draw() {
    for (const tag of field.querySelectorAll('.tag')) tag.remove()
    query.insertAdjacentHTML('beforebegin', chosen.map(name => '<span class="tag" data-name="' + name + '"><span>' + name + '</span> ${remover}</span>').join(''))
    const left = ['Olive', 'Ham', 'Egg', 'Salt, coarse'].filter(name => !chosen.includes(name) && name.includes(query.value))
    list.innerHTML = left.map((name, index) => '<div role="option" aria-selected="' + !index + '">' + name + '</div>').join('')
  }
  draw()
  field.onclick = ({ target }) => target.closest('i') ? (chosen = chosen.filter(name => name !== target.closest('.tag').dataset.name), draw()) : show(true)
  list.onmousedown = event => { event.preventDefault(); chosen.push(event.target.textContent); draw() }
  query.oninput = draw
  query.onblur = () => show(false)</script>`

test('tags that were not asked for are removed, and the marked option is only under the cursor', async () => {
  await open(tagField({ remover: '<i>×</i>' }))
  await selectOption('#query', ['Olive', 'Egg', 'Salt, coarse'])
  assert.deepEqual(await js('[chosen, list.hidden]'), [['Egg', 'Olive', 'Salt, coarse'], true])
  await selectOption('#query', [])
  assert.deepEqual(await chosen(), [])
})

test('a tag with no button is removed by Delete, or reported', async () => {
  await open(tagField({ remover: '' }))
  await assert.rejects(selectOption('#query', 'Olive'), /also holds "Ham"/)
  await js(`field.addEventListener('click', ({ target }) => {
    query.focus()
    query.onkeydown = ({ key }) => key === 'Delete' && draw(chosen = chosen.filter(name => name !== target.closest('.tag').dataset.name))
  })`)
  await selectOption('#query', 'Olive')
  assert.deepEqual(await chosen(), ['Olive'])
})

test('a list that acts on the release is chosen from once', async () => {
  await open(`<button id="size" role="combobox" aria-expanded="false">Small</button><script>
    size.onpointerdown = event => {
      event.preventDefault()
      size.ariaExpanded = true
      document.body.style.pointerEvents = 'none'
      document.body.insertAdjacentHTML('beforeend', '<div id="list" class="popup" style="pointer-events:auto"><div role="option">Small</div><div role="option">Large</div></div>')
      for (const option of list.children) option.onclick = () => {}
      list.onpointerup = ({ target }) => {
        chosen.push(size.textContent = target.textContent)
        list.remove()
        size.ariaExpanded = false
        document.body.style.pointerEvents = ''
      }
    }</script>`)
  await selectOption('#size', 'Large')
  await click('#size')
  await click('text=Small')
  assert.deepEqual(await chosen(), ['Large', 'Small'])
})

test('a widget that is redrawn by its choice is read anew', async () => {
  await open(`<div id="app"></div><script>
    function draw(isOpen) {
      app.innerHTML = '<button role="combobox" aria-controls="list" aria-expanded="' + isOpen + '" onclick="draw(true)">' + (chosen[0] ?? 'Small') + '</button>' +
        (isOpen ? '<div id="list" class="popup" role="listbox" onclick="chosen.push(event.target.textContent); draw(false)"><p role="option">Small<p role="option">Large</div>' : '')
    }
    draw(false)</script>`)
  assert.equal((await selectOption('[role=combobox]', 'Large')).value, 'Large')
  assert.deepEqual(await chosen(), ['Large'])
})

test('a cascade takes the way to its option', async () => {
  await open(`<div id="place" class="field" tabindex="0">Anywhere</div><div id="menu" class="popup" style="display:flex;gap:30px" hidden></div><script>
    const tree = { Europe: { France: { Paris: 0, Lyon: 0 }, Spain: { Madrid: 0 } }, America: { Texas: { Paris: 0 } } }
    function column(node, path) {
      while (menu.children.length > path.length) menu.lastChild.remove()
      const list = menu.appendChild(document.createElement('ul'))
      for (const [name, inner] of Object.entries(node)) {
        const item = list.appendChild(document.createElement('li'))
        item.innerHTML = name + (inner ? '<span style="margin-left:9px">›</span>' : '')
        item.onclick = () => inner ? column(inner, [...path, name]) : (chosen.push(place.textContent = [...path, name].join(' / ')), menu.hidden = true)
      }
    }
    place.onclick = () => { menu.hidden = !menu.hidden; column(tree, []) }</script>`)
  await selectOption('#place', ['Europe', 'France', 'Lyon'])
  await selectOption('#place', 'America / Texas / Paris')
  await assert.rejects(selectOption('#place', 'Europe', { timeout: 0.3 }), /does not show "Europe"/)
  assert.deepEqual(await js('[chosen, menu.hidden]'), [['Europe / France / Lyon', 'America / Texas / Paris'], true])
})

test('a widget that hides a native list is worked by its own search field', async () => {
  await open(`<label for="native">State</label>
    <select id="native" style="display:none"><option value="me">Maine<option value="or">Oregon</select><div id="box" class="field">Maine</div>
    <div id="menu" class="popup" hidden><input id="query"><ul id="list"></ul></div><script>
    const draw = () => list.innerHTML = query.value ? ['Maine', 'Oregon'].filter(name => name.includes(query.value)).map(name => '<li><b>' + name.slice(0, 3) + '</b>' + name.slice(3)).join('') : ''
    box.onclick = () => { menu.hidden = false; query.focus() }
    query.onkeyup = draw
    list.onmouseup = ({ target }) => { chosen.push(box.textContent = target.closest('li').textContent); native.value = 'or'; menu.hidden = true }</script>`)
  await selectOption('#native', 'or')
  assert.deepEqual(await js('[chosen, native.value]'), [['Oregon'], 'or'])
})

test('a slow search is waited for, and a miss puts the old text back', async () => {
  await open(`<input id="city" value="Oslo"><ul id="list" class="popup" hidden></ul><script>
    let timer
    city.oninput = () => {
      clearTimeout(timer)
      timer = setTimeout(async () => {
        await fetch('/_slow?ms=300')
        const names = [['Yorktown', 'US'], ['York', 'UK']].filter(([name]) => name.startsWith(city.value))
        list.innerHTML = names.map(([name, land]) => '<li><b>York</b>' + name.slice(4) + ' (' + land + ')').join('')
        list.hidden = !names.length
      }, 200)
    }
    list.onclick = ({ target }) => { chosen.push(city.value = target.closest('li').textContent); list.hidden = true }</script>`)
  await assert.rejects(selectOption('#city', 'Narnia', { timeout: 0.7 }), /no such option/)
  assert.equal(await js('city.value'), 'Oslo')
  await selectOption('#city', 'York (UK)', { timeout: 1.5 })
  assert.deepEqual(await chosen(), ['York (UK)'])
})

test('a popup with an OK button is confirmed, and not after a miss', async () => {
  await open(`<button id="days" aria-haspopup="dialog" onclick="sheet.showModal()">Mon</button>
    <dialog id="sheet"><label><input type="checkbox" value="Mon" checked>Mon</label><br><label><input type="checkbox" value="Tue">Tue</label><br>
      <button onclick="sheet.close()">Cancel</button>
      <button onclick="chosen = [...sheet.querySelectorAll(':checked')].map(box => box.value); days.textContent = chosen.join(', '); seen.push('ok'); sheet.close()">OK</button></dialog>`)
  await assert.rejects(selectOption('#days', 'Sun', { timeout: 0.3 }), /no such option/)
  await selectOption('#days', 'Tue')
  assert.deepEqual(await js('[chosen, seen, sheet.open]'), [['Tue'], ['ok'], false])
})

test('closing a list leaves the dialog around it open', async () => {
  await open(`<div id="modal" role="dialog" style="position:fixed;inset:40px;padding:30px;background:#eee">
    <div id="box" class="field" role="combobox" aria-expanded="false" tabindex="0">None</div>
    <div id="list" class="popup" role="listbox" aria-multiselectable="true" hidden><p role="option" aria-selected="false">Mon<p role="option" aria-selected="false">Tue</div></div><script>
    const show = on => { list.hidden = !on; box.ariaExpanded = on }
    onclick = ({ target }) => {
      if (target.role !== 'option') return show(target === box)
      target.ariaSelected = target.ariaSelected !== 'true'
      chosen = [...list.querySelectorAll('[aria-selected=true]')].map(option => option.textContent)
      box.textContent = chosen.length + ' selected'
    }
    onkeydown = () => modal.hidden = true</script>`)
  await selectOption('#box', ['Mon', 'Tue'])
  await selectOption('#box', 'Tue')
  assert.deepEqual(await js('[chosen, list.hidden, modal.hidden]'), [['Tue'], true, false])
})

test('closing a list keeps the focus in the popup around it, which would close without it', async () => {
  await open(`<div id="panel" style="position: absolute" tabindex="-1"
    onfocusout="this.hidden = !this.contains(event.relatedTarget)">${tagField({ remover: '<i>×</i>' })}<button>Done</button></div>`)
  await selectOption('text=Toppings', ['Ham', 'Egg', 'Olive'])
  assert.deepEqual(await js('[chosen, list.hidden, panel.hidden]'), [['Ham', 'Egg', 'Olive'], true, false])
})

test('a list in a shadow root, with slotted options and a fade, is chosen from', async () => {
  await open(`<x-list id="size"><template shadowrootmode="open">
      <div style="border:1px solid;width:200px"><input readonly role="combobox" aria-controls="list" aria-expanded="false" style="border:0"></div>
      <div id="list" role="listbox" hidden style="position:absolute;background:#fff"><slot></slot></div></template>
    <x-option role="option" value="s" style="display:block"><template shadowrootmode="open"><slot></slot></template>Small</x-option>
    <x-option role="option" value="l" style="display:block"><template shadowrootmode="open"><slot></slot></template>Large</x-option></x-list><script>
    const [field, list] = size.shadowRoot.querySelectorAll('input, #list')
    size.onclick = ({ target }) => {
      const opens = field.ariaExpanded = target === size && list.hidden
      if (target !== size) chosen.push(field.value = target.textContent)
      list.hidden = false
      list.animate({ opacity: opens ? [0, 1] : [1, 0] }, 150).onfinish = () => list.hidden = !opens
    }</script>`)
  await selectOption('#size', 'Large')
  await selectOption('#size', 's')
  await selectOption('#size', 'Small')
  assert.deepEqual(await js('[chosen, list.hidden]'), [['Large', 'Small'], true])
})

test('a group of radio buttons is a list', async () => {
  await open(`<fieldset id="way" onchange="chosen.push(event.target.value)"><legend>Shipping</legend>
    <input id="a" name="way" type="radio" value="slow" checked><label for="a">Standard</label>
    <label><input name="way" type="radio" value="fast" hidden>Express</label></fieldset>`)
  await selectOption('#way', 'Express')
  await selectOption('legend', 'slow')
  await assert.rejects(selectOption('#way', ['Standard', 'Express']), /takes one option/)
  assert.deepEqual(await chosen(), ['fast', 'slow'])
})

test('a row of buttons is a list', async () => {
  await open(`<div id="view" onclick="chosen.push(event.target.textContent); for (const each of children) each.className = each === event.target ? 'active' : ''">
    <button>Day</button> <button class="active">Week</button> <button>Month</button></div>`)
  await selectOption('#view', 'Month')
  assert.deepEqual(await chosen(), ['Month'])
})

const plainList = (options, onChoice) => `<div id="box" class="field" onclick="list.hidden = !list.hidden">Choose</div>
  <div id="list" class="popup" hidden onclick="hidden = true; const name = event.target.textContent; chosen.push(name); ${onChoice}">${options}</div>`

test('two options of one name are refused', async () => {
  const group = name => `<div role="group" aria-label="${name}"><div role="option">Portland</div></div>`
  await open(plainList(group('Maine') + group('Oregon'), 'box.textContent = name'))
  await assert.rejects(selectOption('#box', 'Portland'), /"Portland" in Maine, "Portland" in Oregon/)
  assert.deepEqual(await js('[chosen, list.hidden]'), [[], true])
})

test('a list in a dialog that is still to fade in is opened', async () => {
  await open(
    `<div id="modal" style="position:fixed;inset:40px;opacity:0"><h2>Order</h2><p>Large</p>${plainList('<p>Small<p>Large', 'box.textContent = name')}</div>`,
  )
  await js('setTimeout(() => modal.style.opacity = 1, 300)')
  await selectOption('#box', 'Large')
  assert.deepEqual(await chosen(), ['Large'])
})

test('search text that the widget draws again is not yet a choice', async () => {
  await open(`<div class="field"><span id="echo" style="position:absolute;left:4px"></span><input id="city" role="combobox"></div>
    <div id="list" class="popup" hidden onclick="chosen.push(event.target.textContent); hidden = true"><p role="option">York</div>
    <script>city.oninput = () => { echo.textContent = city.value; list.hidden = false }</script>`)
  await selectOption('#city', 'York')
  assert.deepEqual(await chosen(), ['York'])
})

test('several options are a failure in a list that stays open and takes one', async () => {
  await open(plainList('<p>Small<p>Large', 'box.textContent = name; hidden = false'))
  await assert.rejects(selectOption('#box', ['Small', 'Large'], { timeout: 0.3 }), /It shows \["Large"\]/)
})

test('a list that is open already is used', async () => {
  await open(plainList('<p>Small<p>Large', 'box.textContent = name'))
  await click('#box')
  await selectOption('#box', 'Large')
  assert.deepEqual(await chosen(), ['Large'])
})

test('a choice that ends as another, or that the server takes back, is a failure', async () => {
  await open(plainList('<p>Pro<p>Pro Max', "box.textContent = 'Pro Max'"))
  await assert.rejects(selectOption('#box', 'Pro', { timeout: 0.3 }), /It shows \["Pro Max"\]/)
  assert.deepEqual(await chosen(), ['Pro'])
  const refuse = "fetch('/_slow?ms=150').then(() => box.textContent = 'Choose')"
  await open(plainList('<p>Pro<p>Basic', `box.textContent = name; ${refuse}`))
  await assert.rejects(selectOption('#box', 'Pro', { timeout: 0.3 }), /does not show "Pro"/)
  await open(
    `<select id="a" onchange="fetch('/_slow?ms=150').then(() => selectedIndex = 0)"><option>Old<option>New</select>`,
  )
  await assert.rejects(selectOption('#a', 'New'), /shows \["Old"\]/)
})

test('a choice that leaves the page gives the new URL', async () => {
  await open(plainList('<p>one<p>two', "location = '/_echo?' + name"))
  assert.match((await selectOption('#box', 'two')).url, /_echo\?two$/)
})

test('a box is ticked through whatever is drawn for it', async () => {
  await open(`<div onclick="a.checked = !a.checked"><input id="a" type="checkbox" hidden><span>Mail me</span></div>
    <div style="position:relative"><input id="b" type="checkbox"><span style="position:absolute;left:0;width:30px;height:22px;background:#888" onclick="b.click()"></span> Call me</div>
    <div id="c"><button role="switch" aria-checked="false" onclick="ariaChecked = true">o</button><input type="checkbox" aria-hidden="true" style="opacity:0"></div>
    <div><input id="d" type="checkbox"><span id="words">Text me</span></div>
    <div id="menu"><p id="e" role="menuitemcheckbox" aria-checked="false" onclick="seen.push('e'); menu.remove()">Ruler</p></div>`)
  for (const id of ['a', 'b', 'c', 'words', 'e']) await check(`#${id}`)
  assert.deepEqual(await js('[a.checked, b.checked, c.firstChild.ariaChecked, d.checked, seen]'), [
    true,
    true,
    'true',
    true,
    ['e'],
  ])
})

test('a list that is fading in again after the choice is closed', async () => {
  await open(`<div id="box" class="field" onclick="list.hidden = !list.hidden">Choose</div>
    <div id="list" class="popup" hidden onclick="chosen.push(box.textContent = event.target.textContent);
      animate({ opacity: [0, 0, 0, 1] }, 300)"><p>Small<p>Large</div>`)
  await selectOption('#box', 'Large')
  assert.deepEqual(await js('[chosen, list.hidden]'), [['Large'], true])
})
