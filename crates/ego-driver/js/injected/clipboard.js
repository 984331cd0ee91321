// Gives the page the clipboard of its space, in place of the system's, which is the person's and every other space's.

import { focusedElement, is } from './dom.js'
import { sendMessage } from './messages.js'
import { passOnCopy, watchCopy } from './person.js'
/** @import { Copied, OfferPaste } from './protocol.js' */

/** The driver sets this global while the person uses the page. */
const hasPersonsClipboard = () => Reflect.get(globalThis, 'hasPersonsClipboard') === true

/** Those who wait for the driver's answer, oldest first. @type {((copied: Copied) => void)[]} */
const readers = []
/** @type {(focus: Element, content: OfferPaste) => string | null} */
let offerPaste

/** @param {(copied: Copied) => void} reader */
function read(reader) {
  readers.push(reader)
  sendMessage('clipboardAsked')
}

/** @param {typeof offerPaste} paste Offers a paste to the page, and gives the text that is left to insert. */
export function takeClipboard(paste) {
  offerPaste = paste
  Reflect.set(globalThis, 'takeClipboard', (/** @type {Copied} */ copied) => readers.shift()?.(copied))
  // `page-world/clipboard.js` sends these. So can the page, so the permission to read is checked here.
  performance.addEventListener('ego-clipboard', event => {
    const { copied, reads } = JSON.parse(/** @type {CustomEvent} */ (event).detail)
    if (hasPersonsClipboard()) return passOnCopy(copied?.text)
    event.preventDefault()
    if (copied) sendMessage({ copied })
    if (reads) answerRead()
  })
}

async function answerRead() {
  const answer = (/** @type {Copied | null} */ copied) =>
    performance.dispatchEvent(new CustomEvent('ego-clipboard-read', { detail: JSON.stringify(copied) }))
  const { state } = await navigator.permissions.query({ name: /** @type {PermissionName} */ ('clipboard-read') })
  if (state === 'granted') read(answer)
  else answer(null)
}

/** Keys and `execCommand` lead to these events. The page gets one of ours in their place. @param {Event} event */
export function onClipboardEvent(event) {
  if (!event.isTrusted) return
  if (hasPersonsClipboard()) return void (event.type !== 'paste' && watchCopy(event))
  event.preventDefault()
  event.stopImmediatePropagation()
  const target = /** @type {Element} */ (event.composedPath()[0])
  if (event.type === 'paste') read(copied => paste(target, copied))
  else copy(target, event.type)
}

/** @param {Element} target @param {Copied} copied */
function paste(target, copied) {
  const text = offerPaste(target, copied)
  if (text) document.execCommand('insertText', false, text)
}

/** @param {Element} target @param {string} type */
function copy(target, type) {
  const clipboardData = new DataTransfer()
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true })
  if (!target.dispatchEvent(event)) {
    const copied = { text: clipboardData.getData('text/plain'), html: clipboardData.getData('text/html') || null }
    return void (clipboardData.types.length && sendMessage({ copied }))
  }
  const copied = readSelection()
  if (!copied) return
  sendMessage({ copied })
  // One `execCommand` cannot run inside another.
  if (type === 'cut') queueMicrotask(() => document.execCommand('delete'))
}

/** @returns {Copied | undefined} */
function readSelection() {
  const [selection, focus] = [getSelection(), focusedElement()]
  const text = String(selection ?? '')
  if (!selection || !text || (focus && is(focus, 'input[type=password]'))) return
  const holder = document.implementation.createHTMLDocument().body
  if (selection.rangeCount) holder.append(selection.getRangeAt(0).cloneContents())
  return { text, html: holder.childElementCount ? holder.innerHTML : null }
}
