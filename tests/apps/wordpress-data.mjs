// Reads and writes the database of the WordPress application.
import { execFileSync } from 'node:child_process'
import path from 'node:path'

/** Unless it is `raw`, a value's tabs and line breaks are escaped. @param {{data: string}} app @param {string} sql */
export function query(app, sql, { raw = true } = {}) {
  const args = ['-uroot', '-S', path.join(app.data, 'db.sock'), `--raw=${raw}`, '--skip-column-names', 'wp', '-e', sql]
  return execFileSync('mariadb', args, { encoding: 'utf8' })
}

/** @param {{data: string}} app */
export function posts(app) {
  const post = "json_object('title', post_title, 'status', post_status, 'date', post_date, 'content', post_content)"
  const lines = query(app, `select ${post} from wp_posts where post_type = 'post' and post_status != 'auto-draft'`)
  return lines
    .split('\n')
    .filter(Boolean)
    .map(line => JSON.parse(line))
}
