// Finds a point where the pointer would reach an element.

const CONTROLS =
  'a[href], button, input, select, textarea, summary, label, [role=button], [role=link], [role=checkbox], [role=switch]'
const FRACTIONS = [0.5, 0.2, 0.8, 0.04, 0.96]
/** @type {ScrollLogicalPosition[]} Later ones clear sticky bars. */
const ALIGNMENTS = ['center', 'end', 'start']

/** What a person would press to work the element: itself, and for a styled box its label. @param {Element} element */
function surfacesOf(element) {
  if (!is(element, 'input:is([type=checkbox], [type=radio], [type=file])')) {
    const transparent = getComputedStyle(element).pointerEvents === 'none' && !is(element, CONTROLS)
    const around = transparent && lineage(element).find(each => getComputedStyle(each).pointerEvents !== 'none')
    return around && !is(around, 'html, body') && !is(element, '[role], [tabindex]') ? [around] : [element]
  }
  const labels = labelsOf(element)
  const wrapper = element.parentElement
  const wraps =
    !labels.length && wrapper && !is(wrapper, 'body, form') && wrapper.querySelectorAll(CONTROLS).length === 1
  return [element, ...labels, ...(wraps && wrapper.clientHeight < 60 && !textOf(wrapper) ? [wrapper] : [])]
}

/** @param {Element} element */
const isUsable = element => isShown(element) || surfacesOf(element).some(isShown)

/** @param {Point} point */
const inViewport = ({ x, y }) => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight

/** Points on the part of the element that is in the viewport, the most central first. @param {Element} element */
function* pointsOn(element) {
  for (const box of boxesOf(element).slice(0, 20)) {
    const left = Math.max(box.left, 0),
      top = Math.max(box.top, 0)
    const width = Math.min(box.right, innerWidth) - left,
      height = Math.min(box.bottom, innerHeight) - top
    if (width <= 1 && height <= 1 && element instanceof HTMLInputElement) continue
    if (width <= 0 || height <= 0) continue
    for (const down of FRACTIONS)
      for (const across of FRACTIONS) yield { x: left + width * across, y: top + height * down }
  }
  if (element instanceof SVGGeometryElement) {
    for (const along of FRACTIONS) {
      const { x, y } = element
        .getPointAtLength(element.getTotalLength() * along)
        .matrixTransform(element.getScreenCTM() ?? undefined)
      yield { x, y }
    }
  }
}

/** @param {Element} element @param {Point} offset */
function offsetPoint(element, offset) {
  const { x, y } = element.getBoundingClientRect()
  return { x: x + offset.x, y: y + offset.y }
}

/** @param {Element} surface @param {Element | null} hit */
const reaches = (surface, hit) =>
  !!hit &&
  (encloses(surface, hit) ||
    labelsOf(surface).some(label => encloses(label, hit)) ||
    // Slotted text is hit as its host.
    (hit === /** @type {ShadowRoot} */ (surface.getRootNode()).host &&
      !!(is(surface, 'slot') || surface.querySelector('slot'))))

/** A point on the surface itself; failing that, one on a control inside it. @param {Element} surface */
function clearPointOn(surface) {
  let onInnerControl
  for (const point of pointsOn(surface)) {
    const hit = elementAt(point)
    if (!reaches(surface, hit)) continue
    const line = lineage(hit)
    const inner = line.slice(0, Math.max(line.indexOf(surface), 0)).find(each => is(each, CONTROLS))
    if (!inner || inner.getRootNode() !== surface.getRootNode() || textOf(inner) === textOf(surface)) return point
    onInnerControl ??= point
  }
  return onInnerControl
}

/** Scrolls every pane around the element, to bring a point to its middle. @param {Element} element @param {() => Point} locate */
function centreOn(element, locate) {
  for (const pane of lineage(element).slice(1)) {
    const isWindow = pane === document.scrollingElement
    const box = isWindow ? new DOMRect(0, 0, innerWidth, innerHeight) : pane.getBoundingClientRect()
    const { x, y } = locate()
    const left = x > box.left && x < box.right ? 0 : x - box.x - box.width / 2
    pane.scrollBy({ left, top: y - box.y - box.height / 2, behavior: 'instant' })
  }
}

/** Names what lies over a point instead of the element. @param {Element} element @param {Point | undefined} point */
function obstacleAt(element, point) {
  const hit = point && inViewport(point) && elementAt(point)
  if (!hit) return blocked('outOfView')
  if (encloses(hit, element) && !document.querySelector(':modal')) {
    return getComputedStyle(element).pointerEvents === 'none' || closestDeep(element, '[inert]')
      ? blocked('disabled')
      : blocked('hidden')
  }
  const layer = lineage(hit).find(
    each => !encloses(each, element) && /fixed|sticky|absolute/.test(getComputedStyle(each).position),
  )
  return blocked('covered', describe(layer ?? hit))
}

/** @typedef {{offset?: Point, enabled?: boolean, patient?: boolean}} Aim */

/**
 * Scrolls as little as it can, and gives the point.
 * @param {Element} element @param {Aim} options @returns {Promise<{point: Point, surface: Element}>}
 */
async function findPoint(element, { offset, enabled, patient }) {
  if (element instanceof HTMLOptionElement && !isShown(element))
    throw unsuitable('is an option of a closed list. Use selectOption on the list.')
  if (patient && isUsable(element) && (await isMoving(element))) throw blocked('moving')
  if (!element.isConnected) throw blocked('detached')
  const surfaces = surfacesOf(element).filter(isShown)
  if (!surfaces.length) throw blocked('hidden')
  if (enabled && isDisabled(element)) throw blocked('disabled')
  if (offset) return { point: pointAtOffset(element, offset), surface: element }
  const look = () => {
    for (const surface of surfaces) {
      const point = clearPointOn(surface)
      if (point) return { point, surface }
    }
  }
  const main = surfaces.findLast(surface => is(surface, 'label')) ?? surfaces[0]
  let found = look()
  let obstacle
  for (const block of ALIGNMENTS) {
    if (found) return found
    main.scrollIntoView({ block, inline: 'center', behavior: 'instant' })
    // A pane may rebuild its rows in answer to the scroll.
    if (lineage(main).some(isInnerPane)) await twoFrames()
    if (!element.isConnected) throw blocked('detached')
    found = look()
    if (!found) obstacle ??= obstacleAt(main, pointsOn(main).next().value ?? undefined)
  }
  if (found) return found
  throw obstacle
}

/** @param {Element} element */
const isInnerPane = element =>
  element !== document.scrollingElement && (element.scrollTop > 0 || element.scrollLeft !== 0)

/** @param {Element} element @param {Point} offset */
function pointAtOffset(element, offset) {
  const locate = () => offsetPoint(element, offset)
  const { width, height } = element.getBoundingClientRect()
  if (offset.x < 0 || offset.y < 0 || offset.x > width || offset.y > height) {
    throw unsuitable(
      `is ${Math.round(width)}×${Math.round(height)}, so the offset ${offset.x},${offset.y} lies outside it.`,
    )
  }
  if (!reaches(element, elementAt(locate()))) centreOn(element, locate)
  if (!reaches(element, elementAt(locate()))) throw obstacleAt(element, locate())
  return locate()
}

/** @typedef {Point & {width: number, height: number}} PointInView */

/** @param {Point} point @returns {PointInView} */
const withView = ({ x, y }) => ({ x, y, width: innerWidth, height: innerHeight })

/** Where a point of a frame's viewport lies in ours, whatever the frame's scale and turn. @param {Element} frame @param {PointInView} inner */
function outOfFrame(frame, inner) {
  const { offsetWidth, offsetHeight, clientWidth, clientHeight, clientLeft, clientTop } = /** @type {HTMLElement} */ (
    frame
  )
  const style = getComputedStyle(frame)
  const [left, right, top, bottom] = [style.paddingLeft, style.paddingRight, style.paddingTop, style.paddingBottom].map(
    parseFloat,
  )
  const fromCentre = {
    x: clientLeft + left + (inner.x / inner.width) * (clientWidth - left - right) - offsetWidth / 2,
    y: clientTop + top + (inner.y / inner.height) * (clientHeight - top - bottom) - offsetHeight / 2,
  }
  let matrix = new DOMMatrix().scale(frame.currentCSSZoom)
  for (const { transform, rotate, scale } of lineage(frame).map(each => getComputedStyle(each))) {
    const own = [
      rotate === 'none' || rotate.includes(' ') ? '' : `rotate(${rotate})`,
      scale === 'none' ? '' : `scale(${scale.split(' ').slice(0, 2)})`,
    ]
    matrix = new DOMMatrix(own.join(' ').trim()).multiply(new DOMMatrix(transform)).multiply(matrix)
  }
  const box = frame.getBoundingClientRect()
  return {
    x: box.x + box.width / 2 + matrix.a * fromCentre.x + matrix.c * fromCentre.y,
    y: box.y + box.height / 2 + matrix.b * fromCentre.x + matrix.d * fromCentre.y,
  }
}

/** Like {@link findPoint}, for the frame element around the target. @param {Element} frame @param {Aim & {inner: PointInView}} options */
async function findPointThroughFrame(frame, { inner, patient }) {
  if (!isShown(frame)) throw blocked('hidden')
  if (patient && (await isMoving(frame))) throw blocked('moving')
  const locate = () => outOfFrame(frame, inner)
  if (elementAt(locate()) !== frame) centreOn(frame, locate)
  if (elementAt(locate()) !== frame) throw obstacleAt(frame, locate())
  return locate()
}

/** The middle of what is in view of the element. Scrolls only if asked. @param {Element} element @param {{offset?: Point, reveal?: boolean}} options */
function centreOf(element, { offset, reveal }) {
  if (!isUsable(element)) throw blocked('hidden')
  const surface = surfacesOf(element).find(isShown) ?? element
  const locate = () => {
    if (offset) return offsetPoint(surface, offset)
    const [box] = boxesOf(surface)
    return pointsOn(surface).next().value ?? { x: box.x + box.width / 2, y: box.y + box.height / 2 }
  }
  const clipped = () =>
    !inViewport(locate()) ||
    lineage(surface)
      .slice(1)
      .some(pane => {
        const { x, y } = locate(),
          box = pane.getBoundingClientRect()
        return (
          !is(pane, 'html, body') &&
          /auto|scroll/.test(getComputedStyle(pane).overflow) &&
          (x < box.left || x > box.right || y < box.top || y > box.bottom)
        )
      })
  if (reveal && clipped()) centreOn(surface, locate)
  return locate()
}

/** Refuses an element that lies under a modal, or under a layer fixed over most of the page. @param {Element} element @param {Point} point */
function checkNotVeiled(element, point) {
  const hit = inViewport(point) ? elementAt(point) : null
  const isVeil = (/** @type {Element} */ layer) =>
    is(layer, ':modal, [aria-modal=true]') ||
    (getComputedStyle(layer).position === 'fixed' &&
      layer.clientWidth * layer.clientHeight > innerWidth * innerHeight * 0.8)
  const veil = !reaches(element, hit) && lineage(hit).find(layer => !encloses(layer, element) && isVeil(layer))
  if (veil) throw blocked('covered', describe(veil))
}

/** @param {Element} element @param {{offset?: Point}} options */
const checkDestination = (element, { offset }) => checkNotVeiled(element, centreOf(element, { offset }))
