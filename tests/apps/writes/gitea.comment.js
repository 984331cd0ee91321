await openOrReuseTab(`${job.base}/alice/shop/issues/3`, { wait: true })
await fillInput('#comment-form textarea[name=content]', job.text)
await click('#comment-button')
await waitForElement(`.comment .render-content >> text=${job.text}`, { timeout: 30 })
