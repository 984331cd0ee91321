// Scrolls the window or a pane.

import { queryDeep } from './dom.js'
import { watchChanges } from './stillness.js'
import { nextFrame, twoFrames } from './timers.js'
import { isRendered } from './visibility.js'
/** @import { ScrollMainPane, ScrollPaneTo } from './protocol.js' */

/** The window if it scrolls, else the largest pane in view that does. @param {boolean} sideways */
function mainPane(sideways) {
  const overflow = sideways ? 'overflowX' : 'overflowY'
  const overflows = (/** @type {Element} */ pane) =>
    (sideways ? pane.scrollWidth - pane.clientWidth : pane.scrollHeight - pane.clientHeight) > 1
  const page = document.scrollingElement ?? document.documentElement
  const locked = [document.documentElement, document.body].some(
    each => each && /hidden|clip/.test(getComputedStyle(each)[overflow]),
  )
  if (overflows(page) && !locked) return page
  const area = (/** @type {Element} */ pane) => {
    const { left, right, top, bottom } = pane.getBoundingClientRect()
    return (
      Math.max(Math.min(right, innerWidth) - Math.max(left, 0), 0) *
      Math.max(Math.min(bottom, innerHeight) - Math.max(top, 0), 0)
    )
  }
  const panes = queryDeep(document, '*').filter(
    pane => overflows(pane) && /auto|scroll/.test(getComputedStyle(pane)[overflow]) && isRendered(pane),
  )
  return panes.sort((a, b) => area(b) - area(a))[0] ?? page
}

/** @param {Element} pane */
function scrollStateOf(pane) {
  const { scrollLeft: x, scrollTop: y, clientHeight, scrollHeight } = pane
  // A phone that zooms out on a wide page shows more of it than the page's own measure says.
  const mayBeZoomedOut = pane === document.scrollingElement && matchMedia('(pointer: coarse)').matches
  const viewportHeight = mayBeZoomedOut ? innerHeight : clientHeight
  return { x, y, viewportHeight, scrollHeight, atBottom: y + viewportHeight >= scrollHeight - 2 }
}

/** @param {ScrollMainPane} args */
export async function scrollMainPane({ dx, dy }) {
  const pane = mainPane(dx !== 0 && dy === 0)
  if (dx || dy) {
    watchChanges(pane)
    pane.scrollBy({ left: dx, top: dy, behavior: 'instant' })
    await nextFrame()
  }
  return scrollStateOf(pane)
}

/** @param {Element} pane @param {ScrollPaneTo} args */
export async function scrollPaneTo(pane, { top }) {
  if (top !== null && top !== pane.scrollTop) {
    pane.scrollTo({ top, behavior: 'instant' })
    await twoFrames()
  }
  return scrollStateOf(pane)
}
