// Whether the page has finished changing in answer to an action.

import { watchAlerts } from './alerts.js'
import { finiteAnimations } from './motion.js'
import { countScheduledWork, nextFrame, startTimer } from './timers.js'
import { isRendered } from './visibility.js'
/** @import { AwaitStillness } from './protocol.js' */

const WATCH_MS = 3000

/** A longer animation is decoration, and nothing waits for it. */
const LONGEST_TRANSITION_MS = 1000

let changedAt = -Infinity
let editedAt = -Infinity
let watchTimer = 0
/** {@link countScheduledWork} before the actions that are being watched. @type {number | undefined} */
let scheduledBefore

const changes = new MutationObserver(() => {
  changedAt = performance.now()
})
const EVERY_CHANGE = { subtree: true, childList: true, characterData: true, attributes: true }

export function trackEdits() {
  addEventListener('input', () => (editedAt = performance.now()), true)
}

/** Starts noting what an action changes. @param {Element | null} [element] */
export function watchChanges(element) {
  watchAlerts()
  changes.observe(document, EVERY_CHANGE)
  if (element) changes.observe(element.getRootNode(), EVERY_CHANGE)
  scheduledBefore ??= countScheduledWork()
  clearTimeout(watchTimer)
  watchTimer = startTimer(() => {
    changes.disconnect()
    scheduledBefore = undefined
  }, WATCH_MS)
}

/** Waits until the page has stopped changing in answer to the last action. @param {AwaitStillness} limits */
export async function awaitStillness(limits) {
  const { stillMs, leadMs, alwaysLead, capMs, answered, isSelfContained } = limits
  const began = performance.now()
  const actionEndedAt = began - limits.sinceActionMs
  const actionBeganAt = actionEndedAt - limits.actionTookMs - 1
  const before = scheduledBefore
  // A page that nothing outside can reach answers an edit later only if it has set a timer or asked for a frame.
  const mayHaveWork = () => !isSelfContained || editedAt < actionBeganAt || countScheduledWork() !== before
  watchChanges()
  if (answered) changedAt = began
  for (let now = began; now - began < capMs; now = performance.now()) {
    const isInLead = now - actionEndedAt < leadMs && (alwaysLead || changedAt < actionBeganAt)
    const mayYetBegin = isInLead && mayHaveWork()
    const isStill = now - Math.max(changedAt, actionEndedAt) >= stillMs
    if (isStill && !mayYetBegin && !showsProgress()) break
    await nextFrame()
  }
  scheduledBefore = countScheduledWork()
}

/** Whether a short animation is running, or the page says that it is busy. */
function showsProgress() {
  const endTimes = finiteAnimations(document).map(({ effect }) => Number(effect?.getComputedTiming().endTime))
  const busy = [...document.querySelectorAll('[aria-busy=true]')]
  return endTimes.some(end => end <= LONGEST_TRANSITION_MS) || busy.some(isRendered)
}
