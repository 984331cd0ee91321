import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { chromium as launcher } from 'playwright-core'
import { defer, scratchFolder } from '../../scripts/lib/cleanup.mjs'
import { timed, VIEWPORT } from './contender.mjs'

/** @import { Setting } from './contender.mjs' */

const CLI = fileURLToPath(new URL('../../node_modules/playwright-core/cli.js', import.meta.url))

/**
 * A library has no round, so that row alone uses Playwright's CLI, which keeps a browser of its own.
 * @param {Setting} setting
 * @param {string} url
 */
async function openCli({ chromium, launch }, url) {
  const cwd = scratchFolder()
  const launchOptions = { executablePath: chromium, chromiumSandbox: false }
  fs.writeFileSync(
    path.join(cwd, 'config.json'),
    JSON.stringify({ browser: { browserName: 'chromium', launchOptions } }),
  )
  const env = { XDG_CACHE_HOME: cwd, NO_UPDATE_NOTIFIER: '1' }
  /** @param {string[]} args */
  const command = (...args) => launch(process.execPath, [CLI, 'cli', `-s=${path.basename(cwd)}`, ...args], { cwd, env })
  defer(() => command('close'))
  await command('open', url, '--config=config.json')
  return command
}

/**
 * A warm library in this process: it pays for no process start.
 * @param {Setting} setting
 * @returns {Promise<import('./contender.mjs').Contender>}
 */
export async function startPlaywright(setting) {
  const launchBrowser = () => launcher.launch({ executablePath: setting.chromium, handleSIGINT: false })
  const browser = await launchBrowser()
  defer(() => browser.close())
  const context = await browser.newContext({ viewport: VIEWPORT })
  const page = await context.newPage()
  /** @type {ReturnType<typeof openCli> | undefined} */
  let cli

  /** @type {(owner: typeof browser | typeof context, url: string) => Promise<string>} */
  const titleInNewPage = async (owner, url) => {
    const fresh = await owner.newPage()
    await fresh.goto(url)
    return fresh.title()
  }

  return {
    open: url => timed(() => page.goto(url)),
    evaluate: expression => page.evaluate(expression),
    title: async () => (await (cli ??= openCli(setting, page.url())))('eval', 'document.title'),
    act: steps =>
      timed(async () => {
        for (const step of steps) {
          if (step[0] === 'fill') await page.fill(step[1], step[2])
          else if (step[0] === 'wheel') await page.mouse.wheel(0, step[1])
          else if (step[0] === 'click') await page.click(step[1])
          else await page.getByRole('button', { name: step[1], exact: true }).click()
        }
      }),
    snapshot: () => timed(() => page.ariaSnapshot({ mode: 'ai' })),
    screenshot: file => timed(() => page.screenshot({ path: file })),
    async coldStart(url) {
      /** @type {typeof browser | undefined} */
      let cold
      return timed(async () => titleInNewPage((cold = await launchBrowser()), url)).finally(() => cold?.close())
    },
    newPage: url => timed(() => titleInNewPage(context, url)).finally(() => context.pages()[1]?.close()),
  }
}
