// The object API: spaces, labels, navigation, reading and waits. Its input is in object-input.js.

async function open(html) {
  const task = await taskSpace(space)
  const page = task.page('p1')
  const url = await serveHtml(html)
  await page.goto(url)
  return { task, page, url }
}

test('a task has labelled Pages, and the flat helpers work on the one used last', async () => {
  const task = await taskSpace(space)
  const [first, listed] = [task.page('p1'), (await listTaskSpaces()).find(each => each.name === space)]
  assert.deepEqual([task.spaceId, task.id, task.name, task.ownership], [listed.id, listed.id, space, 'agent'])
  const { targetId } = await currentTab()
  assert.deepEqual({ ...first }, { label: 'p1', spaceId: task.id, openedBy: 'agent', targetId })
  assert.equal(await first.url(), 'about:blank')

  const second = await task.newPage()
  await Promise.all([first.goto('data:text/html,<title>One</title>'), second.goto('data:text/html,<title>Two</title>')])
  assert.deepEqual([second.label, await second.title(), await js('document.title')], ['p2', 'Two', 'Two'])
  assert.deepEqual([(await first.info()).title, await js('document.title')], ['One', 'One'])

  await second.close()
  await assert.rejects(second.title(), { code: 'page_not_found', message: /"p2" was closed.*Its Pages are p1\./ })
  await assert.rejects(task.page('p9').click('a'), { message: /"p9" does not exist/ })
  const third = await task.newPage()
  await newTab()
  assert.deepEqual(
    (await task.pages()).map(page => page.label),
    ['p1', 'p3'],
  )
  const tabs = await task.tabs()
  assert.deepEqual(
    tabs.map(tab => `${tab.label} ${tab.openedBy} ${tab.active}`),
    ['p1 agent false', 'p3 agent false', 'undefined agent true'],
  )
  assert.equal(await tabs[0].page.title(), 'One')
  await assert.rejects(task.adopt(tabs[2].page, { as: 'p2' }), /has been used/)
  assert.equal((await task.adopt(tabs[2].page, { as: 'notes' })).label, 'notes')
  await assert.rejects(task.release('notes'), /The agent opened "notes"/)
  assert.equal((await task.cdp('Target.getTargets')).targetInfos.length, 3)
  await assert.rejects(task.cdp('Page.reload'), /use page\.cdp/)
  await assert.rejects(task.cdp('Browser.close'), { code: 'refused' })

  await assert.rejects(task.finish(), { name: 'TypeError', message: /missing argument `keep`/ })
  await assert.rejects(task.finish({ keep: ['p2'] }), { code: 'page_not_found' })
  assert.deepEqual(await task.finish({ keep: [third.label] }), {
    spaceId: task.id,
    closedSpace: false,
    keptManagedLabels: ['p3'],
    closedManagedLabels: ['p1', 'notes'],
    preservedUnmanagedCount: 0,
  })
  // What was left for the person is theirs, so a later task does not close it.
  const [left] = await task.tabs()
  assert.deepEqual([left.label, left.openedBy, left.targetId], [undefined, 'unknown', third.targetId])
  assert.equal((await task.adopt(left.page)).label, 'p4')
  assert.equal((await task.release('p4')).label, undefined)
  assert.equal((await task.finish({ keep: [] })).preservedUnmanagedCount, 1)
  await left.page.close()
  assert.equal((await task.finish({ keep: 'all' })).closedSpace, true)
  assert.ok((await listTaskSpaces()).every(each => each.name !== space))
})

test('an object keeps to its own space, and a space keeps its profile', async () => {
  const { page } = await open('<title>Here</title>')
  const [{ id: profileId }] = (await profiles()).filter(each => each.isDefault)
  const other = await taskSpace(`${space} other`, { profileId })
  assert.deepEqual([other.profile, await page.title(), await js('location.href')], [profile, 'Here', 'about:blank'])
  assert.equal((await taskSpace(other.id, { profileId: 'absent' })).profile, profile)
  await assert.rejects(taskSpace(`${space} third`, { profileId: 'absent' }), /absent/)
  assert.deepEqual((await other.finish({ keep: [] })).closedManagedLabels, ['p1'])
  assert.equal(await (await claimTaskSpace(page.spaceId)).page('p1').title(), 'Here')
})

test('a hand-off shuts the gate until the space is taken back', async () => {
  const { task, page } = await open('<button onclick="document.title = `Clicked`">Go</button>')
  assert.equal(task.userPage(), undefined)
  assert.equal((await task.handOff({ message: 'Sign in' })).done, true)
  await assert.rejects(page.click('text=Go'), { code: 'handed_off' })
  await assert.rejects(task.waitForControl({ interval: 5, timeout: 10 }), { code: 'timeout' })
  assert.deepEqual([task.ownership, (await taskSpace(space)).message], ['agentDelegatedToUser', 'Sign in'])
  const waiting = task.waitForControl()
  const again = await takeOverTaskSpace(task.id)
  await waiting
  assert.deepEqual([again.taskId, task.ownership, again.userPage().label], [space, 'agent', 'p1'])
  assert.notEqual(await task.userPage().title(), 'Clicked')
})

test('a wrong call is told what to write', async () => {
  const task = await taskSpace(space)
  const page = task.page('p1')
  const usage =
    /unknown option "forced"; the nearest is force\. Usage: page\.click\(target, \{button, clickCount, delay,.*timeout\}\)/
  const error = await assert.rejects(page.click('a', { forced: true }), { message: usage })
  assert.ok(error instanceof TypeError)
  await assert.rejects(taskSpace(space, { profile: 'x' }), { name: 'TypeError', message: /nearest is profileId/ })
  await assert.rejects(page.goto(base, { timeout: -1 }), /number of milliseconds/)
  await assert.rejects(page.title({ tab: 'x' }), /unknown option "tab"/)
  assert.throws(() => task.page(1), /task\.page\('p1'\)/)
  for (const [guess, advice] of [
    [() => page.locator('#save'), `page.click('#save')`],
    [() => page.getByRole('button', { name: 'Save' }), `page.click('loc=role:button[name*="Save"]')`],
    [() => page.getByText("Ada's", { exact: true }), String.raw`page.click('text="Ada\'s"')`],
    [() => page.getByLabel(/^Email/), `page.fill('text=Email', value)`],
    [() => page.route('**/api/*', () => {}), `mockRequests('**/api/*'`],
    [() => page.consoleMessages(), 'Call consoleMessages(…) by itself'],
  ]) {
    const { message } = assert.throws(guess, { name: 'TypeError' })
    assert.ok(message.includes(advice) && !message.includes('\n'), message)
  }
  assert.match(help('page.click'), /^page\.click\(target, .*\n[^]*milliseconds/)
  assert.match(help('page.mouse'), /page\.mouse\.wheel\(dx, dy/)
  // Each member that the table describes is on its object.
  for (const [name, object] of Object.entries({
    task,
    page,
    'page.mouse': page.mouse,
    'page.keyboard': page.keyboard,
  })) {
    for (const [, member] of help(name).matchAll(/^ [\w.]*\.(\w+)/gm))
      assert.notEqual(object[member], undefined, member)
  }
})

test('goto waits as far as it is asked to, and throws if that does not come', async () => {
  const { page, url } = await open('<title>Start</title>')
  const mark = unique()
  const stalled = await serveHtml(`<title>Stalled</title><img src="/_hang?${mark}">`)
  await assert.rejects(page.goto(`${crossBase}_hang`, { timeout: 100 }), /did not answer/)
  assert.equal(await page.url(), url)
  assert.equal((await page.goto(stalled, { waitUntil: 'commit' })).url, stalled)
  await page.waitForLoadState('domcontentloaded')
  await assert.rejects(page.waitForLoadState('load', { timeout: 50 }), {
    code: 'timeout',
    message: /50 ms.*reached load/,
  })
  assert.equal((await page.reload({ waitUntil: 'domcontentloaded' })).loaded, false)
  assert.equal(await page.evaluate('document.readyState'), 'interactive')
  await assert.rejects(page.goto(`${stalled}#end`, { timeout: 200 }), { code: 'timeout' })

  const late = await serveHtml(
    `<script>onload = () => fetch('/_slow?ms=100').then(() => (window.done = true))</script>`,
  )
  await page.goto(late, { waitUntil: 'networkidle', referer: `${crossBase}from?${mark}` })
  assert.equal((await page.cdp('Runtime.evaluate', { expression: 'window.done' })).result.value, true)
  assert.equal((await received(late.split('/').at(-1))).at(-1).headers.referer, `${crossBase}from?${mark}`)
  await page.waitForLoadState('networkidle', { idleMs: 10 })
  await page.goto(url)
  assert.deepEqual([(await page.goBack()).url, (await page.goForward()).url], [late, url])
})

test('a Page is read as text, as a picture and by its own scripts', async () => {
  const { task, page } = await open(`<nav><button>Top</button></nav><table><tr><th>Tea<tr><td>Sencha</table>
    <p style="margin-top:3000px"><button>Bottom</button>`)
  const [seen, whole] = [
    await page.snapshot({ includeActionMarks: true, includeStableLocator: true }),
    await page.snapshot({ scope: 'full_page' }),
  ]
  assert.deepEqual([/"Top"/.test(seen), /"Bottom"/.test(seen), /"Bottom"/.test(whole)], [true, false, true])
  assert.match(await page.snapshot({ find: 'Bottom' }), /button "Bottom"/)
  const part = await page.snapshot({ scope: 'subtree', root: 'nav' })
  assert.deepEqual([/"Top"/.test(part), /Sencha/.test(part)], [true, false])
  await page.click(refOf(whole, 'Bottom'))
  assert.equal(await page.evaluate('document.activeElement.innerText'), 'Bottom')
  await assert.rejects(page.snapshot({ scope: 'subtree' }), /needs a root/)
  assert.deepEqual(await page.readTable('table'), [{ Tea: 'Sencha' }])
  assert.match(await page.readPage(), /Sencha/)

  const sizeOf = async path => {
    assert.ok(path.startsWith(tmp), path)
    const viewer = await task.newPage()
    await viewer.goto(`file://${path}`)
    return viewer.evaluate(() => [document.images[0].naturalWidth, document.images[0].naturalHeight])
  }
  const clip = { x: 0, y: 0, width: 40, height: 30 }
  assert.deepEqual(
    await sizeOf(await page.screenshot({ path: 'a/b/clip.png', clip, scale: 'css', raw: false })),
    [40, 30],
  )
  assert.ok((await sizeOf(await page.screenshot({ path: 'full.png', fullPage: true })))[1] > 3000)

  assert.deepEqual(await page.evaluate(async ({ a, text }) => [a + 1, text], { a: 1, text: '`${"\\' }), [2, '`${"\\'])
  const kinds = [page.evaluate(value => String(value), null), page.evaluate(value => String(value), undefined)]
  assert.deepEqual(await Promise.all(kinds), ['null', 'undefined'])
  assert.deepEqual([await page.evaluate('n => n * 2', 4), await page.evaluate('(() => 7)()')], [8, 7])
  await assert.rejects(
    page.evaluate(() => absent),
    { code: 'page_error', message: /absent is not defined/ },
  )
})

test('fetch gives the whole response, and events are kept apart by Page', async () => {
  const { task, page } = await open('<p>Shop')
  const mark = unique()
  const options = { method: 'POST', headers: { 'x-tea': 'sencha' }, body: 'three', referrerPolicy: 'no-referrer' }
  const echo = await page.fetch(`/_echo?${mark}`, options)
  assert.deepEqual([echo.ok, echo.status, echo.statusText, echo.url], [true, 200, 'OK', `${base}_echo?${mark}`])
  const [got] = await received(mark)
  assert.deepEqual(
    [got.body, got.headers['x-tea'], got.headers.referer, JSON.parse(echo.body).method],
    ['three', 'sencha', undefined, 'POST'],
  )
  const missing = await page.fetch('/_status?code=404')
  assert.deepEqual([missing.ok, missing.status], [false, 404])
  const saved = await page.fetch('/_download?name=a.txt&body=tea', { saveAs: 'out/a.txt' })
  assert.deepEqual([await readFile(saved.savedPath), 'body' in saved], ['tea', false])
  assert.match(saved.headers['content-disposition'], /^attachment/)
  await assert.rejects(page.fetch('/_hang', { timeout: 50 }), { code: 'timeout' })

  const other = await task.newPage()
  await Promise.all([page.evaluate(() => console.log('from one')), other.evaluate(() => console.log('from two'))])
  const logged = async from =>
    (await from.events())
      .filter(event => event.method === 'Runtime.consoleAPICalled')
      .map(event => event.params.args[0].value)
  assert.deepEqual([await logged(page), await logged(page), await logged(other)], [['from one'], [], ['from two']])
})

test('waits end when the page changes, and throw when it does not', async () => {
  const { page, url } = await open('<p id=note hidden>Note</p>')
  const brief = { timeout: 30 }
  const stateAfter = (state, change) => Promise.all([page.waitForSelector('#note', { state }), page.evaluate(change)])
  await page.waitForSelector('#note', { state: 'attached' })
  await assert.rejects(page.waitForSelector('#note', brief), {
    code: 'timeout',
    message: /30 ms: #note is not visible/,
  })
  await stateAfter('visible', 'note.hidden = false')
  await assert.rejects(page.waitForSelector('#note', { state: 'hidden', ...brief }), { code: 'timeout' })
  await stateAfter('hidden', 'note.hidden = true')
  await assert.rejects(page.waitForSelector('#note', { state: 'detached', ...brief }), { code: 'timeout' })
  await assert.rejects(page.waitForSelector('text=Note', { state: 'detached', ...brief }), { code: 'timeout' })
  await stateAfter('detached', 'note.remove()')

  await assert.rejects(page.waitForFunction('window.count > 1', undefined, brief), { code: 'timeout' })
  const counted = page.waitForFunction(least => window.count >= least, 2, { polling: 10 })
  await page.evaluate('window.count = 2')
  assert.equal(await counted, true)

  const matchers = [`${base}orders/7?x=1`, '**/orders/*', /orders\/\d/g, found => found.searchParams.get('x') === '1']
  for (const matcher of matchers) {
    await assert.rejects(page.waitForURL(matcher, brief), { code: 'timeout', message: new RegExp(`URL is ${url}`) })
  }
  const waits = Promise.all(matchers.map(matcher => page.waitForURL(matcher)))
  await page.evaluate(`history.pushState(null, '', '/orders/7?x=1')`)
  assert.deepEqual(
    await waits,
    matchers.map(() => matchers[0]),
  )

  const began = Date.now()
  await page.waitForTimeout(30)
  assert.ok(Date.now() - began >= 29)
})

test('a wait knows a URL that holds a secret, and does not give the secret', async () => {
  const { page } = await open('<input type=password>')
  await page.fill('input', 'Zq81-token')
  await page.evaluate(`history.pushState(null, '', '/in/Zq81-token?password=k9')`)
  const shown = `${base}in/(hidden)?password=(hidden)`
  const exact = `${base}in/Zq81-token?password=k9`
  for (const matcher of [exact, shown, '**/Zq81-*', /=k9$/, found => found.searchParams.get('password') === 'k9'])
    assert.equal(await page.waitForURL(matcher), shown)
})

test('a popup gets the next label, and a wait for it listens from its call', async () => {
  const bill = await serveHtml('<title>Bill</title>')
  const { task, page } = await open(`<a href="${bill}" target=_blank>Bill</a>`)
  const waiting = page.waitForEvent('popup')
  const { popups } = await page.click('text=Bill')
  const popup = await waiting
  assert.deepEqual(popups, [{ label: 'p2', targetId: popup.targetId }])
  assert.deepEqual([popup === task.page('p2'), popup.openedBy, await popup.title()], [true, 'agent', 'Bill'])
  for (const matcher of [bill, found => found.href === bill]) {
    await assert.rejects(page.waitForURL(matcher), { code: 'EGO_URL_OPENED_IN_POPUP', message: /task\.page\("p2"\)/ })
  }
  await assert.rejects(page.waitForEvent('popup', { timeout: 30 }), /Start the wait, then act/)
  await assert.rejects(page.waitForEvent('dialog'), { name: 'TypeError', message: /popup.*download/ })
})

test('a download is saved, cancelled or deleted', async () => {
  const { page } = await open(`<a href="/_download?name=tea.csv&body=sencha" target=_blank>Export</a>
    <a href="/_download?name=slow.csv&body=x&ms=60000">Slow</a>`)
  const begin = async link => (await Promise.all([page.waitForEvent('download'), page.click(link)]))[0]
  const download = await begin('text=Export')
  assert.deepEqual(
    [download.page() === page, download.suggestedFilename(), download.url()],
    [true, 'tea.csv', `${base}_download?name=tea.csv&body=sencha`],
  )
  await download.saveAs('exports/new/tea.csv')
  const path = await download.path()
  assert.deepEqual(
    [await readFile('exports/new/tea.csv'), await readFile(path), await download.failure()],
    ['sencha', 'sencha', null],
  )
  await download.delete()
  await assert.rejects(readFile(path), { code: 'file_not_found' })
  await assert.rejects(download.path(), /was deleted/)

  const slow = await begin('text=Slow')
  await assert.rejects(slow.path({ timeout: 30 }), /still downloading/)
  await slow.cancel()
  assert.match(await slow.failure(), /cancelled/)
  await assert.rejects(slow.saveAs('exports/new/tea.csv'), { code: 'download_failed' })
  assert.equal(await readFile('exports/new/tea.csv'), 'sencha')
})

test('the selector forms work in methods and in flat helpers', async () => {
  const { page } = await open(`<body onclick="window.hit = event.target.closest('[id]').id">
    <button id=lower>save changes</button> <button id=exact>Save changes</button> <button id=longer>Save changes now</button>
    <button id=styled style="text-transform:uppercase">Publish</button> <label>Name <input id=name></label>
    <label>name <input id=other></label> <ul><li id=ada>Ada, <b>admin</b><li id=bo>Bo's<li id=cy>Cy</ul>`)
  for (const [selector, id] of [
    ['css=#longer', 'longer'],
    ['text="Save changes"', 'exact'],
    ["text='save changes'", 'lower'],
    ['text="Publish"', 'styled'],
    ['text="CHANGES NOW"i', 'longer'],
    ['li:has-text("ada, ADMIN")', 'ada'],
    [`p:has-text('Bo'), li:has-text('Bo\\'s')`, 'bo'],
    ['button:text-is("Save changes")', 'exact'],
    ['li >> nth=-1', 'cy'],
    ['li >> nth=-3 >> b', 'ada'],
    ['loc=role:button[name*="ges no"]', 'longer'],
    ["loc=role:button[name='Save changes']", 'exact'],
  ]) {
    for (const press of [page.click.bind(page), click]) {
      await page.evaluate('window.hit = null')
      await press(selector)
      assert.equal(await page.evaluate('hit'), id, selector)
    }
  }
  await page.fill('text="name"', 'Ada')
  assert.deepEqual(await page.evaluate(() => [...document.querySelectorAll('input')].map(field => field.value)), [
    '',
    'Ada',
  ])
  for (const selector of ['text="Save"', 'text="SAVE CHANGES"', 'button:text-is("Save")', 'li >> nth=-4']) {
    await assert.rejects(page.click(selector, { timeout: 0 }), { code: 'not_found' })
  }
})

test(':has-text and :text-is go by the words that a person sees', async () => {
  const { page } = await open(`<body onclick="window.hit = event.target.closest('[id]').id"><ul>
    <li>One <span hidden>Paid</span><span style="visibility:hidden">Paid</span><span style="opacity:0">Paid</span>
    <li>Two <div style="height:0;overflow:hidden">Paid</div><select><option>Due<option>Paid</select>
    <li><details><summary>Three</summary>Paid</details><li id=paid>Four <b style="display:contents">Paid</b></ul>
    <button id=save><b>Sa</b>ve<i hidden>Saving</i></button><p hidden>Later</p>
    <button id=close><span style="position:absolute;clip:rect(0,0,0,0)">Close</span></button>`)
  for (const [selector, id] of [
    ['li:has-text("Paid")', 'paid'],
    ['button:text-is("Save")', 'save'],
    ['button:has-text("Close")', 'close'],
  ]) {
    await page.click(selector)
    assert.equal(await page.evaluate('hit'), id, selector)
  }
  await assert.rejects(page.waitForSelector('button:has-text("Saving")', { timeout: 30 }), { code: 'timeout' })
  await assert.rejects(page.click('li:has-text("Four") b'), { code: 'invalid_selector', message: / >> / })
  await page.waitForSelector('li:has-text("Due")')
  await page.waitForSelector('p:has-text("Later")', { state: 'attached' })
})
