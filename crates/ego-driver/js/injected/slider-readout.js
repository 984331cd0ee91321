// Finds the number that shows a bare thumb's value: the one that rises in step with the thumb.

import { positionOf } from './bare-thumbs.js'
import { languageOf } from './date-text.js'
import { encloses, is, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { ownTextOf } from './shown.js'
import { isRendered } from './visibility.js'

/** How many boxes around a thumb may hold the number. */
const READOUT_LEVELS = 4
const NUMBER = /(?:(?<![\d\p{L}%] ?)[-−])?\d+(?:[.,'’]\d+| \d{3}(?!\d))*/gu
/** What a filter has left over rises with its slider too. */
const COUNTER = /\d\s*(results?|match(es)?|hits?|items?|products?|found|treffer|ergebnisse?|résultats?|resultados?)\b/i
/** How far a number may be from the straight line through the others, in percent of the track. */
const PIXEL_ERROR = 0.3

/** @typedef {{element: Element, index: number, mark: string}} Reading One number of an element, with its decimal mark. */

/** What stood near the thumb each time that it was read. @type {[number, Map<Element, string>][]} */
let samples = []
/** @type {Element[]} */
let nearby = []

/** @param {Element} element */
const textIn = element => (element instanceof HTMLInputElement ? element.value : ownTextOf(element))

/** @param {Element} thumb */
export function watchNumbersNear(thumb) {
  const boxes = selfAndAncestors(thumb).slice(0, READOUT_LEVELS)
  nearby = queryDeep(boxes.findLast(box => !is(box, 'html')) ?? thumb, ':not(script, style)')
  samples = []
  noteNumbers(thumb)
}

/** @param {Element} thumb */
export function noteNumbers(thumb) {
  samples.push([positionOf(thumb), new Map(nearby.map(element => [element, textIn(element)]))])
}

/** NaN if the other marks do not group the digits in threes. @param {string} text @param {Reading} reading */
function read(text, { index, mark }) {
  const [whole, fraction = '', ...more] = (text.match(NUMBER)?.[index] ?? '').replace('−', '-').split(mark)
  const isWellFormed = /^-?(\d+|[1-9]\d{0,2}(\D\d{3})+)$/.test(whole) && /^\d*$/.test(fraction) && !more.length
  const value = isWellFormed ? Number(`${whole.replace(/[^\d-]/g, '')}.${fraction}`) : NaN
  return { value, unit: 10 ** -fraction.length }
}

/** @param {Reading} reading */
function followsThumb(reading) {
  const points = samples.map(([at, texts]) => ({ at, ...read(texts.get(reading.element) ?? '', reading) }))
  points.sort((a, b) => a.at - b.at)
  const [first, last] = [points[0], points[points.length - 1]]
  const slope = (last.value - first.value) / (last.at - first.at)
  const isOnLine = (/** @type {typeof first} */ { at, value, unit }) =>
    Math.abs(first.value + slope * (at - first.at) - value) <= unit * 0.75 + slope * PIXEL_ERROR
  // A clock or a count of moves rises too, but is not the same again when the thumb comes back.
  const returns = points.every(
    ({ at, value }, index) => points[index - 1]?.at !== at || points[index - 1].value === value,
  )
  return slope > 0 && returns && points.every(isOnLine)
}

/** "1.250" is a thousand and more where the page's language, or else a euro sign after it, says so. @param {Element} element */
function decimalMarksOf(element) {
  const language = languageOf(element)
  const hasComma = language ? (1.5).toLocaleString(language).includes(',') : /\d ?€/.test(textIn(element))
  return hasComma ? [',', '.'] : ['.', ',']
}

/** The value that the page shows for the thumb, with the words around it. Nothing if no number follows it, or several that differ. @param {Element} thumb */
export function shownValue(thumb) {
  const readings = nearby.flatMap(element => {
    const numbers = COUNTER.test(textIn(element)) ? [] : (textIn(element).match(NUMBER) ?? [])
    const marks = numbers.length ? decimalMarksOf(element) : []
    return numbers.flatMap((_, index) => marks.map(mark => ({ element, index, mark })).find(followsThumb) ?? [])
  })
  const kinds = [
    readings.filter(({ element }) => encloses(thumb, element)),
    readings.filter(({ element }) => isRendered(element)),
    readings,
  ]
  const found = kinds.find(some => some.length) ?? []
  const values = found.map(reading => read(textIn(reading.element), reading).value)
  if (new Set(values).size !== 1) return undefined
  const line = selfAndAncestors(found[0].element).find(box => getComputedStyle(box).display !== 'inline')
  const words = line && !encloses(line, thumb) ? textOf(line) : ''
  return { value: values[0], words: (words || textIn(found[0].element)).slice(0, 80) }
}
