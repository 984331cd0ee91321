// The header, the chosen space, and the buttons that move control.

import { byId, control, setText, toast } from './dom.js'
import { ask, connect } from './connection.js'
import { showHistory } from './history.js'
import { isHandedOff, needsPerson, showSpaces, showThumbnail } from './list.js'
import { callPerson } from './notify.js'
import { hideScreen, showPicture, showReply, showScreen } from './screen.js'
import { account, badgeOf, counted, momentOf, shorten } from './words.js'
import { showWritePicture, showWrites } from './writes.js'
/** @import { Condition, Link, Overview, Picture, Space, SpaceHistory, Summary } from './connection.js' */

const LONGEST_TITLE = 110
const READY = { kind: 'ready' }

/** @type {Overview | undefined} */
let overview
/** Only the person changes it, so that no key or button reaches a space that they did not mean. @type {number | undefined} */
let chosen
/** The chosen space's name while it was open. It is empty if it was closed when they chose it. */
let nameWhileOpen = ''
let wholeHistory = false
/** @type {SpaceHistory | null} */
let spaceHistory = null
/** @type {{space?: number, condition: Condition}} */
let page = { condition: READY }
/** @type {Link} */
let link = 'lost'
/** Stop all was pressed, and the daemon has not confirmed it. */
let wantsStop = false
/** @type {Map<number, Picture>} */
const pictures = new Map()

const watch = () => ask('watch', { space: chosen, visible: !document.hidden, wholeHistory })

/** @param {number} id */
function choose(id) {
  if (id !== chosen) [chosen, nameWhileOpen, wholeHistory] = [id, '', false]
  watch()
  render()
}

function render() {
  byId('offline').hidden = link === 'live'
  byId('offline-stop').hidden = !wantsStop
  document.body.classList.toggle('offline', link !== 'live')
  for (const id of ['take', 'give', 'close', 'really-close', 'resume-all']) control(id).disabled = link === 'lost'
  if (!overview) return
  const { spaces, closed } = overview
  const first = spaces.find(needsPerson) ?? spaces.findLast(each => each.ownership === 'user') ?? spaces[0] ?? closed[0]
  if (chosen === undefined && first) return choose(first.id)
  for (const id of pictures.keys()) {
    if (!spaces.some(space => space.id === id && space.tabs.length && !space.unloaded)) pictures.delete(id)
  }
  showHeader(overview)
  showSpaces(overview, chosen, choose)

  const space = spaces.find(each => each.id === chosen)
  const history = spaceHistory?.id === chosen ? spaceHistory : null
  document.body.dataset.view = space ? 'open' : chosen === undefined ? 'empty' : 'closed'
  byId('history').hidden = !history
  if (history) showHistory(history, space?.ownDownloads ?? [])
  showWrites(space, link !== 'lost')
  if (space) showOpenSpace(space, history)
  else showClosedSpace(closed.find(each => each.id === chosen))
}

/** @param {Overview} overview */
function showHeader({ spaces, allStopped }) {
  const waiting = spaces.filter(needsPerson)
  const released = spaces.filter(space => space.ownership !== 'user').length
  const stopped = released ? `Agents are stopped, except in ${counted(released, 'space')}.` : 'All agents are stopped.'
  setText(byId('summary'), allStopped ? `${stopped} No new space can open.` : counted(spaces.length, 'open space'))
  byId('summary').classList.toggle('stopped', allStopped)
  byId('stop-all').hidden = allStopped && !released
  byId('resume-all').hidden = !allStopped
  const others = waiting.filter(space => space.id !== chosen)
  byId('waiting').hidden = !others.length
  const noun = others.length < waiting.length ? 'more space' : 'space'
  setText(byId('waiting'), `${counted(others.length, noun)} ${others.length === 1 ? 'needs' : 'need'} you`)
  byId('waiting').onclick = () => choose(others[0].id)
  callPerson(waiting, choose)
}

/**
 * @param {string} name
 * @param {{tone: string, text: string}} badge
 * @param {string} note
 */
function showHeading(name, { tone, text }, note) {
  byId('space').dataset.tone = tone
  byId('name').title = name
  setText(byId('name'), shorten(name, LONGEST_TITLE))
  setText(byId('state'), text)
  setText(byId('note'), note)
}

/**
 * @param {string} [title]
 * @param {string} [text]
 */
function showRequest(title, text = '') {
  byId('request').hidden = !title
  setText(byId('request-title'), title ?? '')
  setText(byId('message'), text)
}

/**
 * @param {Space} space
 * @param {SpaceHistory | null} history
 */
function showOpenSpace(space, history) {
  nameWhileOpen = space.name
  showHeading(space.name, badgeOf(space), account(space))
  if (space.forLogin)
    showRequest('Sign in', 'Sign in to any sites, then press Done. Agents get the logins, and never this page.')
  else if (isHandedOff(space))
    showRequest('The agent asks', space.message ?? 'Please do what this page needs, then press Continue.')
  else showRequest(space.message && 'The agent asked', space.message)
  setText(byId('give'), space.forLogin ? 'Done' : isHandedOff(space) ? 'Continue' : 'Give back')
  const wasTaking = document.activeElement === byId('take')
  byId('take').hidden = space.ownership === 'user' && !space.stopped
  byId('take').classList.toggle('primary', space.ownership === 'agent' && !needsPerson(space))
  byId('give').hidden = space.ownership === 'agent'
  byId('close').hidden = space.forLogin
  showPicture(pictures.get(space.id))
  showScreen(space, page.space === space.id ? page.condition : READY, history?.steps ?? [], link !== 'lost')
  if (wasTaking && byId('take').hidden) byId('keys').focus({ preventScroll: true })
}

/** @param {Summary | undefined} summary A sign-in and an isolated space leave none. */
function showClosedSpace(summary) {
  hideScreen()
  const badge = summary ? badgeOf(summary) : { tone: 'idle', text: 'Closed' }
  showHeading(summary?.name ?? nameWhileOpen, badge, summary ? `Closed · last step ${momentOf(summary.lastAtMs)}` : '')
  showRequest(nameWhileOpen && 'This space has closed', 'What you type goes nowhere until you choose another space.')
}

/**
 * Each of these buttons gives way to its opposite, which the second half of a double click must not press.
 * @param {string} id
 * @param {() => void} action
 */
const onFirstClick = (id, action) => byId(id).addEventListener('click', event => event.detail <= 1 && action())

onFirstClick('take', () => ask('take', { space: chosen }))
onFirstClick('give', () => ask('give', { space: chosen }))
onFirstClick('resume-all', () => ask('resumeAll'))
onFirstClick('stop-all', () => {
  wantsStop = true
  ask('stopAll')
  render()
})
byId('close').addEventListener('click', () => {
  const space = chosen
  setText(byId('confirm-title'), `Close “${shorten(nameWhileOpen, LONGEST_TITLE)}”?`)
  byId('really-close').onclick = () => ask('close', { space })
  const question = /** @type {HTMLDialogElement} */ (byId('confirm-close'))
  question.showModal()
})
byId('earlier').addEventListener('click', () => {
  wholeHistory = true
  watch()
})
document.addEventListener('visibilitychange', watch)

connect({
  overview(next) {
    overview = next
    if (next.history !== undefined) spaceHistory = next.history
    if (next.allStopped && next.spaces.every(space => space.ownership === 'user')) wantsStop = false
    render()
  },
  picture(space, picture) {
    pictures.set(space, picture)
    showThumbnail(space, picture)
    if (space === chosen) showPicture(picture)
  },
  condition(space, condition) {
    page = { space, condition }
    render()
  },
  reply: (space, reply) => space === chosen && showReply(reply),
  writePicture: showWritePicture,
  error: toast,
  link(next) {
    const isNew = link === 'lost' && next === 'live'
    if (next === link && next !== 'lost') return
    link = next
    if (isNew && wantsStop) ask('stopAll')
    if (isNew) watch()
    render()
  },
})
