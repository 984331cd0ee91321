// Snapshots held against what Chromium itself says of the same page.

const CONTROLS =
  /^(button|link|checkbox|radio|switch|textbox|searchbox|combobox|slider|spinbutton|option|tab|treeitem|menuitem\w*)$/
const OUR_WORDS = `page nav main header footer aside dialog alert status group region form toolbar tabpanel table treegrid pane iframe
  button link checkbox radiogroup switch textbox searchbox combobox slider spinbutton options tablist treeitem menuitemcheckbox
  listbox clickable draggable checked mixed pressed selected current expanded collapsed ascending descending multiple required
  invalid readonly disabled focused covered scrolls right shows placeholder hidden column blank below`

const plain = text => text.replace(/[\s\p{Cf}\p{Co}]+/gu, ' ').trim()

async function isPainted(backendNodeId) {
  const { object } = await cdp('DOM.resolveNode', { backendNodeId })
  const { result } = await cdp('Runtime.callFunctionOn', {
    objectId: object.objectId,
    functionDeclaration: `function () {
      this.scrollIntoView({ block: 'center' })
      const { x, y, width, height } = this.getBoundingClientRect()
      const isHit = this.contains(this.getRootNode().elementFromPoint(x + width / 2, y + height / 2))
      return isHit && width > 3 && height > 3 && this.checkVisibility({ opacityProperty: true })
    }`,
  })
  return result.value
}

/** Where the tree has no name, a snapshot may borrow one. A control that it leaves out must be one that cannot be seen. */
async function compareWithTree({ refs }) {
  const { nodes } = await cdp('Accessibility.getFullAXTree')
  const ours = new Map(refs.map(ref => [ref.backendNodeId, ref]))
  const outcome = { controls: 0, faults: [] }
  for (const node of nodes.filter(node => !node.ignored && node.backendDOMNodeId && CONTROLS.test(node.role.value))) {
    const [ref, role, name] = [ours.get(node.backendDOMNodeId), node.role.value, plain(node.name?.value ?? '')]
    if (!ref && !(await isPainted(node.backendDOMNodeId))) continue
    outcome.controls++
    if (ref?.role !== role || (name && plain(ref.name) !== name))
      outcome.faults.push(`${role} "${name}" is ${ref?.role} "${ref?.name}"`)
  }
  return outcome
}

/** The locs, by their place among the refs, that do not lead to the element now in that place. */
async function strayLocs(locs) {
  const { refs } = await snapshot()
  const strays = []
  for (const [place, loc] of locs) {
    const found = await snapshot({ root: `loc=${loc}` }).then(({ refs }) => refs[0]?.backendNodeId, String)
    if (found !== refs[place]?.backendNodeId) strays.push(`${loc}: ${found}`)
  }
  return strays
}

/** A word may come more often than it is seen only as part of a name, such as a tooltip. */
async function compareWords({ content }) {
  const counts = words.countWords(await js(`(${words.readTexts})()`), content)
  const lost = counts.filter(words.isLost).map(({ word }) => word)
  const repeated = counts
    .filter(({ word, printed, seen, unseen }) => !OUR_WORDS.includes(word) && printed > seen + unseen)
    .map(({ word }) => word)
  return { words: counts.length, lost, repeated }
}

/** Each lookup of a loc captures the page, so on a large page only `mostLocs` are tried, spread evenly. */
async function audit(url, mostLocs = Infinity) {
  await openOrReuseTab(url, { wait: true })
  const taken = await snapshot()
  const all = taken.refs.map(({ loc }, place) => [place, loc]).filter(([, loc]) => loc)
  const locs = all.filter((_, index) => index % Math.max(Math.ceil(all.length / mostLocs), 1) === 0)
  const outcome = { ...(await compareWords(taken)), strays: await strayLocs(locs), ...(await compareWithTree(taken)) }
  await reload()
  return {
    ...outcome,
    refs: taken.refs.length,
    locs: locs.length,
    strays: [...outcome.strays, ...(await strayLocs(locs))],
  }
}

function assertTrue({ controls, faults, words, lost, repeated, locs, strays }) {
  assert.ok(controls > 10 && words > 10 && locs > 3, 'the page is all but empty')
  assert.ok(faults.length <= controls / 100, faults.join('\n'))
  assert.deepEqual({ lost, repeated, strays }, { lost: [], repeated: [], strays: [] })
}

test('a page with every kind of control', async () => {
  const outcome = await audit(`${base}snapshot/controls.html`)
  assertTrue(outcome)
  assert.equal(outcome.locs, outcome.refs)
})

// Only Node can look for the folder. scripts/test.sh installs it wherever there is apt.
const fs = host === 'nodejs' && (await import('node:fs'))
if (fs && fs.existsSync('/usr/bin/apt-get')) {
  const folders = fs
    .readdirSync('/usr/share/doc')
    .filter(name => name.startsWith('python3'))
    .map(name => `/usr/share/doc/${name}/html`)
  const docs = folders.find(folder => fs.existsSync(`${folder}/library/json.html`))
  for (const [page, mostLocs] of [
    ['library/getpass.html', Infinity],
    ['library/json.html', 5],
    ['index.html', 8],
  ]) {
    test(`Python's ${page}`, async () => {
      assert.ok(docs, 'install python3-doc')
      assertTrue(await audit(`file://${docs}/${page}`, mostLocs))
    })
  }
}
