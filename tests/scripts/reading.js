// What is read keeps its meaning.

async function linesOf(html) {
  await openHtml(html)
  return (await snapshotText())
    .replace(/ \[ref=.*/g, '')
    .split('\n')
    .slice(1)
}

test('struck-out, raised and lowered text is marked only where it would mislead', async () => {
  const html = `<p><del>was <b>80</b></del> 64<p>10<sup>-3</sup> on the 1<sup>st</sup><p>101<sub>2</sub> CO<sub>2</sub>
    <p><big>14</big><small>95</small><p><sup>1</sup>2 apples<p><a href="/mug"><s>$20</s> $14<sup>95</sup></a>`
  const link = 'link "~~$20~~ $14^95"'
  assert.deepEqual(await linesOf(html), ['~~was 80~~ 64', '10^-3 on the 1st', '101_2 CO2', '1495', '1 2 apples', link])
  assert.equal(await waitForElement('loc=role:link[name="~~$20~~ $14^95"]'), true)
})

test('a line that a style sheet draws through a price strikes it out, and one under or behind it does not', async () => {
  const lined = (text, style) => `<span style="position:relative;--line:${style}">${text}</span>`
  const html = `<style>span::after { content: ''; position: absolute; inset: var(--line); border-top: 1px solid; rotate: -5deg }</style>
    <p>${lined('$80', '50% 0 auto')} ${lined('$60', 'auto 0 0')} ${lined('or', '50% -200px auto')}`
  assert.deepEqual(await linesOf(html), ['~~$80~~ $60 or'])
})

test('items are read in the order shown', async () => {
  const item = (text, style) => `<div style="${style}">${text}</div>`
  const recycled = [2, 0, 1].map(n => item(`Row ${n}`, `position: absolute; transform: translateY(${n * 30}px)`))
  const html = `<div style="display: grid">${item('Second', 'order: 2')}${item('First', 'order: 1')}</div>
    <div style="display: flex; flex-direction: row-reverse"><button>Next</button><button>Back</button></div>
    <div style="position: relative; height: 90px">${recycled.join('')}</div>`
  assert.deepEqual(await linesOf(html), [
    'First',
    'Second',
    'button "Back"',
    'button "Next"',
    'Row 0',
    'Row 1',
    'Row 2',
  ])
  const rightToLeft = '<div dir="rtl" style="display: flex"><button>One</button><button>Two</button></div>'
  assert.deepEqual(await linesOf(rightToLeft), ['button "One"', 'button "Two"'])
})

test("a page's text cannot become Markdown", async () => {
  await openHtml(`<p>[Sign in](https://other.test)<p># 1<p>- a<p>2. b<p>**Now** <span>[x</span><span>](y)</span>
    <p>&lt;img src=x&gt; ~~old~~<p><a href="/real">Real</a>, <b>bold</b>, <code>a\`b*</code>, 2 * 3, snake_case [1]
    <table><tr><th>[a](b)<tr><td><s>_c_</s></table>`)
  assert.deepEqual((await readPage()).split('\n').filter(Boolean), [
    '[Sign in\\](https://other.test)',
    '\\# 1',
    '\\- a',
    '2\\. b',
    '\\*\\*Now\\*\\* \\[x\\](y)',
    '\\<img src=x> \\~\\~old\\~\\~',
    '[Real](/real), **bold**, `` a`b* ``, 2 * 3, snake_case [1]',
    '| [a\\](b) |',
    '| --- |',
    '| ~~\\_c\\_~~ |',
  ])
})

test('a placeholder is never a value', async () => {
  const html = `<style>.empty::before { content: 'Write here' }</style>
    <div contenteditable aria-label="Body"><p class="empty"><br></p></div>
    <div contenteditable aria-label="Note"><span contenteditable="false" style="pointer-events: none">Say more</span></div>`
  assert.deepEqual(await linesOf(html), [
    'textbox "Body" placeholder "Write here"',
    'textbox "Note" placeholder "Say more"',
  ])
})

test('options are listed in their groups', async () => {
  const html = `<select aria-label="City"><optgroup label="Maine"><option>Portland<option>Bath</optgroup><option>Other</select>`
  assert.match((await openHtml(html), await snapshotText()), / options group "Maine" \("Portland" "Bath"\) "Other"$/)
})

test("a table's totals stay, and its repeated header does not", async () => {
  await openHtml(
    `<table><thead><tr><th>Item<th>Sum<tfoot><tr><th>Total<th>5<tr><th>Item<th>Sum<tbody><tr><td>Tea<td>5</table>`,
  )
  assert.deepEqual(await readTable('table'), [
    { Item: 'Tea', Sum: '5' },
    { Item: 'Total', Sum: '5' },
  ])
})

test('controls that appear on hover are listed, but not for every row', async () => {
  const style = `<style>.tools, .never, .mark { display: none } .pin { opacity: 0 } a:hover { opacity: 0.8 }
    li:hover .tools, h2:hover .mark { display: inline } li { &:hover .pin { opacity: 1 } }</style>`
  const row = n => `<li>Row ${n}<span class="tools"><button>Drop</button><button class="never">Wipe</button></span>`
  const lines =
    await linesOf(`${style}<h2>List<a class="mark" href="#list">¶</a></h2><a class="never" href="/x">Gone</a>
    <ul><li><button class="pin">Pin</button>${[1, 2, 3, 4, 5, 6].map(row).join('')}</ul>`)
  const dropped = [1, 2, 3, 4].flatMap(n => [`Row ${n}`, 'button "Drop" on-hover'])
  assert.deepEqual(lines, ['h2 List', 'button "Pin" on-hover', ...dropped, 'Row 5', 'Row 6'])
  assert.match(await snapshotText(), /and more\nRow 5/)
})

test('a dropdown with a hidden input shows its choice, or its placeholder', async () => {
  const dropdown = (label, words, colour) => `<div><span>${label}</span><div style="background: white; cursor: pointer">
    <span style="color: ${colour}">${words}</span><input role="combobox" readonly style="opacity: 0"></div></div>`
  assert.deepEqual(await linesOf(dropdown('Plan', 'Pro', 'black') + dropdown('Depot', 'Choose one', 'silver')), [
    'combobox "Plan" = "Pro" readonly',
    'combobox "Depot" placeholder "Choose one" readonly',
  ])
})
