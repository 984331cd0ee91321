// The page's alert messages that the agent has not seen, those that come and go between two looks included.

import { textOf } from './dom.js'
import { sendMessage } from './messages.js'
import { isClippedAway } from './shown.js'
import { startTimer } from './timers.js'
import { isRendered } from './visibility.js'

const ALERTS = '[role=alert], [role=alertdialog], [aria-live=assertive]'
/** These are messages only where they float over the page. In its flow they are counters and progress notes. */
const TOASTS = '[role=status], [aria-live=polite], [class*=toast i], [class*=snackbar i]'
const MAX_LENGTH = 200
/** How long after an action an alert may be its answer. */
const WATCH_MS = 30_000
/** A message that a person can read stays for longer than this. */
const CHECK_DELAY_MS = 150

/** The text of each alert when the agent last looked. @type {WeakMap<Element, string>} */
const seenAlerts = new WeakMap()
/** The unseen texts that were showing at the last check. @type {string[]} */
let showing = []
let watchUntil = 0
let isCheckDue = false

/** @param {Element} element */
function floats(element) {
  for (let outer = /** @type {Element | null} */ (element); outer; outer = outer.parentElement) {
    if (getComputedStyle(outer).position === 'fixed') return outer.clientHeight < innerHeight / 2
  }
  return false
}

function shownAlerts() {
  const isOutermost = (/** @type {Element} */ toast) => !toast.parentElement?.closest(TOASTS) && !toast.matches(ALERTS)
  const toasts = [...document.querySelectorAll(TOASTS)].filter(
    toast => isOutermost(toast) && !toast.querySelector(ALERTS),
  )
  return [...document.querySelectorAll(ALERTS), ...toasts.filter(floats)].filter(
    // Widgets tell a screen reader of every step, as in "5 options available".
    alert => isRendered(alert) && !isClippedAway(alert),
  )
}

/** @param {Element[]} alerts */
const unseenTexts = alerts =>
  alerts
    .filter(alert => textOf(alert) && seenAlerts.get(alert) !== textOf(alert))
    .map(alert => textOf(alert).slice(0, MAX_LENGTH))

const changes = new MutationObserver(() => {
  // The page is not observed until the check, so a burst of changes costs one call.
  changes.disconnect()
  isCheckDue = true
  startTimer(() => {
    isCheckDue = false
    showing = reportGone(shownAlerts())
    observe()
  }, CHECK_DELAY_MS)
})

function observe() {
  if (isCheckDue || performance.now() > watchUntil) return
  changes.observe(document, { subtree: true, childList: true, characterData: true, attributes: true })
}

/** Tells the driver of the texts that went unseen, and gives those that show now. @param {Element[]} alerts */
function reportGone(alerts) {
  const now = unseenTexts(alerts)
  // A toast that is added to a list leaves the earlier ones in the list's text.
  for (const text of showing) if (!now.some(other => other.includes(text))) sendMessage({ alertGone: text })
  return now
}

export function watchAlerts() {
  watchUntil = performance.now() + WATCH_MS
  observe()
}

/** Alerts that are new since the last call. */
export function takeAlerts() {
  const alerts = shownAlerts()
  const fresh = reportGone(alerts)
  showing = []
  for (const alert of alerts) seenAlerts.set(alert, textOf(alert))
  return fresh
}
