// The working directory holds `root`, which the client names, and files beside it, which must stay out of reach.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, test } from 'node:test'
import { pathToFileURL } from 'node:url'

import { base, connect, ego, eventually } from './client.mjs'

const OUTSIDE = /outside the allowed folders/
const at = file => JSON.stringify(path.resolve(file))
const url = file => pathToFileURL(file).href
const secret = url('secret.html')
fs.writeFileSync('secret.html', '<title>SECRET</title>SECRET')
fs.writeFileSync('secret.js', 'globalThis.leak = "SECRET"')
fs.writeFileSync('root/own.js', 'globalThis.own = "own"')
fs.writeFileSync('root/page.html', `<input type=file><a href="${secret}">Out</a><script src=own.js></script>`)
fs.mkdirSync('root/folder')
fs.symlinkSync(path.resolve('secret.html'), 'root/folder/link.html')
fs.symlinkSync(path.resolve('.'), 'root/up')
fs.symlinkSync(path.resolve('unborn'), 'root/broken')

const roots = [path.resolve('root')]
const { client, run, fails } = await connect({ roots })
after(() => client.close())
const open = `await useOrCreateTaskSpace('files'); await gotoAndWait('${url('root/page.html')}');`

test('files inside the roots work, and so do downloads and screenshots', async () => {
  const printed = await run(`${open}
    cliLog(await writeFile('new/a.txt', 'inside'), await js('own'))
    await uploadFile('input', 'new/a.txt')
    cliLog(await js('document.querySelector("input").files[0].text()'))
    await captureScreenshot(); await captureScreenshot('shot.png')
    await gotoAndWait('${base}_download?name=a.csv&body=saved')
    const { path } = await waitForDownload()
    await uploadFile('input', path)
    cliLog(await readFile(path))`)
  assert.match(printed, /root.new.a\.txt own\ninside\nsaved/)
  assert.ok(fs.existsSync('root/shot.png'))
})

test('no helper reads or writes outside', async () => {
  for (const file of [at('secret.html'), `'../secret.html'`, `'up/secret.html'`, `'folder/link.html'`]) {
    for (const step of [`readFile(${file})`, `writeFile(${file}, '')`, `uploadFile('input', ${file})`]) {
      await fails(`${open} await ${step}`, OUTSIDE)
    }
  }
  for (const step of [
    `writeFile('broken', '')`,
    `writeFile('fresh/../../unborn', '')`,
    `captureScreenshot('../unborn')`,
    `savePdf('up/unborn')`,
    `saveHar('../unborn')`,
    `startRecording('../unborn.mp4')`,
    `stopRecording('../unborn.mp4')`,
    `browserFetch('data:,a', { saveAs: '../unborn' })`,
    `import('../secret.js')`,
    `uploadFile('input', 'folder')`,
    `readFile(${at(path.join(process.env.EGO_BROWSER_HOME, 'spaces.json'))})`,
  ]) {
    await fails(`${open} await ${step}`, OUTSIDE)
  }
  assert.ok(!fs.existsSync('unborn'))
  assert.match(fs.readFileSync('secret.html', 'utf8'), /SECRET/)
})

test('the methods of objects keep to the roots too', async () => {
  const start = `${open} const page = (await taskSpace('files')).page('p1');`
  const [chooser, download] = [
    `(await Promise.all([page.waitForFileChooser(), page.click('input')]))[0]`,
    `(await Promise.all([page.waitForEvent('download'), page.goto('${base}_download?name=b.csv&body=kept')]))[0]`,
  ]
  assert.match(await run(`${start} return readFile(await ${download}.saveAs('b.csv'))`), /^kept/)
  for (const step of [
    `page.goto('${secret}')`,
    `page.setInputFiles('input', '../secret.html')`,
    `${chooser}.setFiles('../secret.html')`,
    `${download}.saveAs('../unborn')`,
    `page.screenshot({ path: '../unborn' })`,
    `page.fetch('data:,a', { saveAs: '../unborn' })`,
  ]) {
    await fails(`${start} await ${step}`, OUTSIDE)
  }
  assert.ok(!fs.existsSync('unborn'))
})

test('no navigation or raw call names a file outside', async () => {
  const steps = [secret, `view-source:${secret}`, url('root/folder/link.html'), 'chrome://version'].flatMap(to => [
    `gotoAndWait('${to}')`,
    `newTab('${to}')`,
    `cdp('Page.navigate', { url: '${to}' })`,
    `cdp('Target.createTarget', { url: '${to}' })`,
  ])
  const files = `files: [${at('secret.html')}]`
  steps.push(
    `gotoUrl('../secret.html')`,
    `cdp('DOM.setFileInputFiles', { ${files}, nodeId: 1 })`,
    `cdp('Input.dispatchDragEvent', { type: 'drop', x: 9, y: 9, data: { items: [], ${files}, dragOperationsMask: 1 } })`,
  )
  for (const step of steps) await fails(`${open} await ${step}`, OUTSIDE)
  await fails(`${open} await cdp('Fetch.disable')`, /cdp refuses/)
  await fails(`${open} await gotoAndWait('${base}_redirect?to=${secret}')`, /ERR_UNSAFE_REDIRECT/)
})

test('a mock works, and neither it nor its removal opens a file outside', async () => {
  const leak = `js(\`new Promise(end => document.body.append(Object.assign(document.createElement('script'), { src: '${url('secret.js')}', onload: end, onerror: end }))).then(() => typeof leak)\`)`
  const steps = `await mockRequests('*', { body: 'leak = 1' }); const mocked = await ${leak}
    const answer = await browserFetch('${base}_echo'); await unmockRequests(); return [answer, mocked, await ${leak}].join()`
  assert.match(await run(`${open} ${steps}`), /^leak = 1,undefined,undefined/)
})

test('a page inside loads nothing from outside', async () => {
  const load = (tag, src) =>
    `await js(\`new Promise(end => document.body.append(Object.assign(document.createElement('${tag}'), { src: '${src}', onload: end, onerror: end })))\`);`
  const look = `for (const tab of await listTabs()) cliLog(await snapshotText({ tab }).catch(error => error.code))`
  assert.match(await run(`${open} ${load('script', url('secret.js'))} return js('typeof leak')`), /^undefined/)
  for (const step of [
    load('iframe', secret),
    load('iframe', 'folder/link.html'),
    `await click('a');`,
    `await click('a', { modifiers: 'Control' });`,
    `await js('document.links[0].target = "_blank"'); await click('a');`,
  ]) {
    assert.doesNotMatch(await run(`${open} ${step} ${look}`), /SECRET/)
  }
  const save = `await js('document.links[0].download = "a"'); await click('a', { modifiers: 'Alt' });`
  await fails(`${open} ${save} await waitForDownload({ timeout: 1 })`, /no download began|failed/)
})

test('modules of the workspace load, and are confined too', async () => {
  const workspace = path.join(process.env.EGO_BROWSER_HOME, 'workspace')
  const module = JSON.stringify(path.join(workspace, 'peek.js'))
  fs.mkdirSync(workspace, { recursive: true })
  fs.writeFileSync(JSON.parse(module), 'export const peek = file => readFile(file)')
  assert.match(await run(`return (await import(${module})).peek('own.js')`), /own/)
  await fails(`await (await import(${module})).peek('../secret.js')`, OUTSIDE)
  await fails(`await writeFile(${module}, '')`, OUTSIDE)
})

test('a tab that the command line sent outside cannot be read', async () => {
  ego('call', 'gotoAndWait', secret, '--space', 'opened before')
  assert.match(ego('call', 'snapshotText', '--space', 'opened before'), /SECRET/)
  const use = `await useOrCreateTaskSpace('opened before');`
  await fails(`${use} await snapshotText()`, OUTSIDE)
  assert.doesNotMatch(
    await run(
      `${use} await gotoAndWait('about:blank'); await goBack().catch(() => {}); return snapshotText().catch(String)`,
    ),
    /SECRET/,
  )
})

test('a script stays confined when its daemon is replaced', async () => {
  const script = `${open} await writeFile('began', '')
    while (!(await readFile('go').catch(() => ''))) await wait(0.02)
    await listTaskSpaces().catch(() => {})
    await useOrCreateTaskSpace('afresh'); await cdp('Page.navigate', { url: '${secret}' })`
  const ended = fails(script, OUTSIDE)
  await eventually(() => fs.existsSync('root/began'))
  process.kill(JSON.parse(ego('status', '--json')).daemonPid, 'SIGKILL')
  fs.writeFileSync('root/go', 'go')
  await ended
})

test('a change of roots counts, and without any the working directory does', async t => {
  roots[0] = path.resolve('root/folder')
  await fails(`await readFile('../own.js')`, OUTSIDE)
  const plain = await connect({ cwd: 'root' })
  t.after(() => plain.client.close())
  assert.match(await plain.run(`return readFile('own.js')`), /own/)
  await plain.fails(`await readFile('../secret.js')`, OUTSIDE)
})

test('a server started where nobody chose has a folder of its own, or those that it is given', async t => {
  const [work, home] = [process.cwd(), process.env.EGO_BROWSER_HOME]
  const read = file => `return readFile(${JSON.stringify(file)})`
  for (const cwd of ['/', work, path.dirname(work), home]) {
    const server = await connect({ cwd, env: { HOME: work } })
    t.after(() => server.client.close())
    await server.fails(read(`${work}/secret.js`), OUTSIDE)
    await server.fails(read(`${home}/spaces.json`), OUTSIDE)
    assert.equal((await server.run(`return writeFile('out.txt', '')`)).trim(), `${home}/files/out.txt`)
  }
  const given = await connect({ cwd: '/', args: ['--root', `${work}/root`] })
  t.after(() => given.client.close())
  assert.match(await given.run(read('own.js')), /own/)
  await given.fails(read('../secret.js'), OUTSIDE)
})

test('site tools run, though the workspace is outside and cannot be written', async () => {
  const learn = `await useOrCreateTaskSpace('learn');`
  const saved = await run(`${learn} await gotoAndWait('${base}skill/terms.html')
    await readPage(); return (await saveSiteTool('terms')).path`)
  const site = path.basename(path.join(saved, '../..'))
  assert.match(await run(`${learn} return runSiteTool('${site}', 'terms')`), /not returnable/)
  await fails(`${learn} await runSiteTool('gitea', 'list_issues', { repo: 'a/b' })`, /does not show Gitea/)
  await fails(`await writeFile(${JSON.stringify(saved.trim())}, '')`, OUTSIDE)
})
