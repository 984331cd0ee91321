// Switches and checkboxes that tell their state only by how they are drawn.

import { isPressable } from './controls.js'
import { encloses, is, isFloating, queryDeep, textOf } from './dom.js'
import { TICK, boxOf, hasBackground, hasBorder, isShown } from './shown.js'

const [SMALLEST, LARGEST] = [10, 48]
/** A knob that is nearer to the middle of its track than this share of the track's width is at neither end. */
const LEAST_LEAN = 0.1
/** @type {Record<string, boolean>} */
const DATA_STATES = { checked: true, on: true, unchecked: false, off: false }

/** The squares that have been seen empty. Whatever shows in one later is its tick. @type {WeakSet<Element>} */
const seenEmpty = new WeakSet()

/** @param {Element} element @param {string} part */
function drawnPart(element, part) {
  const style = getComputedStyle(element, part)
  return style.content !== 'none' && style.display !== 'none' && style.opacity !== '0' ? style : undefined
}

/** The painted boxes in a track, with the distance of their middles from its left edge. @param {Element} track */
function partsIn(track) {
  const elements = queryDeep(track, '*').filter(each => isShown(each) && hasBackground(each))
  const own = elements.map(boxOf).map(({ x, width, height }) => ({ width, height, x: x + width / 2 - boxOf(track).x }))
  const generated = ['::before', '::after'].flatMap(part => {
    const style = drawnPart(track, part)
    if (style?.position !== 'absolute' || style.translate.includes('%')) return []
    const [width, height, left, margin] = [style.width, style.height, style.left, style.marginLeft].map(parseFloat)
    const shift = new DOMMatrix(style.transform).e + (parseFloat(style.translate) || 0)
    return { width, height, x: left + margin + shift + width / 2 }
  })
  return [...own, ...generated]
}

/** Whether a round track has its one knob at its far end. @param {Element} track */
export function knobState(track) {
  const { width, height } = boxOf(track)
  const isRail = (/** @type {Element} */ part) =>
    boxOf(part).width >= width * 0.7 &&
    parseFloat(getComputedStyle(part).borderTopLeftRadius) > 0 &&
    (hasBackground(part) || hasBorder(part))
  const isTrack = height >= SMALLEST && height <= LARGEST && width >= height * 1.4 && width <= height * 3.2
  if (!isTrack || ![track, ...queryDeep(track, '*')].some(isRail)) return undefined
  const knobs = partsIn(track).filter(part => part.height >= height / 2 && Math.abs(part.width - part.height) <= 2)
  const lean = knobs.length === 1 ? knobs[0].x / width - 0.5 : 0
  return Math.abs(lean) >= LEAST_LEAN ? lean > 0 !== (getComputedStyle(track).direction === 'rtl') : undefined
}

/** An icon button is a small square too, so an icon is a tick only in what is known to be a box. @param {Element} box */
function squareState(box) {
  const { width, height } = boxOf(box)
  const text = textOf(box)
  const isSquare = height >= SMALLEST && height <= LARGEST && Math.abs(width - height) <= 2 && !isFloating(box)
  if (!isSquare || !(hasBorder(box) || hasBackground(box)) || text.replace(TICK, '')) return undefined
  const isFilled = hasBackground(box) && getComputedStyle(box).backgroundColor !== 'rgb(255, 255, 255)'
  const hasContent = queryDeep(box, '*').some(isShown) || ['::before', '::after'].some(part => drawnPart(box, part))
  if (text) return /^rgba\(.*, 0\)$/.test(getComputedStyle(box).color) ? undefined : true
  if (!isFilled && !hasContent && hasBorder(box)) {
    seenEmpty.add(box)
    return false
  }
  return seenEmpty.has(box) || (isFilled && is(box, '[class*=check i]')) ? true : undefined
}

/** Other things than toggles have a `data-state` too, but not with these words. @param {Element} element */
export const dataState = element => DATA_STATES[element.getAttribute('data-state') ?? '']

/** @param {Element} element @returns {boolean | undefined} */
export const drawnState = element =>
  (isPressable(element) ? dataState(element) : undefined) ?? knobState(element) ?? squareState(element)

/** The one thing in the box, or the box itself, of which `stateOf` knows the state. @param {Element} box */
export function soleToggleIn(box, stateOf = drawnState) {
  const toggles = [box, ...queryDeep(box, '*')].filter(each => isShown(each) && stateOf(each) !== undefined)
  const [outermost] = toggles
  if (!toggles.every(toggle => encloses(outermost, toggle))) return undefined
  // A snug box around a switch looks like one too, and may not take the click.
  return toggles.findLast(toggle => knobState(toggle) !== undefined) ?? outermost
}
