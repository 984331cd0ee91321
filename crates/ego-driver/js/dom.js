// The flat tree, as a person sees it: through slots and shadow roots.

/** Closed roots that the driver has shown us, by host. @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap()

// A form's fields hide its own members: <input name="matches"> replaces `form.matches`. So we ask the prototypes.

/** @param {Element} element @param {string} selector */
const is = (element, selector) => Element.prototype.matches.call(element, selector)

/** @param {Element} element */
const shadowOf = element => element.shadowRoot ?? closedRoots.get(element)

/** @param {Node} node */
function learnRoots(node) {
  for (let root = node.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    if (root.mode === 'closed') closedRoots.set(root.host, root)
  }
}

/** @param {Element} element @returns {Element | null} */
function flatParent(element) {
  const parent = Reflect.get(Node.prototype, 'parentNode', element)
  if (parent instanceof ShadowRoot) return parent.host
  if (!(parent instanceof Element)) return null
  const closed = closedRoots.get(parent)
  if (!closed) return element.assignedSlot ?? parent
  return [...closed.querySelectorAll('slot')].find(slot => slot.assignedElements().includes(element)) ?? parent
}

/** The element, then its ancestors. @param {Element | null} element */
function lineage(element) {
  const line = []
  for (; element; element = flatParent(element)) line.push(element)
  return line
}

/** @param {Element} element @param {string} selector */
const closestDeep = (element, selector) => lineage(element).find(ancestor => is(ancestor, selector))

/** @param {Element} outer @param {Element | null} inner */
const encloses = (outer, inner) => lineage(inner).includes(outer)

/** The scope, and every shadow root in it. @param {Document | Element} scope */
function scopesIn(scope) {
  /** @type {(Document | Element | ShadowRoot)[]} */
  const scopes = [scope]
  for (const each of scopes) {
    const walker = document.createTreeWalker(each, NodeFilter.SHOW_ELEMENT)
    for (let node = each instanceof Element ? each : walker.nextNode(); node; node = walker.nextNode()) {
      const root = shadowOf(/** @type {Element} */ (node))
      if (root) scopes.push(root)
    }
  }
  return scopes
}

/** @param {Document | Element} scope @param {string} selector */
const queryDeep = (scope, selector) => scopesIn(scope).flatMap(each => [...each.querySelectorAll(selector)])

/** @param {(scope: Document | ShadowRoot) => Element | null} pick */
function innermost(pick) {
  let found = pick(document)
  for (let root; found && (root = shadowOf(found));) {
    const inner = pick(root)
    if (!inner || inner === found) break
    found = inner
  }
  return found
}

/** @typedef {{x: number, y: number}} Point */

/** @param {Point} point */
const elementAt = ({ x, y }) => innermost(scope => scope.elementFromPoint(x, y))

const focusedElement = () => innermost(scope => scope.activeElement)

/** The boxes that the element, or else its content, takes up. @param {Element} element @returns {DOMRect[]} */
function boxesOf(element) {
  const solid = (/** @type {DOMRectList} */ rects) => [...rects].filter(rect => rect.width > 0 && rect.height > 0)
  const own = solid(element.getClientRects())
  if (own.length) return own
  const { display, overflow } = getComputedStyle(element)
  if (display === 'none' || (display !== 'contents' && overflow !== 'visible')) return []
  if (element instanceof SVGGraphicsElement) {
    // A level or upright line has a box with no area.
    const { x, y, width, height } = element.getBoundingClientRect()
    return width + height > 0 ? [new DOMRect(x - 1, y - 1, width + 2, height + 2)] : []
  }
  if (element instanceof HTMLSlotElement && element.assignedNodes().length)
    return element.assignedNodes().flatMap(node => solid(rangeOver(node).getClientRects()))
  const content = document.createRange()
  content.selectNodeContents(shadowOf(element) ?? element)
  return solid(content.getClientRects())
}

/** @param {Node} node */
function rangeOver(node) {
  const range = document.createRange()
  range.selectNode(node)
  return range
}

/** @param {Element} element */
function isShown(element) {
  const rendered =
    element.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === 'contents'
  return rendered && boxesOf(element).length > 0
}

/** @param {string} text */
const collapse = text => text.replace(/[\s\p{Cc}]+/gu, ' ').trim()

/** @param {Element} element */
const textOf = element => collapse(element instanceof HTMLElement ? element.innerText : (element.textContent ?? ''))

/** @param {Element} element @returns {Element[]} */
const labelsOf = element => (is(element, 'form') ? [] : [...(/** @type {HTMLInputElement} */ (element).labels ?? [])])

/** @param {Element} element */
const isDisabled = element =>
  !!closestDeep(element, ':is(button, input, select, textarea, option):disabled') ||
  closestDeep(element, '[aria-disabled]')?.getAttribute('aria-disabled') === 'true'

/** A few words that tell the element from others, and never its value. @param {Element} element */
function describe(element) {
  const attribute = (/** @type {string} */ name) => collapse(element.getAttribute(name) ?? '')
  const mark = attribute('id') ? `#${attribute('id')}` : attribute('class') && `.${attribute('class').split(' ')[0]}`
  const speaks = !is(element, 'html, body, select, textarea') && element.querySelectorAll('*').length < 200
  const words =
    attribute('aria-label') ||
    labelsOf(element).map(textOf)[0] ||
    (speaks && textOf(element)) ||
    attribute('placeholder') ||
    attribute('title') ||
    attribute('alt')
  const shortened = words.length > 50 ? `${words.slice(0, 50)}…` : words
  return element.localName + mark.slice(0, 40) + (words && ` ${JSON.stringify(shortened)}`)
}

/** Why a step will not go on. The driver turns it into an error. */
class Refusal {
  /** @param {object} reason */
  constructor(reason) {
    this.reason = reason
  }
}

/** @param {string} obstacle @param {string} [by] */
const blocked = (obstacle, by) => new Refusal({ blocked: { obstacle, by } })

/** @param {string} reason */
const unsuitable = reason => new Refusal({ unsuitable: reason })

/**
 * The element itself if it matches; else the control of its label; else the only match inside it.
 * @param {Element} element @param {string} selector
 */
function controlFor(element, selector) {
  if (is(element, selector)) return element
  const labelled = /** @type {HTMLLabelElement | undefined} */ (closestDeep(element, 'label'))?.control
  if (labelled?.matches(selector)) return labelled
  const inside = queryDeep(element, selector)
  const outermost = inside.filter(each => !inside.some(other => other !== each && encloses(other, each)))
  const shown = outermost.filter(isShown)
  const [only, second] = shown.length ? shown : outermost
  return second ? undefined : only
}
