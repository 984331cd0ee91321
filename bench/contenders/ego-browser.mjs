import { EgoHome } from '../../scripts/lib/ego-home.mjs'
import { VIEWPORT } from './contender.mjs'

const quote = JSON.stringify

/** @param {string} url */
export const openAndPrintTitle = url => `await gotoAndWait(${quote(url)}); cliLog((await pageInfo()).title)`

/**
 * Always a whole `ego-browser run` process, with default settings.
 * @param {Pick<import('./contender.mjs').Setting, 'launch'>} setting
 */
export async function startEgoBrowser({ launch }) {
  const home = new EgoHome(launch)
  /** @type {(script: string, host?: string) => ReturnType<EgoHome['run']>} */
  const run = (script, host) => home.run('bench', script, host)
  await run(`await newTab('about:blank'); await setViewport(${quote(VIEWPORT)})`)

  /** @type {import('./contender.mjs').Contender} */
  const contender = {
    open: url => run(`await gotoAndWait(${quote(url)}, { timeout: 120 })`),
    evaluate: async expression =>
      JSON.parse((await run(`cliLog(JSON.stringify(await js(${quote(expression)})))`)).output),
    title: () => run('cliLog((await pageInfo()).title)'),
    act(steps) {
      /** @param {import('./contender.mjs').Step} step */
      const call = ([verb, subject, text]) => {
        if (verb === 'fill') return `fillInput(${quote(subject)}, ${quote(text)})`
        if (verb === 'wheel') return `scroll({ dy: ${subject} })`
        return `click(${quote(verb === 'click' ? subject : `loc=role:button[name=${quote(subject)}]`)})`
      }
      return run(steps.map(step => `await ${call(step)}`).join('\n'))
    },
    snapshot: () => run('cliLog(await snapshotText({ timeout: 120 }))'),
    screenshot: file => run(`await captureScreenshot(${quote(file)})`),
    async coldStart(url) {
      const cold = new EgoHome(launch)
      return cold.run('cold', openAndPrintTitle(url)).finally(() => cold.stop())
    },
    newPage: url => home.run('new', openAndPrintTitle(url)).finally(() => home.close('new')),
  }
  return { ...contender, home, run }
}
