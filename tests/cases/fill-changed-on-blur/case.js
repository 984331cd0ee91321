// antd 6.7.5 InputNumber. fillInput says "750" and the form saves 500. Either call should say so.
const said =
  (await fillInput('text=Price', 750).then(JSON.stringify, e => e.message)) + JSON.stringify(await click('text=Save'))
assert.match(said, /500/)
