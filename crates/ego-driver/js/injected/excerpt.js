// Chooses the part of a large page that a snapshot of its viewport needs. Every box is measured, since any element,
// however deep in what is scrolled away, may be placed on screen.

import { flatChildren, labelsOf, scopesIn, selfAndAncestors, shadowOf } from './dom.js'
import { hoverControls } from './hover-controls.js'

/** Below this, capturing the whole page costs less. */
const LEAST_ELEMENTS = 1200
/** Rows just off screen show that those on it are rows of a list. */
export const VIEW_MARGIN = 100
const SMALL_SUBTREE = 60
const MOST_CONTROLS = 60

/** Thrown where only a capture of the whole page would be true. */
export class NeedsCapture extends Error {}

/** @typedef {{styles: string[], attributes: string[], controls: string, indivisible: string, lists: string, frameId: string}} ExcerptParams */

export class Excerpt {
  /** With their ancestors. @type {Set<Element>} */
  kept = new Set()
  /** Kept with all that is in them. @type {Set<Element>} */
  whole = new Set()
  /** @type {(Document | Element | ShadowRoot)[]} */
  scopes = []
  /** Elements that may hold a closed shadow root, one for each custom tag. @type {Map<unknown, Element>} */
  suspects = new Map()
  members = [Element, Node]
    .flatMap(kind => Object.keys(kind.prototype))
    .filter(name => name !== 'id' && name !== 'role')
  right = innerWidth + VIEW_MARGIN
  bottom = innerHeight + VIEW_MARGIN

  /** @param {ExcerptParams} params */
  constructor({ controls, indivisible, lists }) {
    const count = document.getElementsByTagName('*').length
    if (count < LEAST_ELEMENTS) throw new NeedsCapture()
    this.indivisible = indivisible
    this.addScope(document)
    this.visit(document.documentElement)
    if (this.kept.size > count / 3) throw new NeedsCapture()
    for (const root of [document.documentElement, document.body]) if (root) this.kept.add(root)
    for (const control of hoverControls(this.scopes)) this.keepWhole(control)
    const namesakes = this.query(controls)
    this.hasAllControls = namesakes.length <= MOST_CONTROLS
    if (this.hasAllControls) for (const control of namesakes) this.keepWhole(control)
    for (const element of this.kept) for (const related of relatedTo(element)) if (related) this.keepWhole(related)
    for (const list of [...this.kept].flatMap(element => closedListsOf(element, lists))) this.keepWhole(list)
  }

  /** @param {Document | Element | ShadowRoot} scope */
  addScope(scope) {
    // A field named `matches` replaces `form.matches`.
    for (const form of scope.querySelectorAll('form'))
      if (this.members.some(name => Object.hasOwn(form, name))) throw new NeedsCapture()
    this.scopes.push(scope)
  }

  /** @param {string} selector */
  query(selector) {
    return this.scopes.flatMap(scope => [...scope.querySelectorAll(selector)])
  }

  /** @param {DOMRect} box */
  isNear({ x, y, width, height }) {
    return y < this.bottom && y + height > -VIEW_MARGIN && x < this.right && x + width > -VIEW_MARGIN
  }

  /** @param {Element} element @returns {boolean} Whether it is kept. */
  visit(element) {
    const drawn = isDrawn(element)
    if (!drawn && getComputedStyle(element).display !== 'contents') {
      if (element.firstElementChild || shadowOf(element))
        for (const scope of scopesIn(element).slice(1)) this.addScope(scope)
      return false
    }
    const { localName: tag, shadowRoot } = element
    if (shadowRoot) this.addScope(shadowRoot)
    else if (tag.includes('-')) this.suspects.set(tag, element)
    else if (tag === 'div' && !element.firstChild) this.suspects.set(element, element)
    const isNear = drawn && this.isNear(element.getBoundingClientRect())
    let isKept = isNear
    if (tag === 'slot') {
      for (const child of flatChildren(element)) if (child instanceof Element && this.visit(child)) isKept = true
    } else {
      for (let child = (shadowRoot ?? element).firstElementChild; child; child = nextElement.call(child))
        if (this.visit(child)) isKept = true
    }
    if (isKept) this.kept.add(element)
    if (isNear && (!element.getElementsByTagName('*')[SMALL_SUBTREE] || element.matches(this.indivisible)))
      this.whole.add(element)
    return isKept
  }

  /** @param {Element} element */
  keepWhole(element) {
    this.whole.add(element)
    for (const each of selfAndAncestors(element)) this.kept.add(each)
  }
}

const nextElement = /** @type {(this: Element) => Element | null} */ (
  Object.getOwnPropertyDescriptor(Element.prototype, 'nextElementSibling')?.get
)
const UNLESS_DEFERRED = { contentVisibilityAuto: true }

/** @param {Element} element */
export const isDrawn = element => element.checkVisibility(UNLESS_DEFERRED)

/** The hidden lists that may hold the options of a control. @param {Element} element @param {string} lists */
function closedListsOf(element, lists) {
  const boxes = [...(element.ariaControlsElements ?? []), nextElement.call(element)].filter(box => box !== null)
  return boxes.filter(box => Element.prototype.matches.call(box, lists) && !Element.prototype.checkVisibility.call(box))
}

/** What labels or heads the element, and what it labels. @param {Element} element @returns {(Element | null | undefined)[]} */
function relatedTo(element) {
  return [
    ...(element.ariaLabelledByElements ?? []),
    ...labelsOf(element),
    element instanceof HTMLLabelElement ? element.control : null,
    element.matches('fieldset, table') ? element.querySelector(':scope > :is(legend, caption)') : null,
    ...(element.hasAttribute('aria-rowcount') ? element.querySelectorAll('th, [role=columnheader]') : []),
  ]
}
