// Fills a text field, and reads what it holds afterwards.

import { centreOf, checkNotBehindModal } from './click-point.js'
import { isDisabled, isTextControl } from './controls.js'
import { focusedElement, is } from './dom.js'
import { SET_DIRECTLY, fieldFor, isEditorProxy } from './find-field.js'
import { takeFocus, textInterceptor } from './focus.js'
import { hold } from './handles.js'
import { intercept, stopIntercepting } from './input-interceptor.js'
import { blocked, unsuitable } from './refusal.js'
import { factsOf } from './sensitive.js'
import { watchChanges } from './stillness.js'
import { countFrameRequests, nextFrame, nextTask } from './timers.js'
import { isRendered } from './visibility.js'
/** @import { TextControl } from './controls.js' */
/** @import { FillPlan, InputResult, PrepareFill } from './protocol.js' */

/** @type {Record<string, string>} */
const EXAMPLES = {
  date: '2031-03-09',
  time: '14:05',
  'datetime-local': '2031-03-09T14:05',
  month: '2031-03',
  week: '2031-W10',
  color: '#ff8800',
  number: '-12.5',
  range: 'a number within its min, max and step',
}

/** @param {Element} field */
function checkWritable(field) {
  if (!(isEditorProxy(field) ? field.checkVisibility({ visibilityProperty: true }) : isRendered(field)))
    throw blocked('hidden')
  if (isDisabled(field)) throw blocked('disabled')
  if (!isEditorProxy(field)) checkNotBehindModal(field, centreOf(field, { scroll: true }))
  // Some fields are read-only until they have the focus, to keep autofill out.
  if (isTextControl(field) && field.readOnly) field.focus()
  if ((isTextControl(field) && field.readOnly) || field.ariaReadOnly === 'true') throw blocked('readOnly')
}

/** Refuses a value that the field would drop or cut, before the old one is lost. @param {TextControl} field @param {string} value */
function checkFits(field, value) {
  if (field.maxLength >= 0 && value.length > field.maxLength && !(field.type in EXAMPLES)) {
    throw unsuitable(
      `holds at most ${field.maxLength} characters, not ${value.length}. For a code spread over several boxes, click the first and use typeText.`,
    )
  }
  if (field instanceof HTMLTextAreaElement) return
  if (value.includes('\n')) throw unsuitable('holds one line, and the value has several.')
  if (!(field.type in EXAMPLES) || (value === '' && field.type !== 'color' && field.type !== 'range')) return
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode())
  trial.value = value
  const kept =
    field.type === 'range'
      ? trial.valueAsNumber === Number(value)
      : field.type === 'color'
        ? trial.value === value.toLowerCase()
        : trial.value !== ''
  if (!kept)
    throw unsuitable(
      `is a ${field.type} field and cannot hold ${JSON.stringify(value)}. Write it like ${EXAMPLES[field.type]}.`,
    )
}

/** @param {Element} element */
export function announceChange(element) {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
  element.dispatchEvent(new Event('change', { bubbles: true }))
}

let framesBeforeEdit = 0

/**
 * Focuses the field that the element stands for, and says how text gets in.
 * @param {Element} element @param {PrepareFill} args @returns {FillPlan}
 */
export function prepareFill(element, { value, append, byKeys }) {
  const field = fieldFor(element)
  if (!field) {
    const hint = is(element, 'select')
      ? 'selectOption'
      : is(element, '[type=file]')
        ? 'uploadFile'
        : is(element, '[type=checkbox], [type=radio]')
          ? 'check'
          : ''
    if (is(element, '[contenteditable=false]')) throw blocked('readOnly')
    throw unsuitable(`is not a text field, and does not hold exactly one.${hint && ` Use ${hint}.`}`)
  }
  const isFrame = field instanceof HTMLIFrameElement
  if (!isFrame) checkWritable(field)
  const plan = { field: hold([field]), facts: factsOf(field), before: '' }
  if (isFrame) return { ...plan, kind: 'frame' }
  const plain = isTextControl(field) && !isEditorProxy(field)
  const direct = plain && SET_DIRECTLY.includes(field.type)
  const before = plain && append && !direct ? field.value : ''
  if (plain) checkFits(field, before + value)
  takeFocus(field)
  framesBeforeEdit = countFrameRequests()
  if (direct) {
    watchChanges(field)
    field.value = value
    const normal = field.value
    announceChange(field)
    return { ...plan, kind: 'direct', before: normal }
  }
  if (!plain) {
    intercept(textInterceptor(field), field)
    return { ...plan, kind: isEditorProxy(field) ? 'code' : 'rich' }
  }
  intercept(
    { ...textInterceptor(field), isLast: ({ type }) => type === 'keyup' && !byKeys, finish: () => commitFill(field) },
    field,
  )
  field.select()
  if (append) getSelection()?.modify('move', 'forward', 'documentboundary')
  return { ...plan, kind: 'plain', before }
}

/** The field whose `change` we have sent, with the value that it was sent for. @type {WeakMap<EventTarget, string>} */
const announced = new WeakMap()

/** The browser sends its own `change` when the field loses the focus. The page has had that one. @param {Event} event */
function dropRepeatedChange(event) {
  const field = /** @type {TextControl} */ (event.target)
  if (event.isTrusted && announced.get(field) === field.value) event.stopImmediatePropagation()
  if (event.isTrusted) announced.delete(field)
}

/** Ends the edit of a plain field, and reads it back. @param {TextControl} field @returns {Promise<InputResult>} */
function commitFill(field) {
  const outcome = stopIntercepting()
  if (outcome.kind !== 'missed' && focusedElement() === field) {
    announced.set(field, field.value)
    const root = field.getRootNode()
    ;(root === document ? window : root).addEventListener('change', dropRepeatedChange, true)
    field.dispatchEvent(new Event('change', { bubbles: true }))
  }
  return readBack(field).then(value => ({ outcome, value }))
}

/** The value, once the page has had the frames that it asked for in answer. @param {Element} field */
export async function readBack(field) {
  await nextTask()
  for (let served = framesBeforeEdit, frames = 0; frames < 2 && countFrameRequests() > served; frames++) {
    served = countFrameRequests()
    await nextFrame()
  }
  const id = field.getAttribute('id')
  const successor = field.isConnected ? field : id && /** @type {Document} */ (document).getElementById(id)
  return (successor && isTextControl(successor) ? successor : /** @type {TextControl} */ (field)).value
}

export const holdBody = () => hold([document.body ?? document.documentElement])
