// Gathers the facts from which the driver decides whether a field is sensitive, and tells it what fields are given.

import { closestDeep, is, labelsOf, queryDeep } from './dom.js'
import { sendMessage } from './messages.js'
/** @import { FieldFacts, ReportFieldsIn } from './protocol.js' */

const FIELD = 'input, textarea'
/** No secret is longer, and a long text must not be sent again with every key. */
const MAX_VALUE_LENGTH = 8192
const MAX_FACT_LENGTH = 200

/** Password fields that "show password" has turned into plain text. @type {Set<Element>} */
const revealed = new Set()
/** @type {{field: Element, value: string} | undefined} */
let lastEdit

const typeChanges = new MutationObserver(records => {
  for (const { target, oldValue } of records) {
    if (!(target instanceof HTMLInputElement) || oldValue?.toLowerCase() !== 'password') continue
    revealed.add(target)
    sendMessage('passwordRevealed')
  }
})

/** @param {Node} root */
const watchTypes = root =>
  typeChanges.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true })

export function trackFields() {
  watchTypes(document)
  // An observer does not see into shadow roots, so each is added when it is first used.
  for (const type of ['pointerdown', 'focusin']) addEventListener(type, watchShadowRoots, true)
  addEventListener('input', onEdit, true)
  // A mask may cancel the key and set the value itself, so that no input event comes.
  addEventListener('keyup', event => event.key?.length === 1 && onEdit(event), true)
}

/** @param {Event} event */
function watchShadowRoots(event) {
  for (const node of event.composedPath()) if (node instanceof ShadowRoot) watchTypes(node)
}

/** @param {Event} event */
function onEdit(event) {
  const [field] = event.composedPath()
  const takesText = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement
  if (!takesText || is(field, '[type=checkbox], [type=radio], [type=file], [type=range]')) return
  const { value } = field
  const before = lastEdit?.field === field ? lastEdit.value : undefined
  lastEdit = { field, value }
  const isOneKey = before !== undefined && event.isTrusted && isKeystroke(before, value)
  if (value !== before) sendEdit(field, { continues: isOneKey, inCode: false })
}

/** A mask may add or drop a separator along with the key. @param {string} before @param {string} after */
const isKeystroke = (before, after) =>
  Math.abs(after.length - before.length) <= 2 && (after.startsWith(before) || before.startsWith(after))

/** @param {HTMLInputElement | HTMLTextAreaElement} field @param {{continues: boolean, inCode: boolean}} how */
function sendEdit(field, how) {
  const { value } = field
  if (value.length <= MAX_VALUE_LENGTH) sendMessage({ fieldEdit: { field: factsOf(field), value, ...how } })
}

/** A script can set a field without any event. @param {ReportFieldsIn} args */
export function reportFieldsIn({ code }) {
  const fields = /** @type {HTMLInputElement[]} */ (queryDeep(document, FIELD))
  for (const field of fields) {
    if (field.value && code.includes(field.value)) sendEdit(field, { continues: false, inCode: true })
  }
}

export function revealedPasswords() {
  for (const field of revealed) if (!field.isConnected) revealed.delete(field)
  return [...revealed]
}

/** @param {Element} element @returns {FieldFacts} */
export function factsOf(element) {
  const drawsDots = !['none', ''].includes(getComputedStyle(element).getPropertyValue('-webkit-text-security'))
  const masked = drawsDots || revealed.has(element)
  if (!is(element, FIELD)) return { attributes: [], labels: [], masked }
  const clip = (/** @type {string} */ text) => text.slice(0, MAX_FACT_LENGTH)
  const labels = [...labelsOf(element), ...(element.ariaLabelledByElements ?? [])]
  return {
    attributes: [...element.attributes].map(({ name, value }) => [name, clip(value)]),
    labels: labels.map(label => clip(textAround(label, element))),
    masked,
  }
}

/** The text of a label, without that of its field and of a "show" button in it. @param {Element} label @param {Element} field */
function textAround(label, field) {
  const walker = document.createTreeWalker(label, NodeFilter.SHOW_TEXT)
  const texts = []
  while (walker.nextNode()) {
    const parent = walker.currentNode.parentElement ?? label
    const control = parent === field ? field : closestDeep(parent, 'button, a')
    if (!control || control === label || !label.contains(control)) texts.push(walker.currentNode.nodeValue?.trim())
  }
  return texts.join(' ')
}
