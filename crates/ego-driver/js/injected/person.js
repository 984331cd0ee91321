// What a picture of the page cannot give the person: the text that they copy, and the list of a native dropdown.

import { focusedElement, is } from './dom.js'
/** @import { ChooseFromDropdown, CopySelection, Dropdown, ReadDropdown } from './protocol.js' */

/** The dropdown whose list the person was shown, with its options at that time. */
let shown = { list: /** @type {HTMLSelectElement | null} */ (null), options: /** @type {HTMLOptionElement[]} */ ([]) }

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

/** @param {ReadDropdown} args @returns {Dropdown | null} */
export function readDropdown({ byPointer }) {
  const list = ownFocus()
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
  list.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
  list.dispatchEvent(new Event('change', { bubbles: true }))
  return true
}
