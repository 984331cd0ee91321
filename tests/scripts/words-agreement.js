// The page finds plain cases of `text=` and `loc=role:` by itself. After `>>` only a capture searches, so the two can be compared.

const BRIEF = { timeout: 0.25 }
const CLIPPED = 'position: absolute; width: 1px; height: 1px; overflow: hidden'
const OVER = 'position: absolute; inset: 0; background: black'

/** Pages that have the word "Go", where the short cut could be wrong. */
const PAGES = [
  '<button>Go</button>',
  '<p>Go</p><button aria-label="Go">➜</button>',
  '<p>Go</p><button><svg width="9" height="9"><title>Go</title></svg></button>',
  '<p>Go</p><button aria-labelledby="n">➜</button><i id="n" style="display: none">Go</i>',
  '<p>Go</p><button>Go ›</button>',
  '<p>Go</p><input type="submit" value="Go">',
  '<p>Go</p><input placeholder="Go">',
  '<label>Go <input></label>',
  '<label for="f">Go</label><input id="f" type="checkbox"><input placeholder="Go there">',
  '<label for="f">Go</label><select id="f"><option>x<option>y</select>',
  '<label for="f">Go</label><input id="f" style="display: none"><input>',
  '<p style="color: white">Go</p>',
  '<p style="color: transparent">Go</p>',
  '<p style="opacity: 0.01">Go</p>',
  '<p style="filter: opacity(0)">Go</p>',
  '<div style="clip-path: inset(50%)"><p>Go</p></div>',
  `<p style="${CLIPPED}">Go</p><p>Go on</p>`,
  `<div style="position: relative"><p>Go</p><div style="${OVER}"></div></div>`,
  '<svg><text y="20" fill="none">Go</text></svg>',
  '<p style="font-size: 0; padding: 9px">Go</p>',
  '<i class="material-icons">go</i>',
]
const HELPERS = {
  wait: target => waitForElement(target, BRIEF),
  click: target => click(target, BRIEF),
  fill: target => fillInput(target, 'y', BRIEF),
  select: target => selectOption(target, 'y', BRIEF),
  check: target => check(target, BRIEF),
}
const RECORD = `<script>
  const reached = []
  for (const type of ['mousedown', 'input'])
    addEventListener(type, ({ target }) => reached.push([...document.querySelectorAll('*')].indexOf(target)))
</script>`

async function outcomeOf(html, helper, target) {
  await js(`document.body.innerHTML = ${JSON.stringify(html)}; reached.length = 0`)
  const result = await HELPERS[helper](target).then(Boolean, () => false)
  return { html, helper, result, reached: await js('reached') }
}

test('the page and a capture give the same element for the same words', async () => {
  await openHtml(`${RECORD}<body>`)
  let successes = 0
  for (const html of PAGES) {
    for (const helper of html.includes('<label') ? Object.keys(HELPERS) : ['wait', 'click']) {
      const captured = await outcomeOf(html, helper, 'html >> text=Go')
      assert.deepEqual(await outcomeOf(html, helper, 'text=Go'), captured)
      successes += Number(captured.result)
    }
  }
  assert.ok(successes >= 20, `only ${successes} calls worked`)
})

test('the page and a capture give the same element for the same role and name', async () => {
  const pages = [
    ['button', '<button> <b>Go</b> </button><a href="#">Stop</a>'],
    ['button', '<a href="#">Go</a>'],
    ['button', '<button role="tab">Go</button>'],
    ['button', '<button aria-label="Stop">Go</button>'],
    ['button', '<button aria-label="Go">➜</button>'],
    ['button', '<button aria-label="Go">➜</button><input type="button" value="Go">'],
    ['button', '<button aria-label="Go" aria-labelledby="n">➜</button><i id="n">Stop</i>'],
    ['button', '<button id="n">Go</button><button aria-labelledby="n">➜</button>'],
    ['button', '<button><b>Go</b> on</button>'],
    ['button', '<button><b>Go</b><img alt="back" width="9" height="9"></button>'],
    ['button', '<label for="b">Stop</label><button id="b">Go</button>'],
    ['link', '<a>Go</a>'],
    ['link', '<a href="#" style="text-transform: uppercase">Go</a>'],
    ['textbox', '<label>Go <input></label>'],
    ['textbox', '<label>Go <input type="search"></label>'],
    ['textbox', '<label for="f">Go</label><label for="f">on</label><input id="f">'],
    ['checkbox', '<label><input type="checkbox"> Go</label>'],
    ['combobox', '<label for="f">Go</label><select id="f"><option>x</select>'],
  ]
  await openHtml(`${RECORD}<body>`)
  let successes = 0
  for (const [role, html] of pages) {
    const outcomeBy = async target => {
      await js(`document.body.innerHTML = ${JSON.stringify(html)}`)
      const place = element => [...document.querySelectorAll('*')].indexOf(element)
      return { html, found: await elementEval(target, place, { timeout: 0 }).catch(error => error.code) }
    }
    const captured = await outcomeBy(`loc=css:html >> role:${role}[name="Go"]`)
    assert.deepEqual(await outcomeBy(`loc=role:${role}[name="Go"]`), captured)
    successes += Number(captured.found > 0)
  }
  assert.ok(successes >= 6, `only ${successes} calls worked`)
})

test('both see the same words of a page with every kind of control', async () => {
  await openOrReuseTab(`${base}snapshot/controls.html`, { wait: true })
  const texts = await js(
    `[...document.body.querySelectorAll(':not(script, style, :has(*))')].map(leaf => leaf.textContent.trim())`,
  )
  const phrases = [...new Set(texts)].filter(text => /^[\p{L} ]{2,40}$/u.test(text))
  assert.ok(phrases.length > 30)
  for (const words of phrases) {
    assert.equal(await HELPERS.wait(`text=${words}`), await HELPERS.wait(`html >> text=${words}`), words)
  }
})
