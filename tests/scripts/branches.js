// Branches of one script that work in different spaces at once.

const sleep = ms => new Promise(resolve => setTimeout(resolve, ms))
// Waiting for something that is no promise is invisible to the hosts.
const plainValue = 1
const title = () => js('document.title')

/** Runs the test with two new space names, and closes those spaces afterwards. */
const withNames = body => async () => {
  const names = [`x ${unique()}`, `y ${unique()}`]
  try {
    await body(names)
  } finally {
    for (const name of names) await closeTaskSpace(name).catch(() => {})
  }
}

async function enter(name) {
  await useOrCreateTaskSpace(name)
  await openHtml(`<title>${name}</title><input>`)
}

test(
  'each branch works in the space that it chose',
  withNames(async names => {
    const work = async (name, index) => {
      await enter(name)
      await (index ? wait(0.3) : sleep(100))
      await fillInput('input', name)
      await plainValue
      return Promise.all([title(), js('document.querySelector("input").value')])
    }
    assert.deepEqual(
      await Promise.all(names.map(work)),
      names.map(name => [name, name]),
    )
  }),
)

test(
  'a call after branches in two spaces is refused until a space is chosen',
  withNames(async names => {
    await Promise.all(names.map(enter))
    await assert.rejects(title(), { code: 'ambiguous_space' })
    await switchTaskSpace(names[0])
    assert.equal(await title(), names[0])
  }),
)

test(
  'a branch that chooses nothing stays where it was',
  withNames(async ([first, second]) => {
    await enter(first)
    const entered = enter(second)
    const stays = async () => (await wait(0.3), await sleep(50), title())
    const [seen] = await Promise.all([stays(), entered])
    assert.equal(seen, first)
  }),
)

test(
  'branches that one promise wakes together stay apart',
  withNames(async names => {
    let [waiting, open] = [0]
    const barrier = new Promise(resolve => (open = resolve))
    const work = async name => {
      await enter(name)
      if (++waiting === names.length) open()
      await barrier
      const direct = title()
      await plainValue
      const later = title().catch(error => error.code)
      return [await direct, await later]
    }
    for (const [index, [direct, later]] of (await Promise.all(names.map(work))).entries()) {
      assert.equal(direct, names[index])
      assert.ok([names[index], 'ambiguous_space'].includes(later), later)
    }
  }),
)

test(
  'callbacks of then and of timers keep their branch',
  withNames(async names => {
    const work = name => enter(name).then(() => new Promise(resolve => setTimeout(() => resolve(title()), 200)))
    assert.deepEqual(await Promise.all(names.map(work)), names)
  }),
)

test(
  'a script that switches in turn follows each switch, also one inside a function',
  withNames(async ([first, second]) => {
    await enter(first)
    const earlier = wait(0.2).then(title)
    await enter(second)
    assert.equal(await earlier, first)
    assert.equal(await title(), second)
    await Promise.all([switchTaskSpace(first), switchTaskSpace(first)])
    assert.deepEqual(await Promise.all([title(), title()]), [first, first])
  }),
)

test('parallel calls of openOrReuseTab for one URL open one tab, although it redirects', async () => {
  const url = `${base}_redirect?to=${encodeURIComponent(await serveHtml('<title>One</title>'))}`
  const tabs = await Promise.all([1, 2, 3].map(() => openOrReuseTab(url)))
  assert.deepEqual(tabs.map(tab => tab.reused).sort(), [false, true, true])
  assert.equal((await listTabs()).length, 1)
})
