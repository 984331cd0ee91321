// What stands after some words, for a widget that has no role or label to tie it to them.

import { TEXT_FIELD } from './controls.js'
import { closestDeep, is, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { boxOf, isShown } from './shown.js'

/** A caption may share its box with a value or a hint, and is then no taller than this. */
const TALLEST_CAPTION = 60
const CAPTION_LEVELS = 3

/** @param {Element} element */
function nextShown(element) {
  let next = element.nextElementSibling
  while (next && !isShown(next)) next = next.nextElementSibling
  return next
}

/** The boxes that the words may be the caption of, the nearest first. @param {Element} element */
export function captionedBy(element) {
  const labelled = /** @type {HTMLLabelElement | undefined} */ (closestDeep(element, 'label'))?.control
  if (labelled) return [labelled]
  const words = textOf(element)
  if (!words || is(element, 'a, button, select, summary')) return []
  const isCaption = (/** @type {Element} */ box) =>
    !is(box, 'html, body, form') &&
    boxOf(box).height <= TALLEST_CAPTION &&
    textOf(box).startsWith(words) &&
    !queryDeep(box, `${TEXT_FIELD}, select`).length
  return selfAndAncestors(element)
    .slice(0, CAPTION_LEVELS)
    .filter(isCaption)
    .flatMap(box => nextShown(box) ?? [])
}
