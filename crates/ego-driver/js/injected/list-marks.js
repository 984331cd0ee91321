// Which options a list without ARIA shows as chosen. Any class may mean that, so other evidence says which one does.

import { queryDeep } from './dom.js'
import { TICK, hasBackground, isShown } from './shown.js'
/** @import { Option } from './list-options.js' */

const ICON = 'an icon'

/** What may set an option apart in its markup. Styles for `:hover` are in none of these. @param {Option} option */
export function traitsOf({ row }) {
  const parts = [row, ...queryDeep(row, '*').filter(isShown)]
  const hasIcon = TICK.test(row.textContent ?? '') || parts.some(part => /^(svg|img|i)$/.test(part.localName))
  const styles = parts.flatMap(part => [...part.classList, part.getAttribute('style') ?? ''])
  return new Set([...styles, hasIcon ? ICON : ''].filter(Boolean))
}

/** @param {Option} option */
function paintOf({ row }) {
  const { backgroundColor, color, fontWeight, borderBottomColor, boxShadow } = getComputedStyle(row)
  return [backgroundColor, color, fontWeight, borderBottomColor, boxShadow].join()
}

/** Each trait that some of the options have and the rest lack, with those that have it. @param {Option[]} options */
function splitsOf(options) {
  const traits = options.map(traitsOf)
  return [...new Set(traits.flatMap(each => [...each]))]
    .map(trait => ({ trait, holders: options.filter((_, at) => traits[at].has(trait)) }))
    .filter(({ holders }) => holders.length < options.length)
}

/** The trait that just as many options have as the field says are chosen. @param {Option[]} options @param {number} count */
export function markOfCount(options, count) {
  const splits = splitsOf(options).filter(({ holders }) => holders.length === count)
  const isBold = (/** @type {Option} */ { row }) => Number(getComputedStyle(row).fontWeight) >= 600
  const isStressed = (/** @type {Option} */ option) => hasBackground(option.row) || isBold(option)
  const stressed = splits.filter(
    ({ trait, holders }) =>
      trait === ICON || (holders.every(isStressed) && !options.every(option => isStressed(option))),
  )
  const groups = new Set(stressed.map(({ holders }) => holders.map(({ label }) => label).join()))
  return groups.size === 1 ? stressed[0].trait : undefined
}

/** Whether just these options have a trait, and are painted unlike the rest. @param {Option[]} some @param {Option[]} options */
export function standOut(some, options) {
  const isAmong = (/** @type {Option} */ option) => some.some(({ label }) => label === option.label)
  const [own, others] = [options.filter(isAmong), options.filter(option => !isAmong(option))]
  const differs = own.every(option => others.every(other => paintOf(other) !== paintOf(option)))
  const areAlike = new Set(others.map(paintOf)).size === 1
  return splitsOf(options).some(
    ({ trait, holders }) =>
      holders.length === own.length && holders.every(isAmong) && (trait === ICON || (differs && areAlike)),
  )
}
