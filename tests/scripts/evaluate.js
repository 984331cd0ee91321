test('js gives values, awaits, and takes a top-level return', async () => {
  await openHtml(
    '<p id="a" style="position:absolute;left:5px;top:6px;width:7px;height:8px;margin:0">Hi</p><script>let runs = 0</script>',
  )
  const cases = [
    ['1 + 1', 2],
    ['Promise.resolve([null, { a: "b" }])', [null, { a: 'b' }]],
    ['const n = 2; return n * 2', 4],
    ['[1, 2].map(n => { return n + 1 })', [2, 3]],
    ['"return 1" // return', 'return 1'],
    ['await Promise.resolve(5)', 5],
    ['const v = await 6; return v', 6],
    ['const twice = 1; twice', 1],
    ['const twice = 2; twice', 2],
    ['new Set([1])', [1]],
    ['new Date(0)', '1970-01-01T00:00:00.000Z'],
    ['"\\ud83d"', '\ufffd'],
    [() => document.body.innerText, 'Hi'],
  ]
  for (const [source, value] of cases) assert.deepEqual(await js(source), value)
  assert.equal((await js('a.getBoundingClientRect()')).width, 7)
  await assert.rejects(js('missing.call()'), /ReferenceError: missing is not defined/)
  await assert.rejects(js('Promise.reject(new Error("no"))'), /Error: no/)
  await assert.rejects(js('1 +'), /SyntaxError/)
  await assert.rejects(js('runs++; eval("return 1")'), /Illegal return/)
  assert.equal(await js('runs'), 1)
})

test('elementEval runs in the page with its arguments', async () => {
  await openHtml(
    '<button style="position:absolute;left:10px;top:20px;width:30px;height:40px">Go</button><script>const mine = 3</script>',
  )
  assert.deepEqual(await elementEval('button', (element, a, b) => [element.textContent, a, b, mine], 'x', { y: 1 }), [
    'Go',
    'x',
    { y: 1 },
    3,
  ])
  const rect = await elementEval(refOf(await snapshotText(), 'Go'), element => element.getBoundingClientRect())
  assert.deepEqual([rect.x, rect.bottom, await elementCenter('button')], [10, 60, { x: 25, y: 40 }])
  await assert.rejects(
    elementEval('#none', element => element.id, { timeout: 0.05 }),
    /matched 0/,
  )
})

test('a stuck page fails its call, and the next one works', async () => {
  await openHtml('<title>Alive</title>')
  await assert.rejects(js('for (;;);', { timeout: 0.2 }), { code: 'timeout' })
  assert.equal(await js('document.title'), 'Alive')
})

test("fetches carry the page's cookies, and a failure status throws", async () => {
  await openHtml('<script>document.cookie = "fetcher=yes; path=/"; fetch = null</script>')
  assert.match(JSON.stringify(JSON.parse(await httpGet('/_echo')).headers), /fetcher=yes/)
  const echo = JSON.parse(await browserFetch(`${base}_echo`, { method: 'PUT', headers: { 'x-a': 'b' }, body: 'é' }))
  assert.deepEqual([echo.method, echo.headers['x-a'], echo.body], ['PUT', 'b', 'é'])
  assert.equal(await readFile(await browserFetch('/_download?name=a&body=saved', { saveAs: 'out/a.txt' })), 'saved')
  await assert.rejects(httpGet('/_status?code=404'), /HTTP 404/)
  await assert.rejects(httpGet('/_hang', { timeout: 0.1 }), { code: 'timeout' })
  assert.equal((await getCookies()).find(cookie => cookie.name === 'fetcher').value, 'yes')
})

test('cdp gives raw results, and keeps to its space', async () => {
  const tab = await openHtml('Page')
  assert.equal((await cdp('Runtime.evaluate', { expression: '6 * 7' })).result.value, 42)
  assert.deepEqual(
    (await cdp('Target.getTargets')).targetInfos.map(target => target.targetId),
    [tab.targetId],
  )
  await assert.rejects(cdp('Page.noSuchThing'), /Page\.noSuchThing/)
  const refused = [
    'Browser.close',
    'Storage.getCookies',
    'Network.getAllCookies',
    'Network.clearBrowserCookies',
    'Target.attachToBrowserTarget',
  ]
  for (const method of refused) await assert.rejects(cdp(method), { code: 'refused' })
  await assert.rejects(cdp('Storage.clearDataForOrigin', { origin: '*', storageTypes: 'all' }), { code: 'refused' })
  const { targetId } = await cdp('Target.createTarget', { url: 'about:blank' })
  assert.equal((await listTabs())[1].targetId, targetId)
})
