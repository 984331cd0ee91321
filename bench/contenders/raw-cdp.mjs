// The floor: the fewest protocol calls that do the work, from a warm client, with no checks and no waiting.
import { spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import fs from 'node:fs'
import { defer, scratchFolder } from '../../scripts/lib/cleanup.mjs'
import { timed, VIEWPORT } from './contender.mjs'

/**
 * @import { Readable, Writable } from 'node:stream'
 * @typedef {(method: string, params?: object) => Promise<any>} Send
 */

/** Those of ego-browser's flags that bear on speed. */
const FLAGS = [
  '--headless',
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--allow-pre-commit-input',
  '--enable-features=CDPScreenshotNewSurface',
  '--disable-features=BackForwardCache,RenderDocument,PaintHolding,DeferRendererTasksAfterInput,WebUIOmniboxPopup,' +
    'WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
]

/** @param {string} chromium */
function launch(chromium) {
  const browser = spawn(chromium, [...FLAGS, `--user-data-dir=${scratchFolder()}`], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  })
  const [input, output] = /** @type {[Writable, Readable]} */ (browser.stdio.slice(3))
  const messages = new EventEmitter()
  let [unread, lastId] = ['', 0]
  output.setEncoding('utf8').on('data', chunk => {
    const parts = chunk.split('\0')
    parts[0] = unread + parts[0]
    unread = parts.pop()
    for (const part of parts) {
      const message = JSON.parse(part)
      messages.emit(String(message.id ?? message.method), message)
    }
  })
  /** @type {(sessionId?: string) => Send} */
  const sender = sessionId => async (method, params) => {
    input.write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`)
    const [{ result, error }] = await once(messages, String(lastId))
    if (error) throw new Error(`${method}: ${error.message}`)
    return result
  }
  const send = sender()
  return {
    async newPage() {
      const { targetId } = await send('Target.createTarget', { url: 'about:blank', newWindow: true })
      const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true })
      const page = new RawPage(sender(sessionId), messages)
      await Promise.all([page.send('Emulation.setFocusEmulationEnabled', { enabled: true }), page.send('Page.enable')])
      return Object.assign(page, { close: () => send('Target.closeTarget', { targetId }) })
    },
    close: () => Promise.all([once(browser, 'exit'), input.end()]),
  }
}

export class RawPage {
  /** @param {Send} send @param {EventEmitter} events */
  constructor(send, events) {
    this.send = send
    this.events = events
  }

  /** @param {string} method @param {object} [params] */
  load(method, params) {
    return Promise.all([once(this.events, 'Page.loadEventFired'), this.send(method, params)])
  }

  /** @param {string} expression */
  async evaluate(expression) {
    return (await this.send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true })).result.value
  }

  /** @param {string} selector @param {string} text */
  async fill(selector, text) {
    await this.evaluate(
      `{ const field = document.querySelector(${JSON.stringify(selector)}); field.focus(); field.select() }`,
    )
    await this.send('Input.insertText', { text })
  }

  /** @param {string} selector */
  async click(selector, clickCount = 1) {
    const box = await this.evaluate(
      `document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect().toJSON()`,
    )
    const point = { x: box.x + box.width / 2, y: box.y + box.height / 2 }
    const presses = clickCount
      ? ['mousePressed', 'mouseReleased'].map(type => ({ type, button: 'left', clickCount }))
      : []
    await Promise.all(
      [{ type: 'mouseMoved' }, ...presses].map(event => this.send('Input.dispatchMouseEvent', { ...event, ...point })),
    )
  }

  /** @param {number} deltaY */
  wheel(deltaY) {
    return this.send('Input.dispatchMouseEvent', { type: 'mouseWheel', x: 100, y: 100, deltaX: 0, deltaY })
  }

  /** @param {string} key */
  press(key) {
    return Promise.all(
      [{ type: 'keyDown', text: key }, { type: 'keyUp' }].map(event =>
        this.send('Input.dispatchKeyEvent', { ...event, key }),
      ),
    )
  }

  /** @param {string} file */
  async screenshot(file) {
    fs.writeFileSync(file, (await this.send('Page.captureScreenshot', { optimizeForSpeed: true })).data, 'base64')
  }
}

/** @param {import('./contender.mjs').Setting} setting */
export async function startRawCdp({ chromium }) {
  const browser = launch(chromium)
  defer(browser.close)
  const page = await browser.newPage()
  await page.send('Emulation.setDeviceMetricsOverride', { ...VIEWPORT, deviceScaleFactor: 1, mobile: false })
  /** @type {(tab: RawPage, url: string) => Promise<string>} */
  const titleAt = (tab, url) => tab.load('Page.navigate', { url }).then(() => tab.evaluate('document.title'))

  /** @type {import('./contender.mjs').Contender} */
  const contender = {
    open: url => timed(() => page.load('Page.navigate', { url })),
    evaluate: expression => page.evaluate(expression),
    title: () => timed(() => page.evaluate('document.title')),
    act: steps =>
      timed(async () => {
        for (const step of steps) {
          if (step[0] === 'fill') await page.fill(step[1], step[2])
          else if (step[0] === 'wheel') await page.wheel(step[1])
          else if (step[0] === 'click') await page.click(step[1])
          else throw new Error('raw CDP knows no roles')
        }
      }),
    snapshot: () => timed(() => page.evaluate('document.body.innerText')),
    screenshot: file => timed(() => page.screenshot(file)),
    async coldStart(url) {
      /** @type {typeof browser | undefined} */
      let cold
      return timed(async () => titleAt(await (cold = launch(chromium)).newPage(), url)).finally(() => cold?.close())
    },
    async newPage(url) {
      /** @type {typeof page | undefined} */
      let fresh
      return timed(async () => titleAt((fresh = await browser.newPage()), url)).finally(() => fresh?.close())
    },
  }
  return { ...contender, page }
}
