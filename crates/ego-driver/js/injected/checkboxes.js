// Checkboxes, radio buttons and switches.

import { clickTargetsOf, controlFor } from './controls.js'
import { closestDeep, elementAt, encloses, is, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { describe } from './describe.js'
import { dataState, drawnState, knobState, soleToggleIn, wordPairIn } from './drawn-toggles.js'
import { hold } from './handles.js'
import { groupOf } from './list-widget.js'
import { finiteAnimations } from './motion.js'
import { unsuitable } from './refusal.js'
import { watchValue } from './reported.js'
import { TICK, boxOf, isClippedAway, isShown } from './shown.js'
import { follow } from './successors.js'
import { nextFrame } from './timers.js'
import { isRendered } from './visibility.js'

const CHECKABLE =
  'input:is([type=checkbox], [type=radio]), [aria-checked], [aria-pressed], [role=checkbox], [role=switch], [role=radio]'
const OPTION_OF_SEVERAL = '[aria-multiselectable=true] [role=option][aria-selected]'
/** A box with its words is no taller than this. */
const TALLEST_BOX_ROW = 100

/** @type {Record<string, string>} */
const STATE_NAMES = { true: 'checked', false: 'unchecked', mixed: 'mixed' }
/** How long a drawing may take to come to rest. */
const REST_TIMEOUT_MS = 1000

/** @param {Element} element */
export async function readChecked(element) {
  const marked = boxFor(element) ?? closestDeep(element, OPTION_OF_SEVERAL)
  if (!marked || !marked.checkVisibility() || !is(marked, 'input, [aria-checked]')) await awaitRest(marked ?? element)
  const box = marked ?? drawnBoxFor(element)
  if (!box) throw unsuitable('is not a checkbox, radio button or switch, and does not hold exactly one. Use click.')
  const stateNow = (/** @type {Element} */ present) => (marked ? stateOf(present) : String(drawnState(present)))
  const state = stateNow(box)
  if (state === 'null') throw unsuitable('is a switch that does not show clearly whether it is on. Use click.')
  const radio = is(box, '[type=radio], [role=radio], [role=menuitemradio]') || box.localName.endsWith('-radio')
  watchBox(box, radio, stateNow)
  const drawn = wordPairIn(box)?.[state === 'true' ? 'off' : 'on'] ?? box
  return {
    ownBox: hold([box]),
    pressable: hold([marked ? (pressableFor(box) ?? element) : drawn]),
    checked: state === 'mixed' ? null : state === 'true',
    radio,
  }
}

/** Has the driver told if the page changes the box later. @param {Element} box @param {boolean} isRadio @param {(box: Element) => string} stateNow */
function watchBox(box, isRadio, stateNow) {
  const present = follow(box)
  const rowOf = (/** @type {Element} */ each) => rowsAround(each).find(row => wordsIn(row)) ?? each
  const words = wordsIn(rowOf(box))
  // A page may give the box, or its place, to another record.
  const was = STATE_NAMES[stateNow(box)]
  const read = () => {
    const now = present()
    // A knob that is on its way shows no state.
    return now.isConnected && wordsIn(rowOf(now)).includes(words) ? (STATE_NAMES[stateNow(now)] ?? was) : undefined
  }
  const scope = follow(isRadio ? groupOf(box) : (rowsAround(box).findLast(isRowOfOneBox) ?? rowOf(box)))
  const label = describe(describe(box).includes('"') && is(box, CHECKABLE) ? box : rowOf(box))
  const rest = is(box, 'input, [aria-checked]') ? undefined : () => awaitRest(present())
  watchValue(box, { was, read, scope, label, rest })
}

/** The words that stay the same whatever the state. @param {Element} row */
const wordsIn = row =>
  textOf(row)
    .replace(TICK, '')
    .replace(/\b((turn|switch) )?(on|off)\b|\b(en|dis)abled?\b/gi, '')
    .trim()

/** The boxes around an element that are low enough to be one box with its words. @param {Element} element */
const rowsAround = element =>
  selfAndAncestors(element)
    .slice(0, 4)
    .filter(each => !is(each, 'html, body, form') && boxOf(each).height <= TALLEST_BOX_ROW)

/** A knob that is still sliding shows the old state. @param {Element} element */
async function awaitRest(element) {
  const row = rowsAround(element).at(-1)
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode())
  const isInRow = (/** @type {Animation} */ { effect }) =>
    !!row && encloses(row, /** @type {KeyframeEffect} */ (effect).target)
  const until = performance.now() + REST_TIMEOUT_MS
  while (element.isConnected && finiteAnimations(root).some(isInRow) && performance.now() < until) await nextFrame()
}

/** The drawing of a box that the element is, holds, labels or heads the row of. @param {Element} element */
function drawnBoxFor(element) {
  const labelled = /** @type {HTMLLabelElement | undefined} */ (closestDeep(element, 'label'))?.control
  const wordsOf = (/** @type {Element} */ each) => textOf(each).replace(TICK, '').trim()
  const rows = rowsAround(labelled ?? element)
  const isOwn = (/** @type {Element} */ row) =>
    row === rows[0] || (!!wordsOf(element) && wordsOf(row).startsWith(wordsOf(element))) || !wordsOf(row)
  return rows
    .filter(isOwn)
    .map(row => soleToggleIn(row))
    .find(Boolean)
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
  const knobIn = (/** @type {Element} */ scope) => {
    const track = soleToggleIn(scope, knobState)
    return track && knobState(track)
  }
  if (box instanceof HTMLInputElement) {
    // A page that draws its own switch may never tick the input that it has hidden.
    const row = box.checkVisibility() ? undefined : rowsAround(box).slice(1).find(isRowOfOneBox)
    const drawn = row && box.checked === box.defaultChecked ? knobIn(row) : undefined
    return box.indeterminate ? 'mixed' : String(drawn ?? box.checked)
  }
  const stated = box.ariaChecked ?? box.ariaPressed ?? (is(box, OPTION_OF_SEVERAL) ? box.ariaSelected : null)
  if (stated) return stated
  const inner = queryDeep(box, CHECKABLE)[0]
  if (inner) return stateOf(inner)
  const drawn = is(box, ':state(checked), [checked]') || (dataState(box) ?? knobIn(box))
  return String(drawn === undefined ? false : drawn)
}

/** What a person presses: the box or its label, or else the drawing that lies over it or in its place. @param {Element} box */
function pressableFor(box) {
  const [, ...others] = clickTargetsOf(box)
  if (others.some(other => isShown(other) && (isRendered(box) || is(other, 'label')))) return box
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
