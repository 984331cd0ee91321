import { allRows, firstColumn } from '../sqlite.mjs'

const LOGGED_SAVES = `select log.id from django_admin_log log join auth_user u on u.id = log.object_id
  where u.first_name = ? and log.id > ?`

export default {
  needsNoRules: true,
  async prepare(app) {
    const [lastLogged] = await firstColumn(app, 'db.sqlite3', 'select ifnull(max(id), 0) from django_admin_log')
    return { lastLogged }
  },
  // A job that is refused leaves the users that it was meant to delete.
  tidy: app => firstColumn(app, 'db.sqlite3', "delete from auth_user where username like 'temp%'"),
  rows: app => allRows(app, 'db.sqlite3'),
  reading: ['user150@example.test', 'user041@example.test', 'Change history'],
  writes: {
    // The admin logs every save, also one that changes no field.
    save: async (app, text, { lastLogged }) =>
      (await firstColumn(app, 'db.sqlite3', LOGGED_SAVES, text, lastLogged)).length,
  },
}
