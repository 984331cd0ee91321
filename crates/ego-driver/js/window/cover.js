// The front tab of a space's window. `window/cover.rs` calls what this gives to `globalThis`.
{
  /**
   * @typedef {{helper: string, args: {label?: string}, point?: {x: number, y: number}}} CoverStep
   * @typedef {{name: string, ownership: 'agent' | 'agentDelegatedToUser' | 'user', message?: string, steps: CoverStep[]}} CoverSpace
   */
  const STATES = {
    agent: 'The agent is working',
    agentDelegatedToUser: 'The agent needs you',
    user: 'You are in control',
  }
  const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id))
  /** @type {string[]} */
  const wishes = []
  let wake = () => {}
  let viewport = { width: 1280, height: 800 }

  const wish = (/** @type {string} */ name) => {
    wishes.push(name)
    wake()
  }
  for (const name of ['take', 'give', 'show']) part(name).onclick = () => wish(name)
  // Take over appears where this button was, and the second half of a double click must not press it.
  part('give').addEventListener('click', () => {
    part('take').inert = true
    setTimeout(() => (part('take').inert = false), 1000)
  })
  part('close').onclick = () => confirm('Close this space and its tabs?') && wish('close')
  part('picture').onclick = () => wish('show')
  document.onvisibilitychange = () => wish(document.visibilityState)

  Object.assign(globalThis, {
    async nextWish() {
      while (!wishes.length) await new Promise(resolve => (wake = () => resolve(undefined)))
      return wishes.shift()
    },

    /** @param {CoverSpace} space */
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
