// Usage: EGO_BROWSER=PROGRAM node tests/kits/run.mjs [--widget NAME,…] [--timeout SECONDS] [--verbose] [--serve] [KIT…]
import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { choose } from '../../scripts/lib/arguments.mjs'
import { runMain, scratchFolder, UsageError } from '../../scripts/lib/cleanup.mjs'
import { EgoHome } from '../../scripts/lib/ego-home.mjs'
import { EVENTS, FILLED, LABELS } from './expected.js'
import { KITS } from './kits.mjs'
import { serve } from './site.mjs'
import { judge, judgeSnapshot, VERDICTS } from './verdict.mjs'

const FIELDS = Object.keys(FILLED)
const WIDGETS = [...FIELDS, 'table', ...Object.keys(EVENTS)]
const CELLS = [...WIDGETS, 'form', 'snapshot']
const SCRIPT = fs.readFileSync(new URL('script.js', import.meta.url), 'utf8')
const DETAIL_LENGTH = 260

/** Gives a function that runs script.js with some steps on a fresh page of a kit. */
function scriptRunner(base, timeout) {
  const home = new EgoHome()
  const file = path.join(scratchFolder(), FILLED.upload[0])
  fs.writeFileSync(file, 'A quote.\n')
  return async (kit, steps, query = '') => {
    const url = `${base}/${kit.name}/${query}`
    const job = { url, labels: LABELS, values: FILLED, file, popups: kit.popups, steps, timeout }
    const { output } = await home.run('kits', `const job = ${JSON.stringify(job)}; ${SCRIPT}`)
    return JSON.parse(output)
  }
}

async function measure(runScript, kit, cell) {
  const fields = FIELDS.filter(name => !kit.lacks.includes(name))
  if (cell === 'snapshot') {
    const { results, failure } = await runScript(kit, ['snapshot'], '?filled')
    if (failure) return { verdict: 'loud', detail: failure.message }
    // A page cannot open with a file chosen.
    const preset = fields.filter(name => name !== 'upload')
    return { ...judgeSnapshot(results.snapshot, preset), snapshot: results.snapshot }
  }
  if (cell !== 'form') return judge([cell], await runScript(kit, [cell]))

  const steps = [...fields, 'submit', 'snapshot']
  const outcome = await runScript(kit, steps)
  const filled = judge(steps, outcome)
  if (filled.verdict !== 'ok') return filled
  const { snapshot } = outcome.results
  const { verdict, detail } = judgeSnapshot(snapshot, fields)
  return { verdict, detail: `it was sent, but in the snapshot ${detail}`, snapshot }
}

function printFailure(kit, cell, { verdict, detail, snapshot }, verbose) {
  const text = verbose
    ? `${detail}\n${snapshot?.split('Save profile')[0] ?? ''}`
    : detail.replace(/\s+/g, ' ').slice(0, DETAIL_LENGTH)
  console.log(`${kit.name} ${cell}: ${verdict}: ${text}`)
}

/** @param {Map<string, Record<string, string>>} verdicts By kit, then by cell. */
function printTable(verdicts, cells) {
  const columns = [...verdicts.values()]
  const ofWidgets = column => WIDGETS.flatMap(widget => column[widget] ?? [])
  const count = (column, verdict) => ofWidgets(column).filter(each => each === verdict).length
  const rows = [
    ['', ...verdicts.keys()],
    ...cells.map(cell => [cell, ...columns.map(column => column[cell] ?? 'n/a')]),
    ['widgets', ...columns.map(column => `${count(column, 'ok')}/${ofWidgets(column).length}`)],
    ['silent', ...columns.map(column => String(count(column, 'WRONG')))],
  ]
  const widths = rows[0].map((_, index) => Math.max(...rows.map(row => row[index].length)) + 2)
  console.log()
  for (const row of rows) console.log(row.map((text, index) => text.padEnd(widths[index])).join(''))
  const seen = new Set(columns.flatMap(Object.values))
  for (const [mark, meaning] of Object.entries(VERDICTS)) if (seen.has(mark)) console.log(`  ${mark}: ${meaning}`)
}

await runMain(async () => {
  const options = {
    widget: { type: 'string' },
    timeout: { type: 'string' },
    verbose: { type: 'boolean' },
    serve: { type: 'boolean' },
  }
  const { values, positionals } = parseArgs({ options, allowPositionals: true })
  const timeout = values.timeout === undefined ? undefined : Number(values.timeout)
  if (timeout !== undefined && !(timeout > 0))
    throw new UsageError(`--timeout takes seconds above 0, not "${values.timeout}".`)
  const kits = choose(KITS, positionals)
  const namedCells = CELLS.map(name => ({ name }))
  const cells = choose(namedCells, values.widget?.split(',') ?? []).map(cell => cell.name)

  const base = await serve(kits)
  if (values.serve) {
    for (const kit of kits) console.log(`${base}/${kit.name}/`)
    console.log("Add ?filled for a filled form. In a page, appState() gives the application's state. Ctrl+C ends this.")
    return new Promise(() => {})
  }

  const runScript = scriptRunner(base, timeout)
  const verdicts = new Map(kits.map(kit => [kit.name, {}]))
  let failed = false
  for (const kit of kits) {
    for (const cell of cells.filter(name => !kit.lacks.includes(name))) {
      const result = await measure(runScript, kit, cell)
      verdicts.get(kit.name)[cell] = result.verdict
      if (result.verdict === 'ok') continue
      failed = true
      printFailure(kit, cell, result, values.verbose)
    }
  }
  printTable(verdicts, cells)
  return failed ? 1 : 0
})
