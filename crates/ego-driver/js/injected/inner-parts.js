// What lies inside a click's target, or over it: its words, other controls, and parts of its own widget.

import { CONTROLS, TEXT_FIELD } from './controls.js'
import { closestDeep, collapse, encloses, is, queryDeep, rangeOver, selfAndAncestors, shadowOf } from './dom.js'
import { boxOf, hasBackground, hasWords, shownIn } from './shown.js'

const ROLES = 'option menuitem menuitemcheckbox menuitemradio treeitem tab radio combobox textbox slider'.split(' ')
const INTERACTIVE = `${CONTROLS}, ${ROLES.map(role => `[role=${role}]`)}, [onclick], [tabindex]:not([tabindex="-1"], td, [role=gridcell]), iframe`
const FIELD = `${TEXT_FIELD}, [role=combobox]`

/** A target with more elements than this is a region, and has no words that name it. */
const MAX_NAMED_SIZE = 2000
const TALLEST_FIELD = 150

/** @param {Element} element */
const areaOf = element => boxOf(element).width * boxOf(element).height

/** @param {Element} element */
const textsOf = element => (element.querySelectorAll('*').length > MAX_NAMED_SIZE ? [] : shownIn(element).texts)

/** The control inside the target that would take a click here. One that only draws the target is none. @param {Element} target @param {Element} hit */
export function innerControlAt(target, hit) {
  const line = selfAndAncestors(hit)
  const controls = line.slice(0, Math.max(line.indexOf(target), 0)).filter(each => is(each, INTERACTIVE))
  const texts = controls.length ? textsOf(target) : []
  const drawsTarget = (/** @type {Element} */ control) =>
    (texts.length > 0 && texts.every(({ parent }) => encloses(control, parent))) ||
    (!!shadowOf(target) && !target.contains(control) && areaOf(control) * 2 >= areaOf(target))
  return controls.find(control => !drawsTarget(control))
}

/** Whether the hit is the target, most of it, or all that it says. @param {Element} target @param {Element} hit */
export const isBodyOf = (target, hit) =>
  hit === target ||
  !encloses(target, hit) ||
  areaOf(hit) * 2 >= areaOf(target) ||
  textsOf(target).every(({ parent }) => encloses(hit, parent))

/** The target's first words that belong to no control inside it. @param {Element} target */
export function firstWordsOf(target) {
  const isOwn = (/** @type {Element} */ parent) => {
    const control = closestDeep(parent, INTERACTIVE)
    return !control || encloses(control, target)
  }
  const first = textsOf(target).find(({ node, parent }) => hasWords(node.data) && isOwn(parent))
  return first && rangeOver(first.node)
}

/** @param {string} text */
const fold = text => text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[‐-―]/g, '-')

/** Where the element says these words, if it says others too. @param {Element} element @param {string} words */
export function rangeOfWords(element, words) {
  if (is(element, CONTROLS) || collapse(element.textContent ?? '').length <= collapse(words).length) return undefined
  const nodes = textsOf(element).map(({ node }) => node)
  const text = fold(nodes.map(node => node.data).join(''))
  const parts = fold(collapse(words)).split(' ')
  const source = parts.map(part => part.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('\\s*')
  const whole = `(?<![\\p{L}\\p{N}])${source}(?![\\p{L}\\p{N}])`
  const patterns = [new RegExp(whole, 'u'), new RegExp(whole, 'iu'), new RegExp(source, 'iu')]
  const match = patterns.map(pattern => pattern.exec(text)).find(Boolean)
  if (!match?.[0]) return undefined
  /** @param {number} offset @returns {[Text, number]} */
  const place = offset => {
    let index = 0
    while (offset >= nodes[index].length) offset -= nodes[index++].length
    return [nodes[index], offset]
  }
  const range = document.createRange()
  const [last, lastOffset] = place(match.index + match[0].length - 1)
  range.setStart(...place(match.index))
  range.setEnd(last, lastOffset + 1)
  return range.getClientRects().length ? range : undefined
}

/**
 * The widget around one field, if the target and the transparent thing over it are both its parts: a placeholder under
 * the input's wrapper, or the input under the value that is drawn for it.
 * @param {Element} target @param {Element} hit
 */
export function sharedWidget(target, hit) {
  const line = selfAndAncestors(hit)
  const widget = line.slice(1, 5).find(each => encloses(each, target))
  if (!widget || encloses(hit, target) || is(widget, 'body, form') || boxOf(widget).height > TALLEST_FIELD) return
  const cover = line.slice(0, line.indexOf(widget))
  const [field, second] = queryDeep(widget, FIELD).filter(each => each.checkVisibility() && !each.querySelector(FIELD))
  if (!field || second || cover.some(each => each !== field && (hasBackground(each) || is(each, 'a, button')))) return
  const isOverCaption = cover.some(each => encloses(each, field)) && !closestDeep(target, 'a, button')
  const isListField = is(field, '[role=combobox], [readonly], [aria-haspopup]') && encloses(target, field)
  return isOverCaption || isListField ? widget : undefined
}
