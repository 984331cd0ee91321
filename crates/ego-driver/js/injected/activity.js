// Whether the document may still change by itself, so that waiting for an element can help.

import { scopesIn } from './dom.js'
import { awaitIdle, countFrameRequests, nextFrame, startTimer } from './timers.js'
import { isRendered } from './visibility.js'
/** @import { IsActive } from './protocol.js' */

/** An endless animation that is younger than this may be a spinner. An older one is decoration. */
const SPINNER_MS = 5000
/** A page that leaves no idle moment for this long is at work. */
const IDLE_TIMEOUT_MS = 200
/** We stop watching when the driver has not asked for this long. */
const WATCH_MS = 2000
const EVERY_CHANGE = { subtree: true, childList: true, characterDataOldValue: true, attributeOldValue: true }

let changedAt = -Infinity
let hasChanged = false
let frameRequests = 0
let watchTimer = 0

const changes = new MutationObserver(records => {
  if (records.every(isRoutine)) return
  changedAt = performance.now()
  hasChanged = true
})

/**
 * Whether a timer runs within `withinMs`, or a worker or storage owes the page an answer. A timer that has long been
 * repeating, such as a clock or a poll, counts only until it has had a turn since `from`.
 * @param {number} from @param {number} withinMs
 */
export function hasPendingWork(from, withinMs) {
  const detail = JSON.stringify({ from, until: performance.now() + withinMs })
  return performance.dispatchEvent(new CustomEvent('ego-pending', { detail, cancelable: true }))
}

export const announceAction = () => performance.dispatchEvent(new Event('ego-action'))

/** @param {IsActive} args */
export async function isActive({ waitedMs, leftMs }) {
  const waitBegan = performance.now() - waitedMs
  const scopes = /** @type {(Document | ShadowRoot)[]} */ (scopesIn(document))
  for (const scope of scopes) changes.observe(scope, EVERY_CHANGE)
  clearTimeout(watchTimer)
  watchTimer = startTimer(() => changes.disconnect(), WATCH_MS)
  const showsWork = () =>
    hasMoved() || hasPendingWork(Math.max(waitBegan, changedAt), leftMs) || scopes.some(scope => isBusy(scope, leftMs))
  if (showsWork()) return true
  // Whatever is due runs before the page is idle.
  await nextFrame()
  const askedAt = performance.now()
  await awaitIdle({ capMs: IDLE_TIMEOUT_MS })
  return performance.now() - askedAt >= IDLE_TIMEOUT_MS - 1 || showsWork()
}

/** Whether the page has changed, or asked for a frame, since the last call. */
function hasMoved() {
  const moved = hasChanged || countFrameRequests() > frameRequests
  hasChanged = false
  frameRequests = countFrameRequests()
  return moved
}

/** @param {Document | ShadowRoot} scope @param {number} leftMs */
function isBusy(scope, leftMs) {
  /** @param {Animation} animation */
  const isAwaited = ({ playState, timeline, currentTime, playbackRate, effect }) => {
    if (playState !== 'running' || !(timeline instanceof DocumentTimeline)) return false
    const [time, end] = [Number(currentTime), Number(effect?.getComputedTiming().endTime)]
    return end === Infinity ? time < SPINNER_MS : playbackRate < 0 || end - time <= leftMs * playbackRate
  }
  const media = /** @type {NodeListOf<HTMLMediaElement>} */ (scope.querySelectorAll('video, audio'))
  return (
    scope.getAnimations().some(isAwaited) ||
    [...scope.querySelectorAll('[aria-busy=true]')].some(isRendered) ||
    [...media].some(({ paused, loop }) => !paused && !loop) ||
    !!scope.querySelector('meta[http-equiv=refresh i]')
  )
}

/** Whether a change leaves the page as it was, but for a clock. @param {MutationRecord} record */
function isRoutine({ type, target, oldValue, attributeName, addedNodes, removedNodes }) {
  if (attributeName) return /** @type {Element} */ (target).getAttribute(attributeName) === oldValue
  if (type === 'characterData') return isSameOrLater(oldValue ?? '', target.textContent ?? '')
  /** @param {NodeList} nodes */
  const markup = nodes => [...nodes].map(node => (node instanceof Element ? node.outerHTML : node.textContent)).join('')
  return addedNodes.length === removedNodes.length && isSameOrLater(markup(removedNodes), markup(addedNodes))
}

/** A clock counts up. A countdown or a percentage is on its way to something. @param {string} was @param {string} now */
function isSameOrLater(was, now) {
  const words = (/** @type {string} */ text) => text.replace(/\d+/g, '0')
  const isLater = () => now.localeCompare(was, 'en', { numeric: true }) > 0 && !/\d\s*(%|of \d)/.test(now)
  return was === now || (words(was) === words(now) && isLater())
}
