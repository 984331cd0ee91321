// The script waits for its word of success, as the skill teaches. An error toast comes and goes meanwhile, and the round mentions it.
const { spawn } = await import('node:child_process')
const space = JSON.stringify(`toast ${process.pid}`)
const round = script =>
  new Promise(done => {
    const child = spawn(process.env.EGO_BROWSER, ['run'])
    let output = ''
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', text => {
        output += text
      })
    child.on('close', () => done(output)).stdin.end(`await useOrCreateTaskSpace(${space})\n${script}`)
  })
const output = await round(`await openOrReuseTab('${base}index.html'); await click('text=Save')
  await waitForElement('text=Changes stored', { timeout: 3.5 })`)
await round(`await closeTaskSpace(${space})`)
assert.match(output, /quota reached/, `the round printed only: ${output}`)
