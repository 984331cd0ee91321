// oxlint-disable-next-line no-unused-vars -- case.js reads it
let enforced = false
document.querySelector('button').onclick = () =>
  setTimeout(() => {
    try {
      document.createElement('p').innerHTML = '<b></b>'
    } catch {
      enforced = true
    }
    document.body.appendChild(document.createElement('output')).value = document.querySelector('input').value
  }, 200)
