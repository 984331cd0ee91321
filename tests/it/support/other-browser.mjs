// Passes DevTools traffic on to the loopback port in its argument, and makes that browser say that it is version 120.
// It writes its own port to the file `port`.
import { renameSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'

const relay = createServer(client => {
  const browser = connect(Number(process.argv[2]), '127.0.0.1').on('error', () => client.destroy())
  client.on('error', () => browser.destroy()).pipe(browser)
  browser.setEncoding('latin1').on('end', () => client.end())
  browser.on('data', text => client.write(text.replaceAll(/Chrome\/\d{3}/g, 'Chrome/120'), 'latin1'))
})
relay.listen(0, '127.0.0.1', () => {
  writeFileSync('port.new', String(relay.address().port))
  renameSync('port.new', 'port')
})
