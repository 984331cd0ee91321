// Figures become verdicts, a Markdown table and an SVG chart.
import { OURS, RAW } from './contenders/contender.mjs'

/**
 * @import { Figure } from './bench.mjs'
 * @typedef {Figure & {ratio?: number, met?: boolean}} Judged
 */

/** @type {Record<string, string>} */
const COLOURS = { [OURS]: '#0b7285', 'agent-browser': '#adb5bd', playwright: '#e8a04c' }

/** @type {(figure: Figure) => Judged} */
export function judge(figure) {
  const { [OURS]: ours, ...peers } = figure.values
  if (ours === undefined) return figure
  if (figure.atMost !== undefined) return { ...figure, met: ours <= figure.atMost }
  const rivals = Object.entries(peers).filter(([name]) => name !== RAW && name === (figure.against ?? name))
  if (!rivals.length || figure.unit === '%') return figure
  const ratio = Math.min(...rivals.map(([, value]) => value)) / ours
  return { ...figure, ratio, met: figure.timesBetter === undefined ? undefined : ratio >= figure.timesBetter }
}

/** @type {(value: number | undefined, unit: string) => string} */
function amount(value, unit) {
  if (value === undefined) return ''
  const digits = unit === 'x' || unit === '%' ? 2 : Number(value < 100)
  return (
    value.toLocaleString('en', { maximumFractionDigits: digits }) + (unit === 'x' || unit === '%' ? unit : ` ${unit}`)
  )
}

/** @param {Figure} figure */
function goal({ atMost, timesBetter, against, unit }) {
  if (atMost !== undefined) return `at most ${amount(atMost, unit)}`
  return amount(timesBetter, 'x') + (against ? ` ${against}` : '')
}

/** @type {(figures: Judged[], contenders: string[]) => string} */
export function markdownTable(figures, contenders) {
  const head = ['Work', ...contenders, 'Lead', 'Goal', 'Met']
  const rows = figures.map(figure => [
    (figure.isDetail ? '↳ ' : '') + figure.title.replaceAll('|', '\\|'),
    ...contenders.map(name => amount(figure.values[name], figure.unit)),
    amount(figure.ratio, 'x'),
    goal(figure),
    figure.met === undefined ? '' : figure.met ? 'yes' : '**no**',
  ])
  return table(head, rows)
}

/** For figures that have their own columns. @type {(figures: Figure[]) => string} */
export function plainTable(figures) {
  const columns = figures[0]?.columns ?? []
  const rows = figures.map(({ title, values }) => [title, ...columns.map(name => amount(values[name], '').trim())])
  return rows.length ? table([`Helper (${figures[0].unit})`, ...columns], rows) : ''
}

/** @type {(head: string[], rows: string[][]) => string} */
const table = (head, rows) =>
  [head, head.map((_, column) => (column ? '--:' : '---')), ...rows].map(cells => `| ${cells.join(' | ')} |`).join('\n')

/**
 * A group of bars for each comparison, scaled to its own longest.
 * @type {(figures: Judged[], contenders: string[]) => string}
 */
export function svgChart(figures, contenders) {
  const [width, left, longest, line] = [720, 120, 470, 18]
  const groupHeight = line * (contenders.length + 2)
  /** @type {(x: number, y: number, content: string, attributes?: string) => string} */
  const text = (x, y, content, attributes = '') =>
    `<text x="${x}" y="${y}" ${attributes}>${content.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`

  const groups = figures
    .filter(figure => figure.timesBetter)
    .map(({ title, values, unit, ratio, against }, group) => {
      const top = line * 2.5 + group * groupHeight
      const bars = contenders.map((name, index) => {
        const y = top + (index + 1) * line
        const length = Math.max(1, Math.round((longest * values[name]) / Math.max(...Object.values(values))))
        const bar = `<rect x="${left}" y="${y - 11}" width="${length}" height="14" fill="${COLOURS[name]}"/>`
        return (
          text(left - 8, y, name, 'text-anchor="end"') + bar + text(left + length + 6, y, amount(values[name], unit))
        )
      })
      const lead = ratio ? `: ${amount(ratio, 'x')} against ${against ?? 'the better peer'}` : ''
      return [text(12, top, title + lead, 'font-weight="bold"'), ...bars].join('\n')
    })
  const height = line * 1.5 + groups.length * groupHeight
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="#fff"/>
${text(width - 12, line, 'Shorter is better', 'text-anchor="end" fill="#666"')}
${groups.join('\n')}
</svg>
`
}
