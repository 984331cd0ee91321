// Tells the driver of a dialog of the page's own making that a click or a key has opened.

import { watchAlerts } from './alerts.js'
import { closestDeep, collapse, encloses, is, selfAndAncestors, shadowOf, textOf } from './dom.js'
import { sendMessage } from './messages.js'
import { nextTask } from './timers.js'
import { isRendered } from './visibility.js'

const DIALOG = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]'
const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]'
const MAX_NAME_LENGTH = 80
/** A backdrop covers at least this share of the viewport. */
const BACKDROP_SHARE = 0.95

/** @type {Element[]} */
let openBefore = []

export function trackPageDialogs() {
  addEventListener('pointerdown', event => event.isTrusted && noteOpenDialogs(), true)
  addEventListener('pointerup', event => event.isTrusted && reportNewDialog(), true)
  addEventListener('keydown', onKey, true)
}

/** @param {KeyboardEvent} event */
function onKey({ isTrusted, key, ctrlKey, metaKey }) {
  if (!isTrusted || !(ctrlKey || metaKey || ['Enter', 'Escape', 'Delete'].includes(key))) return
  noteOpenDialogs()
  reportNewDialog()
}

function noteOpenDialogs() {
  openBefore = openDialogs()
  watchAlerts()
}

async function reportNewDialog() {
  await nextTask()
  const opened = openDialogs().find(dialog => !openBefore.some(old => old === dialog || encloses(dialog, old)))
  const name = opened && nameOf(opened)
  if (name) sendMessage({ dialogOpened: name })
}

function openDialogs() {
  const stack = stackAtCentre()
  // A search of every shadow root would cost too much for each click, and a modal dialog is at the centre.
  const atCentre = (stack[0] && closestDeep(stack[0], DIALOG)) ?? boxOnBackdrop(stack)
  return [...[...document.querySelectorAll(DIALOG)].filter(isRendered), ...(atCentre ? [atCentre] : [])]
}

/** The elements at the centre of the viewport, the topmost first. */
function stackAtCentre() {
  const stackIn = (/** @type {Document | ShadowRoot} */ scope) =>
    scope.elementsFromPoint(innerWidth / 2, innerHeight / 2)
  let stack = stackIn(document)
  for (let root; stack[0] && (root = shadowOf(stack[0]));) {
    const inner = stackIn(root)
    if (!inner[0] || inner[0] === stack[0]) break
    stack = inner
  }
  return stack
}

/** A dialog that does not say what it is: what lies on a sheet that dims the whole viewport. @param {Element[]} stack */
function boxOnBackdrop(stack) {
  const at = stack.findIndex(isBackdrop)
  if (at < 0) return undefined
  const backdrop = stack[at]
  const boxAround = (/** @type {Element} */ inner) =>
    selfAndAncestors(inner).findLast(each => !encloses(each, backdrop))
  const candidates = [backdrop, at > 0 ? boxAround(stack[0]) : backdrop.nextElementSibling]
  return candidates.find(box => box && !is(box, 'script, style') && isRendered(box) && textOf(box)) ?? undefined
}

/** @param {Element} element */
function isBackdrop(element) {
  const { position, backgroundColor, opacity } = getComputedStyle(element)
  if (position !== 'fixed') return false
  const { width, height } = Element.prototype.getBoundingClientRect.call(element)
  const alpha = Number(/(?:rgba.*,|\/) ([\d.]+)\)/.exec(backgroundColor)?.[1] ?? 1)
  const dims = alpha > 0 && alpha * Number(opacity) < 1
  return dims && width * height >= innerWidth * innerHeight * BACKDROP_SHARE
}

/** @param {Element} dialog */
function nameOf(dialog) {
  const host = dialog.getRootNode() instanceof ShadowRoot && /** @type {ShadowRoot} */ (dialog.getRootNode()).host
  const sources = [dialog.ariaLabelledByElements?.[0], dialog.querySelector(HEADING), dialog, host]
  const name =
    [collapse(dialog.ariaLabel ?? ''), ...sources.map(source => source && textOf(source))].find(Boolean) || ''
  return name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH)}…` : name
}
