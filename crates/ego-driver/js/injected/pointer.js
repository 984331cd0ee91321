// Gets an element ready for the mouse, and tells where it is.

import { centreOf, findClickPoint, inViewport } from './click-point.js'
import { describe } from './describe.js'
import { elementAt } from './dom.js'
import { watchDrag } from './drag.js'
import { findPointThroughFrame, outOfFrame, withView } from './frames.js'
import { intercept } from './input-interceptor.js'
import {
  clickInterceptor,
  dragStartInterceptor,
  hoverInterceptor,
  outerFrameInterceptor,
} from './pointer-interceptors.js'
import { blocked } from './refusal.js'
import { watchChanges } from './stillness.js'
import { isRendered } from './visibility.js'
/** @import { DescribePoint, FindCentre, MapOutOfFrame, PointDescription, PointInView, PreparePointer, PreparePointerThroughFrame } from './protocol.js' */

/** @param {Element} element @param {PreparePointer} args @param {() => void} recheckRow */
export async function preparePointer(element, { action, offset, requireStable }, recheckRow) {
  const requireEnabled = action.kind !== 'hover'
  const { point, target } = await findClickPoint(element, { offset, requireEnabled, requireStable })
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
