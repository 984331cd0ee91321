// Requests that are made as the page.

/** @import { FetchAsPage, FetchOutcome } from './protocol.js' */

/** @param {FetchAsPage} args @returns {Promise<FetchOutcome>} */
export async function fetchAsPage({ url, method, headers, body, init, timeoutMs }) {
  try {
    const response = await fetch(url, {
      ...JSON.parse(init),
      method: method ?? 'GET',
      headers,
      body,
      signal: AbortSignal.timeout(timeoutMs),
    })
    const { status, statusText } = response
    const base64 = await toBase64(await response.blob())
    return {
      kind: 'answered',
      status,
      statusText,
      url: response.url || url,
      headers: Object.fromEntries(response.headers),
      base64,
    }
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
