// The application that every page builds with its own kit: the data, and the state that the matrix reads.
import { EMPTY, FILLED } from '../expected.js'

export { ORDERS } from '../expected.js'
export const PLANS = ['Basic', 'Pro Max', 'Pro']
export const DEPOTS = Array.from({ length: 300 }, (_, index) => `Depot ${index + 1}`)
export const COLOURS = ['Red', 'Green', 'Blue', 'Yellow']
export const CITIES = ['Kyoto', 'Nairobi', 'New York', 'Paris', 'Parma', 'York', 'Yorktown']
export const SHIPPING = ['Standard', 'Express', 'Pickup']
export const ACTIONS = ['Duplicate', 'Archive', 'Share']
export const COLUMNS = ['Order', 'Customer', 'Amount']

/** The form's first values. With `?filled` the page opens as it does for a saved record. */
export const initial = structuredClone(location.search === '?filled' ? { ...FILLED, upload: [] } : EMPTY)

export const asOption = label => ({ label, value: label })
export const citiesLike = text => CITIES.filter(city => city.toLowerCase().includes(text.toLowerCase()))
export const fileNames = files => Array.from(files ?? [], file => file.name)

/** The number in a text field's value. */
export const numberIn = text => (text === '' ? null : Number(text))

/** The ISO date for a field's text in month/day/year order. */
export function isoDate(text) {
  const [, month, day, year] = text.match(/^(\d\d?)\/(\d\d?)\/(\d{4})$/) ?? []
  return year ? `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}` : text && `unreadable: ${text}`
}

const events = []
let submitted = null

/** Notes something that the application did, such as `deleted`. */
export const record = event => void events.push(event)

/** Kits differ in how they say "nothing", and in the order of several choices. */
function normalized(values) {
  const all = Object.fromEntries(Object.keys(EMPTY).map(name => [name, values[name] ?? EMPTY[name]]))
  // A field that had a value and lost it must not read as unchanged.
  for (const name of ['number', 'multi', 'radio', 'slider']) if (name in values) all[name] = values[name] ?? null
  return { ...all, multi: all.multi && [...all.multi].sort() }
}

export function submit(values) {
  submitted = normalized(values)
}

/** Makes `appState()` give what the application holds now. Try it in the console. */
export function expose(readValues) {
  window.appState = () => ({ values: normalized(readValues()), events, submitted })
}
