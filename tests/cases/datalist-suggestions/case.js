// The suggestions that a person sees on clicking a datalist field can be learned, and one can be picked.
const faults = []
await click('#account')
if (!(await snapshotText()).includes('4020 Training')) faults.push('the snapshot shows no suggestion')
const error = await selectOption('#account', '4020 Training', { timeout: 1.5 }).then(
  () => '',
  error => error.message.split('\n')[0],
)
if (error || (await js('account.value')) !== '4020 Training') faults.push(`selectOption: ${error}`)
assert.ok(!faults.length, faults.join('; '))
