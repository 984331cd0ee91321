// The entry point: finds the receiver of the driver's request, and calls the named function on it.

import { isActive } from './activity.js'
import { takeAlerts } from './alerts.js'
import { findBusySign } from './busy-signs.js'
import { readChecked } from './checkboxes.js'
import { takeClipboard } from './clipboard.js'
import { isPresented } from './controls.js'
import {
  findCalendarOpeners,
  findDateConfirmer,
  findDay,
  findTimeStep,
  isMarkedInvalid,
  leaveDateField,
  readDate,
  readOldDate,
  rewriteDate,
} from './date-fields.js'
import { describe } from './describe.js'
import { learnRoots } from './dom.js'
import { checkDropTarget, isDraggable, readDrag, watchDrag } from './drag.js'
import { drawRefs } from './draw-refs.js'
import { endEditing, trackEdits } from './edit.js'
import {
  dispatchChange,
  focusEditor,
  holdsInPart,
  insertLines,
  offerPaste,
  pasteIntoEditor,
  readEditor,
  selectPart,
} from './editors.js'
import { fetchAsPage } from './fetch.js'
import { commitFill, holdBody, prepareFill, readField } from './fields.js'
import { findFileInput, giveFiles } from './file-inputs.js'
import { dispatchKey, focusElement, readFocus } from './focus.js'
import { areInside, heldElement, heldElements, hold } from './handles.js'
import { giveSheet, preferHoverControls, takeUnreadSheets } from './hover-controls.js'
import {
  findInlineCloser,
  findInlineField,
  findInlineOpeners,
  leaveInlineField,
  showsInlineText,
} from './inline-edits.js'
import { finishInput, listen, stopIntercepting } from './input-interceptor.js'
import { findOption, findSurplus, keepOption, prepareSearch, readChoice, readList, readPick } from './list-choosing.js'
import { awaitClosed, findCloser, findConfirmButton } from './list-closing.js'
import { prepareSelect, readSelected } from './lists.js'
import { sendMessage } from './messages.js'
import { awaitScrollEnd, prepareWheel, trackMotion } from './motion.js'
import { trackPageDialogs } from './page-dialogs.js'
import { extract, layOutDeferred, readLiveState, readPageSize, shownText } from './page-state.js'
import { chooseFromDropdown, copySelection, readDropdown, readPicker, setPickedValue } from './person.js'
import {
  describePoint,
  findCentre,
  findCorners,
  findHoverHost,
  findViewportCentre,
  mapOutOfFrame,
  preparePointer,
  preparePointerThroughFrame,
} from './pointer.js'
import { declinePasskey, listenForProbe, takePrompts } from './prompts.js'
import { matchSelectors, queryAll } from './query.js'
import { Refused } from './refusal.js'
import { resolveRegion } from './region.js'
import { beginSetting, checkFilled, endSetting, trackReportedValues } from './reported.js'
import { checkRow } from './row-check.js'
import { scrollMainPane, scrollPaneTo } from './scroll.js'
import { choosePart, focusPart, leaveParts, planParts, readParts } from './segments.js'
import { reportFieldsIn, revealedPasswords, trackFields } from './sensitive.js'
import { readSlider } from './sliders.js'
import { readStepper } from './steppers.js'
import { awaitStillness } from './stillness.js'
import { awaitIdle, nextFrame, nextTask, twoFrames } from './timers.js'
import { transcribeViewport } from './transcribe.js'
import { beginUpload, readUpload } from './upload-outcome.js'
import { isAnyVisible } from './visibility.js'
import { findUnsaved, readSessionStorage, trackUnsavedInput, writeSessionStorage } from './unsaved.js'
/** @import { Answer, FunctionsOnDocument, FunctionsOnElement, Handle, Receiver } from './protocol.js' */

/** @type {FunctionsOnElement} */
const onElement = {
  beginUpload,
  checkDropTarget,
  choosePart,
  commitFill,
  dispatchChange,
  dispatchKey,
  findCalendarOpeners,
  findCentre,
  findCorners,
  findDateConfirmer,
  findDay,
  findFileInput,
  findHoverHost,
  findInlineCloser,
  findInlineOpeners,
  findTimeStep,
  focusEditor,
  focusElement,
  focusPart,
  giveFiles,
  holdsInPart,
  identify: () => {},
  preferHoverControls,
  insertLines,
  isConnected: element => element.isConnected,
  isDraggable,
  isMarkedInvalid,
  isPresented,
  leaveDateField,
  leaveInlineField,
  leaveParts,
  mapOutOfFrame,
  offerPaste,
  pasteIntoEditor,
  planParts,
  prepareFill,
  preparePointer,
  preparePointerThroughFrame,
  prepareSelect,
  readChecked,
  readDate,
  readEditor,
  readField,
  readOldDate,
  readParts,
  readSelected,
  readSlider,
  rewriteDate,
  scrollPaneTo,
  selectPart,
  shownText,
}

/** @type {FunctionsOnDocument} */
const onDocument = {
  areInside,
  awaitClosed,
  awaitIdle,
  awaitScrollEnd,
  awaitStillness,
  beginSetting,
  checkFilled,
  chooseFromDropdown,
  copySelection,
  declinePasskey,
  describePoint,
  drawRefs,
  endEditing,
  endSetting,
  extract,
  fetchAsPage,
  findBusySign,
  findUnsaved,
  findCloser,
  findConfirmButton,
  findInlineField,
  findOption,
  findSurplus,
  findViewportCentre,
  finishInput,
  giveSheet,
  heldElements,
  isActive,
  isAnyVisible,
  holdBody,
  keepOption,
  layOutDeferred,
  listenForProbe,
  matchSelectors,
  nextFrame,
  nextTask,
  prepareSearch,
  prepareWheel,
  readChoice,
  readDrag,
  readDropdown,
  readPicker,
  setPickedValue,
  readFocus,
  readList,
  readLiveState,
  readPageSize,
  readPick,
  readSessionStorage,
  readStepper,
  readUpload,
  reportFieldsIn,
  resolveRegion,
  revealedPasswords,
  scrollMainPane,
  showsInlineText,
  stopIntercepting,
  takeAlerts,
  takeUnreadSheets,
  transcribeViewport,
  twoFrames,
  watchDrag,
  writeSessionStorage,
}

/**
 * @param {{invocation: {name: string, args: never}, receiver: Receiver}} request
 * @param {Node} [node] The receiver, if the driver found it in a capture.
 * @returns {Promise<Answer | unknown[]>}
 */
async function serve({ invocation: { name, args }, receiver }, node) {
  let label
  try {
    if (receiver.kind === 'document' || receiver.kind === 'documentForNodes') {
      const value = await onDocument[/** @type {keyof FunctionsOnDocument} */ (name)](args)
      return receiver.kind === 'document' ? { value } : /** @type {unknown[]} */ (value)
    }
    let handle
    if (receiver.kind === 'query') {
      const matches = queryAll(receiver.query)
      const [list] = matches.length ? hold(matches) : [0]
      if (matches.length !== 1 || receiver.listOnly) return { matches: { list, rendered: matches.map(isPresented) } }
      handle = /** @type {Handle} */ ([list, 0])
    } else {
      handle = receiver.kind === 'held' ? receiver.handle : holdNode(node, receiver.mayBeDetached)
    }
    const element = heldElement(handle)
    const checkOwnRow = () => {
      if (receiver.kind === 'node' && receiver.row) checkRow(element, receiver.row)
    }
    checkOwnRow()
    label = describe(element)
    const value = await onElement[/** @type {keyof FunctionsOnElement} */ (name)](element, args, checkOwnRow)
    return { handle, label, value }
  } catch (error) {
    if (error instanceof Refused) return { label, refusal: error.refusal }
    throw error
  }
}

/** A text node stands for the element around it. @param {Node | undefined} node @param {boolean} mayBeDetached */
function holdNode(node, mayBeDetached) {
  if (node) learnRoots(node)
  const parent = node?.parentNode
  const element = node instanceof Element ? node : parent instanceof ShadowRoot ? parent.host : node?.parentElement
  if (!element || !(mayBeDetached || element.isConnected)) {
    throw new Refused('removed')
  }
  return hold([element])
}

Reflect.set(globalThis, Symbol.for('ego'), serve)
takePrompts()
takeClipboard(offerPaste)
trackPageDialogs()
listen()
trackMotion()
trackUnsavedInput()
trackFields()
trackEdits()
trackReportedValues()
navigation?.addEventListener('navigate', ({ downloadRequest }) => downloadRequest !== null && sendMessage('download'))
navigation?.addEventListener(
  'navigate',
  ({ formData }) => formData && sendMessage({ formSent: [...formData.keys()].slice(0, 1000) }),
)
