// Starts the real applications of tests/apps on free loopback ports, with fresh data.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import net from 'node:net'
import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { defer, scratchFolder } from './cleanup.mjs'

/**
 * @typedef {{path: string, fields: Record<string, string>, submit: string}} SignIn
 * @typedef {{base: string, data: string, signIn?: SignIn, stop: () => Promise<void>}} App
 */

/** @type {Record<string, {signIn?: SignIn, seededMark?: string}>} */
const APPS = {
  gitea: {
    seededMark: 'seeded',
    signIn: {
      path: '/user/login',
      fields: { '#user_name': 'alice', '#password': 'alice-pass-123' },
      submit: 'form button.primary',
    },
  },
  'django-admin': {
    signIn: {
      path: '/admin/login/?next=/admin/',
      fields: { '#id_username': 'admin', '#id_password': 'admin-pass-123' },
      submit: 'input[type=submit]',
    },
  },
  jupyterlab: { signIn: { path: '/login', fields: { '#password_input': 'lab-pass-123' }, submit: '#login_submit' } },
  'node-red': {
    signIn: {
      path: '/',
      fields: { '#node-dialog-login-username': 'admin', '#node-dialog-login-password': 'red-pass-123' },
      submit: '#node-dialog-login-submit',
    },
  },
  streamlit: {},
  widgets: {},
  wordpress: {
    signIn: {
      path: '/wp-login.php',
      fields: { '#user_login': 'admin', '#user_pass': 'wp-pass-123' },
      submit: '#wp-submit',
    },
  },
}

const START_LIMIT_MS = 15 * 60_000
const STOP_LIMIT_MS = 5000
const POLL_MS = 100

/** Not under the home folder: as root, Gitea runs as `nobody`, who must be able to reach it. */
export function installsFolder() {
  const folder = path.resolve(process.env.EGO_BROWSER_APPS_DIR || `/var/tmp/ego-browser-apps-${process.getuid?.()}`)
  fs.mkdirSync(folder, { recursive: true, mode: 0o755 })
  if (fs.statSync(folder).uid !== process.getuid?.()) {
    throw new Error(`${folder} belongs to someone else. Set EGO_BROWSER_APPS_DIR to a folder of your own.`)
  }
  return folder
}

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = /** @type {net.AddressInfo} */ (server.address())
  await once(server.close(), 'close')
  return port
}

/** @param {string} install */
function requireMicromamba(install) {
  if (fs.existsSync(path.join(install, 'env/bin/gitea')) || !spawnSync('micromamba', ['--version']).error) return
  throw new Error(
    'Gitea is installed with micromamba, which is not on PATH. Get it with `brew install micromamba`, or from ' +
      'https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html, or leave Gitea out.',
  )
}

/**
 * Installs the application on first use, and resolves once it answers. It is stopped at the end.
 * @param {string} name
 * @returns {Promise<App>}
 */
export async function startApp(name) {
  const { signIn, seededMark = '.' } = APPS[name]
  const installs = installsFolder()
  if (name === 'gitea') requireMicromamba(path.join(installs, name))
  const data = scratchFolder(installs)
  const port = await freePort()
  const base = `http://127.0.0.1:${port}`
  const script = fileURLToPath(new URL(`../../tests/apps/${name}.sh`, import.meta.url))
  console.error(`Starting ${name} at ${base}; the first time, it is installed under ${installs}`)

  const child = spawn('bash', [script, path.join(installs, name), String(port), data], { detached: true })
  const exited = once(child, 'exit')
  const isRunning = () => child.exitCode === null && child.signalCode === null
  let log = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', text => (log = (log + text).slice(-2000)))
  async function stop() {
    for (const signal of ['SIGTERM', 'SIGKILL']) {
      if (child.pid && isRunning()) process.kill(-child.pid, signal)
      await Promise.race([exited, pause(STOP_LIMIT_MS)])
    }
  }
  defer(stop)

  const answers = () =>
    fetch(base)
      .then(response => response.arrayBuffer())
      .then(
        () => true,
        () => false,
      )
  const deadline = Date.now() + START_LIMIT_MS
  while (!fs.existsSync(path.join(data, seededMark)) || !(await answers())) {
    if (!isRunning() || Date.now() > deadline) throw new Error(`${name} did not start:\n${log}`)
    await pause(POLL_MS)
  }
  return { base, data, signIn, stop }
}
