// What scripts see, the same in both hosts. It is joined with branches.js, and node.js or embedded.js into one function.

/**
 * @typedef {{code: string, kind: string, message: string}} Failure
 * @typedef {{value?: any, failure?: Failure | null}} Outcome
 * @typedef {object} Host
 * @property {{names: string[], choosers: string[], lines: number, imports: boolean, extensions: string | null}} setup The
 *   helpers' names, those that choose a space, the script's length, whether it seems to have an import statement, and
 *   the URL of agent_helpers.js.
 * @property {() => void} [expectModules] Called before a file of the workspace is imported.
 * @property {(id: number, helper: string, args: string, space: string) => void} send Starts a call, which `settle` ends.
 * @property {(names: string) => Outcome} help
 * @property {() => {define: typeof defineObjects, methods: string[]}} loadObjects Gives objects.js, and the methods that
 *   the table has for it.
 * @property {(line: string, isNote: boolean) => void} print
 * @property {(failure: string | null) => void} end Ends the run, with a Failure as JSON if it failed.
 *
 * @typedef {object} ObjectCall What is different in a call of the object API.
 * @property {number} [space] The id of the object's space. Without it, the call is for its branch's.
 * @property {(value: any) => unknown} [convert] Turns the result into objects.
 * @typedef {(helper: string, args: unknown[], site?: Error, objectCall?: ObjectCall) => Promise<any>} Call
 */

/**
 * Defines the helpers as globals, and gives the host its hooks.
 * @param {Host} host
 * @param {(callback: () => void) => void} afterJobs Calls back once no promise job is left.
 */
function installHelpers(host, afterJobs) {
  const branches = trackBranches(afterJobs)
  /** @type {Map<number, (outcome: Outcome) => void>} */
  const pending = new Map()
  let lastId = 0
  let returned = false

  /** @type {Call} */
  const call = (helper, args, site = new Error(), objectCall) => {
    const caller = branches.here()
    const answered = new Promise((resolve, reject) => {
      const sent = JSON.stringify(args, toArgument)
      host.send(++lastId, helper, sent, JSON.stringify(objectCall?.space ?? branches.space()) ?? '')
      /** @type {(outcome: Outcome) => void} */
      const settle = ({ value, failure }) => {
        branches.onAnswer(answered, caller, host.setup.choosers.includes(helper) ? value?.id : undefined)
        if (failure)
          reject(toError(failure, site, objectCall && failure.code === 'invalid_argument' ? TypeError : Error))
        else resolve(objectCall?.convert ? objectCall.convert(value) : value)
      }
      // Held so that calls in flight count towards the engine's memory limit.
      pending.set(lastId, Object.assign(settle, { sent }))
    })
    return answered
  }

  /** @type {(isNote: boolean) => (...values: unknown[]) => void} */
  const printer =
    isNote =>
    (...values) =>
      host.print(wellFormed(values.map(show).join(' ')), isNote)
  const cliLog = printer(false)
  const warn = printer(true)

  /** @type {Record<string, (...args: any[]) => unknown>} */
  const helpers = {}
  for (const name of host.setup.names) helpers[name] = (...args) => call(name, args)
  /** Built on first use, so that other scripts do not pay for it. @type {ReturnType<typeof defineObjects> | undefined} */
  let objects
  for (const name of ['taskSpace', 'claimTaskSpace', 'takeOverTaskSpace']) {
    helpers[name] = (...args) => {
      const answered = call(name, args, new Error(), { convert: info => objects?.taskFrom(info) })
      if (!objects) {
        const { define, methods } = host.loadObjects()
        objects = define(call, methods, host.setup.names)
      }
      return answered
    }
  }
  helpers.cliLog = cliLog
  helpers.scrollToBottomUntil = (...args) => scrollUntil(call, args)
  helpers.help = (...names) => {
    const { value, failure } = host.help(JSON.stringify(names.flat()))
    if (failure) throw toError(failure, new Error())
    const own = Object.keys(extensions)
    return own.length && !names.length ? `${value.text}\nFrom agent_helpers.js:\n ${own.join(', ')}` : value.text
  }
  /** @param {string} url */
  const load = url => {
    host.expectModules?.()
    return import(url)
  }
  helpers.runSiteTool = async (...values) => {
    const { module, callable, args } = await call('runSiteTool', values)
    const tool = (await load(module))[callable]
    if (typeof tool === 'function') return tool({ ...helpers, ...extensions }, args)
    const message = `The tool's file exports no function "${callable}". Run \`ego-browser learnings validate\`.`
    throw toError({ code: 'invalid_learning', kind: 'permanent', message }, new Error())
  }
  /** @type {Record<string, unknown>} */
  let extensions = {}
  /** @param {object} module */
  const extend = module => {
    extensions = Object.fromEntries(Object.entries(module).filter(([name]) => !/^(_|default$)/.test(name)))
    Object.assign(globalThis, extensions)
  }
  Object.assign(globalThis, helpers)
  Object.assign(console, { log: cliLog, info: cliLog, debug: cliLog, warn, error: warn })

  /** @param {unknown} thrown */
  const fail = thrown => host.end(JSON.stringify(toFailure(thrown, host), toArgument))

  return {
    fail,
    /** @param {() => Promise<unknown>} main */
    start(main) {
      const done = (/** @type {unknown} */ value) => {
        returned = true
        if (value !== undefined) cliLog(value)
      }
      branches.begin()
      const running = host.setup.extensions ? load(host.setup.extensions).then(extend).then(main) : main()
      running.then(done).catch(fail)
    },
    /** @type {(id: number, outcome: Outcome) => void} */
    settle(id, outcome) {
      pending.get(id)?.(outcome)
      pending.delete(id)
    },
    isCalling: () => pending.size > 0,
    /** For the host to call when no timer or call is left. */
    drained() {
      if (returned) host.end(null)
      else fail(new Error('The script awaits a promise that nothing can settle any more.'))
    },
  }
}

/** A lone surrogate, as left by cutting a string, has no UTF-8 form. @param {string} text */
function wellFormed(text) {
  return text.toWellFormed()
}

/** @type {(key: string, value: unknown) => unknown} */
function toArgument(_key, value) {
  if (typeof value === 'string') return wellFormed(value)
  if (typeof value === 'function') return { $function: String(value) }
  // JSON would turn these into null or {}, which read as "use the default".
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value)
  if (value instanceof Promise) throw new TypeError('A helper was given a promise. Is an await missing?')
  if (value instanceof RegExp) throw new TypeError(`A helper was given the pattern ${value}. Pass a string.`)
  return value
}

/** @param {unknown} value */
function show(value) {
  if (typeof value !== 'object' || value === null || value instanceof Error) return String(value)
  /** @type {unknown[]} */
  const path = []
  return JSON.stringify(value, function (_key, item) {
    if (typeof item === 'bigint') return String(item)
    if (typeof item !== 'object' || item === null) return item
    path.length = path.indexOf(this) + 1
    if (path.includes(item)) return '[circular]'
    if (item instanceof Promise) return '[a promise: is an await missing?]'
    if (item instanceof RegExp) return String(item)
    path.push(item)
    let shown = item
    if (item instanceof Error) shown = { ...item, message: item.message }
    else if (item instanceof Map || item instanceof Set) shown = [...item]
    if (shown !== item) path.push(shown)
    return shown
  })
}

/**
 * `site` was made when the helper was called, so its stack has the script's line.
 * @type {(failure: Failure, site: Error, type?: ErrorConstructor | TypeErrorConstructor) => Error}
 */
function toError({ code, kind, message }, site, type = Error) {
  const frames = String(site.stack).replace(/^Error\n/, '')
  return Object.assign(new type(message), { code, kind, stack: `${type.name}: ${message}\n${frames}` })
}

/** The report of an uncaught error. It quotes no source, which may hold a password. @type {(thrown: any, host: Host) => Failure} */
function toFailure(thrown, host) {
  const { lines } = host.setup
  const hint = thrown === null ? '. The embedded engine throws that when it is out of memory.' : ''
  if (!(thrown instanceof Error))
    return { code: 'script_error', kind: 'permanent', message: `Uncaught ${show(thrown)}${hint}` }
  const { code, kind, stack } = /** @type {Error & Partial<Failure>} */ (thrown)
  const frames = String(stack)
    .replace(thrown.message, '')
    .replace(/\?learned=\w+/g, '')
  const places = [...frames.matchAll(/(?:^|at |\()(?:async )?(script|(?:file:|\/|[A-Z]:\\)[^()\n]*?):(\d+)/gm)].map(
    ([, file, line]) => `\n    at ${file}:${file === 'script' ? Math.min(Number(line), lines) : line}`,
  )
  // The last line is ours, and closes the function around the script.
  const isCutShort = thrown instanceof SyntaxError && new RegExp(String.raw`\bscript:${lines + 1}\b`).test(frames)
  const problem = isCutShort
    ? 'SyntaxError: the script ends too soon. Is a bracket or a quote left open?'
    : thrown + adviceFor(thrown, host)
  return {
    code: typeof code === 'string' ? code : 'script_error',
    kind: kind === 'transient' ? kind : 'permanent',
    message: problem + [...new Set(places)].slice(0, 4).join(''),
  }
}

/** @param {Error} error @param {Host} host */
function adviceFor({ name, message }, host) {
  const missing = name === 'ReferenceError' && /^(\w+) is not defined/.exec(message)?.[1]
  if (!missing)
    return name === 'SyntaxError' && host.setup.imports
      ? '. Use await import(…), and `ego-browser nodejs` for its modules and packages.'
      : ''
  if (/^(document|window|location|localStorage)$/.test(missing)) return '. Page code goes inside js(`…`).'
  if (/^(task|page)$/.test(missing))
    return ". Variables do not outlive a run: const task = await taskSpace(name), page = task.page('p1')"
  if (missing === 'expect') return '. Wait with page.waitForSelector(…), which throws, or compare and throw yourself.'
  if (/^(process|crypto|structuredClone|AbortController|AbortSignal|fs|path|os)$/.test(missing)) {
    return '. It needs `ego-browser nodejs`.'
  }
  const { suggestion } = host.help(JSON.stringify([missing])).value
  if (suggestion && suggestion !== missing) return `. Did you mean ${suggestion}? Variables do not outlive a run.`
  return '. Variables do not outlive a run, and help() lists the helpers.'
}

/** @type {(call: (helper: string, args: unknown[], site: Error) => Promise<any>, args: any[]) => Promise<object>} */
async function scrollUntil(call, args) {
  const site = new Error()
  const options = await call('scrollToBottomUntil', args, site)
  const { condition, step = 900, wait = 0.5, maxSteps = 30, stallLimit = 2, tab, timeout } = options
  const page = { tab, timeout }
  const measure = () => call('scrollState', [page], site)
  const holds = () => {
    if (typeof args[0] === 'function') return args[0](state)
    return condition !== undefined && call('js', [condition, null, page], site)
  }
  /** @param {string} reason */
  const result = reason => {
    const done = reason === (condition === undefined ? 'bottom' : 'condition')
    return { done, reason, steps, state }
  }

  let state = await measure()
  let steps = 0
  let stalls = 0
  while (!(await holds())) {
    if (stalls >= Math.max(stallLimit, 1)) return result(state.atBottom ? 'bottom' : 'stalled')
    if (steps >= maxSteps) return result('maxSteps')
    const before = state
    await call('scrollBy', [step, page], site)
    steps++
    const deadline = Date.now() + wait * 1000
    const stuck = () => state.scrollHeight === before.scrollHeight && (state.atBottom || state.y === before.y)
    for (state = await measure(); stuck() && Date.now() < deadline; state = await measure()) {
      if (await holds()) return result('condition')
      await call('wait', [0.025], site)
    }
    stalls = stuck() ? stalls + 1 : 0
  }
  return result('condition')
}
