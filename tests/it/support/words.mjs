// Counts the words that a person can see, and how often a snapshot prints each. The benchmark uses this too.

/**
 * @typedef {{seen: string, unseen: string}} PageTexts
 * @typedef {{word: string, seen: number, unseen: number, printed: number}} WordCount
 */

/**
 * Runs in the page. Text that is hidden, or that is only for screen readers, is `unseen`, and so are attributes.
 * @returns {PageTexts}
 */
export function readTexts() {
  /** @type {Record<keyof PageTexts, (string | null)[]>} */
  const texts = { seen: [], unseen: [] }
  /** @type {(element: Element | null) => boolean} */
  const isClipped = element => {
    if (!element) return false
    const isTiny = element instanceof HTMLElement && element.offsetWidth <= 3
    return (isTiny && getComputedStyle(element).overflow === 'hidden') || isClipped(element.parentElement)
  }
  /** @type {(node: Node, parent: Element) => void} */
  const visit = (node, parent) => {
    if (node instanceof Text && !parent.matches('script, style')) {
      const range = new Range()
      range.selectNode(node)
      const { right, bottom, height } = range.getBoundingClientRect()
      const hasRoom = height > 3 && right + scrollX > 0 && bottom + scrollY > 0 && !isClipped(parent)
      const isSeen = hasRoom && parent.checkVisibility({ opacityProperty: true, visibilityProperty: true })
      texts[isSeen ? 'seen' : 'unseen'].push(node.data)
    }
    if (!(node instanceof Element)) return
    texts.unseen.push(...['aria-label', 'title', 'alt', 'placeholder', 'value'].map(name => node.getAttribute(name)))
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : []
    if (slotted.length) for (const child of slotted) visit(child, parent)
    else for (const child of (node.shadowRoot ?? node).childNodes) visit(child, node)
  }
  visit(document.body, document.documentElement)
  return { seen: texts.seen.join('\n'), unseen: texts.unseen.join('\n') }
}

/**
 * A snapshot without its title line, refs, URLs and locators, so that a word in one of those does not count as printed.
 * It also takes the peers' formats, whose refs begin with `e`, and of which one gives each URL a line of its own.
 * @param {string} snapshot
 */
const printedText = snapshot =>
  snapshot
    .replace(/^page ".*/, '')
    .replace(/\[ref=e?\d+(?:(, url=[^\]]*)?\]|, loc=.*?\](?=[ |]|$))/gm, '')
    .replace(/^ *- \/url: .*/gm, '')

/**
 * One count for each distinct visible word of five letters or more. Shorter words occur inside too many others.
 * @param {PageTexts} texts
 * @param {string} snapshot
 * @returns {WordCount[]}
 */
export function countWords(texts, snapshot) {
  const [seen, unseen, printed] = [texts.seen, texts.unseen, printedText(snapshot)].map(text => text.toLowerCase())
  return [...new Set(seen.match(/\p{L}{5,}/gu))].map(word => {
    /** @param {string} text */
    const timesIn = text => text.split(word).length - 1
    return { word, seen: timesIn(seen), unseen: timesIn(unseen), printed: timesIn(printed) }
  })
}

/** A word is lost if the snapshot has it fewer times than the page shows it. @param {WordCount} count */
export const isLost = ({ seen, printed }) => printed < seen
