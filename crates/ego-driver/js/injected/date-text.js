// Dates and times as text: reads ISO values, writes them as a field wants them, and recognises them in what it shows.

import { labelsOf, textOf } from './dom.js'

/** @typedef {{year?: number, month?: number, day?: number, hour?: number, minute?: number, second?: number}} Moment */
/** @typedef {'year' | 'month' | 'day'} DateUnit */

const ISO_DATE = /^(?<year>\d{4})-(?<month>0[1-9]|1[0-2])(?:-(?<day>0[1-9]|[12]\d|3[01])(?:[T ](?<time>.+))?)?$/
const ISO_TIME = /^(?<hour>[01]\d|2[0-3]):(?<minute>[0-5]\d)(?::(?<second>[0-5]\d))?$/
export const SHOWN_TIME = /(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d))?/
export const AFTERNOON = /(?<!\p{L})p\.?\s?m(?!\p{L})|午後|下午|오후/iu
export const MORNING = /(?<!\p{L})a\.?\s?m(?!\p{L})|午前|上午|오전/iu

/** How a format such as "TT.MM.JJJJ" or "jj/mm/aaaa" writes each unit. */
const UNIT_WORDS = {
  year: /^(yyyy|yy|jjjj|aaaa|aa|åååå|rrrr|гггг|year)$/i,
  month: /^(m{1,4}|мм|month)$/i,
  day: /^(dd?|tt|jj|gg|дд|day)$/i,
}
const FORMAT = /(?<!\p{L})(?=(\p{L}+)([/.-]|,? )(\p{L}+)(?:([/.-]|,? )(\p{L}+))?)/gu
const EXAMPLE = /(?<!\d)(\d{4}|\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d?)(?!\d)/

/** @param {Record<string, string | undefined>} groups @returns {Moment} */
const asNumbers = groups =>
  Object.fromEntries(Object.entries(groups).flatMap(([unit, digits]) => (digits ? [[unit, Number(digits)]] : [])))

/** An ISO date, month, time, or date with time. @param {string} value @returns {Moment | undefined} */
export function parseIso(value) {
  const { time, ...date } = ISO_DATE.exec(value)?.groups ?? { time: value }
  const clock = time ? ISO_TIME.exec(time)?.groups : {}
  return clock && value ? asNumbers({ ...date, ...clock }) : undefined
}

/** @param {number | undefined} number @param {number} [length] */
export const padded = (number, length = 2) => String(number ?? 0).padStart(length, '0')

/** The language that the page declares for the element, if it is a valid one. @param {Element} element */
export function languageOf(element) {
  const declared = (element.closest('[lang]') ?? document.documentElement).getAttribute('lang')
  try {
    return Intl.getCanonicalLocales(declared || [])[0]
  } catch {
    return undefined
  }
}

/** @type {Map<string, string[]>} */
const knownMonthNames = new Map()

/** @param {string} language @param {'long' | 'short'} length @param {boolean} [inDate] Some languages inflect them. */
function monthNames(language, length, inDate) {
  const key = [language, length, inDate].join()
  const known = knownMonthNames.get(key)
  if (known) return known
  const format = new Intl.DateTimeFormat(language, { month: length, day: inDate ? 'numeric' : undefined })
  const names = Array.from({ length: 12 }, (_, month) => {
    const parts = format.formatToParts(new Date(2001, month, 15))
    return parts.find(({ type }) => type === 'month')?.value.replace('.', '') ?? ''
  })
  knownMonthNames.set(key, names)
  return names
}

/** The last month that the text names, from 1. @param {string} text @param {Element} element */
export function monthNamedIn(text, element) {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? []
  const languages = [languageOf(element) ?? navigator.language, 'en']
  // Whole names come first, since "mar" is also a weekday in several languages.
  for (const length of /** @type {const} */ (['long', 'short'])) {
    const lists = languages.flatMap(language => [monthNames(language, length), monthNames(language, length, true)])
    for (const word of words.toReversed()) {
      const index = Math.max(...lists.map(names => names.findIndex(name => name.toLowerCase() === word)))
      if (index >= 0) return index + 1
    }
  }
}

/** @param {string} word */
export const unitOfWord = word =>
  /** @type {DateUnit[]} */ (Object.keys(UNIT_WORDS)).find(unit => UNIT_WORDS[unit].test(word))

/** @typedef {{unit: DateUnit, word: string, after: string}[]} DateFormat */

/** A format that the text spells out. @param {string} text @returns {DateFormat | undefined} */
function spelledFormat(text) {
  for (const [, first, afterFirst, second, afterSecond, third = ''] of text.matchAll(FORMAT)) {
    // In German and Dutch, J stands for the year.
    const last = /^jj$/i.test(third) && unitOfWord(first) === 'day' ? 'yy' : third
    const words = unitOfWord(last) ? [first, second, last] : [first, second]
    const units = words.map(unitOfWord)
    const isFormat = units.includes('year') && units.includes('month') && new Set(units).size === units.length
    if (!isFormat || units.includes(undefined)) continue
    const separators = words.length === 3 ? [afterFirst, afterSecond, ''] : [afterFirst, '']
    return words.map((word, at) => ({ unit: /** @type {DateUnit} */ (units[at]), word, after: separators[at] }))
  }
}

/** The format of a date in the text, if its order leaves no doubt. @param {string} text */
function exampleFormat(text) {
  const [, first, separator, second, third] = EXAMPLE.exec(text) ?? []
  if (first?.length === 4) return spelledFormat(['yyyy', 'mm', 'dd'].join(separator))
  if (third?.length !== 4) return undefined
  if (Number(second) > 12) return spelledFormat(['mm', 'dd', 'yyyy'].join(separator))
  if (Number(first) > 12 || separator === '.') return spelledFormat(['dd', 'mm', 'yyyy'].join(separator))
}

/** The texts in which a field may say how it wants its value. @param {HTMLInputElement} field */
const hintsOf = field => [
  ...['placeholder', 'aria-placeholder', 'aria-label', 'title'].map(name => field.getAttribute(name) ?? ''),
  field.value,
  ...[...labelsOf(field), ...(field.ariaDescribedByElements ?? [])].map(textOf),
]

/** @param {HTMLInputElement} field @param {string[]} beside The texts around the field. */
export function dateFormatOf(field, beside) {
  const hints = hintsOf(field)
  return [...hints.map(spelledFormat), ...hints.map(exampleFormat), ...beside.map(spelledFormat)].find(Boolean)
}

/**
 * Whether a mask shows by what it made of the year's digits that it wants the day first. A century is a day, but no month.
 * @param {string[]} groups @param {Moment} moment
 */
function maskWantsDayFirst([first, second], { year }) {
  const [century, rest] = [padded(year, 4).slice(0, 2), padded(year, 4).slice(2)]
  if (first !== century) return /^\d\d$/.test(first) ? false : undefined
  return second === rest ? undefined : true
}

/** Whether the rest of the page writes the day first. @param {Element} field */
function pageWantsDayFirst(field) {
  const others = [...document.querySelectorAll('input')].filter(other => other !== field && other.type === 'text')
  const text = [document.body.innerText, ...others.flatMap(hintsOf)].join('\n')
  const dates = text.match(/(?<![\d\p{L}/])(\d\d?|dd|mm)\/(\d\d?|dd|mm)\/(\d{4}|yyyy)/giu) ?? []
  const firsts = new Set(dates.flatMap(date => (spelledFormat(date) ?? exampleFormat(date))?.[0].unit ?? []))
  if (firsts.size) return firsts.size === 1 ? firsts.has('day') : undefined
  const [isBritish, isAmerican] = [/£|\bpostcode\b/i, /\b(zip|ssn)\b/i].map(sign => sign.test(text))
  return isBritish === isAmerican ? undefined : isBritish
}

/** @param {string} language */
const writesDayFirst = language => new Intl.DateTimeFormat(language).formatToParts(0)[0].type === 'day'

/**
 * The format of a mask that has regrouped an ISO date. Nothing, if no sign tells the order of its day and month, and the
 * wrong one would make another date. Pages in any English say "en", and many say "en-US".
 * @param {string} held @param {Moment} moment @param {Element} field
 */
export function maskFormat(held, moment, field) {
  const [, first, separator, second, year] = /^([\d_]{2})([/.-])([\d_]{2})\2([\d_]{1,4})$/.exec(held) ?? []
  if (!separator) return undefined
  const { day = 0, month } = moment
  const language = languageOf(field) ?? 'en'
  const isDayFirst =
    (separator === '.' || maskWantsDayFirst([first, second], moment)) ??
    (writesDayFirst(language) || pageWantsDayFirst(field)) ??
    (language !== 'en' ? false : day > 12 || day === month ? writesDayFirst(navigator.language) : undefined)
  if (isDayFirst === undefined) return undefined
  const units = isDayFirst ? ['dd', 'mm'] : ['mm', 'dd']
  return spelledFormat([...units, year.length === 2 ? 'yy' : 'yyyy'].join(separator))
}

/**
 * The moment in the field's own format, as far as the field tells it, and otherwise in ISO's.
 * @param {string} iso @param {Moment} moment @param {HTMLInputElement} field @param {DateFormat | undefined} format
 */
export function writeFor(iso, moment, field, format) {
  const hints = hintsOf(field)
  const hasTwelveHours = hints.some(hint => /(\d:\d\d|h:mm|--:--)(:..)?\s?([ap]\.?m|aa?\b|tt\b|--|\(a)/i.test(hint))
  const fits = format && format.some(({ unit }) => unit === 'day') === 'day' in moment
  if (moment.year ? !fits : !hasTwelveHours) return iso
  const write = (/** @type {DateFormat[0]} */ { unit, word, after }) => {
    if (unit === 'year') return padded(moment.year, 4).slice(word.length === 2 ? 2 : 0) + after
    if (!/^m{3,4}$/i.test(word)) return padded(moment[unit], word.length === 1 ? 1 : 2) + after
    const names = monthNames(languageOf(field) ?? 'en', word.length === 3 ? 'short' : 'long', true)
    return names[(moment.month ?? 1) - 1] + after
  }
  const date = moment.year ? format?.map(write).join('') : ''
  const { hour, minute, second } = moment
  if (hour === undefined) return date ?? iso
  const clock = [hasTwelveHours ? hour % 12 || 12 : hour, minute, ...(second === undefined ? [] : [second])]
  const period = hasTwelveHours && (hour < 12 ? 'AM' : 'PM')
  return [date, clock.map(number => padded(number)).join(':'), period].filter(Boolean).join(' ')
}

/** @param {string} text @param {Moment} moment */
export function showsTime(text, { hour, minute, second = 0 }) {
  const shown = asNumbers(SHOWN_TIME.exec(text)?.groups ?? {})
  if (shown.hour === undefined) return false
  const hasPeriod = AFTERNOON.test(text) || MORNING.test(text)
  const shownHour = hasPeriod ? (shown.hour % 12) + (AFTERNOON.test(text) ? 12 : 0) : shown.hour
  return shownHour === hour && shown.minute === minute && (shown.second ?? 0) === second
}

/**
 * Whether the text means the moment. Without a format, the page wrote the text itself, so either order is right.
 * @param {string} text @param {Moment} moment @param {Element} field @param {DateFormat} [format]
 */
export function showsMoment(text, moment, field, format) {
  if (moment.hour !== undefined && !showsTime(text, moment)) return false
  if (!moment.year) return true
  const dateText = text.replace(/\d{1,2}:\d\d(:\d\d)?/, '')
  const numbers = (dateText.match(/\d+/g) ?? []).map(Number)
  const named = monthNamedIn(dateText, field)
  if (named && named !== moment.month) return false
  const usual = [
    ['year', 'month', 'day'],
    ['day', 'month', 'year'],
    ['month', 'day', 'year'],
  ]
  // A short form such as "Fri, Mar 7" leaves the year out.
  const orders = named ? [...usual, ['day']] : format ? [format.map(({ unit }) => unit), usual[0]] : usual
  return orders.some(order => {
    const units = /** @type {DateUnit[]} */ (order).filter(unit => unit in moment && !(named && unit === 'month'))
    const isShown = (/** @type {DateUnit} */ unit, /** @type {number} */ at) =>
      numbers[at] === moment[unit] || (unit === 'year' && numbers[at] === Number(moment.year) % 100)
    return units.length === numbers.length && units.every(isShown)
  })
}
