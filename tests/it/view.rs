//! The view with which a run ends, and `look`, which prints it in mid-run.

use crate::support::{HOSTS, Home, Ran, Running, server};

/// A run in a space of its own, with the view on, as it is by default.
fn run_with(args: &[&str], space: &str, script: &str) -> Ran {
    let mut command = Home::shared().command(&[args, &["-s", space]].concat());
    Running::start(command.env_remove("EGO_BROWSER_VIEW"), script).finish()
}

fn view(space: &str, script: &str) -> String {
    let ran = run_with(&["run"], space, script);
    assert_eq!(ran.ok(), "");
    ran.stderr
}

fn ref_of(view: &str, words: &str) -> String {
    let line = view.lines().find(|line| line.contains(words)).unwrap_or_else(|| panic!("no {words} in {view}"));
    line.split("[ref=").nth(1).unwrap().chars().take_while(char::is_ascii_digit).collect()
}

/// An application that draws all of its page again at each change.
const MAIL: &str = r#"<title>Mail</title><body><script>
  let mails = Array.from({ length: 80 }, (_, id) => ({ id, from: `Sender ${id}`, subject: `About the plan number ${id}` }))
  let dialog = false
  function draw() {
    document.body.innerHTML = `<nav>${['Inbox', 'Sent', 'Drafts', 'Spam', 'Settings'].map(name => `<a href="?${name}">${name}</a>`).join(' ')}</nav>
      <main><h1>Inbox</h1><button onclick="dialog = true; draw()">New label</button> <button onclick="flash()">Sync</button>
      <label>Password <input type="password"></label> <label>Note <input></label>
      ${mails.map(mail => `<div class="mail"><b>${mail.from}</b><p>${mail.subject}</p><button onclick="drop(${mail.id})">Delete</button></div>`).join('')}</main>
      ${dialog ? `<div style="position: fixed; inset: 0; background: #0008"><div style="background: white"><h2>Label</h2>
        <button onclick="document.title = 'Created'; dialog = false; draw()">Create</button></div></div>` : ''}`
  }
  function drop(id) { mails = mails.filter(mail => mail.id !== id); draw() }
  function flash() {
    document.body.insertAdjacentHTML('beforeend', '<div class="toast" style="position: fixed; top: 0; right: 0">Sync failed</div>')
  }
  draw()
</script>"#;

#[test]
fn view_shows_a_new_page_briefly_and_then_only_its_changes() {
    let (page, space) = (server().page(MAIL), "view changes");
    let first = view(space, &format!("await gotoAndWait('{page}')"));
    assert!(first.contains("nav: Inbox|Sent|Drafts|Spam|Settings") && first.contains("more rows)"), "{first}");
    assert!(first.len() < 2500 && !first.contains("loc="), "{first}");

    let dialog = view(space, &format!("await click('@{}')", ref_of(&first, "New label")));
    assert!(dialog.contains("dialog") && !dialog.contains("Sender"), "{dialog}");
    let created = view(space, &format!("await click('@{}')", ref_of(&dialog, "Create")));
    assert!(created.starts_with("page \"Created\"") && !created.contains("Sender"), "{created}");

    let deleted = view(space, "await click('text=Sender 41 >> text=Delete')");
    assert!(deleted.contains(r#"(gone: "Sender 41")"#) && !deleted.contains("Sender 42"), "{deleted}");
    let filled =
        view(space, "await fillInput('text=Password', 'hunter2 hunter2'); await fillInput('text=Note', 'Soon')");
    assert!(filled.contains(r#"textbox "Note" = "Soon""#) && !filled.contains("hunter2"), "{filled}");
    let next_page = view(
        space,
        "await click('text=Drafts'); await js(`void (document.querySelector('main').innerHTML = 'No drafts')`)",
    );
    assert!(next_page.contains("No drafts") && !next_page.contains("Spam"), "{next_page}");
}

#[test]
fn view_is_empty_after_a_look_and_can_be_turned_off() {
    let go = format!("await gotoAndWait('{}')", server().page(MAIL));
    for look in ["snapshotText()", "readPage()", "js('document.title')"] {
        assert_eq!(view("view empty", &format!("{go}; await {look}")), "", "{look}");
    }
    assert_eq!(view("view empty", "await pageInfo()"), "");
    assert!(view("view found nothing", &format!("{go}; await snapshotText({{find: 'absent'}})")).contains("Sender 0"));
    for host in HOSTS {
        let space = format!("view off {host}");
        assert_eq!(run_with(&[host, "--no-view"], &space, &go).stderr, "");
        assert!(run_with(&[host], &space, "await reload()").stderr.contains("Sender 0"));
    }
}

#[test]
fn view_follows_a_failure_and_leaves_diff_and_refs_alone() {
    let (page, space) = (server().page(MAIL), "view failure");
    let failed = run_with(
        &["run"],
        space,
        &format!("await gotoAndWait('{page}'); await click('text=Compose', {{timeout: 0.1}})"),
    );
    assert!(failed.fails(1, "matched 0").stderr.contains("h1 Inbox"), "{}", failed.stderr);

    let before = run_with(&["run"], space, "cliLog(await snapshotText())");
    view(space, "await fillInput('text=Note', 'Later')");
    let sync = ref_of(before.ok(), "Sync");
    let diff =
        run_with(&["run"], space, &format!("cliLog(await snapshotText({{diff: true}})); await click('@{sync}')"));
    assert!(diff.ok().contains(r#"+  textbox "Note" = "Later""#), "{}", diff.stdout);
    assert!(diff.stderr.contains("Sync failed"), "{}", diff.stderr);
}

#[test]
fn view_tells_of_a_toast_that_went_and_of_one_that_a_closing_space_shows() {
    let (page, space) = (server().page(MAIL), "view toasts");
    // The timer of the page outlasts ours, which looks at the page 150 ms after it has changed.
    let remove =
        "await js(`new Promise(done => setTimeout(done, 400)).then(() => document.querySelector('.toast').remove())`)";
    let went = view(space, &format!("await gotoAndWait('{page}'); await click('text=Sync'); {remove}"));
    assert!(went.contains(r#"(came and went: "Sync failed")"#), "{went}");
    let closed = view(space, &format!("await click('text=Sync'); await closeTaskSpace('{space}')"));
    assert!(closed.contains("Sync failed") && !closed.contains("Sender"), "{closed}");
}

#[test]
fn view_from_look_has_only_the_rows_with_the_words() {
    let go = format!("await gotoAndWait('{}')", server().page(MAIL));
    let seen = view("view look", &format!("{go}; await look(['sender 77', 'number 63'])"));
    for part in ["Sender 77", "Sender 63", "each row has: Delete"] {
        assert!(seen.contains(part), "{part}: {seen}");
    }
    assert_eq!(seen.lines().count(), 4, "{seen}");
    // The rest of the page has not been seen yet.
    assert!(view("view look", "await click('text=Note')").contains("Sender 0"));
}

#[test]
fn view_shows_the_row_that_holds_an_entered_value_and_a_toast_only_once() {
    let page = server().page(
        r#"<label>Name <input></label> <button>Save</button> <a href="?next" onclick="return draw([])">Next</a><main></main><script>
        const draw = names => void (document.querySelector('main').innerHTML = names.map(name =>
          `<div><label><input type="checkbox">${name}</label> <button>Edit</button></div>`).join('')) ?? false
        document.querySelector('button').onclick = () => {
          draw(['HR', ...Array.from({ length: 60 }, (_, id) => `Label ${id}`), document.querySelector('input').value])
          document.body.insertAdjacentHTML('beforeend', '<p style="position: fixed; top: 0; right: 0">Label saved</p>')
        }
        </script>"#,
    );
    let saved = view("view entered", &format!("await gotoAndWait('{page}'); await submit({{Name: 'In review'}})"));
    for part in ["Pressed button \"Save\"", "Label saved", "- In review", "- HR"] {
        assert!(saved.contains(part), "{part}: {saved}");
    }
    assert!(!saved.contains("Label 40"), "{saved}");
    assert!(!view("view entered", "await click('text=Next')").contains("Label saved"));
}
