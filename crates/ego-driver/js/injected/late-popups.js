// Closes a popup that a timer or an answer opens at a field after its helper has returned.

import { blurWidget } from './blur.js'
import { closestDeep, encloses, focusedElement, is, isFloating, selfAndAncestors } from './dom.js'
import { pressBeside } from './popups.js'
import { setting } from './reported.js'
import { boxOf } from './shown.js'
import { lastTarget } from './stillness.js'
import { nextFrame, pause, startTimer } from './timers.js'
import { isRendered } from './visibility.js'

const WATCH_MS = 3000
/** How far from the edge of its field a popup may begin. */
const WIDEST_GAP = 24
/** A popup lies this few elements into what the page adds for it. */
const MAX_WRAPPERS = 4
/** How long a popup gets to close, before another way is tried. */
const CLOSE_MS = 150
const MESSAGES = '[role=alert], [role=alertdialog], [role=status], [role=tooltip], [aria-modal=true], :modal'

/** @typedef {{isOwn: (layer: Element) => boolean, until: number, targetBefore: unknown}} Guard */
/** The fields that were left closed. @type {Map<Element, Guard>} */
const guarded = new Map()
/** @type {Set<Element>} */
const changed = new Set()
let watchTimer = 0
let isChecking = false

const observer = new MutationObserver(records => {
  for (const { target, addedNodes } of records) {
    for (const node of [target, ...addedNodes]) if (node instanceof Element) changed.add(node)
  }
  if (!isChecking) check()
})

/** @param {Element} field @param {Guard['isOwn']} isOwn Whether a layer at the field is its popup. */
export function keepClosed(field, isOwn) {
  guarded.set(field, { isOwn, until: performance.now() + WATCH_MS, targetBefore: lastTarget() })
  const changes = { subtree: true, childList: true, attributeFilter: ['hidden', 'style', 'class', 'open'] }
  for (const root of new Set([document, field.getRootNode()])) observer.observe(root, changes)
  addEventListener('pointerdown', onInput, true)
  addEventListener('keydown', onInput, true)
  clearTimeout(watchTimer)
  watchTimer = startTimer(stop, WATCH_MS)
}

function stop() {
  observer.disconnect()
  guarded.clear()
}

/** After a click or a command key, a popup may be what that was for. @param {Event} event */
function onInput(event) {
  const isText = event instanceof KeyboardEvent && /^(.|Backspace)$/u.test(event.key)
  if (event.isTrusted && !setting.depth && !isText) stop()
}

/** Whether the layer hangs under the field, or stands on it. @param {Element} layer @param {Element} field */
function isAt(layer, field) {
  const [box, own] = [boxOf(layer), boxOf(field)]
  const shared = Math.min(box.right, own.right) - Math.max(box.left, own.left)
  const gap = Math.min(Math.abs(box.top - own.bottom), Math.abs(box.bottom - own.top))
  const isBeside = gap <= WIDEST_GAP && shared >= Math.min(box.width, own.width) / 2
  return isBeside && isRendered(layer) && !encloses(layer, field) && !is(layer, MESSAGES)
}

/** @param {Element} element */
function layersAround(element) {
  const inner = []
  for (let each = element.firstElementChild; each && inner.length < MAX_WRAPPERS; each = each.firstElementChild)
    inner.push(each)
  return [...selfAndAncestors(element).slice(0, MAX_WRAPPERS), ...inner]
}

async function check() {
  isChecking = true
  while (changed.size && guarded.size) {
    // A page may place its popup a frame after it has added it, and a helper that is at work must not be disturbed.
    do await nextFrame()
    while (guarded.size && setting.depth && setting.hasInput)
    const layers = [...new Set([...changed].flatMap(layersAround))].filter(isFloating)
    changed.clear()
    for (const [field, { isOwn, until, targetBefore }] of guarded) {
      const target = lastTarget()
      const isInUse = target !== targetBefore && encloses(field, target.element)
      if (isInUse || performance.now() > until) guarded.delete(field)
      const isOpen = () => guarded.has(field) && layers.some(layer => isAt(layer, field) && isOwn(layer))
      if (isOpen()) await close(field, isOpen)
    }
  }
  changed.clear()
  isChecking = false
}

/** @param {Element} field @param {() => boolean} isOpen */
async function close(field, isOpen) {
  const focus = focusedElement()
  if (focus instanceof HTMLElement && encloses(field, focus)) blurWidget(field, focus)
  pressBeside(field)
  // A click outside or Escape would also close a dialog or a popup that the field lies in.
  const isOnPage = !closestDeep(field, '[role=dialog]') && !selfAndAncestors(field).slice(1).some(isFloating)
  const init = { bubbles: true, composed: true, key: 'Escape', keyCode: 27 }
  const ways = [
    () => document.documentElement.dispatchEvent(new MouseEvent('click', init)),
    () => (field.querySelector('input') ?? field).dispatchEvent(new KeyboardEvent('keydown', init)),
  ]
  for (const way of isOnPage ? ways : []) {
    await pause(CLOSE_MS)
    if (isOpen() && !setting.depth) way()
  }
  guarded.delete(field)
}
