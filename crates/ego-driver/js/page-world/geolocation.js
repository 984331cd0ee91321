// Answers a page that asks where it is. This runs in the page's own world, and only in a space that emulates a place.

/** @typedef {{latitude: number, longitude: number, accuracy?: number} | null} Place */

/** The first call in a document stands before the browser's methods. Later ones only move the place. @param {Place} place */
// oxlint-disable-next-line no-unused-vars -- The driver appends the call.
const emulatePosition = place => {
  const isHeard = !performance.dispatchEvent(new CustomEvent('ego-place', { detail: place, cancelable: true }))
  if (isHeard || !place || !isSecureContext) return

  /** @type {Map<number, PositionCallback>} */
  const watchers = new Map()
  // The browser's own ids count from 1.
  let lastId = 1e6

  /** @param {PositionCallback | undefined} found */
  function tell(found) {
    const unknown = { altitude: null, altitudeAccuracy: null, heading: null, speed: null }
    const position = { coords: { accuracy: 10, ...unknown, ...place }, timestamp: Date.now() }
    if (place) found?.(/** @type {GeolocationPosition} */ (position))
  }

  performance.addEventListener('ego-place', event => {
    event.preventDefault()
    place = /** @type {CustomEvent} */ (event).detail
    for (const id of watchers.keys()) setTimeout(() => tell(watchers.get(id)))
  })

  /** @param {any} owner @param {string} name @param {(call: () => any, ...args: any[]) => unknown} instead */
  function wrap(owner, name, instead) {
    owner[name] = new Proxy(owner[name], {
      apply(original, self, args) {
        const call = () => Reflect.apply(original, self, args)
        return place ? instead(call, ...args) : call()
      },
    })
  }

  wrap(Geolocation.prototype, 'getCurrentPosition', (_, found) => void setTimeout(() => tell(found)))
  wrap(Geolocation.prototype, 'watchPosition', (_, found) => {
    const id = ++lastId
    watchers.set(id, found)
    setTimeout(() => tell(watchers.get(id)))
    return id
  })
  wrap(Geolocation.prototype, 'clearWatch', (clear, id) => void (watchers.delete(id) || clear()))
  wrap(Permissions.prototype, 'query', async (query, asked) => {
    const status = await query()
    return asked.name === 'geolocation' ? Object.defineProperty(status, 'state', { value: 'granted' }) : status
  })
}
