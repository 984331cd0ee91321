// How a page shows a person that a result is still to come.

import { describe } from './describe.js'
import { collapse, queryDeep, scopesIn, textOf } from './dom.js'
import { boxOf, isShown } from './shown.js'

const STATED = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])'
const BUSY_WORDS = /^(\p{L}+ing( \p{L}+){0,2} ?(…|\.\.\.)|(loading|please wait|one moment)[.…!]*)$/iu
const LARGEST_SPINNER = 72
const TALLEST_SKELETON = 120
/** A slower animation is decoration. */
const SLOWEST_TURN_MS = 2500

/** @param {Element} element */
function isInView(element) {
  const { top, bottom } = boxOf(element)
  return bottom > 0 && top < innerHeight && isShown(element)
}

/** The small thing that turns, or the blank bar that pulses in the place of a text. @param {Animation} animation */
function spinnerOf({ effect, playState }) {
  if (!(effect instanceof KeyframeEffect) || !effect.target || playState !== 'running') return []
  const { endTime, duration } = effect.getComputedTiming()
  if (endTime !== Infinity || Number(duration) > SLOWEST_TURN_MS) return []
  const { width, height } = boxOf(effect.target)
  const turns = effect.getKeyframes().some(({ rotate, transform }) => rotate || /rotate/.test(String(transform)))
  const isSpinner = turns && (!!effect.pseudoElement || Math.max(width, height) <= LARGEST_SPINNER)
  const isSkeleton = width > LARGEST_SPINNER && height <= TALLEST_SKELETON && !textOf(effect.target)
  return isSpinner || isSkeleton ? effect.target : []
}

/** @param {Node} scope */
function busyTextsIn(scope) {
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT)
  const found = []
  while (walker.nextNode()) {
    const { data, parentElement } = /** @type {Text} */ (walker.currentNode)
    if (parentElement && data.length < 80 && BUSY_WORDS.test(collapse(data))) found.push(parentElement)
  }
  return found
}

/** Names the first such sign that is in view. */
export function findBusySign() {
  const scopes = /** @type {(Document | ShadowRoot)[]} */ (scopesIn(document))
  const icons = queryDeep(document, ':is(img, svg, [role=img], [role=status])[aria-label], img[alt]')
  const sign = [
    ...scopes.flatMap(busyTextsIn),
    ...icons.filter(icon => BUSY_WORDS.test(icon.ariaLabel ?? icon.getAttribute('alt') ?? '')),
    ...scopes.flatMap(scope => [...scope.querySelectorAll(STATED), ...scope.getAnimations().flatMap(spinnerOf)]),
  ].find(isInView)
  return sign ? describe(sign) : null
}
