// One call of each helper on the `widgets` page, with what shows that it worked.
import path from 'node:path'

/**
 * @typedef {[string, ...unknown[]]} Call
 * @typedef {object} HelperStep
 * @property {Call} call
 * @property {RegExp} [gives] What its result holds.
 * @property {string} [leaves] An expression that then holds in the page.
 * @property {Call[]} [before] After a fresh load of the page.
 * @property {Call[]} [after]
 * @property {boolean} [scriptOnly]
 * @property {object} [browse] The same as a JSON action spec.
 * @property {(page: import('../contenders/raw-cdp.mjs').RawPage) => Promise<unknown>} [raw]
 */

/** @type {(type: string, fields: object) => object} */
const action = (type, fields) => ({ actions: [{ type, ...fields }] })
/** @type {(expression: string) => HelperStep['raw']} */
const evaluating = expression => page => page.evaluate(expression)
/** @type {HelperStep['raw']} */
const capturing = page => page.send('DOMSnapshot.captureSnapshot', { computedStyles: [] })

/** @type {(base: string, folder: string) => HelperStep[]} */
export function helperSteps(base, folder) {
  const [here, other, file] = [`${base}/widgets`, `${base}/small`, path.join(folder, 'note.txt')]
  const [picture, pdf] = ['shot.png', 'page.pdf'].map(name => path.join(folder, name))
  /** @type {Record<string, Call[]>} */
  const calls = {
    spare: [['useOrCreateTaskSpace', 'spare']],
    closeSpare: [['closeTaskSpace', 'spare']],
    closeTab: [['closeTab']],
    focus: [['click', '#name']],
  }
  const atOther = 'document.title === "small"'
  return [
    ...[
      'useOrCreateTaskSpace',
      'taskSpace',
      'switchTaskSpace',
      'claimTaskSpace',
      'takeOverTaskSpace',
      'waitForAgentControl',
    ].map(helper => /** @type {HelperStep} */ ({ call: [helper, 'spare'], before: calls.spare, gives: /"spare"/ })),
    { call: ['profiles'], gives: /isDefault/ },
    { call: ['listTaskSpaces'], gives: /ownership/ },
    { call: ['newTaskSpace', 'fresh'], gives: /"fresh"/, after: [['closeTaskSpace', 'fresh']] },
    { call: ['completeTaskSpace', 'spare'], before: calls.spare, gives: /true/ },
    { call: ['closeTaskSpace', 'spare'], before: calls.spare, gives: /true/ },
    {
      call: ['handOffTaskSpace', 'spare'],
      before: calls.spare,
      gives: /true/,
      after: [['takeOverTaskSpace', 'spare']],
    },

    { call: ['openOrReuseTab', here], gives: /"reused":true/ },
    {
      call: ['gotoAndWait', other],
      leaves: atOther,
      browse: { url: other },
      raw: page => page.load('Page.navigate', { url: other }),
    },
    { call: ['gotoUrl', other], leaves: atOther },
    { call: ['goBack'], before: [['gotoAndWait', other]], gives: /widgets/ },
    { call: ['goForward'], before: [['gotoAndWait', other], ['goBack']], leaves: atOther },
    { call: ['reload'], before: [['js', 'old = 1']], leaves: '!window.old', raw: page => page.load('Page.reload') },
    { call: ['newTab', other], leaves: atOther, after: calls.closeTab },
    { call: ['closeTab'], before: [['newTab', other]], leaves: `!(${atOther})` },
    { call: ['switchTab'], gives: /widgets/ },
    ...['listTabs', 'currentTab', 'ensureRealTab', 'pageInfo'].map(
      helper => /** @type {HelperStep} */ ({ call: [helper], gives: /widgets/, raw: evaluating('document.title') }),
    ),
    { call: ['iframeTarget', 'nowhere'], gives: /^(null)?\s*$/ },

    { call: ['snapshotText'], gives: /Press/, browse: { snapshot: true }, raw: capturing },
    ...['snapshot', 'snapshotRaw', 'readPage'].map(
      helper => /** @type {HelperStep} */ ({ call: [helper], gives: /Kenya/, raw: capturing }),
    ),
    { call: ['readTable', 'table'], gives: /Kenya/, raw: evaluating('document.querySelector("table").innerText') },
    { call: ['elementCenter', '#press'], gives: /"x"/, raw: evaluating('press.getBoundingClientRect().x') },
    { call: ['consoleMessages'], before: [['js', 'console.log("hello")']], gives: /hello/ },
    { call: ['networkRequests', { url: '/widgets' }], gives: /widgets/ },
    { call: ['drainEvents'], before: [['drainEvents'], ['reload']], gives: /Page\.loadEventFired/ },
    {
      call: ['getCookies'],
      before: [['js', 'document.cookie = "a=kept"']],
      gives: /kept/,
      raw: page => page.send('Network.getCookies'),
    },
    {
      call: ['captureScreenshot', picture],
      gives: /\.png/,
      browse: { screenshot: true },
      raw: page => page.screenshot(picture),
    },
    { call: ['savePdf', pdf], gives: /\.pdf/, raw: page => page.send('Page.printToPDF') },
    {
      call: ['setViewport', { width: 1000, height: 700 }],
      leaves: 'innerWidth === 1000',
      after: [['setViewport', { width: 1280, height: 720 }]],
    },

    {
      call: ['click', '#press'],
      leaves: 'received[0] === "click"',
      browse: action('click', { selector: '#press' }),
      raw: page => page.click('#press'),
    },
    {
      call: ['click', 'text=Press'],
      leaves: 'received[0] === "click"',
      browse: action('click', { selector: 'text=Press' }),
      raw: page => page.click('#press'),
    },
    { call: ['doubleClick', '#press'], leaves: 'received.length === 2', raw: page => page.click('#press', 2) },
    {
      call: ['hover', '#press'],
      leaves: 'press.matches(":hover")',
      browse: action('hover', { selector: '#press' }),
      raw: page => page.click('#press', 0),
    },
    { call: ['dragMouse', ['#card', '#bin']], leaves: 'received[0] === "drop"' },
    { call: ['scroll', { dy: 200 }], leaves: 'scrollY === 200' },
    {
      call: ['scrollBy', 200],
      leaves: 'scrollY === 200',
      browse: action('scroll', { y: 200 }),
      raw: evaluating('scrollBy(0, 200)'),
    },
    { call: ['scrollToBottomUntil', 'scrollY > 0'], leaves: 'scrollY > 0', scriptOnly: true },
    {
      call: ['fillInput', '#name', 'Ada'],
      leaves: 'field.value === "Ada"',
      browse: action('fill', { selector: '#name', value: 'Ada' }),
      raw: page => page.fill('#name', 'Ada'),
    },
    {
      call: ['typeText', 'Ada'],
      before: calls.focus,
      leaves: 'field.value === "Ada"',
      browse: action('type', { selector: '#name', value: 'Ada' }),
      raw: page => Promise.all(['A', 'd', 'a'].map(key => page.press(key))),
    },
    {
      call: ['pressKey', 'a'],
      before: calls.focus,
      leaves: 'field.value === "a"',
      browse: action('press', { key: 'a' }),
      raw: page => page.press('a'),
    },
    {
      call: ['paste', 'Ada'],
      before: calls.focus,
      leaves: 'field.value === "Ada"',
      raw: page => page.send('Input.insertText', { text: 'Ada' }),
    },
    {
      call: ['selectOption', '#size', 'Large'],
      leaves: 'size.value === "Large"',
      browse: action('select', { selector: '#size', value: 'Large' }),
      raw: evaluating('size.value = "Large"'),
    },
    {
      call: ['check', '#off'],
      leaves: 'off.checked',
      browse: action('check', { selector: '#off' }),
      raw: page => page.click('#off'),
    },
    {
      call: ['uncheck', '#on'],
      leaves: '!on.checked',
      browse: action('uncheck', { selector: '#on' }),
      raw: page => page.click('#on'),
    },
    { call: ['uploadFile', '#file', file], before: [['writeFile', file, 'words']], leaves: 'file.files.length === 1' },
    { call: ['handleDialog', { accept: true }], before: [['click', '#ask']], leaves: 'received[0] === true' },
    { call: ['dispatchKey', '#name'], leaves: 'received[0] === "Enter"' },

    {
      call: ['waitForElement', '#press'],
      gives: /true|"ok"/,
      browse: action('wait', { selector: '#press' }),
      raw: evaluating('!!press'),
    },
    { call: ['waitForLoad'], gives: /true/ },
    { call: ['waitForUrl', 'widgets'], gives: /true/ },
    { call: ['waitForNetworkIdle', { idleMs: 0 }], gives: /true/ },
    { call: ['waitForResponse', '/small'], before: [['click', '#get']], gives: /A small page/ },
    { call: ['waitForDownload'], before: [['click', '#save']], gives: /note.*\.txt/ },
    { call: ['wait', 0], gives: /^(null)?\s*$|undefined/ },

    { call: ['js', '6 * 7'], gives: /42/, raw: evaluating('6 * 7') },
    {
      call: ['elementEval', '#press', 'button => button.textContent'],
      gives: /Press/,
      raw: evaluating('press.textContent'),
    },
    ...['browserFetch', 'httpGet', 'serverFetch'].map(
      helper =>
        /** @type {HelperStep} */ ({
          call: [helper, other],
          gives: /A small page/,
          raw: evaluating('fetch("/small").then(answer => answer.text())'),
        }),
    ),
    {
      call: ['cdp', 'Page.getLayoutMetrics'],
      gives: /cssContentSize/,
      raw: page => page.send('Page.getLayoutMetrics'),
    },
    { call: ['writeFile', file, 'words'], gives: /note\.txt/ },
    { call: ['readFile', file], gives: /words/ },

    { call: ['saveSiteNote', 'tips', 'Press first.', { site: 'bench', replace: true }], gives: /tips/ },
    {
      call: ['saveSiteTool', 'press', { site: 'bench', last: 1, replace: true }],
      before: [['click', '#press']],
      gives: /runSiteTool/,
    },
    { call: ['runSiteTool', 'bench', 'press'], leaves: 'received[0] === "click"', scriptOnly: true },
    { call: ['runSteps', [{ do: 'click', args: { target: '#press' } }]], leaves: 'received[0] === "click"' },
    { call: ['runSiteBrowserTool', 'django-admin', 'form_errors'], gives: /\[]/ },
    ...['learnContext', 'siteSkills', 'siteSkillsForUrl'].map(
      helper => /** @type {HelperStep} */ ({ call: [helper, here], gives: /tips/ }),
    ),
    { call: ['help', 'click'], gives: /click\(/, scriptOnly: true },
    { call: ['cliLog', 'hello'], gives: /hello/, scriptOnly: true },
  ]
}
