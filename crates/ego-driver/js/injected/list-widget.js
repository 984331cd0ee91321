// The closed part of a custom list: its control, the box that a person sees as its field, and what that box shows.

import { captionedBy } from './captions.js'
import { REMOVES, TEXT_FIELD, controlFor, isPressable, isTextControl, trailingIconIn } from './controls.js'
import { closestDeep, collapse, elementAt, encloses, is, labelsOf, queryDeep, selfAndAncestors } from './dom.js'
import { CROSS, boxOf, hasBorder, hasWords, isShown, liesWithin, phrasesOf, shownIn } from './shown.js'
import { isRendered } from './visibility.js'
/** @import { TextControl } from './controls.js' */
/** @import { Phrase } from './shown.js' */

export const OPENER = '[role=combobox], [aria-haspopup]:not([aria-haspopup=false]), [aria-expanded]'
export const LIST = '[role=listbox], [role=menu], [role=tree], [role=radiogroup]'
const OTHER_FIELD = `${TEXT_FIELD}, select, [role=combobox], [type=checkbox], [type=radio], [type=submit], [aria-haspopup=listbox]`
const CLICKABLE = 'a, button, input, summary, [role], [tabindex], [onclick]'

/** How much taller than its content a field's box may be. */
const FIELD_PADDING = 32
/** How much room a field's label, hints and tags may take around it. */
const SURROUNDINGS_HEIGHT = 200

/**
 * @typedef {object} Widget
 * @property {Element} control
 * @property {Element} frame The box that is drawn as the field.
 * @property {Element} surroundings The largest box around it that holds no other field.
 */

/** The control that a label, a caption or a wrapper stands for. @param {Element} element @returns {Element} */
export function controlOf(element) {
  if (is(element, '[type=radio], [role=radio], legend')) return groupOf(element)
  if (is(element, `${OPENER}, ${LIST}, ${TEXT_FIELD}`)) return element
  const label = /** @type {HTMLLabelElement | undefined} */ (closestDeep(element, 'label'))
  if (label?.control && label.control !== element) return controlOf(label.control)
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode())
  const id = (label ?? element).getAttribute('id')
  const named = id && root.querySelector(`:is(${OPENER}, ${LIST})[aria-labelledby~="${CSS.escape(id)}"]`)
  const inside = controlFor(element, '[role=combobox]') ?? controlFor(element, OPENER)
  if (named || (inside && isRendered(inside))) return named || inside || element
  const around = selfAndAncestors(element).slice(1, 5)
  const owner = around.find(each => is(each, '[role=combobox], [aria-haspopup]'))
  const isCaption =
    !is(element, CLICKABLE) && !element.children.length && getComputedStyle(element).cursor !== 'pointer'
  const next = isCaption ? element.nextElementSibling : null
  const stated = owner ?? (next && (controlFor(next, OPENER) ?? controlFor(next, '[role=radiogroup]')))
  // Words in a box that is drawn as a field, or that takes the click, are its value.
  const isValue = around.slice(0, 2).some(each => isPressable(each) || (hasBorder(each) && boxOf(each).height < 60))
  const [box] = isCaption && !isValue && !hasBorder(element) ? captionedBy(element) : []
  return stated ?? (box && !is(box, 'button, a') && (hasBorder(box) || isPressable(box)) ? box : element)
}

/** @param {Element} member A radio button or a legend. */
export function groupOf(member) {
  const isGroup = (/** @type {Element} */ each) =>
    is(each, 'fieldset, [role=radiogroup]') || each.querySelectorAll('[type=radio], [role=radio]').length > 1
  return selfAndAncestors(member).find(isGroup) ?? member
}

/** @param {Element} control @returns {Widget} */
export function widgetOf(control) {
  const isOwn = (/** @type {Element} */ field) =>
    encloses(field, control) || encloses(control, field) || !isShown(field) || !!closestDeep(field, LIST)
  const line = selfAndAncestors(control).slice(0, 9)
  const end = line.findIndex(
    each => each !== control && (is(each, 'form, body, dialog') || !queryDeep(each, OTHER_FIELD).every(isOwn)),
  )
  const own = (end < 0 ? line : line.slice(0, end)).filter(each => boxOf(each).height > 0)
  let frame = own[0] ?? control
  for (const outer of own.slice(1)) {
    const isSnug = boxOf(outer).height <= boxOf(frame).height + FIELD_PADDING
    const holdsTags = isTextControl(control) && !labelsOf(control).some(label => encloses(outer, label))
    if (isOutlined(frame) || !(isSnug || holdsTags) || boxOf(outer).height > SURROUNDINGS_HEIGHT) break
    // A control that shows words is its own field. What stands beside it is not its value.
    if (!isTextControl(control) && shownIn(frame).texts.some(({ node }) => hasWords(node.data))) break
    frame = outer
  }
  const surroundings = own.findLast(each => boxOf(each).height <= boxOf(frame).height + SURROUNDINGS_HEIGHT)
  return { control, frame, surroundings: surroundings ?? frame }
}

/** Whether the element is drawn as a field. A bare input inside another outlined box is not. @param {Element} element */
function isOutlined(element) {
  const hasEdge = hasBorder(element) || getComputedStyle(element).boxShadow !== 'none'
  const parent = element.parentElement
  return (
    hasEdge &&
    isShown(element) &&
    !(isTextControl(element) && parent && parseFloat(getComputedStyle(parent).borderLeftWidth) > 0)
  )
}

/** @param {Widget} widget @returns {TextControl | undefined} */
export const textFieldOf = ({ control, frame }) =>
  isTextControl(control) ? control : queryDeep(frame, TEXT_FIELD).filter(isTextControl).find(isOwnTextField)

/** Some widgets keep their value in an invisible input, for the form's sake. @param {TextControl} field */
const isOwnTextField = field => isRendered(field) && field.ariaHidden !== 'true' && !closestDeep(field, LIST)

/** @param {TextControl} field */
export const isTypable = field => !field.readOnly && !field.disabled && field.inputMode !== 'none' && isRendered(field)

/** @param {Widget} widget */
export function typedTextOf(widget) {
  const field = textFieldOf(widget)
  return field && field.type !== 'password' ? collapse(field.value) : ''
}

/** `true` or `false` if the widget says whether it is open. @param {Widget} widget */
export function expandedState({ control, frame }) {
  const states = [control, frame, ...queryDeep(frame, OPENER)].flatMap(each => each.ariaExpanded ?? [])
  return states.length ? states.includes('true') : undefined
}

/** What to press to open the list: the control, or the nearest box around it that is in reach. @param {Widget} widget */
export function openerOf({ control, frame }) {
  const { x, y, width, height } = boxOf(control)
  const hit = elementAt({ x: x + width / 2, y: y + height / 2 })
  const cover = hit && encloses(frame, hit) ? hit : null
  const isInReach = (/** @type {Element} */ each) =>
    isShown(each) && getComputedStyle(each).pointerEvents !== 'none' && (!cover || encloses(each, cover))
  return selfAndAncestors(control).find(each => each === frame || isInReach(each)) ?? frame
}

/** A button beside the control that opens its list. @param {Widget} widget */
export const toggleOf = ({ control, frame, surroundings }) =>
  queryDeep(surroundings, ':is(button, [role=button]):is([aria-haspopup], [aria-expanded])').find(
    each => each !== control && isShown(each) && Math.abs(boxOf(each).top - boxOf(control).top) < FIELD_PADDING,
  ) ?? (isTextControl(control) && control.readOnly ? trailingIconIn(frame) : undefined)

/** The words in and around the field, without its label and its lists. @param {Widget} widget @param {Element[]} lists */
export function phrasesAround(widget, lists) {
  const { control, frame, surroundings } = widget
  const field = textFieldOf(widget)
  // Some widgets draw what is typed once more, under the input.
  const isEcho = (/** @type {Phrase} */ { text, box }) =>
    !!field && isTypable(field) && text === collapse(field.value) && liesWithin(box, boxOf(field))
  const labels = [...labelsOf(control), ...(control.ariaLabelledByElements ?? [])]
  const captions = labels.filter(label => !encloses(label, control) && !encloses(control, label))
  const apart = [...lists, ...captions]
  const texts = shownIn(surroundings).texts.filter(({ parent }) => !apart.some(each => encloses(each, parent)))
  return phrasesOf(texts)
    .filter(phrase => hasWords(phrase.text) && !isEcho(phrase))
    .map(phrase => ({ ...phrase, inField: encloses(frame, phrase.element) && isLevelWith(phrase.box, boxOf(frame)) }))
}

/** A long value may run out of its field at the side. @param {DOMRect} box @param {DOMRect} field */
const isLevelWith = (box, field) => liesWithin(new DOMRect(field.x, box.y, 0, box.height), field)

/** The largest box in the widget that holds these words and no others: a tag, if there are several like it. @param {Widget} widget @param {Phrase} phrase @param {Phrase[]} all */
export function tagOf({ control, frame, surroundings }, phrase, all) {
  const others = all.filter(other => other !== phrase && !REMOVES.test(other.text))
  const line = selfAndAncestors(phrase.element)
  const isTooLarge = (/** @type {Element} */ each) =>
    [control, frame, surroundings].some(part => encloses(each, part)) ||
    others.some(other => encloses(each, other.element))
  return line[line.findIndex(isTooLarge) - 1]
}

/** The button or icon that takes a tag away. @param {Element} tag */
export function removerOf(tag) {
  const parts = queryDeep(tag, '*').filter(each => !closestDeep(each, 'svg') || is(each, 'svg'))
  const nameOf = (/** @type {Element} */ each) =>
    each.ariaLabel ?? each.getAttribute('title') ?? (each.children.length ? '' : collapse(each.textContent ?? ''))
  const isButton = (/** @type {Element} */ each) => is(each, 'button, a, [role=button]')
  const named = parts.find(each => REMOVES.test(nameOf(each)) && (isButton(each) || !hasWords(each.textContent ?? '')))
  const isIcon = (/** @type {Element} */ each) => is(each, 'svg, i') || CROSS.test(nameOf(each))
  return named ?? parts.findLast(isButton) ?? parts.findLast(isIcon)
}
