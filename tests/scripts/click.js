const open = html =>
  openHtml(`<!doctype html><script>
  const hits = []
  addEventListener('click', e => hits.push(e.isTrusted ? e.target.id : 'untrusted'))
</script>${html}`)
const hits = () => js('hits')

test('every target form reaches its element', async () => {
  await open('<a id="link" href="#here">Help</a> <button id="save" style="width:100px;height:40px">Save it</button>')
  const ref = refOf(await snapshotText(), 'Save it')
  const { x, y } = await elementCenter('#save')
  const forms = [
    ref,
    `ref=${ref.slice(1)}`,
    '#save',
    'xpath=//button',
    'text=save IT',
    'loc=css:#save',
    [x, y],
    { x, y },
    'loc=role:button[name="Save it"]',
    "loc=role:button[name='Save it']",
    { selector: '#save' },
    { selector: ref, x: 5, y: 5 },
  ]
  for (const form of forms) await click(form)
  await click('loc=href:#here')
  assert.deepEqual(await hits(), [...forms.map(() => 'save'), 'link'])
})

test('buttons, modifiers and offsets arrive as given', async () => {
  await open(`<div id="pad" style="position:absolute;left:50px;top:60px;width:200px;height:100px"></div><script>
    const seen = []
    pad.onmousedown = e => seen.push([e.button, e.offsetX, e.offsetY, e.shiftKey, e.altKey])
    pad.oncontextmenu = e => { seen.push('menu'); e.preventDefault() }
  </script>`)
  await click({ selector: '#pad', x: 10, y: 20 }, { modifiers: ['Shift'] })
  await click('#pad', { button: 'right', modifiers: 1 })
  await click('#pad', { button: 'middle' })
  assert.deepEqual(await js('seen'), [
    [0, 10, 20, true, false],
    [2, 100, 50, false, true],
    'menu',
    [1, 100, 50, false, false],
  ])
})

test('a double click is two real clicks', async () => {
  await open('<p id="word" ondblclick="hits.push(`double`)">word</p>')
  await doubleClick('#word')
  await click('#word', { clickCount: 2 })
  assert.deepEqual(await hits(), ['word', 'word', 'double', 'word', 'word', 'double'])
})

test('the second click of two never reaches what slid into place', async () => {
  await open('<button id="a" onclick="this.remove()">Delete A</button><button id="b">Delete B</button>')
  await assert.rejects(doubleClick('#a'), { code: 'not_applied' })
  assert.deepEqual(await hits(), ['a'])
})

test('bad targets are told apart', async () => {
  await open('<button id="a">Go</button><button id="b">Go</button><button id="c" hidden>Go</button>')
  assert.match(
    (await assert.rejects(click('#none', { timeout: 0.1 }), { kind: 'transient' })).message,
    /Element not found.*matched 0/,
  )
  assert.match((await assert.rejects(click('a[[', { timeout: 30 }), { kind: 'permanent' })).message, /Invalid selector/)
  await assert.rejects(click('xpath=//[', { timeout: 30 }), /Invalid selector/)
  await assert.rejects(click('@987654'), /Unknown ref/)
  await assert.rejects(click({ x: 1 }), /invalid mouse target/)
  await assert.rejects(click([5, 99999]), /invalid mouse target/)
  await assert.rejects(click('#a', { button: 'side' }), /unsupported mouse button/)
  await assert.rejects(elementCenter('loc=css:button'), /matched 3/)
  const error = await assert.rejects(click('button', { timeout: 30 }), { kind: 'permanent' })
  assert.match(error.message, /matched 2/)
  assert.deepEqual(await hits(), [])
  await click(`@${[...error.message.matchAll(/\[ref=(\d+)/g)][1][1]}`)
  await click('button', { nth: 0 })
  assert.equal(await elementEval('button', element => element.id), 'a')
  assert.deepEqual(await hits(), ['b', 'a'])
})

test('a click waits for its element to come and to be enabled', async () => {
  await open(`<script>setTimeout(() => document.body.innerHTML = '<button id="go" disabled>Go</button>', 100)
    setTimeout(() => go.disabled = false, 300)</script><body>`)
  await click('#go')
  assert.deepEqual(await hits(), ['go'])
})

test('what a person could not click is refused, with the reason', async () => {
  await open(`<button id="off" disabled><b id="in">Off</b></button><div id="aria" role="button" aria-disabled="true">Off</div>
    <button id="none" style="pointer-events:none">No</button><button id="hidden" style="visibility:hidden">No</button>
    <button id="away" style="position:fixed;left:-500px">No</button><div inert><button id="inert">No</button></div>
    <div style="height:0;overflow:clip"><button id="clipped">No</button></div>
    <p style="position:relative"><button id="under">No</button><span id="banner" style="position:absolute;inset:0">Cookies</span></p>`)
  const reasons = {
    off: /disabled/,
    in: /disabled/,
    aria: /disabled/,
    none: /disabled/,
    hidden: /not visible/,
    away: /into view/,
    inert: /disabled/,
    clipped: /./,
    under: /covered by span#banner "Cookies"/,
  }
  for (const [id, reason] of Object.entries(reasons)) await assert.rejects(click(`#${id}`, { timeout: 0.05 }), reason)
  assert.deepEqual(await hits(), [])
})

test('sticky bars and smooth scrolling do not take the click', async () => {
  await open(`<html style="scroll-behavior:smooth"><header id="top" style="position:fixed;top:0;left:0;right:0;height:60vh;background:#eee;z-index:1"></header>
    <div style="height:300vh"></div><button id="far">Far</button><div style="height:300vh"></div><button id="end">End</button>`)
  await click('#end')
  await click('#far')
  await js('scrollTo({ top: 0 })')
  await click('#end')
  assert.deepEqual(await hits(), ['end', 'far', 'end'])
})

test('the part that shows is clicked, of an element that is clipped, huge, half covered or holds another control', async () => {
  await open(`<div style="width:40px;overflow:clip"><button id="wide" style="width:900px">Wide</button></div>
    <div style="position:relative;width:200px"><button id="half" style="width:200px">Half</button><i style="position:absolute;inset:0 60px 0 0"></i></div>
    <div id="card" style="width:200px;height:80px;display:grid;place-content:center">Card<button id="erase" style="height:50px">Erase</button></div>
    <div id="tall" style="height:900vh"></div>`)
  for (const id of ['wide', 'half', 'card', 'tall']) await click(`#${id}`)
  assert.deepEqual(await hits(), ['wide', 'half', 'card', 'tall'])
})

test('a target that a script moves is clicked once it rests', async () => {
  await open(`<button id="slide" style="position:absolute" onclick="hits.push(left)">Slide</button><script>
    let left = 0
    const step = () => { slide.style.left = (left += 10) + 'px'; if (left < 300) requestAnimationFrame(step) }
  </script>`)
  await js('step()')
  await click('#slide')
  assert.deepEqual(await hits(), [300, 'slide'])
})

test('a target that pulses for ever is still clicked', async () => {
  await open(
    '<button id="pulse">Buy</button><script>pulse.animate({ scale: [1, 1.1] }, { duration: 300, iterations: Infinity })</script>',
  )
  await click('#pulse')
  assert.deepEqual(await hits(), ['pulse'])
})

test('a cover that the pointer itself brings up gets no input', async () => {
  await open(`<button id="pay" onpointerover="veil.hidden = false">Pay</button>
    <div id="veil" hidden style="position:fixed;inset:0" onmousedown="hits.push('pressed')"></div>`)
  await assert.rejects(click('#pay', { timeout: 0.3 }), /covered by div#veil/)
  assert.deepEqual(await hits(), [])
})

test('a button that is covered or rebuilt between press and release is not reported clicked', async () => {
  await open(
    `<button id="pay" onmousedown="veil.hidden = false">Pay</button><div id="veil" hidden style="position:fixed;inset:0"></div>`,
  )
  await assert.rejects(click('#pay', { timeout: 0.3 }), /got no click/)
  assert.deepEqual(await hits(), [])
  await open('<input id="name" onblur="row.innerHTML = row.innerHTML"><p id="row"><button id="save">Save</button></p>')
  await click('#name')
  await click('#save')
  assert.deepEqual(await hits(), ['name', 'save'])
})

test('widgets that act on the press are pressed once', async () => {
  await open(`<button id="menu" aria-expanded="false" onpointerdown="hits.push('open'); this.ariaExpanded = true; list.hidden = false">Menu</button>
    <div id="list" hidden style="position:fixed;inset:0"><p id="item" onmousedown="hits.push('picked'); list.hidden = true">Item</p></div>`)
  await click('#menu')
  await click('#item')
  assert.deepEqual((await hits()).filter(Boolean), ['open', 'picked'])
})

test('a page that stops events at the window is still clicked truthfully', async () => {
  await openHtml(`<button id="go">Go</button><script>let count = 0
    for (const type of ['pointerdown', 'click']) addEventListener(type, e => { count++; e.stopImmediatePropagation() }, true)</script>`)
  await click('#go')
  assert.equal(await js('count'), 2)
})

test('a hover opens a menu whose item can then be clicked', async () => {
  await open(`<style>#menu ul { display: none } #menu:hover ul { display: block }</style>
    <div id="menu"><span id="title">Products</span><ul><li><a id="item">Chairs</a></li></ul></div>`)
  await hover('#title')
  await click('text=Chairs')
  assert.deepEqual(await hits(), ['item'])
})

test('a control that shows under the pointer is clicked in one call', async () => {
  await open(`<style>.menu ul { display: none } .menu:hover > ul { display: block } #pin { opacity: 0; pointer-events: none } p:hover #pin { opacity: 1; pointer-events: auto }</style>
    <div class="menu">Products<ul><li class="menu">Seats<ul><li><a id="item">Chairs</a></ul></ul></div>
    <p>Rent <button id="pin">Pin</button></p>
    <p onmouseenter="drop.style.visibility = ''">Water <button id="drop" style="visibility:hidden">Remove</button><button id="never" style="display:none">Wipe</button></p>`)
  for (const id of ['item', 'pin', 'drop']) await click(`#${id}`)
  await assert.rejects(click('#never', { timeout: 0.1 }), /not visible/)
  assert.deepEqual(await hits(), ['item', 'pin', 'drop'])
})

test('a row is clicked on its name, if something with a listener may lie in its middle', async () => {
  await open(`<div id="row" style="display:grid;grid-template-columns:1fr 30px 1fr"><span id="name">Minutes</span><span id="bin">🗑</span><span>Monday</span></div>
    <div id="bar" style="display:flex;width:200px"><button style="flex:1">Keep</button><button style="flex:1">Delete</button></div>`)
  await click('#row')
  await assert.rejects(click('#bar'), /filled by other controls: button "Delete", button "Keep"/)
  assert.deepEqual(await hits(), ['name'])
})

test('shapes, contents-only boxes and text without pointer events are clicked', async () => {
  await open(`<svg width="200" height="120"><path id="wire" d="M0 0 C 0 100 0 100 200 100" fill="none" stroke="#000" stroke-width="4"/></svg>
    <a id="contents" style="display:contents"><b id="word">Word</b></a><button id="button"><span style="pointer-events:none">Inner</span></button>`)
  for (const target of ['#wire', '#contents', 'text=Inner']) await click(target)
  assert.deepEqual(await hits(), ['wire', 'word', 'button'])
})

test('replaced built-ins and clobbered names change nothing', async () => {
  await open(`<form id="ego"><input name="id"><input name="matches"><input name="parentNode"><input id="name" aria-label="Name"><button type="button" id="go">Go</button></form>
    <img name="querySelectorAll"><img name="elementFromPoint"><script>
    const field = document.getElementById('name')
    Element.prototype.getBoundingClientRect = Document.prototype.querySelector = JSON.stringify = Array.from = Object.keys = window.Promise = window.Map = window.Set = window.Node = null
  </script>`)
  await fillInput(refOf(await snapshotText(), 'Name'), 'Ada')
  await click('#go')
  assert.deepEqual(await js('[hits, { name: field.value }]'), [['go'], { name: 'Ada' }])
})

test('clicks sent together each land', async () => {
  await open('<button id="a">A</button><div style="height:200vh"></div><button id="b">B</button>')
  await Promise.all(['#a', '#b', '#a', '#b'].map(target => click(target)))
  assert.deepEqual((await hits()).sort(), ['a', 'a', 'b', 'b'])
})

test('a miss lists the nearest controls, with refs that work', async () => {
  await open(
    `<title>Shop</title>${'<a href="#other">Something else</a>'.repeat(9)}<button id="pay">Place your order</button>`,
  )
  const { message } = await assert.rejects(
    click('text=Place order', { timeout: 0.05 }),
    /matched 0.\nNearest on page "Shop".*\nbutton "Place your order"/,
  )
  await click(refOf(message, 'Place your order'))
  assert.deepEqual(await hits(), ['pay'])
})

test('a chain of steps searches inside what the earlier ones match', async () => {
  await open(
    '<p class="row">Tea <button id="tea">Buy</button></p><p class="row">Cups <button id="cups">Buy</button></p><div><button id="out">Buy</button></div>',
  )
  await click('.row >> nth=1 >> text=Buy')
  await click('div >> button')
  await assert.rejects(click('.row >> text=Buy'), /matched 2/)
  await assert.rejects(click('.row >> #out', { timeout: 0.05 }), /matched 0/)
  assert.deepEqual(await hits(), ['cups', 'out'])
})

test('text= means the same whichever way it is found', async () => {
  const press = 'onclick="seen.push(this.id)"'
  const pages = [
    [`<button id="a" ${press}>Save</button><button id="b" ${press}>Save as</button><p hidden>Save</p>`, 'a'],
    [`<button id="a" ${press}> SAVE </button><p style="opacity: 0">Save</p>`, 'a'],
    [`<p style="position: absolute; left: -999px">Save</p><button id="a" ${press}>Save all</button>`, 'a'],
    [`<div style="height: 0; overflow: hidden"><p>Save</p></div><button id="a" ${press}>Save all</button>`, 'a'],
    [`<p>Save!</p><button id="a" ${press}><b>Sa</b>ve</button>`, 'a'],
    [`<button>Save</button><button><b>Sa</b>ve</button>`],
    [`<button>Save</button><button>Save<span hidden> the draft</span></button>`],
    [`<button>Save</button><input type="submit" value="Save">`],
    [`<button>Save</button><div><template shadowrootmode="open"><button>Save</button></template></div>`],
  ]
  for (const [html, id] of pages) {
    await openHtml(`<script>seen = []</script>${html}`)
    if (id) await click('text=Save')
    else await assert.rejects(click('text=Save'), /matched 2/)
    assert.deepEqual(await js('seen'), id ? [id] : [])
  }
})

test('an exact match outside a container does not hide one inside it', async () => {
  await openHtml(`<button>Buy</button><p>Buy</p><div class="card"><button onclick="document.title += ' bought'">buy now</button></div>
    <button>Buy now</button>`)
  await click('.card >> text=Buy')
  await click('.card >> role:button[name="Buy now"]')
  assert.equal(await js('document.title'), 'bought bought')
})

test('a fault of the injected script is named as ours, with what is known of the input', async () => {
  await open('<form id="odd"><input name="getRootNode"><input name="querySelectorAll"></form>')
  const error = await assert.rejects(click('#odd'), { code: 'unsuitable' })
  assert.match(error.message, /ego-browser failed on this page's markup .* No input is known to have reached the page/)
  assert.deepEqual(await hits(), [])
})
