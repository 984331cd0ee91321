/**
 * Copies a result into plain data. This runs in the page's own world, where built-ins may have been replaced, so it
 * calls as few as it can.
 * @param {any} value @param {number} depth @param {{values: number}} room @returns {unknown}
 */
function plain(value, depth = 0, room = { values: 1e7 }) {
  if (--room.values < 0) throw new Error('The result holds over 10 million values. Return it in parts.')
  if (typeof value === 'bigint') return `${value}`
  if (typeof value === 'function' || typeof value === 'symbol') return undefined
  if (value === null || typeof value !== 'object') return value
  if (depth > 60) throw new Error('The result is circular or nested over 60 deep. Return plain data.')
  if (typeof value.nodeType === 'number' && typeof value.cloneNode === 'function')
    return value.localName ? `<${value.localName}>` : value.textContent
  if (value === window) return '<window>'
  const kind = {}.toString.call(value)
  if (kind === '[object Error]' || kind === '[object RegExp]') return `${value}`
  if (kind === '[object Map]' || kind === '[object Set]') value = [...value]
  const isList = typeof value.length === 'number' && typeof value[Symbol.iterator] === 'function'
  if (!isList && typeof value.toJSON === 'function' && kind !== '[object Object]')
    return plain(value.toJSON(), depth + 1, room)
  /** @type {any} */
  const copy = isList ? [] : {}
  if (isList) for (let index = 0; index < value.length; index++) copy[index] = plain(value[index], depth + 1, room)
  else
    for (const key in value)
      if (typeof value[key] !== 'function' && value[key] !== undefined) copy[key] = plain(value[key], depth + 1, room)
  return copy
}
