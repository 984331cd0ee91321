// The usual case of `text=`, without a capture: one element says exactly these words, and no other could.

import { collapse, rangeOver, scopesIn, shadowOf } from './dom.js'
import { isPlainlyVisible } from './visibility.js'

/** @param {string} text */
const lettersOf = text => text.replace(/[^\p{L}\p{N}]+/gu, '').toLowerCase()

/**
 * The one plainly visible element whose whole text is `words`. Nothing, wherever a capture must decide.
 * @param {string} words @returns {Element[]}
 */
export function soleExactMatch(words) {
  const wanted = lettersOf(words)
  const scopes = wanted ? scopesIn(document) : []
  const starts = scopes.flatMap(scope => runsOf(scope, wanted)).filter(text => rangeOver(text).getClientRects().length)
  const buttons = scopes.flatMap(scope => [
    ...scope.querySelectorAll('input:is([type=submit], [type=button], [type=reset])'),
  ])
  const element = starts.length === 1 && starts[0].parentElement
  if (!element || buttons.some(button => lettersOf(/** @type {HTMLInputElement} */ (button).value) === wanted))
    return []
  const isWhole = [starts[0].data, element.textContent].every(
    text => collapse(text ?? '').toLowerCase() === collapse(words).toLowerCase(),
  )
  return isWhole && !shadowOf(element) && isPlainlyVisible(element) ? [element] : []
}

/** The first node of each run of whole text nodes that spells `wanted`. @param {Node} scope @param {string} wanted */
function runsOf(scope, wanted) {
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT)
  /** @type {Text[]} */
  const found = []
  /** @type {{start: Text, spelled: string}[]} */
  let open = []
  const mayStart = new RegExp(String.raw`^[^\p{L}\p{N}]*${[...wanted][0]}`, 'iu')
  while (walker.nextNode()) {
    const text = /** @type {Text} */ (walker.currentNode)
    const letters = (open.length || mayStart.test(text.data)) && lettersOf(text.data)
    if (!letters) continue
    open = [...open, { start: text, spelled: '' }].filter(run => wanted.startsWith((run.spelled += letters)))
    found.push(...open.filter(run => run.spelled === wanted).map(run => run.start))
  }
  return found
}
