// Text fields and editors: which element takes the text, and what it holds afterwards.

const SET_DIRECTLY = ['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range']
const TEXT_FIELD =
  'textarea, input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit], [type=reset], [type=image], [type=hidden])'
const FILLABLE = `${TEXT_FIELD}, [contenteditable]:not([contenteditable=false]), [role=textbox], iframe`
/** @type {Record<string, string>} */
const EXAMPLES = {
  date: '2031-03-09',
  time: '14:05',
  'datetime-local': '2031-03-09T14:05',
  month: '2031-03',
  week: '2031-W10',
  color: '#ff8800',
  number: '-12.5',
  range: 'a number within its min, max and step',
}

/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextControl */

/** @param {Element} element @returns {element is TextControl} */
const isTextControl = element => is(element, TEXT_FIELD)

/** @param {Element} element */
const isEditable = element =>
  element instanceof HTMLElement && (element.isContentEditable || !!Reflect.get(element, 'editContext'))

/** @param {Element} element */
const isSecret = element =>
  is(element, 'input:is([type=password], [autocomplete$=-password])') ||
  !['none', ''].includes(getComputedStyle(element).getPropertyValue('-webkit-text-security'))

/** A code editor draws its own text, and takes keys through a field that nobody sees. @param {Element} field */
function isEditorProxy(field) {
  if (Reflect.get(field, 'editContext')) return true
  if (!(field instanceof HTMLTextAreaElement) || !field.checkVisibility()) return false
  const { opacity, zIndex } = getComputedStyle(field)
  const holder = field.parentElement
  const squeezed = !!holder && holder.clientHeight <= 3 && getComputedStyle(holder).overflow === 'hidden'
  return opacity === '0' || Number(zIndex) < 0 || field.offsetWidth <= 3 || field.offsetHeight <= 3 || squeezed
}

/** @param {Element} element @returns {Element | undefined} */
function fieldFor(element) {
  if (isEditable(element))
    return lineage(element).findLast((each, index, line) => line.slice(0, index + 1).every(isEditable))
  if (element instanceof HTMLTextAreaElement && !element.checkVisibility()) {
    // An editor that replaces a textarea stands beside it.
    for (const sibling of [element.nextElementSibling, element.previousElementSibling]) {
      const editor = sibling && !isTextControl(sibling) && fieldFor(sibling)
      if (editor && (!isTextControl(editor) || isEditorProxy(editor))) return editor
    }
  }
  if (is(element, `${TEXT_FIELD}, iframe`)) return element
  // An editor also holds the fields of its own search box, and a read-only one for the IME.
  const editorIn = (/** @type {Element} */ scope) => {
    const proxies = queryDeep(scope, 'textarea:not([aria-hidden=true]), [role=textbox]').filter(isEditorProxy)
    return proxies.length === 1 ? proxies[0] : undefined
  }
  const found = editorIn(element) ?? controlFor(element, FILLABLE)
  if (found && found !== element) return fieldFor(found)
  if (is(element, 'select, input, button, a')) return undefined
  const around = closestDeep(element, '[role=code], [class*=editor i], [class*=CodeMirror]')
  return around && editorIn(around)
}

/** @param {Element} field */
function checkWritable(field) {
  if (!(isEditorProxy(field) ? field.checkVisibility({ visibilityProperty: true }) : isShown(field)))
    throw blocked('hidden')
  if (isDisabled(field)) throw blocked('disabled')
  if (!isEditorProxy(field)) checkNotVeiled(field, centreOf(field, { reveal: true }))
  // Some fields are read-only until they have the focus, to keep autofill out.
  if (isTextControl(field) && field.readOnly) field.focus()
  if ((isTextControl(field) && field.readOnly) || field.ariaReadOnly === 'true') throw blocked('readOnly')
}

/** @param {Element} field */
function takeFocus(field) {
  ;/** @type {HTMLElement} */ (field).focus()
  const focus = focusedElement()
  if (encloses(field, focus)) return
  const modal = document.querySelector(':modal')
  if (modal && !encloses(modal, field)) throw blocked('covered', describe(modal))
  throw closestDeep(field, '[inert]')
    ? blocked('disabled')
    : blocked('focusLost', describe(focus ?? document.documentElement))
}

/** Refuses a value that the field would drop or cut, before the old one is lost. @param {TextControl} field @param {string} value */
function checkFits(field, value) {
  if (field.maxLength >= 0 && value.length > field.maxLength && !(field.type in EXAMPLES)) {
    throw unsuitable(
      `holds at most ${field.maxLength} characters, not ${value.length}. For a code spread over several boxes, click the first and use typeText.`,
    )
  }
  if (field instanceof HTMLTextAreaElement) return
  if (value.includes('\n')) throw unsuitable('holds one line, and the value has several.')
  if (!(field.type in EXAMPLES) || (value === '' && field.type !== 'color' && field.type !== 'range')) return
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode())
  trial.value = value
  const kept =
    field.type === 'range'
      ? trial.valueAsNumber === Number(value)
      : field.type === 'color'
        ? trial.value === value.toLowerCase()
        : trial.value !== ''
  if (!kept)
    throw unsuitable(
      `is a ${field.type} field and cannot hold ${JSON.stringify(value)}. Write it like ${EXAMPLES[field.type]}.`,
    )
}

/** @param {Element} element */
function announceChange(element) {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
  element.dispatchEvent(new Event('change', { bubbles: true }))
}

let framesBeforeEdit = 0

/**
 * Focuses the field that the element stands for, and says how text gets in.
 * @param {Element} element @param {{value: string, append: boolean, byKeys?: boolean}} options
 */
function prepareFill(element, { value, append, byKeys }) {
  const field = fieldFor(element)
  if (!field) {
    const hint = is(element, 'select')
      ? 'selectOption'
      : is(element, '[type=file]')
        ? 'uploadFile'
        : is(element, '[type=checkbox], [type=radio]')
          ? 'check'
          : ''
    if (is(element, '[contenteditable=false]')) throw blocked('readOnly')
    throw unsuitable(`is not a text field, and does not hold exactly one.${hint && ` Use ${hint}.`}`)
  }
  const plan = { field: hold([field]), secret: isSecret(field), before: '' }
  if (field instanceof HTMLIFrameElement) return { ...plan, kind: 'frame' }
  checkWritable(field)
  const plain = isTextControl(field) && !isEditorProxy(field)
  const direct = plain && SET_DIRECTLY.includes(field.type)
  const before = plain && append && !direct ? field.value : ''
  if (plain) checkFits(field, before + value)
  takeFocus(field)
  framesBeforeEdit = framesAsked()
  if (direct) {
    watchChanges(field)
    field.value = value
    const normal = field.value
    announceChange(field)
    return { ...plan, kind: 'direct', before: normal }
  }
  if (!plain) {
    arm(textGuard(field), field)
    return { ...plan, kind: isEditorProxy(field) ? 'code' : 'rich' }
  }
  arm(
    { ...textGuard(field), isLast: ({ type }) => type === 'keyup' && !byKeys, conclude: () => commitFill(field) },
    field,
  )
  field.select()
  if (append) getSelection()?.modify('move', 'forward', 'documentboundary')
  return { ...plan, kind: 'plain', before }
}

/** The field whose `change` we have sent, with the value that it was sent for. @type {WeakMap<EventTarget, string>} */
const announced = new WeakMap()

/** The browser sends its own `change` when the field loses the focus. The page has had that one. @param {Event} event */
function dropRepeatedChange(event) {
  const field = /** @type {TextControl} */ (event.target)
  if (event.isTrusted && announced.get(field) === field.value) event.stopImmediatePropagation()
  if (event.isTrusted) announced.delete(field)
}

/** Ends the edit of a plain field, and reads it back. @param {TextControl} field */
function commitFill(field) {
  const verdict = disarm()
  if (verdict.outcome !== 'missed' && focusedElement() === field) {
    announced.set(field, field.value)
    const root = field.getRootNode()
    ;(root === document ? window : root).addEventListener('change', dropRepeatedChange, true)
    field.dispatchEvent(new Event('change', { bubbles: true }))
  }
  return readBack(field).then(value => ({ verdict, value }))
}

/** The value, once the page has had the frames that it asked for in answer. @param {Element} field */
async function readBack(field) {
  await nextTask()
  for (let served = framesBeforeEdit, frames = 0; frames < 2 && framesAsked() > served; frames++) {
    served = framesAsked()
    await nextFrame()
  }
  const id = field.getAttribute('id')
  const successor = field.isConnected ? field : id && /** @type {Document} */ (document).getElementById(id)
  return (successor && isTextControl(successor) ? successor : /** @type {TextControl} */ (field)).value
}

/**
 * A clipboard event with a clipboard of its own. Tells whether the page took it.
 * @param {Element} element @param {'paste' | 'copy'} type @param {DataTransfer} clipboardData
 */
const clipboardEvent = (element, type, clipboardData) =>
  !element.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }))

/** @param {Element} element @param {{text?: string, html?: string}} content */
function offerPaste(element, { text, html }) {
  const clipboard = new DataTransfer()
  if (text != null) clipboard.setData('text/plain', text)
  if (html != null) clipboard.setData('text/html', html)
  return clipboardEvent(element, 'paste', clipboard)
}

/** @param {Element} field @param {{text: string, asLines: boolean}} content */
function pasteText(field, { text, asLines }) {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')
  const html = escaped
    .split('\n')
    .map(line => `<p style="white-space:pre-wrap">${line}</p>`)
    .join('')
  return offerPaste(field, { text, html: asLines ? html : undefined })
}

/** Offers a paste, and inserts markup that the page leaves to the browser. @param {Element} focus @param {{text?: string, html?: string}} content */
function paste(focus, { text, html }) {
  const plainText = text ?? new DOMParser().parseFromString(html ?? '', 'text/html').body.textContent ?? ''
  if (offerPaste(focus, { text: plainText, html })) return 'taken'
  const takesMarkup = html && focus instanceof HTMLElement && focus.isContentEditable
  return takesMarkup && document.execCommand('insertHTML', false, html) ? 'taken' : { left: plainText }
}

/** The text of an editable region, one line to a block or break. @param {Element} region */
function linesOf(region) {
  let text = ''
  let open = false
  const endLine = () => {
    text += '\n'
    open = false
  }
  const visit = (/** @type {Node} */ node) => {
    if (
      node instanceof Text &&
      (node.data.trim() ||
        !node.data.includes('\n') ||
        getComputedStyle(node.parentElement ?? region).whiteSpace !== 'normal')
    ) {
      text += node.data
      if (node.data) open = !node.data.endsWith('\n')
    }
    if (!(node instanceof HTMLElement) || is(node, '[contenteditable=false]')) return
    const { display } = getComputedStyle(node)
    if (node.localName === 'br') return endLine()
    if (display === 'none') return
    const isBlock = !/^(inline|contents)/.test(display) || node === region
    if (isBlock && open) endLine()
    node.childNodes.forEach(visit)
    if (isBlock && open) endLine()
  }
  visit(region)
  return text.replace(/\n$/, '').replace(/[\u200b\ufeff]/g, '')
}

/** What an editor gives for a copy of its selection, and what its element shows. @param {Element} field */
function readEditor(field) {
  const clipboard = new DataTransfer()
  const handled = clipboardEvent(field, 'copy', clipboard)
  const copied =
    handled || clipboard.types.length ? clipboard.getData('text/plain') : isTextControl(field) ? field.value : null
  return { copied, shown: isEditorProxy(field) ? null : linesOf(field) }
}

/** What has the keyboard focus. */
function readFocus() {
  const focus = focusedElement() ?? document.documentElement
  const plain = isTextControl(focus) && !isEditorProxy(focus) && !SET_DIRECTLY.includes(focus.type)
  watchChanges(focus)
  return {
    held: hold([focus]),
    label: describe(focus),
    isFrame: is(focus, 'iframe, frame'),
    isPage: is(focus, 'html, body') && !isEditable(focus),
    editable: isTextControl(focus) || isEditable(focus),
    readOnly: plain && focus.readOnly,
    secret: isSecret(focus),
    value: plain ? focus.value : null,
    selected: plain && (focus.selectionStart === null || focus.selectionStart !== focus.selectionEnd),
  }
}
