// Which elements are controls, and which elements stand for them.

import { closestDeep, encloses, flatParent, is, labelsOf, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { isRendered } from './visibility.js'

export const CONTROLS =
  'a[href], button, input, select, textarea, summary, label, [role=button], [role=link], [role=checkbox], [role=switch]'
export const TEXT_FIELD =
  'textarea, input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit], [type=reset], [type=image], [type=hidden])'
/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextControl */

/** @param {Element} element @returns {element is TextControl} */
export const isTextControl = element => is(element, TEXT_FIELD)

/** @param {Element} element */
export const isEditable = element =>
  element instanceof HTMLElement && (element.isContentEditable || !!Reflect.get(element, 'editContext'))

/** @param {Element} element */
export const isDisabled = element =>
  !!closestDeep(element, ':is(button, input, select, textarea, optgroup, option):disabled') ||
  (is(element, '[disabled]:not([disabled=false], form)') && element.localName.includes('-')) ||
  closestDeep(element, '[aria-disabled]')?.getAttribute('aria-disabled') === 'true'

/**
 * The element itself if it matches; else the control of its label; else the only match inside it.
 * @param {Element} element @param {string} selector
 */
export function controlFor(element, selector) {
  if (is(element, selector)) return element
  const labelled = /** @type {HTMLLabelElement | undefined} */ (closestDeep(element, 'label'))?.control
  if (labelled?.matches(selector)) return labelled
  const inside = queryDeep(element, selector)
  const outermost = inside.filter(each => !inside.some(other => other !== each && encloses(other, each)))
  const shown = outermost.filter(isRendered)
  const [only, second] = shown.length ? shown : outermost
  return second ? undefined : only
}

/** A wrapper that is taller than this is more than the drawing of one checkbox. */
const TALLEST_BOX_WRAPPER = 60

/** What a person would press to work the element: itself, and for a styled box its label. @param {Element} element */
export function clickTargetsOf(element) {
  if (is(element, 'input:is([type=checkbox], [type=radio], [type=file])')) {
    const labels = labelsOf(element)
    const wrapper = element.parentElement
    return !labels.length && wrapper && isBoxWrapper(wrapper) ? [element, wrapper] : [element, ...labels]
  }
  const takesPointer = (/** @type {Element} */ each) => getComputedStyle(each).pointerEvents !== 'none'
  if (takesPointer(element) || is(element, `${CONTROLS}, [role], [tabindex]`)) return [element]
  // The pointer goes through an icon or a caption, to the control around it.
  const around = selfAndAncestors(element).find(takesPointer)
  return around && !is(around, 'html, body') ? [around] : [element]
}

/** @param {Element} wrapper */
function isBoxWrapper(wrapper) {
  const holdsOneControl = !is(wrapper, 'body, form') && wrapper.querySelectorAll(CONTROLS).length === 1
  return holdsOneControl && wrapper.clientHeight < TALLEST_BOX_WRAPPER && !textOf(wrapper)
}

/** Whether the element, or what a person presses in its place, is rendered. @param {Element} element */
export const isPresented = element => isRendered(element) || clickTargetsOf(element).some(isRendered)

/** A button or a link, or a box that says by its cursor that it is one. @param {Element} element */
export function isPressable(element) {
  const hasHand = (/** @type {Element | null} */ each) => !!each && getComputedStyle(each).cursor === 'pointer'
  return is(element, 'button, a, [role=button], [onclick]') || (hasHand(element) && !hasHand(flatParent(element)))
}

/** The words on a button that gives a popup's choice to its field. */
export const CONFIRMS =
  /^(ok|okay|done|apply|confirm|select|set|save|übernehmen|valider|aceptar|aplicar|确 ?[定认]|確定|확인)( ?\(\d+\))?$/i
export const REMOVES = /\b(remove|delete|clear|close|dismiss|deselect|unselect)|^[×✕✖⨯x]$/i

/** The last icon in a field's box, unless it says that it clears the field. @param {Element} box */
export function trailingIconIn(box) {
  const isIcon = (/** @type {Element} */ each) =>
    isRendered(each) && isPressable(each) && !/[\p{L}\p{N}]/u.test(textOf(each)) && !each.querySelector('input')
  const clears = (/** @type {Element} */ icon) =>
    [icon.ariaLabel, icon.getAttribute('title'), icon.getAttribute('class'), textOf(icon)].some(name =>
      REMOVES.test(name ?? ''),
    )
  return queryDeep(box, ':not(input, [type=submit], a[href]:not([href^="#"]))')
    .filter(each => isIcon(each) && !(each instanceof HTMLButtonElement && each.form && each.type === 'submit'))
    .findLast(icon => !clears(icon))
}
