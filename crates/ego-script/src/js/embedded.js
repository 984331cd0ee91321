// The QuickJS side of the `run` host: timers, the event loop's decisions, and honest stand-ins for what it lacks.

/** @typedef {Host & {loadGlobals: (module: string) => Record<string, unknown>}} Native */

/** @param {Native} native */
function startEmbedded(native) {
  Object.assign(globalThis, { console: {} })
  const timers = installTimers()
  /** @type {(() => void)[]} */
  const afterJobs = []
  const endJobs = () => afterJobs.splice(0).forEach(callback => callback())
  const run = installHelpers(native, callback => afterJobs.push(callback))
  Object.assign(console, { dir: console.log, table: console.log, trace: console.error })
  installLazyGlobals(native)
  refuseWhatNeedsNode()

  // Kept by reason, not by promise: a module that throws also rejects an inner promise that no script can catch.
  const unhandled = new Set()
  return {
    ...run,
    /** @type {(id: number, outcome: Outcome) => void} */
    settle: (id, outcome) => (endJobs(), run.settle(id, outcome)),
    /** @type {(reason: unknown, handled: boolean) => unknown} */
    track: (reason, handled) => (handled ? unhandled.delete(reason) : unhandled.add(reason)),
    /** Called when no promise job is left. Gives the milliseconds until there is more to do. */
    turn() {
      try {
        endJobs()
        for (const reason of unhandled) throw reason
        const idle = timers.runNext()
        if (idle < Infinity || run.isCalling()) return idle
        run.drained()
      } catch (error) {
        run.fail(error)
      }
      return 0
    },
  }
}

function installTimers() {
  /** @type {Map<number, {due: number, fire: () => void}>} */
  const timers = new Map()
  let lastId = 0
  /** @type {(repeats: boolean) => (callback: Function, delay?: number, ...args: unknown[]) => number} */
  const starter =
    repeats =>
    (callback, delay, ...args) => {
      const id = ++lastId
      const schedule = () => timers.set(id, { due: performance.now() + Math.max(Number(delay) || 0, 1), fire })
      const fire = () => {
        if (repeats) schedule()
        else timers.delete(id)
        callback(...args)
      }
      schedule()
      return id
    }
  const clear = (/** @type {number} */ id) => void timers.delete(id)
  const setTimeout = starter(false)
  /** @type {(callback: Function, ...args: unknown[]) => number} */
  const setImmediate = (callback, ...args) => setTimeout(callback, 0, ...args)
  Object.assign(globalThis, { setTimeout, setImmediate, setInterval: starter(true) })
  Object.assign(globalThis, { clearTimeout: clear, clearImmediate: clear, clearInterval: clear })
  return {
    /** Fires the earliest timer if it is due. Otherwise gives the milliseconds until it is. */
    runNext() {
      let next = { due: Infinity, fire() {} }
      for (const timer of timers.values()) if (timer.due < next.due) next = timer
      const idle = Math.max(next.due - performance.now(), 0)
      if (idle === 0) next.fire()
      return idle
    },
  }
}

/**
 * Each module in globals/ is loaded on first use, which keeps it out of start-up.
 * @param {Native} native
 */
function installLazyGlobals(native) {
  const modules = { url: ['URL', 'URLSearchParams'], text: ['TextEncoder', 'TextDecoder'], buffer: ['Buffer'] }
  for (const [module, names] of Object.entries(modules)) {
    /** @type {Record<string, unknown> | undefined} */
    let loaded
    for (const name of names) {
      Object.defineProperty(globalThis, name, {
        configurable: true,
        get: () => (loaded ??= native.loadGlobals(module))[name],
        set(value) {
          Object.defineProperty(globalThis, name, { value, writable: true })
        },
      })
    }
  }
}

// QuickJS has no locale data. Its locale methods would give wrong answers without a word.
function refuseWhatNeedsNode() {
  /** @type {(name: string, other?: string) => () => never} */
  const refusal =
    (name, other = '') =>
    () => {
      const message = `${name} is not available in \`ego-browser run\`. Use ${other}\`ego-browser nodejs\`.`
      throw Object.assign(new Error(message), { code: 'needs_nodejs', kind: 'permanent' })
    }
  /** @type {(type: {prototype: object}, method: string, other: string) => void} */
  const refuse = ({ prototype }, method, other) =>
    void Object.defineProperty(prototype, method, { value: refusal(method, `${other} or `), writable: true })
  refuse(Number, 'toLocaleString', 'toFixed')
  refuse(BigInt, 'toLocaleString', 'toString')
  refuse(String, 'localeCompare', '< and >,')
  refuse(String, 'toLocaleLowerCase', 'toLowerCase')
  refuse(String, 'toLocaleUpperCase', 'toUpperCase')
  for (const part of ['', 'Date', 'Time']) refuse(Date, `toLocale${part}String`, 'toISOString')
  Object.assign(globalThis, {
    require: refusal('require', 'readFile, writeFile or '),
    fetch: refusal('fetch', 'serverFetch, browserFetch or '),
    Intl: new Proxy({}, { get: refusal('Intl') }),
  })
}
