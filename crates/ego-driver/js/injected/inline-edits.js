// Text that turns into a field when it is clicked, or when the Edit button beside it is.

import { captionedBy } from './captions.js'
import { CONFIRMS, CONTROLS, TEXT_FIELD, isEditable, isPressable, isTextControl } from './controls.js'
import { closestDeep, encloses, focusedElement, is, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { leaveField } from './edit.js'
import { hold } from './handles.js'
import { boxOf, hasBackground, isShown } from './shown.js'
/** @import { InlineCloser, InlineOpener, ShowsText } from './protocol.js' */

const FIELDS = `${TEXT_FIELD}, [contenteditable]:not([contenteditable=false])`
const SAYS_EDIT = /(?<![a-z])(edit|editable|rename|pencil|bearbeiten|modifier)(?![a-z])|[✎✏🖉]/iu
const SAVES = /^(save|update|rename|submit|speichern|enregistrer)( \p{L}+)?$|^[✓✔]$/iu
/** How many boxes around a text may hold its Edit button, and how tall they may be. */
const [ROW_LEVELS, TALLEST_ROW] = [3, 100]
/** How far from the text its field may open. */
const FARTHEST = 80

/** How things stood before the click. @type {{line: {box: Element, text: string}[], anchor: Element, words: string, shown: Set<Element>, field?: Element, old?: string}} */
let opening

/** @param {Element} element */
const namesOf = element => ['aria-label', 'title', 'alt', 'class'].map(name => element.getAttribute(name) ?? '')

/** @param {Element} element */
const saysEdit = element => [element, ...queryDeep(element, '*')].flatMap(namesOf).some(name => SAYS_EDIT.test(name))

/** The one Edit button in the row that the words lie in. @param {Element} element */
function editButtonBeside(element) {
  const rows = selfAndAncestors(element)
    .slice(0, ROW_LEVELS)
    .filter(box => !is(box, 'html, body') && boxOf(box).height <= TALLEST_ROW)
  const edits = (/** @type {Element} */ button) =>
    isPressable(button) && !leavesPage(button) && (SAYS_EDIT.test(textOf(button)) || saysEdit(button))
  const isLevel = (/** @type {Element} */ button) => Math.abs(boxOf(button).top - boxOf(element).top) < TALLEST_ROW / 3
  const [only, second] = rows.map(row => queryDeep(row, '*').filter(edits)).find(some => some.length) ?? []
  return only && !second && isLevel(only) ? only : undefined
}

/** @param {Element} element */
const leavesPage = element => !!closestDeep(element, 'a[href]:not([href^="#"], [href^="javascript:"])')

/** @param {Element} element */
function isDrawnAsButton(element) {
  const { borderLeftWidth, borderLeftColor } = getComputedStyle(element)
  return hasBackground(element) || (parseFloat(borderLeftWidth) > 0 && !borderLeftColor.endsWith(', 0)'))
}

/** @param {string} text */
const lettersOf = text => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

/** @param {Element} field */
const lettersIn = field => lettersOf(isTextControl(field) ? field.value : textOf(field))

/** What may open a field for the words, the likeliest first. @param {Element} element @returns {InlineOpener[]} */
export function findInlineOpeners(element) {
  const texts = [element, ...captionedBy(element).slice(0, 1)].filter(
    text => !is(text, 'html, body') && !leavesPage(text) && queryDeep(text, '*').length < 20 && isShown(text),
  )
  const openers = texts.flatMap(text => {
    const own = selfAndAncestors(text).filter((each, at) => at < ROW_LEVELS && textOf(each) === textOf(text))
    const isCommand = !!closestDeep(text, CONTROLS.replace('label', 'label[for]')) || !!text.querySelector(CONTROLS)
    const saysSo = own.some(each => namesOf(each).some(name => SAYS_EDIT.test(name)))
    const invites =
      !isCommand && own.some(each => getComputedStyle(each).cursor === 'text' || is(each, '[role=gridcell]'))
    if (saysSo || invites) return [{ text, isSure: true }]
    const inner = queryDeep(text, '*').filter(each => textOf(each) === textOf(text))
    return isCommand || [...own, ...inner].some(isDrawnAsButton)
      ? []
      : [...own, ...inner].map(each => ({ text: each, isSure: false }))
  })
  const button = editButtonBeside(element)
  if (button) openers.unshift({ text: button, isSure: true })
  const shown = new Set(queryDeep(document, `${FIELDS}, ${CONTROLS}`).filter(isShown))
  const line = selfAndAncestors(element)
    .slice(1)
    .map(box => ({ box, text: lettersOf(box.textContent ?? '') }))
  opening = { line, anchor: element, words: lettersOf(textOf(element)), shown }
  return openers.map(({ text, isSure }) => ({ handle: hold([text]), isSure }))
}

/** What is left of the boxes around the text, the nearest first. */
const boxesLeft = () => opening.line.filter(({ box }) => box.isConnected)

/** The field that has opened since: the one that holds the text, or else the only one. */
export function findInlineField() {
  const { anchor, words, shown } = opening
  const fresh = queryDeep(document, FIELDS).filter(field => !shown.has(field) && isShown(field))
  const holding = fresh.filter(field => words && lettersIn(field) === words)
  const [field, other] = holding.length ? holding : fresh
  if (!field || other) return null
  const place = boxOf([anchor, ...boxesLeft().map(({ box }) => box)].find(isShown) ?? document.body)
  const isNear = boxOf(field).top < place.bottom + FARTHEST && boxOf(field).bottom > place.top - FARTHEST
  if (!isNear && field !== focusedElement()) return null
  Object.assign(opening, { field, old: lettersIn(field) })
  return hold([field])
}

/** How the field is told to keep its text. @param {Element} field @returns {InlineCloser} */
export function findInlineCloser(field) {
  if (!field.isConnected || !isShown(field) || !(isTextControl(field) || isEditable(field))) return { kind: 'closed' }
  const saves = (/** @type {Element} */ button) =>
    !opening.shown.has(button) &&
    isShown(button) &&
    (is(button, '[type=submit]') ||
      [textOf(button), ...namesOf(button)].some(name => CONFIRMS.test(name) || SAVES.test(name)))
  const boxes = selfAndAncestors(field).slice(1, 6)
  const button = boxes.flatMap(box => queryDeep(box, 'button, [role=button], [type=submit], a')).find(saves)
  if (button) return { kind: 'click', handle: hold([button]) }
  // In a form with other fields, Enter would send them all.
  const form = closestDeep(field, 'form')
  const isAlone = !form || queryDeep(form, FIELDS).every(other => encloses(other, field) || !isShown(other))
  return { kind: is(field, 'input') && isAlone ? 'enter' : 'leave' }
}

/** @param {Element} field */
export const leaveInlineField = field => leaveField(field)

/** Whether the field has closed, and the text stands in its place. @param {ShowsText} args */
export function showsInlineText({ text }) {
  const { field } = opening
  if (field && isShown(field) && (isTextControl(field) || encloses(field, focusedElement()))) return false
  const [wanted, old = ''] = [lettersOf(text), opening.old]
  // Either text may be a part of the other, or stand beside it as well.
  const hasChanged = (/** @type {{box: Element, text: string}} */ { box, text: before }) => {
    const gain = (/** @type {string} */ part) =>
      lettersOf(box.textContent ?? '').split(part).length - before.split(part).length
    return (old.includes(wanted) || gain(wanted) > 0) && (wanted.includes(old) || gain(old) < 0)
  }
  return boxesLeft().slice(0, ROW_LEVELS).some(hasChanged)
}
