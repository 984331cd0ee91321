// The Node.js side of the `nodejs` host. The frames are those of frame.rs, the channels those of node_process.rs.

function startNode() {
  const fs = require('node:fs')
  const pipe = process.platform === 'win32' && process.argv[1]
  const requests = pipe ? fs.openSync(`${pipe}-3`, 'r+') : 3
  const replies = new (require('node:net').Socket)({ fd: pipe ? fs.openSync(`${pipe}-4`, 'r+') : 4 })
  process.title = 'ego-browser nodejs' // Otherwise `ps` shows this whole program.

  /** @type {(head: unknown, body?: string) => void} */
  const send = (head, body = '') => writeAll(requests, encodeFrame(head, body))
  const receive = () => {
    const frames = frameReader()
    while (!frames.complete()) {
      const count = fs.readSync(requests, frames.space())
      if (count === 0) process.exit(1)
      frames.filled(count)
    }
    return frames.take()
  }
  /** @type {(frame: {head: any, body: string}) => Outcome} */
  const toOutcome = ({ head, body }) => (head.failure ? head : { value: JSON.parse(body) })

  const { head: setup, body: source } = receive()
  let expectsModules = false
  const { setImmediate } = globalThis
  /** @type {Host} */
  const host = {
    setup,
    expectModules() {
      if (!expectsModules) registerResolver()
      expectsModules = true
    },
    send(id, helper, args, space) {
      send({ call: { id, helper, space } }, args)
      replies.ref()
    },
    help(names) {
      send('help', names)
      return toOutcome(receive())
    },
    loadObjects() {
      send('objects')
      const { source, methods } = toOutcome(receive()).value
      return { define: require('node:vm').runInThisContext(source, 'ego-browser:objects'), methods }
    },
    print: (line, isNote) => writeAll(isNote ? 2 : 1, Buffer.from(`${line}\n`)),
    end(failure) {
      if (failure === null) return
      send({ fail: JSON.parse(failure) })
      process.exit(1)
    },
  }
  // A tick that a promise job asks for comes after all such jobs.
  const run = installHelpers(host, callback => queueMicrotask(() => process.nextTick(callback)))

  /** Each answer gets a turn of its own, in which only the branch that waited for it runs. */
  const deliver = (/** @type {{head: any, body: string}} */ frame) =>
    setImmediate(() => {
      run.settle(frame.head.id, toOutcome(frame))
      if (!run.isCalling()) replies.unref()
    })

  const frames = frameReader()
  replies.unref()
  replies.on('close', () => process.exit(1))
  replies.on('error', () => process.exit(1))
  replies.on('data', (/** @type {Buffer} */ chunk) => {
    for (let offset = 0; offset < chunk.length;) {
      const count = chunk.copy(frames.space(), 0, offset)
      offset += count
      frames.filled(count)
      if (frames.complete()) deliver(frames.take())
    }
  })

  keepStreamsBlocking()
  for (const event of ['uncaughtException', 'unhandledRejection']) {
    process.on(event, thrown => process.listenerCount(event) > 1 || run.fail(thrown))
  }
  process.on('beforeExit', run.drained)
  try {
    run.start(compile(source))
  } catch (error) {
    run.fail(error)
  }
}

// A workspace's .js files are ES modules, whatever a package.json above them says or leaves unsaid.
function registerResolver() {
  /** @type {(specifier: string, context: {parentURL?: string}, next: Function) => any} */
  const resolve = (specifier, context, next) => {
    const isNeighbour = specifier.startsWith('.') && context.parentURL?.includes('?learned=')
    const url = isNeighbour ? `${new URL(specifier, context.parentURL)}?learned=0` : specifier
    return /^file:.*\.js\?learned=/.test(url) ? { url, format: 'module', shortCircuit: true } : next(specifier, context)
  }
  // Node 20 has only `register`, which later versions deprecate.
  const { register, registerHooks } = /** @type {any} */ (require('node:module'))
  if (registerHooks) registerHooks({ resolve })
  else register(`data:text/javascript,${encodeURIComponent(`export const resolve = ${resolve}`)}`)
}

/** @param {string} source */
function compile(source) {
  try {
    // Code from `eval` may call import(). Code from `vm` may do so only behind an experimental option.
    // oxlint-disable-next-line no-eval
    return (0, eval)(`${source}\n//# sourceURL=script`)
  } catch (error) {
    // But only `vm` says on which line a syntax error is.
    new (require('node:vm').Script)(source, { filename: 'script' })
    throw error
  }
}

/** @type {(fd: number, bytes: Buffer) => void} */
function writeAll(fd, bytes) {
  for (let offset = 0; offset < bytes.length;) {
    try {
      offset += require('node:fs').writeSync(fd, bytes, offset)
    } catch (error) {
      // A reader that has gone away must not stop a job halfway. One that is slow is waited for.
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') return
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1)
    }
  }
}

// Node queues writes to a pipe, and drops the queue on exit. It makes these streams on first use, which is slow.
function keepStreamsBlocking() {
  for (const name of ['stdout', 'stderr']) {
    const create = Object.getOwnPropertyDescriptor(process, name)?.get
    const get = () => {
      const stream = create?.call(process)
      stream._handle?.setBlocking?.(true)
      return stream
    }
    if (create) Object.defineProperty(process, name, { get })
  }
}

/** @type {(head: unknown, body: string) => Buffer} */
function encodeFrame(head, body) {
  const parts = [Buffer.from(JSON.stringify(head)), Buffer.from(body)]
  const lengths = Buffer.alloc(8)
  parts.forEach((part, index) => lengths.writeUInt32LE(part.length, 4 * index))
  return Buffer.concat([lengths, ...parts])
}

/** Gathers a frame at a time, in a buffer of its exact size. */
function frameReader() {
  const lengths = Buffer.alloc(8)
  let target = lengths
  let used = 0
  return {
    space: () => target.subarray(used),
    /** @param {number} count */
    filled(count) {
      used += count
      if (target !== lengths || used < lengths.length) return
      target = Buffer.allocUnsafe(lengths.readUInt32LE(0) + lengths.readUInt32LE(4))
      used = 0
    },
    complete: () => target !== lengths && used === target.length,
    take() {
      const bodyStart = lengths.readUInt32LE(0)
      const frame = {
        head: JSON.parse(target.toString('utf8', 0, bodyStart)),
        body: target.toString('utf8', bodyStart),
      }
      target = lengths
      used = 0
      return frame
    },
  }
}
