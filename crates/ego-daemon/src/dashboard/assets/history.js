// A space's history: first its files and requests, then every step.

import { byId, setText, showList, textElement } from './dom.js'
import { fileLink } from './connection.js'
import { counted, dayOf, details, headline, momentOf, reasonOf, shorten, timeOf } from './words.js'
/** @import { Ending, SiteRequest, SpaceHistory, TrailStep } from './connection.js' */

const LONGEST_ADDRESS = 120

/** Why a request was not sent. @type {Record<string, string>} */
const UNSENT = {
  held: 'waits for you',
  refused: 'you refused it',
  blocked: 'blocked',
  unanswered: 'not answered in time',
}
/** @type {Record<string, string>} */
const APPROVALS = {
  approved: 'You approved this',
  interrupted: 'It was held when ego-browser ended. It was sent only if you had just approved it.',
}
const isUnsent = (/** @type {SiteRequest} */ { approval = '' }) => approval in UNSENT

/**
 * @param {string} className
 * @param {HTMLElement} title
 * @param {string} time
 * @param {(string | undefined)[]} lines
 */
function row(className, title, time, lines) {
  const item = textElement('li', '', className)
  item.append(title, textElement('time', time), ...lines.flatMap(line => (line ? [textElement('p', line)] : [])))
  return item
}

/**
 * Rows whose data is the same keep their element, and so a selection in them.
 * @template Entry
 * @param {string} id
 * @param {Entry[]} entries
 * @param {(entry: Entry) => HTMLElement} create
 */
function showSection(id, entries, create) {
  byId(id).hidden = !entries.length
  const items = new Map(entries.map(entry => [JSON.stringify(entry), entry]))
  const rows = [...items].map(([id, entry]) => ({ id, entry }))
  showList(/** @type {HTMLElement} */ (byId(id).lastElementChild), rows, ({ entry }) => create(entry))
}

/** @param {{href: string, path: string, what: string, atMs?: number}} file */
function fileRow({ href, path, what, atMs }) {
  const name = path.split(/[/\\]/).at(-1) ?? path
  const link = Object.assign(textElement('a', name), { href, download: name, title: path })
  return row('', link, atMs ? momentOf(atMs) : '', [what])
}

/** @param {SiteRequest & {times: number}} request */
function requestRow({ atMs, method, url, status, fields, sender, messages, approval = '', times }) {
  const title = textElement('b', `${method} `)
  const outcome = [
    messages ? counted(messages, 'message') : (UNSENT[approval] ?? status ?? (approval ? '' : 'no answer')),
    times > 1 && `${times} times`,
  ]
  title.append(textElement('span', outcome.filter(Boolean).join(' · '), 'status'))
  const className = status && status >= 400 ? 'failed' : ''
  return row(className, title, momentOf(atMs), [
    shorten(url, LONGEST_ADDRESS),
    fields.length ? `Fields: ${fields.join(', ')}` : '',
    sender && `In the background, by a ${sender}`,
    APPROVALS[approval],
  ])
}

/** Equal requests share a row, at the time of the last. @param {SiteRequest[]} requests */
function foldRepeats(requests) {
  const groups = Map.groupBy(requests.toReversed(), ({ method, url, status, fields, sender, messages, approval }) =>
    JSON.stringify([method, url, status, fields, sender, messages, approval]),
  )
  return [...groups.values()].map(group => ({ ...group[0], times: group.length }))
}

/** @param {TrailStep} step */
function stepRow(step) {
  const { state, message } = step.outcome
  const ending = { running: 'Running…', done: '', failed: reasonOf(step.outcome), cancelled: 'Cancelled' }[state]
  const item = row(step.byPerson ? 'person' : state, textElement('b', headline(step)), timeOf(step.atMs), [
    details(step),
    ending,
  ])
  return Object.assign(item, { title: `${step.helper}, ${step.tookMs} ms\n${message ?? ''}`.trim() })
}

/** @param {Ending} ending */
function endingRow({ atMs, outcome }) {
  const { state } = outcome
  const how = state === 'failed' ? 'failed' : state === 'cancelled' ? 'was stopped' : 'ended'
  return row(`ending ${state}`, textElement('b', `The script ${how}`), timeOf(atMs), [reasonOf(outcome)])
}

/** The steps and the endings between them, newest first, under their days. @param {SpaceHistory} history */
function timeline({ steps, endings }) {
  const kept = endings.filter(ending => ending.afterStep >= (steps[0]?.number ?? 0))
  const place = (/** @type {TrailStep | Ending} */ entry) => ('number' in entry ? entry.number : entry.afterStep + 0.5)
  const entries = [...steps, ...kept.toReversed()].toSorted((one, other) => place(other) - place(one))
  return [...Map.groupBy(entries, entry => dayOf(entry.atMs))].flatMap(([day, ofDay]) => [day, ...ofDay])
}

/**
 * @param {SpaceHistory} history
 * @param {string[]} ownDownloads
 */
export function showHistory(history, ownDownloads) {
  const { id, files, requests, steps, endings } = history
  const ofAgent = files.map(({ atMs, path, uploaded, url }) => {
    const site = URL.parse(url.replace(/^blob:/, ''))?.host || 'the site'
    return { href: fileLink(id, path), path, atMs, what: uploaded ? `Uploaded to ${site}` : `Downloaded from ${site}` }
  })
  const own = ownDownloads.map(path => ({ href: fileLink(id, path), path, what: 'You downloaded this' }))
  showSection('files', [...ofAgent, ...own].toReversed(), fileRow)
  showSection('unsent', foldRepeats(requests.filter(isUnsent)), requestRow)
  showSection('requests', foldRepeats(requests.filter(request => !isUnsent(request))), requestRow)
  showSection('steps', timeline(history), entry =>
    typeof entry === 'string' ? textElement('li', entry, 'day') : 'number' in entry ? stepRow(entry) : endingRow(entry),
  )
  byId('failure').hidden = history.state !== 'failed'
  setText(byId('failure-text'), reasonOf(endings.at(-1)?.outcome))
  byId('no-steps').hidden = steps.length > 0
  byId('earlier').hidden =
    history.stepCount === steps.length && history.requestCount === requests.length && history.fileCount === files.length
}
