// What a picture of the page cannot give the person: the text that is copied, and the browser's own lists and pickers.

import { focusedElement, is, queryDeep } from './dom.js'
import { sendMessage } from './messages.js'
/** @import { ChooseFromDropdown, CopySelection, Dropdown, Picker, ReadDropdown, SetPickedValue } from './protocol.js' */

/** The dropdown whose list the person was shown, with its options at that time. */
let shown = { list: /** @type {HTMLSelectElement | null} */ (null), options: /** @type {HTMLOptionElement[]} */ ([]) }

const WITH_PICKER = 'input:is([type=date], [type=datetime-local], [type=time], [type=month], [type=week], [type=color])'
/** A date field's button for its picker is this wide, in its own font sizes. */
const PICKER_BUTTON_WIDTH = 1.5
/** The field whose picker a click has asked for, and the one whose picker the person was shown. */
let [clickedPicker, shownPicker] = /** @type {(HTMLInputElement | null)[]} */ ([null, null])

/** Nothing, unless the keyboard is in this very document. */
function ownFocus() {
  const focus = focusedElement() ?? document.documentElement
  return document.hasFocus() && !is(focus, 'iframe, frame') ? focus : null
}

/** It leaves the browser's clipboard alone, which agents could paste from. @param {CopySelection} args */
export function copySelection({ cut }) {
  const focus = ownFocus()
  if (!focus || is(focus, 'input[type=password]')) return null
  const clipboardData = new DataTransfer()
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true }
  if (!focus.dispatchEvent(new ClipboardEvent(cut ? 'cut' : 'copy', init)))
    return clipboardData.getData('text/plain') || null
  const text = String(getSelection() ?? '')
  if (cut && text) document.execCommand('delete')
  return text || null
}

/** Only a copy that the person has caused may reach their clipboard. @param {string | undefined} text */
export function passOnCopy(text) {
  if (text && navigator.userActivation.isActive) sendMessage({ copiedForPerson: text.toWellFormed() })
}

/** Passes on what a real copy or cut takes, once the page's own listeners have had their say. @param {Event} event */
export function watchCopy(event) {
  const { clipboardData } = /** @type {ClipboardEvent} */ (event)
  let text = is(focusedElement() ?? document.documentElement, 'input[type=password]')
    ? ''
    : String(getSelection() ?? '')
  const listening = new AbortController()
  const look = () => event.defaultPrevented && (text = clipboardData?.getData('text/plain') ?? '')
  for (const node of event.composedPath()) node.addEventListener(event.type, look, { signal: listening.signal })
  setTimeout(() => {
    listening.abort()
    passOnCopy(text)
  })
}

/** @param {ReadDropdown} args @returns {Dropdown | null} */
export function readDropdown({ byPointer }) {
  const list = ownFocus()
  // The click that ends this press is still to come.
  if (list instanceof HTMLInputElement && is(list, WITH_PICKER) && byPointer)
    list.addEventListener('click', notePickerClick, { once: true })
  if (!(list instanceof HTMLSelectElement) || list.multiple || list.size > 1) return null
  // Such a list is drawn in the page.
  if (getComputedStyle(list).appearance === 'base-select') return null
  const isOpen = CSS.supports('selector(:open)') && is(list, ':open')
  // A tab that lies behind another opens no list.
  if (!isOpen && byPointer && !is(list, ':hover')) return null
  shown = { list, options: [...list.options].filter(option => getComputedStyle(option).display !== 'none') }
  const options = shown.options.map(option => ({
    label: option.label,
    group: option.closest('optgroup')?.label ?? null,
    selected: option.selected,
    disabled: is(option, ':disabled'),
  }))
  return { isOpen, options }
}

/** False if the page has replaced the list or the option since. @param {ChooseFromDropdown} args */
export function chooseFromDropdown({ index }) {
  const { list, options } = shown
  const option = options[index]
  shown = { list: null, options: [] }
  if (!list || list !== ownFocus() || !option || !list.contains(option) || is(option, ':disabled')) return false
  if (option.selected) return true
  option.selected = true
  announceChange(list)
  return true
}

/** A tab that lies behind another opens no picker, so there we go by the click. @param {MouseEvent} event */
function notePickerClick({ currentTarget, offsetX }) {
  const field = /** @type {HTMLInputElement} */ (currentTarget)
  const { direction, fontSize, paddingInlineEnd } = getComputedStyle(field)
  const fromEnd = (direction === 'rtl' ? offsetX : field.clientWidth - offsetX) - parseFloat(paddingInlineEnd)
  const isOnButton = field.type === 'color' || fromEnd <= PICKER_BUTTON_WIDTH * parseFloat(fontSize)
  clickedPicker = isOnButton && !field.readOnly ? field : null
}

/** @returns {Picker | null} */
export function readPicker() {
  const [open] = CSS.supports('selector(:open)') ? queryDeep(document, `${WITH_PICKER}:open`) : []
  const field = open instanceof HTMLInputElement ? open : clickedPicker
  clickedPicker = null
  if (!field) return null
  shownPicker = field
  const { type, value, min, max, step } = field
  return { isOpen: Boolean(open), field: { type, value, min, max, step } }
}

/** False if the page has replaced the field since. @param {SetPickedValue} args */
export function setPickedValue({ value }) {
  const field = shownPicker
  shownPicker = null
  if (!field?.isConnected || field.readOnly || is(field, ':disabled')) return false
  if (field.value === value) return true
  field.value = value
  announceChange(field)
  return true
}

/** @param {Element} field */
function announceChange(field) {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
  field.dispatchEvent(new Event('change', { bubbles: true }))
}
