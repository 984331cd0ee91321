// What the pages start with, and what the script must leave in them. The pages and the runner both read this.

export const EMPTY = {
  text: '',
  number: 1,
  select: '',
  long: '',
  multi: ['Red'],
  autocomplete: '',
  checkbox: false,
  switch: false,
  radio: 'Standard',
  slider: 20,
  date: '',
  upload: [],
}

export const FILLED = {
  text: 'Ada Lovelace',
  number: 12,
  select: 'Pro',
  long: 'Depot 217',
  multi: ['Blue', 'Green'],
  autocomplete: 'York',
  checkbox: true,
  switch: true,
  radio: 'Express',
  slider: 65,
  date: '2031-03-07',
  upload: ['quote.txt'],
}

/** The words that a person sees at each field, in the form's order. */
export const LABELS = {
  text: 'Full name',
  number: 'Quantity',
  select: 'Plan',
  long: 'Warehouse',
  multi: 'Colours',
  autocomplete: 'City',
  checkbox: 'Accept terms',
  switch: 'Newsletter',
  radio: 'Express',
  slider: 'Volume',
  date: 'Start date',
  upload: 'Attach file',
}

/** What the application records for the widgets that are not fields. */
export const EVENTS = { dialog: 'deleted', menu: 'Archive', toast: 'invited' }

export const ORDERS = Array.from({ length: 60 }, (_, index) => ({
  Order: `A-${101 + index}`,
  Customer: `Customer ${((index + 1) * 37) % 211}`,
  Amount: ((index + 1) * 7919) % 1000,
}))
