// What a page makes of the files that it is given.

import { hasPendingWork } from './activity.js'
import { queryDeep } from './dom.js'
import { nextFrame } from './timers.js'
/** @import { ReadUpload, UploadOutcome } from './protocol.js' */

const REFUSES =
  /\b(not (an? )?(allowed|supported|accepted|permitted|valid)|unsupported|too (large|big|many)|exceeds|invalid|rejected|failed|only|must be)\b/i
const OF_FILES = /\b(files?|uploads?|images?|photos?|pdfs?|format|size|type|[km]b)\b/i
const PREVIEW = 'img:is([src^="blob:"], [src^="data:"])'
/** How long the page may take to show the files. */
const SHOW_TIMEOUT_MS = 1000

/** How the page stood before, and what became of the files. @type {{lines: Set<string>, previews: number, input?: HTMLInputElement, isIgnored?: boolean}} */
let upload = { lines: new Set(), previews: 0 }

const linesShown = () => (document.body?.innerText ?? '').split('\n')

/** Notes how the page stands before it gets the files. @param {Element} input */
export function beginUpload(input) {
  const own = input.isConnected ? /** @type {HTMLInputElement} */ (input) : undefined
  upload = { lines: new Set(linesShown()), previews: queryDeep(document, PREVIEW).length, input: own }
}

/** @param {boolean} isTaken Whether the page handled the drop. */
export const noteDrop = isTaken => void (upload.isIgnored = !isTaken)

/** @param {ReadUpload} args @returns {Promise<UploadOutcome>} */
export async function readUpload({ names }) {
  const { lines, previews, input, isIgnored } = upload
  for (const began = performance.now(); ; await nextFrame()) {
    const fresh = linesShown().filter(line => line.trim() && !lines.has(line))
    const isComplaint = (/** @type {string} */ line) => {
      const words = names.reduce((rest, name) => rest.replace(name, 'file'), line)
      return REFUSES.test(words) && OF_FILES.test(words)
    }
    const complaint = fresh.find(isComplaint)?.slice(0, 200)
    const missing = names.filter(
      name => !fresh.some(line => !isComplaint(line) && line.includes(name.replace(/\.\w+$/, ''))),
    )
    const isHeld = !!input?.isConnected && !!input.files?.length
    const isKept = isHeld || !missing.length || queryDeep(document, PREVIEW).length >= previews + names.length
    const leftMs = began + SHOW_TIMEOUT_MS - performance.now()
    if (isKept || complaint || leftMs <= 0 || !hasPendingWork(began, leftMs))
      return { missing: isKept ? [] : missing, complaint: complaint ?? null, isIgnored: !!isIgnored && !fresh.length }
  }
}
