// Keeps count of the work that the page has begun and that no other world can see: timers, and questions put to a
// worker or to storage. `injected/activity.js` asks about it. The page's callbacks are passed on untouched.
;(() => {
  /** Work whose end we cannot see may take this long. A timer that has repeated for longer is routine. */
  const PATIENCE_MS = 5000
  /** A timeout continues the last one of the same length if it is set this soon after that was due. */
  const REARM_MS = 1000
  /** The browser answers a simple question within this time. */
  const BRIEF_MS = 250
  /** A timer that is due has run after this long. */
  const SLACK_MS = 30

  const channel = performance
  const now = channel.now.bind(channel)
  const { parse } = JSON
  const { apply, construct } = Reflect

  /** @typedef {{setAt: number, delay: number, isInterval: boolean, repeatsSince: number, turnAt: number}} Timer
   *   `turnAt` is when the timeout that this one continues was due. */
  /** @type {Map<unknown, Timer>} */
  const timers = new Map()
  /** @type {Map<number, Timer>} */
  const lastTimeouts = new Map()
  let sweepAtSize = 0
  let busyUntil = 0

  /** @param {any} owner @param {string} name @param {(args: any[], result: unknown) => void} after */
  function observe(owner, name, after) {
    if (!owner?.[name]) return
    /** @type {<T>(args: unknown[], result: T) => T} */
    const report = (args, result) => (after(args, result), result)
    const original = owner[name]
    owner[name] = new Proxy(original, {
      apply: (_, self, args) => report(args, apply(original, self, args)),
      construct: (_, args, subclass) => report(args, construct(original, args, subclass)),
    })
    if (original.prototype) original.prototype.constructor = owner[name]
  }

  /** @param {unknown} id @param {any} given @param {boolean} isInterval */
  function addTimer(id, given, isInterval) {
    const [setAt, delay] = [now(), typeof given === 'object' ? 0 : Math.max(given | 0, isInterval ? 1 : 0)]
    const last = isInterval ? undefined : lastTimeouts.get(delay)
    const turnAt = last ? last.setAt + delay : -Infinity
    // The clock is coarse, so a timer can seem to run just before it is due.
    const repeatsSince = last && turnAt < setAt + 1 && setAt < turnAt + REARM_MS ? last.repeatsSince : setAt
    const timer = { setAt, delay, isInterval, repeatsSince, turnAt }
    timers.set(id, timer)
    if (!isInterval) lastTimeouts.set(delay, timer)
    if (timers.size + lastTimeouts.size < sweepAtSize) return
    for (const known of /** @type {Map<unknown, Timer>[]} */ ([timers, lastTimeouts])) {
      known.forEach((old, key) => old.isInterval || old.setAt + old.delay + REARM_MS > setAt || known.delete(key))
    }
    sweepAtSize = 2 * (timers.size + lastTimeouts.size) + 100
  }

  observe(window, 'setTimeout', (args, id) => addTimer(id, args[1], false))
  observe(window, 'setInterval', (args, id) => addTimer(id, args[1], true))
  for (const name of ['clearTimeout', 'clearInterval']) observe(window, name, args => timers.delete(args[0]))
  // A timeout that follows an action is an answer to it, however much it looks like one that ran before. The other
  // world says when, since a listener of ours for input would pass for the page's own.
  channel.addEventListener('ego-action', () => {
    lastTimeouts.forEach(({ setAt }, delay) => setAt + delay > now() || lastTimeouts.delete(delay))
  })

  /** @param {number} ms */
  const keepBusy = ms => (busyUntil = Math.max(busyUntil, now() + ms))
  for (const [owner, ...names] of /** @type {[unknown, ...string[]][]} */ ([
    [window, 'requestIdleCallback', 'createImageBitmap'],
    [window.Clipboard?.prototype, 'write', 'writeText'],
    [History.prototype, 'back', 'forward', 'go'],
    [Blob.prototype, 'arrayBuffer', 'text'],
    [HTMLCanvasElement.prototype, 'toBlob'],
    [window.CacheStorage?.prototype, 'match', 'open'],
    [window.SubtleCrypto?.prototype, 'decrypt', 'digest', 'encrypt', 'sign'],
  ])) {
    for (const name of names) observe(owner, name, () => keepBusy(BRIEF_MS))
  }
  observe(window.Scheduler?.prototype, 'postTask', args => keepBusy(Math.min(args[1]?.delay || 0, PATIENCE_MS)))
  // Frameworks send themselves empty messages to get a new task.
  observe(MessagePort.prototype, 'postMessage', args => args[0] && keepBusy(PATIENCE_MS))
  for (const [owner, ...names] of /** @type {[unknown, ...string[]][]} */ ([
    [window.Worker?.prototype, 'postMessage'],
    [window, 'Worker', 'SharedWorker'],
    [window.ServiceWorker?.prototype, 'postMessage'],
    [window.BroadcastChannel?.prototype, 'postMessage'],
    [window.RTCDataChannel?.prototype, 'send'],
    [window.IDBFactory?.prototype, 'open'],
    [window.IDBDatabase?.prototype, 'transaction'],
    [window.LockManager?.prototype, 'request'],
    [window.SubtleCrypto?.prototype, 'deriveBits', 'deriveKey', 'generateKey'],
    [window.FileReader?.prototype, 'readAsArrayBuffer', 'readAsDataURL', 'readAsText'],
    [window.WebAssembly, 'compile', 'compileStreaming', 'instantiate', 'instantiateStreaming'],
  ])) {
    for (const name of names) observe(owner, name, () => keepBusy(PATIENCE_MS))
  }

  /** Whether the timer runs by `until`. A routine one counts only until it has had a turn since `from`.
   * @param {Timer} timer @param {{from: number, until: number}} span */
  function isAwaited({ setAt, delay, isInterval, repeatsSince, turnAt }, { from, until }) {
    const at = now() - SLACK_MS
    const armedAt = isInterval ? Math.max(at - ((at - setAt) % delay), setAt) : setAt
    if (armedAt + delay < at || armedAt + delay > until) return false
    const isRoutine = (isInterval || repeatsSince < setAt) && at - repeatsSince > PATIENCE_MS
    return !isRoutine || (isInterval ? armedAt : turnAt) < from + SLACK_MS
  }

  // Cancelling the event says that nothing is pending. So where this script did not run, the answer is the safe one.
  channel.addEventListener('ego-pending', event => {
    const span = parse(/** @type {CustomEvent} */ (event).detail)
    let isPending = now() < busyUntil
    timers.forEach(timer => (isPending ||= isAwaited(timer, span)))
    if (!isPending) event.preventDefault()
  })
})()
