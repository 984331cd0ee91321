// Rows of small fields that hold one value together, such as a one-time code.

import { TEXT_FIELD } from './controls.js'
import { is, queryDeep, selfAndAncestors } from './dom.js'
import { isRendered } from './visibility.js'

/** How many elements around a box are searched for the others. */
const GROUP_LEVELS = 4
/** A wider field is no box for one character. */
const WIDEST_BOX = 80

/** The row of small fields that the field is in. @param {Element} field */
export function rowOfBoxes(field) {
  const isBox = (/** @type {HTMLInputElement} */ input) =>
    (input.maxLength > 0 && input.maxLength <= 6) || input.offsetWidth <= WIDEST_BOX
  if (!(field instanceof HTMLInputElement) || !isBox(field)) return []
  const { top, height } = field.getBoundingClientRect()
  const isInRow = (/** @type {Element} */ other) => Math.abs(other.getBoundingClientRect().top - top) < height / 2
  /** @type {HTMLInputElement[]} */
  let boxes = []
  for (const around of selfAndAncestors(field).slice(1, GROUP_LEVELS + 1)) {
    const inputs = /** @type {HTMLInputElement[]} */ (queryDeep(around, TEXT_FIELD)).filter(isRendered).filter(isInRow)
    if (is(around, 'tr, [role=row]') || !inputs.every(isBox)) break
    boxes = inputs
  }
  return boxes.length > 1 ? boxes : []
}

/** @param {Element} field */
export function boxesFrom(field) {
  const row = rowOfBoxes(field)
  return row.slice(row.findIndex(box => box === field))
}

/** @param {HTMLInputElement[]} boxes */
export const codeIn = boxes => (boxes.length ? boxes.map(box => box.value).join('') : null)

/** The first box of a code that fills the element. @param {Element} element */
export function firstBoxIn(element) {
  const inputs = queryDeep(element, TEXT_FIELD).filter(isRendered)
  return inputs.length > 1 && boxesFrom(inputs[0]).length === inputs.length ? inputs[0] : undefined
}

/** The share of each box, if the value fills them exactly. @param {Element} first @param {string} value */
export function splitOverBoxes(first, value) {
  const boxes = boxesFrom(first)
  let rest = value.replace(/[\s()-]/g, '')
  const shares = boxes.map(box => {
    const length = Math.max(box.maxLength, 1)
    const share = rest.slice(0, length)
    rest = rest.slice(length)
    return /** @type {[Element, string]} */ ([box, share.length === length ? share : ''])
  })
  return boxes.length && !rest && shares.every(([, share]) => share) ? shares : undefined
}
