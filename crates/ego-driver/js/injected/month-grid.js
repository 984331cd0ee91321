// Finds a month in a picker that shows a year, its twelve months, and arrows.

import { TURN_TIMEOUT_MS, arrowsOf, press } from './calendar.js'
import { isDisabled } from './controls.js'
import { monthNamedIn } from './date-text.js'
import { queryDeep } from './dom.js'
import { hold } from './handles.js'
import { unsuitable } from './refusal.js'
import { ownTextOf } from './shown.js'
import { nextFrame } from './timers.js'
import { isRendered } from './visibility.js'
/** @import { DayLookup } from './protocol.js' */

/** @param {Element} scope */
const partsOf = scope => queryDeep(scope, ':not(option)').filter(each => ownTextOf(each) && isRendered(each))

/** January to December, or none. @param {Element} scope */
export function monthCellsIn(scope) {
  const named = partsOf(scope).filter(
    each => /^\p{L}+\.?$/u.test(ownTextOf(each)) && monthNamedIn(ownTextOf(each), each),
  )
  const cells = named.slice(-12)
  return cells.length === 12 && cells.every((cell, at) => monthNamedIn(ownTextOf(cell), cell) === at + 1) ? cells : []
}

/** @param {Element} scope */
const yearIn = scope =>
  Number(
    partsOf(scope)
      .map(ownTextOf)
      .findLast(text => /^\d{4}$/.test(text)),
  )

/** Turns the picker by one year, or gives the month once it shows. @param {Element} scope @param {number} year @param {number} month @returns {Promise<DayLookup>} */
export async function findMonth(scope, year, month) {
  const [cells, shown] = [monthCellsIn(scope), yearIn(scope)]
  if (shown === year && !isDisabled(cells[month - 1])) return { kind: 'day', handle: hold([cells[month - 1]]) }
  const direction = Math.sign(year - shown)
  const arrows = direction ? arrowsOf(scope, cells[0]) : []
  const arrow = arrows.find(each => each.direction === direction) ?? arrows.at(direction < 0 ? 0 : -1)
  if (arrow && !isDisabled(arrow.button)) {
    press(arrow.button)
    const until = performance.now() + TURN_TIMEOUT_MS
    while (!(yearIn(scope) - shown) && performance.now() < until) await nextFrame()
    if (Math.abs(year - yearIn(scope)) < Math.abs(year - shown)) return { kind: 'turning' }
  }
  throw unsuitable('has a calendar that does not offer that month.')
}
