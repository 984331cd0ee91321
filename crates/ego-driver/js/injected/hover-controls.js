// Finds the controls that a style sheet shows only under the pointer. A capture cannot tell them from any hidden ones.

import { flatParent, is } from './dom.js'
import { isPainted } from './visibility.js'
/** @import { GiveSheet } from './protocol.js' */

const MAX_CONTROLS = 60
const CONTROLS =
  'a[href], button, input[type=checkbox], [role=button], [role=link], [role=checkbox], [role=menuitem], [onclick]'
const HOVER = /(?<!\\):hover\b/g
const NOT_HOVER = ':not(:hover)'

/** @typedef {'display' | 'visibility' | 'opacity'} Property */
/** @typedef {{selector: string, properties: Property[]}} HoverRule */

/** For each property, whether a value of it hides an element. @type {Record<Property, (value: string) => boolean>} */
const HIDES = {
  display: value => value === 'none',
  visibility: value => value === 'hidden',
  opacity: value => Number(value) < 0.05,
}
const PROPERTIES = /** @type {Property[]} */ (Object.keys(HIDES))

/** Reading a large sheet takes milliseconds, so each is read once. @type {WeakMap<CSSStyleSheet, {length: number, rules: HoverRule[]}>} */
const readSheets = new WeakMap()

/** A sheet from another origin cannot be read from here, so the driver gives its text. @type {Map<string, HoverRule[]>} */
const foreignSheets = new Map()
/** @type {Set<string>} */
const unreadSheets = new Set()

export const countUnreadSheets = () => unreadSheets.size

/** Each is asked for once. */
export function takeUnreadSheets() {
  const urls = [...unreadSheets]
  for (const url of urls) foreignSheets.set(url, [])
  unreadSheets.clear()
  return urls
}

/** @param {GiveSheet} args */
export function giveSheet({ url, text }) {
  const copy = new CSSStyleSheet()
  copy.replaceSync(text)
  foreignSheets.set(url, collect(copy.cssRules, ''))
}

/** @param {CSSStyleSheet} sheet @returns {HoverRule[]} */
function hoverRulesOf(sheet) {
  let all
  try {
    all = sheet.cssRules
  } catch {
    const url = sheet.href ?? ''
    if (!foreignSheets.has(url)) unreadSheets.add(url)
    return foreignSheets.get(url) ?? []
  }
  if (readSheets.get(sheet)?.length !== all.length)
    readSheets.set(sheet, { length: all.length, rules: collect(all, '') })
  return readSheets.get(sheet)?.rules ?? []
}

/** @param {CSSRuleList} list @param {string} outer The selector of the rule that these are nested in. @returns {HoverRule[]} */
function collect(list, outer) {
  const found = []
  for (let index = 0; index < list.length; index++) {
    const rule = /** @type {CSSRule & Partial<CSSStyleRule & CSSImportRule>} */ (list[index])
    if (rule.styleSheet) found.push(...hoverRulesOf(rule.styleSheet))
    const own = rule.selectorText
    const selector = own && outer ? own.replaceAll(/(?<!\\)&/g, () => `:is(${outer})`) : (own ?? outer)
    if (selector.includes(':hover') && rule.style) found.push(...asHoverRule(selector, rule.style))
    const nested = rule.cssRules?.length ? collect(rule.cssRules, selector) : []
    if (nested.length && (!(rule instanceof CSSMediaRule) || matchMedia(rule.conditionText).matches))
      found.push(...nested)
  }
  return found
}

/** The rule as if the pointer were everywhere, if it shows something. @param {string} selector @param {CSSStyleDeclaration} style */
function asHoverRule(selector, style) {
  const hidesOtherwise = selector.includes(NOT_HOVER)
  const properties = PROPERTIES.filter(name => style[name] && HIDES[name](style[name]) === hidesOtherwise)
  return properties.length
    ? [{ selector: selector.replaceAll(NOT_HOVER, ':is(*)').replace(HOVER, ':is(*)'), properties }]
    : []
}

/** @param {Element} element */
function hidingProperties(element) {
  const style = getComputedStyle(element)
  return PROPERTIES.filter(name => HIDES[name](style[name]))
}

/** The hidden elements in a visible parent that hovering would show. @param {Document | ShadowRoot} scope */
function revealedIn(scope) {
  /** @type {Map<Element, Property[]>} */
  const overridden = new Map()
  const sheets = [...scope.styleSheets, ...scope.adoptedStyleSheets].filter(sheet => !sheet.disabled)
  for (const { selector, properties } of sheets.flatMap(hoverRulesOf)) {
    // A selector that names a namespace is valid only in its sheet.
    for (const element of CSS.supports(`selector(:is(${selector}))`) ? scope.querySelectorAll(selector) : []) {
      if (isPainted(element) || !isPainted(flatParent(element))) continue
      const inline = /** @type {HTMLElement} */ (element).style
      overridden.set(element, [...(overridden.get(element) ?? []), ...properties.filter(name => !inline?.[name])])
    }
  }
  const wouldShow = (/** @type {[Element, Property[]]} */ [element, properties]) =>
    hidingProperties(element).every(name => properties.includes(name))
  return [...overridden].filter(wouldShow).map(([element]) => element)
}

/** @param {Element} element @returns {Element[]} */
function controlsIn(element) {
  // A heading's link to itself is of no use.
  if (is(element, 'a[href^="#"]:not([href="#"], [href^="#/"])')) return []
  if (is(element, CONTROLS)) return [element]
  const inner = [...Element.prototype.querySelectorAll.call(element, ':scope > *')]
    .filter(child => getComputedStyle(child).display !== 'none')
    .flatMap(controlsIn)
  const hasPointer = (/** @type {Element | null} */ each) => !!each && getComputedStyle(each).cursor === 'pointer'
  return !inner.length && hasPointer(element) && !hasPointer(flatParent(element)) ? [element] : inner
}

/** Where the agent last looked for a control in vain. @type {WeakRef<Element> | undefined} */
let preferred

/** @param {Element} element */
export function preferHoverControls(element) {
  preferred = new WeakRef(element)
}

/** Those in the smallest box around the preferred element that has any. @param {Element[]} revealed */
function nearPreferred(revealed) {
  for (let box = preferred?.deref() ?? null; box; box = flatParent(box)) {
    const inside = revealed.filter(element => box?.contains(element))
    if (inside.length) return inside.length <= MAX_CONTROLS / 4 ? inside : []
  }
  return []
}

/** Those that were asked for come first, and then those on screen. @param {Node[]} scopes The document and its shadow roots. */
export function hoverControls(scopes) {
  const revealed = scopes.flatMap(scope =>
    scope instanceof Document || scope instanceof ShadowRoot ? revealedIn(scope) : [],
  )
  const isOnScreen = (/** @type {Element} */ element) => {
    const box = flatParent(element)?.getBoundingClientRect()
    return !!box && box.bottom > 0 && box.top < innerHeight
  }
  const controls = new Set()
  for (const element of [...nearPreferred(revealed), ...revealed.filter(isOnScreen), ...revealed]) {
    if (controls.size >= MAX_CONTROLS) break
    for (const control of controlsIn(element).slice(0, MAX_CONTROLS / 4)) controls.add(control)
  }
  return /** @type {Element[]} */ ([...controls])
}
