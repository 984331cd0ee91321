// A number that takes no text is set by its buttons, and goes back if it cannot stop at the value.
for (const [words, value] of Object.entries({ Adults: 3, Rooms: 2, Tea: 3 }))
  assert.equal((await fillInput(`text=${words}`, value)).value, String(value))
await assert.rejects(fillInput('text=Boxes', 3), /does not step to 3: it came to 4. It now holds 2/)
assert.deepEqual(await js('[adults.textContent, rooms.value, boxes.value, count]'), ['3', '2', '2', 3])
