test('it sends the method, headers and body, and no browser cookie', async () => {
  await gotoAndWait(`${base}_cookie?set=serverFetch%3D1`)
  const options = { method: 'put', headers: { 'X-Mark': 'a' }, body: 'é' }
  const { method, headers, body } = JSON.parse(await serverFetch(`${base}_echo`, options))
  assert.deepEqual([method, headers['x-mark'], headers.cookie, body], ['PUT', 'a', undefined, 'é'])
})

test('a POST with no body states its length', async () => {
  assert.equal(JSON.parse(await serverFetch(`${base}_echo`, { method: 'POST' })).headers['content-length'], '0')
})

test('a redirect to another site passes on neither the login nor the first URL', async () => {
  const options = { headers: { authorization: 'Bearer secret' } }
  const { headers } = JSON.parse(await serverFetch(`${base}_redirect?to=${crossBase}_echo`, options))
  assert.deepEqual([headers.authorization, headers.referer], [undefined, undefined])
})

test('a status has the same code and kind as from browserFetch', async () => {
  await openHtml('')
  for (const [status, kind] of Object.entries({ 404: 'permanent', 408: 'transient', 503: 'transient' }))
    for (const fetch of [serverFetch, browserFetch])
      await assert.rejects(fetch(`${base}_status?code=${status}`), { code: 'http', kind })
})

test('it follows redirects', async () => {
  assert.equal(JSON.parse(await serverFetch(`${base}_redirect?to=/_echo?moved`)).url, '/_echo?moved')
})

test('saveAs writes the body and gives the path', async () => {
  const path = await serverFetch(`${base}_download?name=a&body=rows`, { saveAs: 'out/rows.csv' })
  assert.deepEqual([path, await readFile(path)], [`${tmp}/out/rows.csv`, 'rows'])
})

test('a failure status throws and saves nothing', async () => {
  await writeFile('kept.txt', 'before')
  await assert.rejects(serverFetch(`${base}_status?code=404`, { saveAs: 'kept.txt' }), {
    message: /HTTP 404/,
    kind: 'permanent',
  })
  await assert.rejects(serverFetch(`${base}_status?code=503`), { message: /HTTP 503/, kind: 'transient' })
  assert.equal(await readFile('kept.txt'), 'before')
})

test('a server that never answers, or never ends, times out', async () => {
  for (const route of ['_hang', '_sse'])
    await assert.rejects(serverFetch(base + route, { timeout: 0.1 }), { code: 'timeout' })
})

test('bad input is refused before anything is sent', async () => {
  const mark = unique()
  await assert.rejects(serverFetch(`/${mark}`), /whole http or https URL/)
  await assert.rejects(serverFetch(base + mark, { headers: { a: 'b\r\nc: d' } }), { code: 'invalid_argument' })
  assert.deepEqual(await received(mark), [])
})
