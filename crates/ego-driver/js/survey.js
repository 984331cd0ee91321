// What a capture cannot tell, or cannot see until it has been measured.

/** The width in CSS pixels, the focus, the number of invalid fields, those fields, then the indeterminate boxes. */
function survey() {
  takeAlerts()
  const marked = queryDeep(document, ':user-invalid, input[type=checkbox]:indeterminate')
  const invalid = marked.filter(field => is(field, ':user-invalid'))
  return [
    innerWidth,
    focusedElement(),
    invalid.length,
    ...invalid,
    ...marked.filter(field => is(field, ':indeterminate')),
  ]
}

/** Gives boxes to what `content-visibility: auto` has put off. */
function layOutDeferred() {
  const { checkVisibility, getBoundingClientRect } = Element.prototype
  const isDeferred = (/** @type {Element} */ element) =>
    !checkVisibility.call(element, { contentVisibilityAuto: true }) && checkVisibility.call(element)
  const deferred = queryDeep(document, '*').filter(isDeferred)
  for (const element of deferred) getBoundingClientRect.call(element)
}
