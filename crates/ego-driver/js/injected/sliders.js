// Sliders that the page draws itself: by ARIA, over a hidden native one, or as a bare thumb.

import { isBareThumb, isPlacedFromBottom, positionOf, soleThumbIn } from './bare-thumbs.js'
import { captionedBy } from './captions.js'
import { checkNotBehindModal, centreOf } from './click-point.js'
import { controlFor, isDisabled } from './controls.js'
import { closestDeep, encloses, focusedElement, is, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { blocked, unsuitable } from './refusal.js'
import { watchValue } from './reported.js'
import { noteNumbers, shownValue, watchNumbersNear } from './slider-readout.js'
import { watchChanges } from './stillness.js'
import { nextFrame, nextTask } from './timers.js'
import { isPlainlyVisible, isRendered } from './visibility.js'
/** @import { ReadSlider, SliderState } from './protocol.js' */

const SLIDER = '[role=slider], input[type=range]'
/** A number that only the arrow keys change is worked like a slider. */
const STEPPER = '[role=spinbutton][aria-valuenow]:not(input, [contenteditable], [inputmode])'
/** How long a slider may take to show the value that a key gave it. */
const MOVE_TIMEOUT_MS = 250

/** @param {Element} element @param {Element | undefined} field The text field that the element stands for, if any. */
export function sliderFor(element, field) {
  if (field && isRendered(field) && !is(field, SLIDER)) return undefined
  // The label may point to a hidden input that only carries the value to the server.
  const around = field && !is(field, SLIDER) ? selfAndAncestors(field).slice(1, 3) : [field ?? element]
  const boxes = around.filter(box => !is(box, 'html, body, form'))
  const stated = boxes.map(box => controlFor(box, SLIDER)).find(Boolean) ?? closestDeep(element, SLIDER)
  if (stated) return is(stated, 'input, [aria-valuenow]') ? stated : (soleThumbIn(stated) ?? stated)
  // A box with words of its own is another field.
  const captioned = field ? [] : captionedBy(element).filter(box => !/\p{L}{4}/u.test(textOf(box)))
  return [...boxes, ...captioned].map(soleThumbIn).find(Boolean)
}

/** @param {Element} element */
export const isStepper = element => is(element, STEPPER)

/** Whether a person would work the input itself, and not a thumb that is drawn for it. @param {Element} slider */
export function isPlainSlider(slider) {
  const { clip, clipPath } = getComputedStyle(slider)
  return is(slider, 'input[type=range]') && clip === 'auto' && clipPath === 'none' && isPlainlyVisible(slider)
}

/** @param {Element} slider */
function valueOf(slider) {
  if (isBareThumb(slider)) return positionOf(slider)
  return slider instanceof HTMLInputElement ? slider.valueAsNumber : parseFloat(slider.ariaValueNow ?? '')
}

/** The amount in a text such as "16 GB", which is what a snapshot shows. The value itself may only count steps. @param {Element} slider */
function spokenNumberOf(slider) {
  const digits = /^\p{Sc}?(\d+(?:\.\d\d?)?)(?: [\p{L}\p{Sc}]+)?$/u.exec(slider.ariaValueText ?? '')?.[1]
  return digits ? Number(digits) : undefined
}

/** Refuses a value that the slider says it cannot hold, and gives it the focus. @param {Element} slider @param {string} value */
export function prepareSlider(slider, value) {
  if (!isRendered(slider)) throw blocked('hidden')
  if (isDisabled(slider)) throw blocked('disabled')
  if (slider.ariaReadOnly === 'true') throw blocked('readOnly')
  checkNotBehindModal(slider, centreOf(slider, { scroll: true }))
  if (isBareThumb(slider)) watchNumbersNear(slider)
  if (Number.isNaN(valueOf(slider))) throw unsuitable('does not say what its value is. Use dragMouse.')
  const [min, max] = [parseFloat(slider.ariaValueMin ?? ''), parseFloat(slider.ariaValueMax ?? '')]
  const number = isBareThumb(slider) ? value.replace(/%$/, '') : value
  const wanted = number.trim() ? Number(number) : NaN
  const hasOtherScale = (spokenNumberOf(slider) ?? valueOf(slider)) !== valueOf(slider)
  if (!Number.isFinite(wanted) || (!hasOtherScale && (wanted < min || wanted > max))) {
    const range = min <= max ? ` from ${min} to ${max}` : ''
    throw unsuitable(`is a slider and cannot hold ${JSON.stringify(value)}. It takes a number${range}.`)
  }
  watchChanges(slider)
  const takers = /** @type {HTMLElement[]} */ ([slider, ...queryDeep(slider, '[tabindex]')])
  for (const taker of takers) if (!encloses(slider, focusedElement())) taker.focus()
}

/** @param {Element} slider @param {ReadSlider} args @returns {Promise<SliderState>} */
export async function readSlider(slider, { movedFrom }) {
  await nextTask()
  const began = performance.now()
  while (valueOf(slider) === movedFrom && performance.now() - began < MOVE_TIMEOUT_MS) await nextFrame()
  if (!slider.isConnected) throw blocked('detached')
  const isBare = isBareThumb(slider)
  // A page may move the thumb first, and write its number in the next frame.
  if (isBare) await nextFrame().then(() => noteNumbers(slider))
  const read = () => (slider.isConnected ? (slider.ariaValueText ?? String(valueOf(slider))) : undefined)
  if (!isBare) watchValue(slider, { was: read() ?? '', read, scope: () => slider.parentElement ?? slider })
  const shown = isBare ? shownValue(slider) : undefined
  return {
    value: valueOf(slider),
    text: shown?.words ?? slider.ariaValueText,
    hasFocus: encloses(slider, focusedElement()),
    isVertical: isBare ? isPlacedFromBottom(slider) : slider.ariaOrientation === 'vertical',
    isPosition: isBare,
    readout: (isBare ? shown?.value : spokenNumberOf(slider)) ?? null,
  }
}

/** Many pages save a slider's value only when the pointer or a key is released. @param {Element} slider */
export function announceRelease(slider) {
  const init = { bubbles: true, composed: true }
  slider.dispatchEvent(new PointerEvent('pointerup', init))
  slider.dispatchEvent(new MouseEvent('mouseup', init))
  slider.dispatchEvent(new KeyboardEvent('keyup', { ...init, key: 'ArrowRight' }))
}

/** Puts a hidden native slider one step from the value, so that a real key makes the last move and commits it. @param {HTMLInputElement} slider @param {number} wanted */
export function moveNextTo(slider, wanted) {
  const step = Number(slider.step) || 1
  const distance = wanted - slider.valueAsNumber
  if (Math.abs(distance) <= step || slider.step === 'any') return
  slider.valueAsNumber = wanted - Math.sign(distance) * step
  slider.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
}
