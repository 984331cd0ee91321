import { open, submit } from './pages.js'

/** @typedef {typeof globalThis} Helpers */

const EDITOR = 'textarea[name=content]'

/**
 * @param {Helpers} ctx
 * @param {{repo: string, title: string, body?: string, labels?: string[], milestone?: string, assignees?: string[], files?: string[]}} args
 */
export async function createIssue(ctx, { repo, title, body = '', labels = [], milestone, assignees = [], files = [] }) {
  await open(ctx, repo, 'issues/new')
  await ctx.fillInput('#issue_title', title)
  await ctx.fillInput(EDITOR, body)
  await choose(ctx, 'label_ids', labels)
  await choose(ctx, 'milestone_id', milestone ? [milestone] : [])
  await choose(ctx, 'assignee_ids', assignees)
  if (files.length) {
    await ctx.uploadFile('.dropzone', files)
    await ctx.waitForElement('.dz-preview:not(.dz-complete)', { gone: true, timeout: 120 })
    const uploaded = await ctx.js(`document.querySelectorAll('.dz-success').length`)
    if (uploaded !== files.length) throw new Error(`Gitea took ${uploaded} of the files, so no issue was opened.`)
  }
  return submit(ctx, '#new-issue button.primary')
}

/** Picks items of a sidebar menu. @type {(ctx: Helpers, field: string, names: string[]) => Promise<void>} */
async function choose(ctx, field, names) {
  if (!names.length) return
  const menu = `.issue-sidebar-combo:has([name=${field}])`
  /** @type {[string, string][]} */
  const items = await ctx.js(`[...document.querySelectorAll('${menu} .menu a.item[data-value]')]
    .map(item => [(item.querySelector('.gt-ellipsis') ?? item).textContent.trim(), item.dataset.value])`)
  const ids = new Map(items)
  await ctx.click(`${menu} .dropdown`)
  for (const name of new Set(names)) {
    if (!ids.has(name))
      throw new Error(`No issue was opened: "${name}" is not one of ${JSON.stringify([...ids.keys()])}.`)
    await ctx.click(`${menu} .menu .item[data-value="${ids.get(name)}"]`)
  }
  await ctx.click('#issue_title')
}

/** @type {(ctx: Helpers, args: {repo: string, issue: number, text: string, close?: boolean}) => Promise<string>} */
export async function comment(ctx, { repo, issue, text, close }) {
  await open(ctx, repo, `issues/${issue}`)
  await ctx.fillInput(`#comment-form ${EDITOR}`, text)
  return submit(ctx, close ? '#status-button[value=close]' : '#comment-button')
}

/** @type {(ctx: Helpers, args: {repo: string, query?: string, state?: string}) => Promise<object[]>} */
export async function listIssues(ctx, { repo, query = '', state = 'open' }) {
  if (!['open', 'closed', 'all'].includes(state)) throw new Error('state is open, closed or all.')
  const issues = []
  for (let page = 1, more = true; more; page++) {
    await open(ctx, repo, `issues?state=${state}&q=${encodeURIComponent(query)}&page=${page}`)
    const rows = await ctx.js(`[...document.querySelectorAll('#issue-list .issue-title')].map(link => ({
      number: Number(link.pathname.split('/').pop()),
      title: link.textContent.trim(),
      labels: [...link.parentElement.querySelectorAll('.labels-list a')].map(label => label.textContent.trim()),
    }))`)
    issues.push(...rows)
    more = await ctx.js(`!!document.querySelector('.pagination .active + [href]')`)
  }
  return issues
}
