// Checks where input lands as it lands, and stops what lands elsewhere before the page hears of it.

/** Input that has not come by then never will, and a person's own must get through. */
const GUARD_MS = 10_000
const PRESSES = ['pointerdown', 'mousedown']
const RELEASES = ['pointerup', 'mouseup']
const CLICKS = ['click', 'auxclick', 'dblclick', 'contextmenu']
const MOVES = ['pointerover', 'pointermove']
const TEXT_EVENTS = ['keydown', 'beforeinput', 'keyup']
const GUARDED = [...PRESSES, ...RELEASES, ...CLICKS, ...MOVES, ...TEXT_EVENTS, 'dragstart', 'drop', 'ego-probe']
/** Elements that do their work on the click, so that a press alone does nothing. */
const NEEDS_CLICK = `${CONTROLS}, [onclick]`

/**
 * `landed`; `missed`: nothing reached the page; `slipped`: the press did, and no click followed; `pressed`: the same,
 * where the press may be all the element wants; `partial`: only some of several clicks; `unseen`: no event came here.
 * @typedef {{outcome: string, by?: string}} Verdict
 * @typedef {object} Guard
 * @property {(event: Event) => void} see
 * @property {() => Verdict} verdict
 * @property {(event: Event) => boolean} [isLast] Whether the input is complete with this event.
 * @property {() => Promise<unknown>} [conclude] Ends the action, in place of {@link awaitVerdict}.
 */

/** @type {(Guard & {until: number, hears: boolean}) | undefined} */
let guard
/** The end of the latest action, once it has begun. @type {Promise<unknown> | undefined} */
let conclusion

/** @param {Event} event */
function onGuardedEvent(event) {
  // The driver lets go of a button beyond the corner when its action is stopped. That is no click.
  if (
    CLICKS.includes(event.type) &&
    event instanceof MouseEvent &&
    event.clientX < 0 &&
    event.clientY < 0 &&
    event.isTrusted
  )
    stop(event)
  if (guard && event.type === 'ego-probe') guard.hears = true
  else if (guard && event.isTrusted && performance.now() < guard.until) {
    guard.see(event)
    if (guard.isLast?.(event)) volunteer(guard)
  }
}

/** Saves the driver a call: it asks only if it hears nothing. @param {Guard} ended */
async function volunteer(ended) {
  await nextTask()
  if (guard === ended) report({ conclusion: await conclude() })
}

const conclude = () => (conclusion ??= (guard?.conclude ?? awaitVerdict)())

/** Ours come before the page's own listeners. `document.open()` removes them, so each action adds them again. */
function listen() {
  for (const type of GUARDED) addEventListener(type, onGuardedEvent, true)
  addEventListener('invalid', noteInvalid, true)
}

/** @param {Guard} next @param {Element} element */
function arm(next, element) {
  guard = { ...next, until: performance.now() + GUARD_MS, hears: false }
  conclusion = undefined
  listen()
  // A frame with scripts turned off runs no listener, ours included.
  dispatchEvent(new Event('ego-probe'))
  watchChanges(element)
}

/** @returns {Verdict} */
function disarm() {
  const ended = guard
  guard = undefined
  if (!ended) return { outcome: 'unseen' }
  return ended.hears ? ended.verdict() : { outcome: 'landed' }
}

/** The verdict, once the tasks that the input queued have run: they may navigate or start a download. */
async function awaitVerdict() {
  const verdict = disarm()
  if (window.closed) report('closing')
  await nextTask()
  return verdict
}

/** @param {Event} event */
function stop(event) {
  event.preventDefault()
  event.stopImmediatePropagation()
}

/** @param {Event} event */
function receiverOf(event) {
  const seen = /** @type {Element} */ (event.composedPath()[0])
  const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (event)
  return closedRoots.has(seen) ? (elementAt({ x, y }) ?? seen) : seen
}

/** @param {Element} element @param {Element} surface @param {Point} point @param {{clicks: number, primary: boolean}} press @returns {Guard} */
function clickGuard(element, surface, point, { clicks, primary }) {
  const states = () =>
    lineage(element)
      .map(each => `${each.ariaExpanded}${each.ariaSelected}${each.ariaChecked}${each.ariaPressed}`)
      .join()
  const before = {
    states: states(),
    text: textOf(surface).slice(0, 500),
    box: JSON.stringify(surface.getBoundingClientRect()),
  }
  const needsClick = !!closestDeep(element, NEEDS_CLICK) && !is(element, `${TEXT_FIELD}, select`)
  const isOurs = (/** @type {Element | null} */ hit) => reaches(surface, hit) || reaches(element, hit)
  /** @type {Event[]} */
  const presses = []
  /** @type {Verdict | undefined} */
  let fault
  let landed = 0
  let pressed = false
  const land = () => {
    pressed = false
    if (++landed === 1) report('landed')
  }
  /** The release or the click came down somewhere else. @param {Element} hit */
  const slip = hit => {
    const reacted = presses.some(event => event.defaultPrevented) && !needsClick
    if (reacted || (element.isConnected && states() !== before.states)) return land()
    const moved = isShown(surface) && JSON.stringify(surface.getBoundingClientRect()) !== before.box
    fault = { outcome: landed ? 'partial' : needsClick || moved ? 'slipped' : 'pressed', by: describe(hit) }
  }
  return {
    see(event) {
      const { type } = event
      if (MOVES.includes(type) || !(event instanceof MouseEvent)) return
      const hit = receiverOf(event)
      if (type === 'pointerdown' && !fault && landed < clicks) {
        const rebuilt =
          landed > 0 && !surface.isConnected && lineage(hit).some(each => textOf(each).slice(0, 500) === before.text)
        if (rebuilt) surface = hit
        pressed = isOurs(hit)
        if (!pressed) fault = { outcome: landed ? 'partial' : 'missed', by: describe(hit) }
      }
      if (pressed && !fault) {
        if (PRESSES.includes(type)) presses.push(event)
        else if (!isOurs(hit) && !isOurs(elementAt(point))) slip(hit)
        else if (type === 'click' && !isOurs(hit) && needsClick) slip(hit)
        else if (primary ? type === 'click' : type === 'pointerup' || type === 'contextmenu') land()
      }
      if (fault && (fault.outcome !== 'pressed' || CLICKS.includes(type))) stop(event)
    },
    isLast: ({ type }) => type === 'click' && landed === clicks,
    verdict() {
      if (pressed && !fault) slip(elementAt(point) ?? element)
      return fault ?? { outcome: landed ? 'landed' : 'unseen' }
    },
  }
}

/** @param {Element} surface @returns {Guard} */
function hoverGuard(surface) {
  /** @type {Verdict} */
  let verdict = { outcome: 'unseen' }
  return {
    see(event) {
      if (!MOVES.includes(event.type) || verdict.outcome === 'landed') return
      const hit = receiverOf(event)
      verdict = reaches(surface, hit) ? { outcome: 'landed' } : { outcome: 'missed', by: describe(hit) }
    },
    verdict: () => verdict,
  }
}

/** For the start of a drag: only the press must be on the element. @param {Element} surface @returns {Guard} */
function pressGuard(surface) {
  /** @type {Verdict} */
  let verdict = { outcome: 'unseen' }
  return {
    see(event) {
      if (event.type === 'pointerdown') {
        const hit = receiverOf(event)
        verdict = reaches(surface, hit) ? { outcome: 'landed' } : { outcome: 'missed', by: describe(hit) }
      }
      if (verdict.outcome === 'missed' && PRESSES.includes(event.type)) stop(event)
    },
    verdict: () => verdict,
  }
}

/** For a document around the target's frame, which should get no press at all. @returns {Guard} */
function bystanderGuard() {
  /** @type {Verdict} */
  let verdict = { outcome: 'unseen' }
  return {
    see(event) {
      if (event.type === 'pointerdown') verdict = { outcome: 'missed', by: describe(receiverOf(event)) }
      if (verdict.outcome === 'missed' && !MOVES.includes(event.type)) stop(event)
    },
    verdict: () => verdict,
  }
}

/** Keeps text out of any field but this one. @param {Element} field @returns {Guard} */
function textGuard(field) {
  /** @type {Verdict} */
  let verdict = { outcome: 'unseen' }
  return {
    see(event) {
      if (!TEXT_EVENTS.includes(event.type) || verdict.outcome === 'landed') return
      const focus = focusedElement() ?? document.documentElement
      if (!encloses(field, focus)) {
        verdict = { outcome: 'missed', by: describe(focus) }
        stop(event)
      } else if (event.type === 'beforeinput') {
        verdict = { outcome: 'landed' }
        report('landed')
      }
    },
    verdict: () => verdict,
  }
}

/** Tells whether a drag was the browser's own kind, and whether anything took the drop. @type {{start?: Event, dropped: boolean}} */
const drag = { start: undefined, dropped: false }

function watchDrag() {
  drag.start = undefined
  drag.dropped = false
  addEventListener('dragstart', noteDrag, true)
  addEventListener('drop', noteDrag, true)
}

/** @param {Event} event */
function noteDrag(event) {
  if (event.type === 'drop') drag.dropped = true
  else drag.start = event
}

/** A form that the browser will not send puts the focus on its first invalid field. @param {Event} event */
function noteInvalid({ target, isTrusted }) {
  const field = /** @type {HTMLInputElement} */ (target)
  const tell = () =>
    focusedElement() === field && report({ invalid: `${describe(field)}: ${collapse(field.validationMessage)}` })
  if (isTrusted) scheduler.postTask(tell, { priority: 'user-blocking' })
}

/** Tells the driver at once, before a navigation or a dialog can keep it from asking. @param {'landed' | 'download' | 'closing' | {invalid: string} | {conclusion: unknown}} word */
function report(word) {
  Reflect.get(globalThis, 'egoReport')?.(JSON.stringify(word))
}
