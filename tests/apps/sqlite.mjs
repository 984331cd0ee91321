// Reads and writes an application's SQLite file, through Python, since Node.js 20 has no module for it.
import path from 'node:path'
import { execute } from '../../scripts/lib/execute.mjs'

async function evaluate(app, file, expression, values = []) {
  const program = `import json, sqlite3, sys
with sqlite3.connect(sys.argv[1]) as db: print(json.dumps(${expression}))`
  return JSON.parse((await execute('python3', ['-c', program, path.join(app.data, file), ...values])).output)
}

/** The first column of each row. */
export const firstColumn = (app, file, sql, ...values) =>
  evaluate(app, file, '[row[0] for row in db.execute(sys.argv[2], sys.argv[3:])]', [sql, ...values])

/** Every row of every table, as SQL. */
export const allRows = (app, file) => evaluate(app, file, '[line for line in db.iterdump() if line[:6] == "INSERT"]')
