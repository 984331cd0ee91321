// Boxes that take files only by a drop.

import { isPressable } from './controls.js'
import { queryDeep, selfAndAncestors, textOf } from './dom.js'
import { isShown } from './shown.js'
import { noteDrop } from './upload-outcome.js'

const ASKS_FOR_DROP = /drop|drag|ablegen|ziehen|dépos|gliss|arrastr|拖/i
const OFFERS_CHOOSER = /click|browse|choose|select|klick|wählen|cliqu|parcourir|clic/i

/** Whether the page cancelled the event, which is how it accepts a drag. @param {Element} target @param {string} type @param {DataTransfer} dataTransfer */
const isAccepted = (target, type, dataTransfer) =>
  !target.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true, composed: true }))

/** @param {Iterable<File>} files */
function transferOf(files) {
  const transfer = new DataTransfer()
  for (const file of files) transfer.items.add(file)
  return transfer
}

/** @param {Element} target */
function takesFiles(target) {
  const trial = transferOf([new File([], 'file')])
  const [, takesThem] = ['dragenter', 'dragover', 'dragleave'].map(type => isAccepted(target, type, trial))
  return takesThem
}

/** Whether the element asks for a drop, accepts one, and offers nothing to click. @param {Element} element */
export function isDropZone(element) {
  const words = textOf(element)
  if (!ASKS_FOR_DROP.test(words) || OFFERS_CHOOSER.test(words) || !isShown(element)) return false
  const parts = [...selfAndAncestors(element).slice(0, 3), ...queryDeep(element, '*')]
  // Many pages cancel every drag, only to keep the browser from opening the file.
  return !parts.some(isPressable) && takesFiles(element) && !takesFiles(document.body)
}

/** An input outside the page, whose files are dropped on the zone as soon as it gets them. @param {Element} zone */
export function inputDroppingOn(zone) {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true })
  input.addEventListener('change', () => {
    const transfer = transferOf(input.files ?? [])
    const [, , isTaken] = ['dragenter', 'dragover', 'drop'].map(type => isAccepted(zone, type, transfer))
    noteDrop(isTaken)
  })
  return input
}
