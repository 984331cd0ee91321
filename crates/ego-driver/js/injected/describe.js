// How receipts and errors name an element.

import { collapse, is, labelsOf, textOf } from './dom.js'

/** A few words that tell the element from others, and never its value. @param {Element} element */
export function describe(element) {
  const attribute = (/** @type {string} */ name) => collapse(element.getAttribute(name) ?? '')
  const mark = attribute('id') ? `#${attribute('id')}` : attribute('class') && `.${attribute('class').split(' ')[0]}`
  const hasOwnWords = !is(element, 'html, body, select, textarea') && element.querySelectorAll('*').length < 200
  // The text of a label includes the options of a list inside it.
  const wordsOfLabel = (/** @type {Element} */ label) =>
    is(element, 'select') ? collapse(textOf(label).replace(textOf(element), '')) : textOf(label)
  const words =
    attribute('aria-label') ||
    labelsOf(element).map(wordsOfLabel)[0] ||
    (hasOwnWords && textOf(element)) ||
    attribute('placeholder') ||
    attribute('title') ||
    attribute('alt')
  const shortened = words.length > 50 ? `${words.slice(0, 50)}…` : words
  return element.localName + mark.slice(0, 40) + (words && ` ${JSON.stringify(shortened)}`)
}
