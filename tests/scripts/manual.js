// The calls that ego lite's manual teaches, in its spelling, so that scripts written from it run unchanged.

const PAGE = `<!doctype html><title>Feed</title><input aria-label="Mail"><input type="file"><button class="primary">Submit</button>
  <main></main><script>
  const seen = []
  for (const type of ['click', 'pointerup', 'wheel', 'keydown', 'change']) addEventListener(type, e => seen.push(type))
  const more = () => document.querySelector('main').insertAdjacentHTML('beforeend', '<article style="height:300px"><a href="/a">Post</a></article>'.repeat(8))
  more()
  onscroll = () => document.querySelectorAll('article').length < 24 && more()
</script>`

test('spaces and navigation', async () => {
  const url = await serveHtml(PAGE)
  const task = await useOrCreateTaskSpace(`describe task ${unique()}`)
  assert.ok((await listTaskSpaces()).some(each => each.name === task.name))
  assert.equal(await ensureRealTab(), null)
  const { targetId: tabId } = await openOrReuseTab(url, { wait: true, timeout: 20 })
  assert.equal((await gotoAndWait(url, { timeout: 20, settle: 1 })).loaded, true)
  await newTab(url)
  await switchTab(tabId)
  assert.deepEqual(
    [(await listTabs()).length, (await currentTab()).targetId, (await pageInfo()).title],
    [2, tabId, 'Feed'],
  )
  assert.deepEqual(
    [await completeTaskSpace(task.name), await closeTaskSpace(task.name)],
    [{ done: true }, { done: true }],
  )
})

test('observation, input, waiting and the page', async () => {
  await openHtml(PAGE)
  assert.match(await snapshotText({ scope: 'only_within_viewport' }), /Submit/)
  const text = await snapshotText()
  const [field, button] = [refOf(text, 'Mail'), refOf(text, 'Submit')]
  const picture = await captureScreenshot('result.png')
  assert.ok((await drainEvents()).length > 0)

  await click(button, { label: 'check the login state' })
  await click('button.primary', { label: 'click the submit button' })
  await click([420, 260])
  await hover(field, { label: 'hover to reveal the menu' })
  await dragMouse(
    [
      [400, 200],
      [500, 300],
    ],
    { label: 'drag the card' },
  )
  await fillInput(field, 'user@test.com')
  await typeText('hello world')
  await pressKey('Enter')
  await dispatchKey({ type: 'keyDown', key: 'Shift' })
  await uploadFile('input[type="file"]', picture)
  assert.deepEqual(
    await js(`[...document.querySelectorAll('input')].map(input => input.files?.[0].name ?? input.value)`),
    ['user@test.comhello world', 'result.png'],
  )

  await scrollBy(900)
  await scroll({ dy: 900 })
  const enough = async () => (await js(String.raw`document.querySelectorAll('article').length`)) >= 20
  assert.equal((await scrollToBottomUntil(enough, { step: 900, wait: 1, maxSteps: 20 })).done, true)
  assert.deepEqual([...new Set(await js('seen'))].sort(), ['change', 'click', 'keydown', 'pointerup', 'wheel'])

  await wait(0.01)
  assert.deepEqual([await waitForLoad(), await waitForElement(field), await waitForNetworkIdle()], [true, true, true])
  assert.equal(await httpGet(`${base}_slow?ms=0`), 'ok')
  const data = await js(String.raw`(() => {
    const items = [...document.querySelectorAll('article')]
    return items.map(el => ({ text: el.innerText, links: [...el.querySelectorAll('a')].map(a => a.href) }))
  })()`)
  assert.deepEqual(data[0], { text: 'Post', links: [`${base}a`] })
  assert.ok((await elementEval(field, el => el.getBoundingClientRect())).width > 0)
  assert.match((await cdp('Page.captureScreenshot', { format: 'png' })).data, /^iVBOR/)
  assert.match(help('click'), /click\(target/)
})
