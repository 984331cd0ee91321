// Serves a folder of release files on loopback, as a download site and as an npm registry. It prints its URL, and
// ends when its input closes.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'

const folder = process.argv[2]

/** What a registry says of a package, if the folder has its tarball. @param {string} name @param {string} origin */
function describePackage(name, origin) {
  const file = fs.readdirSync(folder).find(each => each.match(/^(.*)-\d+\.\d+\.\d+.*\.tgz$/)?.[1] === name)
  if (!file) return undefined
  const text = execFileSync('tar', ['-xzOf', file, 'package/package.json'], { cwd: folder, encoding: 'utf8' })
  const manifest = { ...JSON.parse(text), dist: { tarball: `${origin}/${file}` } }
  return JSON.stringify({ name, 'dist-tags': { latest: manifest.version }, versions: { [manifest.version]: manifest } })
}

const server = http.createServer((request, response) => {
  const name = path.basename(request.url ?? '')
  const body = fs.readdirSync(folder).includes(name)
    ? fs.readFileSync(path.join(folder, name))
    : describePackage(name, `http://${request.headers.host}`)
  response.writeHead(body ? 200 : 404).end(body)
})
server.listen(0, '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`)
})
process.stdin.on('end', () => process.exit()).resume()
