// Closes a custom list. Escape comes late, because it may also undo the choice or close the dialog around the widget.

import { blurWidget } from './blur.js'
import { CONFIRMS } from './controls.js'
import { closestDeep, elementAt, encloses, focusedElement, is, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { withView } from './frames.js'
import { hold } from './handles.js'
import { OPTION } from './list-options.js'
import { layerOf } from './list-popup.js'
import { currentList } from './list-state.js'
import { expandedState, isTypable, openerOf, textFieldOf } from './list-widget.js'
import { finiteAnimations, isFading } from './motion.js'
import { boxOf, isShown } from './shown.js'
import { nextFrame, startTimer } from './timers.js'
/** @import { ListState } from './list-state.js' */
/** @import { AwaitClosed, Closer, FindCloser, Point } from './protocol.js' */

/** How long a popup that is fading, or that says it is closed, may take to go. */
const FADE_TIMEOUT_MS = 1500
const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [popover]'

/** @param {ListState} list */
const popupsOf = list => list.openLists().map(box => layerOf(box, list.widget) ?? box)

/** Whether the list is closed. It gets `timeoutMs` to begin closing, and then the time that its fading takes. @param {AwaitClosed} args */
export async function awaitClosed({ timeoutMs }) {
  const list = currentList()
  if (list.standing.length) return true
  const began = performance.now()
  for (let frames = 0; ; frames++) {
    const popups = popupsOf(list)
    const waited = performance.now() - began
    // A popup that is only beginning to fade in shows nothing yet.
    const mayBeOpening = (frames < 2 && expandedState(list.widget) === true) || list.lists.some(isFadingIn)
    if (!popups.length && !mayBeOpening) return true
    const isChanging = !popups.length || popups.some(isAnimated)
    if (waited > FADE_TIMEOUT_MS) return list.isClosing()
    if (frames >= 2 && waited >= timeoutMs && !isChanging && !list.isClosing()) return false
    await nextFrame()
  }
}

/** A list in a dialog that fades is not for that reason opening. @param {Element} box */
const isFadingIn = box => box.checkVisibility() && isFading(box) && !isFading(currentList().widget.control)

/** Whether the popup itself is animated. A ripple on one of its options does not count. @param {Element} popup */
function isAnimated(popup) {
  const animations = finiteAnimations(/** @type {Document | ShadowRoot} */ (popup.getRootNode()))
  return animations.some(({ effect }) => {
    const { target } = /** @type {KeyframeEffect} */ (effect)
    return !!target && encloses(popup, target) && !closestDeep(target, OPTION)
  })
}

/** The button of a popup that holds the choice back until it is confirmed. */
export function findConfirmButton() {
  const list = currentList()
  const popups = list.standing.length || !list.isOpen() ? [] : popupsOf(list)
  const buttons = popups.flatMap(popup => queryDeep(popup, 'button, [role=button]'))
  const isOption = (/** @type {Element} */ button) =>
    !!closestDeep(button, OPTION) ||
    list.picked.some(({ row }) => is(row, 'button') && row.parentNode === button.parentNode)
  const nameOf = (/** @type {Element} */ button) =>
    textOf(button) || textOf(/** @type {ShadowRoot} */ (button.getRootNode()).host ?? button)
  const confirm = buttons.find(button => CONFIRMS.test(nameOf(button)) && isShown(button) && !isOption(button))
  return confirm ? hold([confirm]) : null
}

/** Tries one way to close the list, or says what input it needs. @param {FindCloser} args @returns {Closer} */
export function findCloser({ way }) {
  const list = currentList()
  const { widget } = list
  const field = textFieldOf(widget)
  const dialog = dialogAround(widget.control)
  if (way === 'backdrop') return pressAt(pointsAround(list).find(point => isBackdrop(elementAt(point), list)))
  if (way === 'opener') {
    const togglesOnPress = !(field && isTypable(field)) && expandedState(widget) !== false
    return togglesOnPress ? { kind: 'click', handle: hold([openerOf(widget)]) } : { kind: 'none' }
  }
  if (way === 'blur') {
    const focused = focusedElement()
    const isOwn = [widget.frame, ...popupsOf(list)].some(part => encloses(part, focused))
    if (!field || !isOwn || !(focused instanceof HTMLElement)) return { kind: 'none' }
    blurWidget(widget.frame, focused)
    return { kind: 'done' }
  }
  if (way === 'blankSpot') return pressAt(pointsAround(list).find(point => isBlank(elementAt(point), list, dialog)))
  if (dialog) keepEscapeFrom(dialog, widget.control)
  return { kind: 'escape' }
}

/** @param {Point | undefined} point @returns {Closer} */
const pressAt = point => (point ? { kind: 'clickAt', point: withView(point) } : { kind: 'none' })

/** @param {Element} control */
const dialogAround = control =>
  closestDeep(control, DIALOG) ?? selfAndAncestors(control).find(each => getComputedStyle(each).position === 'fixed')

/** Points just outside the field, and then in the viewport's corners. @param {ListState} list */
function pointsAround({ widget }) {
  const { left, right, top, bottom } = boxOf(widget.frame)
  const xs = [left - 6, right + 6, (left + right) / 2, 2, innerWidth - 20]
  const ys = [(top + bottom) / 2, top - 6, bottom + 6, 2, innerHeight - 20]
  return ys.flatMap(y => xs.map(x => ({ x, y })))
}

/** Whether a press here reaches only the layer that the list has put over the page. @param {Element | null} hit @param {ListState} list */
function isBackdrop(hit, list) {
  if (!hit) return false
  if (is(hit, 'html')) return getComputedStyle(document.body).pointerEvents === 'none'
  const { width, height } = boxOf(hit)
  const coversPage = width * height > innerWidth * innerHeight * 0.8
  // The backdrop of a dialog around the widget lies under it.
  const field = boxOf(list.widget.frame)
  const root = /** @type {Document | ShadowRoot} */ (hit.getRootNode())
  const stack = root.elementsFromPoint(field.x + field.width / 2, field.y + field.height / 2)
  return (
    coversPage &&
    stack.find(each => each === hit || encloses(each, list.widget.frame)) === hit &&
    !encloses(hit, list.widget.frame)
  )
}

/** Whether a press here reaches only empty room around the widget. @param {Element | null} hit @param {ListState} list @param {Element} [dialog] */
const isBlank = (hit, { widget }, dialog) =>
  !!hit &&
  encloses(hit, widget.frame) &&
  hit !== widget.frame &&
  (!dialog || (encloses(dialog, hit) && boxOf(hit).width < innerWidth * 0.95 && !is(hit, 'dialog'))) &&
  getComputedStyle(hit).cursor !== 'pointer' &&
  !closestDeep(hit, 'a, button, label, summary, tr, [onclick]:not(dialog)')

/** Lets the next Escape reach the widget, and not the dialog around it. @param {Element} dialog @param {Element} control */
function keepEscapeFrom(dialog, control) {
  const line = selfAndAncestors(control)
  const stop = new AbortController()
  const options = { signal: stop.signal, once: true }
  dialog.addEventListener('cancel', event => event.preventDefault(), options)
  // Listeners above a native dialog may be the list's own. Above any other, they are as likely the dialog's.
  if (is(dialog, 'dialog')) addEventListener('keydown', event => event.preventDefault(), options)
  else line[line.indexOf(dialog) - 1]?.addEventListener('keydown', event => event.stopPropagation(), options)
  addEventListener('keyup', () => stop.abort(), { ...options, capture: true })
  startTimer(() => stop.abort(), FADE_TIMEOUT_MS)
}
