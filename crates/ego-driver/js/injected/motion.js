// Whether an element is still moving, or a pane still scrolling.

import { selfAndAncestors } from './dom.js'
import { nextFrame, twoFrames } from './timers.js'

const RECENT_MS = 100
const GEOMETRY =
  /^(transform|translate|scale|rotate|left|right|top|bottom|inset|offsetDistance|margin|padding|flex|grid|(min|max)?([wW]idth|[hH]eight))/

/** When each element last scrolled, or had its style attribute set. @type {WeakMap<EventTarget, number>} */
const lastMovedAt = new WeakMap()
let scrolledAt = -Infinity
/** Whether a scroll has ended since we prepared to turn the wheel, and no other has begun. */
let hasScrollEnded = false

export function trackMotion() {
  new MutationObserver(records => {
    const now = performance.now()
    for (const { target } of records) lastMovedAt.set(target, now)
  }).observe(document, { subtree: true, attributeFilter: ['style'] })
  addEventListener(
    'scroll',
    ({ target }) => {
      const pane = target === document ? document.documentElement : target
      scrolledAt = performance.now()
      hasScrollEnded = false
      if (pane) lastMovedAt.set(pane, scrolledAt)
    },
    { capture: true, passive: true },
  )
  addEventListener('scrollend', () => (hasScrollEnded = true), true)
}

/** The compositor scrolls only what it has drawn. */
export async function prepareWheel() {
  await twoFrames()
  hasScrollEnded = false
}

/** A wheel that scrolls nothing has no end to report, so a frame without a scroll ends the wait too. */
export async function awaitScrollEnd() {
  for (let frames = 0; frames < 60 && !hasScrollEnded; frames++) {
    const last = scrolledAt
    await nextFrame()
    if (frames >= 2 && scrolledAt === last) return
  }
}

/** @param {Animation} animation */
const willEnd = ({ playState, timeline, effect }) =>
  playState === 'running' &&
  timeline instanceof DocumentTimeline &&
  Number(effect?.getComputedTiming().endTime) < Infinity

/** Running animations that will end. @param {Document | ShadowRoot} scope */
export const finiteAnimations = scope => scope.getAnimations().filter(willEnd)

/** A popup that fades in is transparent until a frame has been drawn, which is late on a busy machine. @param {Element} element */
export const isFading = element =>
  selfAndAncestors(element)
    .flatMap(each => Element.prototype.getAnimations.call(each).filter(willEnd))
    .some(({ effect }) => /** @type {KeyframeEffect} */ (effect).getKeyframes().some(frame => 'opacity' in frame))

/** Spends frames only on an element that shows signs of motion. @param {Element} element */
export async function isMoving(element) {
  const line = selfAndAncestors(element)
  const scopes = new Set(line.map(each => /** @type {Document | ShadowRoot} */ (each.getRootNode())))
  const effects = [...scopes].flatMap(finiteAnimations).map(({ effect }) => /** @type {KeyframeEffect} */ (effect))
  const reshaping = effects.filter(
    effect =>
      !effect.pseudoElement &&
      effect.getKeyframes().some(frame => Object.keys(frame).some(name => GEOMETRY.test(name))),
  )
  if (reshaping.some(({ target }) => target && line.includes(target))) return true
  const now = performance.now()
  if (!reshaping.length && !line.some(each => now - (lastMovedAt.get(each) ?? -Infinity) < RECENT_MS)) return false
  const place = () => JSON.stringify(element.getBoundingClientRect())
  const before = place()
  await twoFrames()
  return place() !== before
}
