// The trail, in words.

import { byId, textElement } from './dom.js'

/** @typedef {import('./connection.js').TrailStep} TrailStep */

const LONGEST_DETAIL = 160

/** @param {TrailStep} step */
export function headline(step) {
  if (step.byPerson) return `You ${step.helper}`
  return typeof step.args.label === 'string' ? step.args.label : step.helper
}

/** @param {TrailStep} step */
function details(step) {
  const { label, target, ...rest } = step.args
  delete rest.timeout
  const values = [step.target ?? target, ...Object.values(rest)].filter(value => value !== undefined)
  const words = values.map(value => (typeof value === 'string' ? value : JSON.stringify(value)))
  const text = [...(label ? [step.helper] : []), ...words].join(' · ')
  return text.length > LONGEST_DETAIL ? `${text.slice(0, LONGEST_DETAIL)}…` : text
}

/** @param {TrailStep} step */
function row(step) {
  const { state, message } = step.outcome
  const item = document.createElement('li')
  item.className = step.byPerson ? 'person' : state
  const time = textElement('time', new Date(step.atMs).toLocaleTimeString([], { hourCycle: 'h23' }))
  if (state !== 'running') time.title = `Took ${step.tookMs} ms`
  const ending = { running: 'Running…', done: '', failed: `Failed: ${message}`, cancelled: 'Cancelled' }[state]
  const lines = [details(step), ending].filter(Boolean).map(line => textElement('p', line))
  item.append(textElement('b', headline(step)), time, ...lines)
  return item
}

let shown = ''

/** @param {TrailStep[]} steps */
export function showSteps(steps) {
  const state = JSON.stringify(steps)
  if (state !== shown) byId('steps').replaceChildren(...steps.toReversed().map(row))
  shown = state
}
