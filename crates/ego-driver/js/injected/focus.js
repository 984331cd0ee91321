// The keyboard focus: reading it, moving it, and keeping text to it.

import { codeIn, rowOfBoxes } from './code-boxes.js'
import { controlFor, isDisabled, isEditable, isTextControl } from './controls.js'
import { describe } from './describe.js'
import { closestDeep, encloses, focusedElement, is } from './dom.js'
import { returnFocus } from './edit.js'
import { SET_DIRECTLY, fieldFor, isEditorProxy } from './find-field.js'
import { hold } from './handles.js'
import { TEXT_EVENTS, stopEvent } from './input-interceptor.js'
import { sendMessage } from './messages.js'
import { blocked } from './refusal.js'
import { factsOf } from './sensitive.js'
import { watchChanges } from './stillness.js'
import { isRendered } from './visibility.js'
/** @import { Interceptor } from './input-interceptor.js' */
/** @import { DispatchKey, Focus, InputOutcome } from './protocol.js' */

const BUTTON = 'button, a[href], [role=button], input:is([type=button], [type=submit])'
const FOCUSABLE = 'a[href], button, input:not([type=hidden]), select, textarea, summary, [tabindex]'

/** @type {WeakMap<Element, number>} */
const ids = new WeakMap()
let lastId = 0

/** @param {Element} element */
function idOf(element) {
  if (!ids.has(element)) ids.set(element, ++lastId)
  return ids.get(element) ?? 0
}

/** @returns {Focus} */
export function readFocus() {
  returnFocus()
  const focus = focusedElement() ?? document.documentElement
  const plain = isTextControl(focus) && !isEditorProxy(focus) && !SET_DIRECTLY.includes(focus.type)
  const dialog = closestDeep(focus, 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true]')
  watchChanges(focus)
  return {
    handle: hold([focus]),
    label: describe(focus),
    id: idOf(focus),
    dialog: dialog ? idOf(dialog) : null,
    isButton: is(focus, BUTTON) && !is(focus, '[role=combobox], [aria-haspopup]'),
    boxes: codeIn(rowOfBoxes(focus)),
    isFrame: is(focus, 'iframe, frame'),
    isPage: is(focus, 'html, body') && !isEditable(focus),
    editable: isTextControl(focus) || isEditable(focus),
    readOnly: plain && focus.readOnly,
    facts: factsOf(focus),
    value: plain ? focus.value : null,
    hasSelection: plain && (focus.selectionStart === null || focus.selectionStart !== focus.selectionEnd),
  }
}

/** @param {Element} field */
export function takeFocus(field) {
  ;/** @type {HTMLElement} */ (field).focus()
  const focus = focusedElement()
  if (encloses(field, focus)) return
  const modal = document.querySelector(':modal')
  if (modal && !encloses(modal, field)) throw blocked('covered', describe(modal))
  throw closestDeep(field, '[inert]')
    ? blocked('disabled')
    : blocked('focusLost', describe(focus ?? document.documentElement))
}

/** A wrapper stands for its one control, and words for the control that shows them. @param {Element} element */
function focusableFor(element) {
  if (is(element, `${FOCUSABLE}, html, body`) || fieldFor(element)) return element
  return controlFor(element, FOCUSABLE) ?? closestDeep(element, FOCUSABLE) ?? element
}

/** @param {Element} named */
export function focusElement(named) {
  const element = focusableFor(named)
  const field = fieldFor(element)
  if (is(element, 'html, body') && !isEditable(element)) return
  if (isDisabled(field ?? element)) throw blocked('disabled')
  if (!field && !isRendered(element)) throw blocked('hidden')
  if (encloses(field ?? element, focusedElement())) return
  takeFocus(field ?? element)
  // A field that gets the focus from a script has its caret at the start.
  if (field) getSelection()?.modify('move', 'forward', 'documentboundary')
}

/** @param {Element} element @param {DispatchKey} args */
export function dispatchKey(element, { event, init }) {
  watchChanges(element)
  if (element instanceof HTMLElement) element.focus()
  element.dispatchEvent(new KeyboardEvent(event, { ...init, bubbles: true, cancelable: true, composed: true }))
}

/** Keeps text out of any field but this one. @param {Element} field @returns {Interceptor} */
export function textInterceptor(field) {
  /** @type {InputOutcome} */
  let outcome = { kind: 'unseen' }
  return {
    see(event) {
      if (!TEXT_EVENTS.includes(event.type) || outcome.kind === 'landed') return
      const focus = focusedElement() ?? document.documentElement
      if (!encloses(field, focus)) {
        outcome = { kind: 'missed', by: describe(focus) }
        stopEvent(event)
      } else if (event.type === 'beforeinput') {
        outcome = { kind: 'landed' }
        sendMessage('landed')
      }
    },
    outcome: () => outcome,
  }
}
