const BOXES = `<!doctype html><style>div { position: absolute; width: 100px; height: 100px; border: 1px solid } body { margin: 0 }</style>
  <script>const seen = []</script>`

test('a pointer drag passes its threshold and ends at the offset', async () => {
  await openHtml(`${BOXES}<div id="knob"></div><div id="zone" style="left:300px;top:200px"></div><script>
    let moves = 0
    knob.onpointerdown = e => { knob.setPointerCapture(e.pointerId); seen.push([e.clientX, e.clientY]) }
    knob.onpointermove = e => { if (e.buttons === 1) moves++ }
    knob.onpointerup = e => seen.push([e.clientX, e.clientY])
  </script>`)
  await dragMouse([
    { selector: '#knob', x: 10, y: 10 },
    { selector: '#zone', x: 20, y: 30 },
  ])
  await dragMouse([[5, 5], [50, 300], { x: 400, y: 10 }])
  assert.deepEqual(await js('[seen, moves > 8]'), [
    [
      [10, 10],
      [320, 230],
      [5, 5],
      [400, 10],
    ],
    true,
  ])
  await assert.rejects(dragMouse(['#knob']), /at least two points/)
})

test('an HTML drag reaches a zone below the fold, and one that is refused throws', async () => {
  await openHtml(`${BOXES}<div id="card" draggable="true"></div><div id="wall" style="left:200px"></div>
    <div id="zone" style="top:250vh" ondragover="event.preventDefault()" ondrop="seen.push([event.offsetX, event.offsetY])"></div>`)
  await assert.rejects(dragMouse(['#card', '#wall']), /did not accept the drop/)
  await dragMouse(['#card', { selector: '#zone', x: 11, y: 21 }])
  assert.deepEqual(await js('seen'), [[10, 20]])
})

test('a drag with a missing end presses nothing', async () => {
  await openHtml(`${BOXES}<div id="knob" onmousedown="seen.push(1)"></div>`)
  await assert.rejects(dragMouse(['#knob', '#none'], { timeout: 0.1 }), /matched 0/)
  assert.deepEqual(await js('seen'), [])
})

test('the wheel is real, and has scrolled when the call returns', async () => {
  await openHtml(`${BOXES}<body style="height:5000px" onwheel="seen.push([event.deltaY, event.isTrusted])">
    <div id="pane" style="overflow:auto"><p style="height:900px"></p></div>`)
  await scroll(50, 50, { dy: 200 })
  assert.deepEqual(await js('[pane.scrollTop, scrollY]'), [200, 0])
  await scroll({ dy: 300 })
  assert.deepEqual(await js('[seen, scrollY]'), [
    [
      [200, true],
      [300, true],
    ],
    300,
  ])
})

test('scrollBy moves the window, or the main pane of a page that has none to scroll', async () => {
  await openHtml('<!doctype html><html style="scroll-behavior:smooth"><body style="height:5000px;width:5000px">')
  assert.deepEqual(await scrollBy(), { x: 0, y: 900 })
  assert.deepEqual(await scrollBy({ dx: 40, dy: -100 }), { x: 40, y: 800 })
  assert.deepEqual(await scrollBy({ top: 5 }), { x: 40, y: 805 })
  await assert.rejects(scrollBy('far'), /invalid mouse offset/)
  await openHtml(`<!doctype html><body style="margin:0;height:100vh;display:flex;overflow:hidden">
    <nav style="width:100px;overflow:auto"><p style="height:3000px"></p></nav><main style="flex:1;overflow:auto"><p style="height:3000px"></p></main>`)
  assert.deepEqual(await scrollBy(500), { x: 0, y: 500 })
  assert.deepEqual(await js(`[...document.body.children].map(pane => pane.scrollTop)`), [0, 500])
})
