// Boxes that take files only by a drop.

import { hasPendingWork } from './activity.js'
import { isPressable } from './controls.js'
import { queryDeep, selfAndAncestors, textOf } from './dom.js'
import { isShown } from './shown.js'
import { nextFrame } from './timers.js'
/** @import { DropOutcome } from './protocol.js' */

const ASKS_FOR_DROP = /drop|drag|ablegen|ziehen|dépos|gliss|arrastr|拖/i
const OFFERS_CHOOSER = /click|browse|choose|select|klick|wählen|cliqu|parcourir|clic/i
const REFUSES =
  /\b(not (an? )?(allowed|supported|accepted|permitted|valid)|unsupported|too (large|big|many)|exceeds|invalid|rejected|failed|only .+ (allowed|accepted|supported)|must be)\b/i
const PREVIEW = 'img:is([src^="blob:"], [src^="data:"])'
/** How long the page may take to show the files. */
const SHOW_TIMEOUT_MS = 1000

/** The last drop, and how the page stood before it. @type {{names: string[], isTaken: boolean, lines: string[], previews: number} | undefined} */
let drop

const linesShown = () => document.body.innerText.split('\n')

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
    const before = { lines: linesShown(), previews: queryDeep(document, PREVIEW).length }
    const [, , isTaken] = ['dragenter', 'dragover', 'drop'].map(type => isAccepted(zone, type, transfer))
    drop = { names: [...transfer.files].map(({ name }) => name), isTaken, ...before }
  })
  return input
}

/** What the page has made of the files, if they were dropped. @returns {Promise<DropOutcome | null>} */
export async function readDrop() {
  if (!drop) return null
  const { names, isTaken, lines, previews } = drop
  drop = undefined
  for (const began = performance.now(); ; await nextFrame()) {
    const fresh = linesShown().filter(line => !lines.includes(line))
    const complaint = fresh.find(line => REFUSES.test(names.reduce((rest, name) => rest.replace(name, 'file'), line)))
    if (complaint) return { kind: 'refused', words: complaint.slice(0, 200) }
    const missing = names.filter(name => !fresh.some(line => line.includes(name.replace(/\.\w+$/, ''))))
    if (!missing.length || queryDeep(document, PREVIEW).length >= previews + names.length) return { kind: 'shown' }
    const leftMs = began + SHOW_TIMEOUT_MS - performance.now()
    if (leftMs > 0 && hasPendingWork(began, leftMs)) continue
    return isTaken || fresh.length ? { kind: 'unshown', missing } : { kind: 'ignored' }
  }
}
