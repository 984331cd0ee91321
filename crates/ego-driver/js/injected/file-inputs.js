// File inputs.

import { controlFor, isDisabled } from './controls.js'
import { inputDroppingOn, isDropZone } from './drop-zones.js'
import { hold } from './handles.js'
import { blocked, unsuitable } from './refusal.js'
import { watchChanges } from './stillness.js'
/** @import { FindFileInput, GiveFiles } from './protocol.js' */

/** The file input that the element stands for, if any. @param {Element} element @param {FindFileInput} args */
export function findFileInput(element, { count, folder }) {
  const input = controlFor(element, 'input[type=file]')
  if (!input && !folder && isDropZone(element)) {
    watchChanges(element)
    return hold([inputDroppingOn(element)])
  }
  if (!(input instanceof HTMLInputElement)) return null
  if (isDisabled(input)) throw blocked('disabled')
  if (count > 1 && !input.multiple) throw unsuitable(`takes one file, not ${count}.`)
  if (folder !== input.webkitdirectory) throw unsuitable(folder ? 'takes files, not a folder.' : 'takes a folder.')
  watchChanges(input)
  return hold([input])
}

/** For a browser that cannot read our disk. @param {Element} input @param {GiveFiles} args */
export function giveFiles(input, { files }) {
  const chosen = new DataTransfer()
  for (const { name, mimeType, base64 } of files) {
    const text = atob(base64)
    const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index))
    chosen.items.add(new File([bytes], name, { type: mimeType }))
  }
  Object.assign(input, { files: chosen.files })
  for (const type of ['input', 'change'])
    input.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }))
}
