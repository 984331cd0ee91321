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

test('a ref never falls over to a look-alike', async () => {
  await openHtml('<p id="row"><button onclick="document.title = `clicked`">Pay</button></p>')
  const ref = refOf(await snapshotText(), 'Pay')
  await js('row.innerHTML = row.innerHTML')
  await assert.rejects(click(ref), { code: 'unknown_ref', kind: 'permanent' })
  assert.equal(await js('document.title'), '')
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
