// With a display, a popup's window would take the person's keyboard before we know of it. So while the agent drives, a
// popup opens as a tab in its space's window, which is where it would be moved anyway.
;(() => {
  const channel = performance
  const isNotAboutWindow = /\b(?:noopener|noreferrer)\b(?:\s*=\s*\w*)?/gi

  window.open = new Proxy(window.open, {
    apply(open, self, args) {
      // `injected/prompts.js` cancels the event while the agent drives.
      if (typeof args[2] === 'string' && !channel.dispatchEvent(new Event('ego-popup', { cancelable: true })))
        args[2] = args[2].match(isNotAboutWindow)?.join() ?? ''
      return Reflect.apply(open, self, args)
    },
  })
})()
