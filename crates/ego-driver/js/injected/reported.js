// Watches the values that receipts have given, so that the driver hears when the page changes one afterwards.

import { hasPendingWork } from './activity.js'
import { describe } from './describe.js'
import { closestDeep, encloses } from './dom.js'
import { sendMessage } from './messages.js'
import { factsOf } from './sensitive.js'
import { countTimers, nextFrame, pause } from './timers.js'
/** @import { CheckFilled } from './protocol.js' */

/** Edits that follow each other within this time are one burst, which a page saves once. */
const BURST_MS = 1000
/** A click on one of these goes on with a form. Any other may send it, and then the page is free to empty its fields. */
const FORM_PARTS =
  'input:not([type=submit], [type=button], [type=reset], [type=image]), textarea, select, label, [role=checkbox], [role=switch], [role=radio]'

/**
 * @typedef {object} Watch
 * @property {string} was
 * @property {() => string | undefined} read What the control holds now. Nothing, once it has gone.
 * @property {() => Element} [scope] A press or a key in here may be meant to change it.
 * @property {string} [label]
 * @property {() => Promise<void>} [rest] Waits until its drawing has stopped moving.
 */

/** The controls that were set since the last click or Enter. @type {Map<Element, Watch>} */
const reported = new Map()
let lastEdit = { at: -Infinity, timersBeforeBurst: 0 }
/** How many helpers are at work whose presses and keys set a control, and whether their input has begun. */
export const setting = { depth: 0, hasInput: false }

/** @param {Element} control @param {Watch} watch */
export const watchValue = (control, watch) => void reported.set(control, watch)

/** @param {Element} control */
export const forgetValue = control => void reported.delete(control)

export function trackReportedValues() {
  addEventListener('input', onInput, true)
  addEventListener('pointerdown', onPressOrKey, true)
  addEventListener('keydown', onPressOrKey, true)
  // By the release, the press has taken the focus from the field, and the click has not yet used its value.
  addEventListener('pointerup', onRelease, true)
}

export function beginSetting() {
  if (!setting.depth++) reportChanges()
  setting.hasInput = false
  noteEdit()
}

export function endSetting() {
  setting.depth = Math.max(setting.depth - 1, 0)
  lastEdit.at = performance.now()
}

function noteEdit() {
  const at = performance.now()
  lastEdit = { at, timersBeforeBurst: at - lastEdit.at > BURST_MS ? countTimers() : lastEdit.timersBeforeBurst }
}

/** @param {Event} event */
function onInput(event) {
  noteEdit()
  if (event.isTrusted) forgetValue(/** @type {Element} */ (event.composedPath()[0]))
}

/** @param {Event} event */
function onPressOrKey(event) {
  const [target] = event.composedPath()
  if (!event.isTrusted || !(target instanceof Element)) return
  setting.hasInput = true
  const labelled = /** @type {HTMLLabelElement | undefined} */ (closestDeep(target, 'label'))?.control
  const isEnter = event instanceof KeyboardEvent && event.key === 'Enter'
  if (isEnter && !setting.depth) endReporting()
  for (const [control, { scope }] of reported) {
    if (scope && [target, labelled ?? null].some(each => encloses(scope(), each))) forgetValue(control)
  }
}

/** @param {Event} event */
function onRelease(event) {
  const [target] = event.composedPath()
  if (setting.depth || !event.isTrusted) return
  if (target instanceof Element && closestDeep(target, FORM_PARTS)) reportChanges()
  else endReporting()
}

function endReporting() {
  reportChanges()
  reported.clear()
}

export function reportChanges() {
  for (const [control, { was, read, label }] of reported) {
    const now = read()
    if (now === was) continue
    forgetValue(control)
    if (now !== undefined)
      sendMessage({ fieldChanged: { label: label ?? describe(control), facts: factsOf(control), was, now } })
  }
}

/** Nothing, if there has been no edit. */
export function readLastEdit() {
  const sinceEditMs = performance.now() - lastEdit.at
  const hasTimers = countTimers() > lastEdit.timersBeforeBurst && hasPendingWork(lastEdit.at, 2 * BURST_MS)
  return lastEdit.at < 0 ? null : { sinceEditMs, hasTimers }
}

/** @param {CheckFilled} args */
export async function checkFilled({ timersMs }) {
  const leftMs = () => lastEdit.at + timersMs - performance.now()
  const hasTimers = countTimers() > lastEdit.timersBeforeBurst
  while (hasTimers && reported.size && leftMs() > 0 && hasPendingWork(lastEdit.at, leftMs())) await nextFrame()
  // On a busy machine, a timer that is due may not have run yet.
  if (hasTimers && reported.size) await pause(0)
  for (const { rest } of reported.values()) await rest?.()
  reportChanges()
  return reported.size > 0
}
