import { defer, scratchFolder } from './cleanup.mjs'
import { execute } from './execute.mjs'

/** The program that EGO_BROWSER names, in a throw-away home that is stopped and removed at the end. */
export class EgoHome {
  /** @param {import('./execute.mjs').Execute} launcher */
  constructor(launcher = execute) {
    const env = {
      EGO_BROWSER_HOME: scratchFolder(),
      EGO_BROWSER_HEADLESS: process.env.EGO_BROWSER_HEADLESS ?? '1',
      // The peers print no view, and the checks look for themselves.
      EGO_BROWSER_VIEW: '0',
    }
    this.env = env
    /** @type {(args: string[], input?: string) => Promise<import('./execute.mjs').Finished>} */
    this.command = (args, input) => launcher(process.env.EGO_BROWSER ?? 'ego-browser', args, { env, input })
    defer(() => this.stop())
  }

  /**
   * Runs a script in a space. The space is chosen on the script's first line, so that line numbers stay true.
   * @param {string} space
   * @param {string} script
   */
  run(space, script, host = 'run') {
    return this.command([host], `await useOrCreateTaskSpace(${JSON.stringify(space)}); ${script}`)
  }

  /**
   * Runs a command as the person does, on a terminal where they type `input`. Linux only.
   * @param {string[]} args
   * @param {string} input
   */
  atTerminal(args, input) {
    const words = [process.env.EGO_BROWSER ?? 'ego-browser', ...args].map(word => `'${word.replaceAll("'", "'\\''")}'`)
    return execute('script', ['-qec', words.join(' '), '/dev/null'], { env: this.env, input })
  }

  /** @param {string} space */
  close(space) {
    return this.command(['run'], `await closeTaskSpace(${JSON.stringify(space)})`)
  }

  stop() {
    return this.command(['stop'])
  }
}
