// Checks the Rust dependencies: their licences and sources, that each is used, and that some are built only once.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'

const CRATES_IO = 'registry+https://github.com/rust-lang/crates.io-index'

/** Licences that let us ship one MIT binary. MPL-2.0 binds only changes to the crate's own files. */
const LICENCES = new Set([
  '0BSD',
  'Apache-2.0',
  'BSD-2-Clause',
  'BSD-3-Clause',
  'CDLA-Permissive-2.0',
  'ISC',
  'MIT',
  'MIT-0',
  'MPL-2.0',
  'Unicode-3.0',
  'Zlib',
])

/** The lock may hold one package for each of these jobs. */
const ONE_FOR_EACH_JOB = {
  'HTTP client': ['reqwest', 'ureq', 'curl', 'isahc'],
  'TLS library': ['rustls', 'native-tls', 'openssl'],
  'WebSocket library': ['tungstenite'],
  'JavaScript engine': ['rquickjs-sys'],
}

/**
 * @typedef {object} Package
 * @property {string} name
 * @property {string} version
 * @property {string | null} license
 * @property {string | null} source Null for a package in a folder.
 * @property {string} id
 * @property {{name: string, rename: string | null}[]} dependencies
 * @property {{src_path: string}[]} targets
 */

/** Whether an SPDX expression, such as `(MIT OR Apache-2.0) AND Zlib`, can be met with allowed licences. @param {string} expression @returns {boolean} */
function isAllowed(expression) {
  const innermost = /\(([^()]*)\)/
  if (innermost.test(expression))
    return isAllowed(expression.replace(innermost, (_, group) => (isAllowed(group) ? 'MIT' : 'refused')))
  // Older crates write a slash for OR.
  return expression.split(/ OR |\//).some(choice => choice.split(' AND ').every(name => LICENCES.has(name.trim())))
}

/** @param {Package} dependency */
function* problemsOfDependency({ name, version, license, source }) {
  if (!isAllowed(license ?? '')) yield `${name} has a licence that is not allowed: ${license}`
  if (source !== CRATES_IO) yield `${name} does not come from crates.io`
  if (/^[\d.]+-/.test(version)) yield `${name} ${version} is a pre-release`
}

/** @param {Package} member */
function* unusedIn({ name, dependencies, targets }) {
  const code = [...new Set(targets.flatMap(target => sourcesOf(target.src_path)))]
    .map(file => fs.readFileSync(file, 'utf8').replace(/^\s*\/\/(?![/!]).*/gm, ''))
    .join('\n')
  for (const dependency of dependencies) {
    const crate = (dependency.rename ?? dependency.name).replaceAll('-', '_')
    const use = new RegExp(String.raw`(?<!\w|\w::)${crate}::|\b(use|extern crate) ${crate}\b`)
    if (!use.test(code)) yield `${name} does not use ${dependency.name}`
  }
}

/** A target's root file, and the Rust files that may be its modules. @param {string} root */
function sourcesOf(root) {
  if (path.basename(root) === 'build.rs') return [root]
  const folder = path.dirname(root)
  const files = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })
  return files.filter(file => file.endsWith('.rs')).map(file => path.join(folder, file))
}

/** @param {{packages: Package[], workspace_members: string[], workspace_root: string}} metadata */
function* problemsOf({ packages, workspace_members, workspace_root }) {
  const members = packages.filter(each => workspace_members.includes(each.id))
  for (const each of packages) yield* members.includes(each) ? unusedIn(each) : problemsOfDependency(each)

  const used = new Set(members.flatMap(member => member.dependencies.map(each => each.rename ?? each.name)))
  const manifest = fs.readFileSync(path.join(workspace_root, 'Cargo.toml'), 'utf8')
  const declared = manifest.split(/^(?=\[)/m).find(table => table.startsWith('[workspace.dependencies]')) ?? ''
  for (const [name] of declared.matchAll(/^[\w-]+/gm)) if (!used.has(name)) yield `no crate uses ${name}`

  for (const [job, names] of Object.entries(ONE_FOR_EACH_JOB)) {
    const found = packages.filter(each => names.includes(each.name)).map(each => `${each.name} ${each.version}`)
    if (found.length > 1) yield `there is more than one ${job}: ${found.join(', ')}`
  }
}

// The test gives a file of metadata in place of cargo's.
const metadata = process.argv[2]
  ? fs.readFileSync(process.argv[2], 'utf8')
  : execFileSync('cargo', ['metadata', '--locked', '--format-version=1'], { encoding: 'utf8', maxBuffer: Infinity })
for (const problem of problemsOf(JSON.parse(metadata))) {
  console.error(problem)
  process.exitCode = 1
}
