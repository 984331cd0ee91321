// Values that are spread over several parts: the segments of a date or a time, and the boxes of a code.

import { monthsIn } from './calendar.js'
import { splitOverBoxes } from './code-boxes.js'
import { TEXT_FIELD, isDisabled, isTextControl } from './controls.js'
import { AFTERNOON, MORNING, monthNamedIn, padded, parseIso, unitOfWord } from './date-text.js'
import { announceChange, encloses, is, labelsOf, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { leaveField } from './edit.js'
import { takeFocus, textInterceptor } from './focus.js'
import { hold } from './handles.js'
import { intercept } from './input-interceptor.js'
import { blocked, unsuitable } from './refusal.js'
import { numberOfOption, optionFor, unitOfList } from './segment-lists.js'
import { watchChanges } from './stillness.js'
import { isRendered } from './visibility.js'
/** @import { Moment } from './date-text.js' */
/** @import { Part, PlanParts, ShownValue } from './protocol.js' */

/** @typedef {keyof Moment | 'period'} Unit */
/** @typedef {Map<Unit, Element>} Segments */

/** How many boxes around a part are searched for the others. */
const GROUP_LEVELS = 4

/** In the order of typing: the year and the month decide which days exist. @type {[Unit, RegExp][]} */
const UNIT_NAMES = [
  ['year', /^(year|jahr|année|año|anno|ano|jaar|年)/i],
  ['month', /^(month|monat|mois|mes|mês|maand|月)/i],
  ['day', /^(day(?!.?period)|tag|jour|día|dia|giorno|dag|日)/i],
  ['hour', /^(hour|hh$|stunde|heure|hora|時)/i],
  ['minute', /^(minut|分)/i],
  ['second', /^(second|ss$|sekunde|segundo|秒)/i],
  ['period', /^(am.?pm|meridiem|day.?period)/i],
]
/** @type {Record<string, Unit>} */
const UNIT_BY_MAXIMUM = { 9999: 'year', 31: 'day', 23: 'hour' }

/** @param {Element} element */
const isDrawnSegment = element =>
  !isTextControl(element) && is(element, '[role=spinbutton], [contenteditable][inputmode]')

/** @param {Element} part */
function textIn(part) {
  if (part instanceof HTMLSelectElement) return part.selectedOptions[0]?.label ?? ''
  return (isTextControl(part) ? part.value : textOf(part)).replace(/\p{Cf}/gu, '')
}

/** @param {Element} part @returns {Unit | undefined} */
function unitOf(part) {
  const attributes = ['aria-label', 'data-type', 'name', 'placeholder'].map(name => part.getAttribute(name) ?? '')
  const names = [...attributes, ...labelsOf(part).map(textOf)]
  const named = UNIT_NAMES.find(([, pattern]) => names.some(name => pattern.test(name)))?.[0]
  if (part instanceof HTMLSelectElement) return named ?? unitOfList(part)
  if (named || !isDrawnSegment(part)) return named ?? unitOfWord(part.getAttribute('placeholder') ?? '')
  if (AFTERNOON.test(textIn(part)) || MORNING.test(textIn(part))) return 'period'
  return UNIT_BY_MAXIMUM[part.ariaValueMax ?? ''] ?? unitOfWord(textIn(part))
}

/** The dates and times in a box. A range has two. @param {Element} box */
export function segmentGroupsIn(box) {
  const all = queryDeep(box, `[role=spinbutton], [contenteditable][inputmode], select, ${TEXT_FIELD}`)
  // A calendar's lists of months and years only turn it.
  const isList = (/** @type {Element} */ part) => is(part, 'select')
  const parts = all.some(isList) && monthsIn(box).length ? all.filter(part => !isList(part)) : all
  /** @type {Segments[]} */
  const groups = []
  for (const part of parts.filter(each => isRendered(each) && each.ariaHidden !== 'true')) {
    const unit = unitOf(part)
    if (!unit) continue
    if (groups.at(-1)?.has(unit) ?? true) groups.push(new Map())
    groups.at(-1)?.set(unit, part)
  }
  return groups.filter(group => group.size > 1).map(withoutLoneMonth)
}

/** In a time, "MM" is the minute, and a list from one to twelve is the hour. @param {Segments} group @returns {Segments} */
function withoutLoneMonth(group) {
  if (group.has('day') || group.has('year')) return group
  const meant = group.has('hour') ? 'minute' : 'hour'
  return new Map([...group].map(([unit, part]) => [unit === 'month' ? meant : unit, part]))
}

/** The segments that the element holds, is one of, or is the hidden input of. @param {Element} element */
export function segmentsFor(element) {
  const control = (element instanceof HTMLLabelElement && element.control) || element
  const isPart = isDrawnSegment(control) || (is(control, `select, ${TEXT_FIELD}`) && !!unitOf(control))
  const isHiddenInput = is(control, 'input') && (!isRendered(control) || control.ariaHidden === 'true')
  const boxes = selfAndAncestors(control).slice(0, isPart || isHiddenInput ? GROUP_LEVELS : 1)
  const found = boxes.filter(box => !is(box, 'html, body')).map(segmentGroupsIn)
  if (isPart && !isHiddenInput) {
    const own = found.flat().filter(group => [...group.values()].includes(control))
    return own.find(group => group.size > 2) ?? own[0]
  }
  const groups = found.find(each => each.length)
  if (groups && groups.length > 1) throw unsuitable('holds several dates. Target a part of the one that you mean.')
  return groups?.[0]
}

/** Whether the element is a segment that a value other than a date would go into. @param {Element} element */
export const isOneSegment = element => isDrawnSegment(element) && !element.querySelector('input')

/** @param {Element} part @param {Unit} [unit] */
function numberIn(part, unit) {
  if (part instanceof HTMLSelectElement) return part.selectedOptions[0] ? numberOfOption(part.selectedOptions[0]) : NaN
  const text = textIn(part)
  if (/^\d+$/.test(text)) return Number(text)
  return (unit === 'month' && monthNamedIn(text, part)) || Number(part.ariaValueNow ?? NaN)
}

/** @param {Segments} segments @param {Moment} moment @returns {[Element, string][]} */
function planSegments(segments, moment) {
  const units = /** @type {(keyof Moment)[]} */ (Object.keys(moment))
  const missing = units.find(unit => !segments.has(unit) && (moment[unit] || unit !== 'second'))
  if (missing) throw unsuitable(`has no place for the ${missing}.`)
  return UNIT_NAMES.flatMap(([unit]) => {
    const part = segments.get(unit)
    if (!part) return []
    const { hour } = moment
    if (unit === 'period') return hour === undefined ? [] : [[part, hour < 12 ? 'A' : 'P']]
    const number = unit === 'second' && hour !== undefined ? (moment.second ?? 0) : moment[unit]
    if (number === undefined && Number.isNaN(numberIn(part, unit)))
      throw unsuitable(`also needs the ${unit}. Write it like 2031-03-09T14:05.`)
    if (number === undefined) return []
    const shown = unit === 'hour' && segments.has('period') ? number % 12 || 12 : number
    return [/** @type {[Element, string]} */ ([part, padded(shown, unit === 'year' ? 4 : 2)])]
  })
}

/** The parts of the value that is being entered. @type {[Element, string][]} */
let planned = []

/** @param {Element} field @param {PlanParts} args @returns {Part[]} */
export function planParts(field, { value }) {
  const moment = parseIso(value)
  const segments = moment && segmentsFor(field)
  if (segments) planned = planSegments(segments, moment)
  else if (!isOneSegment(field)) planned = splitOverBoxes(field, value) ?? []
  else if (/^(\d+|[ap]m)$/i.test(value)) planned = [[field, /\d/.test(value) ? value : value[0]]]
  else throw unsuitable('takes a number. To set a whole date or time, write it like 2031-03-09 or 14:05.')
  if (segments && planned.some(([part]) => isDisabled(part))) throw blocked('disabled')
  if (planned.some(([part]) => is(part, '[readonly], [aria-readonly=true]')) && segments) throw blocked('readOnly')
  // The days on offer may depend on the month.
  for (const [part, text] of planned)
    if (part instanceof HTMLSelectElement && unitOf(part) !== 'day') offered(part, text)
  const isBox = !segments && !isOneSegment(field)
  return planned.map(([part, text]) => ({
    handle: hold([part]),
    text,
    needsClearing: isBox && !!textIn(part),
    isList: is(part, 'select'),
  }))
}

/** @param {HTMLSelectElement} list @param {string} text */
function offered(list, text) {
  const option = optionFor(list, text)
  if (!option) throw unsuitable(`has a list that does not offer ${text}.`)
  return option
}

/** @param {Element} part */
export function choosePart(part) {
  const list = /** @type {HTMLSelectElement} */ (part)
  const option = offered(list, planned.find(([each]) => each === part)?.[1] ?? '')
  if (option.selected) return
  list.focus()
  watchChanges(list)
  option.selected = true
  announceChange(list)
}

/** Makes the next keys replace what the part holds, and keeps them out of other fields. @param {Element} part */
export function focusPart(part) {
  if (isDisabled(part)) throw blocked('disabled')
  takeFocus(part)
  if (isTextControl(part)) part.select()
  intercept(textInterceptor(part), part)
}

/** @param {Element} field @returns {ShownValue} */
export function readParts(field) {
  const holds = (/** @type {[Element, string]} */ [part, text]) => {
    const unit = unitOf(part)
    if (unit === 'period') return AFTERNOON.test(textIn(part)) === /p/i.test(text)
    if (unit === 'year' && /^\d\d$/.test(textIn(part))) return text.endsWith(textIn(part))
    if (unit || isDrawnSegment(part)) return numberIn(part, unit) === Number(text)
    // A box may draw a dot in place of its character.
    return textIn(part).toLowerCase() === text.toLowerCase() || /^[•●*]+$/.test(textIn(part))
  }
  const parts = planned.map(([part]) => part)
  const around = selfAndAncestors(field).find(box => parts.every(part => encloses(box, part)))
  const isCode = parts.every(part => isTextControl(part) && !unitOf(part))
  const drawn = around && parts.every(isDrawnSegment) ? textIn(around).replace(/\s*([/.:-])\s*/g, '$1') : undefined
  return { text: drawn ?? parts.map(textIn).join(isCode ? '' : ' '), isRight: planned.every(holds) }
}

/** A date may commit only when the focus leaves it. */
export async function leaveParts() {
  const [last] = planned.at(-1) ?? []
  if (last) await leaveField(selfAndAncestors(last).find(box => planned.every(([part]) => encloses(box, part))) ?? last)
}
