// The further globals of the tests in `tests/writes`.

const GIVE_UP_MS = 45_000

async function until(look) {
  for (const began = Date.now(); Date.now() - began < GIVE_UP_MS;) {
    const found = await look()
    if (found) return found
    await wait(0.05)
  }
  throw new Error(`it never came true: ${look}`)
}

const heldHere = async () => (await outside('held')).filter(write => write.space === space)

Object.assign(globalThis, {
  until,
  heldHere,
  /** Waits for a prompt of this space. */
  prompt: () => until(async () => (await heldHere())[0]),
  answer: async how => outside('answer', [(await prompt()).id, how]),
  notes: async () => (await outside('notes')).join('\n'),
  guard: writes => useOrCreateTaskSpace(space, { writes }),
  openDoors: (root = base) => newTab(`${root}writes/index.html?${unique()}`),
  openHtml: async html => newTab(await outside('serve', [html])),
  /** What the server got of the writes whose URL has `part`. */
  written: async part => (await received(part)).filter(({ method }) => !['GET', 'OPTIONS'].includes(method)),
  /** Runs the work while the profile has this policy. */
  async withPolicy(policy, work) {
    await outside('setPolicy', [profile, policy])
    try {
      await work()
    } finally {
      await outside('setPolicy', [profile, {}])
    }
  },
})
