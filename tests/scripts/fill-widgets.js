const open = html => openHtml(`<!doctype html><script>const seen = []</script>${html}`)

/** A slider from 0 to `max` in steps of `step`, which moves by the keys, the pointer or both. */
const slider = ({ max = 100, step = 1, keys = 1, drags = false }) => `
  <div style="position:relative;width:400px;margin:40px"><div id="s" role="slider" tabindex="0" aria-valuemin="0"
    aria-valuemax="${max}" aria-valuenow="0" style="position:absolute;width:16px;height:16px;background:red"></div></div>
  <script>
    const set = value => {
      s.ariaValueNow = Math.min(Math.max(Math.round(value / ${step}) * ${step}, 0), ${max})
      s.style.left = s.ariaValueNow / ${max} * 400 + 'px'
    }
    s.onkeydown = e => set(+s.ariaValueNow + ${keys * step} * ({ ArrowRight: 1, ArrowLeft: -1 }[e.key] ?? 0))
    if (${drags}) s.onpointerdown = () => { onpointermove = e => e.buttons && set((e.x - 56) / 400 * ${max}) }
  </script>`

test('a slider is set by its keys, whichever way they go, or by dragging', async () => {
  const cases = [
    [{ step: 5 }, 65],
    [{ keys: 0, drags: true }, 65],
    [{ max: 10000, drags: true }, 7331],
  ]
  for (const [kind, value] of cases) {
    await open(slider(kind))
    await fillInput('#s', value)
    assert.equal(await js('+s.ariaValueNow'), value)
  }
  await open(slider({ keys: -1 }))
  await js('set(20)')
  await fillInput('#s', 25)
  assert.equal(await js('s.ariaValueNow'), '25')
})

/** A slider with no role, whose value is in `seen[0]`. */
const bareSlider = (
  max,
  readout = '',
) => `<div><p>Price ${readout}</p><div style="position:relative;width:400px;height:9px">
  <span id="s" tabindex="0" style="position:absolute;width:16px;height:16px;background:red;left:0%"></span></div></div>
  <script>
    seen[0] = 0
    s.onkeydown = e => {
      seen[0] = Math.max(0, seen[0] + ({ ArrowRight: 1, ArrowLeft: -1, PageUp: 10, PageDown: -10 }[e.key] ?? 0))
      s.style.left = seen[0] * 100 / ${max} + '%'
      if (window.amount) amount.textContent = '$' + seen[0]
    }
  </script>`

test('a slider with no role is set by the number beside it, or else by a share of its length', async () => {
  await open(bareSlider(200, '<b id="amount">$0</b>'))
  assert.equal((await fillInput('#s', 30)).value, '30')
  assert.equal(await js('seen[0]'), 30)
  await open(bareSlider(200))
  await assert.rejects(fillInput('text=Price', 30), /does not show its value or its range/)
  assert.equal(await js('seen[0]'), 0)
  await fillInput('text=Price', '30%')
  assert.equal(await js('seen[0]'), 60)
  await open(bareSlider(100))
  assert.equal((await fillInput('text=Price', 30)).value, '30%')
  assert.equal(await js('seen[0]'), 30)
  assert.match(await snapshotText(), /slider "Price" = "30%"/)
})

test('a slider that cannot hold the value keeps its old one', async () => {
  await open(slider({ step: 10 }))
  await assert.rejects(fillInput('#s', 33), /does not stop at 33/)
  await assert.rejects(fillInput('#s', 101), /from 0 to 100/)
  assert.equal(await js('s.ariaValueNow'), '0')
})

test('a slider that saves on release is saved', async () => {
  await open('<input id="s" type="range" onmouseup="seen.push(value)">')
  await fillInput('#s', 65)
  assert.deepEqual(await js('seen'), ['65'])
})

test('an ISO value is written in the format that the field asks for', async () => {
  const cases = [
    ['placeholder="MM/DD/YYYY"', '2031-03-07', '03/07/2031'],
    ['placeholder="TT.MM.JJJJ"', '2031-03-07', '07.03.2031'],
    ['aria-label="Date (jj/mm/aaaa)"', '2031-03-07', '07/03/2031'],
    ['value="25/12/2020"', '2031-03-07', '07/03/2031'],
    ['placeholder="MM/YY"', '2031-03', '03/31'],
    ['placeholder="hh:mm aa"', '14:05', '02:05 PM'],
    ['placeholder="Notes"', '2031-03-07', '2031-03-07'],
  ]
  await open(cases.map(([attribute]) => `<input ${attribute}>`).join(''))
  for (const [nth, [, value]] of cases.entries()) await fillInput('input', value, { nth })
  assert.deepEqual(
    await js(`[...document.querySelectorAll('input')].map(field => field.value)`),
    cases.map(([, , shown]) => shown),
  )
})

test('a date goes into separate fields for its day, month and year', async () => {
  await open(`<fieldset><label>Day <input id="d" value="31"></label><label>Month <input id="m"></label>
    <label>Year <input id="y"></label></fieldset>`)
  await fillInput('fieldset', '2031-03-07')
  assert.deepEqual(await js('[d.value, m.value, y.value]'), ['07', '03', '2031'])
  await assert.rejects(fillInput('fieldset', '2031-03-07T14:05'), /no place for the hour/)
})

/** A calendar with bare arrows and no ARIA, which ignores typed text and closes at a press outside it. */
const calendar = (field, opensOn) => `${field}<div id="popup" hidden style="position:absolute;background:#fff"></div>
  <script>
    const shown = new Date(2029, 10, 1)
    const turn = by => { shown.setMonth(shown.getMonth() + by); draw() }
    const pick = day => {
      seen.push([shown.getFullYear(), shown.getMonth() + 1, day].join('-'))
      a[a.localName === 'input' ? 'value' : 'textContent'] = [day, shown.getMonth() + 1, shown.getFullYear()].join('/')
    }
    function draw() {
      const days = [29, 30].map(day => '<span>' + day + '</span> ')
      for (let day = 1; day <= 31; day++)
        days.push('<span aria-disabled=' + (day === 13) + ' onclick="pick(' + day + ')">' + day + '</span>' + (day % 7 ? ' ' : '<br>'))
      const arrow = by => '<i style="cursor:pointer;padding:0 8px" onclick="turn(' + by + ')"></i>'
      const month = shown.toLocaleString('en', { month: 'long', year: 'numeric' })
      popup.innerHTML = '<p>' + arrow(-1) + month + arrow(1) + '</p><div>' + days.join('') + '</div>'
    }
    a.on${opensOn} = () => { popup.hidden = false; draw() }
    onmousedown = e => { if (e.target !== a && !e.composedPath().includes(popup)) popup.hidden = true }
  </script>`

test('a calendar that keeps other months out of view is read by the shown one, and turned by its year keys', async () => {
  await open(`<button id="a" aria-haspopup="dialog" onclick="popup.hidden = false; draw()">Pick a date</button>
    <div id="popup" hidden style="position:absolute;background:#fff"></div>
    <script>
      let shown = 2029 * 12
      const turn = by => { shown += by; seen.push(by); draw() }
      const dateOf = (month, day) => new Date(Date.UTC(0, month - 1900 * 12, day))
      const pick = (month, day) => { a.textContent = dateOf(month, day).toISOString().slice(0, 10); popup.hidden = true }
      const days = month => '<div style="flex:0 0 200px">' + Array.from({ length: 28 }, (_, day) =>
        '<button style="width:28px;padding:0" onclick="pick(' + [month, day + 1] + ')">' + (day + 1) + '</button>').join('') + '</div>'
      function draw() {
        const title = dateOf(shown, 9).toLocaleString('en', { month: 'long', year: 'numeric' })
        popup.innerHTML = '<p><button onclick="turn(-1)">‹</button>' + title + '<button onclick="turn(1)">›</button></p>' +
          '<div style="display:flex;width:200px;overflow:hidden">' + [-1, 0, 1].map(by => days(shown + by)).join('') + '</div>'
        popup.lastChild.scrollLeft = 200
      }
      popup.onkeydown = e => { if (e.shiftKey) { e.preventDefault(); turn(e.key === 'PageUp' ? -12 : 12) } }
    </script>`)
  await fillInput('#a', '2031-03-07')
  assert.deepEqual(await js('[a.textContent, seen.sort()]'), ['2031-03-07', [1, 1, 12, 12]])
})

test('a field that takes no typed date is set through its calendar, which is then closed', async () => {
  const fields = [
    ['<input id="a" readonly>', 'click'],
    ['<input id="a">', 'focus'],
    ['<button id="a" aria-haspopup="dialog">Pick a date</button>', 'click'],
  ]
  for (const [field, opensOn] of fields) {
    await open(calendar(field, opensOn))
    assert.equal((await fillInput('#a', '2031-03-07')).value, '7/3/2031')
    await fillInput('#a', '2028-12-30')
    await assert.rejects(fillInput('#a', '2029-01-13'), /does not offer that day/)
    assert.deepEqual(await js('[seen, popup.hidden]'), [['2031-3-7', '2028-12-30'], true])
  }
})

test('a calendar that fades in, opens late or opens again is closed all the same', async () => {
  const ways = [
    'popup.hidden = false; popup.animate({ opacity: [0, 0, 0, 1] }, 200)',
    'setTimeout(() => popup.hidden = false, 150)',
    'popup.hidden = false; addEventListener("mouseup", () => seen.length || setTimeout(() => a.focus(), 50, seen.push(1)))',
  ]
  for (const way of ways) {
    await open(`<input id="a" placeholder="mm/dd/yyyy"><div id="popup" hidden style="position:absolute;width:99px">${'<p>Day</p>'.repeat(9)}</div>
      <script>a.onfocus = () => { ${way} }; onmousedown = () => popup.hidden = true</script>`)
    await fillInput('#a', '2031-03-07')
    const afterItsTimers = 'new Promise(resolve => setTimeout(() => resolve([a.value, popup.hidden]), 150))'
    assert.deepEqual(await js(afterItsTimers), ['03/07/2031', true], way)
  }
})

test('a field commits without closing the panel around it, which closes when it loses the focus', async () => {
  for (const [attributes, rest] of [
    ['tabindex="-1"', '<button>Apply</button>'],
    ['', '<button>Apply</button>'],
    ['', '<p><input></p>'],
  ]) {
    await open(`<div id="panel" ${attributes} onfocusout="hidden = !contains(event.relatedTarget)">
      <input id="a" onblur="seen.push(value)">${rest}</div>`)
    await fillInput('#a', '65')
    assert.deepEqual(await js('[seen, panel.hidden]'), [['65'], false])
  }
})

test('a slider whose value only counts steps is set to the amount that it shows', async () => {
  await open(`${slider({ max: 9 })}<script>
    s.ariaValueText = '0 GB'
    s.addEventListener('keydown', () => s.ariaValueText = s.ariaValueNow * 2 + ' GB')</script>`)
  for (const amount of [8, 16]) assert.equal((await fillInput('#s', amount)).value, `${amount} GB`)
  await assert.rejects(fillInput('#s', 7), /does not stop at 7/)
  assert.equal(await js('s.ariaValueNow'), '8')
})

test('a calendar with no arrows is turned by its lists', async () => {
  const options = (length, label) => Array.from({ length }, (_, at) => `<option>${label(at)}</option>`).join('')
  const months = options(12, at => 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ')[at])
  await open(`<input id="a" readonly onclick="popup.hidden = false"><div id="popup" hidden style="position:absolute;width:200px">
    <select id="m">${months}</select><select id="y">${options(3, at => 2029 + at)}</select>
    <p onclick="a.value = [event.target.textContent, m.value, y.value].join(' '); popup.hidden = true">
    ${Array.from({ length: 30 }, (_, at) => `<span>${at + 1}</span>`).join(' ')}</div>`)
  assert.equal((await fillInput('#a', '2031-03-07')).value, '7 Mar 2031')
})

test('a mask with slashes and no hint gets the order that it, the page or the language shows', async () => {
  const mask = `value = value.replace(/\\D/g, '').replace(/^(..)(..)(.{1,4}).*/, '$1/$2/$3')`
  const monthsOnly = `${mask}; if (value.includes('/') && value.slice(0, 2) > 12) value = 12 + value.slice(2)`
  for (const [around, script, iso, shown] of [
    ['<div>', monthsOnly, '2031-03-07', '03/07/2031'],
    ['<div lang="en-US">Booked on 25/12/2030', mask, '2031-03-07', '07/03/2031'],
    ['<div lang="en-US">', mask, '2031-03-07', '03/07/2031'],
    ['<div>Postcode', mask, '2031-03-27', '27/03/2031'],
  ]) {
    await open(`${around}<p><input id="a" oninput="${script}">`)
    await fillInput('#a', iso)
    assert.equal(await js('a.value'), shown, around)
  }
})
