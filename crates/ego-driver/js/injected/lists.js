// Native and custom lists of options.

import { centreOf, checkNotBehindModal } from './click-point.js'
import { TEXT_FIELD, controlFor, isDisabled, isTextControl } from './controls.js'
import { closestDeep, collapse, encloses, is, queryDeep, scopesIn, selfAndAncestors, textOf } from './dom.js'
import { announceChange } from './fields.js'
import { heldElement, hold } from './handles.js'
import { sendMessage } from './messages.js'
import { blocked, unsuitable } from './refusal.js'
import { watchChanges } from './stillness.js'
import { nextTask } from './timers.js'
import { isRendered } from './visibility.js'
/** @import { ReadOption, SelectNative } from './protocol.js' */

/** Picks options of a native list. Gives null for any other widget. @param {Element} element @param {SelectNative} args */
export async function selectNative(element, { wanted }) {
  const list = controlFor(element, 'select') ?? closestDeep(element, 'select')
  if (!(list instanceof HTMLSelectElement) || (list !== element && !isRendered(list))) return null
  // A widget that stands in for a hidden list lies beside it.
  if (
    !isRendered(list) &&
    !(
      list.parentElement &&
      isRendered(list.parentElement) &&
      [...list.parentElement.querySelectorAll(':scope > *')].some(isRendered)
    )
  )
    throw blocked('hidden')
  if (isDisabled(list)) throw blocked('disabled')
  if (wanted.length !== 1 && !list.multiple) throw unsuitable(`takes one option, not ${wanted.length}.`)
  const all = [...list.options]
  const chosen = wanted.map(want => {
    const named = [
      all.filter(option => option.value === want),
      all.filter(option => collapse(option.label) === collapse(want)),
    ]
    const matches = named.find(some => some.length) ?? []
    const usable = matches.filter(option => !is(option, ':disabled') && !option.hidden)
    if (new Set(usable.map(option => option.value)).size > 1) {
      throw unsuitable(
        `has ${usable.length} options named ${JSON.stringify(want)}. Give a value: ${usable.map(option => JSON.stringify(option.value)).join(', ')}.`,
      )
    }
    if (usable.length) return usable[0]
    const labels =
      all
        .slice(0, 30)
        .map(option => JSON.stringify(collapse(option.label)))
        .join(', ') + (all.length > 30 ? ', …' : '')
    throw blocked(
      'noOption',
      matches.length ? `${JSON.stringify(want)} is disabled.` : `${JSON.stringify(want)}. It has ${labels}.`,
    )
  })
  if (isRendered(list)) {
    checkNotBehindModal(list, centreOf(list, { scroll: true }))
    list.focus()
  }
  watchChanges(list)
  for (const option of all) option.selected = chosen.includes(option)
  const values = chosen.map(option => option.value)
  sendMessage('landed')
  announceChange(list)
  await nextTask()
  const now = [...list.selectedOptions]
  return {
    labels: now.map(option => collapse(option.label)),
    kept: values.every(value => now.some(option => option.value === value)),
  }
}

/** @param {Element} element */
const comboboxOf = element => controlFor(element, '[role=combobox], [aria-haspopup], [aria-expanded]') ?? element

/** A label stands for the widget that it names. @param {Element} element */
export function holdWidget(element) {
  const label = /** @type {HTMLLabelElement | undefined} */ (closestDeep(element, 'label'))
  const id = (label ?? element).getAttribute('id')
  const root = /** @type {Document | ShadowRoot} */ ((label ?? element).getRootNode())
  const named =
    id &&
    comboboxOf(element) === element &&
    !is(element, '[role], [aria-haspopup], [aria-expanded]') &&
    root.querySelector(`:is([role=combobox], [aria-haspopup])[aria-labelledby~="${CSS.escape(id)}"]`)
  return hold([named || label?.control || element])
}

/** What a custom list shows of its state. @param {Element} element */
export function readWidget(element) {
  const combobox = comboboxOf(element)
  const field = controlFor(element, TEXT_FIELD)
  const texts = []
  // The chosen option shows in the widget, or in a chip beside its field.
  const frame = isTextControl(element)
    ? (selfAndAncestors(element)
        .slice(1, 4)
        .findLast(each => each.querySelectorAll(TEXT_FIELD).length <= 1 && !is(each, 'html, body, form')) ?? element)
    : element
  for (const scope of scopesIn(frame)) {
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT)
    while (walker.nextNode()) {
      const parent = walker.currentNode.parentElement
      if (parent && isRendered(parent) && !closestDeep(parent, '[role=option], [role^=menuitem]'))
        texts.push(collapse(walker.currentNode.textContent ?? ''))
    }
  }
  const typable = !!field && isTextControl(field) && !field.readOnly && isRendered(field)
  if (field && isTextControl(field)) texts.push(collapse(field.value))
  const lists = listsOf(element)
  // Some widgets forget to take `aria-expanded` back.
  const expanded = combobox.ariaExpanded === 'true' && (lists.length === 1 || lists.slice(1).some(isRendered))
  return {
    open: expanded || is(element, '[role=listbox], [role=radiogroup], [role=menu], [role=tree]'),
    expanded,
    namesList: lists.some(
      list => is(list, '[role=listbox]') || list.querySelector('[role=option], [role=radio], [role^=menuitem]'),
    ),
    multiple: lists.some(
      list =>
        is(list, '[aria-multiselectable=true], .multiple') || queryDeep(list, '[aria-multiselectable=true]').length,
    ),
    typable,
    texts,
  }
}

/** Where a widget's options may lie: in it, or where ARIA points. @param {Element} element */
function listsOf(element) {
  const combobox = comboboxOf(element)
  const root = /** @type {Document | ShadowRoot} */ (combobox.getRootNode())
  const ids = `${combobox.getAttribute('aria-controls')} ${combobox.getAttribute('aria-owns')}`.split(' ')
  return [element, ...ids.flatMap(id => root.getElementById(id) ?? [])]
}

/** `text` is given for an element with no option's role, which must then say just that. @param {Element} option @param {ReadOption} args */
export const readOption = (option, { widget, text }) => ({
  isOption:
    text === null ||
    (textOf(option) === text &&
      !isTextControl(option) &&
      !closestDeep(option, '[role=option], [role=status], [aria-live]')),
  belongs:
    listsOf(heldElement(widget)).some(list => encloses(list, option)) &&
    (text === null || !!closestDeep(option, '[role=listbox], [role=menu]')),
  ticked: selfAndAncestors(option)
    .slice(0, 3)
    .some(each => each.ariaChecked === 'true' || is(each, '.checked')),
  disabled: isDisabled(option) || is(option, '.disabled'),
})

/** @param {Element} option */
export const isChosen = option =>
  selfAndAncestors(option)
    .slice(0, 3)
    .some(
      each =>
        each.ariaSelected === 'true' || each.ariaChecked === 'true' || is(each, 'input:checked, .checked, .selected'),
    )
