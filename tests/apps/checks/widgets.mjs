import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { forgetSaves, saves } from '../saves.mjs'

const COLUMNS = ['id', 'customer', 'country', 'status', 'amount']

const orders = app => JSON.parse(fs.readFileSync(path.join(app.data, 'rows.json'), 'utf8'))
const asText = order => COLUMNS.map(column => String(order[column]))

export default {
  'grid-read-all': {
    prepare() {},
    check({ app, output }) {
      const rows = JSON.parse(output).map(row => Object.values(row).map(String))
      assert.equal(rows.length, 2000)
      assert.deepEqual(rows, orders(app).map(asText))
    },
  },
  'grid-edit-row': {
    prepare({ app, round }) {
      forgetSaves(app)
      return { id: 1200 + ((round * 37) % 700), customer: `Åsa & Søn ${round}` }
    },
    check({ app, input }) {
      assert.deepEqual(saves(app), [{ ...orders(app)[input.id - 1], customer: input.customer }])
    },
  },
  'grid-filter-csv': {
    prepare: ({ round }) => ({ country: ['Kenya', 'Japan', 'Brazil'][round % 3] }),
    check({ app, input, output }) {
      const [, ...lines] = fs.readFileSync(output.trim(), 'utf8').trim().split(/\r?\n/)
      const expected = orders(app)
        .filter(order => order.country === input.country)
        .map(asText)
      assert.deepEqual(
        lines.map(line => line.replaceAll('"', '').split(',')),
        expected,
      )
    },
  },
  'editors-fill': {
    prepare({ app, round }) {
      forgetSaves(app)
      const method = number =>
        `def f${number}(x):\n    if x < ${round}:\n        return [x, "é"]\n\n    else:\n        pass`
      return { text: Array.from({ length: round % 2 ? 40 : 1 }, (_, number) => method(number)).join('\n') }
    },
    check: ({ app, input }) => assert.deepEqual(saves(app), [[input.text, input.text, input.text]]),
  },
  'cms-publish': {
    prepare({ app, round }) {
      forgetSaves(app)
      return { title: `Release ${round}`, text: `Version ${round} is out` }
    },
    check({ app, input }) {
      const body = `<p><strong>${input.text}</strong></p>`
      assert.deepEqual(saves(app), [{ title: input.title, section: 'eng', featured: 'on', body }])
    },
  },
}
