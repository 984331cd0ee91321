// After a miss, the list is closed, so that it does not cover the next field.
await selectOption('text=Depot', 'Narnia', { timeout: 0.5 }).catch(() => {})
await check('text=Active', { timeout: 1 })
