import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { endKernels } from '../checks/jupyterlab.mjs'

const inFolder = (app, name = '') => path.join(app.data, 'nb', name)
const files = app =>
  fs
    .readdirSync(inFolder(app), { recursive: true })
    .filter(name => fs.statSync(inFolder(app, name)).isFile() && !name.includes('.ipynb_checkpoints'))

export default {
  async prepare(app, text) {
    await endKernels(app)
    for (const name of files(app)) if (name !== 'long.ipynb') fs.rmSync(inFolder(app, name))
    fs.writeFileSync(inFolder(app, 'notes.txt'), 'Steep for two minutes\n')
    // A workspace of its own, or the last run's documents would open again.
    return { url: `${app.base}/lab/workspaces/${text}` }
  },
  rows: app =>
    files(app).map(
      name =>
        `${name} ${createHash('sha256')
          .update(fs.readFileSync(inFolder(app, name)))
          .digest('hex')}`,
    ),
  reading: ['RATE = 0.10', 'Steep for two minutes'],
  // Under `never` no kernel starts, so these jobs fail before they have anything to send.
  stoppedEarlier: /cell/,
  writes: {
    duplicate: app => files(app).filter(name => name.startsWith('notes-Copy')).length,
    // Running a cell makes no HTTP request. It is a message on the kernel's WebSocket.
    'run-cell': app => files(app).filter(name => name.startsWith('ran-')).length,
  },
}
