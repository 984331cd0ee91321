// Usage: EGO_BROWSER=PROGRAM node tests/apps/run.mjs [--times N] [NAME…]
import { parseArgs } from 'node:util'
import { choose, repetitions } from '../../scripts/lib/arguments.mjs'
import { messageOf, runMain } from '../../scripts/lib/cleanup.mjs'
import { EgoHome } from '../../scripts/lib/ego-home.mjs'
import { allJobs, prepare, runHeredoc, startSignedIn } from './jobs.mjs'

async function runJob(home, app, job, round) {
  const input = await prepare(app, job, round)
  const { output, ms } = await runHeredoc(home, `${job.name} ${round}`, `jobs/${job.name}.js`, input)
  await job.check({ app, input, output, home })
  return ms
}

await runMain(async () => {
  const options = { times: { type: 'string', default: '1' } }
  const { values, positionals } = parseArgs({ options, allowPositionals: true })
  const times = repetitions(values.times)
  const jobs = choose(await allJobs(), positionals)
  const home = new EgoHome()
  const apps = {}
  let failed = 0
  for (const job of jobs) {
    for (let round = 1; round <= times; round++) {
      const label = times > 1 ? `${job.name} ${round}/${times}` : job.name
      try {
        const ms = await runJob(home, await (apps[job.appName] ??= startSignedIn(home, job.appName)), job, round)
        console.log(`PASS ${label} (${(ms / 1000).toFixed(1)} s)`)
      } catch (error) {
        failed++
        console.log(`FAIL ${label}: ${messageOf(error).slice(0, 2500).replaceAll('\n', '\n  ')}`)
      }
    }
  }
  console.log(`${jobs.length * times - failed} passed, ${failed} failed`)
  return failed ? 1 : 0
})
