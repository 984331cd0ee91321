// The jobs of checks/ and jobs/, and how one is run.
import fs from 'node:fs'
import { startApp } from '../../scripts/lib/apps.mjs'
import { messageOf, scratchFolder } from '../../scripts/lib/cleanup.mjs'

const here = file => new URL(file, import.meta.url)

export async function allJobs() {
  const jobs = []
  for (const file of fs.readdirSync(here('checks'))) {
    const { default: checks } = await import(here(`checks/${file}`))
    for (const [name, steps] of Object.entries(checks)) jobs.push({ name, appName: file.replace('.mjs', ''), ...steps })
  }
  return jobs
}

/** A heredoc's source, with `job` declared. */
export const sourceOf = (file, job) => `const job = ${JSON.stringify(job)}; ${fs.readFileSync(here(file), 'utf8')}`

/** Runs a heredoc in a space of its own. */
export async function runHeredoc(home, space, file, job) {
  try {
    return await home.run(space, sourceOf(file, job))
  } finally {
    await home.close(space).catch(error => console.error(`Could not close "${space}": ${messageOf(error)}`))
  }
}

/** Resets the job's data, and gives what its heredoc finds in `job`. */
export const prepare = async (app, job, round) => ({
  base: app.base,
  ...(await job.prepare({ app, round, scratch: scratchFolder() })),
})

export async function startSignedIn(home, name) {
  const app = await startApp(name)
  if (app.signIn) await runHeredoc(home, `sign in to ${name}`, 'sign-in.js', { base: app.base, ...app.signIn })
  return app
}
