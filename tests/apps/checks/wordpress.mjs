import assert from 'node:assert/strict'
import { posts, query } from '../wordpress-data.mjs'

export default {
  'wordpress-schedule': {
    prepare({ app, round }) {
      query(app, "delete from wp_posts where post_type = 'post'")
      return { title: `Spring tea ${round}`, link: `${app.base}/teas/${round}` }
    },
    check({ app, input }) {
      // The editor may note the link's type in data attributes.
      const saved = posts(app).map(post => ({ ...post, content: post.content.replace(/ data-\w+="[^"]*"/g, '') }))
      const paragraph = `<p>We brew <a href="${input.link}">sencha</a> every morning.</p>`
      const content = `<!-- wp:paragraph -->\n${paragraph}\n<!-- /wp:paragraph -->`
      // The editor has no field for seconds, and keeps those of the time at which it opened.
      for (const post of saved) post.date = post.date.slice(0, -':00'.length)
      assert.deepEqual(saved, [{ title: input.title, status: 'future', date: '2031-03-07 09:30', content }])
    },
  },
}
