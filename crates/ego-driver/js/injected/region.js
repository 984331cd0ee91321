// Asks the browser whether it knows a locale and a time zone.

/** @import { ResolveRegion } from './protocol.js' */

/** Each as the browser spells it, or null if it is unknown. @param {ResolveRegion} args @returns {[string | null, string | null]} */
export function resolveRegion({ locale, timezone }) {
  /** @param {string | null} name @param {(name: string) => string | undefined} resolve */
  const attempt = (name, resolve) => {
    try {
      return (name && resolve(name)) || null
    } catch {
      return null
    }
  }
  return [
    attempt(locale, name => Intl.DateTimeFormat.supportedLocalesOf(name.replaceAll('_', '-'))[0]),
    // A bare offset is a time zone only to a page's script.
    attempt(
      timezone,
      timeZone => new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone.match(/^\w.*/)?.[0],
    ),
  ]
}
