// Installs the kits, bundles their pages and serves them. Installs and bundles are cached by their content.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import { createRequire } from 'node:module'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { installsFolder } from '../../scripts/lib/apps.mjs'
import { defer, scratchFolder } from '../../scripts/lib/cleanup.mjs'

const HERE = fileURLToPath(new URL('.', import.meta.url))
const SHARED_SOURCES = ['site.mjs', 'expected.js', 'pages/app.js', 'pages/react.js', 'pages/observe.js']
// Carbon's styles name fonts on another host, which a test must not wait for.
const LOCAL_ONLY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
const CONTENT_TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' }

/** The cache's folder for what `make` builds from `sources`. It appears whole, so several runs can share a cache. */
async function cached(name, sources, make) {
  const cache = path.resolve(process.env.KITS_CACHE || path.join(installsFolder(), 'kits'))
  const hash = createHash('sha256')
  for (const source of sources) hash.update(fs.readFileSync(path.join(HERE, source)))
  const folder = path.join(cache, `${name}-${hash.digest('hex').slice(0, 12)}`)
  if (fs.existsSync(folder)) return folder

  console.error(`Preparing ${folder}`)
  fs.mkdirSync(cache, { recursive: true })
  const draft = scratchFolder(cache)
  await make(draft)
  if (!fs.existsSync(folder)) fs.renameSync(draft, folder)
  return folder
}

const install = () =>
  cached('packages', ['package-lock.json'], folder => {
    for (const file of ['package.json', 'package-lock.json', '.npmrc']) {
      fs.copyFileSync(path.join(HERE, file), path.join(folder, file))
    }
    const args = ['ci', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
    execFileSync('npm', args, { cwd: folder, stdio: ['ignore', 2, 2] })
  })

function bundle(kit) {
  const page = `pages/${kit.page}`
  const style = page.replace(/\.\w+$/, '.css')
  const ownSources = [page, style].filter(file => fs.existsSync(path.join(HERE, file)))
  return cached(kit.name, ['package-lock.json', ...SHARED_SOURCES, ...ownSources], async folder => {
    const packages = await install()
    const esbuild = createRequire(path.join(packages, 'package.json'))('esbuild')
    await esbuild.build({
      entryPoints: { page: path.join(HERE, page), observe: path.join(HERE, 'pages/observe.js') },
      outdir: folder,
      nodePaths: [path.join(packages, 'node_modules')],
      bundle: true,
      minify: true,
      format: 'esm',
      jsx: 'automatic',
      conditions: ['module', 'style'],
      loader: { '.png': 'dataurl', '.woff': 'file', '.woff2': 'file' },
      define: { 'process.env.NODE_ENV': '"production"' },
      logLevel: 'error',
    })
    const stylesheet = fs.existsSync(path.join(folder, 'page.css')) ? '<link rel="stylesheet" href="page.css">' : ''
    const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Profile</title>${stylesheet}
      <script type="module" src="observe.js"></script><script type="module" src="page.js"></script><div id="app"></div>`
    fs.writeFileSync(path.join(folder, 'index.html'), html)
  })
}

/** Serves each kit's page at `/NAME/` on a free loopback port, and gives the server's URL. */
export async function serve(kits) {
  const files = new Map()
  for (const kit of kits) {
    const folder = await bundle(kit)
    for (const file of fs.readdirSync(folder)) {
      files.set(`/${kit.name}/${file === 'index.html' ? '' : file}`, path.join(folder, file))
    }
  }
  const server = http.createServer((request, response) => {
    const file = files.get(request.url.split('?')[0])
    if (!file) return response.writeHead(404).end()
    const type = CONTENT_TYPES[path.extname(file)] ?? 'application/octet-stream'
    // With a cached script, Chromium also keeps its compiled code for the next cell.
    response.writeHead(200, {
      'content-type': type,
      'cache-control': 'max-age=3600',
      'content-security-policy': LOCAL_ONLY,
    })
    fs.createReadStream(file).pipe(response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  defer(() => server.close())
  return `http://127.0.0.1:${server.address().port}`
}
