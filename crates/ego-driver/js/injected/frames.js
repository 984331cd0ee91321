// Maps points from a frame to the document around it.

import { centreOn, obstacleAt } from './click-point.js'
import { elementAt, selfAndAncestors } from './dom.js'
import { isMoving } from './motion.js'
import { blocked } from './refusal.js'
import { isRendered } from './visibility.js'
/** @import { Point, PointInView, PreparePointerThroughFrame } from './protocol.js' */

/** @param {Point} point @returns {PointInView} */
export const withView = ({ x, y }) => ({ x, y, width: innerWidth, height: innerHeight })

/** Where a point of a frame's viewport lies in ours, whatever the frame's scale and turn. @param {Element} frame @param {PointInView} inner */
export function outOfFrame(frame, inner) {
  const { offsetWidth, offsetHeight, clientWidth, clientHeight, clientLeft, clientTop } = /** @type {HTMLElement} */ (
    frame
  )
  const style = getComputedStyle(frame)
  const [left, right, top, bottom] = [style.paddingLeft, style.paddingRight, style.paddingTop, style.paddingBottom].map(
    parseFloat,
  )
  const fromCentre = {
    x: clientLeft + left + (inner.x / inner.width) * (clientWidth - left - right) - offsetWidth / 2,
    y: clientTop + top + (inner.y / inner.height) * (clientHeight - top - bottom) - offsetHeight / 2,
  }
  let matrix = new DOMMatrix().scale(frame.currentCSSZoom)
  for (const { transform, rotate, scale } of selfAndAncestors(frame).map(each => getComputedStyle(each))) {
    const own = [
      rotate === 'none' || rotate.includes(' ') ? '' : `rotate(${rotate})`,
      scale === 'none' ? '' : `scale(${scale.split(' ').slice(0, 2)})`,
    ]
    matrix = new DOMMatrix(own.join(' ').trim()).multiply(new DOMMatrix(transform)).multiply(matrix)
  }
  const box = frame.getBoundingClientRect()
  return {
    x: box.x + box.width / 2 + matrix.a * fromCentre.x + matrix.c * fromCentre.y,
    y: box.y + box.height / 2 + matrix.b * fromCentre.x + matrix.d * fromCentre.y,
  }
}

/** Like {@link findClickPoint}, for the frame element around the target. @param {Element} frame @param {PreparePointerThroughFrame} options */
export async function findPointThroughFrame(frame, { inner, requireStable }) {
  if (!isRendered(frame)) throw blocked('hidden')
  if (requireStable && (await isMoving(frame))) throw blocked('moving')
  const locate = () => outOfFrame(frame, inner)
  if (elementAt(locate()) !== frame) centreOn(frame, locate)
  if (elementAt(locate()) !== frame) throw obstacleAt(frame, locate())
  return locate()
}
