// CSS in which a selector may end in `:has-text("…")` or `:text-is("…")`.

import { collapse, flatChildren, is, queryDeep, selfAndAncestors } from './dom.js'
import { isClippedAway } from './shown.js'
import { isPainted } from './visibility.js'

const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
const TEXT_TEST = new RegExp(String.raw`:(has-text|text-is)\(\s*(${STRING})\s*\)\s*$`, 's')
const TOKENS = new RegExp(String.raw`${STRING}|\\.|[(),]`, 'gs')
const NO_PROSE = 'script, style, noscript, head'
const CONTROL = 'a, button, [role=button]'

/** @typedef {(node: Element | Text, parent?: Element) => string} TextReader */

/** @param {string} css @returns {Element[]} */
export function queryCss(css) {
  if (!/:(has-text|text-is)\(/.test(css)) return queryDeep(document, css)
  const selectors = splitList(css).map(parse)
  const found = queryDeep(document, selectors.map(({ plain }) => plain).join())
  const readers = { shown: textReader(isSeen), painted: textReader(isDrawn), any: textReader(() => true) }
  /** Only words that a person sees count, unless there can be none. @param {Element} element */
  const readerFor = element => {
    if (!isSeen(element) || is(element, 'select')) return readers.any
    // The name of a button with an icon is often cut away, for screen readers only.
    return is(element, CONTROL) && !readers.shown(element).trim() ? readers.painted : readers.shown
  }
  return found.filter(element =>
    selectors.some(({ plain, passes }) => is(element, plain) && passes(element, readerFor(element))),
  )
}

/** Splits at the commas outside strings and brackets. @param {string} css */
function splitList(css) {
  const starts = [0]
  let depth = 0
  for (const { 0: token, index } of css.matchAll(TOKENS)) {
    depth += Number(token === '(') - Number(token === ')')
    if (token === ',' && !depth) starts.push(index + 1)
  }
  return starts.map((start, at) => css.slice(start, (starts[at + 1] ?? css.length + 1) - 1))
}

/** @param {string} selector @returns {{plain: string, passes: (element: Element, textIn: TextReader) => boolean}} */
function parse(selector) {
  const test = TEXT_TEST.exec(selector)
  if (!test) return { plain: selector, passes: () => true }
  // With nothing before it, the test is of any element.
  const plain = selector.slice(0, test.index).replace(/(^|[\s>+~])$/, '$1*')
  const words = collapse(unescapeCss(test[2].slice(1, -1)))
  if (test[1] === 'text-is') return { plain, passes: (element, textIn) => showsExactly(element, words, textIn) }
  return { plain, passes: (element, textIn) => collapse(textIn(element)).toLowerCase().includes(words.toLowerCase()) }
}

/** @param {string} text */
const unescapeCss = text =>
  text.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gis, (_, hex, letter) => letter ?? String.fromCodePoint(parseInt(hex, 16)))

/**
 * Its whole text counts, and so does a piece that is directly in it.
 * @param {Element} element @param {string} words @param {TextReader} textIn
 */
function showsExactly(element, words, textIn) {
  const pieces = [...flatChildren(element)].filter(node => node instanceof Text)
  return !is(element, NO_PROSE) && [element, ...pieces].some(node => collapse(textIn(node, element)) === words)
}

/** An element without a box of its own, such as a slot, is drawn in the box around it. @param {Element} element */
const isDrawn = element =>
  isPainted(selfAndAncestors(element).find(each => getComputedStyle(each).display !== 'contents') ?? null)

/** @param {Element} element */
const isSeen = element => isDrawn(element) && !isClippedAway(element)

/**
 * Reads the text of the elements that count. It reads each only once, since the candidates may be nested.
 * @param {(element: Element) => boolean} counts @returns {TextReader}
 */
function textReader(counts) {
  /** @type {Map<Element, string>} */
  const known = new Map()
  /** @type {(node: Node, parent?: Element) => string} */
  const textIn = (node, parent) => {
    if (node instanceof Text)
      return !node.data.trim() || (parent && counts(parent) && !is(parent, 'details:not([open])')) ? node.data : ''
    if (!(node instanceof Element) || is(node, NO_PROSE)) return ''
    if (!known.has(node)) known.set(node, read(node))
    return known.get(node) ?? ''
  }
  /** @param {Element} element */
  const read = element => {
    if (is(element, 'br')) return ' '
    if (element instanceof HTMLInputElement)
      return ['button', 'submit', 'reset'].includes(element.type) && counts(element) ? element.value : ''
    // A closed list draws no option, and shows the label of the chosen one.
    const chosen = element instanceof HTMLSelectElement && element.selectedOptions[0]
    if (chosen && counts(element) && !counts(chosen)) return chosen.label
    return [...flatChildren(element)].map(child => textIn(child, element)).join('')
  }
  return textIn
}
