// Whether things are still moving or changing.

const RECENT_MS = 100
const WATCH_MS = 3000
const GEOMETRY =
  /^(transform|translate|scale|rotate|left|right|top|bottom|inset|offsetDistance|margin|padding|flex|grid|(min|max)?([wW]idth|[hH]eight))/

/** When each element last scrolled, or had its style attribute set. @type {WeakMap<EventTarget, number>} */
const nudged = new WeakMap()
let scrolledAt = -Infinity
let changedAt = -Infinity
let editedAt = -Infinity
let watchTimer = 0
/** {@link workPutOff} before the actions that are being watched. @type {number | undefined} */
let putOffBefore

const changes = new MutationObserver(() => {
  changedAt = performance.now()
})
const EVERY_CHANGE = { subtree: true, childList: true, characterData: true, attributes: true }

function trackMotion() {
  new MutationObserver(records => {
    const now = performance.now()
    for (const { target } of records) nudged.set(target, now)
  }).observe(document, { subtree: true, attributeFilter: ['style'] })
  addEventListener(
    'scroll',
    ({ target }) => {
      const pane = target === document ? document.documentElement : target
      scrolledAt = performance.now()
      if (pane) nudged.set(pane, scrolledAt)
    },
    { capture: true, passive: true },
  )
  addEventListener('input', () => (editedAt = performance.now()), true)
}

async function awaitScrollEnd() {
  await twoFrames()
  for (let frames = 0; frames < 60; frames++) {
    const last = scrolledAt
    await nextFrame()
    if (scrolledAt === last) return
  }
}

/** Running animations that will end. @param {Document | ShadowRoot} scope */
const passingAnimations = scope =>
  scope
    .getAnimations()
    .filter(
      animation =>
        animation.playState === 'running' &&
        animation.timeline instanceof DocumentTimeline &&
        Number(animation.effect?.getComputedTiming().endTime) < Infinity,
    )

/** Spends frames only on an element that shows signs of motion. @param {Element} element */
async function isMoving(element) {
  const line = lineage(element)
  const scopes = new Set(line.map(each => /** @type {Document | ShadowRoot} */ (each.getRootNode())))
  const effects = [...scopes].flatMap(passingAnimations).map(({ effect }) => /** @type {KeyframeEffect} */ (effect))
  const reshaping = effects.filter(
    effect =>
      !effect.pseudoElement &&
      effect.getKeyframes().some(frame => Object.keys(frame).some(name => GEOMETRY.test(name))),
  )
  if (reshaping.some(({ target }) => target && line.includes(target))) return true
  const now = performance.now()
  if (!reshaping.length && !line.some(each => now - (nudged.get(each) ?? -Infinity) < RECENT_MS)) return false
  const place = () => JSON.stringify(element.getBoundingClientRect())
  const before = place()
  await twoFrames()
  return place() !== before
}

/** Starts noting what an action changes. @param {Element | null} [element] */
function watchChanges(element) {
  changes.observe(document, EVERY_CHANGE)
  if (element) changes.observe(element.getRootNode(), EVERY_CHANGE)
  putOffBefore ??= workPutOff()
  clearTimeout(watchTimer)
  watchTimer = startTimer(() => {
    changes.disconnect()
    putOffBefore = undefined
  }, WATCH_MS)
}

/**
 * Waits until the page has been still for `stillMs`. The page gets `leadMs` from the action to begin, even after
 * other changes where `alwaysLead` is set, since a debounced search starts with a pause. A page that `isAlone`
 * hears from nothing outside, so after an edit it has begun no such pause unless it has put work off.
 * @param {{stillMs: number, leadMs: number, alwaysLead: boolean, capMs: number, sinceMs: number, actionMs: number, answered: boolean, isAlone: boolean}} limits
 */
async function awaitStillness({ stillMs, leadMs, alwaysLead, capMs, sinceMs, actionMs, answered, isAlone }) {
  const began = performance.now()
  const stirredAt = began - sinceMs
  const before = putOffBefore
  const actedAt = stirredAt - actionMs - 1
  const mayHaveWork = () => !isAlone || editedAt < actedAt || workPutOff() !== before
  watchChanges()
  if (answered) changedAt = began
  for (let now = began; now - began < capMs; now = performance.now()) {
    const mayYetBegin = now - stirredAt < leadMs && (alwaysLead || changedAt < actedAt) && mayHaveWork()
    const fading = passingAnimations(document).some(({ effect }) => Number(effect?.getComputedTiming().endTime) <= 1000)
    const busy = [...document.querySelectorAll('[aria-busy=true]')].some(isShown)
    if (!mayYetBegin && !fading && !busy && now - Math.max(changedAt, stirredAt) >= stillMs) break
    await nextFrame()
  }
  putOffBefore = workPutOff()
}
