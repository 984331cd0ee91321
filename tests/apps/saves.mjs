// What an application has appended to saved.jsonl in its data folder.
import fs from 'node:fs'
import path from 'node:path'

/** @param {{data: string}} app */
const savesFile = app => path.join(app.data, 'saved.jsonl')
/** @param {{data: string}} app */
export const forgetSaves = app => fs.writeFileSync(savesFile(app), '')
/** @param {{data: string}} app */
export const saves = app =>
  fs
    .readFileSync(savesFile(app), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map(line => JSON.parse(line))
