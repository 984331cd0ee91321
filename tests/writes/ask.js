const HELD = { code: 'write_held' }
const REFUSED = { code: 'write_refused' }
const paths = async mark => (await written(mark)).map(({ method, url }) => `${method} ${url.split('?')[0]}`)

async function openActing(code) {
  await guard('ask')
  await openDoors()
  await js(`act = async () => { ${code} }; 0`)
}

test('a form waits, is shown without its secrets, and lands once when approved', async () => {
  const mark = unique()
  await openActing('')
  await js(`document.forms[0].action = '/_echo?${mark}'`)
  await fillInput('[name=note]', 'pay Ada')
  await fillInput('[name=pin]', 'q7')
  const error = await assert.rejects(click('text=Send'), HELD)
  assert.match(error.message, /^POST \S+_echo waits for the person's approval.*waitForApproval/)
  for (const call of [() => click('text=Send'), () => snapshotText(), () => gotoAndWait(base)]) {
    await assert.rejects(call(), HELD)
  }
  await assert.rejects(waitForApproval({ timeout: 0.05 }), { code: 'timeout' })

  const { id, site, step, requests } = await prompt()
  assert.deepEqual([site, step.helper, step.target], [new URL(base).host, 'click', 'button "Send"'])
  const fields = [
    { name: 'note', value: 'pay Ada' },
    { name: 'pin', value: '(hidden)' },
  ]
  assert.deepEqual(requests, [{ method: 'POST', url: `${base}_echo?${mark}`, kind: 'form', fields, rule: null }])
  assert.match(await outside('picture', [id]), /^\/9j\//)
  await assert.rejects(answer('always'), /only be approved each time/)
  assert.deepEqual(await written(mark), [])

  const [approved] = await Promise.all([waitForApproval(), answer('approve')])
  assert.deepEqual(approved, [{ method: 'POST', url: `${base}_echo`, status: 200 }])
  await assert.rejects(outside('answer', [id, 'approve']), /no longer waits/)
  assert.match(await readPage(), /pay\+Ada/)
  assert.deepEqual(
    (await written(mark)).map(it => it.body),
    ['note=pay+Ada&pin=q7'],
  )
})

test('a refusal keeps the typed text, and a retry by the page does not ask again', async () => {
  const mark = unique()
  await openActing(
    `await post('/_echo?${mark}').catch(() => post('/_echo?${mark}')).catch(() => (document.title = 'over'))`,
  )
  await fillInput('[name=note]', 'a long letter')
  await assert.rejects(click('#act'), HELD)
  await answer('refuse')
  assert.match((await assert.rejects((await taskSpace(space)).waitForApproval(), REFUSED)).message, /person refused/)
  await until(async () => (await js('document.title')) === 'over')
  assert.deepEqual(await heldHere(), [])
  assert.match(await snapshotText(), /a long letter/)
  await assert.rejects(click('text=Send'), HELD)
  await answer('refuse')
  assert.match(await snapshotText(), /a long letter/)
  assert.match(await notes(), /index.html was not sent: the person refused it/)
  await assert.rejects(click('#act'), HELD)
  assert.deepEqual(await written(mark), [])
})

test('one approval covers a redirect and what follows, but no repeat and no delete', async () => {
  const mark = unique()
  const save = `post('/_redirect?code=307&to=/comment?${mark}')`
  await openActing(`await ${save}; await post('/refresh?${mark}'); await ${save}.catch(() => {})
    await post('/old?${mark}', { method: 'DELETE' })`)
  await assert.rejects(click('#act'), HELD)
  await answer('approve')
  for (const method of ['POST', 'DELETE']) {
    assert.equal((await prompt()).requests[0].method, method)
    await answer('refuse')
  }
  assert.match((await assert.rejects(waitForApproval(), REFUSED)).message, /refresh was sent, but .* was not sent/)
  assert.deepEqual(await paths(mark), ['POST /_redirect', 'POST /comment', 'POST /refresh'])
})

test("writes that a step sends together are one prompt, and the agent's own code gets no further ones", async () => {
  const mark = unique()
  await openActing('')
  const secret = `{ body: '{"user":{"apiKey":"k1"}}' }`
  await assert.rejects(
    js(`Promise.all([post('/a?${mark}', ${secret}), post('/b?${mark}')]).then(() => post('/c?${mark}'))`),
    HELD,
  )
  const { requests } = await until(async () => (await heldHere()).find(it => it.requests.length === 2))
  assert.deepEqual(requests.find(it => it.url.includes('/a?')).fields, [{ name: 'user.apiKey', value: '(hidden)' }])
  await answer('approve')
  assert.match((await prompt()).requests[0].url, /\/c\?/)
  assert.deepEqual((await paths(mark)).sort(), ['POST /a', 'POST /b'])
})

test('a write that its page gives up, or whose tab closes, is withdrawn', async () => {
  const mark = unique()
  await openActing(`window.stopper = new AbortController(); post('/_echo?${mark}', { signal: stopper.signal })
    new BroadcastChannel('${mark}').onmessage = () => stopper.abort()`)
  await assert.rejects(click('#act'), HELD)
  await openActing(`post('/_echo?${mark}', { keepalive: true })`)
  await js(`new BroadcastChannel('${mark}').postMessage(0)`)
  await assert.rejects(waitForApproval(), /gave up on it/)
  await assert.rejects(click('#act'), HELD)
  await closeTab()
  await assert.rejects(waitForApproval(), /gave up on it or closed/)
  assert.deepEqual([await heldHere(), await written(mark)], [[], []])
})

test('the fetch helpers wait too', async () => {
  const mark = unique()
  await openActing('')
  await assert.rejects(browserFetch(`/_echo?${mark}`, { method: 'PUT', body: 'page', timeout: 5 }), HELD)
  await assert.rejects(browserFetch(`/_echo?${mark}`, { method: 'PUT', body: 'page' }), HELD)
  await answer('approve')
  assert.equal((await waitForApproval())[0].status, 200)

  const send = body => serverFetch(`${base}_echo?${mark}`, { method: 'POST', body })
  await assert.rejects(send('server'), HELD)
  await assert.rejects(send('server'), HELD)
  await answer('approve')
  assert.deepEqual(await waitForApproval(), [{ method: 'POST', url: `${base}_echo`, repeat: true }])
  await assert.rejects(send('other'), HELD)
  await send('server')
  await assert.rejects(send('server'), HELD)
  assert.deepEqual(
    (await written(mark)).map(it => it.body),
    ['page', 'server'],
  )
})

test('a background request holds nobody up, and can be allowed for good', async () => {
  const mark = `m${unique().replace(/\d/g, '')}`
  const page = id => `<button>Next</button><script>navigator.sendBeacon('/beacon?${mark}')
    fetch('/${mark}/${id}/seen', { method: 'POST' })</script>`
  await withPolicy({ mode: 'ask' }, async () => {
    await openHtml(page(17))
    const { step, requests } = await prompt()
    assert.deepEqual([step, requests.map(it => it.rule.request)], [null, [`POST /${mark}/*/seen`]])
    await click('text=Next')
    await answer('always')
    assert.deepEqual((await outside('policy', [profile])).rules, [requests[0].rule])
    await openHtml(page(18))
    await until(async () => (await written(mark)).length === 2)
    assert.deepEqual(await heldHere(), [])
    await assert.rejects(
      openHtml(`<form method=post action=/${mark}/19/seen></form><script>document.forms[0].submit()</script>`).then(
        () => snapshotText(),
      ),
      HELD,
    )
    await guard('never')
    assert.deepEqual(await heldHere(), [])
    await assert.rejects(browserFetch(`/${mark}/20/seen`, { method: 'POST' }), REFUSED)
  })
  assert.deepEqual(await paths(mark), [`POST /${mark}/17/seen`, `POST /${mark}/18/seen`])
})
