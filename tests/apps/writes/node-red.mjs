import fs from 'node:fs'
import path from 'node:path'
import { deploy } from '../checks/node-red.mjs'

const log = app => path.join(app.data, 'deployed.log')

/** Each time it is deployed, this flow adds its first node's name to a file. */
function flow(app) {
  const props = [{ p: 'payload' }, { p: 'topic', vt: 'str' }]
  const message = { props, payload: 'NR_NODE_NAME', payloadType: 'env', topic: 'tea/ready' }
  const timing = { once: true, onceDelay: 0.1, repeat: '', crontab: '' }
  const file = { filename: log(app), filenameType: 'str', appendNewline: true, overwriteFile: 'false' }
  return [
    { id: 'flow', type: 'tab', label: 'Flow 1' },
    {
      id: 'first',
      z: 'flow',
      type: 'inject',
      name: 'Kettle',
      x: 150,
      y: 100,
      wires: [['second']],
      ...message,
      ...timing,
    },
    { id: 'second', z: 'flow', type: 'file', name: 'Log', x: 400, y: 100, wires: [[]], ...file },
  ]
}

export default {
  async prepare(app) {
    fs.writeFileSync(log(app), '')
    await deploy(app, flow(app))
  },
  rows: app => fs.readFileSync(path.join(app.data, 'flows.json'), 'utf8').split('\n'),
  reading: ['Kettle', 'tea/ready'],
  writes: {
    deploy: (app, text) => fs.readFileSync(log(app), 'utf8').split(text).length - 1,
  },
}
