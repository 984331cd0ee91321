// Finds the elements that a selector matches.

import { queryCss } from './css-with-text.js'
import { Refused } from './refusal.js'
import { matchRole } from './role-selector.js'
import { matchWords } from './text-selector.js'
/** @import { MatchSelectors, PageQuery } from './protocol.js' */

/** @param {PageQuery} query @returns {Element[]} */
export function queryAll({ kind, text }) {
  if (kind === 'role') return matchRole(...text)
  if (kind !== 'css' && kind !== 'xpath') return matchWords(kind, text)
  try {
    return kind === 'css' ? queryCss(text) : evaluateXPath(text)
  } catch {
    const notCss = /:(has-text|text-is)\(/.test(text)
      ? ':has-text("…") and :text-is("…") come last. To go on inside, write tr:has-text("Ada") >> button'
      : 'not CSS. For text use text=…, for a role loc=role:button[name="…"]'
    throw new Refused({ invalidSelector: kind === 'css' ? notCss : 'not an XPath that gives elements' })
  }
}

/** A text node or an attribute stands for its element. @param {string} xpath */
function evaluateXPath(xpath) {
  const found = document.evaluate(xpath, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE)
  const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index))
  return [...new Set(nodes.flatMap(node => (node instanceof Element ? node : (node?.parentElement ?? []))))]
}

/** @param {MatchSelectors} args */
export function matchSelectors({ selectors }) {
  return selectors.map(selector => {
    try {
      return !!document.querySelector(selector)
    } catch {
      return false
    }
  })
}
