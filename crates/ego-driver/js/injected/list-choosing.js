// The steps of choosing in a custom list. The driver sends the input between them.

import { encloses, focusedElement, is } from './dom.js'
import { hold } from './handles.js'
import { keepClosed } from './late-popups.js'
import {
  MARKS,
  describeOption,
  expanderOf,
  hasArrow,
  isBranch,
  isOptionDisabled,
  isRadio,
  optionsIn,
  optionsNamed,
  tickOf,
} from './list-options.js'
import { isVirtual, layerOf, paneOf, scrollOptions, turnWheel } from './list-popup.js'
import { COUNT, currentList } from './list-state.js'
import { expandedState, openerOf, removerOf, tagOf, toggleOf, typedTextOf } from './list-widget.js'
import { finiteAnimations } from './motion.js'
import { watchValue } from './reported.js'
import { boxOf, hasBackground, isShown, liesWithin } from './shown.js'
import { watchChanges } from './stillness.js'
import { nextFrame, twoFrames } from './timers.js'
/** @import { Option } from './list-options.js' */
/** @import { ListState } from './list-state.js' */
/** @import { FindOption, FindSurplus, ListView, OptionSearch, PickEffect, ReadChoice, ShownChoice, Surplus } from './protocol.js' */

const MAX_LABELS_SHOWN = 30
/** A scan hands back after this long, so that the driver can stop it. */
const SCAN_SLICE_MS = 400
/** A scan in one piece must end before the driver takes the page for stuck. */
const CHECK_SCAN_TIMEOUT_MS = 2000
/** How long a widget may take to come to rest. */
const REST_TIMEOUT_MS = 600
const SELECT_ALL = /^\(?((select|check|toggle) )?all\)?$/i

/** The option that is about to be clicked, and how things stood. @type {{option: Option, wasChosen: boolean, beside: Set<Element>, count?: number} | undefined} */
let pending
/** Where the scan under way goes on. @type {number | undefined} */
let scanFrom
/** The scan under way turns the wheel. */
let wheeling = false

/** @returns {ListView} */
export function readList() {
  const list = currentList()
  const countBefore = list.shownBefore.size
  const options = list.discover()
  const { widget } = list
  const toggle = toggleOf(widget)
  const isPopup = list.lists.some(box => layerOf(box, widget))
  // One line of words in the page's flow is more likely a hint or an error.
  const showsOptions = options.length > 1 || (options.length === 1 && (options[0].hasRole || isPopup))
  return {
    open: showsOptions && !list.isClosing(),
    expanded: expandedState(widget) === true,
    searchable: !!list.searchField(),
    somethingClosed: list.shownBefore.size < countBefore - 1,
    takesOne: options.length > 0 && options.every(isRadio),
    takesSeveral: list.takesSeveral,
    opener: hold([openerOf(widget)]),
    toggle: toggle ? hold([toggle]) : null,
  }
}

/** Focuses the search field and selects its text, which it gives. Null if the field will not take the focus. */
export function prepareSearch() {
  const list = currentList()
  const field = list.searchField()
  field?.focus()
  if (!field || focusedElement() !== field) return null
  field.select()
  list.hasSearched = true
  watchChanges(field)
  return field.value
}

/**
 * Scrolls through the list until `pick` gives something. `more` says that the time ran out first.
 * @template T @param {ListState} list @param {(options: Option[]) => T | undefined} pick @returns {Promise<{found?: T, more?: boolean}>}
 */
async function scan(list, pick) {
  const pane = paneOf(list.options, list.widget)
  const until = performance.now() + SCAN_SLICE_MS
  const isWheeled = !pane || !isVirtual(pane, list.options)
  let top = pane && !wheeling ? (scanFrom ?? 0) : undefined
  scanFrom = undefined
  while (pane && top !== undefined) {
    const { options, next } = await scrollOptions(pane, top)
    const found = pick(list.note(options))
    if (found) return { found }
    top = next
    if (top !== undefined && performance.now() > until) {
      scanFrom = top
      return { more: true }
    }
  }
  return isWheeled || wheeling ? scanByWheel(list, pick, until) : {}
}

/**
 * The same for a list that has nothing to scroll, and moves its rows itself at a turn of the wheel.
 * @template T @param {ListState} list @param {(options: Option[]) => T | undefined} pick @param {number} until
 */
async function scanByWheel(list, pick, until) {
  const isResumed = wheeling
  wheeling = false
  if (!isResumed && (await turnWheel(list.reread(), list.widget, -Infinity)) === undefined) return {}
  for (let hasMoved = true; ;) {
    const found = pick(list.reread())
    if (found || !hasMoved) return { found }
    if (performance.now() > until) return { more: (wheeling = true) }
    hasMoved = !!(await turnWheel(list.options, list.widget, 1))
  }
}

/** @param {FindOption} args @returns {Promise<OptionSearch>} */
export async function findOption({ name, scrolling }) {
  const list = currentList()
  const named = (/** @type {Option[]} */ options) => {
    const matches = optionsNamed(
      options.filter(({ row }) => !list.path.some(step => step.row === row)),
      name,
    )
    return matches.length ? matches : undefined
  }
  if (!scrolling) [scanFrom, wheeling] = [undefined, false]
  let matches = named(list.discover())
  if (list.isClosing()) matches = undefined
  let more = false
  const held = matches ? undefined : list.heldOption(name)
  if (held) {
    pending = { option: held, wasChosen: true, beside: new Set() }
    return { kind: 'found', handle: hold([held.element]), label: name, chosen: true, leadsOn: false }
  }
  if (!matches && scrolling) ({ found: matches, more = false } = await scan(list, named))
  // A virtual list may give a row to another option as it scrolls.
  if (matches && (await reveal(list, matches[0]))) matches = named(list.reread())
  if (!matches) {
    const pane = paneOf(list.options, list.widget)
    const labels = [...(list.options.length && !scrolling ? list.options.map(({ label }) => label) : list.labels)]
    const shown = labels.length > MAX_LABELS_SHOWN ? [...labels.slice(0, MAX_LABELS_SHOWN), '…'] : labels
    return { kind: 'missing', shown, isVirtual: !!pane && isVirtual(pane, list.options), more }
  }
  const usable = matches.filter(match => !isOptionDisabled(match))
  if (!usable.length) return { kind: 'disabled' }
  const [option] = usable
  if (usable.some(other => other !== option && (!other.value || other.value !== option.value)))
    return { kind: 'ambiguous', options: usable.map(describeOption) }
  await awaitPointerEvents(option)
  const expander = !list.takesSeveral && name !== list.names.at(-1) ? expanderOf(option) : undefined
  const aim = aimAt(list, { ...option, element: expander ?? option.element })
  const leadsOn = isBranch(option) || hasArrow(option)
  return { kind: 'found', ...aim, chosen: !!pending?.wasChosen && !isBranch(option), leadsOn }
}

/** Scrolls the option into its pane, and says whether that was needed. @param {ListState} list @param {Option} option */
async function reveal(list, option) {
  const pane = paneOf([option], list.widget)
  if (!pane || liesWithin(boxOf(option.row), boxOf(pane))) return false
  const middleOf = (/** @type {Element} */ element) => boxOf(element).top + boxOf(element).height / 2
  pane.scrollBy({ top: middleOf(option.row) - middleOf(pane), behavior: 'instant' })
  await twoFrames()
  return true
}

/** A virtual list may ignore the pointer for a moment after it has scrolled. @param {Option} option */
async function awaitPointerEvents({ row }) {
  const until = performance.now() + REST_TIMEOUT_MS
  while (getComputedStyle(row).pointerEvents === 'none' && performance.now() < until) await nextFrame()
}

/** Tags may fade in and out. @param {ListState} list */
async function awaitTags({ widget: { frame } }) {
  const until = performance.now() + REST_TIMEOUT_MS
  const fades = (/** @type {Animation} */ { effect }) => {
    const keyframes = /** @type {KeyframeEffect} */ (effect)
    const { target, pseudoElement } = keyframes
    const isOnTag = !pseudoElement && encloses(frame, target) && !!target?.textContent?.trim()
    return isOnTag && keyframes.getKeyframes().some(keyframe => 'opacity' in keyframe)
  }
  const root = /** @type {Document | ShadowRoot} */ (frame.getRootNode())
  while (frame.isConnected && finiteAnimations(root).some(fades) && performance.now() < until) await nextFrame()
}

/** @param {ListState} list @param {Option} option */
function aimAt(list, option) {
  const home = list.lists.filter(box => encloses(box, option.row) || list.path.some(({ row }) => encloses(box, row)))
  if (home.length) list.lists = home
  pending = {
    option,
    wasChosen: list.chosenTest()(option),
    beside: new Set(list.options.map(({ row }) => row)),
    count: countOf(list),
  }
  return { handle: hold([option.element]), label: option.label }
}

/** Counts the option that was last found as one of those asked for. */
export function keepOption() {
  if (pending) currentList().picked.push(pending.option)
}

/** What the click on the option that was last found has done so far. @returns {PickEffect} */
export function readPick() {
  const list = currentList()
  if (!pending) return 'none'
  if (!list.isOpen()) return 'closed'
  const { option, wasChosen, beside, count } = pending
  const options = list.reread()
  const now = options.find(({ row }) => row === option.row) ?? options.find(({ label }) => label === option.label)
  const isChosen = list.chosenTest()(now ?? { ...option, row: document.createElement('div') })
  const hasTag = !wasChosen && newTexts(list).includes(option.label)
  const isCounted = list.takesSeveral && count !== undefined && countOf(list) === count + (wasChosen ? -1 : 1)
  const hasChanged =
    isChosen !== wasChosen || hasTag || isCounted || (!wasChosen && list.setsApart([...list.picked, option]))
  if (hasChanged && !isBranch(option)) return 'changed'
  const labelsBefore = new Set(list.labels)
  const revealed = list
    .discover()
    .some(({ row, label }) => !beside.has(row) && (isBranch(option) || !labelsBefore.has(label) || !!now))
  if (revealed && !wasChosen && !isRedrawn(beside, list.options)) {
    list.path.push(now ?? option)
    return 'revealed'
  }
  return hasChanged ? 'changed' : 'none'
}

/** Whether the list has new rows that only say what the old ones did. @param {Set<Element>} before @param {Option[]} options */
function isRedrawn(before, options) {
  const said = new Set([...before].map(row => row.textContent))
  return options.length <= before.size && options.every(({ row }) => said.has(row.textContent))
}

/** How many options the field says that it holds, if it abridges them. @param {ListState} list */
function countOf(list) {
  const values = list.values()
  const sizeOf = (/** @type {string} */ value) => (list.labels.has(value) ? null : COUNT.exec(value))
  if (!values.some(sizeOf)) return undefined
  return values.reduce((sum, value) => sum + Number(sizeOf(value)?.[0].replace(' ', '') ?? 1), 0)
}

/** The words that have appeared in or around the field. @param {ListState} list */
const newTexts = list => list.phrases().flatMap(({ text }) => (list.textsBefore.includes(text) ? [] : text))

/** @param {ListState} list @param {string} text */
const isAskedFor = (list, text) =>
  [...list.picked, ...list.path].some(({ label, title }) => text === label || text === title)

/** Something that is chosen and was not asked for. @param {FindSurplus} args @returns {Promise<Surplus>} */
export async function findSurplus({ scrolling }) {
  const list = currentList()
  await awaitTags(list)
  const values = list.values()
  const leftovers = values.filter(value => !isAskedFor(list, value))
  const showsChoice = list.picked.every(({ label, title }) => values.includes(label) || values.includes(title))
  const showsOthersToo = showsChoice && leftovers.some(value => list.labels.has(value))
  const inList = (/** @type {Option[]} */ options) => {
    const isChosen = list.chosenTest()
    const isHeld = (/** @type {Option} */ option) =>
      isChosen(option) && (list.takesSeveral || showsOthersToo || list.standing.length > 0 || tickOf(option))
    const others = options.filter(
      option =>
        !isAskedFor(list, option.label) && !isRadio(option) && !isBranch(option) && !SELECT_ALL.test(option.label),
    )
    return others.findLast(isHeld)
  }
  const isOpen = list.isOpen()
  let option = isOpen ? inList(list.reread()) : undefined
  const tag = option ? undefined : surplusTag(list)
  if (tag) return tag
  const mayHoldMore = showsOthersToo || (list.takesSeveral && (leftovers.length > 0 || !showsChoice))
  const pane = isOpen && paneOf(list.options, list.widget)
  if (!option && mayHoldMore && (!isOpen || (pane && isVirtual(pane, list.options)))) {
    if (!isOpen || !scrolling) return { kind: 'outOfSight' }
    const { found, more } = await scan(list, inList)
    if (more) return { kind: 'outOfSight' }
    option = found
  }
  if (!option) return { kind: 'none' }
  const { label } = option
  if (await reveal(list, option)) option = list.reread().find(each => each.label === label)
  if (option) await awaitPointerEvents(option)
  return option ? { kind: 'option', ...aimAt(list, option) } : { kind: 'outOfSight' }
}

/** A tag in the field that was there before, and is not asked for. @param {ListState} list @returns {Surplus | undefined} */
function surplusTag(list) {
  const phrases = list.phrases()
  const tags = phrases.flatMap(phrase => {
    const element = tagOf(list.widget, phrase, phrases)
    return element ? { ...phrase, element } : []
  })
  const wanted = tags.filter(({ text }) => isAskedFor(list, text))
  const isLikeWanted = (/** @type {Element} */ tag) =>
    wanted.some(
      ({ element }) =>
        element.parentNode === tag.parentNode &&
        element.localName === tag.localName &&
        element.classList[0] === tag.classList[0] &&
        !!removerOf(element) === !!removerOf(tag) &&
        (list.takesSeveral || !!removerOf(tag) || element.attributes.length > 1),
    )
  const isCount = (/** @type {string} */ text) => /^\+ ?\d|^\d+( \w+)?$/.test(text) && !list.labels.has(text)
  const surplus = tags.find(
    ({ text, element, inField }) =>
      !isAskedFor(list, text) &&
      !isCount(text) &&
      (list.textsBefore.includes(text) || list.textsBefore.some(isCount)) &&
      (inField || !!removerOf(element)) &&
      (isLikeWanted(element) ||
        (inField && (!list.picked.length || (list.takesSeveral && hasBackground(element))) && !!removerOf(element))),
  )
  if (!surplus) return undefined
  const remover = removerOf(surplus.element)
  return { kind: 'tag', label: surplus.text, handle: hold([remover ?? surplus.element]), isButton: !!remover }
}

/** @param {ListState} list */
function valuesInField(list) {
  const typed = typedTextOf(list.widget)
  return [...list.values(), ...(typed ? list.split(typed) : [])]
}

/** @param {string} value */
const isAbridged = value => COUNT.test(value) || /(\.\.\.|…)$/.test(value)

/** What a list that is always in view shows as chosen. @param {ListState} list */
function chosenInView(list) {
  const marked = list.reread().filter(list.chosenTest())
  const picked = list.options.filter(({ label }) => isAskedFor(list, label))
  return (marked.length || !list.setsApart(picked) ? marked : picked).map(({ label }) => label)
}

/** Has the driver told if the page takes the choice back, and keeps the list from opening again. @param {ListState} list */
function watchChoice(list) {
  const held = () => [...new Set(list.standing.length ? chosenInView(list) : valuesInField(list))]
  const before = held()
  const signs = before.filter(value => COUNT.test(value) || list.picked.some(option => refersTo(value, option)))
  const was = list.picked.map(({ label }) => label).join(', ')
  const { control, frame } = list.widget
  const read = () => {
    if (!list.widget.control.isConnected || !isShown(list.widget.frame) || (!list.standing.length && list.isOpen()))
      return undefined
    const now = held()
    const fresh = now.filter(value => !before.includes(value))
    const isShortened = !signs.some(isAbridged) && fresh.some(value => isAbridged(value) && !list.labels.has(value))
    const hasOther = fresh.some(value => list.labels.has(value) && !isAskedFor(list, value))
    return hasOther || (!isShortened && signs.some(sign => !now.includes(sign))) ? now.join(', ') : was
  }
  watchValue(control, { was, read, scope: () => list.widget.surroundings })
  const isList = (/** @type {Element} */ layer) => optionsIn(layer).some(({ label }) => list.labels.has(label))
  if (!list.standing.length) keepClosed(frame, layer => isShown(layer) && !list.isClosing() && isList(layer))
}

/** Whether the widget shows the options that were picked. @param {ReadChoice} args @returns {Promise<ShownChoice>} */
export async function readChoice({ inList }) {
  const list = currentList()
  const [typed, values] = [typedTextOf(list.widget), valuesInField(list)]
  if (!inList) watchChoice(list)
  const shows = [...new Set(values)]
  if (inList || list.standing.length)
    return { kept: (await areChosenInList(list)) || list.setsApart(list.picked), shows }
  if ((list.total() ?? list.picked.length) !== list.picked.length) return { kept: false, shows }
  const fresh = [...newTexts(list), ...(typed && typed !== list.typedBefore ? [typed] : [])]
  const isShownAsChosen = (/** @type {Option} */ option) =>
    values.some(value => value === option.label || value === option.title) || fresh.some(text => refersTo(text, option))
  const isOther = (/** @type {string} */ value) =>
    list.labels.has(value) &&
    !isAskedFor(list, value) &&
    !list.picked.some(({ label }) => label.includes(` ${value}`) && values.length > 1)
  if (values.some(isOther) || surplusTag(list)) return { kept: false, shows }
  if (list.picked.every(isShownAsChosen)) return { kept: true, shows }
  // A list that takes one option shows only the last of several.
  if (list.picked.some(isShownAsChosen) && !values.some(isAbridged) && !list.takesSeveral) return { kept: false, shows }
  // A command in a menu leaves no state behind, and neither does a widget that the choice has taken away.
  const isCommand = list.picked.every(({ row }) => is(row, '[role=menuitem]')) && !list.takesSeveral
  return { kept: isCommand || !list.widget.control.isConnected ? true : null, shows }
}

/** @param {ListState} list */
async function areChosenInList(list) {
  const unseen = new Set(list.picked.map(({ label }) => label))
  const seesAll = (/** @type {Option[]} */ options) => {
    const isChosen = list.chosenTest()
    const isKept = (/** @type {Option} */ option) =>
      isChosen(option) || (!list.takesSeveral && MARKS.some(isMarked => isMarked(option)))
    for (const { label } of options.filter(isKept)) unseen.delete(label)
    return !unseen.size || undefined
  }
  if (seesAll(list.discover())) return true
  const pane = paneOf(list.options, list.widget)
  const until = performance.now() + CHECK_SCAN_TIMEOUT_MS
  let more = !!pane && isVirtual(pane, list.options)
  while (more && performance.now() < until) more = !!(await scan(list, seesAll)).more
  return !unseen.size
}

/** Whether a text has the option's name in it, or is a short form of it. @param {string} text @param {Option} option */
function refersTo(text, { label, title, value }) {
  const wordsOf = (/** @type {string} */ words) =>
    ` ${words
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(' ')} `
  const initials = title.replace(/(\p{L})\p{L}*\s*/gu, '$1').toUpperCase()
  return (
    [value, initials].includes(text) || wordsOf(text).includes(wordsOf(title)) || wordsOf(label).includes(wordsOf(text))
  )
}
