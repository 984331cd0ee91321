// A site behind HTTP basic authentication says promptly that it wants a sign-in, and works once the URL carries one.
const http = await import('node:http')
const server = http
  .createServer((req, res) => {
    if (req.headers.authorization !== 'Basic ' + btoa('ada:test-only-1'))
      return res.writeHead(401, { 'www-authenticate': 'Basic realm="Staff"' }).end('Staff only')
    res
      .writeHead(200, { 'content-type': 'text/html' })
      .end(req.url === '/data' ? 'rota-data' : '<h1>Rota</h1><a href="/data">Data</a>')
  })
  .unref()
await new Promise(done => server.listen(0, '127.0.0.1', done))
const host = `127.0.0.1:${server.address().port}`,
  faults = []
const said = promise =>
  promise.then(
    value => JSON.stringify(value),
    error => error.message,
  )
try {
  const began = Date.now(),
    first = await said(gotoAndWait(`http://${host}/`, { timeout: 6 }))
  if (!/401|auth|sign.?in/i.test(first) || Date.now() - began > 5000)
    faults.push(`no word of the challenge after ${Date.now() - began} ms: ${first}`)
  await gotoAndWait(`http://ada:test-only-1@${host}/`, { timeout: 6 })
  assert.match(await snapshotText(), /Rota/)
  const fetched = await said(browserFetch('/data'))
  if (!fetched.includes('rota-data')) faults.push(`browserFetch after signing in: ${fetched}`)
  await gotoAndWait('/data')
  assert.match(await snapshotText(), /rota-data/)
} finally {
  server.closeAllConnections()
  server.close()
}
assert.ok(!faults.length, faults.join('; '))
