// Draws refs over the page, for an annotated screenshot.

/** @import { DrawRefs } from './protocol.js' */

/** @type {HTMLElement | undefined} */
let refsLayer

/** Draws ref numbers over the page, or with none, removes them. @param {DrawRefs} args */
export function drawRefs({ refs }) {
  refsLayer?.remove()
  if (!refs.length) return
  const box = (/** @type {Node} */ parent, /** @type {string} */ style) => {
    const element = parent.appendChild(document.createElement('div'))
    element.style.cssText = `all:initial;position:absolute;pointer-events:none;${style}`
    return element
  }
  refsLayer = box(document.documentElement, 'left:0;top:0')
  refsLayer.popover = 'manual'
  refsLayer.showPopover()
  for (const [number, [x, y, width, height]] of refs) {
    const outline = box(
      refsLayer,
      `left:${x + scrollX}px;top:${y + scrollY}px;width:${width}px;height:${height}px;outline:1px solid #d01c8b`,
    )
    box(
      outline,
      `${y + scrollY < 12 ? 'top:0' : 'bottom:100%'};background:#d01c8b;color:#fff;font:bold 10px/12px sans-serif;padding:0 2px`,
    ).textContent = String(number)
  }
}
