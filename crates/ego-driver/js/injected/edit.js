// Follows one edit of a field: what the page does in answer, and whether the field can be left so that it commits.

import { hasPendingWork } from './activity.js'
import { blurWidget } from './blur.js'
import { isTextControl } from './controls.js'
import { describe } from './describe.js'
import { closestDeep, collapse, encloses, focusedElement, is, isFloating, textOf } from './dom.js'
import { sendMessage } from './messages.js'
import { factsOf } from './sensitive.js'
import { countFrameRequests, countTimers, nextFrame, nextTask, startTimer } from './timers.js'
import { isRendered } from './visibility.js'
/** @import { TextControl } from './controls.js' */
/** @import { CheckFilled, CommitField } from './protocol.js' */

const WATCH_MS = 3000
/** Edits that follow each other within this time are one burst, which a page saves once. */
const BURST_MS = 1000
const SUGGESTS =
  '[role=combobox], [role=searchbox], [type=search], [list], [aria-autocomplete]:not([aria-autocomplete=none]), [aria-haspopup=listbox]'
/** A click on one of these goes on with a form. Any other may send it, and then the page is free to empty its fields. */
const FORM_PARTS =
  'input:not([type=submit], [type=button], [type=reset], [type=image]), textarea, select, label, [role=checkbox], [role=switch], [role=radio]'
const NUMERIC = '[role=spinbutton], [type=number], [inputmode=numeric], [inputmode=decimal]'

/** @type {{field?: Element, wasInUse: boolean, frames: number, timers: number, gotInput: boolean, changed: Set<Node>}} */
let edit = { wasInUse: false, frames: 0, timers: 0, gotInput: false, changed: new Set() }
let watchTimer = 0
/** The fields that were filled since the last click or Enter, with the values that were reported. @type {Map<TextControl, string>} */
const reported = new Map()
/** A field that we took the focus from, and that the next key is still meant for. @type {Element | undefined} */
let leftField
/** Where we put the focus in the meantime, if not on the page itself. @type {Element | null | undefined} */
let standIn
let lastInput = { at: -Infinity, timersBeforeBurst: 0 }

const observer = new MutationObserver(records => {
  for (const { target, addedNodes, attributeName } of records) {
    addedNodes.forEach(node => edit.changed.add(node))
    if (attributeName && (attributeName !== 'class' || isFloating(/** @type {Element} */ (target))))
      edit.changed.add(target)
  }
})

export function trackFilledFields() {
  addEventListener('input', onInput, true)
  // By the release, the press has taken the focus from the field, and the click has not yet used its value.
  addEventListener('pointerup', onRelease, true)
  addEventListener('keydown', ({ key }) => key === 'Enter' && endReporting(), true)
}

/** @param {Event} event */
function onInput(event) {
  const [target] = event.composedPath()
  const at = performance.now()
  const isNewBurst = at - lastInput.at > BURST_MS
  lastInput = { at, timersBeforeBurst: isNewBurst ? countTimers() : lastInput.timersBeforeBurst }
  edit.gotInput = true
  if (event.isTrusted) reported.delete(/** @type {TextControl} */ (target))
}

/** @param {Event} event */
function onRelease(event) {
  const [target] = event.composedPath()
  if (target instanceof Element && closestDeep(target, FORM_PARTS)) reportChanges()
  else endReporting()
  leftField = undefined
}

function endReporting() {
  reportChanges()
  reported.clear()
  leftField = undefined
}

function reportChanges() {
  for (const [field, was] of reported) {
    const now = field.value
    if (field.isConnected && now === was) continue
    reported.delete(field)
    if (field.isConnected) sendMessage({ fieldChanged: { label: describe(field), facts: factsOf(field), was, now } })
  }
}

/** @param {CheckFilled} args */
export async function checkFilled({ timersMs }) {
  const leftMs = () => lastInput.at + timersMs - performance.now()
  const hasTimers = countTimers() > lastInput.timersBeforeBurst
  while (hasTimers && reported.size && leftMs() > 0 && hasPendingWork(lastInput.at, leftMs())) await nextFrame()
  // On a busy machine, a timer that is due may not have run yet.
  if (hasTimers && reported.size) await new Promise(resolve => startTimer(() => resolve(0)))
  reportChanges()
  return reported.size > 0
}

/** Notes the value that the receipt gives, so that a later change by the page can be told. @param {TextControl} field */
export function noteReported(field) {
  if (field.value && !suggests(field)) reported.set(field, field.value)
  else reported.delete(field)
}

/** @param {Element} field */
export const suggests = field => is(field, SUGGESTS) || !!closestDeep(field, '[role=combobox]')

/** Starts to follow an edit. `focus` gives the field the focus. @param {Element} field @param {() => void} focus */
export function beginEdit(field, focus) {
  const wasInUse = focusedElement() === field && (edit.field !== field || edit.wasInUse)
  edit = { field, wasInUse, frames: 0, timers: 0, gotInput: false, changed: new Set() }
  leftField = undefined
  reported.delete(/** @type {TextControl} */ (field))
  const changes = { subtree: true, childList: true, attributeFilter: ['hidden', 'style', 'class', 'open'] }
  for (const root of new Set([document, field.getRootNode()])) observer.observe(root, changes)
  clearTimeout(watchTimer)
  watchTimer = startTimer(() => observer.disconnect(), WATCH_MS)
  focus()
  edit.frames = countFrameRequests()
  edit.timers = countTimers()
}

/** Waits for the tasks that the page queued, and for up to two frames if it asked for them. */
export async function awaitAnswer() {
  await nextTask()
  for (let frames = 0; frames < 2 && countFrameRequests() > edit.frames; frames++) {
    edit.frames = countFrameRequests()
    await nextFrame()
  }
}

export const gotInput = () => edit.gotInput

/**
 * Whether the page has drawn just these words since the edit began. A complaint that quotes them says more.
 * @param {string} words
 */
export function hasAppeared(words) {
  /** @param {Node} node @returns {boolean} */
  const shows = node =>
    node instanceof Text ? collapse(node.data.replace(/[×✕]/g, '')) === words : [...node.childNodes].some(shows)
  return !!words && [...edit.changed].some(node => node.isConnected && shows(node))
}

/** Whether the page has shown something new beside the field, which may be a list of suggestions. @param {Element} field */
const showsSomethingNew = field =>
  [...edit.changed].some(
    node =>
      node instanceof Element && !encloses(node, field) && !is(node, 'label') && isRendered(node) && !!textOf(node),
  )

/**
 * Lets a field commit by taking the focus from it and giving it back. That would close suggestions, and end an edit
 * that the page itself began, as in a grid's cell. Such a field commits when the next action leaves it.
 * @param {Element} field @param {CommitField} args @param {() => Promise<string>} read Reads it while it is left.
 */
export async function leaveAndReturn(field, { madeRequest }, read) {
  const maySuggest = madeRequest || countTimers() > edit.timers || showsSomethingNew(field)
  const canLeave = !edit.wasInUse && !suggests(field) && (is(field, NUMERIC) || !maySuggest)
  if (!canLeave || focusedElement() !== field || !(field instanceof HTMLElement)) return undefined
  await leaveField(field)
  const value = await read()
  returnFocus()
  // A field may show its value in another form while it has the focus.
  reported.delete(/** @type {TextControl} */ (field))
  if (isTextControl(field) && field.value === value) noteReported(field)
  return value
}

/** @param {Element} field */
export async function leaveField(field) {
  const focus = focusedElement()
  edit.frames = countFrameRequests()
  if (focus instanceof HTMLElement && encloses(field, focus)) {
    leftField = focus
    standIn = blurWidget(field, focus)
  }
  await awaitAnswer()
}

/** Gives the focus back to the field that we took it from, unless the page has put it elsewhere. */
export function returnFocus() {
  const focus = focusedElement() ?? document.documentElement
  const isWhereWeLeftIt = focus === standIn || is(focus, 'html, body')
  if (isWhereWeLeftIt && leftField instanceof HTMLElement) leftField.focus({ preventScroll: true })
  leftField = undefined
}

/** Takes the focus from a field before the page is left, and tells whether a timer may still save its text. */
export async function endEditing() {
  const focus = focusedElement()
  if (lastInput.at < 0) return null
  reportChanges()
  if (focus instanceof HTMLElement && (isTextControl(focus) || focus.isContentEditable)) await leaveField(focus)
  return { sinceEditMs: performance.now() - lastInput.at, hasTimers: countTimers() > lastInput.timersBeforeBurst }
}
