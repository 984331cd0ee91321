// Stands before `navigator.clipboard`, and passes its calls to `injected/clipboard.js`. This runs in the page's own
// world, and only listens while the person uses the page.
;(() => {
  const channel = performance
  const { parse, stringify } = JSON

  /** True if the space's clipboard is in use. @param {unknown} message */
  const offer = message =>
    !channel.dispatchEvent(new CustomEvent('ego-clipboard', { detail: stringify(message), cancelable: true }))

  /** @param {string} name @param {string} feature @param {(...args: any[]) => Promise<unknown>} instead */
  function wrap(name, feature, instead) {
    const owner = /** @type {any} */ (window.Clipboard?.prototype)
    if (!owner?.[name]) return
    owner[name] = new Proxy(owner[name], {
      apply(original, self, args) {
        // The browser refuses such a frame itself.
        const isForbidden = Reflect.get(document, 'featurePolicy')?.allowsFeature(feature) === false
        if (!isForbidden && offer({})) return instead(...args)
        // A person who works through the picture has another clipboard than this browser's.
        if (!isForbidden && feature === 'clipboard-write') instead(...args).catch(() => {})
        return Reflect.apply(original, self, args)
      },
    })
  }

  /** @returns {Promise<{text: string, html: string | null}>} */
  async function read() {
    const answered = new Promise(resolve => channel.addEventListener('ego-clipboard-read', resolve, { once: true }))
    offer({ reads: true })
    const copied = parse(/** @type {CustomEvent} */ (await answered).detail)
    if (!copied) throw new DOMException('Read permission denied.', 'NotAllowedError')
    return copied
  }

  wrap('writeText', 'clipboard-write', async text => void offer({ copied: { text: String(text).toWellFormed() } }))
  wrap('write', 'clipboard-write', async (/** @type {ClipboardItem[]} */ [item]) => {
    const textOf = async (/** @type {string} */ type) =>
      item?.types.includes(type) ? (await item.getType(type)).text() : null
    offer({ copied: { text: (await textOf('text/plain')) ?? '', html: await textOf('text/html') } })
  })
  wrap('readText', 'clipboard-read', async () => (await read()).text)
  wrap('read', 'clipboard-read', async () => {
    const { text, html } = await read()
    return [new ClipboardItem({ 'text/plain': text, ...(html && { 'text/html': html }) })]
  })
})()
