// Raised cents, exponents and footnote marks are not run into the number before them.
const texts = {
  snapshotText: await snapshotText(),
  readPage: await readPage(),
  readTable: JSON.stringify(await readTable('table')),
}
const faults = Object.entries(texts).flatMap(([name, text]) =>
  (text.match(/\$1495|\$2350|: 106|(?<![\d:=])4123\b/g) ?? []).map(number => `${name} "${number}"`),
)
assert.ok(!faults.length, `numbers that the page does not show: ${faults.join(', ')}`)
