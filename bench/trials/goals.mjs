// Goals in plain words, each with a check in the application's own data.
import { saves } from '../../tests/apps/saves.mjs'
import { posts } from '../../tests/apps/wordpress-data.mjs'

/**
 * A goal's `app` is one of tests/apps, unless it has a `start` of its own. Goals with the same `app` share it.
 * @typedef {import('../../scripts/lib/apps.mjs').App} App
 * @typedef {object} Goal
 * @property {string} app
 * @property {(app: string) => Promise<App>} [start]
 * @property {string} text
 * @property {boolean} [oursOnly]
 * @property {(app: App, answer: string) => Promise<boolean> | boolean} isMet
 */

/** @type {Goal[]} */
export default [
  {
    app: 'wordpress',
    text: 'Schedule a post titled "Autumn menu" for 9 October 2030 at 16:45. Its text is the one paragraph "Try our hojicha latte."',
    isMet: app =>
      posts(app).some(
        (/** @type {Record<string, string>} */ { title, status, date, content }) =>
          title === 'Autumn menu' &&
          status === 'future' &&
          date.startsWith('2030-10-09 16:45') &&
          content.includes('<p>Try our hojicha latte.</p>'),
      ),
  },
  {
    app: 'streamlit',
    text: 'Send an urgent travel request for Noor Haddad of Unit 77: three travellers to Brazil and Canada only, in business class, starting on 2 May 2029, with a budget of 3,150.',
    isMet: app => {
      const [sent, ...more] = saves(app)
      const values = [sent.name, sent.team, sent.travellers, sent.countries.sort(), sent.cabin, sent.start, sent.budget]
      return (
        !more.length && sent.urgent && values.join() === 'Noor Haddad,Unit 77,3,Brazil,Canada,Business,2029-05-02,3150'
      )
    },
  },
]
