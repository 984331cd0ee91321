// jQuery UI, with Choices.js for the long list and the multi-select.
import 'choices.js/public/assets/styles/choices.css'
import 'jquery-ui/dist/themes/base/jquery-ui.css'
import Choices from 'choices.js'
import $ from 'jquery'
import { ACTIONS, CITIES, COLOURS, DEPOTS, PLANS, SHIPPING, expose, initial, isoDate, record, submit } from './app.js'

// jQuery UI looks for a global jQuery as it loads.
window.jQuery = $
await import('jquery-ui/dist/jquery-ui.js')

const options = labels => labels.map(label => `<option>${label}</option>`).join('')
const radio = way => `<label for="${way}">${way}</label><input type="radio" name="shipping" id="${way}" value="${way}">`

$('#app').addClass('ui-widget').css({ maxWidth: 480, margin: 24 }).html(`
  <form style="display: grid; gap: 16px; margin-bottom: 16px">
    <div><label for="quantity">Quantity</label> <input id="quantity"></div>
    <div>
      <label for="plan">Plan</label>
      <select id="plan"><option value="" disabled>Choose one</option>${options(PLANS)}</select>
    </div>
    <div>
      <label for="warehouse">Warehouse</label>
      <select id="warehouse"><option value="">Choose one</option>${options(DEPOTS)}</select>
    </div>
    <div><label for="colours">Colours</label><select id="colours" multiple>${options(COLOURS)}</select></div>
    <div><label for="city">City</label> <input id="city"></div>
    <div><label for="terms">Accept terms</label><input type="checkbox" id="terms"></div>
    <fieldset><legend>Shipping</legend>${SHIPPING.map(radio).join('')}</fieldset>
    <div><p>Volume</p><div id="volume"></div></div>
    <div><label for="start">Start date</label> <input type="text" id="start"></div>
    <button type="submit">Save profile</button>
  </form>
  <button id="delete">Delete draft</button>
  <div id="confirm" title="Delete this draft?"><p>This cannot be undone.</p></div>
  <button id="actions">Actions</button>
  <ul id="menu" style="position: absolute">${ACTIONS.map(action => `<li><div>${action}</div></li>`).join('')}</ul>`)

$('button').button()
$('#quantity').val(initial.number).spinner({ min: 1 })
$('#plan').val(initial.select).selectmenu()
new Choices('#warehouse', { shouldSort: false }).setChoiceByValue(initial.long)
new Choices('#colours', { removeItemButton: true }).setChoiceByValue(initial.multi)
$('#city').val(initial.autocomplete).autocomplete({ source: CITIES })
$('#terms').prop('checked', initial.checkbox).checkboxradio()
$('[name=shipping]').val([initial.radio]).checkboxradio()
$('#volume').slider({ value: initial.slider })
$('#start').datepicker().datepicker('setDate', $.datepicker.parseDate('yy-mm-dd', initial.date))

const values = () => ({
  number: $('#quantity').spinner('value'),
  select: $('#plan').val(),
  long: $('#warehouse').val(),
  multi: $('#colours').val(),
  autocomplete: $('#city').val(),
  checkbox: $('#terms').prop('checked'),
  radio: $('[name=shipping]:checked').val(),
  slider: $('#volume').slider('value'),
  date: isoDate($('#start').val()),
})
expose(values)
$('form').on('submit', event => {
  event.preventDefault()
  submit(values())
})

const dialog = $('#confirm').dialog({
  autoOpen: false,
  modal: true,
  buttons: {
    Delete() {
      record('deleted')
      dialog.dialog('close')
    },
    Cancel: () => dialog.dialog('close'),
  },
})
$('#delete').on('click', () => dialog.dialog('open'))

const menu = $('#menu')
  .hide()
  .menu({ select: (_, { item }) => record(item.text()) })
$('#actions').on('click', event => {
  menu.show().position({ my: 'left top', at: 'left bottom', of: event.currentTarget })
  $(document).one('click', () => menu.hide())
  return false
})
