// A button that says On or Off is a switch. One of three such choices is not.
for (const [set, count] of [
  [check, 1],
  [check, 1],
  [uncheck, 2],
]) {
  for (const words of ['Sound', 'Captions', 'Backups', 'Heating']) await set(`text=${words}`)
  assert.deepEqual(await js('flips'), { sound: count, captions: count, backups: count, heating: count })
}
await assert.rejects(check('text=Flash'), /is not a checkbox/)
await assert.rejects(check('div:last-of-type button', { nth: 0 }), /is not a checkbox/)
