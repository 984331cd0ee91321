await openOrReuseTab(`${job.base}/wp-admin/media-new.php?browser-uploader`, { wait: true })
await uploadFile('#async-upload', job.file)
await click('#html-upload')
await waitForUrl('/upload.php', { timeout: 30 })
