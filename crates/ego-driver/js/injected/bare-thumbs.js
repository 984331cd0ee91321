// Sliders with no role and no input: an empty tab stop that a script places on its track by a percentage.

import { is, queryDeep, selfAndAncestors } from './dom.js'
import { isRendered } from './visibility.js'

export const BARE_THUMB = '[tabindex="0"]:empty:not([role], input):is([style*="left:"], [style*="bottom:"])[style*="%"]'
/** How many boxes around a thumb may hold the number that shows its value. */
const READOUT_LEVELS = 4
const NUMBER = /-?\d+(,\d{3})*(\.\d+)?/g

/** The numbers that stood near the thumb before it was moved. @type {{element: Element, numbers: number[]}[]} */
let nearby = []
/** The one of them that was seen to follow the thumb. @type {{element: Element, index: number} | undefined} */
let readout

/** @param {Element} element */
function numbersIn(element) {
  const text = element instanceof HTMLInputElement ? element.value : (element.textContent ?? '')
  return (text.match(NUMBER) ?? []).map(number => Number(number.replaceAll(',', '')))
}

/** @param {Element} thumb */
export function noteNumbersNear(thumb) {
  const boxes = selfAndAncestors(thumb).slice(0, READOUT_LEVELS)
  const leaves = queryDeep(boxes.findLast(box => !is(box, 'html')) ?? thumb, ':not(:has(*))').filter(isRendered)
  nearby = leaves.map(element => ({ element, numbers: numbersIn(element) }))
  readout = undefined
}

/** The value that the page shows for the thumb. Nothing until a number near it has changed. */
export function shownValue() {
  for (const { element, numbers } of readout ? [] : nearby) {
    const index = numbersIn(element).findIndex((number, at) => number !== numbers[at])
    if (index >= 0) readout ??= { element, index }
  }
  return readout && numbersIn(readout.element)[readout.index]
}

/** In percent of its track. @param {Element} thumb */
export function positionOf(thumb) {
  const { left, bottom } = /** @type {HTMLElement} */ (thumb).style
  return parseFloat([left, bottom].find(offset => offset.endsWith('%')) ?? '')
}

/** @param {Element} thumb */
export const isPlacedFromBottom = thumb => /** @type {HTMLElement} */ (thumb).style.bottom.endsWith('%')
