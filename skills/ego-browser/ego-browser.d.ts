// The globals of an ego-browser script.
// Generated from the helper table: UPDATE_GENERATED=1 cargo test -p ego-script

/** Choose a task space for this run, creating it if need be. Every script begins with this. Name the task in a few words. A number only finds, by id. */
declare function useOrCreateTaskSpace(nameOrId: number | string, options?: {profile?: string, isolated?: boolean, writes?: 'allow' | 'ask' | 'never'}): Promise<SpaceInfo>

/** List all task spaces. */
declare function listTaskSpaces(): Promise<SpaceInfo[]>

/** Create a task space and choose it. A name that is in use gets a number after it. */
declare function newTaskSpace(name: string, options?: {profile?: string, isolated?: boolean, writes?: 'allow' | 'ask' | 'never'}): Promise<SpaceInfo>

/** Choose a task space that exists. */
declare function switchTaskSpace(nameOrId: number | string): Promise<SpaceInfo>

/** Choose a task space that exists, unless the person took it. */
declare function claimTaskSpace(nameOrId: number | string): Promise<TaskSpace>

/** Finish a task, keeping its tabs or closing the space. */
declare function completeTaskSpace(nameOrId: number | string, options?: {keep?: boolean}): Promise<Completion>

/** Close a task space and its tabs. */
declare function closeTaskSpace(nameOrId: number | string): Promise<Completion>

/** Ask the person to act in the space: a login, a captcha, a payment. Page helpers there fail with "user is controlling" until the space comes back. */
declare function handOffTaskSpace(nameOrId?: number | string | null, options?: {message?: string}): Promise<Completion>
declare function handOffTaskSpace(options?: {message?: string}): Promise<Completion>

/** Take a space back after a hand-off, on the person's word. Refused for a space that the person took: only they can give that back. */
declare function takeOverTaskSpace(nameOrId?: number | string | null): Promise<TaskSpace>

/** Wait until the person gives the space back. It never takes control. On a time-out it throws, and the hand-off stands. */
declare function waitForAgentControl(nameOrId?: number | string | null, options?: {timeout?: number, interval?: number}): Promise<SpaceInfo>
declare function waitForAgentControl(options?: {timeout?: number, interval?: number}): Promise<SpaceInfo>

/** Wait for the person's answer to a write that is held. Call it after `write_held`. It throws `write_refused` if the write was not sent. It waits 600 s. */
declare function waitForApproval(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<ApprovedWrite[]>

/** Choose a task space, and give it as an object. A new one has a blank Page `p1`. The name of a space that the person holds fails with the code `EGO_TASK_SPACE_NAME_IN_USE`. */
declare function taskSpace(nameOrId: number | string, options?: {profileId?: string, isolated?: boolean, writes?: 'allow' | 'ask' | 'never'}): Promise<TaskSpace>

/** List the profiles that a new space can be on. */
declare function profiles(): Promise<{id: string, name: string, isDefault: boolean}[]>

/** Turn to a tab that shows the URL, or open one. */
declare function openOrReuseTab(url: string, options?: {wait?: boolean, settle?: number, match: 'exact' | 'origin' | 'origin+path' | 'includes', tab?: string | {targetId: string}, timeout?: number}): Promise<OpenedTab>

/** Navigate the tab and wait for the page to load. The URL may be relative, as snapshots print it. A failed navigation throws with the network error. */
declare function gotoAndWait(url: string, options?: {wait?: boolean, settle?: number, tab?: string | {targetId: string}, timeout?: number}): Promise<Arrival>

/** Start to navigate, without waiting for the page. */
declare function gotoUrl(url: string, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<Arrival>

/** Go back one page. */
declare function goBack(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<Arrival>

/** Go forward one page. */
declare function goForward(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<Arrival>

/** Load the page again. A form is not posted again. */
declare function reload(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<Arrival>

/** Open a tab, which becomes the current one. */
declare function newTab(url?: string | null, options?: {wait?: boolean, tab?: string | {targetId: string}, timeout?: number}): Promise<TabInfo>
declare function newTab(options?: {wait?: boolean, tab?: string | {targetId: string}, timeout?: number}): Promise<TabInfo>

/** List the space's tabs, its popups included. */
declare function listTabs(options?: {includeChrome?: boolean, tab?: string | {targetId: string}, timeout?: number}): Promise<TabInfo[]>

/** Give the current tab, or null. */
declare function currentTab(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<TabInfo | null>

/** Make a tab the current one. */
declare function switchTab(tab: string | {targetId: string}, options?: {timeout?: number}): Promise<TabInfo>

/** Close a tab, by default the current one, and give its id. */
declare function closeTab(tab?: string | {targetId: string} | null, options?: {timeout?: number}): Promise<string>
declare function closeTab(options?: {timeout?: number}): Promise<string>

/** Turn to a tab that shows a web page. Gives null if there is none. */
declare function ensureRealTab(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<TabInfo | null>

/** Give the URL, title, viewport and page size, or the open dialog. */
declare function pageInfo(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<PageInfo>

/** Give the id of a frame for js(source, id), or null. */
declare function iframeTarget(urlPart: string, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<string | null>

/** Print a short view of what you have not yet seen, and the rows that hold some words. A run ends with the same view by itself. Call this to see several pages in one run, or to get rows by their words. It prints to standard error. */
declare function look(words?: string[] | string | null, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<void>
declare function look(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<void>

/** Give what a person can see and use, as text with refs. A ref holds until the next snapshot of the tab; a `loc=` also survives a reload. `find`, `diff` and `maxTokens` narrow what is printed, not which refs work. */
declare function snapshotText(options?: {scope?: 'full_page' | 'only_within_viewport' | 'subtree', root?: string, interactive?: boolean, find?: string[] | string, diff?: boolean, maxTokens?: number, includeActionMarks?: boolean, includeStableLocator?: boolean, tab?: string | {targetId: string}, timeout?: number}): Promise<string>

/** Give the snapshot's text together with its refs as data. */
declare function snapshot(options?: {scope?: 'full_page' | 'only_within_viewport' | 'subtree', root?: string, interactive?: boolean, find?: string[] | string, diff?: boolean, maxTokens?: number, includeActionMarks?: boolean, includeStableLocator?: boolean, tab?: string | {targetId: string}, timeout?: number}): Promise<Snapshot>

/** The same as snapshot. */
declare function snapshotRaw(options?: {scope?: 'full_page' | 'only_within_viewport' | 'subtree', root?: string, interactive?: boolean, find?: string[] | string, diff?: boolean, maxTokens?: number, includeActionMarks?: boolean, includeStableLocator?: boolean, tab?: string | {targetId: string}, timeout?: number}): Promise<Snapshot>

/** Give the main content as Markdown. */
declare function readPage(options?: {root?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<string>

/** Give a table or grid as one object a row, scrolling a virtual one to its end. */
declare function readTable(target: string, options?: {nth?: number, until?: Record<string, any>, tab?: string | {targetId: string}, timeout?: number}): Promise<Record<string, any>[]>

/** Give the middle of an element, scrolling it into view. */
declare function elementCenter(target: string, options?: {nth?: number, tab?: string | {targetId: string}, timeout?: number}): Promise<Point>

/** Give the tab's recent console messages and page errors. */
declare function consoleMessages(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<ConsoleMessage[]>

/** Give the tab's recent requests, without headers or bodies. */
declare function networkRequests(options?: {url?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<RequestSummary[]>

/** Give the space's browser events since the last call. Cookies, Authorization and request bodies are left out. Past 10,000 the oldest go, and `Ego.eventsDropped` says how many. */
declare function drainEvents(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<BrowserEvent[]>

/** Give the cookies of the current page, values included. */
declare function getCookies(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<any[]>

/** Save a picture of the viewport, the page or an element, and give its path. One pixel is one CSS pixel, so a point in the picture is a point for click. A path ending in .jpg gives a JPEG. */
declare function captureScreenshot(path?: string | null, options?: {full?: boolean, clip?: {x: number, y: number, width: number, height: number, scale?: number}, target?: string, raw?: boolean, annotate?: boolean, maxSide?: number, tab?: string | {targetId: string}, timeout?: number}): Promise<string>
declare function captureScreenshot(options?: {full?: boolean, clip?: {x: number, y: number, width: number, height: number, scale?: number}, target?: string, raw?: boolean, annotate?: boolean, maxSide?: number, tab?: string | {targetId: string}, timeout?: number}): Promise<string>

/** Print the page to a PDF, and give its path. */
declare function savePdf(path: string, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<string>

/** Set the size of the tab's viewport, in CSS pixels. */
declare function setViewport(options?: {width: number, height: number, tab?: string | {targetId: string}, timeout?: number}): Promise<void>

/** Click an element or a point. It waits until the element can be clicked, and throws if the click would land elsewhere. The receipt tells of any navigation, new tab, dialog or download. */
declare function click(target: string | [number, number] | {selector?: string, x?: number, y?: number}, options?: {nth?: number, button?: 'left' | 'middle' | 'right', clicks?: number, clickCount?: number, modifiers?: number | string | string[], label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>

/** Click twice. */
declare function doubleClick(target: string | [number, number] | {selector?: string, x?: number, y?: number}, options?: {nth?: number, button?: 'left' | 'middle' | 'right', clicks?: number, clickCount?: number, modifiers?: number | string | string[], label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>

/** Move the pointer onto an element or a point. */
declare function hover(target: string | [number, number] | {selector?: string, x?: number, y?: number}, options?: {nth?: number, button?: 'left' | 'middle' | 'right', clicks?: number, clickCount?: number, modifiers?: number | string | string[], label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>

/** Press at the first target, move through the others, and release. It serves pointer drags and HTML drag-and-drop, and throws when an HTML drop is not accepted. */
declare function dragMouse(points: (string | [number, number] | {selector?: string, x?: number, y?: number})[], options?: {button?: 'left' | 'middle' | 'right', delayMs?: number, label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>

/** Turn the mouse wheel over a point. */
declare function scroll(options?: {x?: number, y?: number, dx?: number, dy?: number, label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>
declare function scroll(arg0?: Record<string, any>): Promise<Receipt>
declare function scroll(x?: number, y?: number, arg2?: Record<string, any>): Promise<Receipt>

/** Scroll the window, or the main pane if the window does not scroll. */
declare function scrollBy(pixels?: number | null, options?: {dx?: number, dy?: number, left?: number, top?: number, behavior?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Point>
declare function scrollBy(options?: {dx?: number, dy?: number, left?: number, top?: number, behavior?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Point>

/** Replace the text of a field or an editor. It serves every input type, textareas, and rich and code editors. The value is read back, and the call throws if the page did not keep it. */
declare function fillInput(target: string, value: string | number, options?: {nth?: number, label?: string, clearFirst?: boolean, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>

/** Type into whatever has the focus, key by key. */
declare function typeText(text: string | number, options?: {label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>

/** Press a key or a chord. */
declare function pressKey(key: string, modifiers?: number | string | string[] | null, options?: {label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>
declare function pressKey(key: string, options?: {label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>

/** Pick options of a native or custom list, by exact value or label. */
declare function selectOption(target: string, option: (string | number)[] | string | number, options?: {nth?: number, label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>

/** Tick a checkbox, switch or radio button, if it is not ticked. */
declare function check(target: string, options?: {nth?: number, label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>

/** Clear a checkbox or switch, if it is ticked. */
declare function uncheck(target: string, options?: {nth?: number, label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>

/** Give files to a file input, or to whatever opens a file chooser. */
declare function uploadFile(target: string, paths: string[] | string, options?: {nth?: number, label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>

/** Paste into the focus. The person's clipboard is left alone. */
declare function paste(text?: string | null, options?: {html?: string, label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>
declare function paste(options?: {html?: string, label?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>

/** Answer the open alert, confirm, prompt or HTTP sign-in. A passkey prompt, and one to open another program, can only be declined. */
declare function handleDialog(options?: {accept?: boolean, text?: string, username?: string, password?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>

/** Send a DOM key event to an element, or a raw one to the page. The object form takes the parameters of `Input.dispatchKeyEvent`. Prefer pressKey, whose keys are real. */
declare function dispatchKey(target?: string | null, key?: string | null, event?: string | null, options?: {params?: Record<string, any>, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>
declare function dispatchKey(options?: {params?: Record<string, any>, tab?: string | {targetId: string}, timeout?: number}): Promise<Receipt>
declare function dispatchKey(target?: string, key?: string, event?: string): Promise<Receipt>

/** Set several fields of any kind, by their words. A key is a field's words, or a target that begins with `@`, `text=`, `loc=`, `css=` or `xpath=`. Text and numbers are filled in, or chosen if the field is a list; an array is chosen; `true` and `false` tick and clear. If some fields are not found, the others are still set, and the error names the missing ones. */
declare function fillForm(fields?: Record<string, string | number | boolean | string[]>): Promise<void>

/** Set fields as fillForm does, then press the button that sends their form. With no fields, it confirms the dialog in front, or sends the form that has the focus. It says which button it pressed. It presses nothing if a field was not set, or if several buttons may be meant. */
declare function submit(fields?: Record<string, string | number | boolean | string[]>): Promise<any>

/** Confirm the dialog in front, as submit does, if there is one. It gives `false`, and says so, if no dialog is open. */
declare function confirmDialog(): Promise<boolean>

/** Wait up to 10 s for an element. Gives false on a time-out. */
declare function waitForElement(target: string, options?: {nth?: number, visible?: boolean, gone?: boolean, tab?: string | {targetId: string}, timeout?: number}): Promise<boolean>

/** Wait up to 15 s for the page to load. Gives false on a time-out. */
declare function waitForLoad(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<boolean>

/** Wait up to 10 s for the tab's URL to hold a text. Gives false on a time-out. */
declare function waitForUrl(urlPart: string, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<boolean>

/** Wait up to 10 s for requests to end. Gives false on a time-out. Event streams, WebSockets and requests pending for over 5 s do not count. */
declare function waitForNetworkIdle(options?: {idleMs?: number, tab?: string | {targetId: string}, timeout?: number}): Promise<boolean>

/** Give the next response whose URL holds a text, with its body. It counts from the start of the last action or navigation, so call it after the click. */
declare function waitForResponse(urlPart: string, options?: {encoding?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<FetchedResponse>

/** Give the download that the last action began, once it is complete. After several actions that each began one, each call gives the next. */
declare function waitForDownload(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<Download>

/** Run JavaScript in the page and give its value. Promises are awaited, and a top-level `return` or `await` works. Page errors are thrown. The script's own variables are not in the page. */
declare function js(source: string | ((...args: any[]) => any), targetId?: string | null, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<any>
declare function js(source: string | ((...args: any[]) => any), options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<any>

/** Call a function in the page with an element, and give its value. A last argument that holds only `tab`, `timeout` or `nth` is taken for options. */
declare function elementEval(target: string, fn: string | ((...args: any[]) => any), args: any[], options?: {nth?: number, tab?: string | {targetId: string}, timeout?: number}): Promise<any>
declare function elementEval(target?: string, fn?: string | ((...args: any[]) => any), arg2?: any): Promise<any>

/** Fetch a URL as the page, with its cookies, and give the body as text. A failure status throws, as in `HTTP 404`. */
declare function browserFetch(url: string, options?: {method?: string, headers?: Record<string, string>, body?: string, saveAs?: string, encoding?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<string>

/** The same as browserFetch. */
declare function httpGet(url: string, options?: {method?: string, headers?: Record<string, string>, body?: string, saveAs?: string, encoding?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<string>

/** Send a DevTools protocol command and give its result. It refuses other spaces' targets, closing the browser, and the whole profile's cookies and storage. */
declare function cdp(method: string, params?: Record<string, any> | null, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<any>
declare function cdp(method: string, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<any>

/** Change the device, preferences, place or network that the space's pages see, and give all that is in force. Calls add up. `false` ends one setting, and `reset: true` all of them. Under a device, clicks are taps. A page that reads its user agent or language only as it loads needs a reload. */
declare function emulate(options?: {device?: string | false, viewport?: {width: number, height: number} | false, colorScheme?: 'light' | 'dark' | false, reducedMotion?: 'reduce' | 'no-preference' | boolean | false, locale?: string | false, timezone?: string | false, geolocation?: {latitude: number, longitude: number, accuracy?: number} | false, offline?: boolean, network?: 'slow-3g' | 'slow-4g' | 'fast-4g' | {latency?: number, downloadKbps?: number, uploadKbps?: number} | false, reset?: boolean, tab?: string | {targetId: string}, timeout?: number}): Promise<Emulation>

/** Answer the space's matching requests in the server's place. The newest mock that matches wins. With only `delay`, the request goes on to the real server after it. */
declare function mockRequests(urlPattern: string, options?: {json?: any, body?: string, status?: number, headers?: Record<string, string>, delay?: number, abort?: boolean, method?: string, tab?: string | {targetId: string}, timeout?: number}): Promise<void>

/** Remove the mocks with this pattern, or all, and give their number. */
declare function unmockRequests(urlPattern?: string | null, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<number>
declare function unmockRequests(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<number>

/** Give the headers, bodies and timing of the space's latest request whose URL holds this. Credentials read `(hidden)`. */
declare function requestDetails(urlPart: string, options?: {method?: string, maxChars?: number, reveal?: string[], tab?: string | {targetId: string}, timeout?: number}): Promise<RequestDetails>

/** Save the space's recent traffic as an HTTP Archive, and give its path. Credentials, unusual headers and all that looks like a token read `(hidden)`. Responses have their bodies while their page is open. */
declare function saveHar(path: string, options?: {reveal?: string[], tab?: string | {targetId: string}, timeout?: number}): Promise<string>

/** Start a video of the space's current tab. It goes on across rounds and follows the current tab, for at most 30 minutes. It leaves out the time that the person drives. If the task or ego-browser ends first, the file is written then. */
declare function startRecording(path: string, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<void>

/** End the video, save it, and give its path. */
declare function stopRecording(path?: string | null, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<string>
declare function stopRecording(options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<string>

/** Give the text that the space's pages copied last. Each space has a clipboard of its own. The person's is neither read nor written. */
declare function readClipboard(options?: {html?: boolean, tab?: string | {targetId: string}, timeout?: number}): Promise<string>

/** Let the space go on to one host whose certificate is self-signed. */
declare function acceptCertificate(host: string, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<void>

/** Read a text file. A file that is not UTF-8 needs `encoding`, unless a byte order mark or an HTML or XML declaration names one. */
declare function readFile(path: string, encoding?: string | null): Promise<string>

/** Write a UTF-8 text file and give its absolute path. Missing folders are made, and an existing file is replaced. If the write fails, the old file is kept. */
declare function writeFile(path: string, text: string): Promise<string>

/** Fetch a URL from outside the browser, without its cookies. Gives the body as text. A failure status throws, as in `HTTP 404`. */
declare function serverFetch(url: string, options?: {method?: string, headers?: Record<string, string>, body?: string, saveAs?: string, encoding?: string, timeout?: number}): Promise<string>

/** Give the notes and tools for the current page, or a URL. */
declare function learnContext(url?: string | null): Promise<{exists: boolean, siteId: string | null, siteName: string | null, domain: string | null, knowledge: {siteId: string, fileName: string, content: string}[], tools: {siteId: string, toolName: string, toolType: 'node' | 'browser', description: string, args: Record<string, any>, example: string}[], problems?: string[]}>

/** List the sites that match the current page, or a URL. With no page open, it lists them all. */
declare function siteSkills(url?: string | null): Promise<{id: string, name: string, path: string, domains: string[], notes: string[], nodeTools: Record<string, any>, browserTools: Record<string, any>}[]>

/** List the sites that match a URL. */
declare function siteSkillsForUrl(url: string): Promise<{id: string, name: string, path: string, domains: string[], notes: string[], nodeTools: Record<string, any>, browserTools: Record<string, any>}[]>

/** Run a site's node tool and give its result. The arguments are checked against the site's manifest first. */
declare function runSiteTool(siteId: string, tool: string, args?: Record<string, any> | null): Promise<any>

/** Run a site's browser tool in the page. */
declare function runSiteBrowserTool(siteId: string, tool: string, args?: Record<string, any> | null, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<any>
declare function runSiteBrowserTool(siteId: string, tool: string, options?: {tab?: string | {targetId: string}, timeout?: number}): Promise<any>

/** Save what this space just did as a tool for runSiteTool. It takes the steps since the last save, without failures and reads, and starts from their first page. A read at the end becomes the result. A password becomes a required argument. */
declare function saveSiteTool(name: string, options?: {args?: Record<string, any>, from?: string, last?: number, without?: string[], keepValues?: boolean, description?: string, site?: string, replace?: boolean}): Promise<SavedTool>

/** Save a note on the current site for learnContext. */
declare function saveSiteNote(name: string, text: string, options?: {site?: string, replace?: boolean}): Promise<SavedNote>

/** Run the steps that saveSiteTool wrote. Saved tools call this. A step that breaks is named, with the nearest candidates on the page. */
declare function runSteps(steps: {do: string, args?: Record<string, any>, was?: string, tab?: number, settle?: boolean, leaves?: boolean}[], values?: Record<string, any> | null): Promise<any>

/** Print a line at once. Strings are printed as they are, other values as JSON. `console.log` does the same. */
declare function cliLog(...values: any[]): void

/** Give the usage of helpers, or list them all. */
declare function help(...names: string[]): string

/** Pause. Rarely needed: actions wait for their target, and reads wait for what an action set off. */
declare function wait(seconds?: number | null): Promise<void>

/** Scroll down in steps until a condition holds or the page ends. It ends with `bottom` when the page has stopped growing at its end, and with `stalled` when it will not move short of its end. */
declare function scrollToBottomUntil(condition?: string | ((...args: any[]) => any) | null, options?: {step?: number, wait?: number, maxSteps?: number, stallLimit?: number, tab?: string | {targetId: string}, timeout?: number}): Promise<ScrollUntilResult>
declare function scrollToBottomUntil(options?: {step?: number, wait?: number, maxSteps?: number, stallLimit?: number, tab?: string | {targetId: string}, timeout?: number}): Promise<ScrollUntilResult>

interface TaskSpace extends SpaceInfo {
  /** The space's number, which is also its `id`. */
  readonly spaceId: number
  /** The space's name. */
  readonly name: string
  /** Who held the space when this object last heard. */
  readonly ownership: Ownership
  /** Give the Page with a label. It creates and checks nothing. A call on a missing or closed Page fails with `page_not_found`. It needs no `await`. */
  page(label: string): Page
  /** Open a blank Page with the next label. Labels last across rounds and restarts, and none is used twice. A popup of a Page gets one too. */
  newPage(options?: {timeout?: number}): Promise<Page>
  /** List the Pages that have a label. */
  pages(options?: {timeout?: number}): Promise<Page[]>
  /** List every tab, with or without a label. */
  tabs(options?: {timeout?: number}): Promise<TaskTab[]>
  /** Give a label to a tab that has none. */
  adopt(page: Page | TaskTab | string, options?: {as?: string, timeout?: number}): Promise<Page>
  /** Take the label from a tab that the agent did not open, and leave it open. */
  release(label: string, options?: {timeout?: number}): Promise<Page>
  /** Give the tab that was in front when the agent last got the space back. It needs no `await`. */
  userPage(): Page | undefined
  /** Wait until the person gives the space back. On a time-out it throws. */
  waitForControl(options?: {interval?: number, timeout?: number}): Promise<TaskSpace>
  /** After `write_held`, wait for the person's answer. It throws if the write was not sent. */
  waitForApproval(options?: {timeout?: number}): Promise<ApprovedWrite[]>
  /** End the task: close the agent's tabs that are not kept, and end all labels. It never closes a tab that may be the person's. The space is closed only if no tab is left. */
  finish(options?: {keep: 'all' | string[], timeout?: number}): Promise<Finished>
  /** Ask the person to act in the space, as handOffTaskSpace does. */
  handOff(options?: {message?: string}): Promise<Completion>
  /** Send a command of the Target or Browser domain, within the rules of cdp. */
  cdp(method: string, params?: Record<string, any> | null, options?: {timeout?: number}): Promise<any>
  cdp(method: string, options?: {timeout?: number}): Promise<any>
}

interface Page {
  /** Its label. A tab from task.tabs() or task.userPage() may have none. */
  readonly label: string | undefined
  /** The number of its space. */
  readonly spaceId: number
  /** `unknown` for a tab that may be the person's. */
  readonly openedBy: 'agent' | 'unknown'
  /** The id of its tab, as last heard. It changes when an idle space is loaded again. */
  readonly targetId: string | undefined
  /** The mouse, for points of the viewport. */
  readonly mouse: PageMouse
  /** The keyboard, for whatever has the focus. */
  readonly keyboard: PageKeyboard
  /** Navigate, and wait until the page has come far enough. The URL may be relative. It throws after 20 s by default, and stops a navigation that has not committed by then. */
  goto(url: string, options?: {referer?: string, waitUntil?: 'commit' | 'domcontentloaded' | 'load' | 'networkidle', timeout?: number}): Promise<Arrival>
  /** Load the page again. A form is not posted again. */
  reload(options?: {waitUntil?: 'commit' | 'domcontentloaded' | 'load' | 'networkidle', timeout?: number}): Promise<Arrival>
  /** Go back one page. */
  goBack(options?: {timeout?: number}): Promise<Arrival>
  /** Go forward one page. */
  goForward(options?: {timeout?: number}): Promise<Arrival>
  /** Give the URL. */
  url(options?: {timeout?: number}): Promise<string>
  /** Give the title. */
  title(options?: {timeout?: number}): Promise<string>
  /** Give the URL, title, viewport and page size, or the open dialog. */
  info(options?: {timeout?: number}): Promise<PageInfo>
  /** Give what a person can see and use, as text with refs. A snapshot of the viewport or of a `root` leaves the refs of earlier ones working. */
  snapshot(options?: {scope?: 'full_page' | 'only_within_viewport' | 'subtree', root?: string, interactive?: boolean, find?: string[] | string, diff?: boolean, maxTokens?: number, includeActionMarks?: boolean, includeStableLocator?: boolean, timeout?: number}): Promise<string>
  /** Give the main content as Markdown. */
  readPage(options?: {root?: string, timeout?: number}): Promise<string>
  /** Give a table or grid as one object a row, scrolling a virtual one to its end. */
  readTable(target: string, options?: {nth?: number, until?: Record<string, any>, timeout?: number}): Promise<Record<string, any>[]>
  /** Save a picture, and give its path. Missing folders are made. */
  screenshot(options?: {path?: string, fullPage?: boolean, clip?: {x: number, y: number, width: number, height: number, scale?: number}, scale?: 'css' | 'device', raw?: boolean, timeout?: number}): Promise<string>
  /** Run a function or an expression in the page, and give its value. The script's own variables are not in the page. Pass what it needs as `arg`, which is copied as JSON. */
  evaluate(fnOrString: string | ((...args: any[]) => any), arg?: any, options?: {timeout?: number}): Promise<any>
  evaluate(fnOrString: string | ((...args: any[]) => any), options?: {timeout?: number}): Promise<any>
  /** Make a request as the page, with its cookies. An error status does not throw. */
  fetch(url: string, options?: {method?: string, headers?: Record<string, string>, body?: string, saveAs?: string, encoding?: string, cache?: string, credentials?: string, integrity?: string, keepalive?: boolean, mode?: string, priority?: string, redirect?: string, referrer?: string, referrerPolicy?: string, timeout?: number}): Promise<PageResponse>
  /** Send a DevTools protocol command to the tab, within the rules of cdp. */
  cdp(method: string, params?: Record<string, any> | null, options?: {timeout?: number}): Promise<any>
  cdp(method: string, options?: {timeout?: number}): Promise<any>
  /** Give this tab's browser events since the last call, as drainEvents does for all. */
  events(options?: {timeout?: number}): Promise<BrowserEvent[]>
  /** Close the tab. */
  close(options?: {timeout?: number}): Promise<void>
  /** Click an element. It waits up to 5 s until the element can be clicked, and throws if the click would land elsewhere. */
  click(target: string, options?: {button?: 'left' | 'middle' | 'right', clickCount?: number, delay?: number, nth?: number, position?: {x: number, y: number}, modifiers?: number | string | string[], force?: boolean, label?: string, timeout?: number}): Promise<PageReceipt>
  /** Click an element twice. */
  dblclick(target: string, options?: {button?: 'left' | 'middle' | 'right', clickCount?: number, delay?: number, nth?: number, position?: {x: number, y: number}, modifiers?: number | string | string[], force?: boolean, label?: string, timeout?: number}): Promise<PageReceipt>
  /** Move the pointer onto an element, with any button that is held. */
  hover(target: string, options?: {nth?: number, position?: {x: number, y: number}, modifiers?: number | string | string[], force?: boolean, label?: string, timeout?: number}): Promise<PageReceipt>
  /** Drag one element onto another. It serves pointer drags and HTML drag-and-drop, and throws when an HTML drop is not accepted. */
  dragAndDrop(from: string, to: string, options?: {button?: 'left' | 'middle' | 'right', sourcePosition?: {x: number, y: number}, targetPosition?: {x: number, y: number}, force?: boolean, label?: string, timeout?: number}): Promise<PageReceipt>
  /** Replace the text of a field or an editor, as fillInput does. */
  fill(target: string, value: string | number, options?: {nth?: number, label?: string, clearFirst?: boolean, timeout?: number}): Promise<PageReceipt>
  /** Give the focus to an element, or to the one control in it. */
  focus(target: string, options?: {nth?: number, timeout?: number}): Promise<PageReceipt>
  /** Give an element the focus, and press a key or a chord. */
  press(target: string, chord: string, options?: {nth?: number, delay?: number, label?: string, timeout?: number}): Promise<PageReceipt>
  /** Tick a checkbox, switch or radio button, if it is not ticked. */
  check(target: string, options?: {nth?: number, label?: string, timeout?: number}): Promise<PageReceipt>
  /** Clear a checkbox or switch, if it is ticked. */
  uncheck(target: string, options?: {nth?: number, label?: string, timeout?: number}): Promise<PageReceipt>
  /** Leave exactly these options of a list chosen, and give their values. `null` and `[]` clear the list. A custom list has no indexes, and gives the names that it was asked for. */
  selectOption(target: string, value: (string | number | {value: string | number} | {label: string | number} | {index: number})[] | string | number | {value: string | number} | {label: string | number} | {index: number} | null, options?: {nth?: number, label?: string, timeout?: number}): Promise<string[]>
  /** Give files to a file input, its label or a wrapper, or to whatever opens a file chooser. */
  setInputFiles(target: string, paths: string[] | string, options?: {nth?: number, label?: string, timeout?: number}): Promise<PageReceipt>
  /** Accept the open alert, confirm or prompt. Gives false if none is open. */
  acceptDialog(text?: string | null, options?: {timeout?: number}): Promise<boolean>
  acceptDialog(options?: {timeout?: number}): Promise<boolean>
  /** Dismiss it. Gives false if none is open. */
  dismissDialog(options?: {timeout?: number}): Promise<boolean>
  /** Wait for an element to be in a state. To `text=`, words that are hidden are not there. */
  waitForSelector(target: string, options?: {nth?: number, state?: 'attached' | 'detached' | 'visible' | 'hidden', timeout?: number}): Promise<boolean>
  /** Wait for the URL to match, and give it. If a popup of the last action matches instead, it fails at once with the code `EGO_URL_OPENED_IN_POPUP`. */
  waitForURL(matcher: string | RegExp | ((url: URL) => boolean), options?: {timeout?: number}): Promise<string>
  /** Wait until a function or an expression in the page is truthy. */
  waitForFunction(fnOrString: string | ((...args: any[]) => any), arg?: any, options?: {polling?: number | 'raf', timeout?: number}): Promise<boolean>
  waitForFunction(fnOrString: string | ((...args: any[]) => any), options?: {polling?: number | 'raf', timeout?: number}): Promise<boolean>
  /** Wait until the page has come this far. */
  waitForLoadState(state?: 'commit' | 'domcontentloaded' | 'load' | 'networkidle' | null, options?: {idleMs?: number, timeout?: number}): Promise<void>
  waitForLoadState(options?: {idleMs?: number, timeout?: number}): Promise<void>
  /** Pause. Rarely needed: actions wait for their target, and reads wait for what an action set off. */
  waitForTimeout(ms: number): Promise<void>
  /** Give the next popup as a Page, within 10 s, or the next download, within 30 s. It listens from the moment of the call. So start it, then act, then await it. */
  waitForEvent(event: 'popup' | 'download', options?: {timeout?: number}): Promise<Page & PageDownload>
  /** Give the page's next request for files, within 10 s. It listens from the moment of the call. */
  waitForFileChooser(options?: {timeout?: number}): Promise<FileChooser>
}

interface PageMouse {
  /** Click a point of the viewport. */
  click(x: number, y: number, options?: {button?: 'left' | 'middle' | 'right', clickCount?: number, delay?: number, label?: string, timeout?: number}): Promise<PageReceipt>
  /** Move the pointer, with any button that is held. */
  move(x: number, y: number, options?: {steps?: number, label?: string, timeout?: number}): Promise<PageReceipt>
  /** Hold a button down where the pointer is. If the script ends first, the button is released with no click or drop. */
  down(options?: {button?: 'left' | 'middle' | 'right', clickCount?: number, timeout?: number}): Promise<PageReceipt>
  /** Release a button that is held. */
  up(options?: {button?: 'left' | 'middle' | 'right', clickCount?: number, timeout?: number}): Promise<PageReceipt>
  /** Turn the wheel where the pointer is. */
  wheel(dx: number, dy: number, options?: {label?: string, timeout?: number}): Promise<PageReceipt>
}

interface PageKeyboard {
  /** Hold a key down, until up or the end of the script. A modifier that is held applies to key presses and to the mouse, and not to typed text. */
  down(key: string, options?: {timeout?: number}): Promise<PageReceipt>
  /** Release a key. */
  up(key: string, options?: {timeout?: number}): Promise<PageReceipt>
  /** Press a key or a chord. Named keys may be in any case. */
  press(chord: string, options?: {delay?: number, label?: string, timeout?: number}): Promise<PageReceipt>
  /** Type into whatever has the focus, key by key. */
  type(text: string | number, options?: {delay?: number, label?: string, timeout?: number}): Promise<PageReceipt>
  /** Insert text in one piece, with no key events. */
  insertText(text: string | number, options?: {label?: string, timeout?: number}): Promise<PageReceipt>
  /** Paste into the focus. The person's clipboard is left alone. */
  paste(text?: string | null, options?: {html?: string, label?: string, timeout?: number}): Promise<PageReceipt>
  paste(options?: {html?: string, label?: string, timeout?: number}): Promise<PageReceipt>
}

interface PageDownload {
  /** Give the Page that began it. It needs no `await`. */
  page(): Page
  /** Give its URL. It needs no `await`. */
  url(): string
  /** Give the name that the site gave it. It needs no `await`. */
  suggestedFilename(): string
  /** Wait up to 5 minutes until it is complete, copy it, and give the copy's path. Missing folders are made. */
  saveAs(path: string, options?: {timeout?: number}): Promise<string>
  /** Wait until it is complete, and give its path in the home. It throws if the download failed. */
  path(options?: {timeout?: number}): Promise<string>
  /** Wait until it has ended, and give null or the reason why it failed. */
  failure(options?: {timeout?: number}): Promise<string | null>
  /** Stop it, unless it is complete. */
  cancel(options?: {timeout?: number}): Promise<void>
  /** Wait until it has ended, and remove its file from the home. */
  delete(options?: {timeout?: number}): Promise<void>
}

interface FileChooser {
  /** Whether it takes several files. It needs no `await`. */
  isMultiple(): boolean
  /** Answer it with these files. */
  setFiles(paths: string[] | string, options?: {timeout?: number}): Promise<PageReceipt>
}

/** A task space, as scripts see it. */
interface SpaceInfo {
  id: number
  taskId: string
  name: string
  ownership: Ownership
  createdBy: string
  recentTabTitles: string[]
  profile: string
  /** The account of the profile, where it has one. */
  email?: string
  isolated?: boolean
  /** What becomes of its writes, on sites that have no mode of their own. It is absent for `allow`. */
  writes?: 'allow' | 'ask' | 'never'
  /** What the agent asked of the person, from a hand-off until the space comes back. */
  message?: string
}

type Ownership = 'agent' | 'agentDelegatedToUser' | 'user'

/** The result of handing off, completing or closing a space. */
interface Completion {
  done: boolean
  /** `user-owned` when the person holds the space, so nothing changed. */
  skipped?: string
  /** After a hand-off: what to tell the person. */
  next?: string
}

/** A write that the person has approved, or that belongs to one. */
interface ApprovedWrite {
  method: string
  url: string
  /** The server's answer, after any redirects. It is absent if none has come. */
  status?: number
  /** It has not been sent yet. Repeat the call, and it passes once. */
  repeat?: boolean
}

interface OpenedTab {
  targetId: string
  title: string
  url: string
  /** Whether it is the run's current tab. */
  active: boolean
  index: number
  reused: boolean
}

interface Arrival {
  /** False when the load event has not come yet. */
  loaded: boolean
  url: string
  status: number | null
  /** The URL was a file, which `waitForDownload` gives. */
  download?: string
  dialog?: Dialog
  /** The page that was left warned of unsaved changes. */
  leftUnsaved?: boolean
}

/** An alert, confirm, prompt or beforeunload dialog, or a prompt of the browser: passkey, sign-in, certificate, open-app, print or permission. */
interface Dialog {
  type: string
  message: string
  /** The tab that shows it, if that is a popup or the opener of the one that it blocks. */
  tab?: string
}

interface TabInfo {
  targetId: string
  title: string
  url: string
  /** Whether it is the run's current tab. */
  active: boolean
  index: number
}

type PageInfo = PageSize | {dialog: Dialog}

/** The viewport's size (`w`, `h`), its scroll position (`sx`, `sy`) and the page's size (`pw`, `ph`), in CSS pixels. */
interface PageSize {
  url: string
  title: string
  w: number
  h: number
  sx: number
  sy: number
  pw: number
  ph: number
  /** What the space emulates, mocks, accepts or records. It is absent when all is real. */
  settings?: TestSettings
  /** What becomes of this page's writes. It is absent for `allow`. */
  writes?: 'allow' | 'ask' | 'never'
}

/** What is not real in a space's pages. */
interface TestSettings {
  /** A phone or tablet, such as `iPhone 15` or `Pixel 8`. */
  device?: string
  /** It takes the place of the device's own size. */
  viewport?: Viewport
  colorScheme?: ColorScheme
  reducedMotion?: ReducedMotion
  /** Such as `de-DE`. */
  locale?: string
  /** Such as `Asia/Tokyo`. */
  timezone?: string
  geolocation?: Geolocation
  offline?: boolean
  network?: Network
  /** Their patterns, each after its method if it has one. */
  mocks?: string[]
  acceptedCertificates?: string[]
  /** The path of the video that is being made. */
  recording?: string
}

/** In CSS pixels. */
interface Viewport {
  width: number
  height: number
}

type ColorScheme = 'light' | 'dark'

type ReducedMotion = 'reduce' | 'no-preference'

interface Geolocation {
  latitude: number
  longitude: number
  /** In metres. Default 10. */
  accuracy?: number
}

/** A slow connection. A rate that is left out has no limit. */
interface Network {
  /** The least number of seconds that a request takes. */
  latency: number
  downloadKbps?: number
  uploadKbps?: number
}

interface Snapshot {
  content: string
  refs: Ref[]
}

interface Ref {
  ref: number
  backendNodeId: number
  role: string
  name: string
  loc?: string
  url?: string
}

/** CSS pixels of the viewport. */
interface Point {
  x: number
  y: number
}

interface ConsoleMessage {
  /** `log`, `warning`, `error` and so on; `pageerror` for an uncaught exception. */
  type: string
  text: string
  /** The URL of the page or frame that it came from. */
  page: string
  /** The file, line and column of the call that logged or threw it. */
  source?: string
  /** Where an uncaught exception was thrown: its first calls, each with file, line and column. */
  stack?: string
}

/** One request of a page, without headers or bodies. */
interface RequestSummary {
  method: string
  url: string
  /** `document`, `fetch`, `xhr`, `script`, `image` and so on. */
  type: string
  status?: number
  /** The network error, when it failed. */
  error?: string
  /** A mock answered it, and not the server. */
  mocked?: boolean
}

/** A DevTools protocol event. */
interface BrowserEvent {
  method: string
  params: any
}

/** What an action hit, and what it began. */
interface Receipt {
  /** The element that got the input. */
  target: string
  /** What the field holds now. A password is masked, and a long text is cut. */
  value?: string
  checked?: boolean
  /** Where the tab went. */
  url?: string
  /** The HTTP status or network error of that navigation, when it failed. */
  failure?: string
  /** The field that the page found invalid, with the browser's words. Its form was not sent. */
  invalid?: string
  /** Fields that the page has changed since they were filled, with what they hold now. */
  changed?: string
  /** A navigation whose server has not answered yet. Do not repeat the action. */
  loading?: string
  newTab?: NewTab
  /** A dialog or a prompt of the browser, which `handleDialog` answers. */
  dialog?: Dialog
  /** A prompt of the browser that was declined before it opened. */
  dismissed?: Dialog
  /** The title of a dialog that opened within the page. Use its controls. */
  opened?: string
  /** The name of a download that began. `waitForDownload` gives the file. */
  download?: string
  /** The page asked for a file. `uploadFile` on the same target gives it one. */
  fileChooser?: boolean
  tabClosed?: boolean
}

interface NewTab {
  targetId: string
  url: string
}

/** One request of a page, without headers or bodies. */
interface FetchedResponse {
  method: string
  url: string
  /** `document`, `fetch`, `xhr`, `script`, `image` and so on. */
  type: string
  status?: number
  /** The network error, when it failed. */
  error?: string
  /** A mock answered it, and not the server. */
  mocked?: boolean
  /** `null` when the browser does not have it, as when the page never read it. */
  body: string | null
}

/** A file that a page saved. */
interface Download {
  path: string
  suggestedFilename: string
}

/** What a space's pages see in place of the truth. The default changes nothing. */
interface Emulation {
  /** A phone or tablet, such as `iPhone 15` or `Pixel 8`. */
  device?: string
  /** It takes the place of the device's own size. */
  viewport?: Viewport
  colorScheme?: ColorScheme
  reducedMotion?: ReducedMotion
  /** Such as `de-DE`. */
  locale?: string
  /** Such as `Asia/Tokyo`. */
  timezone?: string
  geolocation?: Geolocation
  offline?: boolean
  network?: Network
}

/** One request of a page, without headers or bodies. */
interface RequestDetails {
  method: string
  url: string
  /** `document`, `fetch`, `xhr`, `script`, `image` and so on. */
  type: string
  status?: number
  /** The network error, when it failed. */
  error?: string
  /** A mock answered it, and not the server. */
  mocked?: boolean
  /** By their names in lower case. */
  requestHeaders: Record<string, string>
  requestBody?: string
  responseHeaders: Record<string, string>
  /** `null` when the browser does not have it, as after the tab has left the page. */
  responseBody: string | null
  /** The response's body is not text, and is given in base64. */
  base64?: boolean
  timing: Timing
}

/** In milliseconds. A phase that did not happen is left out. */
interface Timing {
  dnsMs?: number
  connectMs?: number
  /** From sending the request until the response's headers came. */
  waitMs?: number
  receiveMs?: number
  totalMs?: number
}

interface SavedTool {
  siteId: string
  path: string
  /** How to call it. */
  example: string
  steps: string[]
}

interface SavedNote {
  siteId: string
  path: string
}

interface ScrollUntilResult {
  /** Whether the condition held or, without one, the end was reached. */
  done: boolean
  reason: 'condition' | 'bottom' | 'maxSteps' | 'stalled'
  steps: number
  state: {x: number, y: number, viewportHeight: number, scrollHeight: number, atBottom: boolean}
}

interface TaskTab {
  label?: string
  page: Page
  targetId: string
  title: string
  url: string
  active: boolean
  /** `unknown` for a tab that may be the person's. */
  openedBy: 'agent' | 'unknown'
}

/** What [`Page::finish_task`] did. */
interface Finished {
  spaceId: number
  closedSpace: boolean
  keptManagedLabels: string[]
  closedManagedLabels: string[]
  /** The other tabs that stay open. */
  preservedUnmanagedCount: number
}

interface PageResponse {
  ok: boolean
  status: number
  statusText: string
  url: string
  headers: Record<string, string>
  /** The text, unless it was saved. */
  body?: string
  savedPath?: string
}

/** What an action hit, and what it began. */
interface PageReceipt {
  /** The element that got the input. */
  target: string
  /** What the field holds now. A password is masked, and a long text is cut. */
  value?: string
  checked?: boolean
  /** Where the tab went. */
  url?: string
  /** The HTTP status or network error of that navigation, when it failed. */
  failure?: string
  /** The field that the page found invalid, with the browser's words. Its form was not sent. */
  invalid?: string
  /** Fields that the page has changed since they were filled, with what they hold now. */
  changed?: string
  /** A navigation whose server has not answered yet. Do not repeat the action. */
  loading?: string
  newTab?: NewTab
  /** A dialog or a prompt of the browser, which `handleDialog` answers. */
  dialog?: Dialog
  /** A prompt of the browser that was declined before it opened. */
  dismissed?: Dialog
  /** The title of a dialog that opened within the page. Use its controls. */
  opened?: string
  /** The name of a download that began. `waitForDownload` gives the file. */
  download?: string
  /** The page asked for a file. `uploadFile` on the same target gives it one. */
  fileChooser?: boolean
  tabClosed?: boolean
  /** The tabs that opened. `task.page(label)` gives each one's Page. */
  popups?: {label?: string, targetId: string}[]
}
