// Which element takes the text that is meant for another.

import { captionedBy } from './captions.js'
import { TEXT_FIELD, controlFor, isEditable, isTextControl } from './controls.js'
import { closestDeep, is, isFloating, queryDeep, selfAndAncestors } from './dom.js'
import { isRendered } from './visibility.js'

export const SET_DIRECTLY = ['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range']
const FILLABLE = `${TEXT_FIELD}, [contenteditable]:not([contenteditable=false]), [role=textbox], iframe`
/** A code editor draws its own text, and takes keys through a field that nobody sees. @param {Element} field */
export function isEditorProxy(field) {
  if (Reflect.get(field, 'editContext')) return true
  if (!(field instanceof HTMLTextAreaElement) || !field.checkVisibility()) return false
  const { opacity, zIndex } = getComputedStyle(field)
  const holder = field.parentElement
  const squeezed = !!holder && holder.clientHeight <= 3 && getComputedStyle(holder).overflow === 'hidden'
  return opacity === '0' || Number(zIndex) < 0 || field.offsetWidth <= 3 || field.offsetHeight <= 3 || squeezed
}

/** @param {Element} element @returns {Element | undefined} */
export function fieldFor(element) {
  if (isEditable(element))
    return selfAndAncestors(element).findLast((each, index, line) => line.slice(0, index + 1).every(isEditable))
  if (element instanceof HTMLTextAreaElement && !element.checkVisibility()) {
    // An editor that replaces a textarea stands beside it.
    for (const sibling of [element.nextElementSibling, element.previousElementSibling]) {
      const editor = sibling && !isTextControl(sibling) && fieldFor(sibling)
      if (editor && (!isTextControl(editor) || isEditorProxy(editor))) return editor
    }
  }
  if (is(element, `${TEXT_FIELD}, iframe`)) return element
  // An editor also holds the fields of its own search box, and a read-only one for the IME.
  const editorIn = (/** @type {Element} */ scope) => {
    const proxies = queryDeep(scope, 'textarea:not([aria-hidden=true]), [role=textbox]').filter(isEditorProxy)
    return proxies.length === 1 ? proxies[0] : undefined
  }
  const found = editorIn(element) ?? controlFor(element, FILLABLE)
  if (found && found !== element) return fieldFor(found)
  if (is(element, 'select, input, button, a')) return undefined
  const around = closestDeep(element, '[role=code], [class*=editor i], [class*=CodeMirror]')
  return around && editorIn(around)
}

/** A field that lies unseen over its drawing, such as a date or the boxes of a code, under these words. @param {Element} element */
export function coveringField(element) {
  const [box] = captionedBy(element)
  const [field, other] = box ? queryDeep(box, 'input') : []
  return field && !other && isTextControl(field) && isFloating(field) && isRendered(field) ? field : undefined
}
