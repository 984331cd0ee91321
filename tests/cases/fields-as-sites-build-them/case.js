// A stretched link, a field that lies over its drawing, a key in parts, stars, a date that changes type, and a refused file.
await click('text=80 € a night')
await fillInput('text=Code', '4829')
await fillInput('text=Licence key', 'ABCD-EFGH')
await check('text=2 stars')
await fillInput('text=Date of birth', '1990-03-07')
assert.deepEqual(await js('state'), { opened: true, code: '4829', key: 'ABCD EFGH', stars: 'two', born: '1990-03-07' })
await writeFile('notes.txt', 'Seven')
await assert.rejects(uploadFile('text=Photo', 'notes.txt'), /the page says "Images only"/)
