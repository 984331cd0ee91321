// The list of spaces, the chosen one, and the buttons that move control.

import { byId, setText, showList } from './dom.js'
import { ask, connect } from './connection.js'
import { showPicture, showScreen } from './screen.js'
import { headline, showSteps } from './steps.js'

/** @typedef {import('./connection.js').Space} Space */

const OWNERS = { agent: 'Agent', agentDelegatedToUser: 'Needs you', user: 'Yours' }
const ERROR_MS = 6000

/** @type {import('./connection.js').Overview} */
let overview = { spaces: [], allStopped: false }
/** @type {number | undefined} */
let chosen
/** @type {Map<number, import('./connection.js').Picture>} */
const pictures = new Map()

/** @param {Space} space */
const account = space => (space.isolated ? 'Isolated' : [space.profile, space.email].filter(Boolean).join(' · '))

/** @param {Space} space */
const needsPerson = space => space.ownership === 'agentDelegatedToUser'

const watch = () => ask('watch', { space: chosen, visible: !document.hidden })

/** @param {number} id */
function choose(id) {
  chosen = id
  watch()
  render()
}

function render() {
  const { spaces, allStopped } = overview
  const space = spaces.find(space => space.id === chosen)
  if (!space && spaces.length)
    return choose((spaces.find(needsPerson) ?? spaces.findLast(each => each.ownership === 'user') ?? spaces[0]).id)
  const waiting = spaces.filter(needsPerson).length
  const count = `${spaces.length} ${spaces.length === 1 ? 'space' : 'spaces'}${waiting ? `, ${waiting} waiting for you` : ''}`
  document.title = waiting ? `(${waiting}) ego-browser` : 'ego-browser'
  setText(byId('summary'), allStopped ? 'All agents are stopped. No new space can open.' : count)
  byId('stop-all').hidden = allStopped
  byId('resume-all').hidden = !allStopped
  showList(byId('spaces'), spaces, createCard, updateCard)
  for (const id of pictures.keys()) if (!spaces.some(space => space.id === id && space.tabs.length)) pictures.delete(id)
  if (space) showSpace(space)
  else showNotice('No task spaces', 'When an agent opens one, it shows here.')
}

/** @param {Space} space */
function createCard({ id }) {
  const template = /** @type {HTMLTemplateElement} */ (byId('card'))
  const card = /** @type {HTMLElement} */ (document.importNode(template.content, true).firstElementChild)
  card.addEventListener('click', () => choose(id))
  return card
}

/**
 * @param {HTMLElement} card
 * @param {Space} space
 */
function updateCard(card, space) {
  const step = space.steps.at(-1)
  card.dataset.owner = space.ownership
  card.ariaCurrent = String(space.id === chosen)
  setText(card.querySelector('.name'), space.name)
  setText(card.querySelector('.badge'), OWNERS[space.ownership])
  setText(card.querySelector('.profile'), account(space))
  setText(card.querySelector('.step'), space.message ?? (step ? headline(step) : ''))
}

/** @param {Space} space */
function showSpace(space) {
  byId('notice').hidden = true
  byId('space').hidden = byId('trail').hidden = false
  byId('space').dataset.owner = space.ownership
  setText(byId('name'), space.name)
  setText(byId('owner'), OWNERS[space.ownership])
  setText(byId('profile'), account(space))
  setText(byId('message'), space.message ?? 'Please do what this page needs, then press Continue.')
  setText(byId('give'), needsPerson(space) ? 'Continue' : 'Give back')
  byId('request').hidden = !needsPerson(space)
  const wasTaking = document.activeElement === byId('take')
  byId('take').hidden = space.ownership === 'user'
  byId('take').classList.toggle('primary', space.ownership === 'agent')
  byId('give').hidden = space.ownership === 'agent'
  showPicture(pictures.get(space.id))
  showScreen(space)
  showSteps(space.steps)
  if (wasTaking && byId('take').hidden) byId('keys').focus()
}

/**
 * @param {string} title
 * @param {string} text
 */
function showNotice(title, text) {
  byId('space').hidden = byId('trail').hidden = true
  byId('notice').hidden = false
  setText(byId('notice-title'), title)
  setText(byId('notice-text'), text)
}

/**
 * Each of these buttons gives way to its opposite, which the second half of a double click must not press.
 * @param {string} id
 * @param {() => void} action
 */
const onFirstClick = (id, action) => byId(id).addEventListener('click', event => event.detail <= 1 && action())

onFirstClick('take', () => ask('take', { space: chosen }))
onFirstClick('give', () => ask('give', { space: chosen }))
onFirstClick('stop-all', () => ask('stopAll'))
onFirstClick('resume-all', () => ask('resumeAll'))
byId('close').addEventListener('click', () => {
  const space = chosen
  byId('really-close').onclick = () => ask('close', { space })
  const question = /** @type {HTMLDialogElement} */ (byId('confirm-close'))
  question.showModal()
})
document.addEventListener('visibilitychange', watch)

connect({
  overview(next) {
    overview = next
    render()
  },
  picture(space, picture) {
    pictures.set(space, picture)
    document
      .querySelector(`.card[data-id="${space}"] img`)
      ?.setAttribute('src', `data:image/jpeg;base64,${picture.jpeg}`)
    if (space === chosen) showPicture(picture)
  },
  error(message) {
    setText(byId('error'), message)
    byId('error').hidden = false
    setTimeout(() => (byId('error').hidden = true), ERROR_MS)
  },
  closed() {
    byId('spaces').replaceChildren()
    byId('stop-all').hidden = byId('resume-all').hidden = true
    setText(byId('summary'), '')
    showNotice('Not connected', 'Reload this page, or run “ego-browser dashboard” in a terminal for a new link.')
  },
})
