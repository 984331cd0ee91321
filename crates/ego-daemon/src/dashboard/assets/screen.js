// The live page: its picture, and where the person's input goes.

import { byId, control, setText, toast } from './dom.js'
import { showChrome } from './chrome.js'
import { sendInputTo, sendToSpace, setViewport, takeCopied } from './input.js'
import { askToResend, dropQuestions, showDropdown, showPicker, showSheets, takePageCopy } from './sheets.js'
/** @import { Condition, Picture, Reply, Space, TrailStep } from './connection.js' */

const HIGHLIGHT_MS = 4000
const WATCHING = 'You are watching. Take over to use the page.'
const USING = 'Click the page to type or paste into it. Shift+Esc leaves it. What you type is not recorded.'

/** @type {{space: number, tab?: string, isHeld: boolean} | undefined} */
let shown
let viewport = { width: 1280, height: 800 }
let highlightTimer = 0

/** @param {Picture | undefined} picture */
export function showPicture(picture) {
  byId('picture').hidden = !picture
  byId('blank').hidden = Boolean(picture)
  if (!picture) return
  setViewport((viewport = picture))
  byId('screen').style.setProperty('--shape', String(picture.width / picture.height))
  byId('screen').style.setProperty('--width', `${picture.width}px`)
  const source = `data:image/jpeg;base64,${picture.jpeg}`
  if (byId('picture').getAttribute('src') !== source) byId('picture').setAttribute('src', source)
}

export function hideScreen() {
  sendInputTo((shown = undefined))
}

/**
 * @param {Space} space
 * @param {Condition} condition
 * @param {TrailStep[]} steps
 * @param {boolean} isLive
 */
export function showScreen(space, condition, steps, isLive) {
  const [previous, isHeld] = [shown, space.ownership !== 'agent' && isLive]
  const tab = space.unloaded ? undefined : space.tabs.find(each => each.active)?.id
  shown = { space: space.id, tab, isHeld }
  const isSameSpace = previous?.space === space.id
  if (!isSameSpace || previous.tab !== tab || !isHeld) dropQuestions()
  const hasTabClosed = isSameSpace && previous.tab && !space.tabs.some(each => each.id === previous.tab)
  if (document.activeElement === byId('keys') && (hasTabClosed || !isSameSpace)) {
    byId('keys').blur()
    if (hasTabClosed) toast('That tab closed. Click the page to go on typing.')
  }
  sendInputTo(isHeld ? { space: space.id, tab } : undefined)
  for (const part of document.querySelectorAll('.browser fieldset'))
    /** @type {HTMLFieldSetElement} */ (part).disabled = !isHeld
  control('sign-action').hidden = !isHeld
  if (isHeld && !(isSameSpace && previous.isHeld) && space.tabs.length) sendToSpace('wake')

  setText(byId('hint'), space.ownership === 'agent' ? WATCHING : USING)
  setText(byId('blank'), whyBlank(space))
  showChrome(space, condition)
  showSheets(space, condition)
  showHighlight(space.ownership === 'agent' ? steps.findLast(step => step.args.label) : undefined)
}

/** @param {Space} space */
function whyBlank({ tabs, unloaded, ownership, forLogin }) {
  if (unloaded && ownership === 'agent')
    return 'These tabs are saved. They load when the agent returns, or you take over.'
  if (tabs.length) return 'Waiting for the page…'
  return forLogin ? 'Sign in in the browser window that opened on the desktop.' : 'This space has no tab.'
}

/** @param {Reply} reply */
export function showReply(reply) {
  if (reply.kind === 'copied') takeCopied(reply.text)
  if (reply.kind === 'dropdown') showDropdown(reply.options)
  if (reply.kind === 'picker') showPicker(reply.field)
  if (reply.kind === 'copiedByPage') takePageCopy(reply.text)
  if (reply.kind === 'wouldResend') askToResend()
  if (reply.kind === 'repeatAction') toast('The site now has your sign-in. Do again what asked for it.')
}

/**
 * It is drawn here, over the picture, so the page never has it.
 * @param {TrailStep | undefined} step
 */
function showHighlight(step) {
  const { style } = byId('pointer')
  const running = step?.outcome.state === 'running'
  const left = step ? step.atMs + step.tookMs + HIGHLIGHT_MS - Date.now() : 0
  const isShown = running || left > 0
  byId('caption').hidden = !isShown
  byId('pointer').hidden = !isShown || !step?.point
  setText(byId('caption'), String(step?.args.label ?? ''))
  if (step?.point) {
    style.left = `${(100 * step.point.x) / viewport.width}%`
    style.top = `${(100 * step.point.y) / viewport.height}%`
  }
  clearTimeout(highlightTimer)
  if (isShown && !running) highlightTimer = setTimeout(() => showHighlight(undefined), left)
}

byId('full-size').addEventListener('click', () => {
  const isFull = document.body.classList.toggle('full-size')
  byId('full-size').ariaPressed = String(isFull)
  setText(byId('full-size'), isFull ? 'Fit' : 'Full size')
})
