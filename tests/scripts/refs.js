const LIST = `<!doctype html><ul id="list"></ul><script>
  const erased = []
  let people = ['Alice', 'Bruno', 'Chen', 'Dara']
  function draw() {
    while (list.children.length > people.length) list.lastChild.remove()
    people.forEach((name, index) => {
      if (!list.children[index]) list.insertAdjacentHTML('beforeend', '<li><span></span> <button>Delete</button></li>')
      list.children[index].firstChild.textContent = name
      list.children[index].lastChild.onclick = () => { erased.push(...people.splice(index, 1)); draw() }
    })
  }
  draw()
</script>`
const deleteRefs = async () => (await snapshot()).refs.filter(item => item.name === 'Delete')

test('a ref never reaches the next record of a recycled row', async () => {
  await openHtml(LIST)
  const [alice, bruno] = await deleteRefs()
  await click(`@${alice.ref}`)
  for (const stale of [alice, bruno]) await assert.rejects(click(`@${stale.ref}`), /Unknown ref.*no longer shows/)
  await snapshotText()
  await assert.rejects(click(`@${alice.ref}`), /Unknown ref/)
  await click(`loc=${bruno.loc}`)
  assert.deepEqual(await js('erased'), ['Alice', 'Bruno'])
})

const REDRAW = `<script>
  const hits = []
  onclick = ({ target }) => hits.push(target.parentElement.textContent)
  const redraw = (from = '', to = '') => { app.innerHTML = app.innerHTML.replace(from, to) }
</script>`

test('a ref follows its control through redraws', async () => {
  const rows = '<ul><li>Alice <button>Drop</button><li>Bruno <button>Drop</button><li>Chen <button>Drop</button></ul>'
  await openHtml(`<div id="app"><h1>Team</h1>${rows}<p><button>Pay</button></div>${REDRAW}`)
  const [, bruno, , pay] = (await snapshot()).refs
  await js('redraw()')
  await click(`@${pay.ref}`)
  await js('redraw(/<li>Alice.*?<.li>/, "")')
  await click(`@${bruno.ref}`)
  await click(`@${pay.ref}`)
  assert.deepEqual(await js('hits'), ['Pay', 'Bruno Drop', 'Pay'])
})

test('a ref never falls over to a look-alike', async () => {
  const pay = '<button>Pay</button>'
  for (const [html, from, to] of [
    [`<h1>Invoice 7</h1>${pay}`, '7', '8'],
    [`${pay}<p>Due from Alice`, 'Alice', 'Bruno'],
    [`<input aria-label="Payee" value="Alice">${pay}`, 'Alice', 'Bruno'],
    [`<form data-id="a7">${pay}</form>`, 'a7', 'a8'],
    [`<ul><li>Alice ${pay}</ul>`, 'Alice', 'Bruno'],
    [`<ul><li>Alice ${pay}<li>Chen ${pay}</ul>`, 'Alice', 'Bruno'],
    [`<table><tr><td>Payee<td>Alice</table>${pay}`, 'Alice', 'Bruno'],
    [pay + pay, pay, ''],
    [pay, pay, pay + pay],
  ]) {
    await openHtml(`<div id="app">${html}</div>${REDRAW}`)
    const ref = refOf(await snapshotText(), 'button "Pay"')
    await js(`redraw('${from}', '${to}')`)
    await assert.rejects(click(ref), { code: 'unknown_ref', kind: 'permanent' }, html)
    assert.deepEqual(await js('hits'), [])
  }
})

test('a ref outlives a change of its own caption, and is its backend node id', async () => {
  await openHtml(
    '<button onclick="textContent = `Count ${++count}`">Count 0</button><button>Reset</button><script>let count = 0</script>',
  )
  const [{ ref, backendNodeId }] = (await snapshot()).refs
  await click(`@${ref}`)
  await click(`@${ref}`)
  assert.equal(await js('count'), 2)
  assert.equal((await cdp('DOM.describeNode', { backendNodeId })).node.localName, 'button')
})

test('only the latest snapshot counts, and find narrows only what is printed', async () => {
  await openHtml(
    '<button>Near</button><div style="height:300vh"></div><button onclick="document.title = `far`">Far</button>',
  )
  const far = refOf(await snapshotText(), 'Far')
  assert.doesNotMatch(await snapshotText({ scope: 'only_within_viewport' }), /Far/)
  await assert.rejects(click(far), /Unknown ref.*did not show/)
  await snapshotText({ find: 'Near' })
  await click(far)
  assert.equal(await js('document.title'), 'far')
})

test('a ref belongs to its tab', async () => {
  const first = await openHtml('<button onclick="document.title = `first`">One</button>')
  const ref = refOf(await snapshotText(), 'One')
  await openHtml('<p>Nothing</p>')
  await assert.rejects(click(ref), /Unknown ref/)
  await click(ref, { tab: first })
  assert.equal(await js('document.title', first.targetId), 'first')
})
