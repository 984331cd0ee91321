// The flat tree, as a person sees it: through slots and shadow roots.

/** @import { Point } from './protocol.js' */

/** Closed roots that the driver has shown us, by host. @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap()

// A form's fields hide its own members: <input name="matches"> replaces `form.matches`. So we ask the prototypes.

/** @param {Element} element @param {string} selector */
export const is = (element, selector) => Element.prototype.matches.call(element, selector)

/** @param {Element} element */
export const shadowOf = element => element.shadowRoot ?? closedRoots.get(element)

/** @param {Node} node */
export function learnRoots(node) {
  for (let root = node.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    if (root.mode === 'closed') closedRoots.set(root.host, root)
  }
}

/** @param {Element} element @returns {Element | null} */
export function flatParent(element) {
  const parent = Reflect.get(Node.prototype, 'parentNode', element)
  if (parent instanceof ShadowRoot) return parent.host
  if (!(parent instanceof Element)) return null
  const closed = closedRoots.get(parent)
  if (!closed) return element.assignedSlot ?? parent
  return [...closed.querySelectorAll('slot')].find(slot => slot.assignedElements().includes(element)) ?? parent
}

/** @param {Element} element @returns {Iterable<Node>} */
export function flatChildren(element) {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : []
  return slotted.length ? slotted : (element.shadowRoot ?? element).childNodes
}

/** The element, then its ancestors. @param {Element | null} element */
export function selfAndAncestors(element) {
  const line = []
  for (; element; element = flatParent(element)) line.push(element)
  return line
}

/** @param {Element} element @param {string} selector */
export const closestDeep = (element, selector) => selfAndAncestors(element).find(ancestor => is(ancestor, selector))

/** @param {Element} outer @param {Element | null} inner */
export const encloses = (outer, inner) => selfAndAncestors(inner).includes(outer)

/** The scope, and every shadow root in it. @param {Document | Element} scope */
export function scopesIn(scope) {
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
export const queryDeep = (scope, selector) => scopesIn(scope).flatMap(each => [...each.querySelectorAll(selector)])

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

/** @param {Point} point */
export const elementAt = ({ x, y }) => innermost(scope => scope.elementFromPoint(x, y))

export const focusedElement = () => innermost(scope => scope.activeElement)

/** @param {Node} node */
export function rangeOver(node) {
  const range = document.createRange()
  range.selectNode(node)
  return range
}

/** @param {string} text */
export const collapse = text => text.replace(/[\s\p{Cc}]+/gu, ' ').trim()

/** @param {Element} element */
export const textOf = element =>
  collapse(element instanceof HTMLElement ? element.innerText : (element.textContent ?? ''))

/** @param {Element} element @returns {Element[]} */
export const labelsOf = element =>
  is(element, 'form') ? [] : [...(/** @type {HTMLInputElement} */ (element).labels ?? [])]

/** @param {Element} element */
export const isFloating = element => /absolute|fixed/.test(getComputedStyle(element).position)

/** @param {Element} element */
export function announceChange(element) {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
  element.dispatchEvent(new Event('change', { bubbles: true }))
}
