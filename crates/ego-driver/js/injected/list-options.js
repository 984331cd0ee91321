// The options that a custom list shows: their names, and what their markup says of them.

import { isDisabled, isPressable } from './controls.js'
import { closestDeep, collapse, encloses, is, queryDeep, rangeOver, selfAndAncestors } from './dom.js'
import { TICK, boxOf, hasWords, phrasesOf, shownIn } from './shown.js'
/** @import { Phrase, ShownText } from './shown.js' */

export const OPTION = '[role=option], [role^=menuitem], [role=treeitem], [role=radio], [role=checkbox]'
const BOX = 'input:is([type=checkbox], [type=radio]), [role=checkbox], [role=radio]'
const ROW = ':is(li, tr, a, button, label, [role=row], [role=listitem]):not([tabindex="-1"])'
const ARROWS = /[›▸▶►»❯▾▼]/g
/** An option with no role has at most this many phrases: a name, and a few details. */
const MAX_ROW_PHRASES = 4

/**
 * @typedef {object} Option
 * @property {Element} element What to click.
 * @property {Element} row What holds its state.
 * @property {string} label All its words.
 * @property {string} title Its first phrase, without the details that follow.
 * @property {string | null} value
 * @property {boolean} hasRole
 */

/** Options with a role or a box, if there are any. Otherwise each phrase may be one. @param {Element} list @returns {Option[]} */
export function optionsIn(list) {
  const { elements, texts } = shownIn(list)
  /** @type {Map<Element, ShownText[]>} */
  const textsByRow = new Map()
  const isRow = (/** @type {Element} */ each) =>
    (is(each, OPTION) && !(is(each, BOX) && isPartOfRow(each))) ||
    (each instanceof HTMLLabelElement && !!each.control && is(each.control, BOX) && !isPartOfRow(each))
  for (const row of elements.filter(isRow)) textsByRow.set(row, [])
  for (const text of texts) {
    const row = selfAndAncestors(text.parent).find(each => textsByRow.has(each))
    if (row) textsByRow.get(row)?.push(text)
  }
  const options = [...textsByRow].map(([row, own]) => optionWithRole(row, own)).filter(option => option.label)
  return options.length ? options : optionsWithoutRole(list, phrasesOf(texts))
}

/** @param {Element} box */
function isPartOfRow(box) {
  const around = selfAndAncestors(box).slice(1)
  return around.some(each => is(each, OPTION) || (each instanceof HTMLLabelElement && each.control === box))
}

/** @param {Element} row @param {ShownText[]} texts @returns {Option} */
function optionWithRole(row, texts) {
  const isDecoration = (/** @type {ShownText} */ { parent }) => {
    const hidden = closestDeep(parent, '[aria-hidden=true]')
    return !!hidden && encloses(row, hidden)
  }
  const spoken = texts.filter(text => !isDecoration(text))
  const phrases = phrasesOf(spoken.length ? spoken : texts).map(({ text }) => text)
  const words = phrases.some(hasWords) ? phrases.filter(hasWords) : phrases
  const label = words.join(' ') || collapse(row.ariaLabel ?? row.getAttribute('title') ?? '')
  return { element: row, row, label, title: words[0] ?? label, value: valueOf(row), hasRole: true }
}

/** @param {Element} list @param {Phrase[]} phrases @returns {Option[]} */
function optionsWithoutRole(list, phrases) {
  const worded = phrases
    .filter(({ text }) => hasWords(text))
    .map(phrase => ({ ...phrase, text: phrase.text.replace(TICK, '').trim() }))
  /** @type {Map<Element, Phrase[]>} */
  const held = new Map()
  const lineOf = (/** @type {Phrase} */ { element }) => {
    const line = selfAndAncestors(element)
    return line.slice(0, Math.max(line.indexOf(list), 1))
  }
  for (const phrase of worded) {
    for (const each of lineOf(phrase))
      held
        .set(each, held.get(each) ?? [])
        .get(each)
        ?.push(phrase)
  }
  return worded.flatMap(phrase => {
    const line = lineOf(phrase).filter(each => (held.get(each)?.length ?? 0) <= MAX_ROW_PHRASES)
    const isAlone = (/** @type {Element} */ each) =>
      held.get(each)?.length === 1 && boxOf(each).height < phrase.box.height * 4
    // A short list that takes the focus as a whole must not pass for one row.
    const isFocusableRow = (/** @type {Element} */ each) =>
      is(each, '[tabindex]:not(ul, ol, [tabindex="-1"])') && held.get(each)?.length !== worded.length
    const isCard = (/** @type {Element} */ each) =>
      isPressable(each) &&
      parseFloat(getComputedStyle(each).borderLeftWidth) > 0 &&
      held.get(each)?.length !== worded.length
    const marked = line.find(each => is(each, ROW) || isFocusableRow(each) || isCard(each))
    const row = marked ?? line.findLast(isAlone) ?? phrase.element
    const own = (marked && held.get(marked)) || [phrase]
    if (own[0] !== phrase) return []
    const label = own.map(({ text }) => text).join(' ')
    return { element: phrase.element, row, label, title: phrase.text, value: valueOf(row), hasRole: false }
  })
}

/** @param {Element} row */
function valueOf(row) {
  const holder = row instanceof HTMLLabelElement ? (row.control ?? row) : row
  return holder.getAttribute('data-value') ?? holder.getAttribute('value')
}

/** A label without the tick, emoji or avatar's initials before it. @param {string} label */
function withoutDecoration(label) {
  const [first, ...rest] = label.split(' ')
  const isInitials = rest.length > 1 && first === rest.map(word => word[0]).join('')
  return isInitials || /^[\p{So}\p{Mn}]+$/u.test(first) ? rest.join(' ') : label
}

/** The options that go by a name, by the surest kind of match that finds any. @param {Option[]} options @param {string} name */
export function optionsNamed(options, name) {
  const words = collapse(name)
  /** @type {((option: Option) => boolean)[]} */
  const kinds = [
    ({ label }) => label === words,
    ({ value, row }) => value === name || row.ariaLabel === words || row.getAttribute('title') === words,
    ({ title }) => title === words,
    ({ label }) => label.toLowerCase() === words.toLowerCase(),
    ({ label }) => label.replace(ARROWS, '').trim() === words,
    ({ label }) => withoutDecoration(label).toLowerCase() === words.toLowerCase(),
    // The code or the name may stand for an option such as "USD - US Dollar".
    ({ label }) =>
      /^[A-Z\d][A-Z\d_-]+ [-–—] /.test(label) &&
      label
        .toLowerCase()
        .split(/ [-–—] /)
        .includes(words.toLowerCase()),
  ]
  return kinds.map(kind => options.filter(kind)).find(matches => matches.length) ?? []
}

/** The option's row, and the boxes between it and its words. @param {Option} option */
function partsOf({ element, row }) {
  const line = selfAndAncestors(element)
  return line.slice(0, line.indexOf(row) + 1)
}

/**
 * Whether a state is spelled out in a class or a data attribute, as in `is-checked` or `data-disabled`. Lists without
 * ARIA have no other way to say it.
 * @param {Option} option @param {string} state
 */
function saysState(option, state) {
  const word = new RegExp(`^(?!(.*[-_])?(not?|non|un|de|in|be|pre|was|last)[-_]${state})([\\w-]*[-_])?${state}$`, 'i')
  const says = (/** @type {Element} */ part) =>
    [...part.classList, part.getAttribute('data-state') ?? ''].some(name => word.test(name)) ||
    ['', 'true'].includes(part.getAttribute(`data-${state}`) ?? 'false')
  return partsOf(option).some(says)
}

/** @param {Option} option */
function boxIn({ row }) {
  if (is(row, BOX)) return row
  if (row instanceof HTMLLabelElement && row.control) return row.control
  return queryDeep(row, BOX).find(box => (closestDeep(box, '[role=treeitem]') ?? row) === row)
}

/** Whether it has a tick. Nothing, where the list draws no ticks. @param {Option} option */
export function tickOf(option) {
  const box = boxIn(option)
  const stated = option.row.ariaChecked ?? option.row.ariaPressed ?? box?.ariaChecked
  if (stated) return stated === 'true'
  if (box instanceof HTMLInputElement) return box.checked
  return saysState(option, 'checked') || undefined
}

/** Some lists mark the chosen options in these ways, and some the one under the cursor. @type {((option: Option) => boolean)[]} */
export const MARKS = [({ row }) => row.ariaSelected === 'true', option => saysState(option, 'selected')]
export const ARIA_MARK = MARKS[0]

/** In a row of buttons, which has no cursor, this marks the chosen one. @param {Option} option */
export const isMarkedActive = option => !option.hasRole && saysState(option, 'active')

/** @param {Option} option */
export const isRadio = option => is(boxIn(option) ?? option.row, '[type=radio], [role=radio], [role=menuitemradio]')

/** @param {Option} option */
export const hasCheckbox = option => !!boxIn(option) && !isRadio(option)

/** @param {Option} option */
export const isOptionDisabled = option => isDisabled(boxIn(option) ?? option.row) || saysState(option, 'disabled')

/** Whether it says that it leads to further options. @param {Option} option */
export const isBranch = ({ row }) => is(row, '[aria-expanded], [aria-haspopup]:not([aria-haspopup=false])')

/** Whether it ends in an icon or a sign, as the options of a cascade do. @param {Option} option */
export const hasArrow = ({ row }) =>
  /[›>▸▶»❯]\s*$/.test(row.textContent ?? '') ||
  queryDeep(row, 'svg, i').some(icon => boxOf(icon).left > boxOf(row).x + boxOf(row).width / 2)

/** The icon before a folded tree item's words. A click on the words would choose the item instead. @param {Option} option */
export function expanderOf({ row }) {
  const words =
    is(row, '[role=treeitem][aria-expanded=false]') && shownIn(row).texts.find(({ node }) => hasWords(node.data))
  if (!words) return undefined
  const start = rangeOver(words.node).getBoundingClientRect().left
  const isIcon = (/** @type {Element} */ each) =>
    !hasWords(each.textContent ?? '') &&
    boxOf(each).right <= start &&
    (isPressable(each) || is(each, 'svg, i')) &&
    !is(each, BOX)
  return shownIn(row).elements.find(isIcon)
}

/** The words that tell an option from others of its name. @param {Option} option */
export function describeOption({ row, label, value }) {
  const group = closestDeep(row, '[role=group]')
  const heading = group?.ariaLabel ?? group?.ariaLabelledByElements?.[0]?.textContent
  const place = heading ? ` in ${collapse(heading)}` : ''
  return `${JSON.stringify(label)}${place}${value ? ` (value ${JSON.stringify(value)})` : ''}`
}
