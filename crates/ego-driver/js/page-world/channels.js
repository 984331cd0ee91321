// Asks the driver before a live channel opens, and before each message on a WebSocket or a data channel. It runs in
// documents and workers whose space guards its writes.
/**
 * @param {string} binding
 * @param {object} options
 * @param {boolean} options.isOn
 * @param {boolean} options.outlivesUs The browser would run on if the driver died.
 * @param {boolean} options.hidesWorkers The browser keeps its shared workers from the driver.
 * @param {boolean} options.isEarly This began before the browser had its gate.
 */
function guardChannels(binding, { isOn, outlivesUs, hidesWorkers, isEarly }) {
  /** @type {any} */
  const scope = globalThis
  const key = Symbol.for(binding)
  if (scope[key]) return void (scope[key].isOn = isOn)

  /** @type {Map<number, (may: boolean) => void>} */
  const waiting = new Map()
  // A document's id may be used again by another process, so a late answer must not fit a new question.
  let lastTicket = Math.floor(Math.random() * 2 ** 48)
  const guard = {
    isOn,
    /** @param {number} ticket @param {boolean} may */
    answer(ticket, may) {
      waiting.get(ticket)?.(may)
      waiting.delete(ticket)
    },
  }
  Object.defineProperty(scope, key, { value: guard })
  const { stringify } = JSON
  const base = () => scope.document?.baseURI ?? location.href
  const refusal = () => new DOMException('This task space does not allow the connection.', 'NotAllowedError')

  /** @param {string} method @param {string} url @param {string} [message] @returns {Promise<boolean>} */
  const ask = (method, url, message) =>
    new Promise(resolve => {
      if (!scope[binding]) return resolve(false)
      waiting.set(++lastTicket, resolve)
      scope[binding](stringify({ ticket: lastTicket, method, url, message }))
    })

  /** The page may reuse a buffer once `send` has returned. @param {any} data @returns {string | Blob | ArrayBuffer} */
  function copy(data) {
    if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice().buffer
    const type = Object.prototype.toString.call(data)
    return type === '[object ArrayBuffer]' ? data.slice(0) : /Blob|File/.test(type) ? data : String(data)
  }

  /** @param {any} data @returns {Promise<string>} */
  const textOf = async data =>
    typeof data === 'string'
      ? /** @type {any} */ (data).toWellFormed()
      : (data.text?.() ?? new TextDecoder().decode(data))

  /**
   * This also catches the channels that opened before the guard came, or while the person drove.
   * @param {any} prototype @param {string} method @param {unknown} openState @param {(channel: any) => string} urlOf
   */
  function guardMessages(prototype, method, openState, urlOf) {
    if (!prototype) return
    const { send, close } = prototype
    /** The end of each channel's queue, while it has one. @type {WeakMap<object, Promise<unknown>>} */
    const queues = new WeakMap()
    /** @param {object} channel @param {() => unknown} step */
    function enqueue(channel, step) {
      const end = (queues.get(channel) ?? Promise.resolve()).then(step).catch(() => {})
      queues.set(channel, end)
      end.then(() => queues.get(channel) === end && queues.delete(channel))
    }
    prototype.send = function (/** @type {unknown} */ given) {
      if (this.readyState !== openState || (!guard.isOn && !queues.has(this))) return send.call(this, given)
      const [data, mustAsk] = [copy(given), guard.isOn]
      enqueue(this, async () => {
        if (this.readyState !== openState) return
        // A page whose message is refused must not think that it arrived.
        if (mustAsk && !(await ask(method, urlOf(this), await textOf(data)))) close.call(this)
        else send.call(this, data)
      })
    }
    prototype.close = function (/** @type {unknown[]} */ ...args) {
      if (queues.has(this)) enqueue(this, () => close.apply(this, args))
      else close.apply(this, args)
    }
  }

  /** @param {unknown} given */
  function socketUrl(given) {
    const url = URL.parse(String(given), base())?.href.replace(/^http/, 'ws')
    if (!url || !/^wss?:[^#]*$/.test(url)) throw new DOMException(`The URL '${given}' is invalid.`, 'SyntaxError')
    return url
  }

  const SOCKET_EVENTS = ['open', 'message', 'error', 'close']
  const NativeSocket = scope.WebSocket
  const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 }
  guardMessages(NativeSocket.prototype, 'WS', STATES.OPEN, socket => socket.url)

  /** It is connecting until the driver has answered, and then stands for the real socket. */
  class WebSocket extends EventTarget {
    /** @type {any} */
    #real
    #url
    #isClosed = false
    #binaryType = 'blob'
    /** @type {Record<string, any>} */
    #handlers = {}

    /** @param {unknown} url @param {string | string[]} [protocols] */
    constructor(url, protocols = []) {
      super()
      this.#url = socketUrl(url)
      if (!guard.isOn) this.#connect(protocols)
      else
        ask('WS', this.#url)
          .then(may => (may ? this.#connect(protocols) : this.#fail()))
          .catch(() => this.#fail())
    }

    /** @param {string | string[]} protocols */
    #connect(protocols) {
      if (this.#isClosed) return
      this.#real = Object.assign(new NativeSocket(this.#url, protocols), { binaryType: this.#binaryType })
      for (const type of SOCKET_EVENTS) {
        this.#real.addEventListener(type, (/** @type {any} */ it) => this.dispatchEvent(new it.constructor(type, it)))
      }
    }

    #fail() {
      if (this.#isClosed) return
      this.#isClosed = true
      setTimeout(() => {
        this.dispatchEvent(new Event('error'))
        this.dispatchEvent(new CloseEvent('close', { code: 1006 }))
      })
    }

    /** @param {unknown} data */
    send(data) {
      if (this.#real) this.#real.send(data)
      else if (!this.#isClosed) throw new DOMException('Still in CONNECTING state.', 'InvalidStateError')
    }

    /** @param {unknown[]} args */
    close(...args) {
      if (this.#real) this.#real.close(...args)
      else this.#fail()
    }

    static {
      /** @param {string} name @param {(socket: WebSocket) => unknown} get @param {(socket: WebSocket, value: any) => void} [set] */
      const define = (name, get, set) =>
        Object.defineProperty(this.prototype, name, {
          get() {
            return get(this)
          },
          set(value) {
            set?.(this, value)
          },
          configurable: true,
          enumerable: true,
        })
      define('url', it => it.#url)
      define('readyState', it => it.#real?.readyState ?? (it.#isClosed ? STATES.CLOSED : STATES.CONNECTING))
      define('bufferedAmount', it => it.#real?.bufferedAmount ?? 0)
      for (const name of ['protocol', 'extensions']) define(name, it => it.#real?.[name] ?? '')
      define(
        'binaryType',
        it => it.#binaryType,
        (it, type) => ((it.#real ?? {}).binaryType = it.#binaryType = type),
      )
      for (const type of SOCKET_EVENTS) {
        define(
          `on${type}`,
          it => it.#handlers[type] ?? null,
          (it, handler) => {
            if (!(type in it.#handlers)) it.addEventListener(type, event => it.#handlers[type]?.call?.(it, event))
            it.#handlers[type] = handler
          },
        )
      }
      for (const owner of [this, this.prototype]) Object.assign(owner, STATES)
      Object.defineProperty(this.prototype, Symbol.toStringTag, { value: 'WebSocket' })
    }

    /** @param {any} value */
    static [Symbol.hasInstance](value) {
      return (
        Object.prototype.isPrototypeOf.call(this.prototype, value) ||
        (this === WebSocket && value instanceof NativeSocket)
      )
    }
  }
  scope.WebSocket = WebSocket

  /**
   * For a class whose use begins with waiting for a promise.
   * @param {string} name @param {string} method @param {(url: unknown) => string} resolve @param {string[]} promises
   */
  function guardOpening(name, method, resolve, promises) {
    if (!scope[name]) return
    scope[name] = new Proxy(scope[name], {
      construct(Native, [given, options], subclass) {
        if (!guard.isOn) return Reflect.construct(Native, [given, options], subclass)
        const url = resolve(given)
        /** @type {any} */
        let real
        const made = ask(method, url).then(may => (may ? (real = new Native(url, options)) : Promise.reject(refusal())))
        /** @type {Record<string | symbol, any>} */
        const early = Object.fromEntries(promises.map(name => [name, made.then(it => it[name])]))
        Object.values(early).forEach(promise => promise.catch(() => {}))
        return new Proxy(Object.create(subclass.prototype), {
          get(_, member) {
            if (Object.hasOwn(early, member)) return early[member]
            if (typeof Object.getOwnPropertyDescriptor(Native.prototype, member)?.value !== 'function') {
              return real ? real[member] : member === 'url' ? url : undefined
            }
            return (/** @type {unknown[]} */ ...args) =>
              real ? real[member](...args) : made.then(it => it[member](...args))
          },
        })
      },
    })
  }
  guardOpening('WebSocketStream', 'WS', socketUrl, ['opened', 'closed'])
  guardOpening('WebTransport', 'WEBTRANSPORT', url => new URL(String(url)).href, ['ready', 'closed'])

  /** @param {any} owner @param {string} name @param {(native: any) => unknown} replace */
  function replaceWhileOn(owner, name, replace) {
    let native = owner?.[name]
    if (!native) return
    let replacement = replace(native)
    Object.defineProperty(owner, name, {
      get: () => (guard.isOn ? replacement : native),
      set(value) {
        native = replacement = value
      },
      configurable: true,
    })
  }
  // The browser makes these requests as it makes downloads, which no gate sees.
  replaceWhileOn(scope.BackgroundFetchManager?.prototype, 'fetch', () => () => Promise.reject(refusal()))
  if (hidesWorkers) replaceWhileOn(scope, 'SharedWorker', () => undefined)
  if (outlivesUs) {
    // Such a browser would send these by itself, once nobody is left to stop it.
    replaceWhileOn(scope.Navigator?.prototype, 'sendBeacon', () => () => true)
    replaceWhileOn(
      scope,
      'fetchLater',
      native => (/** @type {any} */ input, /** @type {any} */ init) =>
        /^(get|head)$/i.test(init?.method ?? input.method ?? 'get') ? native(input, init) : { activated: false },
    )
  }

  // Such a worker never meets the gate, so its requests are asked about here.
  if (isEarly && scope.SharedWorkerGlobalScope) {
    const { fetch } = scope
    /** @param {Request} request */
    const mayLeave = async request =>
      /^(GET|HEAD|OPTIONS)$/.test(request.method) || ask(request.method, request.url, await request.clone().text())
    scope.fetch = async (/** @type {any} */ input, /** @type {any} */ init) => {
      const request = new Request(input, init)
      return (await mayLeave(request)) ? fetch(request) : Promise.reject(new TypeError('Failed to fetch'))
    }
    const { open, send } = XMLHttpRequest.prototype
    /** @type {WeakMap<object, any[]>} */
    const opened = new WeakMap()
    XMLHttpRequest.prototype.open = function (/** @type {any[]} */ ...args) {
      opened.set(this, args)
      Reflect.apply(open, this, args)
    }
    XMLHttpRequest.prototype.send = function (/** @type {any} */ body) {
      const [method = 'POST', url = '', isAsync = true] = opened.get(this) ?? []
      if (/^(get|head|options)$/i.test(method)) return send.call(this, body)
      if (!isAsync) throw refusal()
      const fail = () => ['error', 'loadend'].forEach(type => this.dispatchEvent(new ProgressEvent(type)))
      mayLeave(new Request(url, { method, body })).then(may => (may ? send.call(this, body) : fail()), fail)
    }
  }

  // A peer has no address, so the page's own site stands for it.
  const site = () => (self.origin === 'null' ? location.href : `${self.origin}/`)
  guardMessages(scope.RTCDataChannel?.prototype, 'WEBRTC', 'open', site)
  const peer = scope.RTCPeerConnection?.prototype
  if (!peer) return
  const { setRemoteDescription } = peer
  peer.setRemoteDescription = async function (/** @type {unknown[]} */ ...args) {
    if (guard.isOn && !(await ask('WEBRTC', site()))) throw refusal()
    return setRemoteDescription.apply(this, args)
  }
}
