// Whether the page has finished changing in answer to an action.

import { announceAction, hasPendingWork } from './activity.js'
import { watchAlerts } from './alerts.js'
import { CONTROLS } from './controls.js'
import { is } from './dom.js'
import { finiteAnimations } from './motion.js'
import { countScheduledWork, nextFrame, startTimer } from './timers.js'
import { isRendered } from './visibility.js'
/** @import { AwaitStillness } from './protocol.js' */

const WATCH_MS = 3000

/** A longer animation is decoration, and nothing waits for it. */
const LONGEST_TRANSITION_MS = 1000

/** The properties that change only how something is painted, and the keys of a keyframe that are no properties. */
const PAINT = /^(color|\w+Color|background\w*|\w+Shadow|outline\w*|\w+Radius|offset|computedOffset|easing|composite)$/
const MOTION = /^(transform|translate|rotate|scale|opacity)$/
const NAMED = `${CONTROLS}, img, iframe, slot, [role], [aria-label], [title]`
const ICON_SIZE = 48

let changedAt = -Infinity
let watchTimer = 0
/** @type {{element: Element | null}} */
let target = { element: null }
/** {@link countScheduledWork} before the actions that are being watched. @type {number | undefined} */
let scheduledBefore

const changes = new MutationObserver(() => {
  changedAt = performance.now()
})
const EVERY_CHANGE = { subtree: true, childList: true, characterData: true, attributes: true }

/** What the last action was aimed at, in an object that is new for each action. */
export const lastTarget = () => target

/** Starts noting what an action changes. @param {Element | null} [element] */
export function watchChanges(element) {
  if (element) announceAction()
  if (element) target = { element }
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
  // A page that nothing outside can reach answers later only if it has scheduled some work.
  const mayHaveWork = () =>
    !isSelfContained ||
    countScheduledWork() !== before ||
    hasPendingWork(performance.now(), actionEndedAt + leadMs - performance.now())
  watchChanges()
  if (answered) changedAt = began
  for (let now = began; now - began < capMs; now = performance.now()) {
    const isInLead = now - actionEndedAt < leadMs && (alwaysLead || changedAt < actionBeganAt)
    const mayYetBegin = isInLead && mayHaveWork()
    const isStill = now - Math.max(changedAt, actionEndedAt) >= stillMs
    if (isStill && !mayYetBegin && !showsProgress(limits.isForPicture)) break
    await nextFrame()
  }
  scheduledBefore = countScheduledWork()
}

/** Whether a short animation is running, or the page says that it is busy. @param {boolean} isForPicture */
function showsProgress(isForPicture) {
  const effects = finiteAnimations(document).map(({ effect }) => /** @type {KeyframeEffect} */ (effect))
  const short = effects.filter(effect => Number(effect.getComputedTiming().endTime) <= LONGEST_TRANSITION_MS)
  const busy = [...document.querySelectorAll('[aria-busy=true]')]
  return short.some(effect => isForPicture || !isDecoration(effect)) || busy.some(isRendered)
}

/** Whether an animation leaves what can be read as it is: a colour fades, an arrow turns, a ripple spreads. @param {KeyframeEffect} effect */
export function isDecoration(effect) {
  const { target } = effect
  const animated = effect
    .getKeyframes()
    .flatMap(Object.keys)
    .filter(name => !PAINT.test(name))
  if (!animated.length) return true
  if (!target || effect.pseudoElement || !animated.every(name => MOTION.test(name))) return false
  if (target.shadowRoot) return false
  const isBlank = !/[\p{L}\p{N}]/u.test(target.textContent) && !is(target, NAMED) && !target.querySelector(NAMED)
  const isInert = () => getComputedStyle(target).pointerEvents === 'none'
  const isSmall = target.clientWidth * target.clientHeight <= ICON_SIZE ** 2
  return isBlank && (animated.includes('opacity') ? isInert() : isSmall || isInert())
}
