// A client of `ego-browser mcp`, for the tests beside this file. `tests/it/mcp.rs` gives them a home and a server.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { pathToFileURL } from 'node:url'

import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js'

export const { BASE: base, EGO_BROWSER: command } = process.env

export const ego = (...args) => execFileSync(command, args, { encoding: 'utf8' })

export async function eventually(condition) {
  while (!(await condition())) await new Promise(resolve => setTimeout(resolve, 20))
}

/** `roots` is read again at each request. */
export async function connect({ roots, cwd, args = [], env } = {}) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: roots ? { roots: {} } : {} })
  const list = () => ({ roots: roots.map(root => ({ uri: pathToFileURL(root).href })) })
  if (roots) client.setRequestHandler(ListRootsRequestSchema, list)
  await client.connect(
    new StdioClientTransport({ command, args: ['mcp', ...args], env: { ...process.env, ...env }, cwd }),
  )
  const call = async (name, args, options) => {
    const result = await client.callTool({ name, arguments: args }, undefined, options)
    return { ...result, text: result.content.map(block => block.text ?? '').join('\n') }
  }
  return {
    client,
    call,
    async run(script) {
      const { isError, text, content } = await call('run_script', { script })
      assert.ok(!isError, text)
      return content[0].text
    },
    async fails(script, pattern, more) {
      const { isError, text } = await call('run_script', { script, ...more })
      assert.ok(isError, `${script} gave ${text}`)
      assert.match(text, pattern)
      return text
    },
  }
}
