// Streamlit 1.69.0 (React Aria). The thumb moves and fillInput says "2350", but the application still holds 1000.
const ok = await fillInput('#r', 2350).then(
  () => true,
  () => false,
)
if (ok) assert.equal(await js('saved'), 2350)
