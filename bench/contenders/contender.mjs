/** @import { Finished } from '../../scripts/lib/execute.mjs' */

/**
 * One tool, warm, with one page. Each `Finished` is the time that the tool's user would wait, and what they would read.
 * @typedef {object} Contender
 * @property {(url: string) => Promise<Finished>} open Navigates, and waits for the load event.
 * @property {(expression: string) => Promise<any>} evaluate For checks; never timed.
 * @property {() => Promise<Finished>} title One whole round from a shell.
 * @property {(steps: Step[]) => Promise<Finished>} act
 * @property {() => Promise<Finished>} snapshot The whole page, with refs and link URLs.
 * @property {(file: string) => Promise<Finished>} screenshot The viewport, as a PNG file.
 * @property {(url: string) => Promise<Finished>} coldStart From nothing running to a loaded page; gives its title.
 * @property {(url: string) => Promise<Finished>} newPage A new space or tab with a loaded page; gives its title.
 *
 * @typedef {['fill', string, string] | ['click', string] | ['clickButton', string] | ['wheel', number]} Step
 * @typedef {{chromium: string, launch: import('../../scripts/lib/execute.mjs').Execute}} Setting
 */

export const VIEWPORT = { width: 1280, height: 720 }
export const OURS = 'ego-browser'
/** The floor, which is no rival. */
export const RAW = 'raw CDP'

/** Times work in this process. @param {() => Promise<unknown>} work */
export async function timed(work) {
  const started = performance.now()
  const value = await work()
  return { ms: performance.now() - started, output: typeof value === 'string' ? value : '' }
}
