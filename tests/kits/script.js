// The one script for every kit. It runs in `ego-browser run` with `job` declared, and prints what happened as JSON.
const { url, labels, values, file, popups, steps, timeout } = job
const options = { timeout }
const target = name => `text=${labels[name]}`
const fill = name => fillInput(target(name), values[name], options)
const choose = name => selectOption(target(name), values[name], options)
const tick = name => check(target(name), options)

const STEPS = {
  text: fill,
  number: fill,
  select: choose,
  long: choose,
  multi: choose,
  autocomplete: choose,
  checkbox: tick,
  switch: tick,
  radio: tick,
  slider: fill,
  date: fill,
  upload: name => uploadFile(target(name), file, options),
  table: () => readTable('text=Orders', options),
  async dialog() {
    await click('text=Delete draft', options)
    await click('text=Delete', options)
  },
  async menu() {
    await click('text=Actions', options)
    await click('text=Archive', options)
  },
  async toast() {
    await click('text=Send invite', options)
    if (!(await waitForElement('text=Invite sent', options))) throw new Error('waitForElement gave false')
  },
  submit: () => click('text=Save profile', options),
  snapshot: () => snapshotText(),
}

await gotoAndWait(url)
if (!(await waitForElement('text=Save profile', { timeout: 30 }))) throw new Error(`${url} did not render.`)

const outcome = { results: {} }
for (const step of steps) {
  try {
    outcome.results[step] = await STEPS[step](step)
  } catch (error) {
    outcome.failure = { step, message: error.message }
    break
  }
}
cliLog(JSON.stringify({ ...outcome, ...(await js(`observe(${JSON.stringify(popups)})`)) }))
