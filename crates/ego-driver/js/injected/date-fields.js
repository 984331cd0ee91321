// Date and time fields that hold text, or that are set through a calendar.

import { isMarkedChosen, monthsIn, readCalendar, turnTowards } from './calendar.js'
import { TEXT_FIELD, isDisabled, isTextControl } from './controls.js'
import { dateFormatOf, parseIso, showsMoment, writeFor } from './date-text.js'
import { closestDeep, encloses, focusedElement, is, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { leaveField, noteReported } from './edit.js'
import { hold } from './handles.js'
import { closePopups, noteLayers, popupsOf } from './popups.js'
import { unsuitable } from './refusal.js'
import { isRendered } from './visibility.js'
/** @import { DateFormat, Moment } from './date-text.js' */
/** @import { DayLookup, FindDay, ShownValue } from './protocol.js' */

/** How many boxes around a field may belong to its widget. */
const WIDGET_LEVELS = 4
/** The driver asks again after this long, so that it can stop a long search. */
const TURNING_SLICE_MS = 300
const CONFIRMS = /^(ok|done|apply|confirm|übernehmen|valider|aceptar|确\s?[定认])$/i

/** The date that is being entered. @type {{moment: Moment, format?: DateFormat, oldText: string}} */
let entry = { moment: {}, oldText: '' }

/** @param {Element} field */
const shownText = field => (isTextControl(field) ? field.value : textOf(field))

/** A button that shows a date and opens a calendar, or a calendar itself. @param {Element} element */
export function pickerFor(element) {
  const labelled = /** @type {HTMLLabelElement | undefined} */ (closestDeep(element, 'label'))?.control
  const opener = closestDeep(labelled ?? element, ':is([aria-haspopup], [aria-expanded]):not(select, [role=menuitem])')
  return opener ?? (monthsIn(element).length && !is(element, 'html, body') ? element : undefined)
}

/** Notes how things stand before the field is touched. Gives the text to type. @param {Element} field @param {string} iso */
export function beginDateEntry(field, iso) {
  const moment = parseIso(iso) ?? {}
  const isInUse = encloses(field, focusedElement()) || field.ariaExpanded === 'true'
  noteLayers(field, layer => isInUse && monthsIn(layer).length > 0)
  const format = field instanceof HTMLInputElement ? dateFormatOf(field) : undefined
  entry = { moment, format, oldText: shownText(field) }
  return field instanceof HTMLInputElement ? writeFor(iso, moment, field, format) : iso
}

/** The boxes around the field that hold no other field. @param {Element} field */
const widgetBoxes = field =>
  selfAndAncestors(field)
    .slice(0, WIDGET_LEVELS)
    .filter(box => !is(box, 'html, body, form'))
    .filter(box => queryDeep(box, TEXT_FIELD).every(other => other === field || !isRendered(other)))

/** @param {Element} field */
const calendarOf = field => [...popupsOf(field), ...widgetBoxes(field)].find(scope => monthsIn(scope).length)

/** What to click to open the field's calendar, the likeliest first. @param {Element} field */
export function findCalendarOpeners(field) {
  const isOpener = (/** @type {Element} */ button) =>
    button !== field &&
    isRendered(button) &&
    (is(button, '[aria-haspopup]:not([aria-haspopup=false])') ||
      /calendar|kalender|(choose|pick|select|open).* date/i.test(`${button.ariaLabel} ${button.getAttribute('title')}`))
  const button = widgetBoxes(field)
    .flatMap(box => queryDeep(box, 'button, [role=button], img'))
    .find(isOpener)
  // A widget may lay its own box over a field that takes no pointer.
  const surface = selfAndAncestors(field).find(each => getComputedStyle(each).pointerEvents !== 'none') ?? field
  return [surface, ...(button ? [button] : [])].map(opener => hold([opener]))
}

/** Turns the field's calendar to the date. @param {Element} field @param {FindDay} args @returns {Promise<DayLookup>} */
export async function findDay(field, { afterTyping }) {
  const { year, month = 1, day, hour } = entry.moment
  const scope = year && day && hour === undefined ? calendarOf(field) : undefined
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
  // A click on the chosen day may clear it.
  return isMarkedChosen(cell) && readDate(field).isRight ? { kind: 'chosen' } : { kind: 'day', handle: hold([cell]) }
}

/** The button that a popup needs pressed before it gives the field its value. @param {Element} field */
export function findDateConfirmer(field) {
  const buttons = popupsOf(field).flatMap(popup => queryDeep(popup, 'button, [role=button]'))
  const button = buttons.find(each => CONFIRMS.test(textOf(each)) && isRendered(each) && !isDisabled(each))
  return button ? hold([button]) : null
}

/** Takes the focus away, which commits the date. False if a popup stays open. @param {Element} field */
export async function leaveDateField(field) {
  await leaveField(field)
  const isClosed = await closePopups(field)
  if (isTextControl(field)) noteReported(field)
  return isClosed
}

/** @param {Element} field @returns {ShownValue} */
export function readDate(field) {
  const { year = 0, month = 1, day = 1 } = entry.moment
  const calendar = isTextControl(field) ? undefined : readCalendar(field)
  if (calendar) {
    const cell = calendar.months[year * 12 + month - 1 - calendar.first]?.[day - 1]
    const isRight = !!cell && isMarkedChosen(cell)
    return { text: isRight ? new Date(Date.UTC(year, month - 1, day)).toISOString().slice(0, 10) : '', isRight }
  }
  const text = shownText(field)
  return { text, isRight: showsMoment(text, entry.moment, field, entry.format) }
}

/** @param {Element} field */
export const isMarkedInvalid = field => field.ariaInvalid === 'true'
