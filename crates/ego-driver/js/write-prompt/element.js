// <write-prompt>, which puts one held write to the person, in the dashboard and in a space's window. It has its words
// from `api/person/write_prompt.rs`, and gives the answer as an `answer` event.
{
  /**
   * @typedef {{line: string, fields: {name: string, value: string}[], empty: string[]}} ShownRequest
   * @typedef {{id: number, key: number, title: string, facts: [string, string][], requests: ShownRequest[], warning: string | null, always: string | null}} Prompt
   */

  /** A prompt can appear or change under the pointer, and a press that was meant for something else must not approve. */
  const READING_MS = 700

  const style = new CSSStyleSheet()
  style.replaceSync(`
    write-prompt {
      --asked: light-dark(#955400, #f5b74e); --panel: light-dark(#fff, #181b21);
      --line: light-dark(#dcdfe5, #2d323c); --quiet: light-dark(#5c6472, #9aa3b2);
      display: block; min-height: 0; overflow: auto; container-type: inline-size; font-size: 14px; overflow-wrap: anywhere;
      border: 2px solid var(--asked); border-radius: 10px; background: var(--panel);
      &[hidden] { display: none; }
      .top { position: sticky; top: 0; display: flex; flex-wrap: wrap; align-items: center; gap: 8px; padding: 12px 16px; background: color-mix(in srgb, var(--asked) 13%, var(--panel)); }
      .top div { flex: 1 1 260px; }
      h3 { font-size: 18px; line-height: 1.25; }
      button { padding: 8px 16px; border: 1px solid var(--quiet); border-radius: 8px; background: var(--panel); color: inherit; font: inherit; font-weight: 600; cursor: pointer; }
      button[value='approve'] { border-color: transparent; background: var(--asked); color: var(--panel); }
      button[value]:disabled { opacity: 0.5; cursor: default; }
      .body { display: grid; gap: 16px; align-items: start; padding: 16px; }
      @container (width > 720px) { .body:has(img:not([hidden])) { grid-template-columns: 1fr 1fr; } }
      .words { display: grid; gap: 12px; min-width: 0; }
      img { width: 100%; border: 1px solid var(--line); border-radius: 8px; }
      dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 3px 14px; }
      dt, .aside { color: var(--quiet); }
      dd { max-height: 16em; overflow: auto; white-space: pre-wrap; }
      h4 { padding-top: 12px; border-top: 1px solid var(--line); font: 600 13px ui-monospace, monospace; }
      .warning { color: var(--asked); font-weight: 600; }
    }`)
  document.adoptedStyleSheets.push(style)

  /**
   * What comes from a page enters only as text.
   * @param {string} tag
   * @param {object} properties
   * @param {(Node | string | null | false)[]} children
   */
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties)
    element.append(...children.flatMap(child => child || []))
    return element
  }
  const paragraph = (/** @type {string} */ className, /** @type {string} */ text) => make('p', { className }, text)
  const pairs = (/** @type {string[][]} */ rows) =>
    make('dl', {}, ...rows.flatMap(([name, value]) => [make('dt', {}, name), make('dd', {}, value)]))

  /** @param {ShownRequest} request */
  const requestParts = ({ line, fields, empty }) => [
    make('h4', {}, line),
    fields.length > 0 && pairs(fields.map(({ name, value }) => [name, value])),
    empty.length > 0 && paragraph('aside', `Empty: ${empty.join(', ')}`),
  ]

  class WritePrompt extends HTMLElement {
    /** @type {Prompt | undefined} */
    #shown
    #picture = make('img', { alt: 'The page that sends it', hidden: true })
    #others = paragraph('aside', '')

    /**
     * Shows the first of a space's prompts, and asks for its picture with a `picture` event.
     * @param {Prompt[]} prompts
     */
    show([prompt, ...others]) {
      const before = this.#shown
      this.#shown = prompt
      this.hidden = !prompt
      this.#others.textContent = `Nothing is sent until you approve.${others.length ? ` ${others.length} more after this one.` : ''}`
      if (JSON.stringify(prompt) === JSON.stringify(before)) return
      if (prompt?.key !== before?.key) this.#picture.hidden = true
      this.replaceChildren(...(prompt ? this.#parts(prompt) : []))
      if (prompt) this.dispatchEvent(new CustomEvent('picture', { detail: { key: prompt.key } }))
    }

    /**
     * @param {number} key
     * @param {string | null} jpeg
     */
    showPicture(key, jpeg) {
      if (jpeg && key === this.#shown?.key)
        Object.assign(this.#picture, { src: `data:image/jpeg;base64,${jpeg}`, hidden: false })
    }

    /** @param {Prompt} prompt */
    #parts({ id, title, facts, requests, warning, always }) {
      /** @param {string} answer @param {string} text */
      const button = (answer, text) => {
        const onclick = (/** @type {MouseEvent} */ event) =>
          event.detail <= 1 && this.dispatchEvent(new CustomEvent('answer', { detail: { id, answer } }))
        const element = make('button', { value: answer, disabled: true, onclick }, text)
        setTimeout(() => element.removeAttribute('disabled'), READING_MS)
        return element
      }
      const heading = make('div', { role: 'alert' }, make('h3', {}, title), this.#others)
      const buttons = [
        button('refuse', 'Refuse'),
        always && button('always', 'Always allow'),
        button('approve', 'Approve'),
      ]
      const words = [
        pairs(facts),
        warning && paragraph('warning', warning),
        ...requests.flatMap(requestParts),
        always && paragraph('aside', `“Always allow” lets this pass unasked from now on: ${always}`),
      ]
      return [
        make('div', { className: 'top' }, heading, ...buttons),
        make('div', { className: 'body' }, make('div', { className: 'words' }, ...words), this.#picture),
      ]
    }
  }
  customElements.define('write-prompt', WritePrompt)
}
