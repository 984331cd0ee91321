// Finds a point where the pointer would reach an element.

import { CONTROLS, clickTargetsOf, isDisabled, isPresented, isPressable } from './controls.js'
import { describe } from './describe.js'
import { closestDeep, elementAt, encloses, is, labelsOf, selfAndAncestors, textOf } from './dom.js'
import { imageOf } from './image-map.js'
import { firstWordsOf, innerControlAt, isBodyOf, rangeOfWords, sharedWidget } from './inner-parts.js'
import { isMoving } from './motion.js'
import { blocked, unsuitable } from './refusal.js'
import { boxOf, hasBackground } from './shown.js'
import { twoFrames } from './timers.js'
import { boxesOf, isRendered } from './visibility.js'
/** @import { Point } from './protocol.js' */

const FRACTIONS = [0.5, 0.2, 0.8, 0.04, 0.96]
/** @type {ScrollLogicalPosition[]} Later ones clear sticky bars. */
const ALIGNMENTS = ['center', 'end', 'start']

/** @param {Point} point */
export const inViewport = ({ x, y }) => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight

/** Points on the part of a box that is in the viewport, the most central first. @param {DOMRect} box @param {number} [least] The size of a box that is passed over. */
function* pointsIn(box, least = 0) {
  const left = Math.max(box.left, 0),
    top = Math.max(box.top, 0)
  const width = Math.min(box.right, innerWidth) - left,
    height = Math.min(box.bottom, innerHeight) - top
  if (width <= 0 || height <= 0 || Math.max(width, height) <= least) return
  for (const down of FRACTIONS)
    for (const across of FRACTIONS) yield { x: left + width * across, y: top + height * down }
}

/** @param {Element} element */
function* pointsOn(element) {
  for (const box of boxesOf(element).slice(0, 20)) yield* pointsIn(box, element instanceof HTMLInputElement ? 1 : 0)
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

/**
 * A point on the target itself, and not on a control inside it. The middle serves, unless something small lies there
 * that may have a click of its own. Then the target's first words do.
 * @param {Element} target
 */
function clearPointOn(target) {
  /** @type {Point | undefined} */
  let onPart
  /** @type {Map<Element, Point>} */
  const onControls = new Map()
  for (const point of pointsOn(target)) {
    const hit = elementAt(point)
    if (!hit || !hitsTarget(target, hit)) continue
    const control = innerControlAt(target, hit)
    if (!control && isBodyOf(target, hit)) return point
    const onName = onPart || onControls.size ? undefined : pointOnName(target)
    if (onName) return onName
    if (!control) onPart ??= point
    else if (!onControls.has(control)) onControls.set(control, point)
  }
  if (!onPart && onControls.size > 1 && [...onControls.keys()].every(textOf)) {
    throw unsuitable(
      `is filled by other controls: ${[...onControls.keys()].slice(0, 5).map(describe).join(', ')}. Name one.`,
    )
  }
  return onPart ?? onControls.values().next().value
}

/** @param {Element} target */
const pointOnName = target => pointOnRange(target, firstWordsOf(target), hit => !innerControlAt(target, hit))

/** @param {Element} target @param {Range | undefined} range @param {(hit: Element) => boolean} [accepts] */
function pointOnRange(target, range, accepts = () => true) {
  const points = [...(range?.getClientRects() ?? [])].flatMap(box => pointsIn(box).next().value ?? [])
  return points.find(point => {
    const hit = elementAt(point)
    return hit && hitsTarget(target, hit) && accepts(hit)
  })
}

/** A point on some of the target's words, which are scrolled to if need be. @param {Element} target @param {Range} range */
function pointOnWords(target, range) {
  const locate = () => {
    const [{ x, y, width, height }] = range.getClientRects()
    return { x: x + width / 2, y: y + height / 2 }
  }
  if (!pointOnRange(target, range)) centreOn(range.startContainer.parentElement ?? target, locate)
  return pointOnRange(target, range)
}

/** A point where only a transparent part of the target's own widget is in the way, and that widget. @param {Element} target */
function pointThroughOwnWidget(target) {
  for (const point of pointsOn(target)) {
    const hit = elementAt(point)
    const widget = hit && (sharedWidget(target, hit) ?? linkStretchedOver(target, hit))
    if (widget) return { point, target: widget }
  }
}

/** The link of a card, which lies unseen over all of it and so is what a click on its words means. @param {Element} target @param {Element} hit */
function linkStretchedOver(target, hit) {
  const link = closestDeep(hit, 'a[href]')
  const card = link instanceof HTMLElement ? link.offsetParent : null
  if (!link || !card || is(card, 'body') || !encloses(card, target) || hasBackground(hit)) return undefined
  const isControl = !!closestDeep(target, CONTROLS) || isPressable(target)
  const { x, y, width, height } = boxOf(card)
  const covers = (/** @type {number} */ share) => elementAt({ x: x + width * share, y: y + height * share }) === hit
  return !isControl && [0.1, 0.9].some(covers) ? link : undefined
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

/** @typedef {{offset: Point | null, words?: string | null, requireEnabled: boolean, requireStable: boolean}} ClickPointOptions */

/**
 * Scrolls as little as it can, and gives the point.
 * @param {Element} element @param {ClickPointOptions} options @returns {Promise<{point: Point, target: Element}>}
 */
export async function findClickPoint(element, { offset, words, requireEnabled, requireStable }) {
  if (element instanceof HTMLOptionElement && !isRendered(element))
    throw unsuitable('is an option of a closed list. Use selectOption on the list.')
  if (requireStable && isPresented(element) && (await isMoving(element))) throw blocked('moving')
  if (!element.isConnected) throw blocked('detached')
  const targets = clickTargetsOf(element).filter(isRendered)
  if (!targets.length) throw blocked('hidden')
  if (requireEnabled && isDisabled(element)) throw blocked('disabled')
  if (offset) return { point: pointAtOffset(element, offset), target: element }
  const range = words ? rangeOfWords(element, words) : undefined
  const look = () => {
    for (const target of targets) {
      const point = range ? pointOnWords(target, range) : clearPointOn(target)
      if (point) return { point, target }
    }
    return pointThroughOwnWidget(element)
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
