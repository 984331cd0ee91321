// Which task space each branch of a script is in, so that `Promise.all` over two spaces keeps them apart.
//
// Code goes on in the space that it was in when it began to wait. The exception is code that waited for something
// which chose a space from there, such as `await switchTaskSpace(…)` or a function that calls it: that goes on in the
// new space. AsyncLocalStorage would not pass such a choice back to the caller, and QuickJS has no such thing.

/**
 * One choice of a space. Each is made from an earlier one, so they form a tree.
 * @typedef {{space: number | null | undefined, parent?: Choice, lastChild?: Choice, time: number}} Choice
 *   `space` is null where it cannot be known, and undefined before the first choice.
 */

/** @param {(callback: () => void) => void} afterJobs Calls back once no promise job is left. */
function trackBranches(afterJobs) {
  const then = Promise.prototype.then
  /** @type {Choice} */
  const start = { space: undefined, time: 0 }
  /** The choice of the code that is running. It is undefined in a callback of Node's own. @type {Choice | undefined} */
  let current = start
  let latest = start
  let clock = 0
  let hasForked = false
  /** The spaces of the code that has run since the job queue was last empty. @type {Set<Choice['space']>} */
  const awake = new Set()
  /** The choice in which a helper's promise was settled. @type {WeakMap<object, Choice>} */
  const settledIn = new WeakMap()
  let isOurs = false

  /** @type {(promise: Promise<unknown>, callback: () => void) => void} */
  const whenSettled = (promise, callback) => {
    isOurs = true
    then.call(promise, callback, callback)
    isOurs = false
  }

  /** @type {(parent: Choice, space: Choice['space']) => Choice} */
  const branch = (parent, space) => (parent.lastChild = { space, parent, time: ++clock })

  /** @type {(choice: Choice | undefined, ancestor: Choice) => boolean} */
  const descendsFrom = (choice, ancestor) => {
    while (choice && choice.time > ancestor.time) choice = choice.parent
    return choice === ancestor
  }

  /** Without a choice of its own, code is in the latest space, unless several are in use. */
  const here = () => current ?? (hasForked ? { space: null, parent: start, time: ++clock } : latest)

  /** @param {Choice} choice */
  const enter = choice => {
    if (!awake.size) afterJobs(() => ((current = undefined), awake.clear()))
    awake.add((current = choice).space)
    // One promise may wake several branches. A job of theirs that we do not see, as after `await null`, has no space.
    if (hasForked) whenSettled(Promise.resolve(), () => awake.size > 1 && (current = undefined))
  }

  /** @type {(promise: Promise<unknown>, waiter: Choice, since: number) => void} */
  const resume = (promise, waiter, since) => {
    const waker = settledIn.get(promise) ?? current
    if (waker) return enter(descendsFrom(waker, waiter) ? waker : waiter)
    // What it waited for may have been the code that has chosen a space since.
    const hasChosenSince = (waiter.lastChild?.time ?? 0) > since
    enter(!hasChosenSince ? waiter : hasForked ? { space: null, parent: waiter, time: ++clock } : latest)
  }

  // `await` and `then` both read a promise's constructor, just before they add their own callback. Ours runs first.
  Object.defineProperty(Promise.prototype, 'constructor', {
    configurable: true,
    get() {
      if (!isOurs && this instanceof Promise && !Object.hasOwn(this, 'constructor')) {
        const [waiter, since] = [here(), clock]
        whenSettled(this, () => resume(this, waiter, since))
      }
      return Promise
    },
    set(value) {
      Object.defineProperty(this, 'constructor', { value, writable: true, configurable: true })
    },
  })

  // After branches that ended in different spaces, none of them is the script's space.
  for (const name of /** @type {const} */ (['all', 'allSettled'])) {
    const join = /** @type {(items: unknown[]) => Promise<unknown>} */ (Promise[name]).bind(Promise)
    /** @param {Iterable<unknown>} iterable */
    const joinBranches = async iterable => {
      const [items, waiter, since] = [[...iterable], here(), clock]
      /** @type {Choice[]} */
      const ends = []
      for (const item of items.filter(item => item instanceof Promise)) {
        whenSettled(item, () => (resume(item, waiter, since), ends.push(here())))
      }
      try {
        return await join(items)
      } finally {
        const chosen = ends.filter(end => end.space !== undefined)
        const isOneSpace = chosen.every(end => end.space === chosen[0].space)
        enter(isOneSpace ? (chosen[0] ?? waiter) : branch(waiter, null))
      }
    }
    Object.assign(Promise, { [name]: joinBranches })
  }

  for (const name of /** @type {const} */ (['setTimeout', 'setInterval', 'setImmediate'])) {
    /** @type {(set: Function, self: unknown, args: unknown[]) => unknown} */
    const apply = (set, self, [callback, ...rest]) => {
      const choice = here()
      /** @this {unknown} @param {unknown[]} args */
      function inSameSpace(...args) {
        enter(choice)
        return /** @type {Function} */ (callback).apply(this, args)
      }
      return set.call(self, typeof callback === 'function' ? inSameSpace : callback, ...rest)
    }
    Object.assign(globalThis, { [name]: new Proxy(globalThis[name], { apply }) })
  }

  return {
    here,
    /** The space for a call: an id, null if it cannot be known, or undefined for the one that was chosen last. */
    space() {
      const { space } = here()
      return space === undefined && hasForked ? null : space
    },
    /** Notes that a helper has answered. @type {(promise: Promise<unknown>, caller: Choice, chosen?: number) => void} */
    onAnswer(promise, caller, chosen) {
      if (chosen === undefined) return void settledIn.set(promise, caller)
      hasForked ||= !descendsFrom(caller, latest) && chosen !== latest.space
      latest = branch(caller, chosen)
      settledIn.set(promise, latest)
    },
    /** For the script's first, synchronous part. */
    begin: () => enter(start),
  }
}
