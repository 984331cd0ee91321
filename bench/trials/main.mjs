// Sets up one model-run trial, waits for the model to end it, then checks and counts. See docs/trials.md.
// Usage: EGO_BROWSER=PROGRAM node bench/trials/main.mjs TOOL GOALS.mjs FOLDER
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { startApp } from '../../scripts/lib/apps.mjs'
import { UsageError, defer, runMain } from '../../scripts/lib/cleanup.mjs'
import { TOOLS } from './tools.mjs'

/** @type {(folder: string, env: Record<string, string>) => string} */
const roundScript = (folder, env) => `#!/usr/bin/env bash
# Usage: round GOAL < commands. Runs the commands, and logs them with their output.
${Object.entries(env)
  .map(([name, value]) => `export ${name}='${value}'`)
  .join('\n')}
export PATH='${folder}/bin':$PATH
log='${folder}'/rounds/$1.$(date +%s%N)
cat > "$log.in"
cd '${folder}' && bash "$log.in" > "$log.out" 2>&1 < /dev/null
status=$?; cat "$log.out"; exit $status
`

await runMain(async () => {
  const [tool, goalsFile, given] = process.argv.slice(2)
  if (!given || !Object.hasOwn(TOOLS, tool))
    throw new UsageError(`Give a tool (${Object.keys(TOOLS).join(', ')}), a module of goals and a new folder.`)
  /** @type {import('./goals.mjs').Goal[]} */
  const allGoals = (await import(pathToFileURL(goalsFile).href)).default
  const goals = allGoals.filter(goal => !goal.oursOnly || tool === 'ego-browser')
  const folder = path.resolve(given)
  const inFolder = (/** @type {string[]} */ ...parts) => path.join(folder, ...parts)
  for (const name of ['bin', 'rounds', 'answers']) fs.mkdirSync(inFolder(name), { recursive: true })
  const { program, skill, stop, env } = TOOLS[tool]()
  fs.cpSync(new URL(skill, import.meta.url), inFolder('skill'), {
    recursive: true,
    filter: file => path.basename(file) !== 'learnings',
  })
  fs.symlinkSync(program, inFolder('bin', tool))
  fs.writeFileSync(inFolder('round'), roundScript(folder, env), { mode: 0o755 })
  defer(() => spawnSync(program, stop, { cwd: folder, env: { ...process.env, ...env } }))

  /** @type {Record<string, import('./goals.mjs').App>} */
  const apps = {}
  for (const { app, start = startApp } of goals) apps[app] ??= await start(app)
  const sheet = goals.map(({ app, text }, index) => {
    const { base, signIn } = apps[app]
    const login = signIn ? `, sign in at ${signIn.path} with ${Object.values(signIn.fields).join(' / ')}` : ''
    return `## Goal ${index + 1} (${app} at ${base}${login})\n\n${text}\n`
  })
  fs.writeFileSync(inFolder('goals.md'), sheet.join('\n'))
  console.error(`Ready. Give the model ${inFolder('goals.md')}, and create ${inFolder('done')} when it has finished.`)
  while (!fs.existsSync(inFolder('done'))) await pause(500)

  console.log('| Goal | Met | Rounds | Tokens |\n|---|---|---|---|')
  for (const [index, goal] of goals.entries()) {
    const logs = fs.readdirSync(inFolder('rounds')).filter(name => name.startsWith(`${index + 1}.`))
    const tokens = logs.reduce((sum, name) => sum + countTokens(fs.readFileSync(inFolder('rounds', name), 'utf8')), 0)
    const answerFile = inFolder('answers', String(index + 1))
    const answer = fs.existsSync(answerFile) ? fs.readFileSync(answerFile, 'utf8').trim() : ''
    const met = await Promise.resolve()
      .then(() => goal.isMet(apps[goal.app], answer))
      .catch(() => false)
    console.log(`| ${index + 1} (${goal.app}) | ${met ? 'yes' : 'no'} | ${logs.length / 2} | ${tokens} |`)
  }
  return 0
})
