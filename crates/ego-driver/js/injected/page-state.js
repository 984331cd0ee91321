// Reads the page as a whole, and what a capture does not record of it.

import { focusedElement, is, queryDeep, scopesIn } from './dom.js'
import { countUnreadSheets, hoverControls } from './hover-controls.js'
/** @import { Extract } from './protocol.js' */

export function readPageSize() {
  const { scrollWidth: pw = 0, scrollHeight: ph = 0 } = document.scrollingElement ?? document.documentElement ?? {}
  const size = { w: innerWidth, h: innerHeight, sx: Math.round(scrollX), sy: Math.round(scrollY), pw, ph }
  return { url: location.href, title: document.title, ...size, scale: devicePixelRatio }
}

/** @param {Element} text */
function isUnpainted(text) {
  const { fill, fillOpacity, stroke, strokeOpacity } = getComputedStyle(text)
  const isOff = (/** @type {string} */ paint, /** @type {string} */ opacity) =>
    paint === 'none' || /^rgba\(.*, 0\)$/.test(paint) || Number(opacity) < 0.05
  return isOff(fill, fillOpacity) && isOff(stroke, strokeOpacity)
}

/**
 * The width in CSS pixels, the focus, and four lists, each after its length: invalid fields, mixed checkboxes, controls
 * that appear on hover, and unpainted SVG texts. Last, how many style sheets could not be read.
 */
export function readLiveState() {
  const scopes = scopesIn(document)
  const marked = scopes.flatMap(scope => [
    ...scope.querySelectorAll(':user-invalid, input[type=checkbox]:indeterminate, text, tspan, textPath'),
  ])
  const lists = [':user-invalid', ':indeterminate'].map(state => marked.filter(field => is(field, state)))
  const unpainted = marked.filter(text => text instanceof SVGElement && isUnpainted(text))
  return [
    innerWidth,
    focusedElement(),
    ...[...lists, hoverControls(scopes), unpainted].flatMap(list => [list.length, ...list]),
    countUnreadSheets(),
  ]
}

/** Gives boxes to what `content-visibility: auto` has put off. */
export function layOutDeferred() {
  const { checkVisibility, getBoundingClientRect } = Element.prototype
  const isDeferred = (/** @type {Element} */ element) =>
    !checkVisibility.call(element, { contentVisibilityAuto: true }) && checkVisibility.call(element)
  const deferred = queryDeep(document, '*').filter(isDeferred)
  for (const element of deferred) getBoundingClientRect.call(element)
}

/** @param {Extract} args `text`, `html`, or a selector for the text of its matches. */
export function extract({ what }) {
  const { body, doctype, documentElement } = document
  if (what === 'text') return shownText(body ?? documentElement)
  if (what === 'html')
    return (doctype ? new XMLSerializer().serializeToString(doctype) : '') + documentElement.outerHTML
  const matches = queryDeep(document, what)
  return matches.length ? matches.map(shownText).join('\n') : null
}

/** @param {Element} element */
export const shownText = element => (element instanceof HTMLElement ? element.innerText : element.textContent)
