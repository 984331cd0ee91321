// A mask may add punctuation. If it moves the separators of a date, it is another date, and fillInput throws.
assert.equal((await fillInput('#born', '03091990')).value, '03/09/1990')
const faults = []
for (const [text, right] of [
  ['1990-03-09', '03/09/1990'],
  ['1/12/1990', '01/12/1990'],
]) {
  const receipt = await fillInput('#born', text, { timeout: 1 }).catch(() => null)
  if (receipt && receipt.value !== right) faults.push(`${text} became ${receipt.value}`)
}
assert.ok(!faults.length, `reported as filled: ${faults.join(', ')}`)
