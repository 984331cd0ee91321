// The tools that a model can be tried with.
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { scratchFolder } from '../../scripts/lib/cleanup.mjs'
import { nativeBinary } from '../contenders/agent-browser.mjs'

/**
 * `skill` is a folder relative to this one, and `stop` holds the arguments that end the tool's browsers.
 * @typedef {{program: string, skill: string, stop: string[], env: Record<string, string>}} Tool
 */

const chromium = () => spawnSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).stdout.trim()

/** @type {Record<string, () => Tool>} */
export const TOOLS = {
  'ego-browser': () => ({
    program: process.env.EGO_BROWSER ?? '',
    skill: '../../skills/ego-browser',
    stop: ['stop'],
    env: { EGO_BROWSER_HOME: scratchFolder(), EGO_BROWSER_HEADLESS: '1' },
  }),
  'agent-browser': () => ({
    program: nativeBinary(),
    skill: '../node_modules/agent-browser/skill-data/core',
    stop: ['close', '--all'],
    env: {
      AGENT_BROWSER_SOCKET_DIR: scratchFolder(),
      AGENT_BROWSER_EXECUTABLE_PATH: chromium(),
      AGENT_BROWSER_NO_VERSION_CHECK: '1',
    },
  }),
  'playwright-cli': () => ({
    program: fileURLToPath(new URL('node_modules/.bin/playwright-cli', import.meta.url)),
    skill: 'node_modules/@playwright/cli/skills/playwright-cli',
    stop: ['close-all'],
    env: {
      PLAYWRIGHT_MCP_BROWSER: 'chromium',
      PLAYWRIGHT_MCP_EXECUTABLE_PATH: chromium(),
      PLAYWRIGHT_MCP_SANDBOX: String(process.getuid?.() !== 0),
      NO_UPDATE_NOTIFIER: '1',
    },
  }),
}
