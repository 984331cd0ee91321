// Takes the focus from a widget without closing the popup that it lies in.

import { CONTROLS } from './controls.js'
import { encloses, focusedElement, is, isFloating, queryDeep, selfAndAncestors, textOf } from './dom.js'

/**
 * @param {Element} widget @param {HTMLElement} focus The part of the widget that has the focus.
 * @returns {Element | null | undefined} What holds the focus in its place, if it stays in a popup.
 */
export function blurWidget(widget, focus) {
  const standIn = focusPopupAround(widget)
  if (focusedElement() === focus) focus.blur()
  return standIn
}

/** A box in the page's flow that can hold the focus or be folded, and has a button such as Apply. @param {Element} box */
const isPanel = box =>
  is(box, ':is([tabindex], details, [role=dialog]):not(html, body, main, [role=main])') &&
  queryDeep(box, 'button, [role=button]').some(button => /\p{L}{2}/u.test(textOf(button)))

/**
 * Many popups close when the focus leaves them, so a widget in one hands it to the box around the popup's controls.
 * @param {Element} widget @returns {Element | null | undefined} What has the focus then, as the box may pass it on.
 */
function focusPopupAround(widget) {
  const ancestors = selfAndAncestors(widget).slice(1)
  const popup = ancestors.find(isFloating) ?? ancestors.find(isPanel)
  if (!popup) return undefined
  const controls = queryDeep(popup, CONTROLS).filter(control => control.ariaHidden !== 'true')
  const box = ancestors.find(each => controls.every(control => encloses(each, control)))
  if (!(box instanceof HTMLElement)) return undefined

  const needsTabIndex = !is(box, '[tabindex]')
  if (needsTabIndex) box.setAttribute('tabindex', '-1')
  let tookFocus = false
  const noteFocus = () => (tookFocus = true)
  box.addEventListener('focus', noteFocus)
  // A form's `focus` may be a field of that name.
  HTMLElement.prototype.focus.call(box, { preventScroll: true })
  box.removeEventListener('focus', noteFocus)

  const restore = () => needsTabIndex && box.removeAttribute('tabindex')
  if (focusedElement() === box) box.addEventListener('blur', restore, { once: true })
  else restore()
  return tookFocus ? focusedElement() : undefined
}
