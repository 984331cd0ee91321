/**
 * Runs in the page's own world just before an agent's code. From then on, a function that is written in that code and
 * handed to the browser is not called while the person has the tab. The page's own functions are passed on untouched.
 * @param {string} code
 */
function guardCallbacks(code) {
  const key = Symbol.for('ego-agent-code')
  /** @type {Set<string> | undefined} */
  const earlier = Reflect.get(performance, key)
  const codes = (earlier ?? new Set()).add(code)
  if (earlier) return
  Reflect.defineProperty(performance, key, { value: codes })

  let agentDrives = true
  /** @type {Function[]} */
  const putOff = []
  performance.addEventListener('ego-control', event => {
    agentDrives = /** @type {CustomEvent} */ (event).detail
    if (agentDrives) for (const callback of putOff.splice(0)) queueMicrotask(() => callback())
  })

  const { toString } = Function.prototype
  /** @param {any} callback */
  function isAgents(callback) {
    const called = callback?.handleEvent ?? callback
    const text = typeof called === 'function' && toString.call(called)
    return text && [...codes].some(code => code.includes(text))
  }

  /** `removeEventListener` must find the same function again. @type {WeakMap<object, Function>} */
  const guards = new WeakMap()
  /** @param {any} callback @param {Function} [instead] What runs while the person has the tab. */
  function guard(callback, instead) {
    if (!isAgents(callback)) return callback
    const own = callback.handleEvent?.bind(callback) ?? callback
    /** @this {unknown} @param {unknown[]} args */
    function guarded(...args) {
      return (agentDrives ? own : instead)?.apply(this, args)
    }
    if (!guards.has(callback)) guards.set(callback, guarded)
    return guards.get(callback)
  }

  /** @param {any} owner @param {string} name @param {number} index @param {(callback: any) => unknown} replace */
  function replaceArgument(owner, name, index, replace) {
    const replaced = (/** @type {unknown[]} */ args) => args.map((given, at) => (at === index ? replace(given) : given))
    owner[name] = new Proxy(owner[name], {
      apply: (original, self, args) => Reflect.apply(original, self, replaced(args)),
      construct: (original, args, subclass) => Reflect.construct(original, replaced(args), subclass),
    })
  }
  replaceArgument(EventTarget.prototype, 'addEventListener', 1, guard)
  replaceArgument(EventTarget.prototype, 'removeEventListener', 1, callback => guards.get(callback) ?? callback)
  for (const name of ['setInterval', 'MutationObserver']) replaceArgument(window, name, 0, guard)

  // A single timeout is a delayed action. One that is set again is a loop, which must go on when the agent is back.
  const timed = new Set()
  /** @param {Function} callback */
  function guardLoop(callback) {
    if (!isAgents(callback)) return callback
    const text = toString.call(callback)
    if (timed.has(text)) return guard(callback, () => putOff.push(callback))
    timed.add(text)
    return callback
  }
  for (const name of ['setTimeout', 'requestAnimationFrame']) replaceArgument(window, name, 0, guardLoop)

  for (const owner of [window, Document.prototype, HTMLElement.prototype]) {
    for (const name of Object.keys(owner).filter(name => name.startsWith('on'))) {
      const { set } = Reflect.getOwnPropertyDescriptor(owner, name) ?? {}
      if (!set) continue
      Reflect.defineProperty(owner, name, {
        set(handler) {
          set.call(this, guard(handler))
        },
      })
    }
  }

  // Code that logs requests replaces one of these. The person's requests then take the way that they took before.
  for (const [owner, name] of /** @type {[any, string][]} */ ([
    [window, 'fetch'],
    [XMLHttpRequest.prototype, 'open'],
    [XMLHttpRequest.prototype, 'send'],
    [WebSocket.prototype, 'send'],
  ])) {
    let current = owner[name]
    Reflect.defineProperty(owner, name, {
      get: () => current,
      set(value) {
        if (this === owner) current = guard(value, current)
        else Reflect.defineProperty(this, name, { value, writable: true, configurable: true, enumerable: true })
      },
    })
  }
}
