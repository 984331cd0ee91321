// A call without a timeout gives up on a page that is still, and never on one that is about to change.

const SHOW = `const show = () => document.body.insertAdjacentHTML('beforeend', '<button id=late onclick="textContent = 1">Late</button>')`
const SOCKET = `new WebSocket(location.origin.replace('http', 'ws') + '/_socket')`
const worker = source => `new Worker(URL.createObjectURL(new Blob([${JSON.stringify(source)}])))`

/** These wait for seconds, and no host has a part in what they test. */
const slowTest = host === 'run' ? test : () => {}

/** Opens each page in a tab of its own, and runs its job there while the others run theirs. */
async function inTabs(pages, job) {
  const jobs = []
  for (const [name, html] of Object.entries(pages)) {
    const tab = await newTab()
    await gotoAndWait(await serveHtml(`<body><script>${SHOW}</script>${html}`), { tab })
    jobs.push(job({ tab }).catch(error => `${name}: ${error}`))
  }
  assert.deepEqual((await Promise.all(jobs)).filter(Boolean), [])
}

/** The whole wait would be 5 s. A page that is starved of CPU is not still, so the call gets several tries. */
async function assertFailsEarly(call, pattern) {
  for (let tries = 0; tries < 5; tries++) {
    const began = Date.now()
    await assert.rejects(call(), pattern)
    if (Date.now() - began < 4900) return
  }
  throw new Error(`${call} waited out its timeout`)
}

slowTest('a wrong guess fails early on a still page, unless it was given a timeout', async () => {
  await openHtml(`<button disabled>Off</button><p hidden>Ghost</p><select><option>One</select><iframe srcdoc="Inner"></iframe>
    <script>setTimeout(() => {}, 60_000); setInterval(() => {}, 60_000); clearTimeout(setTimeout(() => {}, 4900)); ${SOCKET}</script>`)
  await assertFailsEarly(() => click('text=Absent'), /matched 0\.\nNearest/)
  await assertFailsEarly(() => click('button'), /disabled/)
  await assertFailsEarly(() => selectOption('select', 'Two'), /no such option/)
  const began = Date.now()
  await assert.rejects(click('p', { timeout: 1 }), /not visible/)
  assert.ok(Date.now() - began >= 1000)
})

slowTest('an element that is on its way is waited for', async () => {
  const script = code => `<script>${code}</script>`
  const after = (ms, again) =>
    `const end = Date.now() + ${ms}; const step = () => (Date.now() < end ? ${again} : show()); step()`
  const pages = {
    timer: script('setTimeout(show, 1500)'),
    interval: script('let left = 3; setInterval(() => --left || show(), 500)'),
    timeouts: script(after(1500, 'setTimeout(step, 400)')),
    frames: script(after(1500, 'requestAnimationFrame(step)')),
    socket: script(`const socket = ${SOCKET}; socket.onopen = () => socket.send('a?')
      socket.onmessage = ({ data }) => (data === 'A?' ? socket.send('b') : data === 'B' && show())`),
    worker: script(`${worker('setTimeout(() => postMessage(0), 1500)')}.onmessage = show`),
    request: script(`onload = () => fetch('/_slow?ms=1500').then(show)`),
    animation: '<style>@keyframes no {}</style><p style="animation: no 0.1s 1.4s" onanimationend="show()">',
    frame: `<iframe srcdoc="<script>setTimeout(() => parent.postMessage(0), 1500)</script>"></iframe>${script('onmessage = show')}`,
  }
  await inTabs(pages, async on => {
    await click('#late', on)
    assert.equal(await js('late.textContent', on), '1')
  })
})

slowTest('a stream that an earlier action opened gets time to speak', async () => {
  await openHtml(`<button onclick="window.socket = ${SOCKET}">Start</button>`)
  const began = Date.now()
  await click('button')
  await assert.rejects(click('#absent'), /matched 0/)
  assert.ok(Date.now() - began >= 4000)
})

slowTest('a clock and a poll get one more turn, and a countdown all of its turns', async () => {
  await openHtml(`<p id="clock"></p><p id="count"></p><script>${SHOW}
    let [ticks, left, isDue] = [0, 0, false]
    setInterval(() => (clock.textContent = 'Open for ' + ++ticks + ' ticks'), 100)
    const poll = () => setTimeout(() => fetch('/_echo').then(answer => answer.text()).then(() => {
      if (left) count.textContent = 'Ready in ' + --left
      if (isDue && !left) show()
      isDue &&= left > 0
      poll()
    }), 800)
    poll()</script>`)
  while ((await js('performance.now()')) < 5500) await wait(0.25)
  await js('void (left = 2, isDue = true)')
  await click('#late')
  await assertFailsEarly(() => click('#absent'), /matched 0/)
})

test("the page's timers and workers behave as they do without us", async () => {
  await openHtml('Plain')
  const seen = await js(`new Promise(resolve => {
    class Own extends Worker {}
    const own = new Own('/workers/idle.js')
    clearInterval(setTimeout(resolve, 0, 'not cleared'))
    window.done = word => resolve([word, own instanceof Own, Worker.prototype.constructor === Worker, setTimeout.name])
    setTimeout(word => setTimeout('done("' + word + '")', '1'), undefined, 'passed')
  })`)
  assert.deepEqual(seen, ['passed', true, true, 'setTimeout'])
})
