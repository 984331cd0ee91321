// antd 6.7.5 Table with a fixed header is two tables. Today the answer is [], with no warning.
assert.deepEqual(await readTable('#t'), [
  { Id: '1', Amount: '919' },
  { Id: '2', Amount: '838' },
])
