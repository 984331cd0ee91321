// Requests that are made as the page.

/** @import { FetchAsPage, FetchOutcome } from './protocol.js' */

/** @param {FetchAsPage} args @returns {Promise<FetchOutcome>} */
export async function fetchAsPage({ url, method, headers, body, binary, timeoutMs }) {
  try {
    const response = await fetch(url, {
      method: method ?? 'GET',
      headers,
      body,
      signal: AbortSignal.timeout(timeoutMs),
    })
    const blob = await response.blob()
    const charset = /charset="?([\w-]+)/i.exec(response.headers.get('content-type') ?? '')?.[1]
    const content =
      binary && response.ok ? await toBase64(blob) : new TextDecoder(charset).decode(await blob.arrayBuffer())
    return { kind: 'answered', status: response.status, content }
  } catch (error) {
    const timedOut = error instanceof DOMException && error.name === 'TimeoutError'
    return timedOut ? { kind: 'timedOut' } : { kind: 'failed', reason: String(error) }
  }
}

/** @param {Blob} blob @returns {Promise<string>} */
const toBase64 = blob =>
  new Promise(resolve => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ''))
    reader.readAsDataURL(blob)
  })
