// Date and time fields that hold text, or that are set through a calendar.

import { isMarkedChosen, monthsIn, readCalendar, turnTowards } from './calendar.js'
import { captionedBy } from './captions.js'
import { CONFIRMS, TEXT_FIELD, isDisabled, isPressable, isTextControl, trailingIconIn } from './controls.js'
import { dateFormatOf, maskFormat, parseIso, showsMoment, writeFor } from './date-text.js'
import { closestDeep, encloses, focusedElement, is, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { leaveField, noteReported } from './edit.js'
import { hold } from './handles.js'
import { keepClosed } from './late-popups.js'
import { findMonth, monthCellsIn } from './month-grid.js'
import { closePopups, isPopup, noteLayers, popupsOf } from './popups.js'
import { unsuitable } from './refusal.js'
import { timeStepsIn } from './time-picker.js'
import { isRendered } from './visibility.js'
/** @import { DateFormat, Moment } from './date-text.js' */
/** @import { DayLookup, FindDay, RewriteDate, ShownValue, TimeStep } from './protocol.js' */

/** How many boxes around a field may belong to its widget. */
const WIDGET_LEVELS = 4
/** The driver asks again after this long, so that it can stop a long search. */
const TURNING_SLICE_MS = 300
/** A box with more text than this shows no single value, and is no hint. */
const LONGEST_VALUE = 80
/** What a box shows that opens a picker: a date, a time, or the request for one. */
const ASKS_FOR_DATE = /\d[/.:-]\d|\b\d{4}\b|\b(date|datum|fecha|day|time|when|pick|choose|select|dd|mm|yyyy)\b|📅/iu

/**
 * The date that is being entered.
 * @type {{iso: string, moment: Moment, format?: DateFormat, oldText: string, otherCalendars: Element[],
 *   hasDay?: boolean, dayMarkup?: string, timeSteps: number}}
 */
let entry = { iso: '', moment: {}, oldText: '', otherCalendars: [], timeSteps: 0 }

/** @param {Element} field */
const valueShownBy = field => (isTextControl(field) ? field.value : textOf(field))

/** A button or a box that opens a calendar, or a calendar itself. @param {Element} element */
export function pickerFor(element) {
  const labelled = /** @type {HTMLLabelElement | undefined} */ (closestDeep(element, 'label'))?.control
  const opener = closestDeep(labelled ?? element, ':is([aria-haspopup], [aria-expanded]):not(select, [role=menuitem])')
  if (opener || is(element, 'html, body, select')) return opener
  const isPicker = (/** @type {Element} */ box) => {
    const text = textOf(box)
    const isOpener = [box, ...queryDeep(box, '*')].some(isPressable) && !box.querySelector(TEXT_FIELD)
    return monthsIn(box).length > 0 || (isOpener && text.length < LONGEST_VALUE && ASKS_FOR_DATE.test(text))
  }
  return [element, ...captionedBy(element).slice(0, 1)].find(isPicker)
}

/** Notes how things stand before the field is touched. @param {Element} field @param {string} iso */
export function beginDateEntry(field, iso) {
  const isInUse = encloses(field, focusedElement()) || field.ariaExpanded === 'true'
  noteLayers(field, layer => isInUse && monthsIn(layer).length > 0)
  const otherCalendars = boxesAfter(field).filter(box => monthsIn(box).length)
  entry = { iso, moment: parseIso(iso) ?? {}, oldText: valueShownBy(field), otherCalendars, timeSteps: 0 }
  if (field instanceof HTMLInputElement) dateTextFor(field)
}

/** The text to type. @param {Element} field */
export function dateTextFor(field) {
  const input = /** @type {HTMLInputElement} */ (field)
  const beside = widgetBoxes(field).map(textOf)
  entry.format ??= dateFormatOf(
    input,
    beside.filter(text => text.length < 2 * LONGEST_VALUE),
  )
  return writeFor(entry.iso, entry.moment, input, entry.format)
}

/** @param {Element} field @param {RewriteDate} args @returns {[string, string] | null} */
export function rewriteDate(field, { held }) {
  if (entry.format || !entry.moment.day || entry.moment.hour !== undefined) return null
  if (showsMoment(held, entry.moment, field)) return null
  entry.format = maskFormat(held, entry.moment, field)
  return entry.format ? [dateTextFor(field), entry.format.map(({ word, after }) => word + after).join('')] : null
}

export const readOldDate = () => entry.oldText

/** The boxes around the field that hold no other field. @param {Element} field */
const widgetBoxes = field =>
  selfAndAncestors(field)
    .slice(0, WIDGET_LEVELS)
    .filter(box => !is(box, 'html, body, form'))
    .filter(box => queryDeep(box, TEXT_FIELD).every(other => other === field || !isRendered(other)))

/** Where a calendar may unfold in the page's flow. @param {Element} field */
const boxesAfter = field => widgetBoxes(field).flatMap(box => box.nextElementSibling ?? [])

/** @param {Element} field */
function calendarOf(field) {
  const unfolded = boxesAfter(field).filter(box => !entry.otherCalendars.includes(box))
  return [...popupsOf(field), ...widgetBoxes(field), ...unfolded].find(scope => monthsIn(scope).length)
}

/** What to click to open the field's calendar, the likeliest first. @param {Element} field */
export function findCalendarOpeners(field) {
  const isOpener = (/** @type {Element} */ button) =>
    button !== field &&
    isRendered(button) &&
    (is(button, '[aria-haspopup]:not([aria-haspopup=false])') ||
      /calendar|kalender|(choose|pick|select|open).* (date|time)/i.test(
        `${button.ariaLabel} ${button.getAttribute('title')}`,
      ))
  const named = widgetBoxes(field)
    .flatMap(box => queryDeep(box, 'button, [role=button], img'))
    .find(isOpener)
  const snug = widgetBoxes(field)
    .slice(0, 3)
    .findLast(box => box.clientHeight < 2 * field.clientHeight && !/\p{L}/u.test(textOf(box)))
  const button = named ?? (snug && trailingIconIn(snug))
  // A widget may lay its own box over a field that takes no pointer.
  const surface = selfAndAncestors(field).find(each => getComputedStyle(each).pointerEvents !== 'none') ?? field
  return [surface, ...(button ? [button] : [])].map(opener => hold([opener]))
}

/** Turns the field's calendar to the date. @param {Element} field @param {FindDay} args @returns {Promise<DayLookup>} */
export async function findDay(field, { afterTyping }) {
  const { year, month = 1, day, hour } = entry.moment
  const grid = year && !day && !afterTyping ? popupsOf(field).find(popup => monthCellsIn(popup).length) : undefined
  if (grid && year) return findMonth(grid, year, month)
  const scope = year && day && (hour === undefined || !afterTyping) ? calendarOf(field) : undefined
  let shown = scope && readCalendar(scope)
  if (!scope || !shown || !year || !day) return { kind: 'noCalendar' }
  const wanted = year * 12 + month - 1
  if (afterTyping) {
    const cell = shown.months[wanted - shown.first]?.[day - 1]
    const wouldShowAnyway = year === new Date().getFullYear() || entry.oldText.includes(String(year))
    if (cell && (!wouldShowAnyway || isMarkedChosen(cell))) return { kind: 'chosen' }
  }
  for (const began = performance.now(); shown && !shown.months[wanted - shown.first]; shown = readCalendar(scope)) {
    if (performance.now() - began > TURNING_SLICE_MS) return { kind: 'turning' }
    if (!(await turnTowards(scope, shown, wanted))) break
  }
  const cell = shown?.months[wanted - shown.first]?.[day - 1]
  if (!cell || isDisabled(cell)) throw unsuitable('has a calendar that does not offer that day.')
  entry.hasDay = true
  entry.dayMarkup = markupOf(cell)
  // A click on the chosen day may clear it.
  return isMarkedChosen(cell) && readDate(field).isRight ? { kind: 'chosen' } : { kind: 'day', handle: hold([cell]) }
}

/** What styles a day and its cell, and so changes when it is chosen. @param {Element} day */
const markupOf = day =>
  selfAndAncestors(day)
    .filter(each => textOf(each) === textOf(day))
    .flatMap(each => [each.getAttribute('class'), each.getAttribute('style'), each.getAttribute('data-selected')])
    .join()

/** @param {Element} field @returns {TimeStep | null} */
export function findTimeStep(field) {
  const { moment } = entry
  if (moment.hour === undefined || (moment.day && !entry.hasDay)) return null
  const steps = popupsOf(field).map(popup => timeStepsIn(popup, moment))
  const step = steps.find(some => some.length)?.[entry.timeSteps]
  if (step) entry.timeSteps++
  return step ?? null
}

/** The button that a popup needs pressed before it gives the field its value. @param {Element} field */
export function findDateConfirmer(field) {
  const buttons = popupsOf(field).flatMap(popup => queryDeep(popup, '*'))
  const isButton = (/** @type {Element} */ each) => isPressable(each) || getComputedStyle(each).cursor === 'pointer'
  const button = buttons.findLast(
    each => isButton(each) && CONFIRMS.test(textOf(each)) && isRendered(each) && !isDisabled(each),
  )
  return button ? hold([button]) : null
}

/** Takes the focus away, which commits the date. False if a popup stays open. @param {Element} field */
export async function leaveDateField(field) {
  await leaveField(field)
  const isClosed = await closePopups(field)
  if (isTextControl(field)) noteReported(field)
  keepClosed(field, isPopup)
  return isClosed
}

/** Without ARIA, a day that has changed at our click is chosen, unless it now looks like most. @param {Element} day @param {Element[]} days */
function isMarkedAnew(day, days) {
  const isLikeIt = (/** @type {Element} */ other) => markupOf(other) === markupOf(day)
  const statesIt = !!closestDeep(day, '[aria-selected], [aria-pressed]')
  return !statesIt && markupOf(day) !== entry.dayMarkup && days.filter(isLikeIt).length === 1
}

/** @param {Element} field @returns {ShownValue} */
export function readDate(field) {
  const { year = 0, month = 1, day = 1 } = entry.moment
  const calendar = isTextControl(field) ? undefined : readCalendar(field)
  if (calendar) {
    const cell = calendar.months[year * 12 + month - 1 - calendar.first]?.[day - 1]
    const isRight =
      !!cell && (isMarkedChosen(cell) || (entry.dayMarkup !== undefined && isMarkedAnew(cell, calendar.months.flat())))
    return { text: isRight ? new Date(Date.UTC(year, month - 1, day)).toISOString().slice(0, 10) : '', isRight }
  }
  const text = valueShownBy(field)
  return { text, isRight: showsMoment(text, entry.moment, field, entry.format) }
}

/** @param {Element} field */
export const isMarkedInvalid = field => field.ariaInvalid === 'true'
