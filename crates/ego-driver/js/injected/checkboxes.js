// Checkboxes, radio buttons and switches.

import { clickTargetsOf, controlFor } from './controls.js'
import { closestDeep, elementAt, encloses, is, queryDeep, selfAndAncestors } from './dom.js'
import { hold } from './handles.js'
import { unsuitable } from './refusal.js'
import { boxOf, isClippedAway, isShown } from './shown.js'
import { isRendered } from './visibility.js'

const CHECKABLE =
  'input:is([type=checkbox], [type=radio]), [aria-checked], [aria-pressed], [role=checkbox], [role=switch], [role=radio]'
/** A box with its words is no taller than this. */
const TALLEST_BOX_ROW = 100

/** @param {Element} element */
export function readChecked(element) {
  const box = boxFor(element)
  if (!box) throw unsuitable('is not a checkbox, radio button or switch, and does not hold exactly one. Use click.')
  const state = stateOf(box)
  return {
    ownBox: hold([box]),
    pressable: hold([pressableFor(box) ?? element]),
    checked: state === 'mixed' ? null : state === 'true',
    radio: is(box, '[type=radio], [role=radio], [role=menuitemradio]') || box.localName.endsWith('-radio'),
  }
}

/** The box that the element is, labels, holds, lies in or stands beside. @param {Element} element */
function boxFor(element) {
  const found = controlFor(element, CHECKABLE) ?? soleBoxIn(element) ?? closestDeep(element, CHECKABLE)
  if (found) return found
  const around = selfAndAncestors(element).slice(0, 4)
  // A custom element may keep its role and state where only the browser sees them.
  const custom = around.find(each => /-(checkbox|switch|radio)$/.test(each.localName))
  if (custom || is(element, 'a, button, input, select, textarea')) return custom
  const texts = (/** @type {Element} */ each) => (each.textContent ?? '').trim()
  return around
    .filter(each => isRowOfOneBox(each) && (!texts(element) || texts(each) === texts(element)))
    .map(soleBoxIn)
    .find(Boolean)
}

/** A widget may keep a second, silent box for the form's sake. @param {Element} element */
function soleBoxIn(element) {
  const boxes = queryDeep(element, CHECKABLE)
  const outermost = boxes.filter(box => !boxes.some(other => other !== box && encloses(other, box)))
  const spoken = outermost.length > 1 ? outermost.filter(box => box.ariaHidden !== 'true') : outermost
  return spoken.length === 1 ? spoken[0] : undefined
}

/** @param {Element} element */
const isRowOfOneBox = element =>
  !is(element, 'html, body, form') && boxOf(element).height <= TALLEST_BOX_ROW && !!soleBoxIn(element)

/** @param {Element} box @returns {string} */
function stateOf(box) {
  if (box instanceof HTMLInputElement) return box.indeterminate ? 'mixed' : String(box.checked)
  const stated = box.ariaChecked ?? box.ariaPressed
  if (stated) return stated
  const inner = queryDeep(box, CHECKABLE)[0]
  return inner ? stateOf(inner) : String(is(box, ':state(checked), [checked]'))
}

/** What a person presses: the box or its label, or else the drawing that lies over it or in its place. @param {Element} box */
function pressableFor(box) {
  const [, ...others] = clickTargetsOf(box)
  if (others.some(isShown)) return box
  const wrappers = selfAndAncestors(box).slice(1, 4).filter(isRowOfOneBox)
  const { x, y, width, height } = boxOf(box)
  if (isRendered(box) && width > 1 && x + scrollX >= 0 && !isClippedAway(box)) {
    const hit = elementAt({ x: x + width / 2, y: y + height / 2 })
    const isDrawing = hit && !encloses(box, hit) && wrappers.some(wrapper => encloses(wrapper, hit))
    return isDrawing ? hit : box
  }
  const drawing = [box.nextElementSibling, box.previousElementSibling].find(
    each =>
      each &&
      wrappers.length &&
      isShown(each) &&
      !is(each, 'a, input, select, textarea') &&
      !(is(each, 'button') && each.textContent?.trim()),
  )
  return drawing ?? wrappers.find(isShown) ?? (isRendered(box) ? box : undefined)
}
