// Takes the focus from a widget without closing the popup that it lies in.

import { CONTROLS, TEXT_FIELD } from './controls.js'
import { encloses, focusedElement, is, isFloating, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { boxOf, isShown } from './shown.js'

/**
 * @param {Element} widget @param {HTMLElement} focus The part of the widget that has the focus.
 * @returns {Element | null | undefined} What holds the focus in its place, if it stays in a popup.
 */
export function blurWidget(widget, focus) {
  const standIn = focusPopupAround(widget)
  if (focusedElement() === focus) focus.blur()
  return standIn
}

/**
 * Whether a box in the page's flow is more than the widget's own: it has a button such as Apply, or a field on another
 * line. No markup tells a panel that closes from any other box, so the nearest such box is taken for one.
 * @param {Element} box @param {Element} widget
 */
function mayBePanel(box, widget) {
  const isButton = (/** @type {Element} */ each) => /\p{L}{2}/u.test(textOf(each) || (each.getAttribute('value') ?? ''))
  const isApart = (/** @type {Element} */ each) => Math.abs(boxOf(each).top - boxOf(widget).top) >= boxOf(widget).height
  const has = (/** @type {string} */ selector, /** @type {typeof isApart} */ counts) =>
    queryDeep(box, selector).some(each => !encloses(widget, each) && isShown(each) && counts(each))
  return (
    !is(box, 'html, body') &&
    (has('button, [role=button], [type=submit]', isButton) || has(`${TEXT_FIELD}, select, [type=checkbox]`, isApart))
  )
}

/**
 * Many popups close when the focus leaves them, so a widget in one hands it to the box around the popup's controls.
 * @param {Element} widget @returns {Element | null | undefined} What has the focus then, as the box may pass it on.
 */
function focusPopupAround(widget) {
  const ancestors = selfAndAncestors(widget).slice(1)
  const popup = ancestors.find(isFloating) ?? ancestors.find(box => mayBePanel(box, widget))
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
