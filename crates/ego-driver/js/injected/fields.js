// Fills a text field, and reads what it holds afterwards.

import { centreOf, checkNotBehindModal } from './click-point.js'
import { boxesFrom, codeIn, firstBoxIn, splitOverBoxes } from './code-boxes.js'
import { isDisabled, isTextControl } from './controls.js'
import { beginDateEntry, dateTextFor, pickerFor } from './date-fields.js'
import { languageOf, parseIso } from './date-text.js'
import { announceChange, focusedElement, is } from './dom.js'
import { awaitAnswer, beginEdit, gotInput, hasAppeared, leaveAndReturn, noteReported, suggests } from './edit.js'
import { isPartOf } from './editors.js'
import { SET_DIRECTLY, coveringField, fieldFor, isEditorProxy } from './find-field.js'
import { takeFocus, textInterceptor } from './focus.js'
import { hold } from './handles.js'
import { intercept, stopIntercepting } from './input-interceptor.js'
import { sendMessage } from './messages.js'
import { blocked, unsuitable } from './refusal.js'
import { isOneSegment, segmentsFor } from './segments.js'
import { factsOf } from './sensitive.js'
import { announceRelease, isPlainSlider, isStepper, moveNextTo, prepareSlider, sliderFor } from './sliders.js'
import { beginStepper } from './steppers.js'
import { watchChanges } from './stillness.js'
import { selfOrSuccessor } from './successors.js'
import { isRendered } from './visibility.js'
/** @import { TextControl } from './controls.js' */
/** @import { CommitField, FieldKind, FieldState, FillPlan, InputResult, PrepareFill, ReadField } from './protocol.js' */

const NEVER_A_DATE = [...SET_DIRECTLY, 'search', 'password', 'number'].map(type => `[type=${type}]`).join()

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
function checkReachable(field) {
  if (!(isEditorProxy(field) ? field.checkVisibility({ visibilityProperty: true }) : isRendered(field)))
    throw blocked('hidden')
  if (isDisabled(field)) throw blocked('disabled')
  if (!isEditorProxy(field)) checkNotBehindModal(field, centreOf(field, { scroll: true }))
}

/** @param {Element} field */
function isReadOnly(field) {
  // Some fields are read-only until they have the focus, to keep autofill out.
  if (isTextControl(field) && field.readOnly) field.focus()
  return (isTextControl(field) && field.readOnly) || field.ariaReadOnly === 'true'
}

/** Refuses a value that the field would drop or cut, before the old one is lost. @param {TextControl} field @param {string} value */
function checkFits(field, value) {
  if (field.maxLength >= 0 && value.length > field.maxLength && !(field.type in EXAMPLES)) {
    throw unsuitable(`holds at most ${field.maxLength} characters, not ${value.length}.`)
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
function planWithoutField(element) {
  if (is(element, '[contenteditable=false]:not([onclick], [ondblclick])')) throw blocked('readOnly')
  const helpers = { select: 'selectOption', '[type=file]': 'uploadFile', '[type=checkbox], [type=radio]': 'check' }
  const helper = Object.entries(helpers).find(([selector]) => is(element, selector))?.[1]
  if (helper) throw unsuitable(`is not a text field. Use ${helper}.`)
  return planFor(element, 'inline')
}

/** @param {Element} field */
function decimalMarkOf(field) {
  const language = languageOf(field)
  return language ? (1.5).toLocaleString(language, { numberingSystem: 'latn' })[1] : null
}

/** @param {Element} field @param {FieldKind} kind @param {Partial<FillPlan>} [details] @returns {FillPlan} */
function planFor(field, kind, details) {
  const usual = { before: '', text: '', decimalMark: null, suggests: false }
  return { field: hold([field]), facts: factsOf(field), kind, ...usual, ...details }
}

/**
 * Focuses the field that the element stands for, and says how the value gets in.
 * @param {Element} element @param {PrepareFill} args @returns {FillPlan}
 */
export function prepareFill(element, args) {
  const { value, append, mode } = args
  const field = fieldFor(element) ?? coveringField(element)
  const isNew = mode === 'whole' && !append
  const widget = isNew ? prepareWidget(element, field, value) : undefined
  if (widget) return widget
  if (!field) return planWithoutField(element)
  if (field instanceof HTMLIFrameElement) return planFor(field, 'frame')
  checkReachable(field)
  const takesDate = isNew && is(field, 'input') && !is(field, NEVER_A_DATE) && !!parseIso(value)
  if (takesDate) beginDateEntry(field, value)
  if (isReadOnly(field)) {
    if (takesDate) return planFor(field, 'datePicker')
    throw blocked('readOnly')
  }
  if (!isTextControl(field) || isEditorProxy(field)) {
    if (isPartOf(element, field)) return planFor(element, 'richPart')
    takeFocus(field)
    intercept(textInterceptor(field), field)
    return planFor(field, isEditorProxy(field) ? 'code' : 'rich')
  }
  if (SET_DIRECTLY.includes(field.type)) return setDirectly(field, value)
  const before = append ? field.value : ''
  checkFits(field, before + (takesDate ? dateTextFor(field) : value))
  beginEdit(field, () => takeFocus(field))
  // A text field may become a native date field as it gets the focus.
  if (SET_DIRECTLY.includes(field.type)) return setDirectly(field, value)
  const isLast = (/** @type {Event} */ { type }) => type === 'keyup' && mode === 'whole'
  intercept({ ...textInterceptor(field), isLast, finish: () => finishFill(field) }, field)
  field.select()
  if (append) getSelection()?.modify('move', 'forward', 'documentboundary')
  const decimalMark = /\d/.test(value) ? decimalMarkOf(field) : null
  // Some fields show their format only while they have the focus.
  const details = { before, text: takesDate ? dateTextFor(field) : '', decimalMark, suggests: suggests(field) }
  return planFor(field, takesDate ? 'dateText' : 'plain', details)
}

/**
 * Plans for what takes its value in another way than as one text.
 * @param {Element} element @param {Element | undefined} field @param {string} value
 */
function prepareWidget(element, field, value) {
  const isDate = !!parseIso(value)
  const slider = isDate ? undefined : (sliderFor(element, field) ?? (isStepper(element) ? element : undefined))
  if (slider && isPlainSlider(slider)) return undefined
  if (slider) {
    if (slider instanceof HTMLInputElement) checkFits(slider, value)
    prepareSlider(slider, value)
    if (slider instanceof HTMLInputElement) moveNextTo(slider, Number(value))
    return planFor(slider, 'slider')
  }
  const stepper = isDate ? undefined : beginStepper(element, field)
  if (stepper) return planFor(stepper, 'stepper')
  const segments = isDate ? (segmentsFor(element) ?? (field && segmentsFor(field))) : undefined
  const box = field ?? firstBoxIn(element)
  const overflows = box instanceof HTMLInputElement && (!field || (box.maxLength > 0 && value.length > box.maxLength))
  const [segment] = segments?.values() ?? (field && isOneSegment(field) ? [field] : [])
  const part = segment ?? (overflows && splitOverBoxes(box, value) ? box : undefined)
  if (part) {
    checkReachable(part)
    return planFor(part, 'parts')
  }
  const picker = isDate && !field && pickerFor(element)
  if (!picker) return undefined
  checkReachable(picker)
  beginDateEntry(picker, value)
  return planFor(picker, 'datePicker')
}

/** @param {TextControl} field @param {string} value */
function setDirectly(field, value) {
  checkFits(field, value)
  beginEdit(field, () => takeFocus(field))
  watchChanges(field)
  field.value = value
  const plan = planFor(field, 'direct', { text: field.value })
  sendMessage('landed')
  announceChange(field)
  if (field.type === 'range') announceRelease(field)
  return plan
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
function finishFill(field) {
  const outcome = stopIntercepting()
  if (outcome.kind !== 'missed' && focusedElement() === field) {
    announced.set(field, field.value)
    const root = field.getRootNode()
    ;(root === document ? window : root).addEventListener('change', dropRepeatedChange, true)
    field.dispatchEvent(new Event('change', { bubbles: true }))
  }
  return readBack(field).then(value => ({ outcome, value }))
}

/** The value, once the page has answered the edit. @param {Element} field */
async function readBack(field) {
  await awaitAnswer()
  const current = selfOrSuccessor(/** @type {TextControl} */ (field))
  noteReported(current)
  return current.value
}

/** @param {Element} field @param {CommitField} args */
export async function commitFill(field, args) {
  const onceLeft = await leaveAndReturn(field, args, () => readBack(field))
  return onceLeft ?? readBack(field)
}

/** @param {Element} field @param {ReadField} args @returns {Promise<FieldState>} */
export async function readField(field, { wanted }) {
  const value = await readBack(field)
  const [firstItem] = wanted.split(/[,;]/)
  return {
    value,
    hasFocus: focusedElement() === field,
    gotInput: gotInput(),
    hasAppeared: hasAppeared(firstItem.trim()),
    boxes: codeIn(boxesFrom(field)),
    fitsBoxes: !!splitOverBoxes(field, wanted),
  }
}

export const holdBody = () => hold([document.body ?? document.documentElement])
