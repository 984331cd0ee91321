// Spaces, steps and times, in a person's words.

/** @import { AgentState, Outcome, Space, Summary, TrailStep } from './connection.js' */

const LONGEST_DETAIL = 160

/** @type {Record<AgentState, string>} */
const STATES = {
  working: 'Working',
  idle: 'Idle',
  waiting: 'Needs you',
  stopped: 'Stopped',
  failed: 'Failed',
  finished: 'Finished',
}

/** The helpers whose names do not explain themselves. @type {Record<string, string>} */
const HELPERS = {
  useOrCreateTaskSpace: 'Begin work',
  newTaskSpace: 'Begin work',
  switchTaskSpace: 'Begin work',
  claimTaskSpace: 'Begin work',
  handOffTaskSpace: 'Ask for your help',
  waitForAgentControl: 'Wait for you',
  waitForApproval: 'Wait for your approval',
  takeOverTaskSpace: 'Take the space back',
  completeTaskSpace: 'Finish',
  closeTaskSpace: 'Close the space',
  gotoAndWait: 'Open a page',
  gotoUrl: 'Open a page',
  openOrReuseTab: 'Open a page',
  snapshot: 'Read the page',
  snapshotText: 'Read the page',
  fillInput: 'Fill a field',
  js: 'Run code in the page',
  elementEval: 'Run code in the page',
  cdp: 'Command the browser',
  browserFetch: 'Send a request',
}

/** The errors whose messages are written for an agent. @type {Record<string, string>} */
const FAILURES = {
  not_found: 'The agent did not find what it was looking for.',
  ambiguous: 'Several things on the page matched, so nothing was done.',
  unknown_ref: 'The page had changed since the agent looked.',
  invalid_selector: 'The agent named an element in a way that is not valid.',
  covered: 'Something covered what the agent wanted to use.',
  dialog_open: 'The page was waiting for an answer to its question.',
  page_reloaded: 'The page had been reloaded, so nothing was done.',
  page_crashed: 'The page crashed.',
  browser_gone: 'The browser ended.',
  tab_in_use: 'Another script was using the tab.',
  write_held: 'It caused a write, which was held for your approval.',
  write_refused: 'A write was not sent.',
  no_tab: 'No page was open.',
  handed_off: 'It was your turn, so nothing was done.',
  user_in_control: 'You had the space, so nothing was done.',
  skipped: 'You had the space, so nothing was done.',
}

/**
 * The badge's text, and the name of its colour.
 * @param {Space | Summary} space
 */
export function badgeOf(space) {
  const isHeld = 'ownership' in space && space.ownership === 'user' && !space.stopped
  const state = 'stopped' in space && space.stopped ? 'stopped' : space.state
  if (!isHeld && 'writePrompts' in space && space.writePrompts.length) return { tone: 'waiting', text: STATES.waiting }
  return isHeld ? { tone: 'yours', text: 'Yours' } : { tone: state, text: STATES[state] }
}

/** @param {Space} space */
export const account = space => (space.isolated ? 'Isolated' : [space.profile, space.email].filter(Boolean).join(' · '))

/**
 * Names often differ only at the end, so the middle goes.
 * @param {string} name
 * @param {number} longest
 */
export function shorten(name, longest) {
  const [letters, half] = [[...name], Math.floor(longest / 2)]
  return letters.length > longest ? `${letters.slice(0, half).join('')}…${letters.slice(1 - half).join('')}` : name
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`

/** @param {number} atMs */
export const timeOf = atMs => new Date(atMs).toLocaleTimeString([], { hourCycle: 'h23' })

/** @param {number} atMs */
export const dayOf = atMs => new Date(atMs).toLocaleDateString([], { dateStyle: 'medium' })

/** @param {number} atMs */
export const momentOf = atMs =>
  new Date(atMs).toLocaleString([], {
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  })

/** @param {TrailStep} step */
export function headline(step) {
  if (step.byPerson) return `You ${step.helper}`
  if (typeof step.args.label === 'string') return step.args.label
  const words = HELPERS[step.helper] ?? step.helper.replace(/[A-Z]/g, capital => ` ${capital.toLowerCase()}`)
  return words.charAt(0).toUpperCase() + words.slice(1)
}

/** The lines after an error's first are advice for the agent. @param {Outcome} [outcome] */
export const reasonOf = outcome => FAILURES[outcome?.code ?? ''] ?? outcome?.message?.split('\n')[0] ?? ''

/** An element is named by its words alone, if it has any. @param {TrailStep} step */
export function details(step) {
  const unsaid = ['label', 'target', 'timeout', 'nameOrId']
  const rest = Object.entries(step.args).filter(([name]) => !unsaid.includes(name))
  const words = rest.map(([name, value]) => (typeof value === 'string' ? value : `${name}: ${JSON.stringify(value)}`))
  const target = step.target?.replace(/^[a-z]+(?:[#.]\S+)? (?=")/, '') ?? step.args.target
  const text = [typeof target === 'object' ? JSON.stringify(target) : target, ...words].filter(Boolean).join(' · ')
  return text.length > LONGEST_DETAIL ? `${text.slice(0, LONGEST_DETAIL)}…` : text
}
