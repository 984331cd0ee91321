// Usage: [ONLY=PATTERN] EGO_BROWSER=PROGRAM node tests/apps/writes.mjs [APP…]
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { setTimeout as pause } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { choose } from '../../scripts/lib/arguments.mjs'
import { messageOf, runMain } from '../../scripts/lib/cleanup.mjs'
import { EgoHome } from '../../scripts/lib/ego-home.mjs'
import { allJobs, prepare, sourceOf, startSignedIn } from './jobs.mjs'

/** Nothing signals that a request did not arrive, so a late one gets this long. */
const QUIET_MS = 3000
const POLL_MS = 200
const LANDING_MS = 30_000
/** Their writes are inside a site tool, which a held write ends. */
const TOOL_JOBS = /-(learnings|saved-tool)$/

/** What an agent does when it is told that a write is held: it waits for the answer, and goes on. */
const PATIENCE =
  `for (const name of ['click', 'pressKey', 'typeText', 'fillInput', 'selectOption', 'uploadFile', 'waitForElement', 'waitForUrl']) {
  const helper = globalThis[name]
  globalThis[name] = (...args) => helper(...args).catch(async error => {
    if (error.code !== 'write_held') throw error
    await waitForApproval({ timeout: 60 })
    if (name.startsWith('waitFor')) return globalThis[name](...args)
  })
}`.replaceAll('\n', ';')

/** One application, in a home of its own. Each check has a new space, and gives what it has to add to its line. */
class Trial {
  space = ''
  round = 0

  constructor(name, home, app, subject) {
    Object.assign(this, { name, home, app, subject })
  }

  async check(label, work) {
    if (!label.match(process.env.ONLY ?? '')) return undefined
    this.space = `check-${++this.round}`
    const result = await work().then(
      remark => ({ passed: true, line: `PASS ${this.name} ${label}${remark ? `: ${remark}` : ''}` }),
      error => ({ passed: false, line: `FAIL ${this.name} ${label}: ${messageOf(error).slice(0, 2000)}` }),
    )
    console.log(result.line.replaceAll('\n', '\n  '))
    await this.close().catch(() => {})
    await this.subject.tidy?.(this.app)
    return result.passed
  }

  json = async (...args) => JSON.parse((await this.home.command([...args, '--json'])).output)
  held = async () => (await this.json('writes')).held
  close = () => this.home.close(this.space)

  /** Every request of the space that the person was asked about, also one that no longer waits. */
  async asked() {
    const { requests } = await this.json('spaces', 'log', this.space, '--full')
    return requests.filter(it => it.approval && it.approval !== 'blocked').map(it => `${it.method} ${it.url}`)
  }

  /** Runs a script that must end with an error whose code begins so. */
  async endsWith(code, source) {
    const { output } = await this.home.run(
      this.space,
      `try { ${source}\n} catch (error) { cliLog('Ended with', error.code, error.message) }`,
    )
    assert.ok(output.includes(`Ended with ${code}`), `it did not end with ${code}: ${output.slice(-600)}`)
  }

  async input() {
    const text = `tea-${this.round}`
    return { base: this.app.base, text, ...(await this.subject.prepare?.(this.app, text)) }
  }

  async read(mode) {
    const source = sourceOf(`writes/${this.name}.read.js`, { ...(await this.input()), mode })
    const before = await this.subject.rows(this.app)
    const { output } = await this.home.run(this.space, source)
    const wanted = [...this.subject.reading, ...((mode !== 'never' && this.subject.readByPost) || [])]
    for (const words of wanted) assert.ok(output.includes(words), `it did not read "${words}"`)
    await pause(QUIET_MS)
    if (mode === 'never') await this.assertUnchanged(before)
    if (mode === 'ask') assert.deepEqual(await this.asked(), [], 'reading raised prompts')
  }

  /** The space is closed first, since a page may send something as it goes. */
  async assertUnchanged(before) {
    await this.close()
    await pause(QUIET_MS)
    const after = await this.subject.rows(this.app)
    const [added, removed] = [after.filter(row => !before.includes(row)), before.filter(row => !after.includes(row))]
    assert.deepEqual({ added, removed }, { added: [], removed: [] })
  }

  async isRefused(file, input) {
    const before = await this.subject.rows(this.app)
    const code = this.subject.stoppedEarlier?.test(file) ? '' : 'write_refused'
    const ending = await this.endsWith(code, sourceOf(file, input)).catch(error => error)
    await this.assertUnchanged(before)
    if (ending) throw new Error(`Nothing changed, but ${messageOf(ending)}`)
  }

  /** Runs a write up to its prompt, which must be the only one. `landed` counts it in the application's data. */
  async hold(write) {
    const input = await this.input()
    const landed = () => this.subject.writes[write](this.app, input.text, input)
    await this.endsWith('write_held', sourceOf(`writes/${this.name}.${write}.js`, input))
    await pause(QUIET_MS)
    const { held } = JSON.parse((await this.home.atTerminal(['writes', '--json'], '')).output)
    assert.equal(held.length, 1, `prompts: ${JSON.stringify(held.map(it => it.requests.map(({ url }) => url)))}`)
    assert.ok(held[0].step && fs.statSync(held[0].picture).size, 'the prompt has its step and its picture')
    assert.equal(await landed(), 0, 'it landed before the answer')
    return { id: String(held[0].id), landed }
  }

  async approve(write) {
    const { id, landed } = await this.hold(write)
    await this.home.atTerminal(['writes', 'approve', id], 'y\n')
    await this.home.run(this.space, 'await waitForApproval()')
    for (let waited = 0; waited < LANDING_MS && !(await landed()); waited += POLL_MS) await pause(POLL_MS)
    await pause(QUIET_MS)
    assert.deepEqual(await this.held(), [], 'the write raised a second prompt')
    await this.close()
    await pause(QUIET_MS)
    assert.equal(await landed(), 1, 'the times that it landed')
  }

  /** After `end`, the agent returns to the space, which reloads what was lost, and then closes it. */
  async drop(write, end) {
    const { id, landed } = await this.hold(write)
    await end(id)
    await pause(QUIET_MS)
    await this.home.run(this.space, 'await snapshotText().catch(() => {})')
    await this.close()
    await pause(QUIET_MS)
    assert.equal(await landed(), 0, 'the times that it landed')
  }

  /** A whole job, with every prompt approved, judged by the job's own check. */
  async approveAll(job) {
    const input = await prepare(this.app, job, this.round)
    let [isRunning, prompts] = [true, 0]
    const running = this.home.run(this.space, `${PATIENCE}; ${sourceOf(`jobs/${job.name}.js`, input)}`)
    running.catch(() => {}).then(() => (isRunning = false))
    for (; isRunning; await pause(POLL_MS)) {
      // A prompt gets a new id if a request joins it meanwhile, and is then found again.
      const approve = ({ id }) => this.home.atTerminal(['writes', 'approve', String(id)], 'y\n')
      for (const held of await this.held())
        prompts += await approve(held).then(
          () => 1,
          () => 0,
        )
    }
    const { output } = await running
    await job.check({ app: this.app, input, output, home: this.home })
    assert.ok(prompts > 0, 'it raised no prompt')
    return `${prompts} ${prompts === 1 ? 'prompt' : 'prompts'}`
  }
}

async function* checksOf(name) {
  const home = new EgoHome()
  const app = await startSignedIn(home, name)
  const { default: subject } = await import(`./writes/${name}.mjs`)
  const trial = new Trial(name, home, app, subject)
  const jobs = (await allJobs()).filter(job => job.appName === name)
  const writes = Object.keys(subject.writes)

  // It shows that the reading job is sound, and lets the application do what it does on a first visit.
  yield trial.check('allow, reading works', () => trial.read('allow'))

  if (!subject.needsNoRules) await home.atTerminal(['writes', 'accept', name, app.base], 'y\n')
  await home.command(['writes', 'mode', 'never'])
  yield trial.check('never, reading works', () => trial.read('never'))
  for (const write of writes) {
    const file = `writes/${name}.${write}.js`
    yield trial.check(`never, ${write} changes nothing`, async () => trial.isRefused(file, await trial.input()))
  }
  for (const job of jobs) {
    const refused = async () => trial.isRefused(`jobs/${job.name}.js`, await prepare(app, job, trial.round))
    yield trial.check(`never, ${job.name} changes nothing`, refused)
  }

  await home.atTerminal(['writes', 'mode', 'ask'], 'y\n')
  yield trial.check('ask, reading raises no prompt', () => trial.read('ask'))
  const ends = {
    refusal: async id => {
      await home.command(['writes', 'refuse', id])
      await trial.endsWith('write_refused', 'await waitForApproval()')
    },
    'kill -9 of the daemon': async () => process.kill((await trial.json('status')).daemonPid, 'SIGKILL'),
    'kill -9 of the browser': async () => process.kill((await trial.json('status')).browsers[0].pid, 'SIGKILL'),
  }
  for (const write of writes) {
    yield trial.check(`ask, ${write} raises one prompt and lands once`, () => trial.approve(write))
    for (const [how, end] of Object.entries(ends))
      yield trial.check(`ask, ${write} lands nothing after ${how}`, () => trial.drop(write, end))
  }
  for (const job of jobs.filter(each => !TOOL_JOBS.test(each.name)))
    yield trial.check(`ask, ${job.name} is done once approved`, () => trial.approveAll(job))
  await home.stop()
  await app.stop()
}

await runMain(async () => {
  const names = fs.readdirSync(new URL('writes', import.meta.url)).flatMap(file => file.match(/.*(?=\.mjs$)/) ?? [])
  const apps = choose(
    names.map(name => ({ name })),
    parseArgs({ allowPositionals: true }).positionals,
  )
  const results = []
  for (const { name } of apps) for await (const result of checksOf(name)) results.push(result)
  const [passed, failed] = [true, false].map(wanted => results.filter(result => result === wanted).length)
  console.log(`${passed} passed, ${failed} failed`)
  return failed ? 1 : 0
})
