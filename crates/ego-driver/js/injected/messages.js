// Messages that the page sends unasked, before a navigation or a dialog can keep the driver from asking.

/** @import { PageMessage } from './protocol.js' */

/** @param {PageMessage} message */
export function sendMessage(message) {
  Reflect.get(globalThis, 'egoSend')?.(JSON.stringify(message))
}
