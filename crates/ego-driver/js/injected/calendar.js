// Finds a day in a calendar, by what any calendar shows: a run of day numbers, a month with its year, and arrows.

import { isDisabled, isPressable } from './controls.js'
import { monthNamedIn } from './date-text.js'
import { announceChange, closestDeep, encloses, flatChildren, is, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { finiteAnimations } from './motion.js'
import { optionFor, unitOfList } from './segment-lists.js'
import { nextFrame, nextTask } from './timers.js'
import { isRendered } from './visibility.js'

/** @typedef {{months: Element[][], first: number}} Shown The days of each month in view, and the index of the first month. */

const SHORTEST_MONTH = 28
/** How long a calendar may take to show another month, after a press on what may not be an arrow at all. */
const TRIAL_TIMEOUT_MS = 700
/** The same after input that is sure to turn it. A sliding month is slow on a busy machine. */
export const TURN_TIMEOUT_MS = 3000
const BACK = /prev|back|left|zurück|vorig|précédent|anterior|^[‹«<←◀]+$/i
const FORWARD = /next|forward|right|weiter|nächst|suivant|siguiente|^[›»>→▶]+$/i

/** The day numbers in the scope, as one list for each month that it shows. @param {Element} scope */
export function monthsIn(scope) {
  const isNumber = (/** @type {Element} */ element) =>
    [...element.childNodes].some(node => node instanceof Text && /^\s*\d\d?\s*$/.test(node.data))
  const numbers = queryDeep(scope, ':not(option, th, [role=rowheader])').filter(isNumber).filter(isRendered)
  /** @type {Element[][]} */
  const runs = [[]]
  for (const cell of numbers) {
    const [day, run] = [parseInt(cell.textContent ?? ''), runs[runs.length - 1]]
    const isBelowLast = () => cell.getBoundingClientRect().top >= run[run.length - 1].getBoundingClientRect().bottom
    if (day === 1) runs.push([cell])
    else if (day === run.length + 1) run.push(cell)
    // The same number twice in a row was first the number of the week.
    else if (day === run.length && day > 0 && !isBelowLast()) run[run.length - 1] = cell
  }
  // A longer run is a list of minutes.
  const months = runs.filter(run => run.length >= SHORTEST_MONTH && run.length <= 31)
  return months.length > 1 ? months.filter(days => !isOffToTheSide(days[14], scope)) : months
}

/** A calendar that slides keeps the months beside the shown one out of view. @param {Element} day @param {Element} scope */
function isOffToTheSide(day, scope) {
  const { left, right } = day.getBoundingClientRect()
  const panes = selfAndAncestors(day).filter(
    box => encloses(scope, box) && getComputedStyle(box).overflowX !== 'visible',
  )
  return panes.map(pane => pane.getBoundingClientRect()).some(pane => right <= pane.left || left >= pane.right)
}

/** What a person reads in the box before they come to `end`. @param {Element} box @param {Element} end */
function textBefore(box, end) {
  /** @type {string[]} */
  const texts = []
  /** @param {Node} node @returns {boolean} Whether the end was reached. */
  const visit = node => {
    if (node === end) return true
    if (node instanceof Text) texts.push(node.data)
    else if (node instanceof HTMLSelectElement) texts.push(node.selectedOptions[0]?.text ?? '')
    else if (node instanceof HTMLInputElement) texts.push(node.value)
    else if (node instanceof Element && !is(node, 'style') && getComputedStyle(node).display !== 'none')
      return [...flatChildren(node)].some(visit)
    return false
  }
  visit(box)
  return texts.join(' ')
}

/** The month that the text names, counted from the year 0. @param {string} text @param {Element} element */
function monthIndexIn(text, element) {
  const year = text.match(/(?<!\d)\d{4}(?!\d)/g)?.at(-1)
  const inDigits = /\d{4}\s*[-/年년]\s*(\d\d?)/.exec(text) ?? /(?<![\d/.])(\d\d?)[/.]\d{4}/.exec(text)
  const month = monthNamedIn(text, element) ?? Number(inDigits?.[1])
  return year && month >= 1 && month <= 12 ? Number(year) * 12 + month - 1 : undefined
}

/** @param {Element[]} days @param {Element} scope */
function monthIndexOf(days, scope) {
  const middle = days[14]
  const cells = selfAndAncestors(middle).filter(each => !encloses(each, days[13]) && !encloses(each, days[15]))
  const labels = cells.flatMap(cell => ['aria-label', 'title'].map(name => cell.getAttribute(name) ?? ''))
  const boxes = selfAndAncestors(days[0]).filter(box => encloses(scope, box) && encloses(box, middle))
  for (const label of labels) {
    const index = monthIndexIn(label, middle)
    if (index) return index
  }
  for (const box of boxes) {
    const index = monthIndexIn(textBefore(box, days[0]), box)
    if (index) return index
  }
}

/** @param {Element} scope */
export function readCalendar(scope) {
  const months = monthsIn(scope)
  const first = months.length ? monthIndexOf(months[0], scope) : undefined
  return first === undefined ? undefined : { months, first }
}

/** The buttons above the first cell that may turn the calendar, each with its direction. @param {Element} scope @param {Element} [first] */
export function arrowsOf(scope, first = monthsIn(scope)[0]?.[0]) {
  const top = first?.getBoundingClientRect().top ?? 0
  const isAbove = (/** @type {Element} */ element) => element.getBoundingClientRect().bottom <= top
  const mayBeArrow = (/** @type {Element} */ each) => isPressable(each) || getComputedStyle(each).cursor === 'pointer'
  // A header that holds the month's name too is no arrow, whatever its cursor.
  const isHeader = (/** @type {Element} */ each) => !is(each, 'button, a, [role=button]') && /\d{4}/.test(textOf(each))
  const pressable = queryDeep(scope, ':not(select, input)').filter(
    each => isRendered(each) && isAbove(each) && mayBeArrow(each) && !isHeader(each),
  )
  const buttons = pressable.filter(each => !pressable.some(other => other !== each && encloses(other, each)))
  const directionOf = (/** @type {Element} */ button) => {
    const words = [button.ariaLabel ?? '', button.getAttribute('title') ?? '', textOf(button)]
    return words.some(word => BACK.test(word)) ? -1 : words.some(word => FORWARD.test(word)) ? 1 : 0
  }
  const named = buttons.map(button => ({ button, direction: directionOf(button) })).filter(arrow => arrow.direction)
  if (named.length) return named
  // Bare icons come in pairs, and the first of a pair goes back. Which is which shows when they are pressed.
  const icons = buttons.filter(button => !button.ariaLabel && !/\d|\p{Lu}/u.test(textOf(button)))
  return icons.map(button => ({ button, direction: 0 }))
}

/** Presses an arrow from within the page, since a far date takes many presses. @param {Element} button */
export function press(button) {
  const inner = button.firstElementChild && !is(button, 'button, a') ? button.firstElementChild : button
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
    inner.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, composed: true }))
  }
}

/** Waits for another month than `from`. @param {Element} scope @param {{first: number, months: unknown[]}} from */
async function awaitTurn(scope, from, timeout = TRIAL_TIMEOUT_MS) {
  const began = performance.now()
  for (await nextTask(); performance.now() - began < timeout; await nextFrame()) {
    for (const animation of finiteAnimations(document)) {
      const { target } = /** @type {KeyframeEffect} */ (animation.effect)
      if (encloses(scope, target)) animation.finish()
    }
    const now = readCalendar(scope)
    // While one month slides out and another in, both are there.
    if (now && now.first !== from.first && now.months.length === from.months.length) return now
  }
  return readCalendar(scope)
}

/** A calendar keeps its days transparent while it sets itself up, and ignores input until then. @param {Element} day */
async function awaitPainted(day) {
  const began = performance.now()
  const isTransparent = () => day.checkVisibility() && !day.checkVisibility({ opacityProperty: true })
  while (isTransparent() && performance.now() - began < TURN_TIMEOUT_MS) await nextFrame()
}

/** Uses a list or a field of years, or else a list of months, if the calendar has one. @param {Element} scope @param {number} wanted */
function chooseInHeader(scope, wanted) {
  const controls = /** @type {(HTMLSelectElement | HTMLInputElement)[]} */ (queryDeep(scope, 'select, input')).filter(
    isRendered,
  )
  const [year, month] = [Math.floor(wanted / 12), (wanted % 12) + 1]
  const years = controls.find(each => /^\d{4}$/.test(each.value))
  const months = controls.filter(each => each instanceof HTMLSelectElement).find(list => unitOfList(list) === 'month')
  const isOffered = !(years instanceof HTMLSelectElement) || [...years.options].some(({ value }) => +value === year)
  const [control, value] =
    years && Number(years.value) !== year && isOffered
      ? [years, String(year)]
      : [months, months && optionFor(months, String(month))?.value]
  if (
    !control ||
    value === undefined ||
    control.value === value ||
    (control === months && Number(years?.value) !== year)
  )
    return false
  control.value = value
  announceChange(control)
  return true
}

/** Shift with Page Up or Page Down turns an accessible calendar by a year. False if the page ignores the key.
 * @param {Element} day @param {number} direction */
function pressYearKey(day, direction) {
  const focusable = /** @type {HTMLElement | undefined} */ (closestDeep(day, 'button, [tabindex]'))
  focusable?.focus({ preventScroll: true })
  const key = direction < 0 ? 'PageUp' : 'PageDown'
  const init = { key, code: key, shiftKey: true, bubbles: true, cancelable: true, composed: true }
  return focusable?.dispatchEvent(new KeyboardEvent('keydown', init)) === false
}

/** The calendars that the year keys did not turn by a year. @type {WeakSet<Element>} */
const withoutYearKeys = new WeakSet()

/** Gives whether the calendar turned. @param {Element} scope @param {Shown} shown @param {number} direction */
async function turnByYearKey(scope, shown, direction) {
  if (withoutYearKeys.has(scope)) return false
  const now = pressYearKey(shown.months[0][14], direction) ? await awaitTurn(scope, shown) : shown
  const turned = (now ?? shown).first - shown.first
  if (turned !== 12 * direction) withoutYearKeys.add(scope)
  return turned !== 0
}

/** How many months each arrow has been seen to turn, by its place among the arrows. @type {WeakMap<Element, number[]>} */
const turnsByScope = new WeakMap()

/**
 * Turns the calendar one step towards a month. False if nothing leads there.
 * @param {Element} scope @param {Shown} shown @param {number} wanted
 */
export async function turnTowards(scope, shown, wanted) {
  await awaitPainted(shown.months[0][14])
  if (chooseInHeader(scope, wanted) && (await awaitTurn(scope, shown))?.first !== shown.first) return true
  const distance = wanted - shown.first
  const arrows = arrowsOf(scope)
  const known = turnsByScope.get(scope)
  // An arrow may go at the end of the calendar's range, and then the others change places.
  const turns = known?.length === arrows.length ? known : Array.from(arrows, () => NaN)
  turnsByScope.set(scope, turns)
  const usable = [...arrows.keys()].filter(at => !isDisabled(arrows[at].button))
  const left = (/** @type {number} */ at) => Math.abs(distance - turns[at])
  const [best] = usable.filter(at => left(at) < Math.abs(distance)).sort((a, b) => left(a) - left(b))
  const untried = usable.find(at => Number.isNaN(turns[at]) && arrows[at].direction !== -Math.sign(distance))
  const chosen = best === undefined || Math.abs(distance) > 12 ? (untried ?? best) : best
  const turnsOnlyMonths = chosen === best && !(Math.abs(turns[chosen ?? -1]) >= 12)
  if (Math.abs(distance) > 6 && turnsOnlyMonths && (await turnByYearKey(scope, shown, Math.sign(distance)))) return true
  if (chosen === undefined) return false
  press(arrows[chosen].button)
  const now = await awaitTurn(scope, shown, arrows[chosen].direction ? TURN_TIMEOUT_MS : TRIAL_TIMEOUT_MS)
  const turned = now ? now.first - shown.first : 0
  // An arrow that stops working has reached the end of the range.
  turns[chosen] = turned
  if (now) return true
  // The button put a list of months or years in the calendar's place. It also switches back.
  press(arrows[chosen].button)
  return !!(await awaitTurn(scope, { ...shown, first: NaN }))
}

/** @param {Element} day */
export const isMarkedChosen = day => !!closestDeep(day, '[aria-selected=true], [aria-pressed=true]')
