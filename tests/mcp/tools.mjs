import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { after, test } from 'node:test'
import { pathToFileURL } from 'node:url'

import { countTokens } from 'gpt-tokenizer'

import { base, command, connect, ego, eventually } from './client.mjs'

const { client, call, run, fails } = await connect()
after(() => client.close())
const scripts = () => JSON.parse(ego('status', '--json')).scripts

test('the definitions are short, and name only helpers that exist', async t => {
  const { tools } = await client.listTools()
  assert.deepEqual(
    tools.map(tool => tool.name),
    ['run_script', 'snapshot', 'screenshot', 'help'],
  )
  const tokens = countTokens(JSON.stringify(tools))
  t.diagnostic(`${tokens} tokens`)
  assert.ok(tokens < 1500, `${tokens} tokens`)
  const names = [...tools[0].description.matchAll(/(\w+)\(/g)].map(match => match[1])
  assert.ok(!(await call('help', { names })).isError)
  assert.match((await call('help', {})).text, /dragMouse/)
})

test('a script does many steps, and the other tools look at its space', async () => {
  assert.match((await call('snapshot', {})).text, /No task space/)
  const printed = await run(`
    await useOrCreateTaskSpace('form')
    await gotoAndWait("data:text/html,<form action='${base}_echo'><input name=q><button>Send</button></form>")
    cliLog(await snapshotText())`)
  assert.equal((await call('snapshot', {})).text, printed)
  const ref = /textbox.*?ref=(\d+)/.exec(printed)[1]
  await run(`await useOrCreateTaskSpace('form'); await fillInput('@${ref}', 'tea'); await click('text=Send')`)
  assert.match((await call('snapshot', { space: 'form' })).text, /_echo\?q=tea/)
  const [image] = (await call('screenshot', {})).content
  assert.deepEqual([image.mimeType, Buffer.from(image.data, 'base64').toString('latin1', 1, 4)], ['image/png', 'PNG'])
})

test('a script may use objects, and the other tools look at the Page that it used last', async () => {
  const start = `const task = await taskSpace('objects'), page = task.page('p1');`
  await run(
    `${start} await page.goto("data:text/html,<form action='${base}_echo'><input name=q></form>"); await task.newPage()`,
  )
  await run(`${start} await page.fill('input', 'sencha'); await page.press('input', 'Enter')`)
  assert.match((await call('snapshot', {})).text, /_echo\?q=sencha/)
  assert.match((await call('help', { names: ['page.click'] })).text, /^page\.click\(target/)
  assert.match(await run(`${start} return task.finish({ keep: [] })`), /"closedSpace":true/)
})

test('a picture is of a size that a model accepts', async () => {
  await run(`await useOrCreateTaskSpace('long'); await gotoAndWait('data:text/html,<body style="height:30000px">')`)
  for (const args of [{ full: true }, { target: 'body' }]) {
    const { content, text } = await call('screenshot', args)
    assert.equal(Buffer.from(content[0].data, 'base64').readUInt32BE(20), 2000)
    assert.match(text, /only the top left \d+×2000 of \d+×300/)
  }
  await run(`await useOrCreateTaskSpace('long'); await gotoAndWait('data:text/html,<canvas width=1000 height=1600>')
    await js(\`const noise = new ImageData(1000, 1600); noise.data.forEach((_, at) => noise.data[at] = Math.random() * 256)
      document.querySelector('canvas').getContext('2d').putImageData(noise, 0, 0)\`)`)
  const [{ mimeType, data }] = (await call('screenshot', { full: true })).content
  assert.deepEqual([mimeType, data.slice(0, 4), data.length < 5e6], ['image/jpeg', '/9j/', true])
})

test('a snapshot is of a length that a client accepts', async () => {
  await run(`await useOrCreateTaskSpace('wordy'); await gotoAndWait('about:blank')
    await js('document.body.innerHTML = Array.from({length: 900}, (_, n) => "<p>" + ("word" + n + " ").repeat(12)).join(""); 0')`)
  const { text } = await call('snapshot', { maxTokens: 1e6 })
  assert.ok(text.length < 46_000)
  assert.match(text, /word0 [^]*more bytes were cut/)
})

test('a tool that confines a space does not claim to be read-only', async () => {
  const tools = (await client.listTools()).tools
  for (const name of ['snapshot', 'screenshot']) {
    const intercept = () => ego('call', 'cdp', 'Fetch.disable', '--space', name)
    ego('call', 'gotoAndWait', 'about:blank', '--space', name)
    intercept()
    await call(name, { space: name })
    assert.throws(intercept, /file access is confined/)
    assert.ok(!tools.find(tool => tool.name === name).annotations.readOnlyHint)
  }
})

test('a failure keeps the output and names the line', async () => {
  await fails(`cliLog('so far')\nnull.x`, /^so far\nTypeError.*\n +at script:2$/)
  assert.match((await call('run_script', { code: '1' })).text, /unknown field `code`/)
  await assert.rejects(call('absent', {}), /Unknown tool/)
})

test('a script has no process and no network of its own', async () => {
  await fails('process.env', /process is not defined/)
  await fails(`await import('node:child_process')`, /Cannot import/)
  await fails(`await serverFetch('${base}_echo')`, /serverFetch is not available/)
})

test('a runaway script is stopped, and the server goes on', async () => {
  await fails('for (;;) try { for (;;); } catch {}', /time limit/, { timeout: 0.3 })
  await fails('const all = []; for (;;) all.push(new Array(1e6).fill(1))', /out of memory/)
  await fails('const all = []; for (let i = 0; i < 8; i++) all.push(Buffer.alloc(1e8))', /out of memory/)
  await fails(
    'const all = []; for (let i = 0; i < 8; i++) all.push(new TextEncoder().encode(`a`.repeat(5e7)))',
    /out of memory/,
  )
  assert.equal(await run('return Buffer.concat([Buffer.from(`a`), Buffer.alloc(1, 98)]).toString()'), 'ab')
  const flood = await fails(`for (;;) cliLog('é'.repeat(999))`, /were cut[^]*time limit/, { timeout: 2 })
  assert.ok(Buffer.byteLength(flood) < 46_000)
  assert.equal(await run('return 1 + 1'), '2')
})

test('cancelling a call ends its script', async () => {
  const stop = new AbortController()
  const script = `await listTaskSpaces(); for (;;);`
  const running = call('run_script', { script, timeout: 900 }, { signal: stop.signal })
  await eventually(() => scripts() === 1)
  stop.abort()
  await assert.rejects(running)
  await eventually(() => scripts() === 0)
})

/** A server of its own, spoken to line by line. */
async function bareServer(t) {
  const server = spawn(command, ['mcp'])
  t.after(() => server.stdin.end())
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]()
  const send = (message, edit = String) =>
    server.stdin.write(`${edit(JSON.stringify({ jsonrpc: '2.0', ...message }))}\n`)
  const next = async () => JSON.parse((await lines.next()).value ?? '{}').result
  send({
    id: 0,
    method: 'initialize',
    params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
  })
  await next()
  send({ method: 'notifications/initialized' })
  return {
    server,
    next,
    start: (script, edit) =>
      send({ id: script, method: 'tools/call', params: { name: 'run_script', arguments: { script } } }, edit),
  }
}

test('a script ends when its client leaves', async t => {
  const { server, start } = await bareServer(t)
  const received = async part => (await (await fetch(`${base}_received?part=${part}`)).json()).length
  start(
    `await useOrCreateTaskSpace('left'); await gotoAndWait('${base}_echo?client-here'); await wait(3); await gotoAndWait('${base}_echo?client-left')`,
  )
  await eventually(() => received('client-here'))
  server.stdin.end()
  await once(server, 'exit')
  assert.equal(await received('client-left'), 0)
})

test('a request with half a surrogate pair is answered', { timeout: 20_000 }, async t => {
  const { start, next } = await bareServer(t)
  for (const half of ['\\ud83d', '\\uDE42']) {
    start(`return 'HALF🙂'`, line => line.replaceAll('HALF', half))
    assert.equal((await next()).content[0].text, '\ufffd🙂')
  }
})

test('the newest protocol is asked for its roots in the answer', async t => {
  const server = spawn(command, ['mcp'])
  t.after(() => server.stdin.end())
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]()
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': { name: 'test', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': { roots: {} },
  }
  const ask = async (id, more) => {
    const params = { name: 'run_script', arguments: { script: `return writeFile('a', '')` }, _meta, ...more }
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params })}\n`)
    return JSON.parse((await lines.next()).value).result
  }
  assert.equal((await ask(1)).inputRequests.roots.method, 'roots/list')
  const { content } = await ask(2, { inputResponses: { roots: { roots: [{ uri: pathToFileURL('root').href }] } } })
  assert.match(content[0].text, /root.a$/)
})

test('a takeover ends a script that catches everything', async () => {
  const script = `await useOrCreateTaskSpace('taken'); for (;;) try { await wait(0.05) } catch {}`
  const ended = fails(script, /user is controlling/)
  await eventually(() => ego('spaces').includes('taken'))
  ego('spaces', 'take', 'taken')
  await ended
  assert.match((await call('screenshot', { space: 'taken' })).text, /user is controlling/)
})
