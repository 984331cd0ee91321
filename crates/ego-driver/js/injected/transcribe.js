// Writes an excerpt down as `DOMSnapshot.captureSnapshot` would: facts only, with no judgement of what they mean.

import { flatChildren } from './dom.js'
import { Excerpt, NeedsCapture, VIEW_MARGIN, isDrawn } from './excerpt.js'
/** @import { TranscribeViewport } from './protocol.js' */

const CSS_STRING = /"((?:\\.|[^"\\])*)"/gs
const WORDLESS_MARKERS = /^(none|disc|circle|square|disclosure-\w+)$/

class Transcript {
  /** @type {Map<string, number>} */
  strings = new Map()
  /** @type {Record<'parentIndex' | 'nodeType' | 'nodeName' | 'nodeValue', number[]> & {attributes: number[][]}} */
  nodes = { parentIndex: [], nodeType: [], nodeName: [], nodeValue: [], attributes: [] }
  /** @type {Record<string, {index: number[], value: number[]}>} */
  sparse = {}
  /** @type {{nodeIndex: number[], styles: number[][], bounds: number[][], text: number[]}} */
  layout = { nodeIndex: [], styles: [], bounds: [], text: [] }
  /** The place of each node that needs its id. @type {Map<Node, number>} */
  places = new Map()
  range = new Range()
  scroll = { x: scrollX, y: scrollY }

  /** @param {Excerpt} excerpt @param {string[]} properties */
  constructor(excerpt, properties) {
    this.excerpt = excerpt
    this.properties = properties
    this.places.set(document, this.addNode(-1, Node.DOCUMENT_NODE))
    this.addBox(0, new DOMRect(0, 0, innerWidth, innerHeight), [])
    this.addElement(document.documentElement, 0, false)
  }

  /** @param {string} text */
  string(text) {
    if (!this.strings.has(text)) this.strings.set(text, this.strings.size)
    return /** @type {number} */ (this.strings.get(text))
  }

  /** @param {number} parent @param {number} type @param {string[]} attributes */
  addNode(parent, type, name = '', value = '', attributes = []) {
    this.nodes.nodeType.push(type)
    this.nodes.nodeName.push(this.string(name))
    this.nodes.nodeValue.push(this.string(value))
    this.nodes.attributes.push(attributes.map(text => this.string(text)))
    return this.nodes.parentIndex.push(parent) - 1
  }

  /** @param {number} node @param {string} column */
  note(node, column, value = '') {
    this.sparse[column] ??= { index: [], value: [] }
    this.sparse[column].index.push(node)
    this.sparse[column].value.push(this.string(value))
  }

  /** @param {number} node @param {DOMRect} box @param {number[]} styles */
  addBox(node, { x, y, width, height }, styles, text = '') {
    this.layout.nodeIndex.push(node)
    this.layout.bounds.push([x + this.scroll.x, y + this.scroll.y, width, height])
    this.layout.styles.push(styles)
    this.layout.text.push(text ? this.string(text) : -1)
  }

  /** @param {CSSStyleDeclaration} style */
  read(style) {
    return this.properties.map(property => this.string(style.getPropertyValue(property)))
  }

  /** @param {Element} element @param {number} parent @param {boolean} inWhole */
  addElement(element, parent, inWhole) {
    const attributes = element.getAttributeNames().flatMap(name => [name, element.getAttribute(name) ?? ''])
    const node = this.addNode(parent, Node.ELEMENT_NODE, element.localName, '', attributes)
    this.places.set(element, node)
    this.noteState(element, node)
    const style = getComputedStyle(element)
    const box = isDrawn(element) ? element.getBoundingClientRect() : null
    const styles = box || style.display === 'contents' ? this.read(style) : null
    if (box && styles) {
      if (this.excerpt.isNear(box) && element.matches('iframe, frame, object, embed, [usemap]'))
        throw new NeedsCapture()
      this.addBox(node, box, styles, element.localName === 'br' ? '\n' : '')
      if (style.display.includes('list-item')) this.addMarker(element, node, box, style, styles)
      if (this.excerpt.isNear(box) || inWhole || this.excerpt.whole.has(element)) {
        for (const kind of ['before', 'after']) this.addGenerated(element, node, box, kind)
      }
    }
    const isWhole = inWhole || this.excerpt.whole.has(element)
    let followsKept = true
    for (const child of flatChildren(element)) {
      if (child instanceof Element) {
        followsKept = isWhole || this.excerpt.kept.has(child)
        if (followsKept) this.addElement(child, node, isWhole)
      } else if (child instanceof Text && (followsKept || child.data.trim())) {
        this.addText(child, node, style, styles, isWhole)
      }
    }
    if (box && !isWhole && /auto|scroll/.test(style.overflow)) this.addScrolledArea(element, node, box, style)
  }

  /** @param {Element} element @param {number} node */
  noteState(element, node) {
    const field = /** @type {Partial<HTMLInputElement & HTMLOptionElement>} */ (element)
    if (element.matches('input, textarea')) this.note(node, 'inputValue', field.value)
    if (element.matches('input:checked, option:checked')) this.note(node, 'inputChecked')
    const reacts = element.matches(':any-link, :is(input, button, select):enabled, summary') || field.isContentEditable
    if (reacts || (element instanceof HTMLLabelElement && element.control)) this.note(node, 'isClickable')
  }

  /** @param {Text} text @param {number} parent @param {CSSStyleDeclaration} style @param {number[] | null} styles @param {boolean} isWanted */
  addText(text, parent, style, styles, isWanted) {
    this.range.selectNodeContents(text)
    const box = styles && this.range.getBoundingClientRect()
    const isSpace = !text.data.trim()
    if (!isWanted && !isSpace && !(box && this.excerpt.isNear(box))) return
    const node = this.addNode(parent, Node.TEXT_NODE, '', text.data)
    // The space at which a line wraps has no box, but still parts two words.
    const isWrap = isSpace && !/flex|grid/.test(style.display)
    if (box && (box.height || isWrap || this.range.getClientRects().length))
      this.addBox(node, box, styles, asPainted(text.data, style))
  }

  /** @param {Element} element @param {number} parent @param {DOMRect} box @param {string} kind */
  addGenerated(element, parent, box, kind) {
    const style = getComputedStyle(element, `::${kind}`)
    const { content } = style
    if (content === 'none' || content === 'normal' || style.display === 'none') return
    const painted = content.replace(/url\("(\\.|[^"\\])*"\)| \/ ".*"$/gs, '')
    const text = [...painted.matchAll(CSS_STRING)].map(([, piece]) => piece).join('')
    const isComputed = painted.includes('\\') || painted.replace(CSS_STRING, '').trim()
    if (isComputed || (/[\p{L}\p{N}]/u.test(text) && mayBeDisplaced(style))) throw new NeedsCapture()
    const node = this.addNode(parent, Node.ELEMENT_NODE)
    this.note(node, 'pseudoType', kind)
    this.addBox(
      node,
      this.generatedBox(element, box, style, kind === 'before'),
      this.read(style),
      asPainted(text, style),
    )
  }

  /**
   * A script cannot measure generated content. It lies between the element's edge and its real content.
   * @param {Element} element @param {DOMRect} box @param {CSSStyleDeclaration} style @param {boolean} leads
   */
  generatedBox(element, box, style, leads) {
    const height = parseFloat(style.height === 'auto' ? style.fontSize : style.height)
    this.range.selectNodeContents(element)
    const beside = style.display.startsWith('inline') && [...this.range.getClientRects()].at(leads ? 0 : -1)
    if (!beside)
      return new DOMRect(
        box.x,
        leads ? box.y : box.bottom - height,
        style.width === 'auto' ? box.width : parseFloat(style.width),
        height,
      )
    const width = Math.max(leads ? beside.x - box.x - parseFloat(style.marginRight) : box.right - beside.right, 1)
    return new DOMRect(leads ? box.x : beside.right + parseFloat(style.marginLeft), beside.y, width, height)
  }

  /** @param {Element} item @param {number} parent @param {DOMRect} box @param {CSSStyleDeclaration} style @param {number[]} styles */
  addMarker(item, parent, box, { listStyleType, fontSize }, styles) {
    if (getComputedStyle(item, '::marker').content !== 'normal') throw new NeedsCapture()
    if (WORDLESS_MARKERS.test(listStyleType)) return
    const list = item.parentElement
    const isPlain =
      listStyleType === 'decimal' &&
      list instanceof HTMLOListElement &&
      !list.matches('[reversed], :has(> [value], > :not(li))')
    if (!isPlain || getComputedStyle(list).counterReset !== 'none') throw new NeedsCapture()
    let number = list.start
    for (let other = item.previousElementSibling; other; other = other.previousElementSibling)
      if (isDrawn(other)) number++
    const node = this.addNode(parent, Node.ELEMENT_NODE)
    this.note(node, 'pseudoType', 'marker')
    this.addBox(node, new DOMRect(box.x, box.y, parseFloat(fontSize), parseFloat(fontSize)), styles, `${number}. `)
  }

  /** An invisible box stands for the content left out of a pane. @param {Element} pane @param {number} parent @param {DOMRect} box @param {CSSStyleDeclaration} style */
  addScrolledArea({ scrollLeft, scrollTop, scrollWidth, scrollHeight }, parent, box, { direction, flexDirection }) {
    if (direction === 'rtl' || flexDirection.endsWith('reverse')) throw new NeedsCapture()
    const unseen = new Map([
      ['visibility', 'hidden'],
      ['background-color', 'rgba(0, 0, 0, 0)'],
    ])
    const styles = this.properties.map(property => this.string(unseen.get(property) ?? ''))
    this.addBox(
      this.addNode(parent, Node.ELEMENT_NODE, 'div'),
      new DOMRect(box.x - scrollLeft, box.y - scrollTop, scrollWidth, scrollHeight),
      styles,
    )
  }

  /** The attributes, as names and values, that an element left out shares with one written down. @param {string[]} names */
  sharedAttributes(names) {
    return names.flatMap(name => {
      const others = this.excerpt.query(`[${name}]`).filter(element => !this.places.has(element))
      const values = new Set(others.map(element => Element.prototype.getAttribute.call(element, name) ?? ''))
      return [...values].filter(value => this.strings.has(value)).map(value => [name, value])
    })
  }
}

/** Whether generated content may be far from its element. @param {CSSStyleDeclaration} style */
const mayBeDisplaced = ({ position, transform, left, top }) =>
  position === 'fixed' || transform !== 'none' || [left, top].some(offset => Math.abs(parseFloat(offset)) > VIEW_MARGIN)

/** @param {string} text @param {CSSStyleDeclaration} style */
function asPainted(text, style) {
  if (style.getPropertyValue('-webkit-text-security') !== 'none') return '•'.repeat(text.length)
  const { textTransform } = style
  if (textTransform === 'capitalize') return text.replace(/(?<![\p{L}\p{N}_'’])\p{L}/gu, letter => letter.toUpperCase())
  return textTransform === 'uppercase' ? text.toUpperCase() : textTransform === 'lowercase' ? text.toLowerCase() : text
}

/**
 * The excerpt as JSON, then the nodes whose ids it lacks, then elements that may hold a closed shadow root.
 * Nothing, if the page must be captured whole.
 * @param {TranscribeViewport} args
 */
export function transcribeViewport({ params }) {
  try {
    const excerpt = new Excerpt(params)
    const transcript = new Transcript(excerpt, params.styles)
    const { nodes, sparse, layout, places, scroll } = transcript
    const { scrollWidth: contentWidth, scrollHeight: contentHeight } =
      document.scrollingElement ?? document.documentElement
    const [documentURL, baseURL, title, frameId] = [document.URL, document.baseURI, document.title, params.frameId].map(
      text => transcript.string(text),
    )
    const page = {
      documentURL,
      baseURL,
      title,
      frameId,
      nodes: { ...nodes, ...sparse },
      layout,
      contentWidth,
      contentHeight,
      scrollOffsetX: scroll.x,
      scrollOffsetY: scroll.y,
    }
    const rest = {
      sharedAttributes: transcript.sharedAttributes(params.attributes),
      hasAllControls: excerpt.hasAllControls,
    }
    const strings = [...transcript.strings.keys()].map(text => text.toWellFormed())
    const json = JSON.stringify({ documents: [page], strings, rest, places: [...places.values()] })
    return [json, ...places.keys(), ...[...excerpt.suspects.values()].filter(element => !places.has(element))]
  } catch (error) {
    // A `RangeError` is a tree too deep for the stack.
    if (error instanceof NeedsCapture || error instanceof RangeError) return []
    throw error
  }
}
