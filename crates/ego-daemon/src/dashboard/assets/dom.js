// Whatever comes from a page or an agent enters the document through these, as text.

const TOAST_MS = 6000

/** @param {string} id */
export const byId = id => /** @type {HTMLElement} */ (document.getElementById(id))

/** @param {string} id */
export const control = id => /** @type {HTMLInputElement} */ (byId(id))

/** @param {string} id */
export function fromTemplate(id) {
  const template = /** @type {HTMLTemplateElement} */ (byId(id))
  return /** @type {HTMLElement} */ (document.importNode(template.content, true).firstElementChild)
}

/**
 * Leaves equal text alone, so that a screen reader does not repeat it.
 * @param {Element | null} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element && element.textContent !== text) element.textContent = text
}

/**
 * @param {string} tag
 * @param {string} text
 */
export const textElement = (tag, text, className = '') =>
  Object.assign(document.createElement(tag), { textContent: text, className })

/**
 * Makes the parent's children match the items. Those that stay keep their element, and so the focus.
 * @template {{id: string | number}} Item
 * @param {HTMLElement} parent
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} create
 * @param {(element: HTMLElement, item: Item) => void} [update]
 */
export function showList(parent, items, create, update) {
  const ids = new Set(items.map(item => String(item.id)))
  const children = /** @type {HTMLElement[]} */ ([...parent.children])
  const known = new Map(children.map(child => [child.dataset.id, child]))
  for (const child of children) if (!ids.has(child.dataset.id ?? '')) child.remove()
  let next = parent.firstElementChild
  for (const item of items) {
    const element = known.get(String(item.id)) ?? create(item)
    element.dataset.id = String(item.id)
    if (element === next) next = next.nextElementSibling
    else parent.insertBefore(element, next)
    update?.(element, item)
  }
}

let toastTimer = 0

/** @param {string} message */
export function toast(message) {
  setText(byId('toast'), message)
  byId('toast').hidden = false
  clearTimeout(toastTimer)
  toastTimer = setTimeout(() => (byId('toast').hidden = true), TOAST_MS)
}
