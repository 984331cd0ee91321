import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { choose, repetitions } from '../scripts/lib/arguments.mjs'
import { messageOf, runMain } from '../scripts/lib/cleanup.mjs'
import { execute } from '../scripts/lib/execute.mjs'
import { Bench, CONTENDERS } from './bench.mjs'
import { OURS, RAW } from './contenders/contender.mjs'
import { pageAt, REAL_PAGES } from './real-pages.mjs'
import { judge, markdownTable, plainTable, svgChart } from './report.mjs'
import { ACTION_ROWS } from './rows/actions.mjs'
import { DAEMON_ROWS } from './rows/daemon.mjs'
import { INTERFACES_ROW } from './rows/interfaces.mjs'
import { OBJECTS_ROW } from './rows/objects.mjs'
import { PATH_ROWS } from './rows/paths.mjs'
import { SCALE_ROWS } from './rows/scale.mjs'
import { SNAPSHOT_ROWS } from './rows/snapshots.mjs'
import { startStopwatch } from './stopwatch.mjs'

const ROWS = [
  ...ACTION_ROWS,
  ...SNAPSHOT_ROWS,
  ...PATH_ROWS,
  ...SCALE_ROWS,
  ...DAEMON_ROWS,
  OBJECTS_ROW,
  INTERFACES_ROW,
]
const QUICK = {
  times: '3',
  rows: ['round', 'form', 'screenshot', 'load', 'snapshot'],
  pages: ['python-json', 'rust-book'],
}

/** @param {{name: string}[]} items */
const names = items => items.map(item => item.name)

const USAGE = `Usage: bench/run.sh [OPTION…] [ROW…]
  --quick          ${QUICK.times} samples of: ${QUICK.rows.join(', ')}; on ${QUICK.pages.join(' and ')}
  --times N        samples for each figure (default 15; slow rows take a third of that)
  --page NAME|URL  a page for the snapshot row; repeat for more (default: ${names(REAL_PAGES).join(', ')})
  --only NAME      measure this tool; repeat for more (default: ${names(CONTENDERS).join(', ')})
  --out DIR        where results.json, results.md and chart.svg go (default: target/bench)
Rows: ${names(ROWS).join(', ')}`

function readPlan() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      help: { type: 'boolean' },
      quick: { type: 'boolean' },
      times: { type: 'string' },
      page: { type: 'string', multiple: true },
      only: { type: 'string', multiple: true, default: [] },
      out: { type: 'string', default: 'target/bench' },
    },
  })
  const defaults = values.quick ? QUICK : { times: '15', rows: [], pages: names(REAL_PAGES) }
  const contenders = choose(CONTENDERS, values.only)
  const rows = choose(ROWS, positionals.length ? positionals : defaults.rows)
  return {
    ...values,
    contenders,
    rows: rows.filter(row => !row.oursOnly || names(contenders).includes(OURS)),
    times: repetitions(values.times ?? defaults.times),
    pages: (values.page ?? defaults.pages).flatMap(page =>
      URL.canParse(page) ? [pageAt(page)] : choose(REAL_PAGES, [page]),
    ),
  }
}

function findChromium() {
  const folders = (process.env.PATH ?? '').split(path.delimiter)
  const candidates = ['chromium', 'chromium-browser', 'google-chrome'].flatMap(name =>
    folders.map(folder => path.join(folder, name)),
  )
  const found = process.env.EGO_BROWSER_CHROMIUM || candidates.find(file => fs.existsSync(file))
  if (!found)
    throw new Error('No Chromium on PATH. Set EGO_BROWSER_CHROMIUM to the browser that all the tools should use.')
  return found
}

/** @type {(folder: string, name: string) => string} */
const installedVersion = (folder, name) =>
  JSON.parse(fs.readFileSync(new URL(`${folder}/node_modules/${name}/package.json`, import.meta.url), 'utf8')).version

/** @param {string} chromium */
async function describeMachine(chromium) {
  return {
    date: new Date().toISOString().slice(0, 10),
    machine: `${os.type()}, ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`,
    'load before': os.loadavg()[0].toFixed(2),
    browser: (await execute(chromium, ['--version'])).output.trim(),
    node: process.version,
    'agent-browser': installedVersion('.', 'agent-browser'),
    'playwright-core': installedVersion('..', 'playwright-core'),
  }
}

await runMain(async () => {
  const plan = readPlan()
  if (plan.help) {
    console.log(USAGE)
    return 0
  }
  const chromium = (process.env.EGO_BROWSER_CHROMIUM = findChromium())
  const setting = { ...(await describeMachine(chromium)), samples: plan.times }
  const bench = await Bench.start({ ...plan, chromium, launch: startStopwatch() })

  const figures = []
  const failures = []
  for (const row of plan.rows) {
    console.error(`Measuring ${row.name}`)
    try {
      figures.push(...(await row.measure(bench)).map(figure => ({ row: row.name, ...judge(figure) })))
    } catch (error) {
      failures.push(`${row.name} failed: ${messageOf(error)}`)
    }
  }

  const contenders = names(plan.contenders)
  const footer = Object.entries(setting)
    .map(([key, value]) => `${key}: ${value}`)
    .join('; ')
  const tables = [
    markdownTable(
      figures.filter(figure => !figure.columns),
      contenders,
    ),
    plainTable(figures.filter(figure => figure.columns)),
  ]
  const markdown = [...tables, ...failures, footer].filter(Boolean).join('\n\n')
  fs.mkdirSync(plan.out, { recursive: true })
  fs.writeFileSync(path.join(plan.out, 'results.json'), JSON.stringify({ setting, figures, failures }, null, 2))
  fs.writeFileSync(path.join(plan.out, 'results.md'), `${markdown}\n`)
  fs.writeFileSync(
    path.join(plan.out, 'chart.svg'),
    svgChart(
      figures,
      contenders.filter(name => name !== RAW),
    ),
  )
  console.log(`${markdown}\n\nWritten to ${path.resolve(plan.out)}`)
  return failures.length ? 1 : 0
})
