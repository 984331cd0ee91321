// Which fields hold secrets.

import { is } from './dom.js'

/** @param {Element} element */
export const isSensitive = element =>
  is(element, 'input:is([type=password], [autocomplete$=-password])') ||
  !['none', ''].includes(getComputedStyle(element).getPropertyValue('-webkit-text-security'))
