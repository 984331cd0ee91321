// Keeps the browser's own prompts from opening while the agent drives, and tells the driver of each.

import { focusedElement, is } from './dom.js'
import { sendMessage } from './messages.js'

const PROBE_CODE = 'F24'
/** Any other scheme belongs to some other program. */
const BROWSER_SCHEME = /^(https?|file|about|blob|data|filesystem|javascript|view-source|chrome[a-z-]*):/

/** The driver sets this global while a person has the space, and a window in which to see a prompt. */
const personSeesPrompts = () => Reflect.get(globalThis, 'personSeesPrompts') === true

export function takePrompts() {
  addEventListener('keyup', catchProbe, true)
  // `page-world/prompts.js` sends these. So can the page, and the driver accepts only the prompts that it knows.
  performance.addEventListener('ego-prompt', event => {
    const prompt = JSON.parse(/** @type {CustomEvent} */ (event).detail)
    if (personSeesPrompts() || (prompt === 'passkeyAsked' && Reflect.get(globalThis, 'hasVirtualAuthenticator'))) return
    event.preventDefault()
    sendMessage({ prompt })
  })
  navigation?.addEventListener('navigate', event => {
    const { url } = event.destination
    if (BROWSER_SCHEME.test(url) || !event.cancelable || personSeesPrompts()) return
    event.preventDefault()
    sendMessage({ prompt: { appLink: url } })
  })
}

export function declinePasskey() {
  performance.dispatchEvent(new CustomEvent('ego-answer', { detail: 'dismiss' }))
}

let probeArrived = false

/** The page does not hear of the key with which the driver tests whether input arrives. @param {KeyboardEvent} event */
function catchProbe(event) {
  if (!event.isTrusted || event.code !== PROBE_CODE) return
  probeArrived = true
  event.stopImmediatePropagation()
}

export function takeProbe() {
  addEventListener('keyup', catchProbe, true)
  const focus = focusedElement()
  // A closed shadow root may hold a frame too, as the browser's PDF viewer does.
  const mayBeInFrame =
    (focus && is(focus, 'iframe, frame, embed, object')) || document.contentType === 'application/pdf'
  const arrived = probeArrived
  probeArrived = false
  return arrived || mayBeInFrame
}
