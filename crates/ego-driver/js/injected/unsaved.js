// Whether a document holds something that loading it again would not bring back.

import { scopesIn } from './dom.js'

const EDIT_EVENTS = ['beforeinput', 'input', 'change', 'paste', 'drop']
/** Widgets that keep a choice or a drawing in their own script, and send no input event. */
const CUSTOM_CONTROLS = `canvas, [aria-checked], [aria-pressed], [aria-valuenow], [draggable=true],
  [role=option], [role=checkbox], [role=radio], [role=switch], [role=slider], [role=combobox]`

let wasEdited = false

export function trackUnsavedInput() {
  for (const type of EDIT_EVENTS) addEventListener(type, () => (wasEdited = true), true)
  /** @param {Event} event */
  const onUse = event => {
    wasEdited ||= event.composedPath().some(node => node instanceof Element && node.matches(CUSTOM_CONTROLS))
  }
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, onUse, true)
}

/** @param {{compareFields: boolean}} options */
export function hasUnsavedState({ compareFields }) {
  const hasNoAddress = window === top && /^(about|blob):/.test(location.href)
  if (wasEdited || hasSessionStorage() || (hasNoAddress && document.body?.hasChildNodes())) return true
  const fieldsIn = (/** @type {ParentNode} */ scope) => [...scope.querySelectorAll('input, textarea, select')]
  return compareFields && scopesIn(document).flatMap(fieldsIn).some(differsFromDefault)
}

function hasSessionStorage() {
  try {
    return sessionStorage.length > 0
  } catch {
    // A sandboxed document has none.
    return false
  }
}

/** @param {Element} field */
function differsFromDefault(field) {
  if (field instanceof HTMLSelectElement) {
    const isImplied = (/** @type {HTMLOptionElement} */ option) => !field.multiple && option.index === 0
    return [...field.options].some(
      option => option.selected !== option.defaultSelected && !(option.selected && isImplied(option)),
    )
  }
  const { value, defaultValue, checked, defaultChecked } = /** @type {HTMLInputElement} */ (field)
  return field.matches('[type=checkbox], [type=radio]') ? checked !== defaultChecked : value !== defaultValue
}
