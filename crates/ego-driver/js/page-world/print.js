// Prints an object that a page has logged, with what is nested in it. It runs none of the object's getters.

/**
 * @this {object}
 * @param {Record<string, string>} logged The object's own simple values as they were when it was logged.
 */
// oxlint-disable-next-line no-unused-vars -- The driver calls it.
function printLogged(logged) {
  const [MAX_DEPTH, MAX_MEMBERS, MAX_STRING] = [5, 30, 200]
  let membersLeft = 200

  /** @param {any} value @param {object[]} around @returns {string} */
  function print(value, around) {
    if (typeof value === 'string')
      return JSON.stringify(value.length > MAX_STRING ? `${value.slice(0, MAX_STRING)}…` : value)
    if (typeof value === 'function') return `ƒ ${value.name}`.trim()
    if (typeof value !== 'object' || value === null) return String(value)
    if (around.includes(value)) return '[circular]'
    const kind = Object.prototype.toString.call(value).slice(8, -1)
    if (kind === 'Date') return value.toJSON() ?? 'Invalid Date'
    if (['Error', 'DOMException', 'RegExp', 'URL'].includes(kind)) return String(value)
    if (kind.endsWith('Element')) return `<${value.localName}${value.id ? `#${value.id}` : ''}>`

    const isList = Array.isArray(value) || kind === 'Set' || kind.endsWith('Array')
    const inner = [...around, value]
    const member = (/** @type {any} */ key) => {
      if (kind === 'Set') return print(key, inner)
      if (kind === 'Map') return `${print(key, inner)} => ${print(value.get(key), inner)}`
      const own = Object.getOwnPropertyDescriptor(value, key)
      const wasLogged = !around.length && Object.hasOwn(logged, key)
      return (isList ? '' : `${key}: `) + (wasLogged ? logged[key] : own?.get ? '(…)' : print(own?.value, inner))
    }
    /** @type {string[]} */
    const members = []
    for (const key of isList || kind === 'Map' ? value.keys() : Object.keys(value)) {
      const isFull = around.length >= MAX_DEPTH || members.length === MAX_MEMBERS || membersLeft-- <= 0
      members.push(isFull ? '…' : member(key))
      if (isFull) break
    }
    const name = kind === 'Object' || kind === 'Array' ? '' : `${kind} `
    return isList ? `${name}[${members.join(', ')}]` : `${name}{${members.join(', ')}}`
  }
  return print(this, []).toWellFormed()
}
