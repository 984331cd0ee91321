// The `<select>`s that hold one part each of a date or a time.

import { AFTERNOON, MORNING, monthNamedIn } from './date-text.js'

/** What an option stands for. A prompt such as "Month" gives NaN. @param {HTMLOptionElement} option */
export function numberOfOption(option) {
  const { label } = option
  return Number(/^\s*(\d+)\D{0,3}$/.exec(label)?.[1] ?? monthNamedIn(label, option) ?? NaN)
}

/** The unit that a list's options make plain. One to twelve is taken for the month. @param {HTMLSelectElement} list */
export function unitOfList(list) {
  const options = [...list.options]
  const numbers = options.map(numberOfOption).filter(Number.isFinite)
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)]
  const offers = (/** @type {RegExp} */ word) => options.some(({ label }) => word.test(label))
  if (options.length <= 3 && offers(MORNING) && offers(AFTERNOON)) return 'period'
  if (numbers.length < 2 || numbers.length < options.length - 2) return undefined
  if (least >= 1000) return 'year'
  if (least === 1) return most === 12 ? 'month' : most >= 28 && most <= 31 ? 'day' : undefined
  if (least === 0) return most === 23 ? 'hour' : most >= 30 && most < 60 ? 'minute' : undefined
}

/** The option for what would be typed into such a part. @param {HTMLSelectElement} list @param {string} text */
export const optionFor = (list, text) =>
  [...list.options].find(
    option =>
      !option.disabled &&
      (/\d/.test(text)
        ? numberOfOption(option) === Number(text)
        : (text === 'P' ? AFTERNOON : MORNING).test(option.label)),
  )
