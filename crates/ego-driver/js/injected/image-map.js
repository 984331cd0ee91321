// The regions of an image map have no boxes of their own. They lie on the image that uses the map.

/** The image on which an `<area>` lies. @param {Element} element */
export function imageOf(element) {
  const name = element instanceof HTMLAreaElement && element.closest('map')?.name
  const root = /** @type {Document | ShadowRoot} */ (name && element.getRootNode())
  return name ? [...root.querySelectorAll('img')].find(image => image.useMap === `#${name}`) : undefined
}

/** The smallest box around the region. @param {HTMLAreaElement} area @param {Element} image */
export function boxOfArea({ shape, coords }, image) {
  const box = image.getBoundingClientRect()
  const numbers = (coords.match(/-?[\d.]+/g) ?? []).map(Number)
  if (/^default$/i.test(shape)) return box
  const [x, y, radius] = numbers
  const corners = /^circ/i.test(shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers
  const [xs, ys] = [0, 1].map(axis => corners.filter((_, index) => index % 2 === axis))
  const [left, top] = [Math.min(...xs), Math.min(...ys)]
  return new DOMRect(box.x + left, box.y + top, Math.max(...xs) - left, Math.max(...ys) - top)
}
