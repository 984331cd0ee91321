// Calls a person who is not looking: by the tab's title and icon, and by a notification if they allow one.

import { byId } from './dom.js'
/** @import { Space } from './connection.js' */

/** The spaces that were waiting at the last look, each with its notification. @type {Map<number, Notification | null>} */
const announced = new Map()

const permission = () => ('Notification' in globalThis ? Notification.permission : 'denied')

/** @param {string} colour */
const icon = colour =>
  `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r=".9" fill="${colour}"/></svg>`)}`

/**
 * @param {Space[]} waiting
 * @param {(id: number) => void} choose
 */
export function callPerson(waiting, choose) {
  document.title = waiting.length ? `(${waiting.length}) Needs you · ego-browser` : 'ego-browser'
  const href = icon(waiting.length ? '#f59e0b' : '#4147d5')
  if (byId('icon').getAttribute('href') !== href) byId('icon').setAttribute('href', href)
  byId('notify').hidden = permission() !== 'default'
  for (const [id, notification] of announced) {
    if (waiting.some(space => space.id === id)) continue
    notification?.close()
    announced.delete(id)
  }
  for (const space of waiting) if (!announced.has(space.id)) announced.set(space.id, notify(space, choose))
}

/**
 * @param {Space} space
 * @param {(id: number) => void} choose
 */
function notify({ id, name, message, writePrompts }, choose) {
  if (permission() !== 'granted' || document.hasFocus()) return null
  try {
    const notification = new Notification(`An agent needs you: ${name}`, {
      body: writePrompts[0]?.title ?? message,
      requireInteraction: true,
    })
    notification.addEventListener('click', () => {
      focus()
      choose(id)
    })
    return notification
  } catch {
    // A phone's browser takes notifications only from a service worker.
    return null
  }
}

byId('notify').addEventListener('click', async () => {
  byId('notify').hidden = (await Notification.requestPermission()) !== 'default'
})
