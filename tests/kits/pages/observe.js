// Each page loads this, so that the matrix can see how a script left it. It changes nothing in the page.
const POLL_MS = 50
const QUIET_MS = 150
const CLOSE_TIMEOUT_MS = 1500

function* elementsIn(root) {
  for (const element of root.querySelectorAll('*')) {
    yield element
    if (element.shadowRoot) yield* elementsIn(element.shadowRoot)
  }
}

function isShown(element) {
  const { width, height } = element.getBoundingClientRect()
  return width > 1 && height > 1 && element.checkVisibility({ opacityProperty: true, visibilityProperty: true })
}

const isOpen = popups => [...elementsIn(document)].some(element => element.matches(popups) && isShown(element))
const pause = ms => new Promise(resolve => setTimeout(resolve, ms))

/** The application's state, and whether an element that `popups` selects still shows after it had time to close. */
window.observe = async popups => {
  await pause(QUIET_MS)
  for (let waited = 0; waited < CLOSE_TIMEOUT_MS && isOpen(popups); waited += POLL_MS) await pause(POLL_MS)
  return { state: window.appState(), popupOpen: isOpen(popups) }
}
