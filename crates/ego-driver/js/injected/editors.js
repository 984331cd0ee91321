// Reaches the text of an editor through the clipboard events that it handles.

import { isTextControl } from './controls.js'
import { is } from './dom.js'
import { isEditorProxy } from './find-field.js'
import { takeFocus, textInterceptor } from './focus.js'
import { intercept } from './input-interceptor.js'
/** @import { OfferPaste, PasteIntoEditor } from './protocol.js' */

/** @param {Element} field */
export function focusEditor(field) {
  takeFocus(field)
  intercept(textInterceptor(field), field)
}

/** @param {Element} field */
export function dispatchChange(field) {
  field.dispatchEvent(new Event('change', { bubbles: true }))
}

/**
 * A clipboard event with a clipboard of its own. Tells whether the page took it.
 * @param {Element} element @param {'paste' | 'copy'} type @param {DataTransfer} clipboardData
 */
const clipboardEvent = (element, type, clipboardData) =>
  !element.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }))

/** @param {Element} element @param {{text: string, html?: string | null}} content */
function dispatchPaste(element, { text, html }) {
  const clipboard = new DataTransfer()
  clipboard.setData('text/plain', text)
  if (html != null) clipboard.setData('text/html', html)
  return clipboardEvent(element, 'paste', clipboard)
}

/** @param {Element} field @param {PasteIntoEditor} args */
export function pasteIntoEditor(field, { text, asParagraphs }) {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')
  const html = escaped
    .split('\n')
    .map(line => `<p style="white-space:pre-wrap">${line}</p>`)
    .join('')
  return dispatchPaste(field, { text, html: asParagraphs ? html : undefined })
}

/** Offers a paste, and inserts markup that the page leaves to the browser. @param {Element} focus @param {OfferPaste} args */
export function offerPaste(focus, { text, html }) {
  const plainText = text ?? new DOMParser().parseFromString(html ?? '', 'text/html').body.textContent ?? ''
  if (dispatchPaste(focus, { text: plainText, html })) return null
  const takesMarkup = html && focus instanceof HTMLElement && focus.isContentEditable
  return takesMarkup && document.execCommand('insertHTML', false, html) ? null : plainText
}

/** The text of an editable region, one line to a block or break. @param {Element} region */
function linesOf(region) {
  let text = ''
  let open = false
  const endLine = () => {
    text += '\n'
    open = false
  }
  const visit = (/** @type {Node} */ node) => {
    if (
      node instanceof Text &&
      (node.data.trim() ||
        !node.data.includes('\n') ||
        getComputedStyle(node.parentElement ?? region).whiteSpace !== 'normal')
    ) {
      text += node.data
      if (node.data) open = !node.data.endsWith('\n')
    }
    if (!(node instanceof HTMLElement) || is(node, '[contenteditable=false]')) return
    const { display } = getComputedStyle(node)
    if (node.localName === 'br') return endLine()
    if (display === 'none') return
    const isBlock = !/^(inline|contents)/.test(display) || node === region
    if (isBlock && open) endLine()
    node.childNodes.forEach(visit)
    if (isBlock && open) endLine()
  }
  visit(region)
  return text.replace(/\n$/, '').replace(/[\u200b\ufeff]/g, '')
}

/** What an editor gives for a copy of its selection, and what its element shows. @param {Element} field */
export function readEditor(field) {
  const clipboard = new DataTransfer()
  const handled = clipboardEvent(field, 'copy', clipboard)
  const copied =
    handled || clipboard.types.length ? clipboard.getData('text/plain') : isTextControl(field) ? field.value : null
  return { copied, shown: isEditorProxy(field) ? null : linesOf(field) }
}
