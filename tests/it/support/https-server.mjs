// An HTTPS server whose answers are gzipped. It writes its own port to the file `port`.
// With the argument `client`, it asks for a client certificate.
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { gzipSync } from 'node:zlib'

const tls = { key: readFileSync('key.pem'), cert: readFileSync('cert.pem'), requestCert: process.argv[2] === 'client' }
const server = createServer({ ...tls, rejectUnauthorized: false }, (request, response) => {
  const body = request.url === '/huge' ? Buffer.alloc(257 << 20) : 'over TLS'
  response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(body, { level: 1 }))
})
server.listen(0, '127.0.0.1', () => {
  writeFileSync('port.new', String(server.address().port))
  renameSync('port.new', 'port')
})
