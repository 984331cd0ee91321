// readFile, waitForResponse and the fetch helpers read text by the same rules.

const urlOf = name => `${base}legacy/${name}`
const saved = name => serverFetch(urlOf(name), { saveAs: name })
const readers = {
  serverFetch: (name, options) => serverFetch(urlOf(name), options),
  browserFetch: async (name, options) => {
    await openHtml('')
    return browserFetch(urlOf(name), options)
  },
  waitForResponse: async (name, options) => {
    await openHtml('')
    await js(`void fetch('${urlOf(name)}').then(answer => answer.arrayBuffer())`)
    return (await waitForResponse(name, options)).body
  },
  readFile: async (name, options) => readFile(await saved(name), options),
}

for (const [reader, read] of Object.entries(readers)) {
  test(`${reader} follows a byte order mark, or a document's declaration`, async () => {
    for (const name of ['utf-16le.csv', 'utf-16be.csv']) assert.equal(await read(name), 'café;€5\n')
    assert.match(await read('meta-gbk.html'), /<p>中文\n$/)
    assert.match(await read('http-equiv-1252.html'), /<p>café €5\n$/)
    assert.match(await read('shift-jis.xml'), /<a>日本語</)
  })

  test(`${reader} asks for an encoding that nothing names`, async () => {
    await assert.rejects(read('unlabelled-1252.csv'), { kind: 'permanent', message: /encoding: 'windows-1252'/ })
    assert.equal(await read('unlabelled-1252.csv', { encoding: 'windows-1252' }), 'café;€5\n')
    assert.equal(await read('unlabelled-1252.csv', { encoding: 'utf8' }), 'caf\ufffd;\ufffd5\n')
    await assert.rejects(read('utf-16be.csv', { encoding: 'klingon' }), { code: 'invalid_argument' })
  })

  if (reader === 'readFile') continue
  test(`${reader} follows the header, unless it is told otherwise`, async () => {
    assert.equal(await read('labelled-1252.csv'), 'café;€5\n')
    assert.equal(await read('labelled-1252.csv', { encoding: 'windows-1251' }), 'cafй;Ђ5\n')
  })
}

test('waitForResponse reads plain text as UTF-8, and keeps a response that it cannot read', async () => {
  assert.equal(await readers.waitForResponse('plain-utf-8.csv'), 'café;€5\n')
  await assert.rejects(readers.waitForResponse('unlabelled-1252.csv'), /encoding: 'windows-1252'/)
  assert.equal((await waitForResponse('unlabelled-1252.csv', { encoding: 'windows-1252' })).body, 'café;€5\n')
})

test('a document that was saved again as UTF-8 is read as that', async () => {
  const text = await serverFetch(urlOf('meta-gbk.html'))
  assert.equal(await readFile(await writeFile('again.html', text)), text)
})

test('an empty answer is empty text', async () => {
  await openHtml('')
  for (const fetch of [serverFetch, browserFetch]) assert.equal(await fetch(`${base}_status?code=204`), '')
})

test('readFile takes the encoding by position too', async () => {
  assert.equal(await readFile(await saved('unlabelled-1252.csv'), 'latin1'), 'café;€5\n')
})
