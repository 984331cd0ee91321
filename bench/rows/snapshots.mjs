// The time, the size and the completeness of snapshots of real pages.
import assert from 'node:assert/strict'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { countWords, isLost, readTexts } from '../../tests/it/support/words.mjs'
import { OURS, RAW, timed } from '../contenders/contender.mjs'
import { DJANGO_LIST } from '../real-pages.mjs'
import { geometricMean, mapValues } from '../statistics.mjs'

/**
 * @import { PageTexts } from '../../tests/it/support/words.mjs'
 * @import { Bench, Figure } from '../bench.mjs'
 * @typedef {Record<'time' | 'capture' | 'tokens' | 'words' | 'controls', Pick<Figure, 'values'>>} PageFigures
 */

/**
 * Runs in the page: the links and buttons that a person can see. Each is known by its longest run of text, since tools
 * differ on how they join the parts of a name.
 */
function visibleControls() {
  /** Skip links and captions for screen readers lie off the page, or in a box of one pixel. @param {Element} element */
  const isForReaders = element => {
    const { right, bottom, width, height } = element.getBoundingClientRect()
    const { position, overflow } = getComputedStyle(element)
    return (
      position === 'absolute' &&
      (right + scrollX <= 0 || bottom + scrollY <= 0 || (overflow !== 'visible' && width * height <= 1))
    )
  }
  for (const element of [...document.body.querySelectorAll('*')].filter(isForReaders)) element.remove()
  const controls = /** @type {HTMLElement[]} */ ([...document.querySelectorAll('a[href], button')])
  const shown = controls.filter(control => control.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
  const names = shown.map(control => {
    const runs = [control, ...control.querySelectorAll('*')]
      .flatMap(element => [...element.childNodes])
      .map(node => (node instanceof Text ? node.data.trim() : ''))
    return runs.filter(run => control.innerText?.includes(run)).sort((a, b) => b.length - a.length)[0] ?? ''
  })
  return { controls: names }
}

/** @param {string} text */
const tokens = text => countTokens(text, { disallowedSpecial: new Set() })
/** @param {string} text */
const letters = text => text.toLowerCase().replace(/[^\p{L}\p{N}\n]+/gu, '')

/**
 * The percentage of `wanted` that is nowhere in `text`. Spacing and punctuation are ignored: each tool joins inline
 * elements in its own way.
 * @param {string[]} wanted
 * @param {string} text
 */
function percentLost(wanted, text) {
  const distinct = [...new Set(wanted.map(item => letters(item).replaceAll('\n', '')))].filter(Boolean)
  const haystack = letters(text)
  return (100 * distinct.filter(item => !haystack.includes(item)).length) / (distinct.length || 1)
}

/** @type {(texts: PageTexts, snapshot: string) => number} */
function percentOfWordsLost(texts, snapshot) {
  const counts = countWords(texts, snapshot)
  assert.ok(counts.length > 0, 'the page shows no words')
  return (100 * counts.filter(isLost).length) / counts.length
}

/** @type {(bench: Bench, url: string) => Promise<PageFigures>} */
async function measurePage(bench, url) {
  /** @type {Record<string, {snapshot: string, texts: PageTexts, controls: string[]}>} */
  const seen = {}
  const time = await bench.turnAbout(
    bench.contenders,
    async (contender, name) => {
      await contender.open(url)
      const { output, ms } = await contender.snapshot()
      if (name !== RAW) assert.match(output, /\bref=/, 'the snapshot has no refs')
      const texts = await contender.evaluate(`(${readTexts})()`)
      seen[name] = { snapshot: output, texts, ...(await contender.evaluate(`(${visibleControls})()`)) }
      await contender.open(`${bench.fixtures.base}/small`) // A heavy page left open would slow the next contender.
      return ms
    },
    bench.fewTimes,
  )
  const raw = /** @type {{page: import('../contenders/raw-cdp.mjs').RawPage} | undefined} */ (
    /** @type {unknown} */ (bench.contenders[RAW])
  )
  const capture = await bench.turnAbout(
    raw ? { [RAW]: raw.page } : {},
    async page => {
      await page.load('Page.navigate', { url })
      const { ms } = await timed(() => page.send('DOMSnapshot.captureSnapshot', { computedStyles: [] }))
      await page.load('Page.navigate', { url: `${bench.fixtures.base}/small` })
      return ms
    },
    bench.fewTimes,
  )
  /** @param {(page: (typeof seen)[string]) => number} measure */
  const each = measure => ({ values: mapValues(seen, measure) })
  /** @param {string} snapshot */
  const linesWithRefs = snapshot =>
    snapshot
      .split('\n')
      .filter(line => line.includes('ref='))
      .join('\n')
  return {
    time,
    capture,
    tokens: each(({ snapshot }) => tokens(snapshot)),
    words: each(({ snapshot, texts }) => percentOfWordsLost(texts, snapshot)),
    controls: each(({ snapshot, controls }) => percentLost(controls, linesWithRefs(snapshot))),
  }
}

/** @type {import('../bench.mjs').Row[]} */
export const SNAPSHOT_ROWS = [
  {
    name: 'snapshot',
    async measure(bench) {
      /** @type {(PageFigures & {name: string})[]} */
      const pages = []
      for (const page of bench.pages)
        pages.push({ name: page.name, ...(await measurePage(bench, await page.locate(bench))) })

      /** @type {(key: keyof PageFigures, combine: (values: number[]) => number, figure: Omit<Figure, 'values'>) => Figure[]} */
      const overall = (key, combine, figure) => [
        {
          ...figure,
          values: mapValues(pages[0][key].values, (_, name) => combine(pages.map(page => page[key].values[name]))),
        },
        ...pages.map(page => ({ title: page.name, unit: figure.unit, isDetail: true, ...page[key] })),
      ]
      /** @param {number[]} values */
      const worst = values => Math.max(...values)
      return [
        ...overall('time', geometricMean, { title: 'First snapshot after load', unit: 'ms', timesBetter: 4 }),
        ...overall('capture', geometricMean, { title: 'Their DOMSnapshot alone, with no styles', unit: 'ms' }),
        ...overall('tokens', geometricMean, { title: 'Tokens of those snapshots', unit: 'tokens', timesBetter: 2 }),
        ...overall('words', worst, { title: 'Visible words lost, worst page', unit: '%', atMost: 0 }),
        ...overall('controls', worst, { title: 'Links and buttons lost, worst page', unit: '%', atMost: 0 }),
      ]
    },
  },
  {
    name: 'admin-list',
    async measure(bench) {
      await bench.openInAll(await DJANGO_LIST.locate(bench))
      /** @type {Record<string, number>} */
      const values = {}
      for (const [name, contender] of Object.entries(bench.contenders)) {
        const { output } = await contender.snapshot()
        assert.equal(new Set(output.match(/user\d{3}@/g)).size, 99, `${name} left rows out`) // The 100th is admin.
        values[name] = tokens(output)
      }
      return [{ title: 'A 100-row Django admin list', unit: 'tokens', atMost: 3500, values }]
    },
  },
  {
    name: 'diff',
    oursOnly: true,
    async measure(bench) {
      await bench.ours.open(await DJANGO_LIST.locate(bench))
      await bench.ours.snapshot()
      const { output } = await bench.ours.run(`await fillInput('#searchbar', 'marmalade')
        cliLog(await snapshotText({ diff: true }))`)
      assert.match(output, /marmalade/)
      return [
        {
          title: 'Diff after typing in it',
          unit: 'lines',
          atMost: 6,
          values: { [OURS]: output.trim().split('\n').length },
        },
      ]
    },
  },
]
