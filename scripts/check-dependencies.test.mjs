import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'

const CHECK = fileURLToPath(new URL('check-dependencies.mjs', import.meta.url))
const source = 'registry+https://github.com/rust-lang/crates.io-index'

test('the dependency check names each kind of problem, and nothing else', context => {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'dependencies-'))
  context.after(() => fs.rmSync(root, { recursive: true }))
  const [code, file] = [path.join(root, 'lib.rs'), path.join(root, 'metadata.json')]
  fs.writeFileSync(
    path.join(root, 'Cargo.toml'),
    '[workspace.dependencies]\nin-use = "1"\nspare = "1"\n[profile]\nx = 1',
  )
  fs.writeFileSync(code, '// idle::f()\nuse in_use::f;\nuse crate::idle::g;')
  const dependencies = [{ name: 'in-use' }, { name: 'idle' }]
  const packages = [
    { name: 'fine', license: 'GPL-3.0 OR (MIT/Unlicense) AND Zlib' },
    { name: 'copyleft', license: '(MIT OR Zlib) AND GPL-3.0' },
    { name: 'unlicensed', license: null },
    { name: 'fork', source: 'git+https://example.test/fork' },
    { name: 'early', version: '0.8.1-beta' },
    { name: 'tungstenite' },
    { name: 'tungstenite', version: '2.0.0' },
    { name: 'ours', id: 'ours', dependencies, targets: [{ src_path: code }] },
  ].map(each => ({ version: '1.0.0', license: 'MIT', source, ...each }))
  fs.writeFileSync(file, JSON.stringify({ packages, workspace_members: ['ours'], workspace_root: root }))

  const { status, stderr } = spawnSync(process.execPath, [CHECK, file], { encoding: 'utf8' })
  assert.deepEqual(stderr.trim().split('\n'), [
    'copyleft has a licence that is not allowed: (MIT OR Zlib) AND GPL-3.0',
    'unlicensed has a licence that is not allowed: null',
    'fork does not come from crates.io',
    'early 0.8.1-beta is a pre-release',
    'ours does not use idle',
    'no crate uses spare',
    'there is more than one WebSocket library: tungstenite 1.0.0, tungstenite 2.0.0',
  ])
  assert.equal(status, 1)
})
