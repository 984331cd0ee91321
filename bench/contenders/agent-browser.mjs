import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { defer, scratchFolder } from '../../scripts/lib/cleanup.mjs'
import { VIEWPORT } from './contender.mjs'

/** The native binary, not the Node.js wrapper around it. */
export function nativeBinary() {
  const name = `agent-browser-${process.platform}-${process.arch}`
  const binary = fileURLToPath(new URL(`../node_modules/agent-browser/bin/${name}`, import.meta.url))
  fs.chmodSync(binary, 0o755)
  return binary
}

/** @param {import('./contender.mjs').Step} step */
function wordsOf(step) {
  if (step[0] === 'wheel') return ['mouse', 'wheel', String(step[1])]
  return step[0] === 'clickButton' ? ['find', 'role', 'button', 'click', '--name', step[1], '--exact'] : step
}

/**
 * @param {import('./contender.mjs').Setting} setting
 * @returns {Promise<import('./contender.mjs').Contender>}
 */
export async function startAgentBrowser({ chromium, launch }) {
  const binary = nativeBinary()
  const folder = scratchFolder()
  const config = path.join(folder, 'config.json')
  fs.writeFileSync(config, '{}')
  /** @param {string} name */
  const session = name => {
    const env = {
      AGENT_BROWSER_SESSION: name,
      AGENT_BROWSER_CONFIG: config,
      AGENT_BROWSER_SOCKET_DIR: folder,
      AGENT_BROWSER_EXECUTABLE_PATH: chromium,
      AGENT_BROWSER_NO_VERSION_CHECK: '1',
    }
    /** @type {(args: string[], input?: string) => ReturnType<typeof launch>} */
    const command = (args, input) => launch(binary, args, { env, input })
    return command
  }
  const command = session('bench')
  /** @param {string[][]} steps */
  const batch = steps => command(['batch', '--bail'], JSON.stringify(steps))
  defer(() => command(['close', '--all']))
  await command(['set', 'viewport', String(VIEWPORT.width), String(VIEWPORT.height)])

  let coldStarts = 0
  return {
    open: url => command(['open', url]),
    evaluate: async expression => JSON.parse((await command(['eval', '--json', expression])).output).data.result,
    title: () => command(['get', 'title']),
    act: steps => batch(steps.map(wordsOf)),
    snapshot: () => command(['snapshot', '--compact', '--urls']),
    screenshot: file => command(['screenshot', file]),
    coldStart(url) {
      const cold = session(`cold-${++coldStarts}`)
      return cold(['open', url]).finally(() => cold(['close']))
    },
    newPage: url =>
      batch([
        ['tab', 'new'],
        ['open', url],
      ]).finally(() => command(['tab', 'close'])),
  }
}
