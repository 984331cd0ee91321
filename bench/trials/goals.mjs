// Goals in plain words, each with a check in the application's own data. A set is used once, then retired.
import fs from 'node:fs'
import path from 'node:path'
import { execute } from '../../scripts/lib/execute.mjs'

/**
 * @typedef {import('../../scripts/lib/apps.mjs').App} App
 * @typedef {{app: string, text: string, oursOnly?: boolean, isMet: (app: App, answer: string) => Promise<boolean> | boolean}} Goal
 */

/** @type {(app: App, route: string) => Promise<Response>} */
const gitea = (app, route) => fetch(`${app.base}/api/v1/repos/alice/shop/${route}`, { headers: { authorization: `Basic ${btoa('alice:alice-pass-123')}` } })
/** @type {(app: App, route: string) => Promise<any>} */
const giteaJson = async (app, route) => (await gitea(app, route)).json()
/** @type {(app: App, file: string) => any} */
const saved = (app, file) => JSON.parse(fs.readFileSync(path.join(app.data, file), 'utf8'))
/** @type {(app: App) => any[]} */
const saves = app => fs.readFileSync(path.join(app.data, 'saved.jsonl'), 'utf8').trim().split('\n').map(line => JSON.parse(line))
/** @type {(app: App, sql: string) => Promise<string>} */
async function django(app, sql) {
  const program = 'import sqlite3, sys; print(",".join(str(row[0]) for row in sqlite3.connect(sys.argv[1]).execute(sys.argv[2])))'
  return (await execute('python3', ['-c', program, path.join(app.data, 'db.sqlite3'), sql])).output.trim()
}
/** @type {(app: App, type: string) => any} */
const flowNode = (app, type) => saved(app, 'flows.json').find((/** @type {any} */ node) => node.type === type)
/** @type {(app: App, index: number) => {source: string, output: string}} */
function cell(app, index) {
  const { source, outputs } = saved(app, 'nb/long.ipynb').cells[index]
  return { source: [source].flat().join(''), output: JSON.stringify(outputs) }
}
/** @type {(app: App, file: string) => string} */
const text = (app, file) => fs.readFileSync(path.join(app.data, file), 'utf8').trim()

/** A job to save as a tool, and its repeat. @type {(app: string, jobs: [string, Goal['isMet']][]) => Goal[]} */
const twice = (app, jobs) => jobs.map(([job, isMet], index) => ({ app, oursOnly: true, isMet, text: index ? job : `${job} This job will come again.` }))

/** @type {Record<string, Goal[]>} */
export const SETS = {
  third: [
    {
      app: 'gitea',
      text: 'In the repository alice/shop, retitle the issue "Seed issue 17" to "Checkout hangs", and assign it to alice.',
      async isMet(app) {
        const { title, assignees } = await giteaJson(app, 'issues/17')
        return title === 'Checkout hangs' && assignees[0].login === 'alice'
      },
    },
    {
      app: 'gitea',
      text: 'Create a private repository "notes", described as "Team notes", that starts with a README.',
      async isMet(app) {
        const repo = await giteaJson(app, '../notes')
        return repo.private && !repo.empty && repo.description === 'Team notes'
      },
    },
    {
      app: 'django-admin',
      text: 'Add a user "mika" with the password "long-pass-4711" and the last name "Öz", who is a superuser.',
      isMet: async app => 'mika' === await django(app, `select username from auth_user where last_name = 'Öz' and is_superuser and password like 'pbkdf2%'`),
    },
    {
      app: 'django-admin',
      text: 'How many inactive users have a name that ends in 5? Give the number as your answer.',
      isMet: async (app, answer) => answer === await django(app, `select count(*) from auth_user where username like '%5' and not is_active`),
    },
    {
      app: 'jupyterlab',
      text: 'Create a text file notes.txt that holds the line "ready to ship".',
      isMet: app => text(app, 'nb/notes.txt') === 'ready to ship',
    },
    {
      app: 'node-red',
      text: 'Rename the flow to "Orders", add a comment node named "todo", and deploy.',
      isMet: app => flowNode(app, 'tab').label === 'Orders' && flowNode(app, 'comment').name === 'todo',
    },
    {
      app: 'widgets',
      text: 'On /grid.html, set the amount of order 1234 to 50.',
      isMet: app => saves(app).filter(save => save.id).map(save => `${save.id} ${save.amount}`).join() === '1234 50',
    },
    {
      app: 'widgets',
      text: 'On /cms.html, publish a featured article titled "Thanks" in the section Engineering, whose whole body is "Well done" in italics.',
      isMet: app => saves(app).some(save => [save.title, save.section, save.featured, save.body].join('|') === 'Thanks|eng|on|<p><em>Well done</em></p>'),
    },
    ...twice('gitea', [['v0.1', 'First cut'], ['v0.2', 'Second cut']].map(([tag, name]) => [
      `In alice/shop, publish the pre-release ${tag}, titled "${name}".`,
      async app => {
        const release = await giteaJson(app, `releases/tags/${tag}`)
        return release.name === name && release.prerelease
      },
    ])),
  ],
  fourth: [
    {
      app: 'gitea',
      text: 'In the repository alice/shop, create the wiki page "Setup" with the text "Run make first."',
      isMet: async app => atob((await giteaJson(app, 'wiki/page/Setup')).content_base64).trim() === 'Run make first.',
    },
    {
      app: 'gitea',
      text: 'In alice/shop, close the issues titled "Seed issue 21" and "Seed issue 22", and put "Seed issue 23" in the milestone v1.0.',
      isMet: async app => (await giteaJson(app, 'issues?state=closed')).map((/** @type {any} */ issue) => issue.number).sort().join() === '21,22' &&
        (await giteaJson(app, 'issues/23')).milestone.title === 'v1.0',
    },
    {
      app: 'django-admin',
      text: 'Create a group "Auditors" with the permissions "Can view user" and "Can view group".',
      isMet: async app => 'view_group,view_user' === await django(app, `select codename from auth_group g, auth_group_permissions gp, auth_permission p
        where gp.group_id = g.id and p.id = gp.permission_id and g.name = 'Auditors' order by 1`),
    },
    {
      app: 'django-admin',
      text: 'Rename user203 to "robin", and make that account active again.',
      isMet: async app => 'robin' === await django(app, `select username from auth_user where email = 'user203@example.test' and is_active`),
    },
    {
      app: 'jupyterlab',
      text: 'In the notebook long.ipynb, make the second cell `print(sum(range(10)))`, run it, and save the notebook.',
      isMet: app => cell(app, 1).source.trim() === 'print(sum(range(10)))' && cell(app, 1).output.includes('45'),
    },
    {
      app: 'node-red',
      text: 'Add an "http in" node for POST requests to /orders, and deploy.',
      isMet: app => flowNode(app, 'http in').method === 'post' && flowNode(app, 'http in').url === '/orders',
    },
    {
      app: 'widgets',
      text: 'On /grid.html, how many orders from Japan are open and have an amount over 500? Give the number as your answer.',
      isMet: (app, answer) => Number(answer) === saved(app, 'rows.json')
        .filter((/** @type {any} */ row) => row.country === 'Japan' && row.status === 'open' && row.amount > 500).length,
    },
    {
      app: 'widgets',
      text: 'On /editors.html, replace the text of the three editors with "one", "two" and "three", from the top, and save.',
      isMet: app => saves(app).some(save => String(save) === 'one,two,three'),
    },
    ...twice('gitea', [['Q1', 'Winter work'], ['Q2', 'Spring work']].map(([title, description]) => [
      `In alice/shop, create the milestone "${title}", described as "${description}".`,
      async app => (await giteaJson(app, `milestones/${title}`)).description === description,
    ])),
  ],
}
