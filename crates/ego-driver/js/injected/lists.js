// Tells what kind of list an element is, and picks the options of a native one.

import { centreOf, checkNotBehindModal } from './click-point.js'
import { TEXT_FIELD, controlFor, isDisabled } from './controls.js'
import { announceChange, closestDeep, collapse, is, queryDeep, selfAndAncestors } from './dom.js'
import { hold } from './handles.js'
import { beginList } from './list-state.js'
import { OPENER, controlOf } from './list-widget.js'
import { sendMessage } from './messages.js'
import { blocked, unsuitable } from './refusal.js'
import { watchValue } from './reported.js'
import { boxOf, isClippedAway, isShown } from './shown.js'
import { watchChanges } from './stillness.js'
import { selfOrSuccessor } from './successors.js'
import { nextTask } from './timers.js'
import { isRendered } from './visibility.js'
/** @import { ListKind, MatchBy, PrepareSelect } from './protocol.js' */

const MAX_LABELS_SHOWN = 30

/** @param {Element} element @param {PrepareSelect} args @returns {Promise<ListKind>} */
export async function prepareSelect(element, args) {
  const { wanted, by, bypassWidget } = args
  const native = nativeListOf(element)
  const standIn = native && !bypassWidget && !isInReach(native) ? standInFor(native) : undefined
  if (native && !standIn) return selectNative(native, args)
  if (native && isDisabled(native)) throw blocked('disabled')
  if (native && wanted.length !== 1 && !native.multiple) throw takesOne(wanted)
  const field = controlFor(element, 'input[list]')
  if (field instanceof HTMLInputElement && field.list) {
    if (wanted.length !== 1) throw takesOne(wanted)
    return {
      kind: 'suggestions',
      field: hold([field]),
      value: nativeOption([...field.list.options], wanted[0], by[0]).value,
    }
  }
  const control = controlOf(standIn ?? element)
  if (isDisabled(control)) throw blocked('disabled')
  // A dialog that is only beginning to fade in would pass for the list's popup.
  if (
    !selfAndAncestors(control)
      .slice(0, 5)
      .some(each => !is(each, 'html, body') && isShown(each))
  )
    throw blocked('hidden')
  // The widget shows labels, and may get its options only as it is searched.
  const options = [...(native?.options ?? [])]
  if (!native && by.includes('index')) throw unsuitable('is a custom list, whose options have no index. Give a label.')
  const known = wanted.map((name, at) =>
    by[at] === 'index' ? nativeOption(options, name, 'index') : optionsNamed(options, name, by[at])[0],
  )
  const names = wanted.map((name, at) => (by[at] !== 'label' && known[at]?.label) || name)
  const { widget } = beginList(
    control,
    wanted.map((name, at) => (by[at] === 'index' ? names[at] : name)),
  )
  if (!isRendered(widget.frame)) throw blocked('hidden')
  return { kind: 'custom', names, values: wanted.map((name, at) => known[at]?.value ?? name), hidesNative: !!native }
}

/** @param {string[]} wanted */
const takesOne = wanted => unsuitable(`takes one option, not ${wanted.length}.`)

/** @param {Element} element */
function nativeListOf(element) {
  const list = controlFor(element, 'select') ?? closestDeep(element, 'select')
  if (!(list instanceof HTMLSelectElement)) return undefined
  // A widget that holds a hidden list is worked as a widget.
  const isInWidget = list !== element && element.contains(list) && !is(element, 'label') && !isInReach(list)
  return isInWidget && !standInFor(list) ? undefined : list
}

/** A transparent list that lies over its drawing is in reach. @param {HTMLSelectElement} list */
const isInReach = list =>
  isRendered(list) &&
  boxOf(list).width > 3 &&
  !isClippedAway(list) &&
  !((list.ariaHidden === 'true' || list.hidden) && list.tabIndex < 0)

/** The widget that a script has drawn beside or around a list that it hid. @param {HTMLSelectElement} list */
function standInFor(list) {
  const chosen = collapse(list.selectedOptions[0]?.label ?? '')
  const isWidget = (/** @type {Element} */ box) =>
    is(box, OPENER) ||
    queryDeep(box, OPENER).length > 0 ||
    (chosen ? collapse(box.textContent ?? '').includes(chosen) : !!box.querySelector(TEXT_FIELD))
  const beside = [list.nextElementSibling, list.previousElementSibling, list.parentElement?.previousElementSibling]
  const candidates = beside.filter(box => !!box).filter(box => isShown(box) && !is(box, 'label, select'))
  return closestDeep(list, OPENER) ?? candidates.slice(0, 2).find(box => isWidget(box) && !box.querySelector('select'))
}

/** @param {HTMLOptionElement[]} all @param {string} name @param {MatchBy} by */
function optionsNamed(all, name, by) {
  if (by === 'index') return all.filter((_, index) => index === Number(name))
  const withValue = by === 'label' ? [] : all.filter(option => option.value === name)
  return withValue.length || by === 'value'
    ? withValue
    : all.filter(option => collapse(option.label) === collapse(name))
}

/** The one option with this value, label or index. @param {HTMLOptionElement[]} all @param {string} name @param {MatchBy} by */
function nativeOption(all, name, by) {
  const matches = optionsNamed(all, name, by)
  const usable = matches.filter(option => !is(option, ':disabled') && !option.hidden)
  const quoted = by === 'index' ? `index ${name}` : JSON.stringify(name)
  if (new Set(usable.map(option => option.value)).size > 1) {
    const values = usable.map(option => {
      const group = option.closest('optgroup')?.label
      return JSON.stringify(option.value) + (group ? ` in ${collapse(group)}` : '')
    })
    throw unsuitable(`has ${usable.length} options named ${quoted}. Give a value: ${values.join(', ')}.`)
  }
  if (usable.length) return usable[0]
  if (matches.length) throw blocked('noOption', `${quoted} is disabled.`)
  const labels = all.slice(0, MAX_LABELS_SHOWN).map(option => JSON.stringify(collapse(option.label || option.value)))
  throw blocked('noOption', `${quoted}. It has ${labels.join(', ')}${all.length > MAX_LABELS_SHOWN ? ', …' : ''}.`)
}

/** @param {HTMLSelectElement} list @param {PrepareSelect} args @returns {Promise<ListKind>} */
async function selectNative(list, { wanted, by, mayClear }) {
  const hasDrawingBeside = [...(list.parentElement?.querySelectorAll(':scope > *') ?? [])].some(isRendered)
  if (!isRendered(list) && !hasDrawingBeside) throw blocked('hidden')
  if (isDisabled(list)) throw blocked('disabled')
  if ((wanted.length > 1 || !(wanted.length || mayClear)) && !list.multiple) throw takesOne(wanted)
  const all = [...list.options]
  const chosen = wanted.map((name, at) => nativeOption(all, name, by[at]))
  if (isRendered(list)) {
    checkNotBehindModal(list, centreOf(list, { scroll: true }))
    list.focus()
  }
  watchChanges(list)
  for (const option of all) option.selected = chosen.includes(option)
  if (!chosen.length) list.selectedIndex = -1
  const { values } = selectedIn(list)
  sendMessage({ chosen: values })
  announceChange(list)
  await nextTask()
  return { kind: 'native', list: hold([list]), values, selected: readSelected(list) }
}

/** Also has the driver told if the page changes the choice later. @param {Element} list */
export function readSelected(list) {
  const read = () => (selfOrSuccessor(list).isConnected ? selectedIn(list).labels.join(', ') : undefined)
  watchValue(list, { was: read() ?? '', read, scope: () => selfOrSuccessor(list) })
  return selectedIn(list)
}

/** @param {Element} list */
function selectedIn(list) {
  const selected = [...selfOrSuccessor(/** @type {HTMLSelectElement} */ (list)).selectedOptions]
  return { labels: selected.map(option => collapse(option.label)), values: selected.map(option => option.value) }
}
