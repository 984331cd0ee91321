// Requests that are made as the page.

/** @import { FetchAsPage, FetchOutcome } from './protocol.js' */

/** @param {FetchAsPage} args @returns {Promise<FetchOutcome>} */
export async function fetchAsPage({ url, method, headers, body, timeoutMs }) {
  try {
    const response = await fetch(url, {
      method: method ?? 'GET',
      headers,
      body,
      signal: AbortSignal.timeout(timeoutMs),
    })
    const contentType = response.headers.get('content-type') ?? ''
    return { kind: 'answered', status: response.status, contentType, base64: await toBase64(await response.blob()) }
  } catch (error) {
    const timedOut = error instanceof DOMException && error.name === 'TimeoutError'
    return timedOut ? { kind: 'timedOut' } : { kind: 'failed', reason: String(error) }
  }
}

/** @param {Blob} blob @returns {Promise<string>} */
const toBase64 = blob =>
  new Promise(resolve => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '')
    // A slice has no type, which could hold a comma.
    reader.readAsDataURL(blob.slice())
  })
