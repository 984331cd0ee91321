// The web's and Node's globals. This file runs in both hosts, so it holds the embedded engine's equal to Node's own.

const bytes = view => [...view]
const partsOf = url =>
  'href origin protocol username password host hostname port pathname search hash'.split(' ').map(part => url[part])

test('a URL is parsed into its parts', () => {
  assert.deepEqual(partsOf(new URL(' HTTPS://a%40:b c@Bücher.test:8443/x/../é y?q=é "#é `')), [
    'https://a%40:b%20c@xn--bcher-kva.test:8443/%C3%A9%20y?q=%C3%A9%20%22#%C3%A9%20%60',
    'https://xn--bcher-kva.test:8443',
    'https:',
    'a%40',
    'b%20c',
    'xn--bcher-kva.test:8443',
    'xn--bcher-kva.test',
    '8443',
    '/%C3%A9%20y',
    '?q=%C3%A9%20%22',
    '#%C3%A9%20%60',
  ])
  const empty = Array(5).fill('')
  assert.deepEqual(partsOf(new URL('mailto:a@b?#')), ['mailto:a@b?#', 'null', 'mailto:', ...empty, 'a@b', '', ''])
  assert.equal(new URL('//[::1]:80\\a\ud800', new URL('http://x')).href, 'http://[::1]/a%EF%BF%BD')
  assert.equal(JSON.stringify([new URL('http://a')]), '["http://a/"]')
  assert.equal(Object.prototype.toString.call(new URL('http://a')), '[object URL]')
})

test('a bad URL is refused', () => {
  for (const args of [['/a'], ['http://'], ['http://a:99999'], ['a', 'b'], ['http://a', ''], [undefined]]) {
    assert.throws(() => new URL(...args), { name: 'TypeError', code: 'ERR_INVALID_URL' })
    assert.equal(URL.canParse(...args), false)
  }
  assert.throws(() => (new URL('http://a').href = 'b'), { code: 'ERR_INVALID_URL' })
})

test('the parts of a URL can be set, and a value that does not fit is ignored', () => {
  const url = new URL('http://a/')
  Object.assign(url, { protocol: 'https', username: 'u@', password: ':', host: 'b:1', pathname: 'p?q' })
  Object.assign(url, { search: 'a b', hash: 'h' })
  assert.equal(url.href, 'https://u%40:%3A@b:1/p%3Fq?a%20b#h')
  Object.assign(url, { port: 'x', protocol: 'mailto', hostname: '', search: '', hash: '' })
  assert.equal(`${url}`, 'https://u%40:%3A@b:1/p%3Fq')
  Object.assign(url, { port: 443, hostname: 'c', username: '', password: '' })
  assert.equal(`${url}`, 'https://c/p%3Fq')
})

test('a URL and its searchParams follow each other', () => {
  const url = new URL('http://a/??x=%20~#h')
  const params = url.searchParams
  assert.deepEqual([[...params], url.search], [[['?x', ' ~']], '??x=%20~'])
  params.append('y', 1)
  assert.equal(url.href, 'http://a/?%3Fx=+%7E&y=1#h')
  url.search = 'z=2'
  assert.deepEqual([...params], [['z', '2']])
  url.href = 'http://b/?w'
  params.delete('w')
  assert.deepEqual(
    [url.href, url.searchParams === params, params instanceof URLSearchParams],
    ['http://b/', true, true],
  )
})

test('URLSearchParams', () => {
  const params = new URLSearchParams('?b=1&a=%zz+%FF&&b=2=3&c')
  assert.deepEqual([...params.keys(), ...params.values()], ['b', 'a', 'b', 'c', '1', '%zz \ufffd', '2=3', ''])
  assert.deepEqual([params.size, params.get('b'), params.get('x'), params.getAll('b')], [4, '1', null, ['1', '2=3']])
  assert.deepEqual([params.has('c'), params.has('b', 1), params.has('b', '')], [true, true, false])
  params.set('a', "*-._!'é")
  params.sort()
  assert.equal(`${params}`, 'a=*-._%21%27%C3%A9&b=1&b=2%3D3&c=')
  params.delete('b', '1')
  params.set('d', undefined)
  params.delete('a')
  const seen = []
  params.forEach((value, name) => seen.push(name + value))
  assert.deepEqual(seen, ['b2=3', 'c', 'dundefined'])
  for (const init of [{ a: 1 }, [['a', 1]], new Map([['a', 1]]), new URLSearchParams('a=1')])
    assert.deepEqual(Object.fromEntries(new URLSearchParams(init)), { a: '1' })
  assert.equal(new URLSearchParams().size, 0)
  for (const init of [[['a']], ['ab']]) assert.throws(() => new URLSearchParams(init), { name: 'TypeError' })
})

test('TextEncoder', () => {
  const encoder = new TextEncoder()
  assert.deepEqual(bytes(encoder.encode('a\0é\ud800')), [97, 0, 195, 169, 239, 191, 189])
  assert.deepEqual([encoder.encoding, encoder.encode().length], ['utf-8', 0])
  const target = new Uint8Array(8)
  assert.deepEqual({ ...encoder.encodeInto('é🙂€', target) }, { read: 3, written: 6 })
  assert.deepEqual(bytes(target), [195, 169, 240, 159, 153, 130, 0, 0])
})

test('TextDecoder honours its label', () => {
  for (const [label, name, input, text] of [
    [' Latin1', 'windows-1252', [0x63, 0xe9], 'cé'],
    ['sjis', 'shift_jis', [0x93, 0xfa, 0x96, 0x7b], '日本'],
    ['gbk', 'gbk', [0xd6, 0xd0], '中'],
    ['utf-16', 'utf-16le', [0xff, 0xfe, 0xe9, 0], 'é'],
    ['utf-16be', 'utf-16be', [0, 0xe9], 'é'],
    [undefined, 'utf-8', [0x61, 0xff, 0], 'a\ufffd\0'],
  ]) {
    const decoder = new TextDecoder(label)
    assert.deepEqual([decoder.encoding, decoder.decode(new Uint8Array(input))], [name, text])
  }
  // Some versions of Node read this byte as ISO 8859-1 does, against the standard.
  if (host === 'run') assert.equal(new TextDecoder('windows-1252').decode(Uint8Array.of(0x80)), '€')
  assert.throws(() => new TextDecoder('klingon'), { name: 'RangeError', code: 'ERR_ENCODING_NOT_SUPPORTED' })
})

test('TextDecoder takes any view, and honours fatal, ignoreBOM and stream', () => {
  const marked = Uint8Array.of(0xef, 0xbb, 0xbf, 0xc3, 0xa9)
  const decoder = new TextDecoder()
  for (const input of [marked, marked.buffer, new DataView(marked.buffer, 3), Buffer.from('é')])
    assert.equal(decoder.decode(input), 'é')
  assert.throws(() => decoder.decode('é'), { code: 'ERR_INVALID_ARG_TYPE' })
  assert.equal(new TextDecoder('utf-8', { ignoreBOM: true }).decode(marked), '\ufeffé')

  const streamed = bytes(marked).map(byte => decoder.decode(Uint8Array.of(byte), { stream: true }))
  assert.deepEqual([...streamed, decoder.decode()], ['', '', '', '', 'é', ''])
  assert.deepEqual([decoder.decode(Uint8Array.of(0xc3), { stream: true }), decoder.decode()], ['', '\ufffd'])

  const strict = new TextDecoder('utf-8', { fatal: true })
  assert.throws(() => strict.decode(Uint8Array.of(0xc3)), { code: 'ERR_ENCODING_INVALID_ENCODED_DATA' })
  assert.deepEqual([strict.decode(marked), strict.fatal, strict.ignoreBOM], ['é', true, false])
})

test('atob and btoa work on bytes', () => {
  assert.deepEqual([btoa('\xff\0é'), atob(' /wDp\n'), atob('aGk'), btoa(1)], ['/wDp', '\xff\0é', 'hi', 'MQ=='])
  for (const work of [() => btoa('€'), () => atob('a'), () => atob('a-b_')])
    assert.throws(work, { name: 'InvalidCharacterError' })
})

test('a Buffer converts to and from text', () => {
  for (const [encoding, text, hex] of [
    [undefined, '\ufeffé🙂', 'efbbbfc3a9f09f9982'],
    ['UTF-16LE', 'é\ud800', 'e90000d8'],
    ['latin1', '\x80é', '80e9'],
    ['ascii', 'a', '61'],
    ['base64', '+/8=', 'fbff'],
    ['base64url', '-_8', 'fbff'],
    ['hex', '', ''],
  ]) {
    assert.equal(Buffer.from(text, encoding).toString('hex'), hex)
    assert.equal(Buffer.from(hex, 'hex').toString(encoding), text)
    assert.equal(Buffer.byteLength(text, encoding), hex.length / 2)
  }
  assert.deepEqual(bytes(Buffer.from('-/ 8\n=YQ', 'base64')), [251, 255])
  assert.deepEqual(bytes(Buffer.from('YWJjZ', 'base64')), [97, 98, 99])
  assert.deepEqual(bytes(Buffer.from('0A1z22', 'hex')), [10])
  assert.deepEqual([`${Buffer.from([0xe9, 97])}`, Buffer.from([0xe9]).toString('ascii')], ['\ufffda', 'i'])
  assert.equal(Buffer.from('abcde').toString('utf8', 1, 3), 'bc')
  assert.equal(Buffer.from('xa\0b').subarray(1).toString('ucs2'), 'a')
  assert.equal(Buffer.alloc(100_000, 'é', 'latin1').toString('binary'), 'é'.repeat(100_000))
  assert.throws(() => Buffer.from('a', 'klingon'), { code: 'ERR_UNKNOWN_ENCODING' })
  assert.deepEqual([Buffer.isEncoding('HEX'), Buffer.isEncoding('gbk')], [true, false])
})

test('a Buffer is made from bytes, and shares memory where Node does', () => {
  const source = Uint8Array.of(1, 2, 3)
  const [copy, view] = [Buffer.from(source), Buffer.from(source.buffer, 1, 2)]
  view.slice(1)[0] = 9
  assert.deepEqual([bytes(copy), bytes(source)].flat(), [1, 2, 3, 1, 2, 9])
  assert.deepEqual([view.subarray(1), view.slice(), source].map(Buffer.isBuffer), [true, true, false])
  assert.equal(JSON.stringify(view), '{"type":"Buffer","data":[2,9]}')
  assert.ok(Buffer.from(view.toJSON()).equals(view) && view instanceof Uint8Array)
  assert.deepEqual(bytes(Buffer.from([257, -1])), [1, 255])
  assert.deepEqual(bytes(Buffer.concat([copy, source], 4)), [1, 2, 3, 1])
  assert.deepEqual([Buffer.concat([]).length, Buffer.allocUnsafe(2).length], [0, 2])
  for (const work of [() => Buffer.from(1), () => Buffer.from({}), () => Buffer.alloc('1'), () => Buffer.concat(['a'])])
    assert.throws(work, { code: 'ERR_INVALID_ARG_TYPE' })
})

test('a Buffer is written, copied, compared and searched', () => {
  const buffer = Buffer.alloc(5, 'ab')
  assert.deepEqual([buffer.write('xé', 3), buffer.write('79', 'hex'), `${buffer}`], [1, 1, 'ybaxa'])
  assert.deepEqual([Buffer.from('123').copy(buffer, 3, 0), `${buffer.fill(45, 0, 1)}`], [2, '-ba12'])
  assert.deepEqual(
    ['b', 'ab', 'a']
      .map(text => Buffer.from(text))
      .sort(Buffer.compare)
      .map(String),
    ['a', 'ab', 'b'],
  )
  const text = Buffer.from('é,ab,ab')
  const found = [
    text.indexOf('ab'),
    text.indexOf('ab', -2),
    text.indexOf(44),
    text.lastIndexOf('ab'),
    text.indexOf('x'),
  ]
  assert.deepEqual(found, [3, 6, 2, 6, -1])
  assert.deepEqual([text.includes(Buffer.from('b,')), text.includes('c3a9', 'hex')], [true, true])
})

test('a Buffer reads and writes numbers', () => {
  const buffer = Buffer.alloc(9).subarray(1)
  for (const [type, value, hex] of [
    ['Int8', -128, '80'],
    ['Uint16LE', 65534, 'feff'],
    ['Int16BE', -2, 'fffe'],
    ['UInt32BE', 0xfffffffe, 'fffffffe'],
    ['FloatLE', 1.5, '0000c03f'],
    ['DoubleBE', 1.5, '3ff8000000000000'],
    ['BigUInt64LE', 2n ** 64n - 2n, 'feffffffffffffff'],
    ['BigInt64BE', -2n, 'fffffffffffffffe'],
  ]) {
    assert.equal(buffer.toString('hex', 0, buffer[`write${type}`](value)), hex)
    assert.ok(buffer[`read${type}`](0) === value, type)
  }
  for (const work of [() => buffer.readUInt32LE(5), () => buffer.writeUInt8(256), () => buffer.writeInt8(128)])
    assert.throws(work, { code: 'ERR_OUT_OF_RANGE' })
})

test('a script may replace one of these globals and keep the others', () => {
  const original = TextEncoder
  globalThis.TextEncoder = 'mine'
  assert.deepEqual([new TextDecoder().encoding, TextEncoder], ['utf-8', 'mine'])
  globalThis.TextEncoder = original
})
