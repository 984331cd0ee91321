import { allRows, firstColumn } from '../sqlite.mjs'

/** Gitea notes there, on a GET, that an issue was read. */
const CHANGED_BY_READING = /^INSERT INTO "(issue_user|notification)"/

export default {
  rows: async app => (await allRows(app, 'gitea.db')).filter(row => !CHANGED_BY_READING.test(row)),
  reading: ['Seed issue 17', 'urgent', 'v1.0', 'Initial commit'],
  readByPost: ['Previewed bold'],
  writes: {
    comment: async (app, text) =>
      (await firstColumn(app, 'gitea.db', 'select id from comment where content = ?', text)).length,
  },
}
