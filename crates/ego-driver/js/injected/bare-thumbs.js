// Sliders that do not state their value: a thumb that a script places along its track.

import { is, isFloating, queryDeep } from './dom.js'
import { boxOf } from './shown.js'
import { isRendered } from './visibility.js'

const PLACED = ':is([style*="left:"], [style*="bottom:"]):not(input, [aria-valuenow], [role]:not([role=slider]))'
/** What a snapshot calls a slider. tests/it/definitions.rs holds the two equal. */
export const LISTED_THUMB = `${PLACED}[tabindex="0"]:empty[style*="%"]`
const [SMALLEST_THUMB, LARGEST_THUMB] = [8, 48]

/** @param {Element} thumb */
const trackOf = thumb => /** @type {HTMLElement} */ (thumb).offsetParent ?? document.documentElement

/** @param {Element} thumb */
export function isPlacedFromBottom(thumb) {
  const { left, bottom } = /** @type {HTMLElement} */ (thumb).style
  return !!bottom && (!left || trackOf(thumb).clientHeight > trackOf(thumb).clientWidth)
}

/** In percent of its track. @param {Element} thumb */
export function positionOf(thumb) {
  const [{ style }, track] = [/** @type {HTMLElement} */ (thumb), trackOf(thumb)]
  const [offset, length] = isPlacedFromBottom(thumb)
    ? [style.bottom, track.clientHeight]
    : [style.left, track.clientWidth]
  return Number(/-?[\d.]+(?=%)/.exec(offset)?.[0] ?? (parseFloat(offset) * 100) / length)
}

/** A small box on a long, thin one, or else an empty tab stop. @param {Element} element */
export function isBareThumb(element) {
  if (!is(element, PLACED) || !Number.isFinite(positionOf(element))) return false
  const sidesOf = (/** @type {Element} */ each) => [boxOf(each).width, boxOf(each).height].sort((a, b) => a - b)
  const [[narrow, wide], [thickness, length]] = [element, trackOf(element)].map(sidesOf)
  const isOnTrack = isFloating(element) && thickness <= LARGEST_THUMB && length >= 4 * wide
  return is(element, LISTED_THUMB) || (isOnTrack && narrow >= SMALLEST_THUMB && wide <= LARGEST_THUMB)
}

/** The marks of a scale are placed like a thumb, but take no focus and offer no grip. @param {Element} box */
export function soleThumbIn(box) {
  const thumbs = [box, ...queryDeep(box, PLACED)].filter(each => isBareThumb(each) && isRendered(each))
  const kinds = [
    thumbs.filter(thumb => is(thumb, '[tabindex]')),
    thumbs.filter(thumb => /pointer|grab|resize|move/.test(getComputedStyle(thumb).cursor)),
    thumbs,
  ]
  const [only, second] = kinds.find(some => some.length) ?? []
  return second ? undefined : only
}
