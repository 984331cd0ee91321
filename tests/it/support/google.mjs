// Stands in for Google's account server, over TLS. It notes each request in the file `requests`.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:https'

const text = (number, value) => Buffer.concat([Buffer.from([(number << 3) | 2, value.length]), Buffer.from(value)])
const flag = (number, value) => Buffer.from([number << 3, Number(value)])
// A ListAccountsResponse with one account that is valid, not signed out, and verified.
const account = [text(3, 'ada@mock.test'), flag(9, true), text(10, '1234567890'), flag(14, false), flag(15, true)]
const accounts = text(1, Buffer.concat(account)).toString('base64')

const tls = { key: readFileSync('key.pem'), cert: readFileSync('cert.pem') }
const server = createServer(tls, ({ url, headers: { cookie = '' } }, response) => {
  appendFileSync('requests', `${url} ${cookie}\n`)
  response.setHeader('content-type', 'text/html')
  if (url === '/signin') response.setHeader('set-cookie', 'SID=mock-session; Max-Age=86400; Path=/')
  if (url.startsWith('/ListAccounts')) response.end(cookie.includes('SID=') ? accounts : '')
  else response.end('<title>mock</title><link rel=icon href=/loaded>')
})
server.listen(0, '127.0.0.1', () => writeFileSync('port', String(server.address().port)))
