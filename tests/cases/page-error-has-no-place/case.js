// An uncaught error says in which file it was thrown.
await click('text=Coupon')
assert.match(JSON.stringify((await consoleMessages()).filter(message => message.type === 'pageerror')), /app\.js/)
