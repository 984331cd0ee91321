// The loopback server for our own small pages, and for documentation that is on disk.
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { defer } from '../scripts/lib/cleanup.mjs'

export const FORM_FIELDS = 10
const ELEMENTS_PER_SECTION = 8

/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.svg': 'image/svg+xml' }

/** @type {(count: number, item: (index: number) => string) => string} */
const repeat = (count, item) => Array.from({ length: count }, (_, index) => item(index)).join('\n')

/** @type {Record<string, (parameter: number) => string>} */
const PAGES = {
  small: () => `<h1>A small page</h1>${repeat(12, n => `<p>Paragraph ${n} with <a href="#${n}">a link</a>.</p>`)}`,
  form: () =>
    repeat(
      FORM_FIELDS,
      n => `<p><label>Field ${n} <input id="field${n}"></label>
        <button id="add${n}" onclick="event.isTrusted && received.push(field${n}.value)">Add ${n}</button></p>`,
    ),
  widgets:
    () => `<button id="press" onclick="received.push('click')">Press</button> <input id="name" onkeypress="received.push(event.key)">
    <select id="size"><option>Small<option>Large</select> <input type="checkbox" id="off"> <input type="checkbox" id="on" checked>
    <input type="file" id="file"> <button id="ask" onclick="received.push(confirm('Sure?'))">Ask</button>
    <button id="get" onclick="fetch('/small').then(answer => answer.text())">Get</button> <a id="save" download="note.txt" href="data:,words">Save</a>
    <p id="card" draggable="true">Card</p><p id="bin" ondragover="return false" ondrop="received.push('drop')">Bin</p>
    <table><tr><th>Order<th>Country${repeat(20, n => `<tr><td>${n}<td>Kenya`)}</table><div style="height: 3000px"></div>
    <script>field = document.querySelector('#name')</script>`,
  notes: () => '<textarea id="notes"></textarea>',
  sized: elements =>
    `<button onclick="event.isTrusted && received.push('press')">Press</button>` +
    repeat(
      elements / ELEMENTS_PER_SECTION,
      n => `<section><h2>Part ${n}</h2><p>Text of <b>part</b> ${n}, with <a href="/small/${n}">link ${n}</a>.</p>
        <ul><li>First point</li><li>Second point</li></ul></section>`,
    ),
}

export async function startFixtures() {
  /** @type {string[]} */
  const folders = []
  /** @type {(() => void)[]} */
  const held = []

  const server = http.createServer((request, response) => {
    const [, route, parameter, ...rest] = new URL(request.url ?? '', 'http://127.0.0.1').pathname.split('/')
    /** @param {string} body */
    const sendPage = body =>
      response
        .writeHead(200, { 'content-type': 'text/html; charset=utf-8' })
        .end(`<!doctype html><title>${route}</title><script>received = []</script>${body}`)

    if (Object.hasOwn(PAGES, route)) return sendPage(PAGES[route](Number(parameter)))
    if (route === 'held') {
      held.push(() => sendPage('At last'))
      return server.emit('held')
    }
    const folder = route === 'files' && folders[Number(parameter)]
    if (!folder) return response.writeHead(404).end()
    const file = path.join(folder, ...rest)
    fs.promises.readFile(file).then(
      content => response.writeHead(200, { 'content-type': TYPES[path.extname(file)] ?? 'font/woff2' }).end(content),
      () => response.writeHead(404).end(),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  defer(() => server.close().closeAllConnections())
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
  const base = `http://127.0.0.1:${port}`

  return {
    base,
    /** Serves a folder, and gives its URL. */
    serve: (/** @type {string} */ folder) => `${base}/files/${folders.push(folder) - 1}`,
    /** Resolves when a request for /held arrives. It gets no answer until `release`. */
    nextHeld: () => once(server, 'held'),
    release: () => held.splice(0).forEach(answer => answer()),
  }
}
