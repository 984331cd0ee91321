// The list of open and closed spaces.

import { byId, fromTemplate, setText, showList } from './dom.js'
import { badgeOf, counted, headline, momentOf, reasonOf, shorten } from './words.js'
/** @import { Overview, Picture, Space, Summary } from './connection.js' */

const LONGEST_NAME = 44

/** @param {Space} space */
export const isHandedOff = space => space.ownership === 'agentDelegatedToUser'

/** @param {Space} space */
export const needsPerson = space => isHandedOff(space) || space.writePrompts.length > 0

/**
 * @param {Overview} overview
 * @param {number | undefined} chosen
 * @param {(id: number) => void} choose
 */
export function showSpaces({ spaces, closed }, chosen, choose) {
  /** @param {{id: number}} space */
  const create = ({ id }) => Object.assign(fromTemplate('card'), { onclick: () => choose(id) })
  /**
   * @param {HTMLElement} card
   * @param {Space | Summary} space
   */
  function update(card, space) {
    const { tone, text } = badgeOf(space)
    card.dataset.tone = tone
    card.ariaCurrent = String(space.id === chosen)
    card.title = space.name
    setText(card.querySelector('.name'), shorten(space.name, LONGEST_NAME))
    setText(card.querySelector('.badge'), text)
    setText(card.querySelector('.note'), 'tabs' in space ? `#${space.id}` : momentOf(space.lastAtMs))
    setText(card.querySelector('.step'), latest(space))
    if (!('tabs' in space) || space.unloaded || !space.tabs.length)
      card.querySelector('img')?.setAttribute('hidden', '')
  }
  const waitingFirst = spaces.toSorted((one, other) => +needsPerson(other) - +needsPerson(one))
  showList(byId('open'), waitingFirst, create, update)
  showList(byId('closed'), closed, create, update)
  byId('open-title').hidden = !spaces.length
  byId('closed-title').hidden = !closed.length
}

/** @param {Space | Summary} space */
function latest(space) {
  if ('tabs' in space && space.writePrompts.length) return space.writePrompts[0].title
  if ('tabs' in space)
    return space.message ?? space.steps.map(step => reasonOf(step.outcome) || headline(step)).at(-1) ?? ''
  const files = space.fileCount && counted(space.fileCount, 'file')
  const requests = space.requestCount && counted(space.requestCount, 'request')
  return [files, requests, counted(space.stepCount, 'step')].filter(Boolean).join(' · ')
}

/**
 * @param {number} space
 * @param {Picture} picture
 */
export function showThumbnail(space, { jpeg }) {
  const image = document.querySelector(`#open .card[data-id="${space}"] img`)
  image?.setAttribute('src', `data:image/jpeg;base64,${jpeg}`)
  image?.removeAttribute('hidden')
}
