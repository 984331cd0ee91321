// The elements that the driver holds between calls.

import { selfAndAncestors } from './dom.js'
import { blocked } from './refusal.js'
/** @import { AreInside, Handle, HeldElements } from './protocol.js' */

const MAX_HELD_LISTS = 1000

/** @type {Map<number, Element[]>} */
const heldLists = new Map()
let lastList = 0

/** @param {Element[]} elements @returns {Handle} */
export function hold(elements) {
  heldLists.set(++lastList, elements)
  heldLists.delete(lastList - MAX_HELD_LISTS)
  return [lastList, 0]
}

/** @param {Handle} handle */
export function heldElement([list, index]) {
  const element = heldLists.get(list)?.[index]
  if (!element) throw blocked('detached')
  return element
}

/** @param {HeldElements} args */
export const heldElements = ({ handles }) => handles.map(heldElement)

/** @param {AreInside} args */
export function areInside({ handles, containers }) {
  const around = new Set(containers.map(heldElement))
  return handles.map(handle => selfAndAncestors(heldElement(handle)).some(each => around.has(each)))
}
