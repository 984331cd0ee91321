// The person's mouse, fingers, keys and clipboard, on their way to the page.

import { byId, control, toast } from './dom.js'
import { ask } from './connection.js'

const BUTTONS = ['left', 'middle', 'right']
const CARET_ROOM = 24
const keys = control('keys')

/** Where input goes. There is none while the agent holds the space. @type {{space: number, tab?: string} | undefined} */
let destination
let viewport = { width: 1280, height: 800 }
/** The person's clipboard lacks what they copied last, so a paste must come from the daemon. */
let isCopyAhead = false
let copiesUnanswered = 0
/** @type {{clientX: number, clientY: number} | undefined} */
let lastTouch

/** @param {typeof destination} next */
export function sendInputTo(next) {
  destination = next
  keys.disabled = !next
}

/** @param {typeof viewport} size */
export const setViewport = size => void (viewport = size)

/**
 * @param {string} kind
 * @param {object} [details]
 */
export function sendToSpace(kind, details) {
  if (destination) ask('input', { space: destination.space, input: { kind, ...details } })
}

/**
 * It reaches the tab that the person sees, or none.
 * @param {string} kind
 * @param {object} [details]
 */
export function sendToTab(kind, details) {
  if (destination) ask('input', { ...destination, input: { kind, ...details } })
}

/** @param {string | null} text */
export async function takeCopied(text) {
  const isLast = () => copiesUnanswered === 1
  try {
    if (text !== null) await navigator.clipboard.writeText(text)
    if (isLast()) isCopyAhead = false
  } catch {
    toast('Your browser kept that from your clipboard. You can still paste it here.')
  }
  copiesUnanswered = Math.max(0, copiesUnanswered - 1)
}

/**
 * @param {string} type
 * @param {{clientX: number, clientY: number} & Partial<MouseEvent>} event
 * @param {object} more
 */
function sendMouse(type, { clientX, clientY, buttons, altKey, ctrlKey, metaKey, shiftKey }, more) {
  const box = byId('screen').getBoundingClientRect()
  const x = ((clientX - box.left) / box.width) * viewport.width
  const y = ((clientY - box.top) / box.height) * viewport.height
  const modifiers = (altKey ? 1 : 0) + (ctrlKey ? 2 : 0) + (metaKey ? 4 : 0) + (shiftKey ? 8 : 0)
  sendToTab('mouse', { event: { type, x, y, buttons, modifiers, ...more } })
}

/** @param {MouseEvent} event */
function onButton(event) {
  event.preventDefault()
  const isPress = event.type === 'mousedown'
  if (isPress) {
    // The browser scrolls to the textarea's caret when text arrives, so the caret must be where the person is.
    keys.style.padding = `${Math.max(0, event.offsetY - CARET_ROOM)}px 0 0 ${Math.max(0, event.offsetX - CARET_ROOM)}px`
    keys.focus({ preventScroll: true })
  }
  const button = BUTTONS[event.button] ?? 'none'
  sendMouse(isPress ? 'mousePressed' : 'mouseReleased', event, { button, clickCount: event.detail })
}

/**
 * A picture that is larger than its room moves first, and the page only after it.
 * @param {{clientX: number, clientY: number}} at
 * @param {number} deltaX
 * @param {number} deltaY
 */
function scroll(at, deltaX, deltaY) {
  const stage = byId('stage')
  const { scrollLeft, scrollTop } = stage
  stage.scrollBy(deltaX, deltaY)
  if (stage.scrollLeft !== scrollLeft || stage.scrollTop !== scrollTop) return
  const scale = Math.max(1, viewport.width / keys.clientWidth)
  sendMouse('mouseWheel', at, { deltaX: deltaX * scale, deltaY: deltaY * scale })
}

/** @param {TouchEvent} event */
function onSwipe(event) {
  if (!destination || event.touches.length !== 1) return
  event.preventDefault()
  const [touch] = event.touches
  if (lastTouch) scroll(touch, lastTouch.clientX - touch.clientX, lastTouch.clientY - touch.clientY)
  lastTouch = { clientX: touch.clientX, clientY: touch.clientY }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { type, key, code, keyCode, altKey, ctrlKey, metaKey, shiftKey } = event
  const shortcut = (ctrlKey && !altKey) || metaKey ? key.toLowerCase() : ''
  const isPaste = shortcut === 'v' || (shiftKey && key === 'Insert')
  // These end as text in the textarea, and are sent from there.
  if ((isPaste && !isCopyAhead) || event.isComposing || ['Dead', 'Process', 'Unidentified'].includes(key)) return
  event.preventDefault()
  const isCut = shortcut === 'x' || (shiftKey && key === 'Delete')
  const isCopy = isCut || shortcut === 'c' || shortcut === 'insert'
  const isReload = key === 'F5' || shortcut === 'r'
  const isLeaving = shiftKey && key === 'Escape'
  if (!isPaste && !isCopy && !isReload && !isLeaving) {
    return sendToTab('press', { type, key, code, keyCode, altKey, ctrlKey, metaKey, shiftKey })
  }
  if (type !== 'keydown') return
  if (isPaste) ask('pasteCopied', destination)
  if (isReload) sendToTab('reload')
  if (isLeaving) byId('give').focus()
  if (isCopy) {
    isCopyAhead = true
    copiesUnanswered++
    sendToTab('copy', { cut: isCut })
  }
}

/** @param {Event} event */
function onText(event) {
  if ((event instanceof InputEvent && event.isComposing) || !keys.value) return
  sendToTab('text', { text: keys.value })
  keys.value = ''
}

/** Something else has been copied, or may be about to be. */
export function forgetCopy() {
  isCopyAhead = false
  copiesUnanswered = 0
}

keys.addEventListener('pointerdown', event => keys.setPointerCapture(event.pointerId))
keys.addEventListener('mousedown', onButton)
keys.addEventListener('mouseup', onButton)
keys.addEventListener('mousemove', event =>
  sendMouse('mouseMoved', event, { button: event.buttons & 1 ? 'left' : 'none' }),
)
keys.addEventListener('contextmenu', event => event.preventDefault())
keys.addEventListener('wheel', event => {
  event.preventDefault()
  scroll(event, event.deltaX, event.deltaY)
})
keys.addEventListener('touchstart', () => (lastTouch = undefined), { passive: true })
keys.addEventListener('touchmove', onSwipe)
keys.addEventListener('keydown', onKey)
keys.addEventListener('keyup', onKey)
keys.addEventListener('input', onText)
keys.addEventListener('compositionend', onText)
addEventListener('blur', forgetCopy)
document.addEventListener('copy', forgetCopy)
document.addEventListener('cut', forgetCopy)
