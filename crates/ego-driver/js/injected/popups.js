// The popups that a field opens: layers over the page that were not there before it was used.

import { blurWidget } from './blur.js'
import { CONTROLS } from './controls.js'
import { encloses, focusedElement, is, isFloating, queryDeep, selfAndAncestors } from './dom.js'
import { finiteAnimations, isFading } from './motion.js'
import { countFrameRequests, countTimers, nextFrame, pause } from './timers.js'
import { isRendered } from './visibility.js'

/** A smaller layer is an icon, a floating label or a tooltip. */
const SMALLEST_POPUP = 60
/** A popup that has not begun to close by then is staying. */
const CLOSE_START_TIMEOUT_MS = 120
const CLOSE_TIMEOUT_MS = 800
/** How long a timer that the page has set may take to open a popup. */
const LATE_OPENING_MS = 200
/** A transition begins two frames after its popup is put in the page. */
const LATE_OPENING_FRAMES = 3

/** The layers that were drawn before, and whether each could be seen. @type {Map<Element, boolean>} */
let layersBefore = new Map()
/** How much work the page had scheduled when we last knew that none of it could open a popup. */
let scheduled = { timers: 0, frames: 0 }

const noteScheduledWork = () => (scheduled = { timers: countTimers(), frames: countFrameRequests() })

/** @param {Element} element */
const isOpaque = element => element.checkVisibility({ opacityProperty: true })

/** @param {Element} element */
const isOrMayBecomeOpaque = element => isOpaque(element) || isFading(element)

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
  noteScheduledWork()
}

/** Those that are only beginning to fade in count too. @param {Element} field */
export function popupsOf(field) {
  const isNew = (/** @type {Element} */ layer) =>
    !layersBefore.has(layer) || (!layersBefore.get(layer) && isOrMayBecomeOpaque(layer))
  const fresh = layersBeside(field).filter(isNew)
  return fresh.filter(layer => !fresh.some(other => other !== layer && encloses(other, layer)))
}

/** A message or a spinner is no popup of a field's. @param {Element} layer */
export const isPopup = layer =>
  isOrMayBecomeOpaque(layer) && !is(layer, '[role=alert], [role=status]') && queryDeep(layer, '*').length > 8

/** @param {Element} field */
const openPopups = field => popupsOf(field).filter(isPopup)

/** @param {Element} field @param {number} startTimeout */
async function awaitClosing(field, startTimeout) {
  const began = performance.now()
  for (let popups, frames = 0; (popups = openPopups(field)).length; frames++) {
    const isDimmed = popups.some(popup => Number(getComputedStyle(popup).opacity) < 1)
    const isClosing = isDimmed || finiteAnimations(document).length > 0
    const isOverdue = performance.now() - began > (isClosing ? CLOSE_TIMEOUT_MS : startTimeout)
    if (isOverdue && frames >= LATE_OPENING_FRAMES) return false
    await nextFrame()
  }
  return true
}

/** Lets the timers and frame callbacks that the page has asked for run, and says whether they opened a popup. @param {Element} field */
async function opensLate(field) {
  if (countTimers() > scheduled.timers) await pause(LATE_OPENING_MS)
  for (let frames = 0; frames < LATE_OPENING_FRAMES && countFrameRequests() > scheduled.frames; frames++) {
    scheduled.frames = countFrameRequests()
    await nextFrame()
  }
  noteScheduledWork()
  return openPopups(field).length > 0
}

/** A press without a click, on the box that holds the field and its neighbours. @param {Element} field */
export function pressBeside(field) {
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
  if ((await awaitClosing(field, CLOSE_START_TIMEOUT_MS)) && !(await opensLate(field))) return true
  // A popup may give the focus back to its field as it closes, and so open once more.
  for (let presses = 0; presses < 2; presses++) {
    const focus = focusedElement()
    if (focus instanceof HTMLElement && encloses(field, focus)) blurWidget(field, focus)
    pressBeside(field)
    if (!(await awaitClosing(field, 2 * CLOSE_START_TIMEOUT_MS))) break
    if (!(await opensLate(field))) return true
  }
  if (!openPopups(field).some(popup => encloses(popup, focusedElement()))) /** @type {HTMLElement} */ (field).focus()
  return false
}
