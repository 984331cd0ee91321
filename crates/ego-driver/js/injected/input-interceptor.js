// Checks where input lands as it lands, so that what would land elsewhere can be stopped before the page hears of it.

import { onClipboardEvent } from './clipboard.js'
import { describe } from './describe.js'
import { collapse, focusedElement } from './dom.js'
import { sendMessage } from './messages.js'
import { watchChanges } from './stillness.js'
import { nextFrame, nextTask } from './timers.js'
/** @import { InputOutcome, InputResult } from './protocol.js' */

/** Input that has not come by then never will, and a person's own must get through. */
const INTERCEPT_TIMEOUT_MS = 10_000
const MAX_FRAMES_TO_CLICK = 60

export const PRESSES = ['pointerdown', 'mousedown']
const RELEASES = ['pointerup', 'mouseup']
export const CLICKS = ['click', 'auxclick', 'dblclick', 'contextmenu']
export const MOVES = ['pointerover', 'pointermove']
export const TOUCHES = ['touchstart', 'touchend']
export const TEXT_EVENTS = ['keydown', 'beforeinput', 'keyup']
const INTERCEPTED = [...PRESSES, ...RELEASES, ...CLICKS, ...MOVES, ...TEXT_EVENTS, 'dragstart', 'drop', 'ego-probe']

/**
 * Judges the events of one action.
 * @typedef {object} Interceptor
 * @property {(event: Event) => void} see
 * @property {() => InputOutcome} outcome
 * @property {(event: Event) => boolean} [isLast] Whether the input is complete with this event.
 * @property {() => boolean} [awaitsClick] Whether the browser has yet to make a click of a tap.
 * @property {() => Promise<InputResult>} [finish] Ends the action, in place of {@link finishPlainly}.
 */

/** @type {(Interceptor & {until: number, getsEvents: boolean}) | undefined} */
let active
/** The end of the latest action, once it has begun. @type {Promise<InputResult> | undefined} */
let result

/** Ours come before the page's own listeners. `document.open()` removes them, so each action adds them again. */
export function listen() {
  for (const type of INTERCEPTED) addEventListener(type, onInterceptedEvent, true)
  addEventListener('invalid', noteInvalid, true)
  for (const type of ['copy', 'cut', 'paste']) addEventListener(type, onClipboardEvent, true)
}

/** @param {Interceptor} interceptor @param {Element} element */
export function intercept(interceptor, element) {
  active = { ...interceptor, until: performance.now() + INTERCEPT_TIMEOUT_MS, getsEvents: false }
  result = undefined
  listen()
  // These make scrolling wait for us, so a page gets them only once it is to be touched.
  if (navigator.maxTouchPoints)
    for (const type of TOUCHES) addEventListener(type, onInterceptedEvent, { capture: true, passive: false })
  // A frame with scripts turned off runs no listener, ours included.
  dispatchEvent(new Event('ego-probe'))
  watchChanges(element)
}

/** @returns {InputOutcome} */
export function stopIntercepting() {
  const ended = active
  active = undefined
  if (!ended) return { kind: 'unseen' }
  return ended.getsEvents ? ended.outcome() : { kind: 'landed' }
}

/** The driver and the last event may both ask for this. They get the same result. */
export const finishInput = () => (result ??= (active?.finish ?? finishPlainly)())

/** Lets the tasks that the input queued run: they may navigate or start a download. @returns {Promise<InputResult>} */
async function finishPlainly() {
  for (let frames = 0; frames < MAX_FRAMES_TO_CLICK && active?.awaitsClick?.(); frames++) await nextFrame()
  const outcome = stopIntercepting()
  if (window.closed) sendMessage('closing')
  await nextTask()
  return { outcome, value: null }
}

/** @param {Event} event */
function onInterceptedEvent(event) {
  // When an action is stopped, the driver releases its button beyond the corner. That is no click.
  const isBeyondCorner = event instanceof MouseEvent && event.clientX < 0 && event.clientY < 0
  if (isBeyondCorner && event.isTrusted && CLICKS.includes(event.type)) stopEvent(event)
  if (active && event.type === 'ego-probe') active.getsEvents = true
  else if (active && event.isTrusted && performance.now() < active.until) {
    active.see(event)
    if (active.isLast?.(event)) pushResult(active)
  }
}

/** Saves the driver a call: it asks only if it hears nothing. @param {Interceptor} ended */
async function pushResult(ended) {
  await nextTask()
  if (active === ended) sendMessage({ inputResult: await finishInput() })
}

/** @param {Event} event */
export function stopEvent(event) {
  event.preventDefault()
  event.stopImmediatePropagation()
}

/** A form that the browser will not send puts the focus on its first invalid field. @param {Event} event */
function noteInvalid({ target, isTrusted }) {
  const field = /** @type {HTMLInputElement} */ (target)
  const tell = () =>
    focusedElement() === field && sendMessage({ invalid: `${describe(field)}: ${collapse(field.validationMessage)}` })
  if (isTrusted) scheduler.postTask(tell, { priority: 'user-blocking' })
}
