import assert from 'node:assert/strict'
import { startApp } from '../scripts/lib/apps.mjs'
import { messageOf } from '../scripts/lib/cleanup.mjs'
import { startAgentBrowser } from './contenders/agent-browser.mjs'
import { OURS, RAW } from './contenders/contender.mjs'
import { startEgoBrowser } from './contenders/ego-browser.mjs'
import { startPlaywright } from './contenders/playwright.mjs'
import { startRawCdp } from './contenders/raw-cdp.mjs'
import { startFixtures } from './fixtures.mjs'
import { mapValues, median } from './statistics.mjs'

/**
 * @import { Contender, Setting, Step } from './contenders/contender.mjs'
 * @import { RealPage } from './real-pages.mjs'
 *
 * @typedef {object} Figure One line of the report. A figure has at most one goal.
 * @property {string} title
 * @property {string} unit
 * @property {Record<string, number>} values By contender.
 * @property {Record<string, number[]>} [samples]
 * @property {number} [timesBetter] Goal: the better peer's value over ours.
 * @property {string} [against] The one peer that `timesBetter` is held against.
 * @property {number} [atMost] Goal: our value.
 * @property {string[]} [columns] Those of a table of its own, in place of the contenders.
 * @property {boolean} [isDetail] A part of another figure; not charted.
 *
 * @typedef {{name: string, oursOnly?: boolean, measure: (bench: Bench) => Promise<Figure[]>}} Row
 */

export const CONTENDERS = [
  { name: OURS, start: startEgoBrowser },
  { name: 'agent-browser', start: startAgentBrowser },
  { name: 'playwright', start: startPlaywright },
  { name: RAW, start: startRawCdp },
]

/** The running contenders, and what rows need to measure them. */
export class Bench {
  /** @type {Record<string, Contender>} */
  contenders = {}
  /** @type {Map<string, Promise<string>>} */
  #apps = new Map()

  /** @param {Setting & {times: number, pages: RealPage[], fixtures: Awaited<ReturnType<typeof startFixtures>>}} plan */
  constructor({ times, pages, fixtures, launch, chromium }) {
    this.chromium = chromium
    this.times = times
    this.pages = pages
    this.fixtures = fixtures
    this.launch = launch
  }

  /** @param {Setting & {times: number, pages: RealPage[], contenders: typeof CONTENDERS}} plan */
  static async start(plan) {
    const bench = new Bench({ ...plan, fixtures: await startFixtures() })
    for (const { name, start } of plan.contenders) bench.contenders[name] = await start(plan)
    return bench
  }

  get ours() {
    return /** @type {Awaited<ReturnType<typeof startEgoBrowser>>} */ (this.contenders[OURS])
  }

  /** @param {string} url */
  async openInAll(url) {
    for (const contender of Object.values(this.contenders)) await contender.open(url)
  }

  /**
   * Takes one sample from each entrant in turn, starting with the next one each time, after one unrecorded turn.
   * @template T
   * @param {Record<string, T>} entrants
   * @param {(entrant: T, name: string) => Promise<number>} sample
   */
  async turnAbout(entrants, sample, times = this.times) {
    const names = Object.keys(entrants)
    const samples = mapValues(entrants, () => /** @type {number[]} */ ([]))
    for (let turn = 0; turn <= times; turn++) {
      for (const offset of names.keys()) {
        const name = names[(turn + offset) % names.length]
        const value = await sample(entrants[name], name).catch(error => {
          throw new Error(`${name}: ${messageOf(error)}`)
        })
        if (turn > 0) samples[name].push(value)
      }
    }
    return { values: mapValues(samples, median), samples }
  }

  /** For samples that take seconds each. */
  get fewTimes() {
    return Math.ceil(this.times / 3)
  }

  /**
   * Starts an application once, signs every contender in, and gives its address.
   * @param {string} name
   */
  signedInApp(name) {
    const started = this.#apps.get(name) ?? this.#signIn(name)
    this.#apps.set(name, started)
    return started
  }

  /** @param {string} name */
  async #signIn(name) {
    const { base, signIn } = await startApp(name)
    if (!signIn) return base
    const fills = Object.entries(signIn.fields).map(field => /** @type {Step} */ (['fill', ...field]))
    for (const [contenderName, contender] of Object.entries(this.contenders)) {
      await contender.open(base + signIn.path)
      await contender.act([...fills, ['click', signIn.submit]])
      // Some tools return before the form's answer arrives, and an evaluation can be cut short by it.
      const left = () => contender.evaluate(`!document.querySelector('[type=password]')`).catch(() => false)
      const deadline = Date.now() + 20_000
      while (!(await left())) assert.ok(Date.now() < deadline, `${contenderName} could not sign in to ${name}`)
    }
    return base
  }
}
