// MediaWiki 1.39's VisualEditor. The screen shows the new text and fillInput succeeds, but the document is unchanged and Save stays disabled.
// Control+a, Backspace and typeText do work there.
const ok = await fillInput('#ed', 'All new text.').then(
  () => true,
  () => false,
)
if (ok) assert.deepEqual(await js('model'), ['All new text.'])
