// What a script may rely on in either host, apart from the browser.

test('errors carry a code and a kind', async () => {
  const error = await assert.rejects(readFile('absent.txt'), { code: 'file_not_found', kind: 'permanent' })
  assert.ok(error instanceof Error)
})

test('an unknown option names the nearest one', async () => {
  await assert.rejects(serverFetch(base, { metod: 'POST' }), /unknown option "metod"; the nearest is method/)
  await assert.rejects(pageInfo({ timeOut: 1 }), /the nearest is timeout/)
})

test('times that look like milliseconds, or like nothing, are refused', async () => {
  await assert.rejects(wait(1000), /in seconds/)
  await assert.rejects(pageInfo({ timeout: 5000 }), /Did you mean 5\?/)
  for (const seconds of [-1, NaN, '1']) await assert.rejects(wait(seconds), { code: 'invalid_argument' })
})

test('calls run together', async () => {
  await openHtml('<script>gate = Promise.withResolvers()</script>')
  assert.deepEqual(await Promise.all([js('gate.promise'), js(`gate.resolve('opened'), 'opener'`)]), [
    'opened',
    'opener',
  ])
})

test('a 50 MB result arrives whole', async () => {
  await openHtml('')
  const text = await js(`'x'.repeat(50 << 20) + 'é'`, null, { timeout: 50 })
  assert.deepEqual([text.length, text.slice(-2)], [(50 << 20) + 1, 'xé'])
})

test('help is synchronous', () => {
  assert.match(help(), /writeFile\(path, text\)/)
  assert.match(help('wait', 'writeFile'), /^wait\(\[seconds\]\)[^]*\n\nwriteFile/)
  assert.match(help('nothing'), /Unknown helper/)
})

test('timers fire in order, repeat and can be cleared', async () => {
  const seen = []
  clearTimeout(setTimeout(() => seen.push('cleared'), 1))
  setTimeout(word => seen.push(word), 0, 'first')
  await new Promise(resolve => {
    const timer = setInterval(() => seen.push('tick') === 3 && resolve(clearInterval(timer)), 5)
  })
  assert.deepEqual(seen, ['first', 'tick', 'tick'])
})

test('files are relative to the working directory', async () => {
  assert.equal(await writeFile('./new/é.txt', '\ufeffone\r\ntwo'), `${tmp}/new/é.txt`)
  assert.equal(await readFile('new/é.txt'), 'one\r\ntwo')
  await assert.rejects(writeFile('new/é.txt/below', ''), { code: 'file_error' })
  await assert.rejects(writeFile('x.json', { a: 1 }), /text must be string/)
})

test('modules are imported from files, and see the helpers', async () => {
  await writeFile('lib/name.mjs', `export default 'lib/name.mjs'`)
  await writeFile(
    'lib/tool.mjs',
    `import name from './name.mjs'\nexport const size = async () => (await readFile(name)).length`,
  )
  assert.equal(await (await import('./lib/tool.mjs')).size(), 29)
  await writeFile('lib/throws.mjs', `throw new Error('on load')`)
  await assert.rejects(import('./lib/throws.mjs'), /on load/)
  await assert.rejects(import('./absent.mjs'), /absent\.mjs/)
})
