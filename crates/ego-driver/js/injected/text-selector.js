// The usual case of `text=`, without a capture: one element shows exactly these words, and nothing else could be meant.
// Whatever this finds, a capture would find too. tests/scripts/words-agreement.js holds the two equal.

import { TEXT_FIELD } from './controls.js'
import { closestDeep, collapse, is, rangeOver, scopesIn, shadowOf } from './dom.js'
import { isPlainlyVisible } from './visibility.js'
/** @import { PageQuery } from './protocol.js' */

/** For each kind of label, the controls that surely suit its helper. */
const LABELLED = {
  fieldLabel: TEXT_FIELD,
  listLabel: 'select',
  checkboxLabel: 'input:is([type=checkbox], [type=radio])',
}
/** The attributes that can name a control. */
const NAMES = ['aria-label', 'title', 'placeholder', 'alt']
/** These draw a word as a picture. */
const ICON_FONTS = '[class*=material-icons], [class*=material-symbols]'
const BUTTON_INPUTS = 'input:is([type=submit], [type=button], [type=reset])'

/** @param {string} text */
const lettersOf = text =>
  text
    .normalize('NFKC')
    .replace(/[^\p{L}\p{N}]+/gu, '')
    .toLowerCase()

/** A cheap first test of whether a text may spell `wanted`. @param {string} wanted */
const startPattern = wanted => new RegExp(String.raw`^[^\p{L}\p{N}]*${[...wanted][0]}`, 'iu')

/**
 * The one element that the words mean. Nothing, wherever a capture must decide.
 * @param {Exclude<PageQuery['kind'], 'css' | 'xpath' | 'role'>} kind @param {string} words @returns {Element[]}
 */
export function matchWords(kind, words) {
  const wanted = lettersOf(words)
  const scopes = wanted ? scopesIn(document) : []
  const element = soleExactMatch(scopes, words, wanted)
  if (!element || kind === 'text') return element ? [element] : []
  if (namesAnother(scopes, wanted, element)) return []
  if (kind === 'clickText') return mayLieUnderFrame(element) ? [] : [element]
  const control = /** @type {HTMLLabelElement | undefined} */ (closestDeep(element, 'label'))?.control
  return control && is(control, LABELLED[kind]) && isPlainlyVisible(control) ? [control] : []
}

/** The one element whose `aria-label` is `name`, if nothing else says the same. @param {string} name */
export function matchAriaLabel(name) {
  const [wanted, scopes] = [lettersOf(name), scopesIn(document)]
  const [element, other] = scopes.flatMap(scope => [...scope.querySelectorAll(`[aria-label="${CSS.escape(name)}"]`)])
  if (!wanted || !element || other || namesAnother(scopes, wanted, element) || namesButton(scopes, wanted))
    return undefined
  return scopes.some(scope => runsOf(scope, wanted).some(text => !element.contains(text))) ? undefined : element
}

/** @typedef {ReturnType<typeof scopesIn>} Scopes */

/** The one plainly visible element whose whole text is `words`. @param {Scopes} scopes @param {string} words @param {string} wanted */
function soleExactMatch(scopes, words, wanted) {
  // Hidden words count too where they may be an icon's name.
  const counts = (/** @type {Text} */ text) =>
    rangeOver(text).getClientRects().length || (text.parentElement && is(text.parentElement, 'svg title, [id]'))
  const starts = scopes.flatMap(scope => runsOf(scope, wanted)).filter(counts)
  const element = starts.length === 1 && starts[0].parentElement
  if (!element || namesButton(scopes, wanted)) return undefined
  const isWhole = [starts[0].data, element.textContent].every(
    text => collapse(text ?? '').toLowerCase() === collapse(words).toLowerCase(),
  )
  const isWord = rangeOver(starts[0]).getBoundingClientRect().height > 3 && !is(element, ICON_FONTS)
  return isWhole && isWord && !shadowOf(element) && isPlainlyVisible(element) ? element : undefined
}

/** @param {Scopes} scopes @param {string} wanted */
function namesButton(scopes, wanted) {
  const buttons = scopes.flatMap(scope => [...scope.querySelectorAll(BUTTON_INPUTS)])
  return buttons.some(button => lettersOf(/** @type {HTMLInputElement} */ (button).value) === wanted)
}

/** Whether an attribute gives the same name to something else. @param {Scopes} scopes @param {string} wanted @param {Element} element */
function namesAnother(scopes, wanted, element) {
  const mayStart = startPattern(wanted)
  const isNamed = (/** @type {Element} */ other) =>
    NAMES.some(name => {
      const value = Element.prototype.getAttribute.call(other, name)
      return value && mayStart.test(value) && lettersOf(value) === wanted
    })
  const selector = NAMES.map(name => `[${name}]`).join()
  const isAnother = (/** @type {Element} */ other) => isNamed(other) && !Node.prototype.contains.call(other, element)
  return scopes.some(scope => [...scope.querySelectorAll(selector)].some(isAnother))
}

/** A dialog in a frame may lie over the element, and have the same words. @param {Element} element */
function mayLieUnderFrame(element) {
  if (!window.length) return false
  const { x, y, width, height } = element.getBoundingClientRect()
  const hit = document.elementFromPoint(x + width / 2, y + height / 2)
  return !!hit && !hit.contains(element) && !element.contains(hit)
}

/** The first node of each run of whole text nodes that spells `wanted`. @param {Node} scope @param {string} wanted */
function runsOf(scope, wanted) {
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT)
  /** @type {Text[]} */
  const found = []
  /** @type {{start: Text, spelled: string}[]} */
  let open = []
  const mayStart = startPattern(wanted)
  while (walker.nextNode()) {
    const text = /** @type {Text} */ (walker.currentNode)
    const letters = (open.length || mayStart.test(text.data)) && lettersOf(text.data)
    if (!letters) continue
    open = [...open, { start: text, spelled: '' }].filter(run => wanted.startsWith((run.spelled += letters)))
    found.push(...open.filter(run => run.spelled === wanted).map(run => run.start))
  }
  return found
}
