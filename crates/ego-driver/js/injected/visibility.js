// What the page can tell by itself of whether an element is drawn. `ego-snapshot` defines what is visible.

import { closestDeep, is, rangeOver, selfAndAncestors, shadowOf } from './dom.js'
import { heldElement } from './handles.js'
import { boxOfArea, imageOf } from './image-map.js'
/** @import { IsAnyVisible } from './protocol.js' */

/** Boxes for screen readers are no larger than this. */
export const SCREEN_READER_BOX_SIZE = 3
/** For more elements than this, one capture costs less. */
const MAX_CHECKED = 20

/** The boxes that the element, or else its content, takes up. @param {Element} element @returns {DOMRect[]} */
export function boxesOf(element) {
  const solid = (/** @type {DOMRectList} */ rects) => [...rects].filter(rect => rect.width > 0 && rect.height > 0)
  const own = solid(element.getClientRects())
  if (own.length) return own
  const image = imageOf(element)
  if (image) return [boxOfArea(/** @type {HTMLAreaElement} */ (element), image)].filter(({ width }) => width > 0)
  const { display, overflow } = getComputedStyle(element)
  if (display === 'none' || (display !== 'contents' && overflow !== 'visible')) return []
  if (element instanceof SVGGraphicsElement) {
    // A level or upright line has a box with no area.
    const { x, y, width, height } = element.getBoundingClientRect()
    return width + height > 0 ? [new DOMRect(x - 1, y - 1, width + 2, height + 2)] : []
  }
  if (element instanceof HTMLSlotElement && element.assignedNodes().length)
    return element.assignedNodes().flatMap(node => solid(rangeOver(node).getClientRects()))
  const content = document.createRange()
  content.selectNodeContents(shadowOf(element) ?? element)
  return solid(content.getClientRects())
}

/** Whether the element takes up room, and so can get input. It may still be transparent or clipped away. @param {Element} element */
export function isRendered(element) {
  const drawn = imageOf(element) ?? element
  const rendered =
    drawn.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === 'contents'
  return rendered && boxesOf(element).length > 0
}

/** Whether it has a box that no style makes hidden or transparent. It may still be clipped away. @param {Element | null} element */
export const isPainted = element =>
  !!element && Element.prototype.checkVisibility.call(element, { opacityProperty: true, visibilityProperty: true })

/** `null` leaves the question to a capture. @param {IsAnyVisible} args */
export function isAnyVisible({ handles }) {
  const elements = handles.map(heldElement).filter(element => !isPlainlyHidden(element))
  if (!elements.length) return false
  // A frame's script cannot see whether the frame itself is hidden.
  return window === top && elements.slice(0, MAX_CHECKED).some(isPlainlyVisible) ? true : null
}

/** Has no box, and is none of the things that something else can be drawn for. @param {Element} element */
export const isPlainlyHidden = element =>
  !Element.prototype.checkVisibility.call(element) &&
  getComputedStyle(element).display !== 'contents' &&
  !is(element, 'input, select, area') &&
  !closestDeep(element, 'canvas')

/** Painted, on the page, and within every box around it, so that none can have clipped it away. @param {Element} element */
export function isPlainlyVisible(element) {
  const { getBoundingClientRect } = Element.prototype
  const own = getBoundingClientRect.call(element)
  const overlaps = (/** @type {DOMRect} */ { left, right, top, bottom }) =>
    Math.min(right, own.right) - Math.max(left, own.left) > SCREEN_READER_BOX_SIZE &&
    Math.min(bottom, own.bottom) - Math.max(top, own.top) > SCREEN_READER_BOX_SIZE
  const line = selfAndAncestors(element)
  const boxes = line.filter(each => !is(each, 'html, body')).map(each => getBoundingClientRect.call(each))
  // Scrolling brings no fixed box into view, and many pages cannot be scrolled sideways.
  const isFixed = line.some(each => getComputedStyle(each).position === 'fixed')
  const page = isFixed ? new DOMRect(0, 0, innerWidth, innerHeight) : new DOMRect(0, -scrollY, innerWidth, Infinity)
  return (
    [page, ...boxes].every(overlaps) &&
    isPainted(element) &&
    isPlainlyPainted(element) &&
    !mayBePaintedOver(element, own)
  )
}

/** Nothing around the element fades, cuts or turns it, and its text stands out from what is behind. @param {Element} element */
function isPlainlyPainted(element) {
  const styles = selfAndAncestors(element).map(each => getComputedStyle(each))
  const isUntouched = (/** @type {CSSStyleDeclaration} */ { opacity, filter, clipPath, clip, transform }) =>
    Number(opacity) > 0.1 &&
    !filter.includes('opacity') &&
    clipPath === 'none' &&
    clip === 'auto' &&
    !transform.includes('3d')
  const channelsOf = (/** @type {string} */ colour) => (colour.match(/[\d.]+/g) ?? []).map(Number)
  const [ink, ...backgrounds] = [styles[0].webkitTextFillColor, ...styles.map(style => style.backgroundColor)].map(
    channelsOf,
  )
  const backdrop = backgrounds.find(([, , , alpha]) => alpha !== 0) ?? [255, 255, 255]
  const standsOut = (ink[3] ?? 1) > 0.1 && [0, 1, 2].some(channel => Math.abs(ink[channel] - backdrop[channel]) > 3)
  return styles.every(isUntouched) && standsOut && !(element instanceof SVGElement)
}

/** Whether a positioned box beside the element lies over its middle. @param {Element} element @param {DOMRect} box */
function mayBePaintedOver(element, { x, y, width, height }) {
  const hit = document.elementFromPoint(x + width / 2, y + height / 2)
  const isBeside = !!hit && !hit.contains(element) && !element.contains(hit)
  return isBeside && getComputedStyle(hit).position === 'absolute' && !hit.textContent?.trim()
}
