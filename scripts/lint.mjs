// Lints all our JavaScript. A browser tool is a bare anonymous function, which no parser takes as a whole file,
// so each is linted as a copy that exports it.
import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'

const COPIES = 'target/lint'
const SOURCES = ['*.js', '*.jsx', '*.[cm]js']

const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard', ...SOURCES])
const files = listed
  .toString()
  .split('\0')
  .filter(file => fs.existsSync(file))

/** @param {string} tool */
function exportedCopy(tool) {
  const copy = path.join(COPIES, tool)
  fs.mkdirSync(path.dirname(copy), { recursive: true })
  fs.writeFileSync(copy, `export default ${fs.readFileSync(tool, 'utf8')}`)
  return copy
}

const inputs = files.map(file => (file.includes('/browser-tools/') ? exportedCopy(file) : file))
const oxlint = ['node_modules/oxlint/bin/oxlint', '--deny-warnings', '--no-ignore', ...inputs]
process.exitCode = spawnSync(process.execPath, oxlint, { stdio: 'inherit' }).status ?? 1
