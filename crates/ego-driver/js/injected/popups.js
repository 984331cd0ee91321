// The popups that a field opens: layers over the page that were not there before it was used.

import { CONTROLS } from './controls.js'
import { encloses, focusedElement, is, queryDeep, selfAndAncestors } from './dom.js'
import { finiteAnimations } from './motion.js'
import { nextFrame } from './timers.js'
import { isRendered } from './visibility.js'

/** A smaller layer is an icon, a floating label or a tooltip. */
const SMALLEST_POPUP = 60
/** A popup that has not begun to close by then is staying. */
const CLOSE_START_TIMEOUT_MS = 120
const CLOSE_TIMEOUT_MS = 800

/** The layers that were drawn before, and whether each could be seen. @type {Map<Element, boolean>} */
let layersBefore = new Map()

/** @param {Element} element */
const isOpaque = element => element.checkVisibility({ opacityProperty: true })

/** @param {Element} element */
export const isFloating = element => /absolute|fixed/.test(getComputedStyle(element).position)

/** @param {Element} field */
function layersBeside(field) {
  const isLarge = (/** @type {Element} */ element) =>
    Math.min(element.scrollWidth, element.scrollHeight) >= SMALLEST_POPUP
  const floating = queryDeep(document, ':not(form)').filter(each => each.checkVisibility() && isFloating(each))
  return floating.filter(layer => isLarge(layer) && isRendered(layer) && !encloses(layer, field))
}

/** @param {Element} field @param {(layer: Element) => boolean} isOwn Picks out what the field has opened already. */
export function noteLayers(field, isOwn) {
  const others = layersBeside(field).filter(layer => !isOwn(layer))
  layersBefore = new Map(others.map(layer => [layer, isOpaque(layer)]))
}

/** Those that are only beginning to fade in count too. @param {Element} field */
export function popupsOf(field) {
  const isNew = (/** @type {Element} */ layer) =>
    !layersBefore.has(layer) || (!layersBefore.get(layer) && isOpaque(layer))
  const fresh = layersBeside(field).filter(isNew)
  return fresh.filter(layer => !fresh.some(other => other !== layer && encloses(other, layer)))
}

/** A message or a spinner is no popup of the field's. @param {Element} field */
const openPopups = field =>
  popupsOf(field).filter(
    popup => isOpaque(popup) && !is(popup, '[role=alert], [role=status]') && queryDeep(popup, '*').length > 8,
  )

/** @param {Element} field @param {number} startTimeout */
async function awaitClosing(field, startTimeout) {
  const began = performance.now()
  for (let popups; (popups = openPopups(field)).length; await nextFrame()) {
    const isFading = popups.some(popup => Number(getComputedStyle(popup).opacity) < 1)
    const isClosing = isFading || finiteAnimations(document).length > 0
    if (performance.now() - began > (isClosing ? CLOSE_TIMEOUT_MS : startTimeout)) return false
  }
  return true
}

/** A press without a click, on the box that holds the field and its neighbours. @param {Element} field */
function pressBeside(field) {
  const holdsOthers = (/** @type {Element} */ box) =>
    is(box, 'form, dialog, [role=dialog], body') ||
    (box.clientHeight > field.clientHeight * 3 && box.querySelectorAll(CONTROLS).length > 2)
  const box = selfAndAncestors(field).slice(1).find(holdsOthers)
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup']) {
    box?.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true, pointerType: 'mouse', isPrimary: true }))
  }
}

/**
 * Closes the popups of a field that has lost the focus. If that fails, it focuses where Escape is heard, and gives false.
 * @param {Element} field
 */
export async function closePopups(field) {
  if (await awaitClosing(field, CLOSE_START_TIMEOUT_MS)) return true
  pressBeside(field)
  if (await awaitClosing(field, 2 * CLOSE_START_TIMEOUT_MS)) return true
  if (!openPopups(field).some(popup => encloses(popup, focusedElement()))) /** @type {HTMLElement} */ (field).focus()
  return false
}
