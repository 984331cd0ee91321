// TextEncoder and TextDecoder for the `run` host. The encodings are the `encoding_rs` crate's, in host/globals.rs.

/**
 * @typedef {(chunk: Uint8Array, isLast: boolean) => string | undefined} Decode Gives nothing for a fatal error.
 * @typedef {object} Native
 * @property {(text: string) => ArrayBuffer} toUtf8
 * @property {(label: string) => string | undefined} encodingOf
 * @property {(encoding: string, fatal: boolean, keepsBom: boolean) => Decode} newDecoder
 */

/** @param {Native} native */
export default function define(native) {
  class TextEncoder {
    get encoding() {
      return 'utf-8'
    }

    encode(text = '') {
      return new Uint8Array(native.toUtf8(`${text}`.toWellFormed()))
    }

    /** @param {string} text @param {Uint8Array} target */
    encodeInto(text, target) {
      const bytes = this.encode(text.slice(0, target.length + 1))
      let read = 0
      let written = 0
      for (const character of text) {
        const size = utf8SizeOf(character)
        if (written + size > target.length) break
        read += character.length
        written += size
      }
      target.set(bytes.subarray(0, written))
      return { read, written }
    }

    get [Symbol.toStringTag]() {
      return 'TextEncoder'
    }
  }

  class TextDecoder {
    #encoding
    #fatal
    #ignoreBOM
    /** The decoder of a stream that has not ended. @type {Decode | undefined} */
    #unfinished

    /** @param {string} label @param {{fatal?: boolean, ignoreBOM?: boolean} | null} [options] */
    constructor(label = 'utf-8', options) {
      const encoding = native.encodingOf(`${label}`.toWellFormed())
      if (!encoding) {
        const error = new RangeError(`The "${label}" encoding is not supported`)
        throw Object.assign(error, { code: 'ERR_ENCODING_NOT_SUPPORTED' })
      }
      this.#encoding = encoding
      this.#fatal = Boolean(options?.fatal)
      this.#ignoreBOM = Boolean(options?.ignoreBOM)
    }

    get encoding() {
      return this.#encoding
    }

    get fatal() {
      return this.#fatal
    }

    get ignoreBOM() {
      return this.#ignoreBOM
    }

    /** @param {unknown} input @param {{stream?: boolean} | null} [options] */
    decode(input = new Uint8Array(), options) {
      const decode = this.#unfinished ?? native.newDecoder(this.#encoding, this.#fatal, this.#ignoreBOM)
      const text = decode(bytesOf(input), !options?.stream)
      this.#unfinished = options?.stream ? decode : undefined
      if (text !== undefined) return text
      const error = new TypeError(`The encoded data was not valid for encoding ${this.#encoding}`)
      throw Object.assign(error, { code: 'ERR_ENCODING_INVALID_ENCODED_DATA' })
    }

    get [Symbol.toStringTag]() {
      return 'TextDecoder'
    }
  }

  return { TextEncoder, TextDecoder }
}

/** @param {string} character */
function utf8SizeOf(character) {
  if (character.length === 2) return 4
  if (character < '\x80') return 1
  return character < '\u0800' ? 2 : 3
}

/** @param {unknown} input */
function bytesOf(input) {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
  if (input instanceof ArrayBuffer || input instanceof SharedArrayBuffer) return new Uint8Array(input)
  const error = new TypeError('The input must be an ArrayBuffer, a Buffer, a typed array or a DataView')
  throw Object.assign(error, { code: 'ERR_INVALID_ARG_TYPE' })
}
