// Gets an element ready for the mouse, and tells where it is.

import { centreOf, findClickPoint, inViewport } from './click-point.js'
import { isDisabled } from './controls.js'
import { describe } from './describe.js'
import { closestDeep, elementAt, is, selfAndAncestors } from './dom.js'
import { watchDrag } from './drag.js'
import { findPointThroughFrame, outOfFrame, withView } from './frames.js'
import { hold } from './handles.js'
import { intercept } from './input-interceptor.js'
import {
  clickInterceptor,
  dragStartInterceptor,
  hoverInterceptor,
  outerFrameInterceptor,
} from './pointer-interceptors.js'
import { blocked } from './refusal.js'
import { boxOf, isShown } from './shown.js'
import { watchChanges } from './stillness.js'
import { isRendered } from './visibility.js'
/** @import { DescribePoint, FindCentre, MapOutOfFrame, PointDescription, PointInView, PreparePointer, PreparePointerThroughFrame } from './protocol.js' */

/** @param {Element} element @param {PreparePointer} args @param {() => void} recheckRow */
export async function preparePointer(element, { action, offset, words, requireStable }, recheckRow) {
  const requireEnabled = action.kind !== 'hover'
  const { point, target } = await findClickPoint(element, { offset, words, requireEnabled, requireStable })
  // Scrolling may have given the row other data.
  recheckRow()
  if (action.kind === 'click') intercept(clickInterceptor(element, target, point, action), element)
  else if (action.kind === 'hover') intercept(hoverInterceptor(target), element)
  else {
    watchDrag()
    intercept(dragStartInterceptor(target), element)
  }
  return withView(point)
}

/** @param {Element} frame @param {PreparePointerThroughFrame} args */
export async function preparePointerThroughFrame(frame, args) {
  const point = await findPointThroughFrame(frame, args)
  intercept(outerFrameInterceptor(), frame)
  return withView(point)
}

/** The row, card or menu around a control that does not show. @param {Element} element */
export function findHoverHost(element) {
  if (isDisabled(element) || closestDeep(element, '[inert], [hidden], dialog:not([open])')) return null
  const takesPointer = (/** @type {Element} */ each) => getComputedStyle(each).pointerEvents !== 'none'
  const host = selfAndAncestors(element).find(each => each !== element && isShown(each) && takesPointer(each))
  return host && !is(host, 'html, body') && boxOf(host).height < innerHeight ? hold([host]) : null
}

/** @param {Element} element @param {FindCentre} args */
export const findCentre = (element, args) => withView(centreOf(element, args))

/** @param {Element} frame @param {MapOutOfFrame} args */
export const mapOutOfFrame = (frame, { inner }) => withView(outOfFrame(frame, inner))

/** @param {Element} element @returns {[PointInView, PointInView]} */
export function findCorners(element) {
  if (!isRendered(element)) throw blocked('hidden')
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })
  const { left, top, right, bottom } = element.getBoundingClientRect()
  return [withView({ x: left, y: top }), withView({ x: right, y: bottom })]
}

/** @param {DescribePoint} args @returns {PointDescription} */
export function describePoint({ point }) {
  const hit = inViewport(point) ? elementAt(point) : null
  watchChanges(hit)
  return { label: hit && describe(hit), viewportWidth: innerWidth, viewportHeight: innerHeight }
}

export const findViewportCentre = () => ({ x: innerWidth / 2, y: innerHeight / 2 })
