// code-server's trust prompt came late and took the focus. typeText only warns, so the script's next Enter answers it.
try {
  await typeText('TAX_RATE')
  await pressKey('Enter')
} catch {}
assert.equal(await js('!!window.trusted'), false)
