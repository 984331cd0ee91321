// Numbers that take no text, and are changed by a minus and a plus button.

import { TEXT_FIELD, isDisabled, isPressable, isTextControl } from './controls.js'
import { encloses, is, queryDeep, selfAndAncestors, textOf } from './dom.js'
import { hold } from './handles.js'
import { blocked } from './refusal.js'
import { watchValue } from './reported.js'
import { isShown, ownTextOf } from './shown.js'
import { follow } from './successors.js'
/** @import { StepperState } from './protocol.js' */

/** How many boxes around some words may hold their stepper. */
const LEVELS = 4
/** A box with more elements than this is more than one field. */
const MAX_ELEMENTS = 60
const LOWERS = /^[-−–—]$|(?<!\p{L})(decre(ase|ment)|minus|less|fewer|subtract|weniger|moins)(?!\p{L})/iu
const RAISES = /^[+＋]$|(?<!\p{L})(incre(ase|ment)|plus|more|mehr)(?!\p{L})/iu
const AMOUNT = /^(-?\d+(?:\.\d\d?)?)(?: ?(?:\p{L}+|%|°[CF]?))?$/u

/** @type {() => Element} */
let presentBox = () => document.documentElement

/** @param {Element} button @param {RegExp} pattern */
function says(button, pattern) {
  const names = [button, ...queryDeep(button, '*')].flatMap(part =>
    ['aria-label', 'title', 'alt', 'class', 'value'].map(name => part.getAttribute(name) ?? ''),
  )
  return /\p{L}{2} /u.test(textOf(button)) ? false : [textOf(button), ...names].some(name => pattern.test(name))
}

/** @param {Element} element */
const amountIn = element => Number(AMOUNT.exec(isTextControl(element) ? element.value : ownTextOf(element))?.[1])

/** The two buttons in a box, and the one number that lies with them. @param {Element} box */
function partsOf(box) {
  const all = queryDeep(box, '*')
  if (all.length > MAX_ELEMENTS) return undefined
  const pressables = all.filter(each => (isPressable(each) || is(each, '[type=button]')) && isShown(each))
  const buttons = pressables.filter(button => !pressables.some(inner => inner !== button && encloses(button, inner)))
  const [downs, ups] = [LOWERS, RAISES].map(pattern => buttons.filter(button => says(button, pattern)))
  if (downs.length !== 1 || ups.length !== 1 || downs[0] === ups[0]) return undefined
  const amounts = all.filter(each => isShown(each) && !Number.isNaN(amountIn(each)))
  const [amount, other] =
    selfAndAncestors(ups[0])
      .filter(around => encloses(around, downs[0]))
      .map(around => amounts.filter(each => encloses(around, each)))
      .find(some => some.length) ?? []
  return amount && !other ? { down: downs[0], up: ups[0], amount } : undefined
}

/** The box of the stepper that the element is a part of, or heads. @param {Element} element @param {Element} [field] */
export function beginStepper(element, field) {
  if (field && !is(field, '[readonly], :disabled') && field.checkVisibility()) return undefined
  const boxes = selfAndAncestors(field ?? element).slice(0, LEVELS)
  const box = boxes.find(each => !is(each, 'html, body') && partsOf(each))
  const amount = box && partsOf(box)?.amount
  if (!box || !amount || queryDeep(box, TEXT_FIELD).some(other => other !== amount && isShown(other))) return undefined
  const isItsOwn = field ? amount === field || !isShown(field) : textOf(box).startsWith(textOf(element))
  if (!isItsOwn && !encloses(element, amount)) return undefined
  presentBox = follow(box)
  return box
}

/** @returns {StepperState} */
export function readStepper() {
  const [present, parts] = [presentBox, partsOf(presentBox())]
  if (!parts || !present().isConnected) throw blocked('detached')
  const { amount, down, up } = parts
  const read = () => (amount.isConnected ? String(amountIn(amount)) : undefined)
  watchValue(amount, { was: String(amountIn(amount)), read, scope: present, label: JSON.stringify(textOf(present())) })
  const [lower, raise] = [down, up].map(button => (isDisabled(button) ? null : hold([button])))
  return { value: amountIn(amount), lower, raise }
}
