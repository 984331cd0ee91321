import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'

const notebookPath = (app, name) => path.join(app.data, 'nb', name)
const cells = (app, name) => JSON.parse(fs.readFileSync(notebookPath(app, name), 'utf8')).cells
const joined = lines => [lines].flat().join('')

export async function endKernels(app) {
  const headers = { authorization: `token ${Object.values(app.signIn.fields)[0]}` }
  for (const { id } of await (await fetch(`${app.base}/api/sessions`, { headers })).json()) {
    await fetch(`${app.base}/api/sessions/${id}`, { method: 'DELETE', headers })
  }
}

export default {
  'jupyterlab-cell': {
    async prepare({ app, round }) {
      await endKernels(app)
      const notebook = `long-${round}.ipynb`
      fs.copyFileSync(notebookPath(app, 'long.ipynb'), notebookPath(app, notebook))
      // A workspace of its own, or the last run's notebook and scroll position would come back.
      const url = `${app.base}/lab/workspaces/run-${round}/tree/${notebook}`
      return { url, notebook, code: 'RATE = 0.25\nfor years in [4]:\n    print(RATE * years * 1234)' }
    },
    check({ app, input }) {
      const saved = cells(app, input.notebook)
      const expected = cells(app, 'long.ipynb')
        .map(cell => joined(cell.source))
        .with(89, input.code)
      assert.deepEqual(
        saved.map(cell => joined(cell.source)),
        expected,
      )
      assert.deepEqual(
        saved[89].outputs.map(output => joined(output.text)),
        ['1234.0\n'],
      )
      assert.equal(saved.filter(cell => cell.execution_count).length, 1, 'no other cell ran')
    },
  },
}
