import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'

async function post(app, route, body, token = '') {
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${token}` }
  const response = await fetch(app.base + route, { method: 'POST', headers, body: JSON.stringify(body) })
  assert.ok(response.ok, `Node-RED answered ${response.status} for ${route}`)
  return response
}

export async function deploy(app, flows) {
  const [username, password] = Object.values(app.signIn.fields)
  const grant = { client_id: 'node-red-admin', grant_type: 'password', scope: '*', username, password }
  const { access_token: token } = await (await post(app, '/auth/token', grant)).json()
  await post(app, '/flows', flows, token)
}

export default {
  'node-red-flow': {
    async prepare({ app }) {
      await deploy(app, [{ id: 'flow', type: 'tab', label: 'Flow 1' }])
    },
    check({ app }) {
      const nodes = JSON.parse(fs.readFileSync(path.join(app.data, 'flows.json'), 'utf8'))
      assert.deepEqual(nodes.map(node => node.type).sort(), ['debug', 'inject', 'tab'])
      const ofType = type => nodes.find(node => node.type === type)
      assert.deepEqual(ofType('inject').wires, [[ofType('debug').id]])
    },
  },
}
