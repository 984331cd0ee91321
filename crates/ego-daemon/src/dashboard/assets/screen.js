// The live page: its picture, and the person's input to it.

import { byId, control, setText, showList } from './dom.js'
import { ask } from './connection.js'

const MAX_FILE_BYTES = 32 << 20
const HIGHLIGHT_MS = 4000
const BUTTONS = ['left', 'middle', 'right']
const keys = control('keys')

/** @type {import('./connection.js').Space | undefined} */
let space
let viewport = { width: 1280, height: 800 }
let highlightTimer = 0

/**
 * @param {string} kind
 * @param {object} [details]
 */
function send(kind, details) {
  if (space && space.ownership !== 'agent') ask('input', { space: space.id, input: { kind, ...details } })
}

/** @param {import('./connection.js').Picture | undefined} picture */
export function showPicture(picture) {
  byId('picture').hidden = !picture
  byId('blank').hidden = Boolean(picture)
  if (!picture) return
  viewport = picture
  byId('screen').style.setProperty('--shape', String(picture.width / picture.height))
  byId('picture').setAttribute('src', `data:image/jpeg;base64,${picture.jpeg}`)
}

/** @param {import('./connection.js').Space} next */
export function showScreen(next) {
  const previous = space
  space = next
  const locked = next.ownership === 'agent'
  for (const id of ['keys', 'chrome', 'dialog-answers']) control(id).disabled = locked
  const hint = 'Click the page to type or paste into it. Shift+Esc leaves it. What you type is not recorded.'
  setText(byId('hint'), locked ? 'You are watching. Take over to use the page.' : hint)
  if (!locked && (previous?.id !== next.id || previous.ownership === 'agent')) send('wake')
  showTabs(next)
  showHighlight(locked ? next.steps.findLast(step => step.args.label) : undefined)

  byId('dialog').hidden = !next.dialog
  byId('dialog-text').hidden = next.dialog?.type !== 'prompt'
  byId('dialog-cancel').hidden = next.dialog?.type === 'alert'
  setText(
    byId('dialog-message'),
    next.dialog?.type === 'beforeunload' ? 'Leave this page?' : (next.dialog?.message ?? ''),
  )
  if (next.dialog && !previous?.dialog) byId(next.dialog.type === 'prompt' ? 'dialog-text' : 'dialog-accept').focus()

  byId('chooser').hidden = next.wantsManyFiles === null
  control('files').multiple = Boolean(next.wantsManyFiles)
  if (next.wantsManyFiles !== null && previous?.wantsManyFiles === null) byId('files').focus()
}

/** @param {import('./connection.js').Space} space */
function showTabs({ tabs }) {
  showList(
    byId('tabs'),
    tabs,
    ({ id }) => Object.assign(document.createElement('button'), { onclick: () => send('tab', { id }) }),
    (button, tab) => {
      setText(button, tab.title || tab.url)
      button.ariaCurrent = String(tab.active)
    },
  )
  if (document.activeElement !== byId('address')) control('address').value = tabs.find(tab => tab.active)?.url ?? ''
}

/**
 * It is drawn here, over the picture, so the page never has it.
 * @param {import('./connection.js').TrailStep | undefined} step
 */
function showHighlight(step) {
  const { style } = byId('pointer')
  const running = step?.outcome.state === 'running'
  const left = step ? step.atMs + step.tookMs + HIGHLIGHT_MS - Date.now() : 0
  const shown = running || left > 0
  byId('caption').hidden = !shown
  byId('pointer').hidden = !shown || !step?.point
  setText(byId('caption'), String(step?.args.label ?? ''))
  if (step?.point) {
    style.left = `${(100 * step.point.x) / viewport.width}%`
    style.top = `${(100 * step.point.y) / viewport.height}%`
  }
  clearTimeout(highlightTimer)
  if (shown && !running) highlightTimer = setTimeout(() => showHighlight(undefined), left)
}

/** @param {MouseEvent | KeyboardEvent} event */
const modifiers = event => +event.altKey + 2 * +event.ctrlKey + 4 * +event.metaKey + 8 * +event.shiftKey

/**
 * @param {string} type
 * @param {MouseEvent} event
 * @param {object} more
 */
function sendMouse(type, event, more) {
  const box = keys.getBoundingClientRect()
  const x = ((event.clientX - box.left) / box.width) * viewport.width
  const y = ((event.clientY - box.top) / box.height) * viewport.height
  send('mouse', { event: { type, x, y, buttons: event.buttons, modifiers: modifiers(event), ...more } })
}

/** @param {MouseEvent} event */
function onButton(event) {
  event.preventDefault()
  keys.focus()
  const type = event.type === 'mousedown' ? 'mousePressed' : 'mouseReleased'
  sendMouse(type, event, { button: BUTTONS[event.button] ?? 'none', clickCount: event.detail })
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, code, keyCode } = event
  const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey
  const isPaste = (isShortcut && key.toLowerCase() === 'v') || (event.shiftKey && key === 'Insert')
  // These end as text in the textarea, and are sent from there.
  if (isPaste || event.isComposing || ['Dead', 'Process', 'Unidentified'].includes(key)) return
  event.preventDefault()
  if (event.shiftKey && key === 'Escape') return byId('give').focus()
  const isDown = event.type === 'keydown'
  const typed = key === 'Enter' ? '\r' : key.length === 1 ? key : undefined
  const text = isDown && !isShortcut ? typed : undefined
  const commands = isDown && isShortcut && key === 'a' ? ['selectAll'] : undefined
  // AltGr and Option make a character, not a chord.
  const held = text && event.altKey ? modifiers(event) & 8 : modifiers(event)
  const type = isDown ? 'keyDown' : 'keyUp'
  send('key', { event: { type, key, code, text, commands, windowsVirtualKeyCode: keyCode, modifiers: held } })
}

/** @param {Event} event */
function onText(event) {
  if ((event instanceof InputEvent && event.isComposing) || !keys.value) return
  send('text', { text: keys.value })
  keys.value = ''
}

/** @param {boolean} accept */
function answerDialog(accept) {
  send('dialog', { accept, text: control('dialog-text').value })
  control('dialog-text').value = ''
  keys.focus()
}

/**
 * @param {File} file
 * @returns {Promise<{name: string, base64: string}>}
 */
const encode = file =>
  new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.addEventListener('load', () =>
      resolve({ name: file.name, base64: String(reader.result).split(',').at(-1) ?? '' }),
    )
    reader.addEventListener('error', () => reject(reader.error))
    reader.readAsDataURL(file)
  })

async function sendFiles() {
  const input = control('files')
  const files = [...(input.files ?? [])]
  const tooLarge = files.reduce((bytes, file) => bytes + file.size, 0) > MAX_FILE_BYTES
  input.setCustomValidity(tooLarge ? 'Choose at most 32 MB at a time.' : '')
  if (!input.reportValidity()) return
  send('files', { files: await Promise.all(files.map(encode)) })
  input.value = ''
  keys.focus()
}

keys.addEventListener('pointerdown', event => keys.setPointerCapture(event.pointerId))
keys.addEventListener('mousedown', onButton)
keys.addEventListener('mouseup', onButton)
keys.addEventListener('mousemove', event =>
  sendMouse('mouseMoved', event, { button: event.buttons & 1 ? 'left' : 'none' }),
)
keys.addEventListener('contextmenu', event => event.preventDefault())
keys.addEventListener('wheel', event => {
  event.preventDefault()
  sendMouse('mouseWheel', event, { deltaX: event.deltaX, deltaY: event.deltaY })
})
keys.addEventListener('keydown', onKey)
keys.addEventListener('keyup', onKey)
keys.addEventListener('input', onText)
keys.addEventListener('compositionend', onText)

byId('back').addEventListener('click', () => send('back'))
byId('reload').addEventListener('click', () => send('reload'))
byId('address-bar').addEventListener('submit', event => {
  event.preventDefault()
  send('open', { url: control('address').value })
  keys.focus()
})
byId('dialog').addEventListener('submit', event => {
  event.preventDefault()
  answerDialog(true)
})
byId('dialog-cancel').addEventListener('click', () => answerDialog(false))
byId('files').addEventListener('change', sendFiles)
byId('chooser-cancel').addEventListener('click', () => send('files', { files: [] }))
