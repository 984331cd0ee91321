// What the page can tell by itself of whether an element is drawn. `ego-snapshot` defines what is visible.

import { is, rangeOver, selfAndAncestors, shadowOf } from './dom.js'

/** Boxes for screen readers are no larger than this. */
const SCREEN_READER_BOX_SIZE = 3

/** The boxes that the element, or else its content, takes up. @param {Element} element @returns {DOMRect[]} */
export function boxesOf(element) {
  const solid = (/** @type {DOMRectList} */ rects) => [...rects].filter(rect => rect.width > 0 && rect.height > 0)
  const own = solid(element.getClientRects())
  if (own.length) return own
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
  const rendered =
    element.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === 'contents'
  return rendered && boxesOf(element).length > 0
}

/** Painted, on the page, and within every box around it, so that none can have clipped it away. @param {Element} element */
export function isPlainlyVisible(element) {
  const { checkVisibility, getBoundingClientRect } = Element.prototype
  const own = getBoundingClientRect.call(element)
  const overlaps = (/** @type {DOMRect} */ { left, right, top, bottom }) =>
    Math.min(right, own.right) - Math.max(left, own.left) > SCREEN_READER_BOX_SIZE &&
    Math.min(bottom, own.bottom) - Math.max(top, own.top) > SCREEN_READER_BOX_SIZE
  const boxes = selfAndAncestors(element)
    .filter(each => !is(each, 'html, body'))
    .map(each => getBoundingClientRect.call(each))
  const page = new DOMRect(-scrollX, -scrollY, Infinity, Infinity)
  return (
    [page, ...boxes].every(overlaps) &&
    checkVisibility.call(element, { opacityProperty: true, visibilityProperty: true })
  )
}
