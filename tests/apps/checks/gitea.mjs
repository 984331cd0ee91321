import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'

async function get(app, url) {
  const authorization = `Basic ${btoa(Object.values(app.signIn.fields).join(':'))}`
  const response = await fetch(new URL(url, `${app.base}/api/v1/repos/alice/shop/`), { headers: { authorization } })
  assert.equal(response.status, 200, `Gitea answered ${response.status} for ${url}`)
  return response
}

async function checkFile({ app, input }) {
  assert.equal(await (await get(app, `raw/${input.file}`)).text(), input.text)
}

const python = round => `class Cart:
    def total(self, items):
        total = ${round}
        for item in items:
            if item["name"] != 'free':
                total += item["price"] * (1 + 0.2)

        return total


print(Cart().total([]))
`

const newIssue = {
  prepare({ round, scratch }) {
    const attachment = path.join(scratch, 'crash.log')
    fs.writeFileSync(attachment, `trace of run ${round}\n`)
    const body = 'Steps:\n\n1. Add an item\n2. Press **Pay**'
    return { title: `Checkout crashes, run ${round}`, body, labels: ['bug', 'urgent'], milestone: 'v1.0', attachment }
  },
  async check({ app, input }) {
    const issues = (await (await get(app, 'issues?state=all&limit=5')).json()).filter(
      issue => issue.title === input.title,
    )
    assert.equal(issues.length, 1, 'one issue has the title')
    const [{ body, labels, milestone, assets }] = issues
    assert.equal(body.replaceAll('\r\n', '\n'), input.body)
    assert.deepEqual(labels.map(label => label.name).sort(), input.labels)
    assert.equal(milestone?.title, input.milestone)
    assert.deepEqual(
      assets.map(asset => asset.name),
      ['crash.log'],
    )
    const attached = await (await get(app, assets[0].browser_download_url)).text()
    assert.equal(attached, fs.readFileSync(input.attachment, 'utf8'))
  },
}

export default {
  'gitea-issue': newIssue,
  'gitea-learnings': {
    prepare: ({ round, scratch }) => ({
      ...newIssue.prepare({ round, scratch }),
      title: `Filed by a tool, run ${round}`,
      file: `docs/learned ${round}.py`,
      text: python(round),
    }),
    async check({ app, input, output }) {
      await newIssue.check({ app, input })
      await checkFile({ app, input })
      const json = async url => (await get(app, url)).json()
      const { site, issue, refusal, listed } = JSON.parse(output)
      assert.equal(site, 'gitea')
      assert.match(refusal, /"absent" is not one of \["bug","ui","urgent"\]/)
      const { state, assignee } = await json(`issues/${issue}`)
      assert.deepEqual([state, assignee.login], ['closed', 'alice'])
      const comments = (await json(`issues/${issue}/comments`)).map(comment => comment.body)
      assert.deepEqual(comments, ['Seen again', 'Fixed'])
      assert.equal((await json('commits?limit=1'))[0].commit.message.trim(), input.title)
      assert.deepEqual(listed[0], { number: issue, title: input.title, labels: input.labels })
      assert.equal(new Set(listed.map(row => row.number)).size, issue, 'every page of the list was read')
    },
  },
  'gitea-issue-by-refs': {
    prepare: ({ round }) => ({ title: `Filed by refs ${round}`, body: `Seen in round ${round}` }),
    async check({ app, input, home }) {
      const [issue] = await (await get(app, 'issues?limit=1')).json()
      assert.deepEqual([issue.title, issue.body, issue.user.login], [input.title, input.body, 'alice'])
      const { output } = await home.run(
        'read it back',
        `await gotoAndWait(${JSON.stringify(issue.html_url)}); cliLog(await snapshotText())`,
      )
      await home.close('read it back')
      for (const text of [input.title, input.body, 'Close Issue'])
        assert.ok(output.includes(text), `another space sees ${text}`)
    },
  },
  'gitea-python-file': {
    prepare: ({ round }) => ({ file: `cart_${round}.py`, text: python(round) }),
    check: checkFile,
  },
  'gitea-readme': {
    prepare: ({ round }) => ({ file: 'README.md', text: `# Shop ${round}\n\n- Tea\n  - Sencha (煎茶)\n- Cups\n` }),
    check: checkFile,
  },
}
