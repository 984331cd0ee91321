const open = html => openHtml(`<!doctype html><script>const seen = []</script>${html}`)

test('a native list takes several options, and one that comes late', async () => {
  await open(`<select id="many" multiple onchange="seen.push([...selectedOptions].map(option => option.value))"><option>a<option selected>b<option value="3">c</select>
    <select id="late"><option>None</select><script>setTimeout(() => late.add(new Option('Late')), 200)</script>`)
  assert.equal((await selectOption('#many', ['a', 3])).value, 'a, c')
  await selectOption('#late', 'Late')
  await assert.rejects(selectOption('#late', ['None', 'Late']), /takes one option/)
  assert.deepEqual(await js('[seen, late.value]'), [[['a', '3']], 'Late'])
})

test('a list that puts its old choice back is a failure', async () => {
  await open('<select id="a" onchange="selectedIndex = 0"><option>Old<option>New</select>')
  await assert.rejects(selectOption('#a', 'New'), /shows \["Old"\]/)
})

test('a list whose change navigates gives the new URL', async () => {
  await open(`<select id="a" onchange="location = '/_echo?' + value"><option>one<option>two</select>`)
  assert.match((await selectOption('#a', 'two')).url, /_echo\?two$/)
})

test('a custom list picks its own option, not the same words elsewhere', async () => {
  await open(`<div role="listbox"><div role="option" onclick="seen.push('other')">Large</div></div>
    <button id="size" role="combobox" aria-expanded="false">Small</button><script>
    size.onclick = () => setTimeout(() => {
      size.ariaExpanded = true
      const list = document.body.appendChild(document.createElement('div'))
      list.innerHTML = '<div role="option">Extra Large</div><div role="option">Large</div><div role="option" aria-disabled="true">Tiny</div>'
      const close = () => { list.remove(); size.ariaExpanded = false }
      list.onclick = e => { seen.push(size.textContent = e.target.textContent); close() }
      onkeydown = close
    }, 50)</script>`)
  await selectOption('#size', 'Large')
  await assert.rejects(selectOption('#size', 'Tiny', { timeout: 1 }), /is disabled/)
  await assert.rejects(selectOption('#size', 'Huge', { timeout: 1 }), /"Extra Large"/)
  assert.deepEqual(await js('[seen, size.ariaExpanded]'), [['Large'], 'false'])
})

test('a list with no roles is used by its text', async () => {
  await open(`<p>Large</p><div id="size" onclick="list.hidden = false">Small</div>
    <ul id="list" hidden onclick="size.textContent = event.target.textContent; hidden = true"><li>Extra Large<li>Large</ul>`)
  await selectOption('#size', 'Large')
  assert.equal(await js('size.textContent'), 'Large')
})

test('a list that must be searched is typed into', async () => {
  await open(`<input id="city" role="combobox" aria-controls="list" aria-expanded="false"><div id="list" role="listbox"></div><script>
    city.oninput = () => setTimeout(() => { city.ariaExpanded = true; list.innerHTML = '<p role="option">Paris, Texas</p><p role="option">Paris</p>' }, 50)
    list.onclick = e => { seen.push(city.value = e.target.textContent); list.innerHTML = ''; city.ariaExpanded = false }</script>`)
  await selectOption('#city', 'Paris')
  assert.deepEqual(await js('seen'), ['Paris'])
})

test('a custom list that ignores the click is a failure', async () => {
  await open('<div id="a" role="listbox"><p role="option">Small</p></div>')
  await assert.rejects(selectOption('#a', 'Small', { timeout: 0.3 }), /does not show "Small" as chosen/)
})

test('boxes, switches and radios end as asked', async () => {
  await open(`<label><input id="box" type="checkbox" style="opacity:0;position:absolute;left:-999px">I accept the <a href="#terms">terms and conditions of sale</a></label>
    <div id="toggle" role="switch" aria-checked="false" onclick="setTimeout(() => ariaChecked = ariaChecked !== 'true', 80)">Mail</div>
    <input id="radio" type="radio"><input id="mixed" type="checkbox"><script>mixed.indeterminate = true</script>`)
  for (const id of ['box', 'toggle', 'radio', 'toggle']) assert.equal((await check(`#${id}`)).checked, true)
  await uncheck('#mixed')
  await assert.rejects(uncheck('#radio'), /radio button/)
  assert.deepEqual(
    await js('[box.checked, toggle.ariaChecked, radio.checked, mixed.checked, mixed.indeterminate, location.hash]'),
    [true, 'true', true, false, false, ''],
  )
})

test('a box that will not tick is a failure', async () => {
  await open('<input id="a" type="checkbox" onclick="return false"><p id="b">Words</p>')
  await assert.rejects(check('#a', { timeout: 0.2 }), /still unchecked/)
  await assert.rejects(check('#b'), /not a checkbox/)
})

test('files arrive by relative path, and a missing one touches nothing', async () => {
  await open(`<input id="many" type="file" multiple onchange="seen.push([...files].map(file => file.name + file.size))"><input id="one" type="file">
    <button id="attach" onclick="seen.push('clicked')">Attach</button>`)
  await writeFile('a é.txt', 'one')
  await writeFile('b.txt', 'three')
  await uploadFile('#many', ['a é.txt', `${tmp}/b.txt`])
  await assert.rejects(uploadFile('#attach', 'none.txt'), /none\.txt/)
  await assert.rejects(uploadFile('#one', ['a é.txt', 'b.txt']), /takes one file/)
  assert.deepEqual(await js('seen'), [['a é.txt3', 'b.txt5']])
  await assert.rejects(uploadFile('#attach', 'b.txt', { timeout: 0.2 }), /no file chooser opened/)
  assert.equal((await click('#one')).fileChooser, true)
})

test('a list that stays open ends with exactly the options asked for', async () => {
  await open(`<div id="tags" role="combobox" aria-controls="menu" aria-expanded="true" tabindex="0" onclick="if (event.target === this) menu.hidden = !menu.hidden">Tags</div>
    <div id="menu" role="listbox" hidden onclick="event.target.classList.toggle('checked')"><p class="checked">bug<p>ui<p>docs</div>
    <script>onkeydown = () => menu.hidden = true</script>`)
  await selectOption('#tags', ['bug', 'ui'])
  assert.deepEqual(await js('[...menu.children].map(item => item.className)'), ['checked', 'checked', ''])
  await selectOption('#tags', 'docs')
  assert.deepEqual(await js('[[...menu.children].map(item => item.className), menu.hidden]'), [
    ['', '', 'checked'],
    true,
  ])
})

test('a label stands for its custom list', async () => {
  await open(`<span id="name">Size</span> <button id="size" role="combobox" aria-labelledby="name" onclick="list.hidden = false">Small</button>
    <div id="list" hidden onclick="size.textContent = event.target.textContent; hidden = true"><p role="option">Large</div>`)
  await selectOption('#name', 'Large')
  assert.equal(await js('size.textContent'), 'Large')
})

test('a suggestion of a datalist is picked by its value or label', async () => {
  await open(`<input id="account" list="all" onchange="seen.push(value)">
    <datalist id="all"><option value="4010">Travel<option value="4020">Training</datalist>`)
  await selectOption('#account', 'Training')
  await assert.rejects(selectOption('#account', 'Rent', { timeout: 0.1 }), /It has "Travel", "Training"/)
  assert.deepEqual(await js('seen'), ['4020'])
})
