import { createElement, useState } from 'react'
import { createRoot } from 'react-dom/client'
import { expose, initial, submit } from './app.js'

export const mount = App => createRoot(document.getElementById('app')).render(createElement(App))

/** The form's values as React state. `plain` turns a kit's own types, such as its dates, into those of `EMPTY`. */
export function useForm(ownInitial = {}, plain = () => ({})) {
  const [values, setValues] = useState({ ...initial, ...ownInitial })
  const read = () => ({ ...values, ...plain(values) })
  expose(read)
  return {
    values,
    set: (name, value) => setValues(old => ({ ...old, [name]: value })),
    onSubmit(event) {
      event.preventDefault()
      submit(read())
    },
  }
}
