// Where a custom list has its options: where ARIA points, or else in what has appeared since it was closed.

import { closestDeep, encloses, is, isFloating, queryDeep, selfAndAncestors } from './dom.js'
import { OPTION, optionsIn } from './list-options.js'
import { LIST, OPENER, expandedState } from './list-widget.js'
import { boxOf, isShown, liesWithin, shownIn } from './shown.js'
import { nextFrame } from './timers.js'
/** @import { Option } from './list-options.js' */
/** @import { Widget } from './list-widget.js' */

const ANNOUNCEMENT = '[role=status], [role=alert], [role=tooltip], [role=log]'
/** Something new in the field that is no taller than this is a tag or a value. */
const TALLEST_TAG = 60
/** How many frames a virtual list may take to draw the rows that were scrolled to. */
const MAX_DRAW_FRAMES = 12

export const shownElements = () => new Set(shownIn(document.documentElement).elements)

/** The layer that an element floats in, apart from the widget. @param {Element} element @param {Widget} widget */
export const layerOf = (element, { control }) =>
  selfAndAncestors(element).findLast(each => !encloses(each, control) && isFloating(each))

/** The lists that the widget points to, and that show something. @param {Widget} widget */
export function namedLists(widget) {
  const { control, frame } = widget
  const root = /** @type {Document | ShadowRoot} */ (control.getRootNode())
  const pointers = control.isConnected ? [control, frame, ...queryDeep(frame, OPENER)] : []
  const ids = pointers.flatMap(each => ['aria-controls', 'aria-owns'].flatMap(name => each.getAttribute(name) ?? []))
  const named = ids.flatMap(list => list.split(/\s+/)).flatMap(id => root.getElementById(id) ?? [])
  const lists = named.filter(list => is(list, LIST) || list.querySelector(OPTION) || expandedState(widget))
  // A virtual list may point to a collapsed copy for screen readers, which lies beside the rows.
  const drawn = (/** @type {Element} */ list) =>
    list.checkVisibility() && list.querySelector(OPTION) && !showsText(list) ? (list.parentElement ?? list) : list
  return [...new Set(lists.map(drawn))].filter(list => !encloses(list, control) && showsText(list))
}

/** @param {Element} element */
export const showsText = element => shownIn(element).texts.length > 0

/**
 * The outermost boxes that were not shown before. What has gone since is taken out of `before`, so it may come anew.
 * @param {Widget} widget @param {Set<Element>} before
 */
export function newBoxes({ control, frame }, before) {
  const now = shownElements()
  for (const element of before) if (!now.has(element)) before.delete(element)
  const around = selfAndAncestors(control)
  const fresh = new Set([...now].filter(element => !before.has(element) && !around.includes(element)))
  const isInField = (/** @type {Element} */ box) =>
    encloses(frame, box) &&
    liesWithin(boxOf(box), boxOf(frame)) &&
    boxOf(box).height < TALLEST_TAG &&
    !unfoldsBelowValue(box, frame)
  return [...fresh].filter(
    box =>
      !selfAndAncestors(box).some(each => each !== box && fresh.has(each)) &&
      (is(box, LIST) || !isInField(box)) &&
      !closestDeep(box, ANNOUNCEMENT),
  )
}

/** A short list in the page's flow makes its field grow, and lies under the field's words. @param {Element} box @param {Element} frame */
function unfoldsBelowValue(box, frame) {
  const { texts } = shownIn(frame)
  const lines = new Set(texts.filter(({ parent }) => encloses(box, parent)).map(({ parent }) => boxOf(parent).top))
  return lines.size > 1 && texts.some(({ parent }) => boxOf(parent).bottom <= boxOf(box).top + 1)
}

/**
 * Of the boxes that may hold the widget's options, those of the most likely kind, with their options.
 * @param {Widget} widget @param {Element[]} named @param {Element[]} others
 */
export function likeliestLists(widget, named, others) {
  const boxes = [...new Set([...named, ...others])]
  const outermost = boxes.filter(box => !boxes.some(other => other !== box && encloses(other, box)))
  const lists = outermost.map(box => ({ box, options: optionsIn(box) })).filter(({ options }) => options.length)
  /** @type {((list: {box: Element, options: Option[]}) => unknown)[]} */
  const kinds = [
    ({ box, options }) => named.some(list => encloses(box, list)) || (options[0].hasRole && layerOf(box, widget)),
    ({ box }) => is(box, LIST) || layerOf(box, widget),
    () => true,
  ]
  return kinds.map(kind => lists.filter(kind)).find(some => some.length) ?? []
}

/** The popups of the page, for a widget that says that it is open and not where. @param {Widget} widget */
export const floatingLists = widget => queryDeep(document, LIST).filter(list => isShown(list) && layerOf(list, widget))

/** The pane that scrolls the options. @param {Option[]} options @param {Widget} widget */
export function paneOf(options, { control }) {
  const last = options.at(-1)?.row
  const around = last ? selfAndAncestors(last).slice(1) : []
  return around.find(
    each =>
      (each === control || !encloses(each, control)) &&
      each.scrollHeight > each.clientHeight + boxOf(last ?? each).height / 2 &&
      /auto|scroll|hidden/.test(getComputedStyle(each).overflowY),
  )
}

/** How far the drawn rows reach in the pane's content. @param {Element} pane @param {Option[]} options */
function extentOf(pane, options) {
  // A popup may still be growing, so its boxes are not yet the size of its content.
  const scale = boxOf(pane).height / (/** @type {HTMLElement} */ (pane).offsetHeight || 1) || 1
  const inContent = (/** @type {number} */ y) => (y - boxOf(pane).top) / scale + pane.scrollTop
  const boxes = options.map(({ row }) => boxOf(row))
  const spans = boxes.map(({ top, bottom }) => ({ top: inContent(top), bottom: inContent(bottom) }))
  const slack = 2 * Math.max(...boxes.map(({ height }) => height / scale))
  // A list may keep its focused row, however far away that is. Only the run of rows at the viewport counts.
  const middle = pane.scrollTop + pane.clientHeight / 2
  let [top, bottom] = [middle, middle]
  for (const span of spans.sort((a, b) => a.top - b.top)) {
    if (span.top <= bottom + slack) bottom = Math.max(bottom, span.bottom)
  }
  for (const span of spans.reverse()) if (span.bottom >= top - slack) top = Math.min(top, span.top)
  return { top, bottom, slack }
}

/** Whether the pane has room for rows that are not drawn. @param {Element} pane @param {Option[]} options */
export function isVirtual(pane, options) {
  const { top, bottom, slack } = extentOf(pane, options)
  return top > 2 * slack || bottom < pane.scrollHeight - 2 * slack
}

/** Scrolls, and gives the options once they fill the pane. @param {Element} pane @param {number} top */
export async function scrollOptions(pane, top) {
  pane.scrollTo({ top, behavior: 'instant' })
  for (let frames = 1; ; frames++) {
    await nextFrame()
    const options = optionsIn(pane)
    const drawn = extentOf(pane, options)
    const isFull =
      drawn.top <= pane.scrollTop + drawn.slack && drawn.bottom >= pane.scrollTop + pane.clientHeight - drawn.slack
    if ((options.length && isFull) || frames === MAX_DRAW_FRAMES) {
      const isAtEnd = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 1 || pane.scrollTop < top - 1
      return { options, next: isAtEnd ? undefined : Math.max(drawn.bottom - 1, top + pane.clientHeight / 2) }
    }
  }
}

/**
 * Turns the wheel over a list that cuts its rows off, by a number of its heights. Says whether the rows have moved, and
 * nothing where the list has no such box.
 * @param {Option[]} options @param {Widget} widget @param {number} heights
 */
export async function turnWheel(options, { control }, heights) {
  const row = options[Math.floor(options.length / 2)]?.row
  const around = row
    ? selfAndAncestors(row)
        .slice(1)
        .filter(each => !encloses(each, control))
    : []
  const pane = around.find(each => /hidden|clip/.test(getComputedStyle(each).overflowY))
  if (!pane) return undefined
  const view = () =>
    optionsIn(pane)
      .map(option => `${option.label} ${boxOf(option.row).top}`)
      .join()
  const before = view()
  const deltaY = Math.max(heights * pane.clientHeight * 0.75, -1e7)
  const isTaken = !row.dispatchEvent(
    new WheelEvent('wheel', { deltaY, bubbles: true, cancelable: true, composed: true }),
  )
  for (let frames = 0; frames < (isTaken ? MAX_DRAW_FRAMES : 2) && view() === before; frames++) await nextFrame()
  return view() !== before
}
