// The globals of the JavaScript tests, the same in both hosts. tests/README.md describes them.
import { assert } from './assert.mjs'
import * as words from './words.mjs'

const TEST_TIMEOUT_MS = 60_000

function refOf(snapshot, text) {
  const line = snapshot.split('\n').find(line => line.includes(text) && /\[ref=\d+/.test(line))
  if (!line) throw new Error(`no line has both a ref and ${JSON.stringify(text)} in:\n${snapshot}`)
  return '@' + line.match(/\[ref=(\d+)/)[1]
}

async function withTimeout(work) {
  let timer
  const expiry = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error('the test hangs')), TEST_TIMEOUT_MS)
  })
  return Promise.race([work, expiry]).finally(() => clearTimeout(timer))
}

async function runInSpace(space, body) {
  globalThis.space = space
  await useOrCreateTaskSpace(space)
  try {
    await withTimeout(body())
  } finally {
    // The test may have closed it.
    await closeTaskSpace(space).catch(() => {})
  }
}

/** Defines the globals, and gives the function that runs the tests declared since. */
export function prepare({ title, only, ...globals }) {
  const tests = []
  const root = globals.base.replace(/^(\w+:\/\/[^/]+\/).*/, '$1')
  const serveHtml = html => serverFetch(`${root}_page`, { method: 'POST', body: html })
  Object.assign(globalThis, globals, {
    assert,
    refOf,
    words,
    serveHtml,
    test: (name, body) => tests.push({ name, body }),
    openHtml: async html => openOrReuseTab(await serveHtml(html), { wait: true }),
    received: async part => JSON.parse(await serverFetch(`${root}_received?part=${encodeURIComponent(part)}`)),
    unique: () => Math.random().toString(36).slice(2),
  })

  return async () => {
    if (!tests.length) throw new Error('the file declares no test')
    if (!tests.some(({ name }) => name.includes(only)))
      throw new Error(`no test here has ${JSON.stringify(only)} in its name`)
    let failures = 0
    for (const [index, { name, body }] of tests.entries()) {
      if (!name.includes(only)) continue
      try {
        await runInSpace(`${title} ${index}`, body)
        cliLog(`ok   ${name}`)
      } catch (error) {
        failures++
        const line = /\bscript:(\d+)/.exec(error?.stack)?.[1]
        cliLog(`FAIL ${name}${line ? ` (line ${line})` : ''}\n     ${error}`)
      }
    }
    cliLog(failures ? `${failures} failed` : 'all passed')
  }
}
