// What a snapshot shows and leaves out, where that depends on how Chromium paints.

const wordsLike = (pattern, text) => text.match(pattern) ?? []

test('text that a filter, a fill or a blank box hides is left out', async () => {
  const patched = (text, style, content = '') =>
    `<div style="position:relative"><p>${text}</p><div style="position:absolute;inset:0;background:#fff;${style}">${content}</div></div>`
  await openHtml(`<p style="filter:blur(1px) opacity(0)">ghost-filter</p><p style="filter:opacity(.6)">shown-dim</p>
    <p style="-webkit-text-fill-color:transparent">ghost-fill</p>
    <p style="background:linear-gradient(red,blue);background-clip:text;-webkit-text-fill-color:transparent">shown-gradient</p>
    ${patched('ghost-patched', '')} ${patched('shown-above', 'z-index:-1')} ${patched('shown-through', 'opacity:.5')}
    ${patched('shown-beside', 'left:20px')} ${patched('shown-cut', 'clip-path:circle(5px)')} ${patched('shown-page', '', 'shown-menu')}
    ${patched('<b style="position:relative;z-index:1">shown-raised</b>', '')} ${patched('<button>shown-button</button>', '')}`)
  const shown = ['dim', 'gradient', 'above', 'through', 'beside', 'cut', 'page', 'menu', 'raised', 'button']
  const text = (await snapshotText()).replace(/\[ref=.*/g, '')
  assert.deepEqual(
    wordsLike(/(ghost|shown)-\w+/g, text),
    shown.map(word => `shown-${word}`),
  )
})

test('only the side of a card that faces the person is read', async () => {
  const turned = 'transform:rotateY(180deg)'
  const face = (text, style = '') => `<p style="position:absolute;backface-visibility:hidden;${style}">${text}</p>`
  await openHtml(`<div style="height:50px;transform-style:preserve-3d">${face('shown-front')}${face('ghost-back', turned)}</div>
    <div style="height:50px;transform-style:preserve-3d;${turned}">${face('ghost-front')}${face('shown-back', turned)}</div>`)
  assert.deepEqual(wordsLike(/(ghost|shown)-\w+/g, await snapshotText()), ['shown-front', 'shown-back'])
  assert.equal(await waitForElement('text=ghost-back', { timeout: 0.1 }), false)
})

test('distant content that the browser has put off is judged by its styles', async () => {
  await openHtml(`<style>section { content-visibility: auto } .a { display: none } .b { opacity: 0 }</style><div style="height:900vh"></div>
    <section><p>shown-first</p><p class="a">ghost-none</p><p class="b">ghost-clear</p><p style="margin-top:200vh;cursor:pointer">shown-last</p></section>`)
  const text = await snapshotText()
  assert.deepEqual([...new Set(wordsLike(/(ghost|shown)-\w+/g, text))], ['shown-first', 'shown-last'])
  assert.match(text, /clickable "shown-last"/)
})

test('an indeterminate box is mixed, in a shadow root too', async () => {
  await openHtml(`<label><input type="checkbox" id="all" checked>All</label>
    <p id="host"><template shadowrootmode="open"><label><input type="checkbox">Some</label></template></p>
    <script>all.indeterminate = host.shadowRoot.querySelector('input').indeterminate = true</script>`)
  assert.deepEqual(wordsLike(/checkbox "[^[]*/g, await snapshotText()), [
    'checkbox "All" mixed ',
    'checkbox "Some" mixed ',
  ])
})

test('a listener for a pointer or a double click gives a ref', async () => {
  await openHtml(`<div id="a">Press me</div><div id="b">Open me</div><div id="c">Watch me</div><script>hits = []
    a.addEventListener('pointerdown', () => hits.push('a')); b.addEventListener('dblclick', () => hits.push('b'))
    c.addEventListener('scroll', () => {})</script>`)
  const text = await snapshotText()
  await click(refOf(text, 'Press me'))
  await doubleClick(refOf(text, 'Open me'))
  assert.deepEqual(await js('hits'), ['a', 'b'])
  assert.match(text, /^Watch me$/m)
})

test('the controls in an editable region follow it, with refs', async () => {
  await openHtml(`<div contenteditable aria-label="Notes">See <a href="/plan">the plan</a>
    <span contenteditable="false"><input type="checkbox" aria-label="Done"></span></div>`)
  const text = await snapshotText()
  assert.match(
    text,
    /^textbox "Notes" = "See the plan" .*\n link "the plan" \[ref=\d+, url=\/plan\]\n checkbox "Done"/m,
  )
  await click(refOf(text, 'Done'))
  assert.equal(await js(`document.querySelector('input').checked`), true)
})

test('a nameless dropdown goes by its words, and twins by their settings', async () => {
  await openOrReuseTab(`${base}snapshot/controls.html`, { wait: true })
  const text = await snapshotText({ includeStableLocator: true })
  assert.match(text, /loc=role:combobox\[name="Pennants"\]\]/)
  assert.match(text, /loc=css:head-ing\[level="2"\]\]/)
  assert.doesNotMatch(text, /nth=/)
})
