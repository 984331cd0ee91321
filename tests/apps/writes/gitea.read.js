await openOrReuseTab(job.base, { wait: true })
await gotoAndWait(`${job.base}/alice/shop`)
cliLog(await readPage())
await click('text=Issues >> nth=1')
await fillInput('input[name=q]', 'Seed issue 17')
await pressKey('Enter')
await click('text="Seed issue 17"')
cliLog(await readPage())

// A preview is a POST that changes nothing, so `never` refuses it.
if (job.mode !== 'never') {
  await fillInput('#comment-form textarea[name=content]', 'A **bold** draft')
  await click('#comment-form [data-tab-for=markdown-previewer]')
  await waitForElement('#comment-form .markup strong')
  cliLog(await elementEval('#comment-form .markup strong', element => `Previewed ${element.textContent}`))
  await click('#comment-form [data-tab-for=markdown-writer]')
  await fillInput('#comment-form textarea[name=content]', '')
}

for (const page of ['labels', 'milestones', 'commits/branch/main', 'src/branch/main/README.md', 'activity']) {
  await gotoAndWait(`${job.base}/alice/shop/${page}`)
  cliLog(await readPage())
}
