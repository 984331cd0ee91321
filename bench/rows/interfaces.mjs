// Every helper through every interface, beside raw CDP.
import assert from 'node:assert/strict'
import { EgoHome } from '../../scripts/lib/ego-home.mjs'
import { messageOf, scratchFolder } from '../../scripts/lib/cleanup.mjs'
import { RAW, timed } from '../contenders/contender.mjs'
import { startRawCdp } from '../contenders/raw-cdp.mjs'
import { openInterfaces } from '../interfaces/interfaces.mjs'
import { helperSteps } from '../interfaces/steps.mjs'
import { median } from '../statistics.mjs'

/** @import { HelperStep } from '../interfaces/steps.mjs' */

/** Lets the page draw, so that a call does not pay for the load before it. */
const DRAWN = 'new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(() => drawn(1))))'

/** @type {(client: import('../interfaces/interfaces.mjs').Interface, step: HelperStep, url: string) => Promise<number | undefined>} */
async function sample(client, step, url) {
  await client.untimed(['gotoAndWait', url])
  await client.untimed(['js', DRAWN])
  for (const call of step.before ?? []) await client.untimed(call)
  const call =
    step.call[0] === 'switchTab'
      ? [step.call[0], JSON.parse((await client.untimed(['currentTab'])).output).targetId]
      : step.call
  const finished = await client.take({ ...step, call: /** @type {HelperStep['call']} */ (call) })
  if (!finished) return undefined
  if (step.gives) assert.match(finished.output, step.gives)
  if (step.leaves)
    assert.match((await client.untimed(['js', step.leaves])).output, /^true/, `${step.leaves} does not hold`)
  for (const call of step.after ?? []) await client.untimed(call)
  return finished.ms
}

/** @type {import('../bench.mjs').Row} */
export const INTERFACES_ROW = {
  name: 'interfaces',
  oursOnly: true,
  async measure(bench) {
    const [home, folder, url] = [new EgoHome(bench.launch), scratchFolder(), `${bench.fixtures.base}/widgets`]
    const [interfaces, { page }] = [await openInterfaces(home, url, folder), await startRawCdp(bench)]
    const steps = helperSteps(bench.fixtures.base, folder)
    const listed = (await home.command(['help'])).output.match(/(?<=^ )\w+(?=\()/gm) ?? []
    assert.deepEqual(
      listed.filter(helper => !steps.some(step => step.call[0] === helper)),
      [],
      'helpers without a step',
    )

    /** @param {() => Promise<number | undefined>} take */
    const measure = async take => {
      const samples = []
      while (samples.length < bench.fewTimes) {
        const ms = await take()
        if (ms === undefined) return undefined
        samples.push(ms)
      }
      return median(samples)
    }
    /** @param {NonNullable<HelperStep['raw']>} work */
    const raw = async work => {
      await page.load('Page.navigate', { url })
      await page.evaluate(`field.focus(), ${DRAWN}`)
      return (await timed(() => work(page))).ms
    }
    /** @type {import('../bench.mjs').Figure[]} */
    const figures = []
    for (const step of steps) {
      const title = step.call[0] + (String(step.call[1]).startsWith('text=') ? ' by text' : '')
      /** @type {Record<string, number>} */
      const values = {}
      for (const [name, client] of Object.entries(interfaces)) {
        if (name === 'browse' && !step.browse) continue
        const ms = await measure(() => sample(client, step, url)).catch(error => {
          throw new Error(`${title} through ${name}: ${messageOf(error)}`)
        })
        if (ms !== undefined) values[name] = ms
      }
      const work = step.raw
      if (work) values[RAW] = (await measure(() => raw(work))) ?? NaN
      figures.push({ title, unit: 'ms', values, columns: [...Object.keys(interfaces), RAW] })
    }
    /** @param {import('../bench.mjs').Figure} figure */
    const excess = ({ values }) => (values.Rust ?? values.MCP) - (values[RAW] ?? 0)
    return figures.sort((a, b) => excess(b) - excess(a))
  },
}
