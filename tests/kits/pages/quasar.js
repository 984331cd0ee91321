import '@quasar/extras/material-icons/material-icons.css'
import 'quasar/dist/quasar.prod.css'
import {
  ClosePopup,
  Dialog,
  Notify,
  QBtn,
  QCheckbox,
  QDate,
  QFile,
  QForm,
  QIcon,
  QInput,
  QItem,
  QItemSection,
  QList,
  QMenu,
  QPopupProxy,
  QRadio,
  QSelect,
  QSlider,
  QTable,
  QToggle,
  Quasar,
} from 'quasar'
import { createApp, reactive, ref } from 'vue/dist/vue.esm-bundler.js'
import * as app from './app.js'

function setup() {
  const { select, long, autocomplete, date } = app.initial
  const form = reactive({
    ...app.initial,
    select: select || null,
    long: long || null,
    autocomplete: autocomplete || null,
    date: date.replaceAll('-', '/'),
    upload: null,
  })
  const values = () => ({
    ...form,
    date: form.date?.replaceAll('/', '-'),
    upload: form.upload ? [form.upload.name] : [],
  })
  app.expose(values)
  const cities = ref(app.CITIES)
  return {
    app,
    form,
    values,
    cities,
    columns: app.COLUMNS.map(name => ({ name, label: name, field: name })),
    filterCities: (text, update) => update(() => (cities.value = app.citiesLike(text))),
    confirm() {
      const question = { title: 'Delete this draft?', message: 'This cannot be undone.', ok: 'Delete', cancel: true }
      Dialog.create(question).onOk(() => app.record('deleted'))
    },
    invite() {
      app.record('invited')
      Notify.create('Invite sent')
    },
  }
}

const template = `
  <div class="q-pa-md q-gutter-md" style="max-width: 640px">
    <q-form class="q-gutter-md" @submit="app.submit(values())">
      <q-input v-model="form.text" label="Full name" />
      <q-input v-model.number="form.number" type="number" label="Quantity" />
      <q-select v-model="form.select" :options="app.PLANS" label="Plan" />
      <q-select v-model="form.long" :options="app.DEPOTS" label="Warehouse" />
      <q-select v-model="form.multi" :options="app.COLOURS" multiple label="Colours" />
      <q-select v-model="form.autocomplete" :options="cities" use-input hide-selected fill-input label="City"
        input-debounce="0" @filter="filterCities" />
      <q-checkbox v-model="form.checkbox" label="Accept terms" />
      <q-toggle v-model="form.switch" label="Newsletter" />
      <div>Shipping</div>
      <div><q-radio v-for="way in app.SHIPPING" v-model="form.radio" :val="way" :label="way" /></div>
      <div>
        <div>Volume</div>
        <q-slider v-model="form.slider" :min="0" :max="100" />
      </div>
      <q-input v-model="form.date" mask="date" label="Start date">
        <template v-slot:append>
          <q-icon name="event" class="cursor-pointer">
            <q-popup-proxy cover transition-show="scale" transition-hide="scale">
              <q-date v-model="form.date">
                <div class="row items-center justify-end"><q-btn v-close-popup label="Close" color="primary" flat /></div>
              </q-date>
            </q-popup-proxy>
          </q-icon>
        </template>
      </q-input>
      <q-file v-model="form.upload" label="Attach file" />
      <q-btn label="Save profile" type="submit" color="primary" />
    </q-form>
    <q-btn label="Delete draft" @click="confirm" />
    <q-btn label="Actions">
      <q-menu>
        <q-list>
          <q-item v-for="action in app.ACTIONS" clickable v-close-popup @click="app.record(action)">
            <q-item-section>{{ action }}</q-item-section>
          </q-item>
        </q-list>
      </q-menu>
    </q-btn>
    <q-btn label="Send invite" @click="invite" />
    <q-table title="Orders" :rows="app.ORDERS" :columns="columns" row-key="Order" style="height: 400px"
      virtual-scroll :pagination="{ rowsPerPage: 0 }" :rows-per-page-options="[0]" />
  </div>`

createApp({ setup, template })
  .use(Quasar, {
    components: {
      QBtn,
      QCheckbox,
      QDate,
      QFile,
      QForm,
      QIcon,
      QInput,
      QItem,
      QItemSection,
      QList,
      QMenu,
      QPopupProxy,
      QRadio,
      QSelect,
      QSlider,
      QTable,
      QToggle,
    },
    directives: { ClosePopup },
    plugins: { Dialog, Notify },
  })
  .mount('#app')
