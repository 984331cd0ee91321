// The viewport of a large page is read by a walk in the page. A snapshot with a root always captures the whole page,
// so the two can be compared.

const VIEWPORT = { scope: 'only_within_viewport' }
const FILLER =
  '<section><h2>Part</h2><p>Text with <a href="/on">a link</a>.</p><ul><li>One<li>Two</ul></section>'.repeat(200)

/** A walk gives fewer locs, and counts a pane's padding among what scrolls. */
const comparable = text =>
  text
    .replace(/, loc=.*?\](?= |$)/gm, ']')
    .replace(/\d+px/g, 'Npx')
    .split('\n')

/** Only a whole capture can tell that a link is the only one of its kind. */
const wasWalked = ({ refs }) => !refs.some(ref => /^(href|role:link)/.test(ref.loc ?? ''))

async function agreed({ walked = true } = {}) {
  const whole = await snapshot({ ...VIEWPORT, root: 'html' })
  const taken = await snapshot(VIEWPORT)
  assert.deepEqual(comparable(taken.content), comparable(whole.content))
  assert.deepEqual([wasWalked(whole), wasWalked(taken)], [false, walked])
  return taken
}

test('both captures agree on every kind of control, and the locs are true', async () => {
  const controls = await serverFetch(`${base}snapshot/controls.html`)
  await openHtml(`${controls}${FILLER}<button>Withdraw</button><input title="Callsign"><p id="power">`)
  // The first three have a twin off screen.
  const tried = (await agreed()).refs.filter(
    ref => ref.loc && /Withdraw|Callsign|Electricity|Vessel name|Proceed/.test(ref.name),
  )
  assert.ok(tried.length >= 2)
  for (const { loc, backendNodeId } of tried)
    assert.equal((await snapshot({ root: `loc=${loc}` })).refs[0].backendNodeId, backendNodeId)
  await js('scrollTo(0, 500)')
  await agreed()
})

test('what is placed on screen from far away is there, and nothing hidden is', async () => {
  await openHtml(`<label for="far">Remember</label><input aria-labelledby="name"><input type="password" value="ghost">
    <p style="-webkit-text-security:disc">ghost</p><p style="opacity:0">ghost</p><details><summary>More</summary>ghost</details>
    <button title="Copy it" style="font-size:0;padding:9px">Copy</button><div id="card">Listening</div><div style="height:90px;overflow:auto">${'<p>Row</p>'.repeat(200)}</div>${FILLER}
    <footer><p><span><button style="position:fixed;top:0;right:0" onclick="hit = true">Accept</button></span>
    <i style="position:absolute;top:40px;right:0">Hint</i></p><b id="name">Distant</b><input type="checkbox" id="far" hidden></footer>
    <script>card.addEventListener('click', () => {})</script>`)
  const { content } = await agreed()
  for (const line of [/checkbox "Remember"/, /textbox "Distant"/, /clickable "Listening"/, /Hint/, /pane scrolls/])
    assert.match(content, line)
  assert.doesNotMatch(content, /ghost/)
  await click(refOf(content, 'Accept'))
  assert.equal(await js('hit'), true)
  await reload()
  await agreed()
})

test('what a walk cannot see gets a whole capture', async () => {
  for (const [html, line] of [
    [
      '<div><template shadowrootmode="closed"><button style="position:fixed;top:0">Shut in</button></template></div>',
      /Shut in/,
    ],
    ['<iframe style="position:fixed;top:0" srcdoc="Framed"></iframe>', /Framed/],
    ['<dialog id="ask">Sure?</dialog><script>ask.showModal()</script>', /link "a link" covered/],
    ['<style>h2::before { counter-increment: part; content: counter(part) " " }</style>', /h2 1 Part/],
    ['<form><input name="shadowRoot"><input name="matches"></form>', /h2 Part/],
  ]) {
    await openHtml(FILLER + html)
    assert.match((await agreed({ walked: false })).content, line)
  }
})

test('a ref from a walk is refused once its row holds another record', async () => {
  const rows = Array.from(
    { length: 600 },
    (_, n) => `<tr><td>Person ${n}x<td><a href="/edit">Edit</a><td><button>Delete</button>`,
  )
  await openHtml(`<table>${rows.join('')}</table>`)
  const ref = '@' + (await agreed()).refs.filter(({ name }) => name === 'Delete')[2].ref
  await js(`document.querySelectorAll('tr')[2].cells[0].textContent = 'Someone else'`)
  await assert.rejects(() => click(ref), /no longer shows/)
})
