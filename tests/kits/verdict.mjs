// Judges what a script did against what the application holds.
import { isDeepStrictEqual } from 'node:util'
import { EMPTY, EVENTS, FILLED, LABELS, ORDERS } from './expected.js'

/** The verdicts, with their marks in the table. */
export const VERDICTS = {
  ok: 'pass',
  loud: 'threw, and the state is unchanged',
  late: 'threw after it worked',
  dirty: 'threw, and left a wrong state',
  popup: 'left a popup open',
  WRONG: 'silent wrong result',
}

/** The application's state once these steps have worked. */
export function stateAfter(steps) {
  const state = { values: { ...EMPTY }, events: [], submitted: null }
  for (const step of steps) {
    if (step in FILLED) state.values[step] = FILLED[step]
    if (step in EVENTS) state.events.push(EVENTS[step])
    if (step === 'submit') state.submitted = { ...state.values }
  }
  return state
}

function differences(actual, wanted) {
  const flat = ({ values, ...rest }) => ({ ...values, ...rest })
  const [have, want] = [flat(actual), flat(wanted)]
  const wrong = Object.keys(want).filter(key => !isDeepStrictEqual(have[key], want[key]))
  // A wrong field explains a wrong submission.
  const causes = wrong.length > 1 && have.submitted ? wrong.filter(key => key !== 'submitted') : wrong
  const brief = (key, value) => (key === 'submitted' && value && !have[key] ? 'the form' : JSON.stringify(value))
  return causes.map(key => `${key} is ${brief(key, have[key])}, not ${brief(key, want[key])}`).join('; ')
}

function tableFault(rows) {
  const asText = row => Object.fromEntries(Object.entries(row).map(([column, cell]) => [column, String(cell)]))
  if (rows.length !== ORDERS.length) return `${rows.length} rows of ${ORDERS.length}, first ${JSON.stringify(rows[0])}`
  const wrong = rows.findIndex((row, index) => !isDeepStrictEqual(asText(row), asText(ORDERS[index])))
  return wrong < 0 ? '' : `row ${wrong + 1} is ${JSON.stringify(rows[wrong])}`
}

/** Judges the outcome that script.js printed for these steps. */
export function judge(steps, { results, failure, state, popupOpen }) {
  if (!failure) {
    const fault = differences(state, stateAfter(steps)) || (results.table ? tableFault(results.table) : '')
    if (fault) return { verdict: 'WRONG', detail: fault }
    return popupOpen ? { verdict: 'popup', detail: 'the state is right' } : { verdict: 'ok' }
  }

  const done = steps.slice(0, steps.indexOf(failure.step))
  const error = `${steps.length > 1 ? `at ${failure.step}: ` : ''}${failure.message}`
  const detail = popupOpen ? `(popup open) ${error}` : error
  const changed = differences(state, stateAfter(done))
  if (!changed) return { verdict: 'loud', detail }
  if (!differences(state, stateAfter([...done, failure.step]))) return { verdict: 'late', detail }
  const earlierFieldIsWrong = done.some(step => !isDeepStrictEqual(state.values[step], FILLED[step]))
  return { verdict: earlierFieldIsWrong ? 'WRONG' : 'dirty', detail: `${changed}. ${detail}` }
}

const depthOf = line => line.search(/\S/)
const isControl = line => line.includes('[ref=')
const hasWords = (line, words) => new RegExp(`(?<!\\w)${words}(?!\\w)`, 'i').test(line)

/** A control's line without its ref, locator and list of options, which can hold a value that is not chosen. */
const ownPart = line => line.split('[ref=')[0]

/**
 * The controls that a reader would take for the field with this label: those that carry the label, those inside a group
 * that does, and those that follow it as plain text, up to the next field.
 */
function controlsOf(lines, label) {
  const otherLabels = [...Object.values(LABELS), 'Shipping', 'Save profile'].filter(other => other !== label)
  const endsField = line => otherLabels.some(other => hasWords(ownPart(line), other))
  return lines.flatMap((line, index) => {
    if (!hasWords(ownPart(line), label)) return []
    const rest = lines.slice(index + 1)
    const end = rest.findIndex(next => endsField(next) || (isControl(line) && depthOf(next) <= depthOf(line)))
    return [line, ...rest.slice(0, end < 0 ? rest.length : end)].filter(isControl).map(ownPart)
  })
}

function showsValue(name, controls, lines) {
  const value = FILLED[name]
  const text = controls.join('\n')
  if (['checkbox', 'switch', 'radio'].includes(name)) return /\b(checked|pressed)\b/.test(text)
  // Tags and file names stand beside their control.
  const isShown = item => lines.some(line => hasWords(ownPart(line), item))
  if (Array.isArray(value)) return value.every(isShown) && !EMPTY[name].some(isShown)
  if (name === 'date') return ['2031', '(0?3|Mar|March)', '0?7'].every(part => hasWords(text, part))
  return hasWords(text, value)
}

/** Judges a snapshot of a form in which these fields hold their `FILLED` values. */
export function judgeSnapshot(snapshot, fields) {
  const lines = snapshot.split('\n').slice(1)
  const faults = fields.flatMap(name => {
    const controls = controlsOf(lines, LABELS[name])
    if (!controls.length) return `${name} has no control`
    return showsValue(name, controls, lines) ? [] : `${name} lacks its value: ${controls[0].trim()}`
  })
  return faults.length ? { verdict: 'WRONG', detail: faults.join('; ') } : { verdict: 'ok' }
}
