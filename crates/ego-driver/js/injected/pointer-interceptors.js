// Judges where the events of a click, a hover or a press landed.

import { hitsTarget } from './click-point.js'
import { CONTROLS, TEXT_FIELD } from './controls.js'
import { describe } from './describe.js'
import { closedRoots, closestDeep, elementAt, is, selfAndAncestors, textOf } from './dom.js'
import { CLICKS, MOVES, PRESSES, TOUCHES, stopEvent } from './input-interceptor.js'
import { sendMessage } from './messages.js'
import { isRendered } from './visibility.js'
/** @import { Interceptor } from './input-interceptor.js' */
/** @import { InputOutcome, Point } from './protocol.js' */

/** Elements that do their work on the click, so that a press alone does nothing. */
const NEEDS_CLICK = `${CONTROLS}, [onclick]`

/** @param {Event} event */
function receiverOf(event) {
  const seen = /** @type {Element} */ (event.composedPath()[0])
  const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (event)
  return closedRoots.has(seen) ? (elementAt({ x, y }) ?? seen) : seen
}

/** @param {Element} element @param {Element} target @param {Point} point @param {{count: number, primary: boolean}} press @returns {Interceptor} */
export function clickInterceptor(element, target, point, { count: clicks, primary }) {
  const states = () =>
    selfAndAncestors(element)
      .map(each => `${each.ariaExpanded}${each.ariaSelected}${each.ariaChecked}${each.ariaPressed}`)
      .join()
  const before = {
    states: states(),
    text: textOf(target).slice(0, 500),
    box: JSON.stringify(target.getBoundingClientRect()),
  }
  const needsClick = !!closestDeep(element, NEEDS_CLICK) && !is(element, `${TEXT_FIELD}, select`)
  const isOurs = (/** @type {Element | null} */ hit) => hitsTarget(target, hit) || hitsTarget(element, hit)
  /** @type {Event[]} */
  const presses = []
  /** @type {InputOutcome | undefined} */
  let fault
  let landed = 0
  let pressed = false
  let released = false
  /** The events of the latest tap. @type {Event[]} */
  let touches = []
  // A page that takes the touch for itself gets no click.
  const tookTouch = () => touches.some(event => event.defaultPrevented)
  const land = () => {
    pressed = false
    if (++landed === 1) sendMessage('landed')
  }
  /** The release or the click came down somewhere else. @param {Element} hit */
  const slip = hit => {
    const reacted = presses.some(event => event.defaultPrevented) && !needsClick
    // An option that acts on the release may be gone before the click.
    if (reacted || (released && !needsClick) || (element.isConnected && states() !== before.states)) return land()
    const moved = isRendered(target) && JSON.stringify(target.getBoundingClientRect()) !== before.box
    fault = { kind: landed ? 'partial' : needsClick || moved ? 'slipped' : 'pressed', by: describe(hit) }
  }
  return {
    see(event) {
      const { type } = event
      if (TOUCHES.includes(type)) {
        touches = type === 'touchstart' ? [event] : [...touches, event]
        if (fault?.kind === 'missed') stopEvent(event)
      }
      if (MOVES.includes(type) || !(event instanceof MouseEvent)) return
      const hit = receiverOf(event)
      if (type === 'pointerdown' && !fault && landed < clicks) {
        const rebuilt =
          landed > 0 &&
          !target.isConnected &&
          selfAndAncestors(hit).some(each => textOf(each).slice(0, 500) === before.text)
        if (rebuilt) target = hit
        pressed = isOurs(hit)
        released = false
        if (!pressed) fault = { kind: landed ? 'partial' : 'missed', by: describe(hit) }
      }
      if (pressed && !fault) {
        if (PRESSES.includes(type)) presses.push(event)
        else if (!isOurs(hit) && !isOurs(elementAt(point))) slip(hit)
        else if (type === 'click' && !isOurs(hit) && needsClick) slip(hit)
        else if (primary ? type === 'click' : type === 'pointerup' || type === 'contextmenu') land()
        else released = true
      }
      if (fault && (fault.kind !== 'pressed' || CLICKS.includes(type))) stopEvent(event)
    },
    isLast: ({ type }) => type === 'click' && landed === clicks,
    awaitsClick: () => pressed && !fault && touches.length > 0 && !tookTouch(),
    outcome() {
      if (pressed && !fault && tookTouch()) land()
      if (pressed && !fault) slip(elementAt(point) ?? element)
      return fault ?? { kind: landed ? 'landed' : 'unseen' }
    },
  }
}

/** @param {Element} target @returns {Interceptor} */
export function hoverInterceptor(target) {
  /** @type {InputOutcome} */
  let outcome = { kind: 'unseen' }
  return {
    see(event) {
      if (!MOVES.includes(event.type) || outcome.kind === 'landed') return
      const hit = receiverOf(event)
      outcome = hitsTarget(target, hit) ? { kind: 'landed' } : { kind: 'missed', by: describe(hit) }
    },
    outcome: () => outcome,
  }
}

/** For the start of a drag: only the press must be on the element. @param {Element} target @returns {Interceptor} */
export function dragStartInterceptor(target) {
  /** @type {InputOutcome} */
  let outcome = { kind: 'unseen' }
  return {
    see(event) {
      if (event.type === 'pointerdown') {
        const hit = receiverOf(event)
        outcome = hitsTarget(target, hit) ? { kind: 'landed' } : { kind: 'missed', by: describe(hit) }
      }
      if (outcome.kind === 'missed' && PRESSES.includes(event.type)) stopEvent(event)
    },
    outcome: () => outcome,
  }
}

/** For a document around the target's frame, which should get no press at all. @returns {Interceptor} */
export function outerFrameInterceptor() {
  /** @type {InputOutcome} */
  let outcome = { kind: 'unseen' }
  return {
    see(event) {
      if (event.type === 'pointerdown') outcome = { kind: 'missed', by: describe(receiverOf(event)) }
      if (outcome.kind === 'missed' && !MOVES.includes(event.type)) stopEvent(event)
    },
    outcome: () => outcome,
  }
}
