import fs from 'node:fs'
import path from 'node:path'
import { query } from '../wordpress-data.mjs'

/** On a GET, WordPress makes an empty draft for its editor, locks a post that is opened, and fills caches. */
const CHANGED_BY_READING =
  /\tauto-draft\t|\t_edit_lock\t|\t_(site_)?transient_|\twp_dashboard_quick_press_last_post_id\t/

const lines = text => text.split('\n').filter(Boolean)

export default {
  prepare(app, text) {
    query(app, `update wp_options set option_value = '${app.data}/uploads' where option_name = 'upload_path'`)
    // Another job deletes all posts.
    query(
      app,
      `insert ignore into wp_posts (ID, post_author, post_title, post_name, post_date, post_date_gmt)
       values (1, 1, 'Hello world!', 'hello-world', '2020-01-01', '2020-01-01')`,
    )
    const file = path.join(app.data, `${text}.txt`)
    fs.writeFileSync(file, text)
    return { file }
  },
  rows: app =>
    lines(query(app, 'show tables'))
      .flatMap(table => lines(query(app, `select '${table}', ${table}.* from ${table}`, { raw: false })))
      .filter(row => !CHANGED_BY_READING.test(row)),
  reading: ['Hello world!', 'A WordPress Commenter', 'admin@example.test', 'bike messenger'],
  writes: {
    upload: (app, text) =>
      Number(query(app, `select count(*) from wp_posts where post_type = 'attachment' and post_title = '${text}'`)),
  },
}
