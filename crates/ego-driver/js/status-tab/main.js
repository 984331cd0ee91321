// The front tab of a space's window. `api/person/status_tab.rs` calls what this gives to `globalThis`.
{
  /**
   * @typedef {{helper: string, args: {label?: string}, point?: {x: number, y: number}}} ShownStep
   * @typedef {{name: string, ownership: 'agent' | 'agentDelegatedToUser' | 'user', message?: string, steps: ShownStep[]}} ShownSpace
   */
  const STATES = {
    agent: 'The agent is working',
    agentDelegatedToUser: 'The agent needs you',
    user: 'You are in control',
  }
  const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id))
  /** @type {string[]} */
  const commands = []
  let wake = () => {}
  let viewport = { width: 1280, height: 800 }

  const command = (/** @type {string} */ name) => {
    commands.push(name)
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
  document.onvisibilitychange = () => command(document.visibilityState)

  Object.assign(globalThis, {
    async nextCommand() {
      while (!commands.length) await new Promise(resolve => (wake = () => resolve(undefined)))
      return commands.shift()
    },

    /** @param {ShownSpace} space */
    showSpace({ name, ownership, message, steps }) {
      const agentDrives = ownership === 'agent'
      const step = agentDrives ? steps.at(-1) : undefined
      document.title = `${name} · ${STATES[ownership]}`
      document.body.dataset.owner = ownership
      part('state').textContent = `${STATES[ownership]} · ${name}`
      part('words').textContent =
        message ?? step?.args.label ?? step?.helper ?? 'Come back to this tab when you are done.'
      part('give').textContent = ownership === 'user' ? 'Give back' : 'Continue'
      part('take').hidden = !agentDrives
      for (const id of ['give', 'show', 'close']) part(id).hidden = agentDrives
      const point = step?.args.label ? step.point : undefined
      part('pointer').hidden = !point
      if (!point) return
      part('pointer').style.left = `${(100 * point.x) / viewport.width}%`
      part('pointer').style.top = `${(100 * point.y) / viewport.height}%`
    },

    /** @param {{jpeg: string, width: number, height: number}} picture */
    showPicture(picture) {
      viewport = picture
      part('screen').style.setProperty('--shape', String(picture.width / picture.height))
      part('picture').setAttribute('src', `data:image/jpeg;base64,${picture.jpeg}`)
    },
  })
}
