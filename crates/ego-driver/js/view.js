// Scrolling, fetching and looking, for the page as a whole.

/** The window if it scrolls, else the largest pane in view that does. @param {boolean} sideways */
function mainPane(sideways) {
  const overflow = sideways ? 'overflowX' : 'overflowY'
  const overflows = (/** @type {Element} */ pane) =>
    (sideways ? pane.scrollWidth - pane.clientWidth : pane.scrollHeight - pane.clientHeight) > 1
  const page = document.scrollingElement ?? document.documentElement
  const locked = [document.documentElement, document.body].some(
    each => each && /hidden|clip/.test(getComputedStyle(each)[overflow]),
  )
  if (overflows(page) && !locked) return page
  const area = (/** @type {Element} */ pane) => {
    const { left, right, top, bottom } = pane.getBoundingClientRect()
    return (
      Math.max(Math.min(right, innerWidth) - Math.max(left, 0), 0) *
      Math.max(Math.min(bottom, innerHeight) - Math.max(top, 0), 0)
    )
  }
  const panes = queryDeep(document, '*').filter(
    pane => overflows(pane) && /auto|scroll/.test(getComputedStyle(pane)[overflow]) && isShown(pane),
  )
  return panes.sort((a, b) => area(b) - area(a))[0] ?? page
}

/** @param {Element} pane */
const scrollStateOf = ({ scrollLeft: x, scrollTop: y, clientHeight, scrollHeight }) => ({
  x,
  y,
  viewportHeight: clientHeight,
  scrollHeight,
  atBottom: y + clientHeight >= scrollHeight - 2,
})

/** @param {{dx: number, dy: number}} distance */
async function scrollMainPane({ dx, dy }) {
  const pane = mainPane(dx !== 0 && dy === 0)
  if (dx || dy) {
    watchChanges(pane)
    pane.scrollBy({ left: dx, top: dy, behavior: 'instant' })
    await nextFrame()
  }
  return scrollStateOf(pane)
}

/** @param {Element} pane @param {{top: number | null}} place */
async function scrollPaneTo(pane, { top }) {
  if (top !== null && top !== pane.scrollTop) {
    pane.scrollTo({ top, behavior: 'instant' })
    await twoFrames()
  }
  return scrollStateOf(pane)
}

function readPageInfo() {
  const { scrollWidth: pw = 0, scrollHeight: ph = 0 } = document.scrollingElement ?? document.documentElement ?? {}
  const size = { w: innerWidth, h: innerHeight, sx: Math.round(scrollX), sy: Math.round(scrollY), pw, ph }
  return { url: location.href, title: document.title, ...size, scale: devicePixelRatio }
}

/** The text of each alert when the agent last looked. @type {WeakMap<Element, string>} */
const seenAlerts = new WeakMap()

/** Alerts that are new since the last call. */
function takeAlerts() {
  const alerts = [...document.querySelectorAll('[role=alert], [role=alertdialog], [aria-live=assertive]')].filter(
    isShown,
  )
  const fresh = alerts.filter(alert => textOf(alert) && seenAlerts.get(alert) !== textOf(alert))
  for (const alert of alerts) seenAlerts.set(alert, textOf(alert))
  return fresh.map(alert => textOf(alert).slice(0, 200))
}

/** @param {{url: string, method?: string, headers?: Record<string, string>, body?: string, binary: boolean, timeoutMs: number}} request */
async function fetchAsPage({ url, method, headers, body, binary, timeoutMs }) {
  try {
    const init = { method: method ?? 'GET', headers: headers ?? {}, body, signal: AbortSignal.timeout(timeoutMs) }
    const response = await fetch(url, init)
    const blob = await response.blob()
    const charset = /charset="?([\w-]+)/i.exec(response.headers.get('content-type') ?? '')?.[1]
    const content =
      binary && response.ok ? await toBase64(blob) : new TextDecoder(charset).decode(await blob.arrayBuffer())
    return { status: response.status, url: response.url, content }
  } catch (error) {
    return { status: 0, url, content: String(error) }
  }
}

/** @param {Blob} blob @returns {Promise<string>} */
const toBase64 = blob =>
  new Promise(resolve => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ''))
    reader.readAsDataURL(blob)
  })

/** @type {HTMLElement | undefined} */
let marksLayer

/** Draws ref numbers over the page, or with none, removes them. @param {{marks: [number, number[]][]}} options */
function drawMarks({ marks }) {
  marksLayer?.remove()
  if (!marks.length) return
  const box = (/** @type {Node} */ parent, /** @type {string} */ style) => {
    const element = parent.appendChild(document.createElement('div'))
    element.style.cssText = `all:initial;position:absolute;pointer-events:none;${style}`
    return element
  }
  marksLayer = box(document.documentElement, 'left:0;top:0')
  marksLayer.popover = 'manual'
  marksLayer.showPopover()
  for (const [number, [x, y, width, height]] of marks) {
    const outline = box(
      marksLayer,
      `left:${x + scrollX}px;top:${y + scrollY}px;width:${width}px;height:${height}px;outline:1px solid #d01c8b`,
    )
    box(
      outline,
      `${y + scrollY < 12 ? 'top:0' : 'bottom:100%'};background:#d01c8b;color:#fff;font:bold 10px/12px sans-serif;padding:0 2px`,
    ).textContent = String(number)
  }
}

/** @param {{what: string}} options `text`, `html`, or a selector for the text of its matches. */
function extract({ what }) {
  const shownText = (/** @type {Element} */ element) =>
    element instanceof HTMLElement ? element.innerText : element.textContent
  const { body, doctype, documentElement } = document
  if (what === 'text') return shownText(body ?? documentElement)
  if (what === 'html')
    return (doctype ? new XMLSerializer().serializeToString(doctype) : '') + documentElement.outerHTML
  const matches = queryDeep(document, what)
  return matches.length ? matches.map(shownText).join('\n') : null
}
