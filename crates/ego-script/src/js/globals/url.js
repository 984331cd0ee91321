// URL and URLSearchParams for the `run` host. Parsing and escaping are the `url` crate's, in host/globals.rs.

/**
 * @typedef {Record<string, string>} Parts A URL's `href`, `origin`, `protocol` and so on.
 * @typedef {object} Native
 * @property {(input: string, base: string | undefined) => Parts | undefined} parse
 * @property {(href: string, part: string, value: string) => Parts | undefined} withPart
 * @property {(query: string) => [string, string][]} parseQuery
 * @property {(text: string) => string} encodeQueryText
 */

const SETTABLE_PARTS = ['protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash']

/** @param {unknown} value */
const toText = value => `${value}`.toWellFormed()

/** @param {Native} native */
export default function define(native) {
  /** @param {unknown} query */
  const parseQuery = query => native.parseQuery(toText(query).replace(/^\?/, ''))

  /** @type {(input: unknown, base?: unknown) => Parts | undefined} */
  const parse = (input, base) => native.parse(toText(input), base === undefined ? base : toText(base))

  /** @type {(input: unknown, base?: unknown) => Parts} */
  function parseOrThrow(input, base) {
    const parts = parse(input, base)
    if (!parts) throw Object.assign(new TypeError('Invalid URL'), { code: 'ERR_INVALID_URL', input: toText(input) })
    return parts
  }

  /** @param {Iterable<unknown>} pair @returns {[string, string]} */
  function toPair(pair) {
    const items = typeof pair === 'object' ? [...pair] : []
    if (items.length !== 2) throw new TypeError('Each query pair must be an iterable [name, value] tuple')
    return [toText(items[0]), toText(items[1])]
  }

  /**
   * Gives `params` the pairs of a URL's query, and a function that writes changes back to that URL.
   * @type {(params: URLSearchParams, query: string, onChange: (query: string) => void) => void}
   */
  let linkToUrl

  class URLSearchParams {
    /** @type {[string, string][]} */
    #pairs
    /** @type {((query: string) => void) | undefined} */
    #onChange

    static {
      linkToUrl = (params, query, onChange) => {
        params.#pairs = parseQuery(query)
        params.#onChange = onChange
      }
    }

    /** @param {any} init */
    constructor(init = '') {
      if (typeof init !== 'object') this.#pairs = parseQuery(init)
      else this.#pairs = Array.from(init?.[Symbol.iterator] ? init : Object.entries(init ?? {}), toPair)
    }

    #changed() {
      this.#onChange?.(this.toString())
    }

    get size() {
      return this.#pairs.length
    }

    /** @param {unknown} name @param {unknown} value */
    append(name, value) {
      this.#pairs.push(toPair([name, value]))
      this.#changed()
    }

    /** @param {unknown} name @param {unknown} [value] */
    delete(name, value) {
      const isMatch = matcher(name, value)
      this.#pairs = this.#pairs.filter(pair => !isMatch(pair))
      this.#changed()
    }

    /** @param {unknown} name */
    get(name) {
      return this.#pairs.find(matcher(name))?.[1] ?? null
    }

    /** @param {unknown} name */
    getAll(name) {
      return this.#pairs.filter(matcher(name)).map(([, value]) => value)
    }

    /** @param {unknown} name @param {unknown} [value] */
    has(name, value) {
      return this.#pairs.some(matcher(name, value))
    }

    /** @param {unknown} name @param {unknown} value */
    set(name, value) {
      const isMatch = matcher(name)
      const first = this.#pairs.findIndex(isMatch)
      this.#pairs = this.#pairs.filter(pair => !isMatch(pair))
      this.#pairs.splice(first < 0 ? this.#pairs.length : first, 0, toPair([name, value]))
      this.#changed()
    }

    sort() {
      this.#pairs.sort(([a], [b]) => Number(a > b) - Number(a < b))
      this.#changed()
    }

    /** @param {(value: string, name: string, params: URLSearchParams) => void} visit @param {unknown} [self] */
    forEach(visit, self) {
      for (const [name, value] of this) visit.call(self, value, name, this)
    }

    *entries() {
      // By index, because the standard lets an iterator see changes that are made while it runs.
      for (let index = 0; index < this.#pairs.length; index++) yield [...this.#pairs[index]]
    }

    *keys() {
      for (const [name] of this) yield name
    }

    *values() {
      for (const [, value] of this) yield value
    }

    [Symbol.iterator]() {
      return this.entries()
    }

    toString() {
      return this.#pairs.map(pair => pair.map(text => native.encodeQueryText(text)).join('=')).join('&')
    }

    get [Symbol.toStringTag]() {
      return 'URLSearchParams'
    }
  }

  class URL {
    #parts
    /** @type {URLSearchParams | undefined} */
    #params

    static {
      for (const part of SETTABLE_PARTS) {
        Object.defineProperty(this.prototype, part, {
          configurable: true,
          /** @this {URL} */
          get() {
            return this.#parts[part]
          },
          /** @this {URL} */
          set(value) {
            this.#setPart(part, toText(value))
            if (part === 'search') this.#linkParams()
          },
        })
      }
    }

    /** @param {unknown} input @param {unknown} [base] */
    constructor(input, base) {
      this.#parts = parseOrThrow(input, base)
    }

    /** @param {unknown} input @param {unknown} [base] */
    static canParse(input, base) {
      return parse(input, base) !== undefined
    }

    /** @param {unknown} input @param {unknown} [base] */
    static parse(input, base) {
      return URL.canParse(input, base) ? new URL(input, base) : null
    }

    /** @param {string} part @param {string} value */
    #setPart(part, value) {
      this.#parts = native.withPart(this.href, part, value) ?? this.#parts
    }

    #linkParams() {
      if (this.#params) linkToUrl(this.#params, this.#parts.search, query => this.#setPart('search', query))
    }

    get href() {
      return this.#parts.href
    }

    set href(value) {
      this.#parts = parseOrThrow(value)
      this.#linkParams()
    }

    get origin() {
      return this.#parts.origin
    }

    get searchParams() {
      if (!this.#params) {
        this.#params = new URLSearchParams()
        this.#linkParams()
      }
      return this.#params
    }

    toString() {
      return this.href
    }

    toJSON() {
      return this.href
    }

    get [Symbol.toStringTag]() {
      return 'URL'
    }
  }

  return { URL, URLSearchParams }
}

/** Matches the pairs with this name, and with this value if one is given. @param {unknown} name @param {unknown} [value] */
function matcher(name, value) {
  const wantedName = toText(name)
  const wantedValue = value === undefined ? value : toText(value)
  return (/** @type {[string, string]} */ pair) => pair[0] === wantedName && pair[1] === (wantedValue ?? pair[1])
}
