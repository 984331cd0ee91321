/**
 * Runs in the browser's PDF viewer, which paints its pages where no capture sees them. Puts their text into the
 * viewer's document, behind the pages, and gives the element that holds it.
 * @param {number} timeoutMs @returns {Promise<Element>}
 */
async function showPdfText(timeoutMs) {
  const id = 'pdf-text'
  const known = document.getElementById(id)
  if (known?.dataset.complete) return known

  /** @type {() => any} */
  const viewer = () => document.querySelector('pdf-viewer')
  const needsPassword = () => !!viewer()?.showPasswordDialog_
  const isLoading = () => !['success', 'failed'].includes(viewer()?.loadState_) && !needsPassword()
  const deadline = performance.now() + timeoutMs
  while (isLoading() && performance.now() < deadline) await new Promise(resolve => setTimeout(resolve, 20))

  async function readLines() {
    if (needsPassword()) return ['This PDF needs a password.']
    if (isLoading()) return ['This PDF is still loading. Read it again.']
    if (viewer().loadState_ === 'failed') return ['The browser cannot open this PDF.']
    const { pluginController_: plugin, docLength_: pages } = viewer()
    plugin.selectAll()
    const { selectedText } = await plugin.getSelectedText()
    // The viewer has no call that only clears the selection.
    for (const isOn of [true, false]) plugin.setPresentationMode(isOn)
    const lines = selectedText.split(/[\r\n]+/).filter((/** @type {string} */ line) => line.trim())
    const title = `PDF, ${pages} ${pages === 1 ? 'page' : 'pages'}`
    return lines.length ? [title, ...lines] : [`${title}, with no text to copy. captureScreenshot shows it.`]
  }

  const holder = Object.assign(document.createElement('div'), { id })
  if (viewer()?.loadState_ === 'success') holder.dataset.complete = 'yes'
  Object.assign(holder.style, { position: 'absolute', top: 0, zIndex: -1, color: 'black', background: 'white' })
  for (const textContent of await readLines())
    holder.append(Object.assign(document.createElement('div'), { textContent }))
  document.getElementById(id)?.remove()
  document.documentElement.append(holder)
  return holder
}
