// The chosen space's held writes. The element that shows one is the driver's, which a space's window uses too.

import { byId } from './dom.js'
import { ask } from './connection.js'
/** @import { Space } from './connection.js' */

const prompt =
  /** @type {HTMLElement & {show(prompts: object[]): void, showPicture(key: number, jpeg: string | null): void}} */ (
    byId('write')
  )
const detailOf = (/** @type {Event} */ event) => /** @type {CustomEvent} */ (event).detail

prompt.addEventListener('answer', event => ask('answerWrite', detailOf(event)))
prompt.addEventListener('picture', event => ask('pictureOfWrite', detailOf(event)))

/**
 * A prompt has its own picture, and takes the live one's place unless the person is using the page.
 * @param {Space | undefined} space
 * @param {boolean} isConnected
 */
export function showWrites(space, isConnected) {
  prompt.show(space?.writePrompts ?? [])
  prompt.inert = !isConnected
  byId('space').classList.toggle('deciding', !prompt.hidden && space?.ownership === 'agent')
}

/** @param {{key: number, jpeg: string | null}} picture */
export const showWritePicture = ({ key, jpeg }) => prompt.showPicture(key, jpeg)
