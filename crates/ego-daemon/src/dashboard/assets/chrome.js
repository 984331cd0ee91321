// The tabs, the address bar, and the sign that says what is wrong with the page.

import { byId, control, fromTemplate, setText, showList } from './dom.js'
import { sendToSpace, sendToTab } from './input.js'
/** @import { Condition, Space } from './connection.js' */

const USE_A_WINDOW = 'That needs a real window: use this space’s, or run “ego-browser login” on a desktop.'

/** For each condition: its sign, its button, and the input that the button sends. @type {Record<string, string[]>} */
const SIGNS = {
  crashed: ['This page crashed.', 'Reload', 'reload'],
  stuck: ['This page is not responding.', 'Stop its script', 'stopScript'],
  blocked: ['This page waits for your answer to a question in another tab.', 'Go to that tab', 'tab'],
  passkey: [`This page asks for a passkey. ${USE_A_WINDOW}`, 'Decline', 'decline'],
  certificate: [`This site asks for a certificate. ${USE_A_WINDOW}`, 'Decline', 'decline'],
  openApp: ['This page wants to open another program, and takes no input until then.', 'Decline', 'decline'],
}

/** @param {{id: string}} tab */
function createTab({ id }) {
  const tab = fromTemplate('tab')
  tab.firstElementChild?.addEventListener('click', () => sendToSpace('tab', { id }))
  tab.lastElementChild?.addEventListener('click', () => sendToSpace('closeTab', { id }))
  return tab
}

/**
 * @param {Space} space
 * @param {Condition} condition
 */
export function showChrome({ tabs }, condition) {
  showList(byId('tabs'), tabs, createTab, (element, tab) => {
    element.title = tab.url === 'about:blank' && ['', tab.url].includes(tab.title) ? 'New tab' : tab.title || tab.url
    element.ariaCurrent = String(tab.active)
    setText(element.firstElementChild, element.title)
  })
  const url = condition.url ?? tabs.find(tab => tab.active)?.url ?? ''
  if (document.activeElement !== byId('address')) control('address').value = url === 'about:blank' ? '' : url

  const isLoading = condition.kind === 'loading'
  byId('loading').hidden = byId('stop-loading').hidden = !isLoading
  const [text, button, input] = SIGNS[condition.kind] ?? []
  byId('sign').hidden = !text
  setText(byId('sign-text'), text ?? '')
  setText(byId('sign-action'), button ?? '')
  byId('sign-action').onclick = () => sendToTab(input, { id: condition.tab })
}

for (const kind of ['back', 'forward', 'reload']) byId(kind).addEventListener('click', () => sendToTab(kind))
byId('stop-loading').addEventListener('click', () => sendToTab('stopLoading'))
byId('new-tab').addEventListener('click', () => {
  sendToSpace('newTab')
  control('address').value = ''
  byId('address').focus()
})
byId('address').addEventListener('focus', () => control('address').select())
byId('address-bar').addEventListener('submit', event => {
  event.preventDefault()
  if (control('address').value.trim()) sendToSpace('open', { url: control('address').value })
  byId('keys').focus({ preventScroll: true })
})
