// The connection to the daemon. `connection.rs` is the other end.

/**
 * @typedef {object} TrailStep
 * @property {number} number
 * @property {number} atMs
 * @property {number} tookMs
 * @property {string} helper
 * @property {boolean} [byPerson]
 * @property {Record<string, unknown>} args
 * @property {string} [target]
 * @property {{x: number, y: number}} [point]
 * @property {{state: 'running' | 'done' | 'failed' | 'cancelled', message?: string}} outcome
 *
 * @typedef {object} Space
 * @property {number} id
 * @property {string} name
 * @property {'agent' | 'agentDelegatedToUser' | 'user'} ownership
 * @property {string} profile
 * @property {string} [email]
 * @property {boolean} [isolated]
 * @property {string} [message]
 * @property {{id: string, title: string, url: string, active: boolean}[]} tabs
 * @property {{type: string, message: string} | null} dialog
 * @property {boolean | null} wantsManyFiles
 * @property {TrailStep[]} steps
 *
 * @typedef {{jpeg: string, width: number, height: number}} Picture
 * @typedef {{spaces: Space[], allStopped: boolean}} Overview
 */

/** @type {WebSocket | undefined} */
let socket

/**
 * @param {object} listener
 * @param {(overview: Overview) => void} listener.overview
 * @param {(space: number, picture: Picture) => void} listener.picture
 * @param {(message: string) => void} listener.error
 * @param {() => void} listener.closed
 */
export function connect(listener) {
  const key = location.hash.slice(1) || sessionStorage.getItem('token') || ''
  history.replaceState(null, '', '/')
  addEventListener('hashchange', () => location.reload())
  if (!/^\w+$/.test(key)) return listener.closed()
  socket = new WebSocket(`ws://${location.host}/live`, ['ego', key])
  socket.addEventListener('close', listener.closed)
  socket.addEventListener('message', event => {
    const message = JSON.parse(event.data)
    if (message.token) sessionStorage.setItem('token', message.token)
    if (message.spaces) listener.overview(message)
    if (message.error) listener.error(message.error)
    if (message.picture) {
      ask('seen')
      listener.picture(message.space, message.picture)
    }
  })
}

/**
 * @param {'watch' | 'seen' | 'take' | 'give' | 'close' | 'stopAll' | 'resumeAll' | 'input'} request
 * @param {object} [details]
 */
export function ask(request, details) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ do: request, ...details }))
}
