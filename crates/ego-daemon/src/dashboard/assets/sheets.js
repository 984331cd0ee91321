// What a browser would show over the page: dialogs, the file chooser, an HTTP sign-in, lists and pickers.

import { byId, control, setText, textElement, toast } from './dom.js'
import { forgetCopy, sendToTab } from './input.js'
/** @import { Condition, DropdownOption, PickerField, Space } from './connection.js' */

const MAX_FILE_BYTES = 32 << 20

/** @type {Record<string, string>} */
const PICKED = { color: 'colour', 'datetime-local': 'date and time' }

/** What the page copied last. */
let pageCopy = ''

const returnToPage = () => byId('keys').focus({ preventScroll: true })

/** What each sheet is about at present. @type {Map<string, string>} */
const subjects = new Map()

/**
 * Shows the sheet if it has a subject. True if that is a new one, for which the caller sets it up.
 * @param {string} id
 * @param {unknown} subject
 */
function showSheet(id, subject) {
  const text = subject ? JSON.stringify(subject) : ''
  const isNew = (subjects.get(id) ?? '') !== text
  subjects.set(id, text)
  byId(id).hidden = !subject
  if (isNew) /** @type {HTMLFormElement} */ (byId(id)).reset()
  return isNew && Boolean(subject)
}

/**
 * @param {Space} space
 * @param {Condition} condition
 */
export function showSheets({ id, dialog, defaultAnswer, wantsManyFiles }, condition) {
  if (showSheet('dialog', dialog && [id, dialog, defaultAnswer]) && dialog) {
    const isLeaving = dialog.type === 'beforeunload'
    byId('dialog-text').hidden = dialog.type !== 'prompt'
    byId('dialog-cancel').hidden = dialog.type === 'alert'
    setText(byId('dialog-message'), isLeaving ? 'Leave this page? Changes may not be saved.' : dialog.message)
    control('dialog-text').value = defaultAnswer
    byId(dialog.type === 'prompt' ? 'dialog-text' : 'dialog-accept').focus()
    if (dialog.type === 'prompt') control('dialog-text').select()
  }
  if (showSheet('chooser', wantsManyFiles !== null && [id, wantsManyFiles])) {
    control('chosen-files').multiple = Boolean(wantsManyFiles)
    byId('chosen-files').focus()
  }
  if (showSheet('sign-in', condition.kind === 'signIn' && [id, condition])) {
    setText(
      byId('sign-in-site'),
      [condition.origin, condition.realm && `“${condition.realm}”`].filter(Boolean).join(' '),
    )
    byId('sign-in').dataset.origin = condition.origin
    byId('username').focus()
  }
}

/** Closes what was opened for a page that is no longer shown. */
export function dropQuestions() {
  for (const id of ['resend', 'dropdown', 'picker', 'copy']) byId(id).hidden = true
}

export function askToResend() {
  byId('resend').hidden = false
  byId('resend-cancel').focus()
}

/** @param {DropdownOption[]} options */
export function showDropdown(options) {
  const list = /** @type {HTMLSelectElement} */ (byId('options'))
  list.replaceChildren()
  for (const [index, { label, group, selected, disabled }] of options.entries()) {
    if (group !== null && group !== options[index - 1]?.group)
      list.append(Object.assign(textElement('optgroup', ''), { label: group }))
    const parent = group === null ? list : list.lastElementChild
    parent?.append(Object.assign(new Option(label, String(index), false, selected), { disabled }))
  }
  list.size = Math.max(2, Math.min(10, list.querySelectorAll('*').length))
  byId('dropdown').hidden = false
  list.focus()
}

/** @param {PickerField} field */
export function showPicker({ type, value, min, max, step }) {
  // A browser without that kind of field shows a text field, which takes the same value.
  control('picked').setAttribute('type', type)
  Object.assign(control('picked'), { min, max, step, value })
  setText(byId('picker-title'), `Choose a ${PICKED[type] ?? type}`)
  byId('picker').hidden = false
  byId('picked').focus()
  if (navigator.userActivation?.isActive) control('picked').showPicker()
}

/** @param {string} text */
export async function takePageCopy(text) {
  pageCopy = text
  try {
    await navigator.clipboard.writeText(text)
    forgetCopy()
  } catch {
    byId('copy').hidden = false
    byId('copy-accept').focus()
  }
}

const copyByClick = () =>
  navigator.clipboard.writeText(pageCopy).then(forgetCopy, () => toast('Your browser kept that from your clipboard.'))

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
  const [input, subject] = [control('chosen-files'), subjects.get('chooser')]
  const chosen = [...(input.files ?? [])]
  const tooLarge = chosen.reduce((bytes, file) => bytes + file.size, 0) > MAX_FILE_BYTES
  input.setCustomValidity(tooLarge ? 'Choose at most 32 MB at a time.' : '')
  if (!input.reportValidity()) return
  const files = await Promise.all(chosen.map(encode))
  if (subject === subjects.get('chooser')) sendToTab('files', { files })
  returnToPage()
}

/**
 * @param {string} id
 * @param {() => void} accept
 * @param {() => void} [cancel]
 */
function onAnswer(id, accept, cancel) {
  /** @param {(() => void) | undefined} action */
  const answer = action => {
    action?.()
    dropQuestions()
    returnToPage()
  }
  byId(id).addEventListener('submit', event => {
    event.preventDefault()
    answer(accept)
  })
  byId(id).addEventListener('keydown', event => event.key === 'Escape' && answer(cancel))
  byId(`${id}-cancel`).addEventListener('click', () => answer(cancel))
}

function signIn() {
  const { origin } = byId('sign-in').dataset
  sendToTab('signIn', { origin, username: control('username').value, password: control('password').value })
  control('password').value = ''
}

const chooseOption = () => control('options').value && sendToTab('choose', { index: Number(control('options').value) })
const submitDropdown = () => /** @type {HTMLFormElement} */ (byId('dropdown')).requestSubmit()

onAnswer(
  'dialog',
  () => sendToTab('dialog', { accept: true, text: control('dialog-text').value }),
  () => sendToTab('dialog', { accept: false }),
)
onAnswer('chooser', sendFiles, () => sendToTab('files', { files: [] }))
onAnswer('sign-in', signIn, () => sendToTab('decline'))
onAnswer('resend', () => sendToTab('resend'))
onAnswer('dropdown', chooseOption)
onAnswer('picker', () => sendToTab('pick', { value: control('picked').value }))
onAnswer('copy', copyByClick)
byId('chosen-files').addEventListener('change', sendFiles)
byId('options').addEventListener(
  'click',
  ({ target }) => target instanceof HTMLOptionElement && !target.disabled && submitDropdown(),
)
byId('options').addEventListener('keydown', event => {
  if (event.key !== 'Enter') return
  event.preventDefault()
  submitDropdown()
})
byId('keys').addEventListener('mousedown', dropQuestions)
