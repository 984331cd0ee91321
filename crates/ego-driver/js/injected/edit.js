// Follows one edit of a field: what the page does in answer, and whether the field can be left so that it commits.

import { blurWidget } from './blur.js'
import { isTextControl } from './controls.js'
import { closestDeep, collapse, encloses, focusedElement, is, isFloating, textOf } from './dom.js'
import { forgetValue, readLastEdit, reportChanges, watchValue } from './reported.js'
import { countFrameRequests, countTimers, nextFrame, nextTask, startTimer } from './timers.js'
import { isRendered } from './visibility.js'
/** @import { TextControl } from './controls.js' */
/** @import { CommitField } from './protocol.js' */

const WATCH_MS = 3000
const SUGGESTS =
  '[role=combobox], [role=searchbox], [type=search], [list], [aria-autocomplete]:not([aria-autocomplete=none]), [aria-haspopup=listbox]'
const NUMERIC = '[role=spinbutton], [type=number], [inputmode=numeric], [inputmode=decimal]'

/** @type {{field?: Element, wasInUse: boolean, frames: number, timers: number, gotInput: boolean, changed: Set<Node>}} */
let edit = { wasInUse: false, frames: 0, timers: 0, gotInput: false, changed: new Set() }
let watchTimer = 0
/** A field that we took the focus from, and that the next key is still meant for. @type {Element | undefined} */
let leftField
/** Where we put the focus in the meantime, if not on the page itself. @type {Element | null | undefined} */
let standIn

const observer = new MutationObserver(records => {
  for (const { target, addedNodes, attributeName } of records) {
    addedNodes.forEach(node => edit.changed.add(node))
    if (attributeName && (attributeName !== 'class' || isFloating(/** @type {Element} */ (target))))
      edit.changed.add(target)
  }
})

export function trackEdits() {
  addEventListener('input', () => (edit.gotInput = true), true)
  addEventListener('pointerup', ({ isTrusted }) => isTrusted && (leftField = undefined), true)
  addEventListener('keydown', ({ key }) => key === 'Enter' && (leftField = undefined), true)
}

/** Notes the value that the receipt gives, so that a later change by the page can be told. @param {TextControl} field */
export function noteReported(field) {
  const read = () => (field.isConnected ? field.value : undefined)
  if (field.value && !suggests(field)) watchValue(field, { was: field.value, read })
  else forgetValue(field)
}

/** @param {Element} field */
export const suggests = field => is(field, SUGGESTS) || !!closestDeep(field, '[role=combobox]')

/** Starts to follow an edit. `focus` gives the field the focus. @param {Element} field @param {() => void} focus */
export function beginEdit(field, focus) {
  const wasInUse = focusedElement() === field && (edit.field !== field || edit.wasInUse)
  edit = { field, wasInUse, frames: 0, timers: 0, gotInput: false, changed: new Set() }
  leftField = undefined
  forgetValue(field)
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
  forgetValue(field)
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
  if (!readLastEdit()) return null
  reportChanges()
  if (focus instanceof HTMLElement && (isTextControl(focus) || focus.isContentEditable)) await leaveField(focus)
  return readLastEdit()
}
