// The usual case of `loc=role:`, without a capture: the name stands once in the page, and plainly names such a control.
// Whatever this finds, a capture would find too. tests/scripts/words-agreement.js holds the two equal.

import { closestDeep, collapse, encloses, is, queryDeep } from './dom.js'
import { matchAriaLabel, matchWords } from './text-selector.js'
import { isPlainlyVisible } from './visibility.js'

/** @type {Record<string, string | undefined>} */
const NAMED_BY_CONTENT = {
  button: 'button:not([role]), [role=button]',
  link: 'a[href]:not([role]), [role=link]',
  menuitem: '[role=menuitem]',
  tab: '[role=tab]',
}
/** @type {Record<string, string | undefined>} */
const NAMED_BY_LABEL = {
  checkbox: 'input[type=checkbox]:not([role], [switch])',
  combobox: 'select:not([role], [multiple], [size])',
  radio: 'input[type=radio]:not([role])',
  textbox:
    ':is(textarea, input:is(:not([type]), [type=text], [type=email], [type=tel], [type=url])):not([role], [list])',
}
/** What can add to a name, or replace it, without being in the text. */
const OTHER_NAMES = '[aria-label], [aria-labelledby], [aria-hidden=true]:not(svg), [alt], [title]'

/** The one element with this role and name. Nothing, wherever a capture must decide. @param {string} role @param {string} name */
export function matchRole(role, name) {
  const [byContent, byLabel] = [NAMED_BY_CONTENT[role], NAMED_BY_LABEL[role]]
  const selector = byContent ?? byLabel
  if (typeof selector !== 'string') return []
  const [words] = matchWords('clickText', name)
  const namer = words ? closestDeep(words, byContent ?? 'label') : matchAriaLabel(name)
  if (!namer || (words && !spells(namer, name))) return []
  const control = namer instanceof HTMLLabelElement && namer.control?.matches(selector) ? namer.control : namer
  if (!is(control, selector) || is(control, '[aria-labelledby]') || !isPlainlyVisible(control)) return []
  const labels = /** @type {HTMLInputElement} */ (control).labels?.length ?? 0
  if (words && (is(control, '[aria-label]') || labels !== (namer === control ? 0 : 1))) return []
  const borrowsName = (/** @type {Element} */ other) =>
    other.ariaLabelledByElements?.some(label => encloses(label, namer) || encloses(namer, label))
  return queryDeep(document, '[aria-labelledby]').some(borrowsName) ? [] : [control]
}

/** @param {Element} element @param {string} name */
const spells = (element, name) => collapse(element.textContent ?? '') === name && !element.querySelector(OTHER_NAMES)
