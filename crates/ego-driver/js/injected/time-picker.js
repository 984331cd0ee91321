// Finds a time in a popup: in a list of whole times, in columns of hours and minutes, or in fields for them.

import { isDisabled } from './controls.js'
import { AFTERNOON, MORNING, SHOWN_TIME, padded, showsTime } from './date-text.js'
import { encloses, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { hold } from './handles.js'
import { unsuitable } from './refusal.js'
import { segmentGroupsIn } from './segments.js'
import { boxOf, ownTextOf } from './shown.js'
import { isRendered } from './visibility.js'
/** @import { Moment } from './date-text.js' */
/** @import { TimeStep } from './protocol.js' */

/** Fewer times than this are a popup's heading, and no list. */
const SHORTEST_LIST = 3
/** The cells of a column are centred or aligned within this many pixels. */
const COLUMN_SLACK = 6

/** @param {Element} cell */
const isPeriod = cell => ownTextOf(cell).length <= 5 && [MORNING, AFTERNOON].some(word => word.test(ownTextOf(cell)))

/** The cells by the box that they share, where they stand one above the other. @param {Element[]} cells */
function columnsOf(cells) {
  const columnOf = (/** @type {Element} */ cell, /** @type {number} */ at) =>
    selfAndAncestors(cell).find(box => [cells[at - 1], cells[at + 1]].some(other => other && encloses(box, other)))
  const isUpright = (/** @type {Element[]} */ column) =>
    column.length > 1 && column.every(cell => Math.abs(boxOf(cell).x - boxOf(column[0]).x) <= COLUMN_SLACK)
  return [...Map.groupBy(cells, columnOf).values()].filter(isUpright)
}

/** @param {(Element | undefined)[]} cells @returns {TimeStep[]} */
function clicksOn(cells) {
  return cells.map(cell => {
    if (!cell || isDisabled(cell)) throw unsuitable('has a list that does not offer that time.')
    return { kind: 'click', handle: hold([cell]) }
  })
}

/** What to do, in order. Nothing if the popup offers no times. @param {Element} popup @param {Moment} moment @returns {TimeStep[]} */
export function timeStepsIn(popup, moment) {
  const { hour = 0, minute, second } = moment
  const parts = queryDeep(popup, ':not(option)').filter(each => ownTextOf(each) && isRendered(each))
  const times = parts.filter(part => SHOWN_TIME.test(ownTextOf(part)))
  if (times.length >= SHORTEST_LIST) return clicksOn([times.findLast(time => showsTime(textOf(time), moment))])

  const columns = columnsOf(parts.filter(part => /^\d\d?$/.test(ownTextOf(part))))
  if (columns.length === 2 || columns.length === 3) {
    const periods = parts.filter(isPeriod)
    const numbers = [periods.length ? hour % 12 || 12 : hour, minute, second ?? 0]
    const cells = columns.map((column, at) => column.find(cell => Number(ownTextOf(cell)) === numbers[at]))
    const period = periods.findLast(cell => AFTERNOON.test(ownTextOf(cell)) === hour >= 12)
    return clicksOn(periods.length ? [...cells, period] : cells)
  }

  const field = segmentGroupsIn(popup)
    .find(group => group.has('hour'))
    ?.get('hour')
  const time = [hour, minute, ...(second === undefined ? [] : [second])].map(number => padded(number)).join(':')
  return field ? [{ kind: 'fill', handle: hold([field]), time }] : []
}
