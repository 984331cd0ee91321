// The ways to call a helper. Each has a task space of its own.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { defer, scratchFolder } from '../../scripts/lib/cleanup.mjs'
import { timed } from '../contenders/contender.mjs'

/**
 * @import { Finished } from '../../scripts/lib/execute.mjs'
 * @import { EgoHome } from '../../scripts/lib/ego-home.mjs'
 * @import { Call, HelperStep } from './steps.mjs'
 *
 * @typedef {object} Interface
 * @property {(call: Call) => Promise<Finished>} untimed For setting up and checking.
 * @property {(step: HelperStep) => Promise<Finished> | undefined} take Nothing, if the interface has no such step.
 */

/** @type {(call: Call) => string} */
const printing = ([helper, ...args]) => `cliLog(await ${helper}(...${JSON.stringify(args)}))`

/** A program that answers each line of JSON with one. @param {string} program @param {string[]} args @param {object} options */
function converse(program, args, options) {
  const child = spawn(program, args, { ...options, stdio: ['pipe', 'pipe', 'ignore'] })
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  defer(() => Promise.all([once(child, 'exit'), child.stdin.end()]))
  /** @param {object} message */
  const tell = message => child.stdin.write(`${JSON.stringify(message)}\n`)
  return {
    tell,
    ask: async (/** @type {object} */ message) =>
      (tell(message), JSON.parse((await answers.next()).value)),
  }
}

/** @type {(home: EgoHome, host: string, space?: string) => Interface} */
function scriptInterface(home, host, space = host) {
  /** @param {Call} call */
  const run = call => home.run(space, printing(call), host)
  return { untimed: call => home.run(space, printing(call)), take: ({ call }) => run(call) }
}

/** @type {(home: EgoHome) => Interface} */
function callInterface(home) {
  /** @param {unknown} value */
  const word = value => (typeof value === 'string' ? value : JSON.stringify(value))
  return {
    ...scriptInterface(home, 'run', 'call'),
    take: ({ call, scriptOnly }) =>
      scriptOnly ? undefined : home.command(['call', '--space', 'call', ...call.map(word)]),
  }
}

/** @type {(home: EgoHome, url: string) => Promise<Interface>} */
async function browseInterface(home, url) {
  const quiet = {
    session_id: 'bench',
    tab_id: 'one',
    screenshot: false,
    snapshot: false,
    events: false,
    extract: 'title',
  }
  /** @param {object} spec */
  const browse = spec => home.command(['browse', JSON.stringify({ ...quiet, ...spec })])
  await browse({ url })
  return { ...scriptInterface(home, 'run', 'browse session bench'), take: step => step.browse && browse(step.browse) }
}

/** @type {(home: EgoHome, folder: string) => Promise<Interface>} */
async function mcpInterface(home, folder) {
  const server = converse(process.env.EGO_BROWSER ?? 'ego-browser', ['mcp'], {
    cwd: folder,
    env: { ...process.env, ...home.env },
  })
  /** @type {(method: string, params: object) => Promise<any>} */
  const request = async (method, params) => (await server.ask({ jsonrpc: '2.0', id: 1, method, params })).result
  await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  })
  server.tell({ jsonrpc: '2.0', method: 'notifications/initialized' })
  /** @param {Call} call */
  const run = call =>
    timed(async () => {
      const script = `await useOrCreateTaskSpace('mcp'); ${printing(call)}`
      const { content, isError } = await request('tools/call', { name: 'run_script', arguments: { script } })
      assert.ok(!isError, JSON.stringify(content))
      return content[0].text
    })
  return { untimed: run, take: ({ call }) => (call[0] === 'serverFetch' ? undefined : run(call)) }
}

/** @returns {Interface} */
function rustInterface() {
  const example = path.join(path.dirname(process.env.EGO_BROWSER ?? ''), 'examples', 'calls')
  const program = converse(example, [], {
    env: { ...process.env, EGO_BROWSER_HOME: scratchFolder(), EGO_BROWSER_HEADLESS: '1' },
  })
  /** @param {Call} call */
  const run = async ([helper, ...args]) => {
    await program.ask(['useOrCreateTaskSpace', ['rust']])
    const answer = await program.ask([helper, args])
    assert.ok(!answer.failure, answer.failure)
    return answer
  }
  return { untimed: run, take: ({ call, scriptOnly }) => (scriptOnly ? undefined : run(call)) }
}

/** @type {(home: EgoHome, url: string, folder: string) => Promise<Record<string, Interface>>} */
export const openInterfaces = async (home, url, folder) => ({
  run: scriptInterface(home, 'run'),
  nodejs: scriptInterface(home, 'nodejs'),
  call: callInterface(home),
  browse: await browseInterface(home, url),
  MCP: await mcpInterface(home, folder),
  Rust: rustInterface(),
})
