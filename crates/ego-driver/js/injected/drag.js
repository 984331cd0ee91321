// Tells whether a drag was the browser's own kind, and whether anything took the drop.

import { centreOf, checkNotBehindModal } from './click-point.js'
import { closestDeep } from './dom.js'
/** @import { CheckDropTarget, DragState } from './protocol.js' */

/** @type {{start?: Event, dropped: boolean}} */
const drag = { start: undefined, dropped: false }

export function watchDrag() {
  drag.start = undefined
  drag.dropped = false
  addEventListener('dragstart', noteDrag, true)
  addEventListener('drop', noteDrag, true)
  addEventListener('pointercancel', noteDrag, true)
}

/** @param {Event} event */
function noteDrag(event) {
  if (event.type === 'drop') drag.dropped = true
  // The browser has taken a finger's drag for scrolling, so nothing gets the drop.
  else if (event.type === 'dragstart' || /** @type {PointerEvent} */ (event).pointerType === 'touch') drag.start = event
}

/** @returns {DragState} */
export const readDrag = () => ({ native: !!drag.start && !drag.start.defaultPrevented, dropped: drag.dropped })

/** @param {Element} element @param {CheckDropTarget} args */
export const checkDropTarget = (element, { offset }) => checkNotBehindModal(element, centreOf(element, { offset }))

/** @param {Element} element */
export const isDraggable = element => !!closestDeep(element, '[draggable=true]')
