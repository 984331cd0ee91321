// A company's proxy, which wants a login. It logs each request, and writes its own port to the file `port`.
// Hosts that end in `.example.com` lead to the loopback port in its argument, or with TLS to a page of its own.
import { appendFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createServer, request as send } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { connect } from 'node:net'

const site = { host: '127.0.0.1', port: Number(process.argv[2]) }
const tls = { key: readFileSync('key.pem'), cert: readFileSync('cert.pem') }
const secureSite = createSecureServer(tls, (_, response) => response.end('over TLS'))

/** The status with which a request is refused, if it is. */
function refusal(request, host) {
  appendFileSync('proxy.log', `${request.method} ${request.url}\n`)
  if (request.headers['proxy-authorization'] !== `Basic ${btoa('ada:open/s@same 7')}`) return 407
  if (!host.endsWith('.example.com')) return 403
}

const proxy = createServer((request, response) => {
  const url = new URL(request.url)
  const status = refusal(request, url.hostname)
  if (status) return response.writeHead(status, { 'proxy-authenticate': 'Basic realm="company"' }).end()
  delete request.headers['proxy-authorization']
  const options = { ...site, method: request.method, path: url.pathname + url.search, headers: request.headers }
  const onward = send(options, answer => answer.pipe(response.writeHead(answer.statusCode, answer.headers)))
  request.pipe(onward.on('error', () => response.destroy()))
})
proxy.on('connect', (request, client) => {
  client.on('error', () => {})
  const [host, port] = request.url.split(':')
  const status = refusal(request, host) ?? (host.startsWith('plain.') && port === '443' ? 502 : undefined)
  if (status) return client.end(`HTTP/1.1 ${status} No\r\nProxy-Authenticate: Basic\r\nContent-Length: 0\r\n\r\n`)
  client.write('HTTP/1.1 200 OK\r\n\r\n')
  if (port === '443') return void secureSite.emit('connection', client)
  client.pipe(connect(site).on('error', () => client.destroy())).pipe(client)
})
proxy.listen(0, '127.0.0.1', () => {
  writeFileSync('port.new', String(proxy.address().port))
  renameSync('port.new', 'port')
})
