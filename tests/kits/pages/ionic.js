import '@ionic/core/css/ionic.bundle.css'
import { initialize } from '@ionic/core/components'
import * as actionSheet from '@ionic/core/components/ion-action-sheet.js'
import * as alert from '@ionic/core/components/ion-alert.js'
import * as app from '@ionic/core/components/ion-app.js'
import * as button from '@ionic/core/components/ion-button.js'
import * as checkbox from '@ionic/core/components/ion-checkbox.js'
import * as content from '@ionic/core/components/ion-content.js'
import * as datetimeButton from '@ionic/core/components/ion-datetime-button.js'
import * as datetime from '@ionic/core/components/ion-datetime.js'
import * as input from '@ionic/core/components/ion-input.js'
import * as item from '@ionic/core/components/ion-item.js'
import * as label from '@ionic/core/components/ion-label.js'
import * as listHeader from '@ionic/core/components/ion-list-header.js'
import * as list from '@ionic/core/components/ion-list.js'
import * as modal from '@ionic/core/components/ion-modal.js'
import * as radioGroup from '@ionic/core/components/ion-radio-group.js'
import * as radio from '@ionic/core/components/ion-radio.js'
import * as range from '@ionic/core/components/ion-range.js'
import * as selectOption from '@ionic/core/components/ion-select-option.js'
import * as select from '@ionic/core/components/ion-select.js'
import * as toast from '@ionic/core/components/ion-toast.js'
import * as toggle from '@ionic/core/components/ion-toggle.js'
import { ACTIONS, COLOURS, DEPOTS, PLANS, SHIPPING, expose, initial, numberIn, record, submit } from './app.js'

const COMPONENTS = [
  actionSheet,
  alert,
  app,
  button,
  checkbox,
  content,
  datetimeButton,
  datetime,
  input,
  item,
  label,
  listHeader,
  list,
  modal,
  radioGroup,
  radio,
  range,
  selectOption,
  select,
  toast,
  toggle,
]

initialize()
for (const component of COMPONENTS) component.defineCustomElement()

const options = labels =>
  labels.map(label => `<ion-select-option value="${label}">${label}</ion-select-option>`).join('')

document.getElementById('app').innerHTML = `
  <ion-app><ion-content class="ion-padding">
    <form><ion-list>
      <ion-item><ion-input name="text" label="Full name" label-placement="floating"></ion-input></ion-item>
      <ion-item><ion-input name="number" label="Quantity" type="number"></ion-input></ion-item>
      <ion-item><ion-select name="select" label="Plan" placeholder="Choose one">${options(PLANS)}</ion-select></ion-item>
      <ion-item><ion-select name="long" label="Warehouse" interface="popover">${options(DEPOTS)}</ion-select></ion-item>
      <ion-item><ion-select name="multi" label="Colours" multiple="true">${options(COLOURS)}</ion-select></ion-item>
      <ion-item><ion-checkbox name="checkbox">Accept terms</ion-checkbox></ion-item>
      <ion-item><ion-toggle name="switch">Newsletter</ion-toggle></ion-item>
      <ion-radio-group name="radio">
        <ion-list-header><ion-label>Shipping</ion-label></ion-list-header>
        ${SHIPPING.map(way => `<ion-item><ion-radio value="${way}">${way}</ion-radio></ion-item>`).join('')}
      </ion-radio-group>
      <ion-item><ion-range name="slider" label="Volume"></ion-range></ion-item>
      <ion-item>
        <ion-label>Start date</ion-label>
        <ion-datetime-button slot="end" datetime="start"></ion-datetime-button>
      </ion-item>
      <ion-modal>
        <ion-datetime id="start" name="date" presentation="date" max="2040-12-31"></ion-datetime>
      </ion-modal>
    </ion-list><ion-button type="submit">Save profile</ion-button></form>
    <ion-button id="delete">Delete draft</ion-button>
    <ion-alert trigger="delete" header="Delete this draft?" message="This cannot be undone."></ion-alert>
    <ion-button id="actions">Actions</ion-button>
    <ion-action-sheet trigger="actions"></ion-action-sheet>
    <ion-button id="invite">Send invite</ion-button>
    <ion-toast trigger="invite" message="Invite sent" duration="5000"></ion-toast>
  </ion-content></ion-app>`

const values = { ...initial }
for (const [name, value] of Object.entries(initial)) {
  const field = document.querySelector(`[name=${name}]`)
  if (!field) continue
  const property = typeof value === 'boolean' ? 'checked' : 'value'
  if (value !== '') field[property] = value
  field.addEventListener(field.localName === 'ion-input' ? 'ionInput' : 'ionChange', event => {
    if (event.target === field) values[name] = field[property]
  })
}
const read = () => ({ ...values, number: numberIn(values.number), date: values.date?.slice(0, 10) })
expose(read)

document.querySelector('form').addEventListener('submit', event => {
  event.preventDefault()
  submit(read())
})
document.querySelector('ion-alert').buttons = [
  { text: 'Cancel', role: 'cancel' },
  { text: 'Delete', role: 'confirm', handler: () => record('deleted') },
]
document.querySelector('ion-action-sheet').buttons = ACTIONS.map(text => ({ text, handler: () => record(text) }))
document.getElementById('invite').addEventListener('click', () => record('invited'))
