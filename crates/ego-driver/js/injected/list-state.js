// What is known of the custom list that `selectOption` is working on, and which of its options count as chosen.

import { TEXT_FIELD, isPressable, isTextControl } from './controls.js'
import { closestDeep, encloses, is, queryDeep } from './dom.js'
import { markOfCount, standOut, traitsOf } from './list-marks.js'
import { ARIA_MARK, MARKS, hasCheckbox, isMarkedActive, optionsIn, optionsNamed, tickOf } from './list-options.js'
import { floatingLists, layerOf, likeliestLists, namedLists, newBoxes, showsText, shownElements } from './list-popup.js'
import {
  LIST,
  OPENER,
  expandedState,
  isTypable,
  phrasesAround,
  textFieldOf,
  typedTextOf,
  widgetOf,
} from './list-widget.js'
import { blocked } from './refusal.js'
import { boxOf, hasBorder, isShown } from './shown.js'
import { follow } from './successors.js'
/** @import { Option } from './list-options.js' */

const SEPARATOR = /\s*[,;]\s*|\s+(?:and|&)\s+/

/** A field's summary of more options than it has room for, such as "+2" or "3 selected". */
export const COUNT = /^\+? ?[1-9]\d*\b/

/** A count that only a list of several options has. A bare "+44" may be a dialling code. */
const OVERFLOW = /^\+ \d+$|^\+ ?\d+ ?(\.\.\.|…|more|others?)$|^\d+ (\w+ )?selected$/
/** A field's whole account of its options. */
const TOTAL = /^(\d+) (\w+ )?(selected|chosen|ausgewählt)$/i

export class ListState {
  /** The boxes that held the options when they were last read. @type {Element[]} */
  lists = []
  /** @type {Option[]} */
  options = []
  /** The label of every option that has shown. @type {Set<string>} */
  labels = new Set()
  /** The options that were clicked to reveal others. @type {Option[]} */
  path = []
  /** The options that were asked for, as they were found. @type {Option[]} */
  picked = []
  takesSeveral = false
  /** What showed before the widget was pressed. @type {Set<Element>} */
  shownBefore = new Set()
  wasPressed = false
  hasSearched = false
  hasSaidExpanded = false
  /** The trait that has been found to mark the chosen options. @type {string | undefined} */
  mark = undefined

  /** @param {Element} control @param {string[]} names The options asked for. */
  constructor(control, names) {
    this.names = names
    this.found = widgetOf(control)
    this.presentControl = follow(control)
    addEventListener('pointerdown', () => (this.wasPressed = true), { capture: true, once: true })
    const named = namedLists(this.found)
    const isExpanded = expandedState(this.found)
    /** Lists that are always in view, and so are neither opened nor closed. */
    this.standing = holdsOptions(control, names)
      ? [control]
      : isExpanded === undefined
        ? named.filter(list => !layerOf(list, this.found))
        : []
    if (isExpanded) this.lists = named.length ? named : floatingLists(this.found)
    this.textsBefore = this.phrases().map(({ text }) => text)
    this.takesSeveral = this.textsBefore.some(text => OVERFLOW.test(text))
    this.typedBefore = typedTextOf(this.found)
  }

  /** The widget, or the one that the page has drawn in its place. */
  get widget() {
    const { control, frame } = this.found
    if (control.isConnected && frame.isConnected) return this.found
    const successor = this.presentControl()
    if (successor.isConnected) this.found = widgetOf(successor)
    return this.found
  }

  /** Looks over the whole page for the list, and reads its options. */
  discover() {
    const { widget } = this
    const named = this.standing.length ? this.standingLists() : namedLists(widget)
    if (!this.wasPressed && !this.standing.length) this.shownBefore = shownElements()
    const fresh = this.newBoxes()
    // Once an option is chosen, what appears in the page's flow is more likely its tag.
    const mayBeList = (/** @type {Element} */ box) => !this.picked.length || is(box, LIST) || layerOf(box, widget)
    const lists = likeliestLists(widget, named, [...this.lists, ...fresh.filter(mayBeList)])
    if (lists.length) this.lists = lists.map(({ box }) => box)
    return this.note(lists.flatMap(({ options }) => options))
  }

  newBoxes() {
    return this.wasPressed && !this.standing.length ? newBoxes(this.widget, this.shownBefore) : []
  }

  standingLists() {
    return this.standing.map(list => (list.isConnected ? list : this.widget.control))
  }

  /** Reads the options of the lists that are known. */
  reread() {
    return this.note(this.openLists().flatMap(optionsIn))
  }

  /** @param {Option[]} options */
  note(options) {
    for (const { label } of options) this.labels.add(label)
    const saysSeveral = (/** @type {Element} */ each) => !!closestDeep(each, '[aria-multiselectable=true]')
    this.takesSeveral ||=
      saysSeveral(this.widget.control) || options.some(one => saysSeveral(one.row) || hasCheckbox(one))
    this.takesSeveral ||= telling(MARKS, options)
      .map(isMarked => options.filter(isMarked))
      .some(([first, second]) => second && first.row.parentNode === second.row.parentNode)
    this.hasSaidExpanded ||= expandedState(this.widget) === true
    return (this.options = options)
  }

  openLists() {
    if (this.standing.length) return this.standingLists()
    const known = this.lists.filter(showsText)
    return known.length ? known : namedLists(this.widget)
  }

  /** Whether the widget has said that it is closed, although its popup may still be fading. */
  isClosing() {
    return this.hasSaidExpanded && expandedState(this.widget) === false
  }

  isOpen() {
    return this.openLists().length > 0 && !this.isClosing()
  }

  /** The field that filters the options: one in the popup, or else the widget's own. */
  searchField() {
    const popups = this.standing.length ? [] : this.lists.map(list => layerOf(list, this.widget) ?? list)
    const fresh = popups.length ? [] : this.newBoxes()
    const inPopup = [...popups, ...fresh.filter(box => layerOf(box, this.widget))]
      .flatMap(popup => queryDeep(popup, TEXT_FIELD))
      .filter(isTextControl)
      .filter(isShown)
    return [...inPopup, textFieldOf(this.widget)].find(field => field && isTypable(field))
  }

  phrases() {
    return phrasesAround(this.widget, [...this.lists, ...this.standing, ...namedLists(this.widget)])
  }

  /** What the field shows as its value. Text that can be typed over is not yet a value. */
  values() {
    const field = textFieldOf(this.widget)
    const fixed = field && !isTypable(field) ? [typedTextOf(this.widget)] : []
    const texts = this.phrases().flatMap(({ text, inField }) => (inField ? text : []))
    return [...texts, ...fixed].filter(Boolean).flatMap(text => this.split(text))
  }

  /** An option that the field holds. Many lists leave those out. @param {string} name @returns {Option | undefined} */
  heldOption(name) {
    const phrase = this.phrases().find(({ text, inField }) => inField && text === name)
    const row = this.textsBefore.includes(name) ? phrase?.element : undefined
    return row && { element: row, row, label: name, title: name, value: null, hasRole: false }
  }

  /** Takes "Mon, Tue" apart, and leaves "Paris, Texas" whole. @param {string} text */
  split(text) {
    if (this.labels.has(text)) return [text]
    const whole = [...this.labels].filter(label => SEPARATOR.test(label) && text.includes(label))
    const rest = whole.reduce((left, label) => left.replace(label, ''), text)
    const pieces = [...whole, ...rest.split(SEPARATOR).filter(Boolean)]
    return this.takesSeveral || pieces.every(piece => this.labels.has(piece)) ? pieces : [text]
  }

  /** How many options the field says that it holds, for a list that has no roles to say which. */
  total() {
    const [value, other] = this.options.some(({ hasRole }) => hasRole) ? [] : this.values()
    const digits = other === undefined ? TOTAL.exec(value ?? '')?.[1] : undefined
    return digits === undefined ? undefined : Number(digits)
  }

  /** Whether a list that is always in view sets just these options apart, by whatever means. @param {Option[]} options */
  setsApart(options) {
    return this.standing.length > 0 && !options.some(({ hasRole }) => hasRole) && standOut(options, this.reread())
  }

  /** A test of whether an option is chosen, good until the page changes. @returns {(option: Option) => boolean} */
  chosenTest() {
    const values = this.values()
    const field = textFieldOf(this.widget)
    const isSearchable = !!this.searchField()
    const isStanding = this.standing.length > 0
    // Where the focus stays in a search field, a mark on just one option may only be the cursor.
    const mayBeCursor = (/** @type {(option: Option) => boolean} */ isMarked) =>
      isSearchable && this.options.filter(isMarked).length < 2 && !values.some(value => COUNT.test(value))
    const possible = isStanding
      ? [...MARKS, isMarkedActive]
      : MARKS.filter(mark => this.takesSeveral && !mayBeCursor(mark))
    const trustsAria = possible.length > 0 && !isSearchable
    // A field that names its options outranks a class, which may be on the option under the cursor.
    const namesAll = !isStanding && values.length > 0 && values.every(value => this.labels.has(value))
    const marks = telling(possible, this.options).filter(mark => mark === ARIA_MARK || !namesAll)
    const total = this.total()
    if (total) this.mark ??= markOfCount(this.options, total)
    return option => {
      const tick = tickOf(option)
      if (tick !== undefined) return tick
      if (trustsAria && option.row.ariaSelected) return option.row.ariaSelected === 'true'
      if (total !== undefined && (total === 0 || this.mark)) return total > 0 && traitsOf(option).has(this.mark ?? '')
      if (total === this.options.length && total === this.labels.size) return true
      if (values.some(value => showsOption(value, option, this.options))) return true
      const isInField = !!field && !this.hasSearched && field.value === option.label
      return (isInField ? MARKS : marks).some(isMarked => isMarked(option))
    }
  }
}

/** A class that every option has says nothing. @param {typeof MARKS} marks @param {Option[]} options */
const telling = (marks, options) =>
  marks.filter(mark => mark === ARIA_MARK || options.length < 2 || !options.every(mark))

/** @param {string} value @param {Option} option @param {Option[]} all */
const showsOption = (value, { label, title }, all) =>
  value === label || (value === title && all.filter(other => other.title === title).length === 1)

/** Whether the element shows its options with no need to open it. @param {Element} control @param {string[]} names */
function holdsOptions(control, names) {
  if (is(control, OPENER) || isTextControl(control)) return false
  const own = optionsIn(control).filter(({ row }) => row !== control && encloses(control, row))
  if (own.length > 0 && (is(control, LIST) || own[0].hasRole)) return true
  // Tags in a field are rows too, but lie side by side, are no buttons and all look the same.
  const isStacked = own.every(({ row }, index) => !index || boxOf(row).top >= boxOf(own[index - 1].row).bottom - 1)
  const isSegmented = own.length > 2 && own.some(option => standOut([option], own))
  const areAlike = own.every(
    ({ row }) =>
      is(row, 'button, a') ||
      (own.length > 2 && isPressable(row) && !is(control, '[tabindex]') && !hasBorder(control)) ||
      ((isStacked || isSegmented) && row.localName === own[0].row.localName),
  )
  return own.length > 1 && areAlike && names.some(name => optionsNamed(own, name).length > 0)
}

/** @type {ListState | undefined} */
let current

/** @param {Element} control @param {string[]} names */
export const beginList = (control, names) => (current = new ListState(control, names))

export function currentList() {
  if (!current) throw blocked('detached')
  return current
}
