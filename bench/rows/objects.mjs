// The object API beside the flat helpers, on the same work in the same tab.
import assert from 'node:assert/strict'
import { OURS } from '../contenders/contender.mjs'
import { EgoHome } from '../../scripts/lib/ego-home.mjs'
import { FORM_FIELDS } from '../fixtures.mjs'
import { timeOfTitle } from './actions.mjs'

const SPACE = 'objects'
const GOAL = 1.1
const TEXTS = Array.from({ length: FORM_FIELDS }, (_, n) => `value number ${n}`)
const STYLES = {
  'flat helpers': {
    start: `await useOrCreateTaskSpace('${SPACE}')`,
    goto: 'gotoAndWait',
    info: 'pageInfo',
    fill: 'fillInput',
    click: 'click',
  },
  objects: {
    start: `const page = (await taskSpace('${SPACE}')).page('p1')`,
    goto: 'page.goto',
    info: 'page.info',
    fill: 'page.fill',
    click: 'page.click',
  },
}

/** @typedef {typeof STYLES.objects} Style */

/** @type {import('../bench.mjs').Row} */
export const OBJECTS_ROW = {
  name: 'objects',
  oursOnly: true,
  async measure(bench) {
    const [home, { base }] = [new EgoHome(bench.launch), bench.fixtures]
    /** @type {(style: Style, script: string) => ReturnType<EgoHome['command']>} */
    const run = (style, script) => home.command(['run'], `${style.start}; ${script}`)
    /** @type {(style: Style, path: string) => ReturnType<EgoHome['command']>} */
    const open = (style, path) =>
      run(style, `await ${style.goto}('${base}/${path}'); cliLog((await ${style.info}()).title)`)
    /** @type {(work: string, sample: (style: Style) => Promise<number>, times?: number) => Promise<import('../bench.mjs').Figure[]>} */
    const compare = async (work, sample, times) => {
      const { values, samples } = await bench.turnAbout(STYLES, sample, times)
      const ratio = values.objects / values['flat helpers']
      return [
        { title: `${work}, objects over flat helpers`, unit: 'x', atMost: GOAL, values: { [OURS]: ratio }, samples },
        ...Object.entries(values).map(([title, ms]) => ({ title, unit: 'ms', isDetail: true, values: { [OURS]: ms } })),
      ]
    }
    /** @param {Style} style */
    const fillForm = async style => {
      await open(style, 'form')
      const steps = TEXTS.map(
        (text, n) => `await ${style.fill}('#field${n}', '${text}'); await ${style.click}('#add${n}')`,
      )
      const { ms } = await run(style, steps.join('\n'))
      assert.deepEqual(JSON.parse((await run(style, `cliLog(await js('received'))`)).output), TEXTS)
      return ms
    }

    let loads = 0
    await open(STYLES.objects, 'small')
    const figures = [
      ...(await compare(
        'One trivial round',
        async style => timeOfTitle(await run(style, `cliLog((await ${style.info}()).title)`)),
        bench.times * 3,
      )),
      ...(await compare('Load a small page', async style => timeOfTitle(await open(style, `small/${++loads}`)))),
      ...(await compare('10 fills and 10 clicks', fillForm)),
    ]
    await home.stop()
    return figures
  },
}
