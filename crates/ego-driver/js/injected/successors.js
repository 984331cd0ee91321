// The element that a page has drawn in the place of another.

import { selfAndAncestors } from './dom.js'

/** @param {ParentNode | null | undefined} parent */
const childrenOf = parent => [...(parent?.children ?? [])]

/** The element while it is in the page, and then the one of its kind that has its id. @template {Element} T @param {T} element @returns {T} */
export function selfOrSuccessor(element) {
  const successor = !element.isConnected && document.getElementById(element.getAttribute('id') ?? '')
  return successor && successor.localName === element.localName
    ? /** @type {T} */ (/** @type {unknown} */ (successor))
    : element
}

/** The same from now on, and where no id helps, the one of its kind that has its place. @param {Element} element */
export function follow(element) {
  const places = selfAndAncestors(element).map(each => ({ each, index: childrenOf(each.parentNode).indexOf(each) }))
  return () => {
    const known = selfOrSuccessor(element)
    if (known.isConnected) return known
    const kept = places.findIndex(({ each }) => each.isConnected)
    /** @type {Element | undefined} */
    let successor = places[kept]?.each
    for (const { index } of places.slice(0, kept).reverse()) successor = childrenOf(successor)[index]
    return successor?.localName === element.localName ? successor : element
  }
}
