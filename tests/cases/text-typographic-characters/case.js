// Words typed as they look on screen find their button, whatever invisible or typographic characters the page uses.
const faults = []
for (const text of ['Kontoauszug', 'Pay 12 €', 'Subscribe', "Don't save", 'Save as...', 'LOG OUT', 'Caf\u00e9 menu'])
  await click('text=' + text, { timeout: 0.3 }).catch(() => faults.push(text))
assert.ok(!faults.length, `not found: ${faults.join(', ')}`)
assert.equal(String(await js('hits')), 'shy,nbsp,zero,quote,dots,upper,accent')
