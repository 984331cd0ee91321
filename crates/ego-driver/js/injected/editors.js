// Reaches the text of an editor through the clipboard events that it handles.

import { isTextControl } from './controls.js'
import { is } from './dom.js'
import { fieldFor, isEditorProxy } from './find-field.js'
import { takeFocus, textInterceptor } from './focus.js'
import { intercept } from './input-interceptor.js'
import { nextFrame } from './timers.js'
/** @import { HoldsInPart, InsertLines, OfferPaste, PasteIntoEditor, SelectPart } from './protocol.js' */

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

/** @param {string} text */
const escapeMarkup = text => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')

/** @param {Element} field @param {PasteIntoEditor} args */
export function pasteIntoEditor(field, { text, asParagraphs }) {
  const html = escapeMarkup(text)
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

/** @param {Element} field @param {InsertLines} args */
export function insertLines(field, { text }) {
  const init = { inputType: 'insertFromPaste', data: text, bubbles: true, composed: true }
  if (!field.dispatchEvent(new InputEvent('beforeinput', { ...init, cancelable: true }))) return
  if (isTextControl(field)) {
    const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0]
    const room = field.maxLength < 0 ? Infinity : field.maxLength - field.value.length + end - start
    field.setRangeText(text.slice(0, Math.max(room, 0)), start, end, 'end')
    field.dispatchEvent(new InputEvent('input', init))
  } else {
    document.execCommand('insertHTML', false, `<span style="white-space:pre-wrap">${escapeMarkup(text)}</span>`)
  }
}

/** Editors change white space as they see fit. @param {string | null} text */
const squeezed = text => (text ?? '').replace(/[\s\u200b\ufeff]/g, '')

/** Whether the editor holds text beside the element's. @param {Element} element @param {Element} editor */
export const isPartOf = (element, editor) =>
  editor.contains(element) && squeezed(element.textContent) !== squeezed(editor.textContent)

/** The editor whose part is selected, and its text around the selection. @type {{editor?: Element, before: string, after: string}} */
let around = { before: '', after: '' }

/** @param {Element} part @param {SelectPart} args */
export async function selectPart(part, { append }) {
  const editor = fieldFor(part) ?? part
  takeFocus(editor)
  // An editor may put its own selection back just after it gets the focus.
  await nextFrame()
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT)
  const texts = []
  while (walker.nextNode()) if (walker.currentNode.nodeValue?.trim()) texts.push(walker.currentNode)
  const last = texts.at(-1) ?? part
  const range = new Range()
  range.setStart(texts[0] ?? part, 0)
  range.setEnd(last, last.nodeValue?.length ?? 0)
  if (append) range.collapse()
  const [before, after] = [new Range(), new Range()]
  for (const side of [before, after]) side.selectNodeContents(editor)
  before.setEnd(range.startContainer, range.startOffset)
  after.setStart(range.endContainer, range.endOffset)
  around = { editor, before: String(before), after: String(after) }
  getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset)
  await nextFrame()
  intercept(textInterceptor(editor), editor)
}

/** @param {Element} _part It may have been drawn anew. @param {HoldsInPart} args */
export const holdsInPart = (_part, { text }) =>
  squeezed(around.editor?.textContent ?? '') === squeezed(around.before + text + around.after)
