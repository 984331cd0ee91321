// While a passkey request waits, "Try another way" works, or the error says that the browser's passkey prompt is in the way.
await gotoAndWait(crossBase + 'index.html') // passkeys need a host name
const receipt = await click('text=Use a passkey')
await wait(1)
if (receipt.dialog) await handleDialog({ accept: false })
const error = await click('text=Try another way', { timeout: 3 }).then(
  () => '',
  error => error.message,
)
assert.ok(
  (await js('out.textContent')) === 'password form' || /passkey|webauthn/i.test(error),
  error || 'the click was reported, and the page did not get it',
)
