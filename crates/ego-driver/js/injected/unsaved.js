// Whether a document holds something that loading it again would not bring back.

import { is, scopesIn } from './dom.js'
/** @import { FindUnsaved, Unsaved, WriteSessionStorage } from './protocol.js' */

const EDIT_EVENTS = ['beforeinput', 'input', 'change', 'paste', 'drop']
/** Widgets that keep a choice or a drawing in their own script, and send no input event. */
const CUSTOM_CONTROLS = `canvas, [aria-checked], [aria-pressed], [aria-valuenow], [draggable=true],
  [role=option], [role=checkbox], [role=radio], [role=switch], [role=slider], [role=combobox]`

const TEXT_FIELD = 'input:not([type=checkbox], [type=radio], [type=file], [type=range]), textarea, [contenteditable]'
/** A press on one of these only chooses what the page shows, or begins an edit that is followed by itself. */
const VIEW_CONTROLS = `summary, [role=tab], [aria-expanded], [aria-haspopup], select, label, textarea, [contenteditable],
  input:not([type=button], [type=submit], [type=image])`
/** An address that changes later than this is not the work of the press. */
const MAX_NAVIGATION_DELAY_MS = 5000
const VIEW_KEYS = /^(Tab|Escape|Page.*|Home|End|Shift|Control|Alt|Meta)$/
/** A shorter text may be in an address by chance. */
const MIN_ADDRESS_TEXT = 3

/**
 * Each element that took input. A choice or a drawing has no `text`.
 * @type {Map<Element, {before?: string, text?: string, isInAddress?: boolean}>}
 */
const edits = new Map()
/** The time of the first click or Enter since the last edit. @type {number | undefined} */
let submittedAt
/** The time of the latest press that changed the page. A cart or a wizard may keep that work only in its script.
 * @type {number | undefined} */
let changedAt
/** The time of the latest press that may do work. */
let pressedAt = 0
/** That press, until other input follows. @type {{isOnLink: boolean, changedBefore?: number} | undefined} */
let openPress
const changes = new MutationObserver(() => {
  changedAt = pressedAt
  changes.disconnect()
})

/** @param {Element} field */
const textIn = field =>
  is(field, 'input, textarea') ? /** @type {HTMLInputElement} */ (field).value : (field.textContent ?? '')

export function trackUnsavedInput() {
  for (const type of EDIT_EVENTS) addEventListener(type, onEdit, true)
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, onUse, true)
  for (const type of ['pointerdown', 'keydown', 'click']) addEventListener(type, onPress, true)
  navigation?.addEventListener('currententrychange', noteTextsInAddress)
  navigation?.addEventListener('currententrychange', onAddressChange)
}

/** @param {Event} event */
function onEdit(event) {
  const element = event.composedPath().find(node => node instanceof Element) ?? document.documentElement
  const earlier = edits.get(element)
  if (!is(element, TEXT_FIELD)) return noteEdit(element, {})
  const text = textIn(element)
  if (['input', 'change'].includes(event.type)) {
    const isClearedByPage = earlier && !text && !(event.isTrusted && event.type === 'input')
    if (!isClearedByPage && text !== earlier?.text) noteEdit(element, { before: earlier?.before, text })
  } else if (!(is(element, 'input') && /** @type {InputEvent} */ (event).inputType === 'insertLineBreak')) {
    // An editor that takes the text for itself sends no input event after this one, so its text stays unknown.
    noteEdit(element, { before: earlier ? earlier.before : text })
  }
}

/** @param {Event} event */
function onUse(event) {
  const control = event.composedPath().find(node => node instanceof Element && is(node, CUSTOM_CONTROLS))
  const isEnter = /** @type {KeyboardEvent} */ (event).key === 'Enter'
  if (control instanceof Element && !edits.get(control)?.text) noteEdit(control, {})
  else if (event.type === 'pointerdown' || isEnter) submittedAt ??= performance.now()
}

/** @param {Event} event */
function onPress(event) {
  // A click that follows a press is part of it. Any other is a script's.
  if ((event.type === 'click' && event.isTrusted) || VIEW_KEYS.test(/** @type {KeyboardEvent} */ (event).key)) return
  const path = event.composedPath()
  const control = path.find(node => node instanceof Element && is(node, `${VIEW_CONTROLS}, a, button, [role=button]`))
  openPress = undefined
  if (control instanceof Element && is(control, VIEW_CONTROLS)) return
  pressedAt = performance.now()
  openPress = { isOnLink: control instanceof HTMLAnchorElement, changedBefore: changedAt }
  for (const root of [document, ...path.filter(node => node instanceof ShadowRoot)])
    changes.observe(root, { subtree: true, childList: true, characterData: true, attributes: true })
}

/** @param {Element} element @param {{before?: string, text?: string}} edit */
function noteEdit(element, edit) {
  edits.set(element, edit)
  submittedAt = openPress = undefined
}

/** A link that was followed has its result in the address. So has a press that changes the query, as a next page does.
 * @param {NavigationCurrentEntryChangeEvent} event */
function onAddressChange({ from, navigationType }) {
  if (!openPress || navigationType === 'traverse' || performance.now() - pressedAt > MAX_NAVIGATION_DELAY_MS) return
  const before = new URL(from.url ?? location.href)
  // A link to `#` is a button.
  const isFollowed = openPress.isOnLink && before.href.replace(/#$/, '') !== location.href.replace(/#$/, '')
  if (!isFollowed && before.search === location.search) return
  changes.disconnect()
  changedAt = openPress.changedBefore
}

/** A search that the address holds comes back with it. */
function noteTextsInAddress() {
  const parameters = [location.search, location.hash.replace(/^[^?]*/, '')].map(query => new URLSearchParams(query))
  const values = parameters.flatMap(each => [...each.values()]).filter(value => value.length >= MIN_ADDRESS_TEXT)
  for (const edit of edits.values()) edit.isInAddress ||= values.includes(edit.text ?? '')
}

/** @param {FindUnsaved} options @returns {Unsaved} */
export function findUnsaved({ compareFields }) {
  const hasNoAddress = window === top && /^(about|blob):/.test(location.href)
  if (hasStorageOutOfReach() || (hasNoAddress && document.body?.hasChildNodes())) return { kind: 'something' }
  const fieldsIn = (/** @type {ParentNode} */ scope) => [...scope.querySelectorAll('input, textarea, select')]
  const isSetByScript = (/** @type {Element} */ field) =>
    differsFromDefault(field) && edits.get(field)?.text !== textIn(field)
  if (compareFields && scopesIn(document).flatMap(fieldsIn).some(isSetByScript)) return { kind: 'something' }

  const open = [...edits].filter(([, { before, text, isInAddress }]) => !isInAddress && (text ?? null) !== before)
  const since = (/** @type {number | undefined} */ time) => (time === undefined ? null : performance.now() - time)
  const sinceChangeMs = since(changedAt)
  if (!open.length) return { kind: 'unlessSent', texts: [], sinceSubmitMs: null, sinceChangeMs }
  const isShown = open.some(([element, { text }]) => element.isConnected && (!text || textIn(element).trim()))
  if (isShown || submittedAt === undefined) return { kind: 'something' }
  const texts = open.flatMap(([, { text }]) => text ?? [])
  return { kind: 'unlessSent', texts, sinceSubmitMs: since(submittedAt), sinceChangeMs }
}

/** The driver can put back only the storage of a site that the tab itself has been to. */
function hasStorageOutOfReach() {
  const sharesTopStorage = [...location.ancestorOrigins].every(ancestor => ancestor === origin)
  return !(sharesTopStorage && origin.startsWith('http')) && readSessionStorage().length > 0
}

/** @returns {[string, string][]} */
export function readSessionStorage() {
  try {
    const keys = Array.from({ length: sessionStorage.length }, (_, index) => sessionStorage.key(index) ?? '')
    return keys.map(key => [key, sessionStorage.getItem(key) ?? ''])
  } catch {
    // A sandboxed document has none.
    return []
  }
}

/** @param {WriteSessionStorage} args */
export function writeSessionStorage({ items }) {
  for (const [key, value] of items) sessionStorage.setItem(key, value)
}

/** @param {Element} field */
function differsFromDefault(field) {
  if (field instanceof HTMLSelectElement) {
    const isImplied = (/** @type {HTMLOptionElement} */ option) => !field.multiple && option.index === 0
    return [...field.options].some(
      option => option.selected !== option.defaultSelected && !(option.selected && isImplied(option)),
    )
  }
  const { value, defaultValue, checked, defaultChecked } = /** @type {HTMLInputElement} */ (field)
  return field.matches('[type=checkbox], [type=radio]') ? checked !== defaultChecked : value !== defaultValue
}
