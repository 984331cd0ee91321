// The front tab of a space's window. `api/person/status_tab.rs` calls what this gives to `globalThis`.
{
  /**
   * @typedef {{helper: string, args: {label?: string}, point?: {x: number, y: number}}} ShownStep
   * @typedef {{name: string, ownership: 'agent' | 'agentDelegatedToUser' | 'user', state: string, forLogin: boolean, message?: string, writePrompts: object[], steps: ShownStep[]}} ShownSpace
   */
  /** @type {Record<string, string>} */
  const STATES = {
    working: 'The agent is working',
    idle: 'The agent is idle',
    finished: 'The agent has finished',
    failed: 'The agent’s last script failed',
    waiting: 'The agent needs your approval',
    agentDelegatedToUser: 'The agent needs you',
    user: 'You are in control',
  }
  const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id))
  /** @type {unknown[]} */
  const commands = []
  let wake = () => {}
  let takesKeys = false
  let viewport = { width: 1280, height: 800 }

  const command = (/** @type {unknown} */ message) => {
    commands.push(message)
    wake()
  }
  for (const name of ['take', 'give', 'show']) part(name).onclick = () => command(name)
  // Take over appears where this button was, and the second half of a double click must not press it.
  part('give').addEventListener('click', () => {
    part('take').inert = true
    setTimeout(() => (part('take').inert = false), 1000)
  })
  part('close').onclick = () => confirm('Close this space and its tabs?') && command('close')
  part('picture').onclick = () => command('show')
  const prompt =
    /** @type {HTMLElement & {show(prompts: object[]): void, showPicture(key: number, jpeg: string | null): void}} */ (
      part('write')
    )
  for (const type of ['answer', 'picture'])
    prompt.addEventListener(type, event => command({ [type]: /** @type {CustomEvent} */ (event).detail }))
  document.onvisibilitychange = () => command(document.visibilityState)

  /** The picture looks like the page, so keys go there unless a button has the focus. @param {KeyboardEvent} event */
  function onKey(event) {
    const { type, key, code, keyCode, altKey, ctrlKey, metaKey, shiftKey } = event
    // The browser pastes, turns to a tab, or goes to its address bar.
    const isForBrowser = ((ctrlKey && !altKey) || metaKey) && /^[vl1-9]$/i.test(key)
    if (!takesKeys || isForBrowser || event.target instanceof HTMLButtonElement) return
    event.preventDefault()
    if (shiftKey && key === 'Escape') return part('give').focus()
    command({ input: { kind: 'press', type, key, code, keyCode, altKey, ctrlKey, metaKey, shiftKey } })
  }
  document.onkeydown = document.onkeyup = onKey
  document.onpaste = ({ clipboardData }) =>
    takesKeys && command({ input: { kind: 'text', text: clipboardData?.getData('text/plain') ?? '' } })
  // A pressed button would keep the keyboard, and the next Enter would press it again.
  document.onclick = () => /** @type {HTMLElement | null} */ (document.activeElement)?.blur()

  Object.assign(globalThis, {
    async nextCommand() {
      while (!commands.length) await new Promise(resolve => (wake = () => resolve(undefined)))
      return commands.shift()
    },

    /** @param {ShownSpace} space */
    showSpace({ name, ownership, state, forLogin, message, writePrompts, steps }) {
      prompt.show(writePrompts)
      const agentDrives = ownership === 'agent'
      const step = agentDrives ? steps.at(-1) : undefined
      const status = STATES[agentDrives ? state : ownership]
      takesKeys = !agentDrives
      document.title = `${name} · ${status}`
      document.body.dataset.owner = ownership
      part('state').textContent = `${status} · ${name}`
      part('words').textContent =
        message ?? (agentDrives ? (step?.args.label ?? '') : 'Come back to this tab when you are done.')
      part('give').textContent = forLogin ? 'Done' : ownership === 'user' ? 'Give back' : 'Continue'
      part('take').hidden = !agentDrives
      for (const id of ['give', 'show', 'close', 'hint']) part(id).hidden = agentDrives
      const point = step?.args.label ? step.point : undefined
      part('pointer').hidden = !point
      if (!point) return
      part('pointer').style.left = `${(100 * point.x) / viewport.width}%`
      part('pointer').style.top = `${(100 * point.y) / viewport.height}%`
    },

    showWritePicture: prompt.showPicture.bind(prompt),

    /** @param {string} text */
    showProblem: text => void setTimeout(alert, 0, text),

    /** @param {{jpeg: string, width: number, height: number}} picture */
    showPicture(picture) {
      viewport = picture
      part('picture').hidden = false
      part('screen').style.setProperty('--shape', String(picture.width / picture.height))
      part('picture').setAttribute('src', `data:image/jpeg;base64,${picture.jpeg}`)
    },
  })
}
