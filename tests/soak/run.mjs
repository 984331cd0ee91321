// Eight agents order by ref, round after round. The server's record of orders is the judge.
// Usage: EGO_BROWSER=PROGRAM node tests/soak/run.mjs [--rounds 10000] [--faults]
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import { setTimeout as pause } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { defer, messageOf, runMain } from '../../scripts/lib/cleanup.mjs'
import { EgoHome } from '../../scripts/lib/ego-home.mjs'

const AGENTS = 8
const HANG_MS = 60_000
const ROUNDS_PER_FAULT = 250
const PAGE = `<!doctype html><input aria-label="Item"><button>Order</button><p id="done"></p><script>
  document.querySelector('button').onclick = async () => {
    const { value } = document.querySelector('input')
    await (await fetch('/order', { method: 'POST', body: value })).text()
    done.textContent = 'Ordered ' + value
  }</script>`

async function startShop(orders) {
  const server = http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString()
    if (request.method === 'POST') orders.set(body, (orders.get(body) ?? 0) + 1)
    response.writeHead(200, { 'content-type': 'text/html' }).end(request.method === 'POST' ? 'ok' : PAGE)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  defer(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}/`
}

const script = (url, item, reload) => `await openOrReuseTab('${url}'); ${reload ? 'await reload();' : ''}
  const [field, button] = (await snapshot()).refs
  await fillInput('@' + field.ref, '${item}')
  await click('@' + button.ref)
  if (await waitForElement('text=Ordered ${item}')) cliLog('ordered')`

const status = async home => JSON.parse((await home.command(['status', '--json'])).output)
const residentMb = pid => Number(/VmRSS:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024

/** The processes that work in the home or name it, as the daemon and all of its browser's do. */
const processesOf = folder =>
  fs.readdirSync('/proc').filter(pid => {
    try {
      return (
        /^\d+$/.test(pid) &&
        (fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8') + fs.readlinkSync(`/proc/${pid}/cwd`)).includes(folder)
      )
    } catch {
      return false
    }
  })

/** Kills the daemon, the browser or one renderer of our own home. */
async function injectFault(home) {
  const { daemonPid, browsers } = await status(home)
  const renderer = async () => {
    const { output } = await home.run('faults', `cliLog((await cdp('SystemInfo.getProcessInfo')).processInfo)`)
    const renderers = JSON.parse(output).filter(each => each.type === 'renderer')
    return renderers[Math.floor(Math.random() * renderers.length)].id
  }
  const pid = await [() => daemonPid, () => browsers[0].pid, renderer][Math.floor(Math.random() * 3)]()
  if (pid) process.kill(pid, 'SIGKILL')
}

await runMain(async () => {
  const { values } = parseArgs({
    options: { rounds: { type: 'string', default: '10000' }, faults: { type: 'boolean' } },
  })
  const [home, orders, wrong, errors] = [new EgoHome(), new Map(), [], new Map()]
  const url = await startShop(orders)
  let [started, faults, earlyMb] = [0, 0, 0]

  async function agent(name) {
    while (started < Number(values.rounds)) {
      const round = ++started
      if (round === 1000 && !values.faults) earlyMb = residentMb((await status(home)).daemonPid)
      if (values.faults && Math.random() < 1 / ROUNDS_PER_FAULT)
        await injectFault(home).then(
          () => faults++,
          () => {},
        )
      const item = `${name}-${round}.`
      const ran = home.run(name, script(url, item, round % 25 === 0)).then(
        ({ output }) => output.trim(),
        error => error,
      )
      const outcome = await Promise.race([ran, pause(HANG_MS, 'hung', { ref: false })])
      if (outcome instanceof Error && values.faults) {
        const kind = messageOf(outcome)
          .split('\n')
          .find(line => line.startsWith('Error'))
          ?.replace(/\d+/g, 'N')
          .slice(0, 90)
        errors.set(kind, (errors.get(kind) ?? 0) + 1)
      } else if (outcome !== 'ordered' || orders.get(item) !== 1)
        wrong.push(`${item} ${messageOf(outcome)}, ${orders.get(item) ?? 0} orders`)
    }
  }
  await Promise.all(Array.from({ length: AGENTS }, (_, number) => agent(`agent-${number}`)))

  wrong.push(
    ...[...orders]
      .filter(([item, count]) => count > 1 || !/^agent-\d-\d+\.$/.test(item))
      .map(([item, count]) => `${JSON.stringify(item)} was ordered ${count} times`),
  )
  if (earlyMb) {
    const lateMb = residentMb((await status(home)).daemonPid)
    console.log(`The daemon held ${earlyMb.toFixed(1)} MB at round 1,000 and ${lateMb.toFixed(1)} MB at the end.`)
    if (lateMb > earlyMb * 1.1) wrong.push('the daemon grew by over 10%')
  }
  await home.run('last', 'await newTab()')
  const folder = fs.readlinkSync(`/proc/${(await status(home)).daemonPid}/cwd`)
  const running = processesOf(folder).length
  await home.stop()
  for (let tries = 0; tries < 50 && processesOf(folder).length; tries++) await pause(100)
  wrong.push(...processesOf(folder).map(pid => `process ${pid} was orphaned`))
  console.log(`${processesOf(folder).length} of ${running} processes outlived the stop.`)
  console.log(`${started} rounds, ${orders.size} orders, ${faults} faults.`)
  for (const [kind, count] of errors) console.log(`${count} × ${kind}`)
  for (const line of wrong.slice(0, 20)) console.log(`WRONG ${line}`)
  return wrong.length ? 1 : 0
})
