// Counts the work that the page has scheduled. We cannot see its timers, but all worlds of a document take the ids of
// timers, and of frame callbacks, from one counter: a gap between two of ours is one of the page's.

/** The last id that we were given, and how many ids the page has been given. */
const timers = { lastId: 0, ofPage: 0 }

const frameCallbacks = { lastId: 0, ofPage: 0 }

/** @param {typeof timers} count @param {number} id */
function noteOwnId(count, id) {
  count.ofPage += id - count.lastId - 1
  return (count.lastId = id)
}

/** @param {() => void} callback @param {number} [ms] */
export const startTimer = (callback, ms) => noteOwnId(timers, setTimeout(callback, ms))

/** How many frame callbacks the page has asked for so far. */
export function countFrameRequests() {
  cancelAnimationFrame(
    noteOwnId(
      frameCallbacks,
      requestAnimationFrame(() => {}),
    ),
  )
  return frameCallbacks.ofPage
}

/** How many timers the page has set so far. */
export function countTimers() {
  clearTimeout(startTimer(() => {}))
  return timers.ofPage
}

/** How many timers and frame callbacks the page has asked for so far. */
export const countScheduledWork = () => countTimers() + countFrameRequests()

/** A task of our own, which runs after those that the input handlers queued. @returns {Promise<void>} */
export const nextTask = () =>
  new Promise(resolve => {
    scheduler.postTask(resolve)
    startTimer(resolve)
  })

/** The page's timers that are due earlier run first, however busy the machine is. @param {number} ms @returns {Promise<void>} */
export const pause = ms => new Promise(resolve => startTimer(resolve, ms))

/** A frame, or what one would take where the browser draws none. @returns {Promise<void>} */
export const nextFrame = () =>
  new Promise(resolve => {
    noteOwnId(
      frameCallbacks,
      requestAnimationFrame(() => resolve()),
    )
    startTimer(resolve, 100)
  })

/** @param {{capMs: number}} args @returns {Promise<void>} */
export const awaitIdle = ({ capMs }) =>
  new Promise(resolve => {
    requestIdleCallback(() => resolve())
    startTimer(resolve, capMs)
  })

export async function twoFrames() {
  await nextFrame()
  await nextFrame()
}
