import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { forgetSaves, saves } from '../saves.mjs'

const QUOTE = 'Two nights, 240 euros.'

export default {
  'streamlit-form': {
    prepare({ app, round, scratch }) {
      forgetSaves(app)
      const file = path.join(scratch, 'quote.txt')
      fs.writeFileSync(file, QUOTE)
      const team = `Unit ${150 + (round % 50)}`
      return {
        name: `Åsa Lind ${round}`,
        team,
        budget: 2300 + (round % 20) * 50,
        notes: 'Window seat.\nNo fish.',
        file,
      }
    },
    check({ app, input: { name, team, budget, notes } }) {
      const fixed = {
        countries: ['Japan', 'Kenya'],
        travellers: 4,
        start: '2031-03-07',
        departure: '14:30:00',
        cabin: 'Business',
        visa: true,
        urgent: true,
        priority: 'High',
        quote: QUOTE,
      }
      assert.deepEqual(saves(app), [{ name, team, budget, notes, ...fixed }])
    },
  },
}
