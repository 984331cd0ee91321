// Which elements and words are painted now. A popup is found by comparing this before and after it opens.

import { collapse, flatChildren, is, rangeOver, selfAndAncestors, shadowOf } from './dom.js'
import { SCREEN_READER_BOX_SIZE, isPainted } from './visibility.js'

/** Texts further apart than this on one line are separate phrases. */
const PHRASE_GAP = 3
/** The sign on a button that removes something. */
export const CROSS = /^\s*[×✕✖⨯]\s*$/
/** The sign on something that is chosen. */
export const TICK = /[✓✔☑✅]\uFE0F?/u

/** @typedef {{node: Text, parent: Element}} ShownText */
/** @typedef {{text: string, element: Element, box: DOMRect}} Phrase */

/** @param {Element} element */
export const boxOf = element => Element.prototype.getBoundingClientRect.call(element)

/** @param {DOMRect} box */
const isCollapsed = ({ width, height }) => Math.min(width, height) <= SCREEN_READER_BOX_SIZE

/** @param {Element} element @param {CSSStyleDeclaration} style */
function clipsAllAway(element, style) {
  if (style.display === 'contents' || is(element, 'html, body')) return false
  const box = boxOf(element)
  const isOffPage = style.position === 'absolute' && Math.min(box.right + scrollX, box.bottom + scrollY) < -2000
  const isCutOut = /^rect\(([01]px,? ?){4}\)/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath)
  return isOffPage || isCutOut || (style.overflow !== 'visible' && isCollapsed(box))
}

/** Whether the element is collapsed or cut away, by itself or by a box around it. @param {Element} element */
export function isClippedAway(element) {
  for (const each of selfAndAncestors(element)) {
    const style = getComputedStyle(each)
    if (clipsAllAway(each, style)) return true
    if (style.position === 'fixed') break
  }
  return false
}

/** The best guess at "visible" for an element with a box. tests/it/definitions.rs holds it to the snapshot's. @param {Element} element */
export const isShown = element => isPainted(element) && !isCollapsed(boxOf(element)) && !isClippedAway(element)

/** The painted elements and texts of a subtree, in order. Being scrolled out of view hides nothing. @param {Element} root */
export function shownIn(root) {
  /** @type {{elements: Element[], texts: ShownText[]}} */
  const shown = { elements: [], texts: [] }
  /** @param {Element} element @param {boolean} clipped */
  const visit = (element, clipped) => {
    const style = getComputedStyle(element)
    const hasOpaqueBox = Element.prototype.checkVisibility.call(element, { opacityProperty: true })
    if (!hasOpaqueBox && style.display !== 'contents') return
    clipped = (clipped && style.position !== 'fixed') || clipsAllAway(element, style)
    const shows = !clipped && style.visibility === 'visible'
    if (shows && !isCollapsed(boxOf(element))) shown.elements.push(element)
    // An icon font draws a word as a picture.
    if (
      is(element, 'select, textarea, svg') ||
      (!element.childElementCount && /^[^,]*(icons|symbols)/i.test(style.fontFamily))
    )
      return
    for (const node of shadowOf(element)?.childNodes ?? flatChildren(element)) {
      if (node instanceof Element) visit(node, clipped)
      else if (shows && node instanceof Text && node.data.trim() && (hasOpaqueBox || hasRoom(node)))
        shown.texts.push({ node, parent: element })
    }
  }
  if (root.isConnected) visit(root, isClippedAway(root))
  return shown
}

/** For a text whose parent has no box of its own, such as a slot. @param {Text} node */
function hasRoom(node) {
  const around = selfAndAncestors(node.assignedSlot ?? node.parentElement)
  const drawn = around.find(each => getComputedStyle(each).display !== 'contents')
  return rangeOver(node).getClientRects().length > 0 && !!drawn?.checkVisibility({ opacityProperty: true })
}

/** Joins texts that read as one, as the marked and unmarked parts of a search result do. @param {ShownText[]} texts */
export function phrasesOf(texts) {
  /** @type {(Phrase & {end: DOMRect, last: Text})[]} */
  const phrases = []
  for (const { node, parent } of texts) {
    const rects = [...rangeOver(node).getClientRects()]
    if (!rects.length) continue
    const [start, end] = [rects[0], rects[rects.length - 1]]
    const open = phrases.at(-1)
    const spacing = open && spacingBetween(open, node, parent, start)
    if (open && spacing !== undefined) {
      const around = selfAndAncestors(parent)
      const element = selfAndAncestors(open.element).find(each => around.includes(each)) ?? parent
      Object.assign(open, { text: open.text + spacing + node.data, element, end, last: node })
    } else phrases.push({ text: node.data, element: parent, box: start, end, last: node })
  }
  return phrases.map(({ text, element, box }) => ({ text: collapse(text), element, box }))
}

/**
 * What stands between a phrase and a text that goes on with it. Nothing, if the text begins another phrase.
 * @param {{element: Element, end: DOMRect, last: Text}} phrase @param {Text} node @param {Element} parent @param {DOMRect} start
 */
function spacingBetween({ element, end, last }, node, parent, start) {
  if (CROSS.test(node.data) || CROSS.test(last.data)) return undefined
  const blockOf = (/** @type {Element} */ inner) =>
    selfAndAncestors(inner).find(each => !/^(inline|contents)$/.test(getComputedStyle(each).display))
  const isOnSameLine = start.top < end.bottom - end.height / 2 && start.bottom > end.top + end.height / 2
  const gap = Math.min(Math.abs(start.left - end.right), Math.abs(end.left - start.right))
  if (isOnSameLine && gap <= PHRASE_GAP) return ''
  if (blockOf(element) !== blockOf(parent)) return undefined
  const between = document.createRange()
  between.setStartAfter(last)
  between.setEndBefore(node)
  const isSpaced = /\s/.test(last.data.slice(-1) + between.toString() + node.data[0])
  return isSpaced && (!isOnSameLine || gap < end.height / 2) ? ' ' : undefined
}

/** @param {string} text */
export const hasWords = text => /[\p{L}\p{N}]/u.test(text)

/** Whether the middle of one box lies in another. @param {DOMRect} inner @param {DOMRect} outer */
export function liesWithin(inner, outer) {
  const [x, y] = [inner.x + inner.width / 2, inner.y + inner.height / 2]
  return x >= outer.left && x <= outer.right && y >= outer.top && y <= outer.bottom
}

/** @param {Element} element */
export function hasBackground(element) {
  const { backgroundColor, backgroundImage } = getComputedStyle(element)
  return backgroundImage !== 'none' || !/^rgba\(.*, 0\)$/.test(backgroundColor)
}

/** @param {Element} element */
export const hasBorder = element => parseFloat(getComputedStyle(element).borderBottomWidth) > 0

/** The element's own words, without those of its children. @param {Element} element */
export const ownTextOf = element =>
  collapse([...flatChildren(element)].map(node => (node instanceof Text ? node.data : '')).join(''))
