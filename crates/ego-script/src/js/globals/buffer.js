// Node's Buffer for the `run` host: a Uint8Array that converts to and from text, and reads and writes numbers.

/**
 * @typedef {object} Native
 * @property {(text: string) => ArrayBuffer} toUtf8
 * @property {(bytes: Uint8Array) => string} fromUtf8
 * @property {(text: string) => ArrayBuffer} fromBase64
 * @typedef {{toBytes: (text: string) => ArrayBuffer, toText: (bytes: Uint8Array) => string}} Codec
 */

/** The most arguments that one call of String.fromCharCode is given. */
const CHUNK_LENGTH = 8192

/** @type {(Type: ErrorConstructor, code: string, message: string) => Error} */
const nodeError = (Type, code, message) => Object.assign(new Type(message), { code })
/** @param {string} message */
const outOfRange = message => nodeError(RangeError, 'ERR_OUT_OF_RANGE', message)
/** @param {string} message */
const wrongType = message => nodeError(TypeError, 'ERR_INVALID_ARG_TYPE', message)

/** @param {Native} native */
export default function define(native) {
  const codecs = codecsOf(native)

  /** @param {string | null} [encoding] */
  function codecFor(encoding) {
    const codec = codecs.get(String(encoding || 'utf8').toLowerCase())
    if (!codec) throw nodeError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${encoding}`)
    return codec
  }

  /** The bytes of something to search for or to fill with. @param {any} value @param {string} [encoding] */
  function patternOf(value, encoding) {
    if (value instanceof Uint8Array) return value
    return typeof value === 'string' ? new Uint8Array(codecFor(encoding).toBytes(value)) : Uint8Array.of(value)
  }

  /** @type {(buffer: Uint8Array, step: 1 | -1, value: unknown, from?: number | string, encoding?: string) => number} */
  function search(buffer, step, value, from, encoding) {
    if (typeof from === 'string') return search(buffer, step, value, undefined, from)
    const pattern = patternOf(value, encoding)
    const last = buffer.length - pattern.length
    let at = Math.trunc(from ?? (step > 0 ? 0 : last))
    if (from !== undefined && at < 0) at += buffer.length
    for (at = step > 0 ? Math.max(at, 0) : Math.min(at, last); at >= 0 && at <= last; at += step) {
      let matched = 0
      while (matched < pattern.length && buffer[at + matched] === pattern[matched]) matched++
      if (matched === pattern.length) return at
    }
    return -1
  }

  // Node's static `from` takes other arguments than the one that it overrides.
  class Buffer extends /** @type {new (...args: any[]) => Uint8Array} */ (Uint8Array) {
    /** @param {any[]} args */
    constructor(...args) {
      super(...(typeof args[0] === 'string' ? [codecFor(args[1]).toBytes(args[0])] : args))
    }

    /** @param {any} value @param {string | number} [encodingOrOffset] @param {number} [length] @returns {Buffer} */
    static from(value, encodingOrOffset, length) {
      // Array.prototype.map passes an index where the encoding goes.
      if (typeof value === 'string') return new Buffer(value, typeof encodingOrOffset === 'string' && encodingOrOffset)
      if (value instanceof ArrayBuffer || value instanceof SharedArrayBuffer)
        return new Buffer(value, encodingOrOffset, length)
      if (value instanceof String) return Buffer.from(String(value), encodingOrOffset)
      if (value?.type === 'Buffer' && Array.isArray(value.data)) return new Buffer(value.data)
      if (typeof value === 'object' && value?.length !== undefined) return new Buffer(value)
      throw wrongType('The first argument must be a string, a Buffer, an ArrayBuffer, an array or an array-like object')
    }

    /** @param {number} size @param {unknown} [fill] @param {string} [encoding] */
    static alloc(size, fill, encoding) {
      if (typeof size !== 'number') throw wrongType('The size must be a number')
      if (!(size >= 0)) throw outOfRange(`The size must not be ${size}`)
      const buffer = new Buffer(size)
      return fill === undefined ? buffer : buffer.fill(fill, 0, size, encoding)
    }

    /** @param {number} size */
    static allocUnsafe(size) {
      return Buffer.alloc(size)
    }

    /** @param {number} size */
    static allocUnsafeSlow(size) {
      return Buffer.alloc(size)
    }

    /** @param {string | {byteLength: number}} value @param {string} [encoding] */
    static byteLength(value, encoding) {
      const length = (typeof value === 'string' ? codecFor(encoding).toBytes(value) : value)?.byteLength
      if (length === undefined) throw wrongType('The first argument must be a string, a Buffer or an ArrayBuffer')
      return length
    }

    /** @param {Uint8Array[]} list @param {number} [length] */
    static concat(list, length) {
      if (!Array.isArray(list) || !list.every(part => part instanceof Uint8Array))
        throw wrongType('The list must be an array of Buffers or Uint8Arrays')
      const whole = Buffer.alloc(length ?? list.reduce((sum, part) => sum + part.length, 0))
      let filled = 0
      for (const part of list) filled += copyWhatFits(part, whole, filled)
      return whole
    }

    /** @param {Uint8Array} a @param {Uint8Array} b */
    static compare(a, b) {
      if (!(a instanceof Uint8Array && b instanceof Uint8Array)) throw wrongType('Only Buffers can be compared')
      for (let at = 0; at < a.length && at < b.length; at++) if (a[at] !== b[at]) return Math.sign(a[at] - b[at])
      return Math.sign(a.length - b.length)
    }

    /** @param {unknown} value */
    static isBuffer(value) {
      return value instanceof Buffer
    }

    /** @param {unknown} encoding */
    static isEncoding(encoding) {
      return typeof encoding === 'string' && codecs.has(encoding.toLowerCase())
    }

    /** @param {string} [encoding] */
    toString(encoding, start = 0, end = this.length) {
      return codecFor(encoding).toText(this.subarray(Math.max(start, 0), Math.max(end, 0)))
    }

    toJSON() {
      return { type: 'Buffer', data: [...this] }
    }

    /** The arguments are `offset`, `length` and `encoding`, and the numbers may be left out. @param {string} text @param {any[]} args */
    write(text, ...args) {
      const codec = codecFor(args.find(arg => typeof arg === 'string'))
      const [offset = 0, length = this.length] = args.filter(arg => typeof arg !== 'string')
      checkRange(this, offset, 0)
      const bytes = new Uint8Array(codec.toBytes(text))
      let size = Math.min(bytes.length, length, this.length - offset)
      // A character that does not fit is left out whole.
      if (codec === codecs.get('utf8')) while (isContinuationByte(bytes[size])) size--
      if (codec === codecs.get('utf16le')) size -= size % 2
      return copyWhatFits(bytes.subarray(0, size), this, offset)
    }

    /** The arguments are `offset`, `end` and `encoding`, and the numbers may be left out. @param {unknown} value @param {any[]} args */
    fill(value, ...args) {
      const encoding = args.find(arg => typeof arg === 'string')
      const [offset = 0, end = this.length] = args.filter(arg => typeof arg !== 'string')
      checkRange(this, end, 0)
      const pattern = patternOf(value, encoding)
      if (pattern.length <= 1) return super.fill(pattern[0] ?? 0, offset, end)
      for (let at = offset; at < end; at++) this[at] = pattern[(at - offset) % pattern.length]
      return this
    }

    /** @param {Uint8Array} target */
    copy(target, targetStart = 0, start = 0, end = this.length) {
      if (Math.min(targetStart, start, end) < 0) throw outOfRange('A position must not be negative')
      return copyWhatFits(this.subarray(start, end), target, targetStart)
    }

    /** Unlike a Uint8Array's slice, it shares the memory. @param {number} [start] @param {number} [end] @returns {any} */
    slice(start, end) {
      return this.subarray(start, end)
    }

    /** @param {Uint8Array} other */
    equals(other) {
      return Buffer.compare(this, other) === 0
    }

    /** @param {Uint8Array} other */
    compare(other, otherStart = 0, otherEnd = other.length, start = 0, end = this.length) {
      return Buffer.compare(this.subarray(start, end), other.subarray(otherStart, otherEnd))
    }

    /** @param {unknown} value @param {number | string} [from] @param {string} [encoding] */
    indexOf(value, from, encoding) {
      return search(this, 1, value, from, encoding)
    }

    /** @param {unknown} value @param {number | string} [from] @param {string} [encoding] */
    lastIndexOf(value, from, encoding) {
      return search(this, -1, value, from, encoding)
    }

    /** @param {unknown} value @param {number | string} [from] @param {string} [encoding] */
    includes(value, from, encoding) {
      return this.indexOf(value, from, encoding) >= 0
    }
  }

  for (const [name, value] of numberMethods()) {
    // Node has both readUInt8 and readUint8.
    for (const spelling of [name, name.replace('UInt', 'Uint')])
      Object.defineProperty(Buffer.prototype, spelling, { value, writable: true, configurable: true })
  }
  return { Buffer }
}

/** @param {Native} native @returns {Map<string, Codec>} */
function codecsOf(native) {
  /** @type {Codec} */
  const utf8 = { toBytes: text => native.toUtf8(text.toWellFormed()), toText: native.fromUtf8 }
  /** @type {Codec} */
  const latin1 = { toBytes: text => writeCodeUnits(text, new Uint8Array(text.length)), toText: readCodeUnits }
  /** @type {Codec} */
  const utf16 = {
    toBytes: text => writeCodeUnits(text, new Uint16Array(text.length)),
    toText: bytes => readCodeUnits(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1)),
  }
  /** @param {string} text */
  const fromBase64 = text => native.fromBase64(text.toWellFormed())
  /** @param {string} text */
  function fromHex(text) {
    const digits = text.search(/[^\da-f]|$/i)
    return Uint8Array.fromHex(text.slice(0, digits - (digits % 2))).buffer
  }
  /** @type {Record<string, Codec>} */
  const codecs = {
    utf8,
    'utf-8': utf8,
    utf16le: utf16,
    'utf-16le': utf16,
    ucs2: utf16,
    'ucs-2': utf16,
    latin1,
    binary: latin1,
    ascii: { toBytes: latin1.toBytes, toText: bytes => readCodeUnits(bytes.map(byte => byte & 0x7f)) },
    hex: { toBytes: fromHex, toText: bytes => bytes.toHex() },
    base64: { toBytes: fromBase64, toText: bytes => bytes.toBase64() },
    base64url: { toBytes: fromBase64, toText: bytes => bytes.toBase64({ alphabet: 'base64url', omitPadding: true }) },
  }
  return new Map(Object.entries(codecs))
}

/** @param {string} text @param {Uint8Array<ArrayBuffer> | Uint16Array<ArrayBuffer>} units */
function writeCodeUnits(text, units) {
  for (let at = 0; at < text.length; at++) units[at] = text.charCodeAt(at)
  return units.buffer
}

/** @param {Uint8Array | Uint16Array} units */
function readCodeUnits(units) {
  let text = ''
  for (let at = 0; at < units.length; at += CHUNK_LENGTH)
    text += Reflect.apply(String.fromCharCode, null, units.subarray(at, at + CHUNK_LENGTH))
  return text
}

/** @param {number} byte */
const isContinuationByte = byte => (byte & 0xc0) === 0x80

/** Gives the number of bytes copied. @param {Uint8Array} source @param {Uint8Array} target @param {number} offset */
function copyWhatFits(source, target, offset) {
  const room = target.subarray(offset)
  const part = source.subarray(0, room.length)
  room.set(part)
  return part.length
}

/** @param {Uint8Array} buffer @param {number} offset @param {number} size */
function checkRange(buffer, offset, size) {
  if (!Number.isInteger(offset) || offset < 0 || offset + size > buffer.length)
    throw outOfRange(`${size} bytes at offset ${offset} are outside a buffer of ${buffer.length}`)
}

/** Node's name for each type of number, a DataView's name for it, and its size. @type {[string, string, number][]} */
const NUMBER_TYPES = [
  ['Int8', 'Int8', 1],
  ['UInt8', 'Uint8', 1],
  ['Int16', 'Int16', 2],
  ['UInt16', 'Uint16', 2],
  ['Int32', 'Int32', 4],
  ['UInt32', 'Uint32', 4],
  ['BigInt64', 'BigInt64', 8],
  ['BigUInt64', 'BigUint64', 8],
  ['Float', 'Float32', 4],
  ['Double', 'Float64', 8],
]

/** Yields readUInt32BE, writeDoubleLE and the like. @returns {Generator<[string, Function]>} */
function* numberMethods() {
  for (const [name, type, size] of NUMBER_TYPES) {
    /** @type {(buffer: Uint8Array, offset: number) => any} */
    const viewAt = (buffer, offset) => {
      checkRange(buffer, offset, size)
      return new DataView(buffer.buffer, buffer.byteOffset + offset, size)
    }
    /** @param {number | bigint} value */
    function overflows(value) {
      if (!name.includes('Int')) return false
      const whole = typeof value === 'bigint' ? value : BigInt(Math.trunc(value) || 0)
      return whole !== (name.includes('UInt') ? BigInt.asUintN(8 * size, whole) : BigInt.asIntN(8 * size, whole))
    }

    for (const order of size === 1 ? [''] : ['LE', 'BE']) {
      /** @this {Uint8Array} */
      function read(offset = 0) {
        return viewAt(this, offset)[`get${type}`](0, order === 'LE')
      }
      /** @this {Uint8Array} @param {number | bigint} value */
      function write(value, offset = 0) {
        if (overflows(value)) throw outOfRange(`${value} does not fit in ${name}`)
        viewAt(this, offset)[`set${type}`](0, value, order === 'LE')
        return offset + size
      }
      yield [`read${name}${order}`, read]
      yield [`write${name}${order}`, write]
    }
  }
}
