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
 * @typedef {object} Door
 * @property {(call: Call) => Promise<Finished>} untimed For setting up and checking.
 * @property {(step: HelperStep) => Promise<Finished> | undefined} take Nothing, if the door has no such step.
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

/** @type {(home: EgoHome, host: string, space?: string) => Door} */
function scriptDoor(home, host, space = host) {
  /** @param {Call} call */
  const run = call => home.run(space, printing(call), host)
  return { untimed: call => home.run(space, printing(call)), take: ({ call }) => run(call) }
}

/** @type {(home: EgoHome) => Door} */
function callDoor(home) {
  /** @param {unknown} value */
  const word = value => (typeof value === 'string' ? value : JSON.stringify(value))
  return {
    ...scriptDoor(home, 'run', 'call'),
    take: ({ call, scriptOnly }) =>
      scriptOnly ? undefined : home.command(['call', '--space', 'call', ...call.map(word)]),
  }
}

/** @type {(home: EgoHome, url: string) => Promise<Door>} */
async function browseDoor(home, url) {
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
  return { ...scriptDoor(home, 'run', 'browse session bench'), take: step => step.browse && browse(step.browse) }
}

/** @type {(home: EgoHome, folder: string) => Promise<Door>} */
async function mcpDoor(home, folder) {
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

/** @returns {Door} */
function rustDoor() {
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

/** @type {(home: EgoHome, url: string, folder: string) => Promise<Record<string, Door>>} */
export const openDoors = async (home, url, folder) => ({
  run: scriptDoor(home, 'run'),
  nodejs: scriptDoor(home, 'nodejs'),
  call: callDoor(home),
  browse: await browseDoor(home, url),
  MCP: await mcpDoor(home, folder),
  Rust: rustDoor(),
})
