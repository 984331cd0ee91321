// The connection to the daemon. `connection.rs` is the other end.

/**
 * @typedef {{state: 'running' | 'done' | 'failed' | 'cancelled', code?: string, message?: string}} Outcome
 * @typedef {'working' | 'idle' | 'waiting' | 'stopped' | 'failed' | 'finished'} AgentState
 *
 * @typedef {object} TrailStep
 * @property {number} number
 * @property {number} atMs
 * @property {number} tookMs
 * @property {string} helper
 * @property {boolean} [byPerson]
 * @property {Record<string, unknown>} args
 * @property {string} [target]
 * @property {{x: number, y: number}} [point]
 * @property {Outcome} outcome
 *
 * @typedef {object} Space
 * @property {number} id
 * @property {string} name
 * @property {'agent' | 'agentDelegatedToUser' | 'user'} ownership
 * @property {AgentState} state
 * @property {boolean} stopped
 * @property {boolean} forLogin
 * @property {string} profile
 * @property {string} [email]
 * @property {boolean} [isolated]
 * @property {string} [message]
 * @property {{id: string, title: string, url: string, active: boolean}[]} tabs
 * @property {boolean} unloaded
 * @property {{type: string, message: string} | null} dialog
 * @property {string} defaultAnswer
 * @property {boolean | null} wantsManyFiles
 * @property {string[]} ownDownloads
 * @property {{key: number, title: string}[]} writePrompts
 * @property {TrailStep[]} steps
 *
 * @typedef {object} Summary
 * @property {number} id
 * @property {string} name
 * @property {AgentState} state
 * @property {number} lastAtMs
 * @property {number} fileCount
 * @property {number} requestCount
 * @property {number} stepCount
 *
 * @typedef {{atMs: number, path: string, uploaded: boolean, url: string}} TransferredFile
 * @typedef {{atMs: number, method: string, url: string, status: number | null, fields: string[], sender?: string, approval?: string, messages: number}} SiteRequest
 * @typedef {{atMs: number, afterStep: number, outcome: Outcome}} Ending
 * @typedef {Summary & {files: TransferredFile[], requests: SiteRequest[], endings: Ending[], steps: TrailStep[]}} SpaceHistory
 *
 * @typedef {{label: string, group: string | null, selected: boolean, disabled: boolean}} DropdownOption
 * @typedef {{type: string, value: string, min: string, max: string, step: string}} PickerField
 * @typedef {{kind: 'copied', text: string | null} | {kind: 'dropdown', options: DropdownOption[]} | {kind: 'picker', field: PickerField} | {kind: 'copiedByPage', text: string} | {kind: 'wouldResend' | 'repeatAction'}} Reply
 * @typedef {{kind: string, tab?: string, url?: string | null, origin?: string, realm?: string | null}} Condition
 * @typedef {'live' | 'stalled' | 'lost'} Link
 * @typedef {{jpeg: string, width: number, height: number}} Picture
 * @typedef {{spaces: Space[], closed: Summary[], allStopped: boolean, history?: SpaceHistory | null}} Overview
 *
 * @typedef {object} Listener
 * @property {(overview: Overview) => void} overview
 * @property {(space: number, picture: Picture) => void} picture
 * @property {(space: number, condition: Condition) => void} condition
 * @property {(space: number, reply: Reply) => void} reply
 * @property {(picture: {key: number, jpeg: string | null}) => void} writePicture
 * @property {(message: string) => void} error
 * @property {(link: Link) => void} link
 */

const TICK_MS = 500
/** Time is counted in ticks, since a tab that was asleep or starved has not heard from anybody. */
const TICKS_UNTIL_STALLED = 5
const TICKS_UNTIL_LOST = 24
const RECONNECT_MS = 1000

/** @type {WebSocket | undefined} */
let socket
let fileKey = ''

/** @param {Listener} listener */
export function connect(listener) {
  const linkKey = location.hash.slice(1)
  history.replaceState(null, '', '/')
  addEventListener('hashchange', () => location.reload())
  open(linkKey || sessionStorage.getItem('token') || '', listener)
}

/**
 * @param {string} key
 * @param {Listener} listener
 */
function open(key, listener) {
  if (!/^\w+$/.test(key)) return listener.link('lost')
  const own = (socket = new WebSocket(`ws://${location.host}/live`, ['ego', key]))
  const listening = new AbortController()
  /** The ticks since the greeting or a ping's answer became due, and since anything moved. */
  let [isAnswerDue, late, silent, unsent] = [true, 0, 0, 0]

  const timer = setInterval(() => {
    // A large upload holds a ping up, and is no stall while it moves.
    if (own.bufferedAmount < unsent || !isAnswerDue) late = silent = 0
    if (!isAnswerDue) ask('ping')
    isAnswerDue = true
    unsent = own.bufferedAmount
    if (++silent > TICKS_UNTIL_LOST) reconnect()
    else if (++late > TICKS_UNTIL_STALLED && own.readyState === WebSocket.OPEN) listener.link('stalled')
  }, TICK_MS)

  function reconnect() {
    listening.abort()
    clearInterval(timer)
    own.close()
    listener.link('lost')
    setTimeout(() => open(key, listener), RECONNECT_MS)
  }

  /** @param {MessageEvent} event */
  function receive(event) {
    const message = JSON.parse(event.data)
    silent = 0
    if (message.token) {
      ;({ token: key, fileKey } = message)
      sessionStorage.setItem('token', key)
    }
    if (message.token || message.pong) {
      isAnswerDue = false
      listener.link('live')
    }
    if (message.spaces) listener.overview(message)
    if (message.error) listener.error(message.error)
    if (message.condition) listener.condition(message.space, message.condition)
    if (message.reply) listener.reply(message.space, message.reply)
    if (message.writePicture) listener.writePicture(message.writePicture)
    if (message.picture) {
      ask('seen')
      listener.picture(message.space, message.picture)
    }
  }
  own.addEventListener('close', reconnect, { signal: listening.signal })
  own.addEventListener('message', receive, { signal: listening.signal })
}

/**
 * @param {'watch' | 'seen' | 'ping' | 'take' | 'give' | 'close' | 'stopAll' | 'resumeAll' | 'input' | 'pasteCopied' | 'answerWrite' | 'pictureOfWrite'} request
 * @param {object} [details]
 */
export function ask(request, details) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ do: request, ...details }))
}

/**
 * @param {number} space
 * @param {string} path
 */
export const fileLink = (space, path) => `/file/${fileKey}/${space}/${encodeURIComponent(path)}`
