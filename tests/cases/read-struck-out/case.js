// Struck-out words do not read the same as words that stand. Any mark will do.
const read = async () => ({
  snapshotText: await snapshotText(),
  readPage: await readPage(),
  readTable: JSON.stringify(await readTable('table')),
})
const faults = []
for (const [selector, readers] of [
  ['.old', ['snapshotText', 'readPage']],
  ['del', ['snapshotText', 'readPage']],
  ['s', ['readTable']],
]) {
  const struck = await read()
  await js(`{ const old = document.querySelector('${selector}'); old.replaceWith(old.textContent) }`)
  const plain = await read()
  for (const name of readers) if (struck[name] === plain[name]) faults.push(`${name} (${selector})`)
}
assert.ok(!faults.length, `reads the same with and without the line: ${faults.join(', ')}`)
