// Checks that a ref into a list or a table still means the same row.

import { collapse, selfAndAncestors, shadowOf } from './dom.js'
import { Refused } from './refusal.js'
/** @import { RowCheck } from './protocol.js' */

/** A row that now shows other data is not the row that a ref was given for. @param {Element} element @param {RowCheck} check */
export function checkRow(element, { levelsUp, marks }) {
  const row = selfAndAncestors(element)[levelsUp] ?? element
  const missing = new Set(marks.map(collapse))
  const visit = (/** @type {Node} */ node) => {
    if (node instanceof Text) missing.delete(collapse(node.data))
    if (!(node instanceof Element) || !missing.size) return
    for (const name of node.getAttributeNames()) missing.delete(collapse(node.getAttribute(name) ?? ''))
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : []
    for (const child of [...node.childNodes, ...(shadowOf(node)?.childNodes ?? []), ...slotted]) visit(child)
  }
  visit(row)
  if (missing.size) throw new Refused({ stale: `its row no longer shows ${JSON.stringify([...missing][0])}` })
}
