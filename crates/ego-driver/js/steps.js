// The one entry point: finds the subject of a request, and runs a named step on it.

const MAX_HELD_LISTS = 1000

/** A list of elements that the driver holds, and a place in it. @typedef {[number, number]} Handle */

/** @type {Map<number, Element[]>} */
const heldLists = new Map()
let lastList = 0

/** @param {Element[]} elements @returns {Handle} */
function hold(elements) {
  heldLists.set(++lastList, elements)
  heldLists.delete(lastList - MAX_HELD_LISTS)
  return [lastList, 0]
}

/** @param {Handle} handle */
function held([list, index]) {
  const element = heldLists.get(list)?.[index]
  if (!element) throw blocked('detached')
  return element
}

/** @typedef {{css?: string, xpath?: string, text?: string}} Query */

/** @param {Query} query @returns {Element[]} */
function queryAll({ css, xpath = '', text }) {
  if (text !== undefined) return soleExactMatch(text)
  try {
    if (css !== undefined) return queryDeep(document, css)
    const found = document.evaluate(xpath, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE)
    const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index))
    return [...new Set(nodes.flatMap(node => (node instanceof Element ? node : (node?.parentElement ?? []))))]
  } catch {
    throw new Refusal({
      invalid:
        css === undefined
          ? 'not an XPath that gives elements'
          : 'not CSS. For text use text=…, for a role loc=role:button[name="…"]',
    })
  }
}

/** A row that now shows other data is not the row that a ref was given for. @param {Element} element @param {{levelsUp: number, marks: string[]}} record */
function checkRecord(element, { levelsUp, marks }) {
  const row = lineage(element)[levelsUp] ?? element
  const missing = new Set(marks.map(collapse))
  const visit = (/** @type {Node} */ node) => {
    if (node instanceof Text) missing.delete(collapse(node.data))
    if (!(node instanceof Element) || !missing.size) return
    for (const name of node.getAttributeNames()) missing.delete(collapse(node.getAttribute(name) ?? ''))
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : []
    for (const child of [...node.childNodes, ...(shadowOf(node)?.childNodes ?? []), ...slotted]) visit(child)
  }
  visit(row)
  if (missing.size) throw new Refusal({ stale: `its row no longer shows ${JSON.stringify([...missing][0])}` })
}

/** Steps on one element. @type {Record<string, (element: Element, args: any) => unknown>} */
const elementSteps = {
  none: () => null,
  shown: element => element.isConnected && isUsable(element),
  async aim(element, args) {
    const { point, surface } = await findPoint(element, args)
    if (args.record) checkRecord(element, args.record)
    if (args.guard === 'press') watchDrag()
    const next = {
      click: () => clickGuard(element, surface, point, args),
      hover: () => hoverGuard(surface),
      press: () => pressGuard(surface),
    }
    if (args.guard) arm(next[/** @type {keyof typeof next} */ (args.guard)](), element)
    return withView(point)
  },
  async aimThroughFrame(frame, args) {
    const point = await findPointThroughFrame(frame, args)
    if (args.guard) arm(bystanderGuard(), frame)
    return withView(point)
  },
  centre: (element, args) => withView(centreOf(element, args)),
  outOfFrame: (frame, { inner }) => withView(outOfFrame(frame, inner)),
  corners(element) {
    if (!isShown(element)) throw blocked('hidden')
    element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })
    const { left, top, right, bottom } = element.getBoundingClientRect()
    return [withView({ x: left, y: top }), withView({ x: right, y: bottom })]
  },
  dispatchKey(element, { type, init }) {
    watchChanges(element)
    if (element instanceof HTMLElement) element.focus()
    element.dispatchEvent(new KeyboardEvent(type, { ...init, bubbles: true, cancelable: true, composed: true }))
  },
  focus(element) {
    const field = fieldFor(element)
    if (element.matches('html, body') && !isEditable(element)) return
    if (isDisabled(field ?? element)) throw blocked('disabled')
    if (!field && !isShown(element)) throw blocked('hidden')
    if (encloses(field ?? element, focusedElement())) return
    takeFocus(field ?? element)
    // A field that gets the focus from a script has its caret at the start.
    if (field) getSelection()?.modify('move', 'forward', 'documentboundary')
  },
  refocus(field) {
    takeFocus(field)
    arm(textGuard(field), field)
  },
  connected: element => element.isConnected,
  announceEdit: field => void field.dispatchEvent(new Event('change', { bubbles: true })),
  checkDestination,
  prepareFill,
  readBack,
  paste,
  pasteText,
  readEditor,
  selectNative,
  holdWidget,
  readWidget,
  standingOf,
  isChosen,
  readChecked,
  findFileInput,
  giveFiles,
  scrollPaneTo,
}

/** Steps on the document. @type {Record<string, (args: any) => unknown>} */
const documentSteps = {
  extract,
  describePoint(point) {
    const hit = inViewport(point) && elementAt(point)
    watchChanges(hit || null)
    return [hit ? describe(hit) : null, innerWidth, innerHeight]
  },
  areInside({ handles, containers }) {
    const around = new Set(containers.map(held))
    return handles.map((/** @type {Handle} */ handle) => lineage(held(handle)).some(each => around.has(each)))
  },
  middleOfView: () => ({ x: innerWidth / 2, y: innerHeight / 2 }),
  holdBody: () => hold([document.body ?? document.documentElement]),
  readDrag: () => ({ native: !!drag.start && !drag.start.defaultPrevented, dropped: drag.dropped }),
  elements: ({ handles }) => handles.map(held),
  disarm,
  conclude,
  readFocus,
  watchDrag,
  nextFrame,
  twoFrames,
  awaitScrollEnd,
  nextTask,
  awaitStillness,
  scrollMainPane,
  readPageInfo,
  takeAlerts,
  survey,
  layOutDeferred,
  transcribeViewport,
  fetchAsPage,
  drawMarks,
}

/**
 * @typedef {object} Order
 * @property {string} step
 * @property {any} args
 * @property {Handle} [handle] The subject, if the driver holds it.
 * @property {Query} [query] Else a query: the step runs if it has one match.
 * @property {{levelsUp: number, marks: string[]}} [record]
 * @property {boolean} [loose] The subject need not be in the document.
 * @property {boolean} [bare] Give the step's result as it is, for results that hold nodes.
 */

/** @param {Order} request @param {Node} [node] The subject, if the driver found it in a capture. */
async function serve({ step, args, handle, query, record, bare, loose }, node) {
  let label
  try {
    if (!handle && !query && !node) {
      const value = await documentSteps[step](args)
      return bare ? value : { value }
    }
    if (node) {
      learnRoots(node)
      const element =
        node instanceof Element ? node : (node.parentElement ?? /** @type {ShadowRoot} */ (node.parentNode)?.host)
      if (!element || !(loose || element.isConnected))
        throw new Refusal({ stale: 'its element was removed from the page' })
      if (record) checkRecord(element, record)
      handle = hold([element])
    } else if (query) {
      const matches = queryAll(query)
      const [list] = matches.length ? hold(matches) : [0]
      if (matches.length !== 1 || step === 'matches') return { matches: { list, shown: matches.map(isUsable) } }
      handle = [list, 0]
    }
    const element = held(/** @type {Handle} */ (handle))
    label = describe(element)
    return { handle, label, value: await elementSteps[step](element, { ...args, record }) }
  } catch (error) {
    if (error instanceof Refusal) return { label, refusal: error.reason }
    throw error
  }
}

function install() {
  Reflect.set(globalThis, Symbol.for('ego'), serve)
  listen()
  trackMotion()
  navigation?.addEventListener('navigate', ({ downloadRequest }) => downloadRequest !== null && report('download'))
}

install()
