await openOrReuseTab(job.url, { wait: true })
await click('.jp-DirListing-content >> text="notes.txt"', { button: 'right', timeout: 60 })
await click('text=Duplicate')
await waitForElement('text=notes-Copy1.txt', { timeout: 30 })
