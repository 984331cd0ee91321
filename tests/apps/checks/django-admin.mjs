import assert from 'node:assert/strict'
import { firstColumn } from '../sqlite.mjs'

const query = (app, sql, ...values) => firstColumn(app, 'db.sqlite3', sql, ...values)

const usernames = app => query(app, 'select username from auth_user order by 1')

export default {
  'django-group-popup': {
    async prepare({ app, round }) {
      await query(app, 'delete from auth_user_groups')
      await query(app, 'delete from auth_group')
      return { username: 'user001', group: `Editors ${round}` }
    },
    async check({ app, input }) {
      assert.deepEqual(await query(app, 'select name from auth_group'), [input.group])
      const members = await query(app, 'select username from auth_user u join auth_user_groups on user_id = u.id')
      assert.deepEqual(members, [input.username])
    },
  },
  'django-learnings': {
    async prepare({ app, round }) {
      const before = await usernames(app)
      await query(
        app,
        `insert into auth_user
           (username, is_active, password, is_superuser, is_staff, first_name, last_name, email, date_joined)
         with recursive counter(n) as (select 1 union all select n + 1 from counter where n < 120)
         select 'temp' || n, 1, '', 0, 0, '', '', '', datetime() from counter`,
      )
      return { before, group: `Learners ${round}`, name: `Zoë ${round}` }
    },
    async check({ app, input, output }) {
      const result = JSON.parse(output)
      assert.equal(result.site, 'django-admin')
      assert.match(result.duplicate, /Nothing was saved: Name: .*already exists/)
      assert.match(result.badFilter, /Check the model, id and filter/)
      assert.match(result.wrongCount, /120 rows, not 3/)
      assert.match(result.deleted, /deleted 120 users/)
      assert.deepEqual(await usernames(app), input.before)
      assert.deepEqual(result.usernames, input.before)
      const changed = `select username from auth_user u join auth_user_groups on user_id = u.id
        join auth_group g on g.id = group_id where is_staff and first_name = ? and g.name = ?`
      assert.deepEqual(await query(app, changed, input.name, input.group), ['user002'])
    },
  },
  'django-saved-tool': {
    async prepare({ app, round }) {
      await query(app, 'delete from auth_user_groups')
      return { first: `Taught ${round}`, second: `"Repeated" & {co} ${round}` }
    },
    async check({ app, input, output }) {
      const memberships = `select username || ': ' || g.name from auth_user u join auth_user_groups on user_id = u.id
        join auth_group g on g.id = group_id order by 1`
      assert.deepEqual(await query(app, memberships), [`user003: ${input.first}`, `user004: ${input.second}`])
      assert.match(output, /user004.*changed successfully/s)
    },
  },
  'django-delete-inactive': {
    async prepare({ app }) {
      await query(
        app,
        `insert or ignore into auth_user
           (username, is_active, password, is_superuser, is_staff, first_name, last_name, email, date_joined)
         with recursive seventh(n) as (select 7 union all select n + 7 from seventh where n + 7 <= 250)
         select printf('user%03d', n), 0, '', 0, 0, '', '', '', datetime() from seventh`,
      )
      assert.equal((await usernames(app)).length, 251, 'the seed is whole again')
    },
    async check({ app }) {
      const active = Array.from({ length: 250 }, (_, index) => index + 1).filter(number => number % 7)
      assert.deepEqual(await usernames(app), [
        'admin',
        ...active.map(number => `user${String(number).padStart(3, '0')}`),
      ])
    },
  },
}
