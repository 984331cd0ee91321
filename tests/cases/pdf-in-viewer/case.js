// A link opens a PDF in the viewer. A read gives its words, or says that it is a PDF; it does not pass for an empty page.
const receipt = await click('text=March bill')
if (receipt.download) return
await wait(1.5)
const faults = []
for (const [name, read] of Object.entries({ snapshotText, readPage })) {
  const text = await read().catch(error => error.message)
  if (!/Amount due 4417|PDF/i.test(text.replaceAll('pdf-in-viewer', '')))
    faults.push(`${name} gave ${JSON.stringify(text)}`)
}
assert.ok(!faults.length, faults.join('; '))
