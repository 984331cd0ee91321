// Switches and checkboxes that tell their state only by how they are drawn.

import { isPressable } from './controls.js'
import { encloses, is, isFloating, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { TICK, boxOf, hasBackground, hasBorder, isShown } from './shown.js'

const [SMALLEST, LARGEST] = [10, 48]
/** A knob that is nearer to the middle of its track than this share of the track's width is at neither end. */
const LEAST_LEAN = 0.1
/** @type {Record<string, boolean>} */
const DATA_STATES = { checked: true, on: true, unchecked: false, off: false }

/** The words that say that a switch is on, and those that say that it is off. A command says the opposite of its effect. */
const STATE_WORDS = [
  /^(.*[:–-] ?)?(on|enabled|an|ein)$|^(turn off|switch off|disable)$/i,
  /^(.*[:–-] ?)?(off|disabled|aus)$|^(turn on|switch on|enable)$/i,
]
const STATE_CLASSES = [/^([\w-]*[-_])?(on|active|checked)$/, /^([\w-]*[-_])?(off|inactive|unchecked)$/]

/** Whether a track is on at its far end, from a moment when its drawing left no doubt. @type {WeakMap<Element, boolean>} */
const isOnAtFarEnd = new WeakMap()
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
export function knobSide(track) {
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

/** `true` or `false` if just one of a pair of patterns fits. @param {RegExp[]} patterns @param {string[]} words */
function stateIn(patterns, words) {
  const [isOn, isOff] = patterns.map(pattern => words.some(word => pattern.test(word)))
  return isOn === isOff ? undefined : isOn
}

/** A colour says on, and plain grey says off. Red, black and white say nothing. @param {Element} track */
function colourState(track) {
  const painted = [track, ...queryDeep(track, '*')].filter(hasBackground)
  const colours = painted.map(part => /^rgba?\((.*)\)/.exec(getComputedStyle(part).backgroundColor)?.[1].split(','))
  const [own, ...others] = colours.map(colour => colour?.slice(0, 3).map(Number) ?? [0, 0, 0])
  const isVivid = (/** @type {number[]} */ colour) => Math.max(...colour) - Math.min(...colour) > 60
  if (!own || boxOf(painted[0]).width < boxOf(track).width * 0.7) return undefined
  if (isVivid(own)) return own[0] > 1.6 * Math.max(own[1], own[2]) ? undefined : true
  return own[1] >= 70 && own[1] <= 245 && !others.some(isVivid) ? false : undefined
}

/** What its classes say, or else the words in it or beside it. @param {Element} track @param {boolean} isAtFarEnd */
function wordedState(track, isAtFarEnd) {
  const classes = [...track.classList, track.getAttribute('data-state') ?? ''].filter(name => !/on.*off|not/.test(name))
  const [before, after] = [track.previousElementSibling, track.nextElementSibling].map(each =>
    each ? textOf(each) : '',
  )
  const said = (/** @type {string} */ text) => stateIn([/^on$/i, /^off$/i], [text])
  const [near, far] = [before, after].map(said)
  const beside = isAtFarEnd ? (far ?? near) : (near ?? far)
  return stateIn(STATE_CLASSES, classes) ?? said(textOf(track)) ?? beside
}

/**
 * Whether a switch is on, by the side of its knob, its colour and its words. `null` if they conflict. The snapshot judges
 * alike, in drawn_state.rs.
 * @param {Element} track
 */
export function knobState(track) {
  const side = knobSide(track)
  if (side === undefined) return undefined
  const [colour, worded] = [colourState(track), wordedState(track, side)]
  const state = worded ?? side
  const isSure = colour === undefined || colour === state || (worded !== undefined && worded === side)
  if (isSure) isOnAtFarEnd.set(track, state === side)
  return isOnAtFarEnd.has(track) ? isOnAtFarEnd.get(track) === side : null
}

/** @param {Element} button */
const wordOn = button =>
  isPressable(button) && !is(button, 'a[href^=http], [aria-haspopup], [aria-expanded]')
    ? stateIn(STATE_WORDS, [textOf(button)])
    : undefined

/** The buttons "On" and "Off" that lie side by side in a box, and are its only buttons. @param {Element} box */
export function wordPairIn(box) {
  const buttons = [...box.children].filter(isPressable)
  const [on, off] = [true, false].map(state => buttons.find(button => wordOn(button) === state))
  return on && off && buttons.length === 2 && !/\s|able$/i.test(textOf(on)) ? { on, off } : undefined
}

/** A button alone says its state. Of a pair, the marked one does. @param {Element} element */
function wordState(element) {
  const pair = wordPairIn(element)
  if (!pair) {
    const state = wordOn(element)
    const around = state === undefined || /[:–-]/.test(textOf(element)) ? [] : selfAndAncestors(element)
    const row = around.find(box => textOf(box) !== textOf(element))
    // Among other such words, it is one of several choices.
    const isOther = (/** @type {Element} */ each) =>
      !encloses(each, element) && !encloses(element, each) && wordOn(each) !== undefined && !/[:–-]/.test(textOf(each))
    return row && queryDeep(row, '*').some(isOther) ? undefined : state
  }
  const [isOn, isOff] = [pair.on, pair.off].map(
    button =>
      is(button, '[aria-pressed=true], [aria-checked=true], [aria-selected=true], [data-state=on]') ||
      [...button.classList].some(name => /^([\w-]*[-_])?(active|selected|checked|current)$/.test(name)),
  )
  return isOn === isOff ? null : isOn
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

/** `null` for a toggle that does not show its state clearly. @param {Element} element @returns {boolean | null | undefined} */
export function drawnState(element) {
  const stated = isPressable(element) ? dataState(element) : undefined
  if (stated !== undefined || knobSide(element) !== undefined) return stated ?? knobState(element)
  return wordPairIn(element) ? wordState(element) : (wordState(element) ?? squareState(element))
}

/** The one thing in the box, or the box itself, of which `stateOf` knows the state. @param {Element} box */
export function soleToggleIn(box, stateOf = drawnState) {
  const toggles = [box, ...queryDeep(box, '*')].filter(each => isShown(each) && stateOf(each) !== undefined)
  const [outermost] = toggles
  if (!toggles.every(toggle => encloses(outermost, toggle))) return undefined
  // A snug box around a switch looks like one too, and may not take the click.
  return toggles.findLast(toggle => knobSide(toggle) !== undefined) ?? outermost
}
