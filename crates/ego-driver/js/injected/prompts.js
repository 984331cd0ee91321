// Keeps the browser's own prompts from opening while the agent drives, and tells the driver of each.

import { focusedElement, is } from './dom.js'
import { hold } from './handles.js'
import { sendMessage } from './messages.js'
/** @import { Handle } from './protocol.js' */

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
  performance.addEventListener('ego-popup', event => personSeesPrompts() || event.preventDefault())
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

/** The page does not hear of the key with which the driver tests whether input arrives. @param {KeyboardEvent} event */
function catchProbe(event) {
  if (!event.isTrusted || event.code !== PROBE_CODE) return
  sendMessage({ prompt: 'probeHeard' })
  event.stopImmediatePropagation()
}

/** @returns {[boolean, Handle | null]} */
export function listenForProbe() {
  addEventListener('keyup', catchProbe, true)
  const focus = focusedElement()
  if (focus && is(focus, 'iframe, frame')) return [false, hold([focus])]
  // A frame with scripts turned off runs no listener, ours included.
  let runsListeners = false
  const target = new EventTarget()
  target.addEventListener('test', () => (runsListeners = true))
  target.dispatchEvent(new Event('test'))
  const isInPlugin = (focus && is(focus, 'embed, object')) || document.contentType === 'application/pdf'
  return [runsListeners && !isInPlugin, null]
}
