// Single calls that have ways of being slow, each beside the peers or raw CDP.
import assert from 'node:assert/strict'
import { OURS, RAW, timed } from '../contenders/contender.mjs'

/** @import { Contender } from '../contenders/contender.mjs' */

const LINES = 1000
const ELEMENTS = 16_000
const WHEEL = 200

/** Reads a grid as a script in the page would: one view after another, two frames each. */
const SCROLL_LOOP = `(async () => {
  const [pane, rows] = [document.querySelector('.MuiDataGrid-virtualScroller'), new Map()]
  for (let top = 0; top < pane.scrollHeight; top += pane.clientHeight) {
    pane.scrollTop = top
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame)
    for (const row of pane.querySelectorAll('[role=row][data-id]')) rows.set(row.ariaRowIndex, row.innerText)
  }
  return [...rows.values()].join('\\n')
})()`

/** @param {string} file A module of the kit matrix, which has no types. */
const fromKits = file => import(new URL(`../../tests/kits/${file}`, import.meta.url).href)

/** Waits until an expression holds in the page. @param {Contender} contender @param {string} condition */
const until = (contender, condition) =>
  contender.evaluate(`new Promise((resolve, reject) => {
    setTimeout(reject, 20000, 'it never held')
    const look = () => (${condition} ? resolve(true) : requestAnimationFrame(look))
    look()
  })`)

/** @type {(bench: import('../bench.mjs').Bench, contender: Contender, lines: number) => Promise<number>} */
async function fillLines(bench, contender, lines) {
  const text = Array.from({ length: lines }, (_, n) => `line ${n}`).join('\n')
  await contender.open(`${bench.fixtures.base}/notes`)
  const { ms } = await contender.act([['fill', 'textarea', text]])
  assert.ok((await contender.evaluate('notes.value')) === text, 'the field does not hold the text')
  return ms
}

/** @type {import('../bench.mjs').Row[]} */
export const PATH_ROWS = [
  {
    name: 'path-fill',
    async measure(bench) {
      const measured = await bench.turnAbout(bench.contenders, each => fillLines(bench, each, LINES), bench.fewTimes)
      const figure = { title: 'Fill 1,000 lines', unit: 'ms', timesBetter: 1, ...measured }
      if (!bench.ours) return [figure]
      const sizes = { few: LINES, many: LINES * 10 }
      const { values } = await bench.turnAbout(sizes, lines => fillLines(bench, bench.ours, lines), bench.fewTimes)
      const growth = { [OURS]: values.many / values.few }
      return [figure, { title: 'Fill time, ten times the lines', unit: 'x', atMost: 10, values: growth }]
    },
  },
  {
    name: 'path-grid',
    oursOnly: true,
    async measure(bench) {
      const [{ serve }, { KITS }, { ORDERS }] = await Promise.all(['site.mjs', 'kits.mjs', 'expected.js'].map(fromKits))
      const url = `${await serve(KITS.filter((/** @type {{name: string}} */ { name }) => name === 'mui'))}/mui/`
      const { [RAW]: raw } = bench.contenders
      /** @type {(contender: Contender) => Promise<number>} */
      const sample = async contender => {
        await contender.open(url)
        await until(contender, `document.querySelector('[role=row][data-id]')`)
        const { ms, output } = await (contender === raw
          ? timed(() => raw.evaluate(SCROLL_LOOP))
          : bench.ours.run(`cliLog(await readTable('[role=grid]'))`))
        for (const { Order } of ORDERS) assert.ok(output.includes(Order), `the row ${Order} is missing`)
        return ms
      }
      const measured = await bench.turnAbout({ [OURS]: bench.ours, ...(raw && { [RAW]: raw }) }, sample, bench.fewTimes)
      return [{ title: `Read ${ORDERS.length} rows of MUI's DataGrid`, unit: 'ms', ...measured }]
    },
  },
  {
    name: 'path-browse',
    oursOnly: true,
    async measure(bench) {
      const url = `${bench.fixtures.base}/widgets`
      const quiet = { session_id: 'paths', tab_id: 'one', screenshot: false, snapshot: false, events: false }
      /** @param {object} spec */
      const browse = spec => bench.ours.home.command(['browse', JSON.stringify({ ...quiet, ...spec })])
      const measured = await bench.turnAbout(bench.contenders, async (contender, name) => {
        if (name !== OURS) {
          await contender.open(url)
          const { ms } = await contender.act([['click', '#press']])
          assert.deepEqual(await contender.evaluate('received'), ['click'])
          return ms
        }
        await browse({ url })
        const { ms } = await browse({ actions: [{ type: 'click', selector: '#press' }], extract: 'title' })
        const { output } = await bench.ours.home.run('browse session paths', `cliLog(await js('received'))`)
        assert.deepEqual(JSON.parse(output), ['click'])
        return ms
      })
      return [{ title: 'A click, ours through `browse`', unit: 'ms', ...measured }]
    },
  },
  {
    name: 'path-scroll',
    async measure(bench) {
      const measured = await bench.turnAbout(bench.contenders, async (contender, name) => {
        await contender.open(`${bench.fixtures.base}/widgets`)
        await contender.act([['click', '#press']])
        await contender.evaluate(
          'new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(() => drawn(1))))',
        )
        const { ms } = await contender.act([['wheel', WHEEL]])
        if (name === OURS) assert.equal(await contender.evaluate('scrollY'), WHEEL)
        // The others return before the page has scrolled.
        return name === OURS ? ms : ms + (await timed(() => until(contender, `scrollY === ${WHEEL}`))).ms
      })
      return [{ title: 'Scroll by the wheel', unit: 'ms', ...measured }]
    },
  },
  {
    name: 'path-role',
    async measure(bench) {
      const { [RAW]: _, ...tools } = bench.contenders
      /** @type {(contender: Contender) => Promise<number>} */
      const sample = async contender => {
        await contender.open(`${bench.fixtures.base}/sized/${ELEMENTS}`)
        const { ms } = await contender.act([['clickButton', 'Press']])
        assert.deepEqual(await contender.evaluate('received'), ['press'])
        return ms
      }
      const measured = await bench.turnAbout(tools, sample, bench.fewTimes)
      return [{ title: 'Click by role among 16,000 elements', unit: 'ms', timesBetter: 1, ...measured }]
    },
  },
  {
    name: 'path-miss',
    oursOnly: true,
    async measure(bench) {
      await bench.ours.open(`${bench.fixtures.base}/small`)
      const sample = async () => {
        const { ms, output } = await bench.ours.run(`cliLog(await click('text=Absent').catch(error => error.code))`)
        assert.match(output, /not_found/)
        return ms
      }
      const measured = await bench.turnAbout({ [OURS]: bench.ours }, sample, bench.fewTimes)
      return [{ title: 'A wrong guess on a still page', unit: 'ms', atMost: 500, ...measured }]
    },
  },
]
