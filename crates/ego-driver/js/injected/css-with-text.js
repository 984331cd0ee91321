// CSS in which a selector may end in `:has-text("…")` or `:text-is("…")`.

import { collapse, flatChildren, is, queryDeep } from './dom.js'

const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
const TEXT_TEST = new RegExp(String.raw`:(has-text|text-is)\(\s*(${STRING})\s*\)\s*$`, 's')
const TOKENS = new RegExp(String.raw`${STRING}|\\.|[(),]`, 'gs')
const NO_PROSE = 'script, style, noscript, head'

/** @param {string} css @returns {Element[]} */
export function queryCss(css) {
  if (!/:(has-text|text-is)\(/.test(css)) return queryDeep(document, css)
  const selectors = splitList(css).map(parse)
  const found = queryDeep(document, selectors.map(({ plain }) => plain).join())
  return found.filter(element => selectors.some(({ plain, passes }) => is(element, plain) && passes(element)))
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

/** @param {string} selector @returns {{plain: string, passes: (element: Element) => boolean}} */
function parse(selector) {
  const test = TEXT_TEST.exec(selector)
  if (!test) return { plain: selector, passes: () => true }
  // With nothing before it, the test is of any element.
  const plain = selector.slice(0, test.index).replace(/(^|[\s>+~])$/, '$1*')
  const words = collapse(unescapeCss(test[2].slice(1, -1)))
  if (test[1] === 'text-is') return { plain, passes: element => showsExactly(element, words) }
  return { plain, passes: element => collapse(textIn(element)).toLowerCase().includes(words.toLowerCase()) }
}

/** @param {string} text */
const unescapeCss = text =>
  text.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gis, (_, hex, letter) => letter ?? String.fromCodePoint(parseInt(hex, 16)))

/** Its whole text counts, and so does a piece that is directly in it. @param {Element} element @param {string} words */
function showsExactly(element, words) {
  const pieces = [...flatChildren(element)].filter(node => node instanceof Text)
  return !is(element, NO_PROSE) && [element, ...pieces].some(node => collapse(textIn(node)) === words)
}

/** @param {Node} node @returns {string} */
function textIn(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : ''
  if (node instanceof HTMLInputElement) return ['button', 'submit', 'reset'].includes(node.type) ? node.value : ''
  if (is(node, 'br')) return ' '
  return is(node, NO_PROSE) ? '' : [...flatChildren(node)].map(textIn).join('')
}
