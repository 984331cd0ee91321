// What the page has put off until later. We cannot see its timers, but all worlds of a document draw the ids of
// timers, and of frame callbacks, from one count: a gap between two of ours is one of the page's.

/** The last id that we drew, and how many the page has drawn. */
const timers = { lastId: 0, ofPage: 0 }
const frameCallbacks = { lastId: 0, ofPage: 0 }

/** @param {typeof timers} count @param {number} id */
function drawn(count, id) {
  count.ofPage += id - count.lastId - 1
  return (count.lastId = id)
}

/** @param {() => void} callback @param {number} [ms] */
const startTimer = (callback, ms) => drawn(timers, setTimeout(callback, ms))

/** How many frame callbacks the page has asked for so far. */
function framesAsked() {
  cancelAnimationFrame(
    drawn(
      frameCallbacks,
      requestAnimationFrame(() => {}),
    ),
  )
  return frameCallbacks.ofPage
}

/** The same, with its timers. */
function workPutOff() {
  clearTimeout(startTimer(() => {}))
  return timers.ofPage + framesAsked()
}

/** A task of our own, which runs after those that the input handlers queued. @returns {Promise<void>} */
const nextTask = () =>
  new Promise(resolve => {
    scheduler.postTask(resolve)
    startTimer(resolve)
  })

/** A frame, or what one would take where the browser draws none. @returns {Promise<void>} */
const nextFrame = () =>
  new Promise(resolve => {
    drawn(
      frameCallbacks,
      requestAnimationFrame(() => resolve()),
    )
    startTimer(resolve, 100)
  })

async function twoFrames() {
  await nextFrame()
  await nextFrame()
}
