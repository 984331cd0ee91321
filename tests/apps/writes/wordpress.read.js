await openOrReuseTab(job.base, { wait: true })
cliLog(await readPage())
for (const page of ['', 'edit-comments.php', 'upload.php', 'users.php', 'edit.php?post_type=page']) {
  await gotoAndWait(`${job.base}/wp-admin/${page}`)
  cliLog(await readPage())
}

await click('.row-title >> text="Sample Page"')
await waitForElement('text=This is an example page', { timeout: 60 })
cliLog(await snapshotText({ find: 'bike messenger' }))

// A reader stays a while. The editor then saves its preferences, and the list of posts sends a heartbeat.
await wait(4)
await gotoAndWait(`${job.base}/wp-admin/edit.php`)
await wait(15)
