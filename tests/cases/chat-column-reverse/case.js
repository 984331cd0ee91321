// A chat that is laid out bottom-up is read in the order shown, all of it, and its pane is said to scroll up.
const snapshot = await snapshotText(),
  order = [...snapshot.matchAll(/message (\d+)\./g)].map(match => +match[1]),
  faults = []
if (order.length !== 30) faults.push(`${order.length} of 30 messages`)
if (order[0] > order.at(-1)) faults.push(`printed ${order[0]} to ${order.at(-1)}, shown the other way round`)
if (!/scrolls [1-9]\d*px up/.test(snapshot)) faults.push(`pane line: ${snapshot.match(/.*pane.*/)}`)
assert.ok(!faults.length, faults.join('; '))
