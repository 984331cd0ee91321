// Checkboxes, radio buttons and switches.

import { controlFor, isPresented } from './controls.js'
import { closestDeep, is } from './dom.js'
import { hold } from './handles.js'
import { unsuitable } from './refusal.js'

const CHECKABLE =
  'input:is([type=checkbox], [type=radio]), [aria-checked], [aria-pressed], [role=checkbox], [role=switch], [role=radio]'

/** @param {Element} element */
export function readChecked(element) {
  const box = controlFor(element, CHECKABLE) ?? closestDeep(element, CHECKABLE)
  if (!box) throw unsuitable('is not a checkbox, radio button or switch, and does not hold exactly one. Use click.')
  const native = box instanceof HTMLInputElement
  const state = native
    ? box.indeterminate
      ? 'mixed'
      : String(box.checked)
    : (box.ariaChecked ?? box.ariaPressed ?? 'false')
  return {
    handle: hold([isPresented(box) ? box : element]),
    checked: state === 'mixed' ? null : state === 'true',
    radio: is(box, '[type=radio], [role=radio]'),
  }
}
