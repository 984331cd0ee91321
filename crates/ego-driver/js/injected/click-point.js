// Finds a point where the pointer would reach an element.

import { CONTROLS, clickTargetsOf, isDisabled, isPresented } from './controls.js'
import { describe } from './describe.js'
import { closestDeep, elementAt, encloses, is, labelsOf, selfAndAncestors, textOf } from './dom.js'
import { imageOf } from './image-map.js'
import { isMoving } from './motion.js'
import { blocked, unsuitable } from './refusal.js'
import { twoFrames } from './timers.js'
import { boxesOf, isRendered } from './visibility.js'
/** @import { Point } from './protocol.js' */

const FRACTIONS = [0.5, 0.2, 0.8, 0.04, 0.96]
/** @type {ScrollLogicalPosition[]} Later ones clear sticky bars. */
const ALIGNMENTS = ['center', 'end', 'start']

/** @param {Point} point */
export const inViewport = ({ x, y }) => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight

/** Points on the part of the element that is in the viewport, the most central first. @param {Element} element */
function* pointsOn(element) {
  for (const box of boxesOf(element).slice(0, 20)) {
    const left = Math.max(box.left, 0),
      top = Math.max(box.top, 0)
    const width = Math.min(box.right, innerWidth) - left,
      height = Math.min(box.bottom, innerHeight) - top
    if (width <= 1 && height <= 1 && element instanceof HTMLInputElement) continue
    if (width <= 0 || height <= 0) continue
    for (const down of FRACTIONS)
      for (const across of FRACTIONS) yield { x: left + width * across, y: top + height * down }
  }
  if (element instanceof SVGGeometryElement) {
    for (const along of FRACTIONS) {
      const { x, y } = element
        .getPointAtLength(element.getTotalLength() * along)
        .matrixTransform(element.getScreenCTM() ?? undefined)
      yield { x, y }
    }
  }
}

/** @param {Element} element @param {Point} offset */
function offsetPoint(element, offset) {
  const { x, y } = element.getBoundingClientRect()
  return { x: x + offset.x, y: y + offset.y }
}

/** @param {Element} target @param {Element | null} hit */
export const hitsTarget = (target, hit) =>
  !!hit &&
  (encloses(target, hit) ||
    labelsOf(target).some(label => encloses(label, hit)) ||
    // Slotted text is hit as its host.
    (hit === /** @type {ShadowRoot} */ (target.getRootNode()).host &&
      !!(is(target, 'slot') || target.querySelector('slot'))))

/** A point on the target itself; failing that, one on a control inside it. @param {Element} target */
function clearPointOn(target) {
  let onInnerControl
  for (const point of pointsOn(target)) {
    const hit = elementAt(point)
    if (!hitsTarget(target, hit)) continue
    const line = selfAndAncestors(hit)
    const inner = line.slice(0, Math.max(line.indexOf(target), 0)).find(each => is(each, CONTROLS))
    if (!inner || inner.getRootNode() !== target.getRootNode() || textOf(inner) === textOf(target)) return point
    onInnerControl ??= point
  }
  return onInnerControl
}

/** Scrolls every pane around the element, to bring a point to its middle. @param {Element} element @param {() => Point} locate */
export function centreOn(element, locate) {
  for (const pane of selfAndAncestors(element).slice(1)) {
    const isWindow = pane === document.scrollingElement
    const box = isWindow ? new DOMRect(0, 0, innerWidth, innerHeight) : pane.getBoundingClientRect()
    const { x, y } = locate()
    const left = x > box.left && x < box.right ? 0 : x - box.x - box.width / 2
    pane.scrollBy({ left, top: y - box.y - box.height / 2, behavior: 'instant' })
  }
}

/** Names what lies over a point instead of the element. @param {Element} element @param {Point | undefined} point */
export function obstacleAt(element, point) {
  const hit = point && inViewport(point) && elementAt(point)
  if (!hit) return blocked('outOfView')
  if (encloses(hit, element) && !document.querySelector(':modal')) {
    return getComputedStyle(element).pointerEvents === 'none' || closestDeep(element, '[inert]')
      ? blocked('disabled')
      : blocked('hidden')
  }
  const layer = selfAndAncestors(hit).find(
    each => !encloses(each, element) && /fixed|sticky|absolute/.test(getComputedStyle(each).position),
  )
  return blocked('covered', describe(layer ?? hit))
}

/** @typedef {{offset: Point | null, requireEnabled: boolean, requireStable: boolean}} ClickPointOptions */

/**
 * Scrolls as little as it can, and gives the point.
 * @param {Element} element @param {ClickPointOptions} options @returns {Promise<{point: Point, target: Element}>}
 */
export async function findClickPoint(element, { offset, requireEnabled, requireStable }) {
  if (element instanceof HTMLOptionElement && !isRendered(element))
    throw unsuitable('is an option of a closed list. Use selectOption on the list.')
  if (requireStable && isPresented(element) && (await isMoving(element))) throw blocked('moving')
  if (!element.isConnected) throw blocked('detached')
  const targets = clickTargetsOf(element).filter(isRendered)
  if (!targets.length) throw blocked('hidden')
  if (requireEnabled && isDisabled(element)) throw blocked('disabled')
  if (offset) return { point: pointAtOffset(element, offset), target: element }
  const look = () => {
    for (const target of targets) {
      const point = clearPointOn(target)
      if (point) return { point, target }
    }
  }
  const main = targets.findLast(target => is(target, 'label')) ?? targets[0]
  let found = look()
  let obstacle
  for (const block of ALIGNMENTS) {
    if (found) return found
    ;(imageOf(main) ?? main).scrollIntoView({ block, inline: 'center', behavior: 'instant' })
    // A pane may rebuild its rows in answer to the scroll.
    if (selfAndAncestors(main).some(isInnerPane)) await twoFrames()
    if (!element.isConnected) throw blocked('detached')
    found = look()
    if (!found) obstacle ??= obstacleAt(main, pointsOn(main).next().value ?? undefined)
  }
  if (found) return found
  throw obstacle
}

/** @param {Element} element */
const isInnerPane = element =>
  element !== document.scrollingElement && (element.scrollTop > 0 || element.scrollLeft !== 0)

/** @param {Element} element @param {Point} offset */
function pointAtOffset(element, offset) {
  const locate = () => offsetPoint(element, offset)
  const { width, height } = element.getBoundingClientRect()
  if (offset.x < 0 || offset.y < 0 || offset.x > width || offset.y > height) {
    throw unsuitable(
      `is ${Math.round(width)}×${Math.round(height)}, so the offset ${offset.x},${offset.y} lies outside it.`,
    )
  }
  if (!hitsTarget(element, elementAt(locate()))) centreOn(element, locate)
  if (!hitsTarget(element, elementAt(locate()))) throw obstacleAt(element, locate())
  return locate()
}

/** The middle of what is in view of the element. Scrolls only if asked. @param {Element} element @param {{offset?: Point | null, scroll?: boolean}} options */
export function centreOf(element, { offset, scroll }) {
  if (!isPresented(element)) throw blocked('hidden')
  const target = clickTargetsOf(element).find(isRendered) ?? element
  const locate = () => {
    if (offset) return offsetPoint(target, offset)
    const [box] = boxesOf(target)
    return pointsOn(target).next().value ?? { x: box.x + box.width / 2, y: box.y + box.height / 2 }
  }
  const clipped = () =>
    !inViewport(locate()) ||
    selfAndAncestors(target)
      .slice(1)
      .some(pane => {
        const { x, y } = locate(),
          box = pane.getBoundingClientRect()
        return (
          !is(pane, 'html, body') &&
          /auto|scroll/.test(getComputedStyle(pane).overflow) &&
          (x < box.left || x > box.right || y < box.top || y > box.bottom)
        )
      })
  if (scroll && clipped()) centreOn(target, locate)
  return locate()
}

/** Refuses an element that lies under a modal, or under a layer fixed over most of the page. @param {Element} element @param {Point} point */
export function checkNotBehindModal(element, point) {
  const hit = inViewport(point) ? elementAt(point) : null
  const isModalLayer = (/** @type {Element} */ layer) =>
    is(layer, ':modal, [aria-modal=true]') ||
    (getComputedStyle(layer).position === 'fixed' &&
      layer.clientWidth * layer.clientHeight > innerWidth * innerHeight * 0.8)
  const modal =
    !hitsTarget(element, hit) && selfAndAncestors(hit).find(layer => !encloses(layer, element) && isModalLayer(layer))
  if (modal) throw blocked('covered', describe(modal))
}
