// In an application whose main pane scrolls, a picture of "the whole page" holds that pane's content, or a note says it does not.
const { spawn } = await import('node:child_process'),
  fs = await import('node:fs')
const space = JSON.stringify(`picture ${process.pid}`),
  file = `${tmp}/full.png`
const output = await new Promise(done => {
  const child = spawn(process.env.EGO_BROWSER, ['run'])
  let output = ''
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', text => {
      output += text
    })
  child.on('close', () => done(output)).stdin
    .end(`await useOrCreateTaskSpace(${space}); await openOrReuseTab('${base}index.html')
    await captureScreenshot('${file}', { full: true }); await closeTaskSpace(${space})`)
})
const height = fs.readFileSync(file).readUInt32BE(20)
assert.ok(height > 3000 || /scroll/i.test(output), `the picture is ${height} px of over 3000, and nothing says so`)
