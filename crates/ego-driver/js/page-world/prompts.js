// Stands before the calls that open the browser's own prompts, which no agent can see or answer. This runs in the
// page's own world. It asks `injected/prompts.js` about each prompt, and changes nothing while a person can answer.
;(() => {
  // Both worlds have this event target, and `document.open()` leaves its listeners alone.
  const channel = performance
  const { stringify } = JSON

  /** True if the driver takes the prompt, so that the browser must not show it. @param {unknown} message */
  const offer = message =>
    !channel.dispatchEvent(new CustomEvent('ego-prompt', { detail: stringify(message), cancelable: true }))

  /** @param {any} owner @param {string} name @param {(call: (...args: any[]) => any, ...args: any[]) => unknown} instead */
  function wrap(owner, name, instead) {
    if (!owner?.[name]) return
    owner[name] = new Proxy(owner[name], {
      apply: (original, self, args) => instead((...passed) => Reflect.apply(original, self, passed), ...args),
    })
  }

  const refusal = () => new DOMException('The request was not allowed.', 'NotAllowedError')

  wrap(window, 'print', print => {
    if (!offer({ dismissed: 'print' })) return print()
    for (const type of ['beforeprint', 'afterprint']) dispatchEvent(new Event(type))
  })

  /** The passkey request that is waiting, with what each of the driver's answers does. @type {Record<string, () => void> | undefined} */
  let waiting
  channel.addEventListener('ego-answer', event => waiting?.[/** @type {CustomEvent} */ (event).detail]())

  /** @param {(options?: CredentialRequestOptions) => Promise<unknown>} ask @param {CredentialRequestOptions} [options] */
  function holdPasskey(ask, options) {
    // A conditional request only offers passkeys in a field's suggestions.
    if (!options?.publicKey || options.mediation === 'conditional' || options.signal?.aborted) return ask(options)
    waiting?.dismiss()
    const { promise, resolve, reject } = Promise.withResolvers()
    const ours = new AbortController()
    const signal = AbortSignal.any([ours.signal, options.signal ?? ours.signal])
    signal.addEventListener('abort', () => reject(signal.reason))
    let isShown = false
    const request = {
      show() {
        if (!isShown) ask({ ...options, signal }).then(resolve, reject)
        isShown = true
      },
      dismiss: () => ours.abort(refusal()),
      closeIfShown: () => isShown && request.dismiss(),
    }
    waiting = request
    if (!offer('passkeyAsked')) request.show()
    return promise.finally(() => {
      if (waiting !== request) return
      waiting = undefined
      offer('passkeyEnded')
    })
  }
  for (const name of ['get', 'create']) wrap(window.CredentialsContainer?.prototype, name, holdPasskey)

  /** Whether the browser would ask for one of these, and the driver refuses in its place. @param {string[]} names */
  async function refuses(...names) {
    for (const name of names) {
      const query = navigator.permissions.query({ name: /** @type {PermissionName} */ (name) })
      if ((await query.catch(() => undefined))?.state === 'prompt') return offer({ dismissed: name })
    }
    return false
  }

  const noPosition = { code: 1, message: 'User denied Geolocation', PERMISSION_DENIED: 1 }
  wrap(window.Geolocation?.prototype, 'getCurrentPosition', (ask, found, failed, options) => {
    refuses('geolocation').then(refused => (refused ? failed?.(noPosition) : ask(found, failed, options)))
  })
  wrap(window.Geolocation?.prototype, 'watchPosition', (watch, found, failed, options) => {
    // The caller needs the id at once.
    const id = watch(found, failed, options)
    refuses('geolocation').then(refused => {
      if (!refused) return
      navigator.geolocation.clearWatch(id)
      failed?.(noPosition)
    })
    return id
  })
  wrap(window.Notification, 'requestPermission', async (ask, callback) => {
    if (!(await refuses('notifications'))) return ask(callback)
    callback?.('denied')
    return 'denied'
  })
  wrap(window.MediaDevices?.prototype, 'getUserMedia', async (ask, wanted) => {
    if (await refuses(...(wanted?.video ? ['camera'] : []), ...(wanted?.audio ? ['microphone'] : []))) throw refusal()
    return ask(wanted)
  })
  for (const name of ['read', 'readText']) {
    wrap(window.Clipboard?.prototype, name, async (read, ...args) => {
      if (await refuses('clipboard-read')) throw refusal()
      return read(...args)
    })
  }
})()
