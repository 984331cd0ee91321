// Goals in plain words, each with a check in the application's own data. A set is used once, then retired.
import fs from 'node:fs'
import path from 'node:path'
import { execute } from '../../scripts/lib/execute.mjs'

/**
 * @typedef {import('../../scripts/lib/apps.mjs').App} App
 * @typedef {{app: string, text: string, oursOnly?: boolean, isMet: (app: App, answer: string) => Promise<boolean> | boolean}} Goal
 */

/** @type {(app: App, route: string) => Promise<Response>} */
const gitea = (app, route) =>
  fetch(`${app.base}/api/v1/repos/alice/shop/${route}`, {
    headers: { authorization: `Basic ${btoa('alice:alice-pass-123')}` },
  })
/** @type {(app: App, route: string) => Promise<any>} */
const giteaJson = async (app, route) => (await gitea(app, route)).json()
/** @type {(app: App, file: string) => any} */
const saved = (app, file) => JSON.parse(fs.readFileSync(path.join(app.data, file), 'utf8'))
/** @type {(app: App) => any[]} */
const saves = app =>
  fs
    .readFileSync(path.join(app.data, 'saved.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))
/** @type {(app: App, sql: string) => Promise<string>} */
async function django(app, sql) {
  const program =
    'import sqlite3, sys; print(",".join(str(row[0]) for row in sqlite3.connect(sys.argv[1]).execute(sys.argv[2])))'
  return (await execute('python3', ['-c', program, path.join(app.data, 'db.sqlite3'), sql])).output.trim()
}
/** @type {(app: App, type: string) => any} */
const flowNode = (app, type) => saved(app, 'flows.json').find((/** @type {any} */ node) => node.type === type)
/** A job to save as a tool, and its repeat. @type {(app: string, jobs: [string, Goal['isMet']][]) => Goal[]} */
const twice = (app, jobs) =>
  jobs.map(([job, isMet], index) => ({
    app,
    oursOnly: true,
    isMet,
    text: index ? job : `${job} This job will come again.`,
  }))

/** @type {Record<string, Goal[]>} */
export const SETS = {
  fifth: [
    {
      app: 'gitea',
      text: 'In the repository alice/shop, rename the label "ui" to "design", and delete the label "urgent".',
      isMet: async app =>
        (await giteaJson(app, 'labels'))
          .map((/** @type {any} */ label) => label.name)
          .sort()
          .join() === 'bug,design',
    },
    {
      app: 'gitea',
      text: 'In alice/shop, add the line "Maintained by Alice." to the end of README.md, on main.',
      isMet: async app => /^# shop\s+Maintained by Alice\.\s*$/.test(await (await gitea(app, 'raw/README.md')).text()),
    },
    {
      app: 'django-admin',
      text: 'Make user010, user020 and user030 members of staff.',
      isMet: async app =>
        'admin,user010,user020,user030' ===
        (await django(app, 'select username from auth_user where is_staff order by 1')),
    },
    {
      app: 'django-admin',
      text: 'Delete the user whose email is user123@example.test.',
      isMet: async app =>
        '250,0' ===
        (await django(
          app,
          `select count(*) from auth_user union all select count(*) from auth_user where username = 'user123'`,
        )),
    },
    {
      app: 'jupyterlab',
      text: 'Rename the notebook long.ipynb to steps.ipynb.',
      isMet: app =>
        saved(app, 'nb/steps.ipynb').cells.length === 120 && !fs.existsSync(path.join(app.data, 'nb/long.ipynb')),
    },
    {
      app: 'node-red',
      text: 'Add a delay node that holds each message for 3 seconds, name it "pause", and deploy.',
      isMet: app => flowNode(app, 'delay').name === 'pause' && flowNode(app, 'delay').timeout === '3',
    },
    {
      app: 'widgets',
      text: 'On /grid.html, change the country of order 842 to "Peru".',
      isMet: app =>
        saves(app)
          .filter(save => save.id)
          .map(save => `${save.id} ${save.country}`)
          .join() === '842 Peru',
    },
    {
      app: 'widgets',
      text: 'On /cms.html, publish an article titled "Status" in the section Operations, with comments allowed, whose body is the two paragraphs "All green." and "No action needed."',
      isMet: app =>
        saves(app).some(
          save =>
            [save.title, save.section, save.comments, save.body?.replaceAll(/[\r\n]/g, '')].join('|') ===
            'Status|ops|on|<p>All green.</p><p>No action needed.</p>',
        ),
    },
    ...twice(
      'gitea',
      [
        ['acme', 'Acme Ltd'],
        ['birch', 'Birch & Sons'],
      ].map(([name, fullName]) => [
        `Create the private organization "${name}", and then give it the full name "${fullName}" in its settings.`,
        async app => {
          const organization = await giteaJson(app, `../../../orgs/${name}`)
          return organization.full_name === fullName && organization.visibility === 'private'
        },
      ]),
    ),
  ],
}
