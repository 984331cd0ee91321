// The object API: TaskSpace, Page and the rest. An object is only a name for something that the daemon has. Each method
// calls the table's entry of its name, such as `page.click`, so this file holds only what must happen in the script.

/**
 * @typedef {{label?: string, targetId?: string, openedBy?: string}} TabHandle
 * @typedef {object} Receiver What an object stands for.
 * @property {any} task
 * @property {Map<string, any>} pages The task's Pages, by label or else by id.
 * @property {string} [page] The label or id of its tab.
 * @property {unknown} [handle] The id of its download or file chooser.
 * @property {any} [facts] What its synchronous methods give.
 */

/** @param {Call} call @param {string[]} methods @param {string[]} flatHelpers */
function defineObjects(call, methods, flatHelpers) {
  /** @type {WeakMap<object, Receiver>} */
  const receivers = new WeakMap()
  /** @param {object} object */
  const receiverOf = object => {
    const receiver = receivers.get(object)
    if (!receiver) throw new TypeError('A method was called without its object. Write page.click(…), not click(…).')
    return receiver
  }
  /** @type {(kind: string, receiver: Receiver, fields?: object) => any} */
  const make = (kind, receiver, fields) => {
    const object = Object.assign(Object.create(prototypes[kind]), fields)
    receivers.set(object, receiver)
    return object
  }

  /** One Page for each name, with whatever has been learnt of its tab. @type {(of: Receiver, tab: TabHandle) => any} */
  const pageFor = ({ task, pages }, { label, targetId, openedBy }) => {
    const name = String(label ?? targetId)
    if (!pages.has(name)) pages.set(name, make('page', { task, pages, page: name }, { label, spaceId: task.id }))
    return Object.assign(pages.get(name), targetId && { openedBy, targetId })
  }

  /** @type {(task: any, info: any) => any} */
  const refresh = (task, { handles, userTab, ...info }) => {
    const receiver = receiverOf(task)
    Object.assign(task, { message: undefined }, info, { spaceId: info.id })
    if (!task.message) delete task.message
    for (const tab of handles) pageFor(receiver, tab)
    receiver.facts = userTab
    return task
  }

  /** How results become objects. @type {Record<string, (value: any, of: Receiver, args: any[]) => unknown>} */
  const converters = {
    'task.newPage': (tab, of) => pageFor(of, tab),
    'task.adopt': (tab, of) => pageFor(of, tab),
    'task.release': (tab, of) => pageFor(of, tab),
    'task.pages': (tabs, of) => tabs.map((/** @type {TabHandle} */ tab) => pageFor(of, tab)),
    'task.tabs': (tabs, of) => tabs.map((/** @type {any} */ tab) => ({ ...tab, page: pageFor(of, tab.page) })),
    'task.waitForControl': (info, { task }) => refresh(task, info),
    'task.handOff'(result, { task }) {
      task.ownership = result.done ? 'agentDelegatedToUser' : 'user'
      return result
    },
    'page.waitForEvent': (event, of, [name]) =>
      name === 'popup' ? pageFor(of, event) : make('download', { ...of, handle: event.id, facts: event }),
    'page.waitForFileChooser': (chooser, of) => make('fileChooser', { ...of, handle: chooser.id, facts: chooser }),
  }

  /** @type {(name: string, of: Receiver, args: unknown[], site?: Error) => Promise<any>} */
  const send = (name, of, args, site) => {
    // JSON would turn these into nulls, which some parameters take as values.
    while (args.length && args.at(-1) === undefined) args.pop()
    /** @param {any} value */
    const convert = value => {
      if (name in converters) return converters[name](value, of, args)
      if (name !== 'page.evaluate' && !name.endsWith('.cdp')) {
        for (const popup of value?.popups ?? []) pageFor(of, { ...popup, openedBy: 'agent' })
      }
      return value
    }
    return call(name, [{ $page: of.page ?? null, $handle: of.handle }, ...args], site, { space: of.task.id, convert })
  }

  /**
   * A pattern or a predicate is tried here. The daemon gives each URL that has not been turned down yet, and
   * also the form of it that may be shown.
   * @type {(of: Receiver, matcher: RegExp | ((url: URL) => unknown), rest: unknown[]) => Promise<string>}
   */
  const waitForMatch = async (of, matcher, rest) => {
    const [site, began] = [new Error(), Date.now()]
    const pattern = { pattern: matcher instanceof RegExp ? String(matcher) : 'the predicate' }
    for (const refused = /** @type {string[]} */ ([]); ;) {
      const handle = { refused, spent: Date.now() - began }
      const { candidate, url, failure } = await send('page.waitForURL', { ...of, handle }, [pattern, ...rest], site)
      const matches = matcher instanceof RegExp ? candidate.search(matcher) >= 0 : await matcher(new URL(candidate))
      if (!matches) refused.push(candidate)
      else if (failure) throw Object.assign(site, failure)
      else return url
    }
  }

  /** A name that Page lacks, and that a script may well guess, throws with what to write. */
  const guesses = new Proxy(Object.prototype, {
    get(target, name, page) {
      const advice = typeof name === 'string' && adviceOnGuess(name, flatHelpers)
      if (!advice) return Reflect.get(target, name, page)
      return (/** @type {unknown[]} */ ...args) => {
        const message = `There is no page.${String(name)}(). ${advice(...args)}`
        throw Object.assign(new TypeError(message), { code: 'unknown_helper', kind: 'permanent' })
      }
    },
  })

  /** @type {Record<string, any>} */
  const prototypes = {
    task: {
      /** @param {unknown} label */
      page(label) {
        if (typeof label !== 'string' || !label) throw new TypeError("task.page needs a label. Usage: task.page('p1')")
        return pageFor(receiverOf(this), { label })
      },
      userPage() {
        const receiver = receiverOf(this)
        return receiver.facts && pageFor(receiver, receiver.facts)
      },
    },
    page: {
      __proto__: guesses,
      get mouse() {
        return make('page.mouse', receiverOf(this))
      },
      get keyboard() {
        return make('page.keyboard', receiverOf(this))
      },
    },
    'page.mouse': {},
    'page.keyboard': {},
    download: {
      page() {
        const { pages, page } = receiverOf(this)
        return pages.get(String(page))
      },
      url() {
        return receiverOf(this).facts.url
      },
      suggestedFilename() {
        return receiverOf(this).facts.suggestedFilename
      },
    },
    fileChooser: {
      isMultiple() {
        return receiverOf(this).facts.isMultiple
      },
    },
  }
  for (const name of methods) {
    const dot = name.lastIndexOf('.')
    /** @this {object} @param {any[]} args */
    prototypes[name.slice(0, dot)][name.slice(dot + 1)] = function (...args) {
      const isTriedHere = name === 'page.waitForURL' && (args[0] instanceof RegExp || typeof args[0] === 'function')
      return isTriedHere ? waitForMatch(receiverOf(this), args[0], args.slice(1)) : send(name, receiverOf(this), args)
    }
  }

  return {
    /** @param {object} info */
    taskFrom(info) {
      const task = Object.create(prototypes.task)
      receivers.set(task, { task, pages: new Map() })
      return refresh(task, info)
    },
  }
}

/**
 * Our form of a call that Playwright has, or that only the flat helpers have.
 * @param {string} name @param {string[]} flatHelpers @returns {((...args: any[]) => string) | undefined}
 */
function adviceOnGuess(name, flatHelpers) {
  const wordsOf = (/** @type {unknown} */ text) =>
    text instanceof RegExp ? text.source.replace(/^\^|\$$|\\/g, '') : String(text)
  const literal = (/** @type {string} */ text) => `'${text.replace(/[\\']/g, '\\$&').replace(/\s/g, ' ')}'`
  const click = (/** @type {string} */ selector) => `Give the action a selector: await page.click(${literal(selector)})`
  const fill = (/** @type {string} */ selector) =>
    `Give the action a selector: await page.fill(${literal(selector)}, value)`
  /** @type {(text: unknown, options?: {exact?: boolean}) => string} */
  const byWords = (text, options) => `text=${options?.exact ? JSON.stringify(wordsOf(text)) : wordsOf(text)}`
  /** @type {(selector: unknown) => string} */
  const read = selector => `Use await elementEval(${literal(String(selector))}, element => element.innerText)`
  /** @type {Record<string, (...args: any[]) => string>} */
  const advice = {
    locator: (selector, { hasText } = {}) =>
      click(hasText ? `${selector}:has-text(${JSON.stringify(wordsOf(hasText))})` : String(selector)),
    getByRole(role, { name, exact } = {}) {
      const named = name === undefined ? '' : `[name${exact ? '' : '*'}=${JSON.stringify(wordsOf(name))}]`
      return (/textbox|searchbox|spinbutton/.test(role) ? fill : click)(`loc=role:${role}${named}`)
    },
    getByText: (text, options) => click(byWords(text, options)),
    getByLabel: (text, options) => fill(byWords(text, options)),
    getByPlaceholder: (text, options) => fill(byWords(text, options)),
    getByTestId: id => click(`[data-testid=${JSON.stringify(wordsOf(id))}]`),
    route: pattern => `Use await mockRequests(${literal(wordsOf(pattern))}, { json, status })`,
    context: () => 'Use the TaskSpace: await task.newPage(), await task.pages()',
    type: selector => fill(String(selector)),
    textContent: read,
    innerText: read,
    $eval: read,
    content: () => 'Use await page.snapshot(), or page.evaluate(() => document.documentElement.outerHTML)',
  }
  if (Object.hasOwn(advice, name)) return advice[name]
  if (!flatHelpers.includes(name)) return undefined
  return () => `Call ${name}(…) by itself. It works on the Page that was used last, and its times are in seconds.`
}
