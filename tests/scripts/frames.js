const FORM = `<!doctype html><div style="height:900px"></div><input aria-label="Code"><select aria-label="Size"><option>S<option>M</select>
  <button style="width:40px;height:20px;padding:0" onclick="top.postMessage([document.querySelector('input').value, document.querySelector('select').value, event.isTrusted], '*')">Send</button>`
const LISTEN = `<!doctype html><script>const seen = []; onmessage = e => { seen.push(e.data); document.body.className = 'got' + seen.length }</script>`
const crossSite = url => url.replace(base, crossBase)

const STYLES = [
  '',
  'transform:scale(.5);transform-origin:0 0;margin:120vh 0 0 200px;border:9px solid;padding:7px',
  'zoom:1.5',
  'rotate:30deg;margin:150px',
]
for (const [site, place] of [
  ['same-site', url => url],
  ['cross-site', crossSite],
]) {
  test(`a ${site} frame is used like the page, however it is placed`, async () => {
    const url = place(await serveHtml(FORM))
    for (const style of STYLES) {
      await openHtml(`${LISTEN}<iframe src="${url}" style="${style}"></iframe>`)
      await fillInput('input', 'A')
      await typeText('1')
      await selectOption('select', 'M')
      await click('text=Send')
      assert.ok(await waitForElement('.got1'), style)
      assert.deepEqual(await js('seen'), [['A1', 'M', true]])
    }
  })
}

test('twin frames keep their refs and locators apart', async () => {
  const url = await serveHtml(FORM)
  await openHtml(
    `${LISTEN}<iframe id="a" src="${url}?first"></iframe><iframe id="b" src="${crossSite(url)}?second"></iframe>`,
  )
  const [first, second] = (await snapshot()).refs.filter(item => item.name === 'Code')
  await assert.rejects(fillInput('input', 'x'), /matched 2/)
  await fillInput(`@${first.ref}`, 'one')
  await fillInput(`loc=${second.loc}`, 'two')
  const read = async part => js(`document.querySelector('input').value`, await iframeTarget(part))
  assert.deepEqual([await read('?first'), await read('?second'), await iframeTarget('?third')], ['one', 'two', null])
  assert.match(await snapshotText(), /"two" focused/)
})

test('the page around a frame comes first, and a cover over the frame is named', async () => {
  await openHtml(`${LISTEN}<button onclick="seen.push('outer'); veil.hidden = false">Send</button><iframe src="${crossSite(await serveHtml(FORM))}"></iframe>
    <div id="veil" hidden style="position:fixed;inset:0"></div>`)
  await click('button')
  await assert.rejects(click('button[style]', { timeout: 0.2 }), /covered by div#veil/)
  assert.deepEqual(await js('seen'), ['outer'])
})

test("a ref dies with its frame's document", async () => {
  const url = await serveHtml('<a href="?next">Next</a><button>Pay</button>')
  await openHtml(`<iframe src="${crossSite(url)}"></iframe>`)
  const text = await snapshotText()
  await click(refOf(text, 'Next'))
  await assert.rejects(click(refOf(text, 'Pay')), /Unknown ref.*navigated/)
})

test('written, inline and sandboxed frames take input', async () => {
  await openHtml(`<iframe id="written"></iframe><iframe srcdoc="<input id=inline>"></iframe>
    <iframe sandbox="allow-same-origin" srcdoc="<input id=box type=checkbox><input id=text>"></iframe><script>
    written.contentDocument.write('<body contenteditable>Old'); written.contentDocument.close()</script>`)
  await fillInput('#written', 'New')
  await fillInput('#inline', 'Ada')
  await check('#box')
  await fillInput('#text', 'Bo')
  assert.deepEqual(
    await js(
      '[frames[0].document.body.innerText, frames[1].inline.value, frames[2].box.checked, frames[2].text.value]',
    ),
    ['New', 'Ada', true, 'Bo'],
  )
})

test('selectors, keys and slots work in a closed shadow root', async () => {
  await openHtml(`<div id="host">Slotted</div><script>
    const seen = [], root = host.attachShadow({ mode: 'closed' })
    root.innerHTML = '<input id="inner"><button><slot></slot></button>'
    root.lastChild.onclick = () => seen.push(root.firstChild.value)</script>`)
  await click('#inner')
  await typeText('Ada')
  await click('loc=role:button[name="Slotted"]')
  await click('text=Slotted')
  assert.deepEqual(await js('seen'), ['Ada', 'Ada'])
})

test('a page in a legacy encoding reads and fills like any other', async () => {
  await openOrReuseTab(`${base}legacy/shift-jis.html`)
  await fillInput(refOf(await snapshotText(), '名前'), '太郎')
  assert.match((await click('text=送信')).url, /q=%91%BE%98Y$/)
  assert.match(await httpGet(`${base}legacy/shift-jis.html`), /名前/)
})
