import naive, { useDialog, useMessage } from 'naive-ui'
import { createApp, reactive } from 'vue/dist/vue.esm-bundler.js'
import * as app from './app.js'

function setup() {
  const { select, long, date } = app.initial
  const form = reactive({ ...app.initial, select: select || null, long: long || null, date: date || null })
  const values = () => ({ ...form, upload: app.fileNames(form.upload) })
  app.expose(values)
  const dialog = useDialog()
  const message = useMessage()
  return {
    app,
    form,
    values,
    actions: app.ACTIONS.map(key => ({ key, label: key })),
    columns: app.COLUMNS.map(key => ({ key, title: key })),
    confirm() {
      dialog.warning({
        title: 'Delete this draft?',
        content: 'This cannot be undone.',
        positiveText: 'Delete',
        negativeText: 'Cancel',
        onPositiveClick: () => app.record('deleted'),
      })
    },
    invite() {
      app.record('invited')
      message.success('Invite sent')
    },
  }
}

const template = `
  <div style="max-width: 640px; padding: 24px">
    <n-form :model="form">
      <n-form-item label="Full name" path="text"><n-input v-model:value="form.text" /></n-form-item>
      <n-form-item label="Quantity" path="number"><n-input-number v-model:value="form.number" /></n-form-item>
      <n-form-item label="Plan" path="select">
        <n-select v-model:value="form.select" :options="app.PLANS.map(app.asOption)" />
      </n-form-item>
      <n-form-item label="Warehouse" path="long">
        <n-select v-model:value="form.long" :options="app.DEPOTS.map(app.asOption)" />
      </n-form-item>
      <n-form-item label="Colours" path="multi">
        <n-select v-model:value="form.multi" multiple :options="app.COLOURS.map(app.asOption)" />
      </n-form-item>
      <n-form-item label="City" path="autocomplete">
        <n-auto-complete v-model:value="form.autocomplete" :options="app.citiesLike(form.autocomplete ?? '')" />
      </n-form-item>
      <n-form-item :show-label="false" path="checkbox">
        <n-checkbox v-model:checked="form.checkbox">Accept terms</n-checkbox>
      </n-form-item>
      <n-form-item label="Newsletter" path="switch"><n-switch v-model:value="form.switch" /></n-form-item>
      <n-form-item label="Shipping" path="radio">
        <n-radio-group v-model:value="form.radio" name="shipping">
          <n-radio v-for="way in app.SHIPPING" :key="way" :value="way">{{ way }}</n-radio>
        </n-radio-group>
      </n-form-item>
      <n-form-item label="Volume" path="slider"><n-slider v-model:value="form.slider" /></n-form-item>
      <n-form-item label="Start date" path="date">
        <n-date-picker v-model:formatted-value="form.date" value-format="yyyy-MM-dd" type="date" />
      </n-form-item>
      <n-form-item label="Quote" path="upload">
        <n-upload v-model:file-list="form.upload" :default-upload="false"><n-button>Attach file</n-button></n-upload>
      </n-form-item>
      <n-form-item><n-button type="primary" @click="app.submit(values())">Save profile</n-button></n-form-item>
    </n-form>
    <n-space>
      <n-button @click="confirm">Delete draft</n-button>
      <n-dropdown trigger="click" :options="actions" @select="app.record($event)"><n-button>Actions</n-button></n-dropdown>
      <n-button @click="invite">Send invite</n-button>
    </n-space>
    <n-h2>Orders</n-h2>
    <n-data-table :columns="columns" :data="app.ORDERS" :row-key="order => order.Order" :max-height="300" virtual-scroll />
  </div>`

createApp({
  components: { Profile: { setup, template } },
  template: '<n-message-provider><n-dialog-provider><Profile /></n-dialog-provider></n-message-provider>',
})
  .use(naive)
  .mount('#app')
