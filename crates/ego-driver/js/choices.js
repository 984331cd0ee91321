// Lists, boxes and file inputs.

const CHECKABLE =
  'input:is([type=checkbox], [type=radio]), [aria-checked], [aria-pressed], [role=checkbox], [role=switch], [role=radio]'

/** Picks options of a native list. Gives null for any other widget. @param {Element} element @param {{wanted: string[]}} options */
async function selectNative(element, { wanted }) {
  const list = controlFor(element, 'select') ?? closestDeep(element, 'select')
  if (!(list instanceof HTMLSelectElement) || (list !== element && !isShown(list))) return null
  // A widget that stands in for a hidden list lies beside it.
  if (
    !isShown(list) &&
    !(
      list.parentElement &&
      isShown(list.parentElement) &&
      [...list.parentElement.querySelectorAll(':scope > *')].some(isShown)
    )
  )
    throw blocked('hidden')
  if (isDisabled(list)) throw blocked('disabled')
  if (wanted.length !== 1 && !list.multiple) throw unsuitable(`takes one option, not ${wanted.length}.`)
  const all = [...list.options]
  const chosen = wanted.map(want => {
    const named = [
      all.filter(option => option.value === want),
      all.filter(option => collapse(option.label) === collapse(want)),
    ]
    const matches = named.find(some => some.length) ?? []
    const usable = matches.filter(option => !is(option, ':disabled') && !option.hidden)
    if (new Set(usable.map(option => option.value)).size > 1) {
      throw unsuitable(
        `has ${usable.length} options named ${JSON.stringify(want)}. Give a value: ${usable.map(option => JSON.stringify(option.value)).join(', ')}.`,
      )
    }
    if (usable.length) return usable[0]
    const labels =
      all
        .slice(0, 30)
        .map(option => JSON.stringify(collapse(option.label)))
        .join(', ') + (all.length > 30 ? ', …' : '')
    throw blocked(
      'noOption',
      matches.length ? `${JSON.stringify(want)} is disabled.` : `${JSON.stringify(want)}. It has ${labels}.`,
    )
  })
  if (isShown(list)) {
    checkNotVeiled(list, centreOf(list, { reveal: true }))
    list.focus()
  }
  watchChanges(list)
  for (const option of all) option.selected = chosen.includes(option)
  const values = chosen.map(option => option.value)
  report('landed')
  announceChange(list)
  await nextTask()
  const now = [...list.selectedOptions]
  return {
    labels: now.map(option => collapse(option.label)),
    kept: values.every(value => now.some(option => option.value === value)),
  }
}

/** @param {Element} element */
const comboboxOf = element => controlFor(element, '[role=combobox], [aria-haspopup], [aria-expanded]') ?? element

/** A label stands for the widget that it names. @param {Element} element */
function holdWidget(element) {
  const label = /** @type {HTMLLabelElement | undefined} */ (closestDeep(element, 'label'))
  const id = (label ?? element).getAttribute('id')
  const root = /** @type {Document | ShadowRoot} */ ((label ?? element).getRootNode())
  const named =
    id &&
    comboboxOf(element) === element &&
    !is(element, '[role], [aria-haspopup], [aria-expanded]') &&
    root.querySelector(`:is([role=combobox], [aria-haspopup])[aria-labelledby~="${CSS.escape(id)}"]`)
  return hold([named || label?.control || element])
}

/** What a custom list shows of its state. @param {Element} element */
function readWidget(element) {
  const combobox = comboboxOf(element)
  const field = controlFor(element, TEXT_FIELD)
  const texts = []
  // The chosen option shows in the widget, or in a chip beside its field.
  const frame = isTextControl(element)
    ? (lineage(element)
        .slice(1, 4)
        .findLast(each => each.querySelectorAll(TEXT_FIELD).length <= 1 && !is(each, 'html, body, form')) ?? element)
    : element
  for (const scope of scopesIn(frame)) {
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT)
    while (walker.nextNode()) {
      const parent = walker.currentNode.parentElement
      if (parent && isShown(parent) && !closestDeep(parent, '[role=option], [role^=menuitem]'))
        texts.push(collapse(walker.currentNode.textContent ?? ''))
    }
  }
  const typable = !!field && isTextControl(field) && !field.readOnly && isShown(field)
  if (field && isTextControl(field) && !isSecret(field)) texts.push(collapse(field.value))
  const lists = listsOf(element)
  // Some widgets forget to take `aria-expanded` back.
  const expanded = combobox.ariaExpanded === 'true' && (lists.length === 1 || lists.slice(1).some(isShown))
  return {
    open: expanded || is(element, '[role=listbox], [role=radiogroup], [role=menu], [role=tree]'),
    expanded,
    namesList: lists.some(
      list => is(list, '[role=listbox]') || list.querySelector('[role=option], [role=radio], [role^=menuitem]'),
    ),
    multiple: lists.some(
      list =>
        is(list, '[aria-multiselectable=true], .multiple') || queryDeep(list, '[aria-multiselectable=true]').length,
    ),
    typable,
    texts,
  }
}

/** Where a widget's options may lie: in it, or where ARIA points. @param {Element} element */
function listsOf(element) {
  const combobox = comboboxOf(element)
  const root = /** @type {Document | ShadowRoot} */ (combobox.getRootNode())
  const ids = `${combobox.getAttribute('aria-controls')} ${combobox.getAttribute('aria-owns')}`.split(' ')
  return [element, ...ids.flatMap(id => root.getElementById(id) ?? [])]
}

/** `text` is given for an element with no option's role, which must then say just that. @param {Element} option @param {{widget: Handle, text: string | null}} options */
const standingOf = (option, { widget, text }) => ({
  isOption:
    text === null ||
    (textOf(option) === text &&
      !isTextControl(option) &&
      !closestDeep(option, '[role=option], [role=status], [aria-live]')),
  belongs:
    listsOf(held(widget)).some(list => encloses(list, option)) &&
    (text === null || !!closestDeep(option, '[role=listbox], [role=menu]')),
  ticked: lineage(option)
    .slice(0, 3)
    .some(each => each.ariaChecked === 'true' || is(each, '.checked')),
  disabled: isDisabled(option) || is(option, '.disabled'),
})

/** @param {Element} option */
const isChosen = option =>
  lineage(option)
    .slice(0, 3)
    .some(
      each =>
        each.ariaSelected === 'true' || each.ariaChecked === 'true' || is(each, 'input:checked, .checked, .selected'),
    )

/** @param {Element} element */
function readChecked(element) {
  const box = controlFor(element, CHECKABLE) ?? closestDeep(element, CHECKABLE)
  if (!box) throw unsuitable('is not a checkbox, radio button or switch, and does not hold exactly one. Use click.')
  const native = box instanceof HTMLInputElement
  const state = native
    ? box.indeterminate
      ? 'mixed'
      : String(box.checked)
    : (box.ariaChecked ?? box.ariaPressed ?? 'false')
  return {
    box: hold([isUsable(box) ? box : element]),
    checked: state === 'mixed' ? null : state === 'true',
    radio: is(box, '[type=radio], [role=radio]'),
  }
}

/** The file input that the element stands for, if any. @param {Element} element @param {{count: number, folder: boolean}} options */
function findFileInput(element, { count, folder }) {
  const input = controlFor(element, 'input[type=file]')
  if (!(input instanceof HTMLInputElement)) return null
  if (isDisabled(input)) throw blocked('disabled')
  if (count > 1 && !input.multiple) throw unsuitable(`takes one file, not ${count}.`)
  if (folder !== input.webkitdirectory) throw unsuitable(folder ? 'takes files, not a folder.' : 'takes a folder.')
  watchChanges(input)
  return hold([input])
}

/** For a browser that cannot read our disk. @param {Element} input @param {{files: {name: string, type: string, base64: string}[]}} options */
function giveFiles(input, { files }) {
  const chosen = new DataTransfer()
  for (const { name, type, base64 } of files) {
    const text = atob(base64)
    const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index))
    chosen.items.add(new File([bytes], name, { type }))
  }
  Object.assign(input, { files: chosen.files })
  for (const type of ['input', 'change'])
    input.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }))
}
