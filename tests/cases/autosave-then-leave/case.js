// Fields that save on blur, or after a short pause, are saved when the script's next step leaves the page.
const lost = []
for (const id of ['byBlur', 'byPause']) {
  await gotoAndWait(base + 'index.html')
  await fillInput('#' + id, 'kept words')
  await gotoAndWait('other.html')
  if ((await js(`sessionStorage.${id}`)) !== 'kept words') lost.push(id)
}
assert.ok(!lost.length, `filled, then lost without a word: ${lost}`)
