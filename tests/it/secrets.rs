//! Secrets reach the page, and come out in no result and in none of our files.

use std::{fs, path::PathBuf};

use serde_json::json;

use crate::support::{Home, eventually, is_alive, server, signal};

const SPACE: &str = "await useOrCreateTaskSpace('work');";

/// Runs a script, and gives all that it printed.
fn printed(home: &Home, script: &str) -> String {
    let ran = home.script("run", format!("{SPACE} {script}"));
    format!("{}\n{}", ran.ok(), ran.stderr)
}

/// Stops the daemon, and gives the text of every file that we wrote. The profiles are Chromium's.
fn our_files(home: &Home) -> String {
    home.ego(&["stop"]).ok();
    let (mut folders, mut text) = (vec![home.path.clone()], String::new());
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_file() {
                text += &String::from_utf8_lossy(&fs::read(path).unwrap());
            } else if path.is_dir() && !path.ends_with("profiles") && !path.ends_with("bundled") {
                folders.push(path);
            }
        }
    }
    text + &fs::read_to_string(home.path.join("profiles/default/browser.log")).unwrap()
}

#[track_caller]
fn assert_none_in(text: &str, secrets: &[&str]) {
    let leaked: Vec<_> = secrets.iter().filter(|secret| text.contains(**secret)).collect();
    assert!(leaked.is_empty(), "{leaked:?} in:\n{text}");
}

#[test]
fn secrets_of_every_kind_of_field_stay_out_of_results_trails_and_tools() {
    let page = server().page(
        "<form method=post action='/_status?code=204&every-kind'>
         <input name=user><input name=a type=password>
         <input name=b type=password><button type=button onclick='b.type = `text`'>Show</button>
         <input name=password><input name=c autocomplete=cc-number><input name=d autocomplete=cc-csc>
         <input name=e autocomplete=one-time-code><input name=api_key><label>Security code <input name=f></label>
         <input name=city autocomplete=new-password role=combobox><button id=send>Send</button></form>",
    );
    let fields = [
        ("b", "qzbb"),
        ("password", "qzpassword"),
        ("c", "4111111111111111"),
        ("d", "qzd"),
        ("e", "qzee"),
        ("api_key", "qzkey"),
        ("f", "qzff"),
        ("city", "Lisbon"),
    ];
    let home = Home::private();
    let said = printed(
        &home,
        &format!(
            "await gotoAndWait('{page}'); await click('[name=user]'); cliLog(await typeText('ada\\tqzaa'))
             await click('text=Show')
             for (const [name, value] of {}) cliLog(await fillInput(`[name=${{name}}]`, value))
             cliLog(await snapshot(), await readPage()); await click('#send')
             cliLog(await saveSiteTool('pay', {{ site: 'shop' }}))",
            json!(fields)
        ),
    );
    let sent = &server().received("every-kind")[0].body;
    assert!(sent.starts_with("user=ada&a=qzaa") && fields.iter().all(|(_, value)| sent.contains(value)), "{sent}");
    let files = our_files(&home);
    assert_none_in(&(said.clone() + &files), &["qz", "4111"]);
    assert!(said.contains("Lisbon") && files.contains("Lisbon") && files.contains(r"ada\t(hidden)"), "{files}");
    assert!(files.contains(r"ada\t{password}"), "{files}");
}

#[test]
fn secrets_are_found_wherever_the_keys_or_a_script_put_them() {
    let page = server().page(
        "<input id=name maxlength=3 oninput='if (value.length === 3) pin.focus()'><input id=pin type=password>
         <input id=other type=password>",
    );
    let home = Home::private();
    let script = format!(
        "await gotoAndWait('{page}'); await click('#name'); await typeText('adaqzone').catch(() => {{}})
         await js(`other.value = 'qztwo'`); cliLog(await js('pin.value + other.value'))
         await js(`void fetch('/_echo', {{ method: 'POST', body: JSON.stringify({{ password: 'qzthree' }}) }})`)
         await js(`window.signIn = (name, word) => {{ throw Error(word) }}; signIn('ada', 'qzfour')`).catch(() => {{}})
         await elementEval('#name', (field, word) => word.length, 'qzfive'); await js(`btoa('qzsix-2031')`)
         cliLog(await saveSiteTool('encode', {{ site: 'shop', last: 1 }}).catch(error => error.message))"
    );
    let said = printed(&home, &script);
    assert!(said.starts_with("qzoneqztwo") && said.contains("may be a secret"), "{said}");
    assert_none_in(home.ego(&["spaces", "log", "work"]).ok(), &["qz"]);
    assert_none_in(&our_files(&home), &["qz"]);
}

#[test]
fn secrets_that_are_plain_words_in_code_reach_no_tool() {
    let page = server().page(
        "<form action=/_echo><input id=word name=x type=password></form>
         <script>signIn = () => 1; enter = text => { word.value = text }</script>",
    );
    let home = Home::private();
    let script = format!(
        "await gotoAndWait('{page}')
         const save = (name, options) => saveSiteTool(name, {{ site: 'shop', last: 1, ...options }})
           .then(() => 'saved', error => error.message.match(/keepValues|may be a secret/)?.[0] ?? error.message)
         await js(`signIn('ada', 'qzone')`); cliLog(await save('a'))
         await elementEval('body', (body, word) => signIn(word), 'qztwo'); cliLog(await save('b'))
         cliLog(await save('c', {{ args: {{ password: 'qztwo' }} }}))
         await js(`signIn('guest')`); cliLog(await save('d', {{ keepValues: true }}))
         await js(`enter('qzthree')`); cliLog(await save('e', {{ keepValues: true }}))
         await js(`word.form.submit()`); await waitForUrl('_echo'); await goBack()
         await fillInput('#word', 'qzfour'); await js(`word.remove()`)
         await js(`signIn('qzfour')`); cliLog(await save('f', {{ keepValues: true }}))"
    );
    let said = printed(&home, &script);
    assert!(said.starts_with("keepValues\nkeepValues\nsaved\nsaved\nmay be a secret\nmay be a secret\n"), "{said}");
    let files = our_files(&home);
    assert_none_in(&files, &["qz"]);
    assert!(files.contains("signIn('guest')"), "{files}");
}

#[test]
fn secrets_leave_the_trails_of_the_last_version_and_every_step_stays() {
    let home = Home::private();
    let path = home.path.join("trails/7.json");
    let old = fs::read_to_string(crate::support::tests_path("fixtures/trail-0.2.0.json")).unwrap();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, &old).unwrap();
    let written = || fs::metadata(&path).unwrap().modified().unwrap();
    let before = written();
    home.ego(&["spaces"]).ok();
    let new = fs::read_to_string(&path).unwrap();
    assert_none_in(&new, &["qz", "4111", "\"737"]);
    assert_eq!(written(), before);

    let outline = |steps: &serde_json::Value| -> Vec<_> {
        let parts = ["/number", "/atMs", "/helper", "/target", "/args/target", "/outcome/state"];
        steps.as_array().unwrap().iter().map(|step| parts.map(|part| step.pointer(part).cloned())).collect()
    };
    let old: serde_json::Value = serde_json::from_str(&old).unwrap();
    assert_eq!(outline(&home.ego(&["spaces", "log", "checkout", "--json"]).json()), outline(&old["steps"]));
    for kept in ["ada1815@example.com", "Lisbon", "order=17", "Enter", "querySelector('#city')"] {
        assert!(new.contains(kept), "{kept} is not in {new}");
    }
    home.ego(&["stop"]).ok();
    home.ego(&["spaces"]).ok();
    assert_eq!(fs::read_to_string(&path).unwrap(), new);
}

#[test]
fn secrets_in_urls_are_not_saved_and_such_a_url_is_not_loaded_again() {
    let form = server().page("<form action='/_echo'><input name=by-get value=1><input name=p type=password><button>");
    let with_login = server().url("_echo").replace("://", "://ada:qzlogin@");
    let with_token = server().url("_echo?with-token&access_token=qztoken#id_token=qzid");
    let home = Home::private();
    let said = printed(
        &home,
        &format!(
            "cliLog(await gotoAndWait('{with_login}'), await listTabs(), await pageInfo(), await snapshotText())
             await js(`fetch(location.origin + '/_status?code=204', {{ headers: {{ 'X-Api-Key': 'qzheader' }} }})`)
             cliLog(await drainEvents(), await networkRequests()); await newTab('{form}')
             await fillInput('[name=p]', 'qzp'); cliLog(await pressKey('Enter'), await listTabs())
             await newTab('{with_token}')"
        ),
    );
    assert_none_in(&said, &["qzlogin", "qzheader", "qzp"]);
    assert_none_in(&our_files(&home), &["qz"]);

    let after = printed(&home, "cliLog((await listTabs()).slice(1).map(tab => tab.url))");
    assert!(after.starts_with(r#"["about:blank","about:blank"]"#) && after.contains("was not saved"), "{after}");
    assert_eq!([server().received("by-get").len(), server().received("with-token").len()], [1, 1]);
}

#[test]
fn secrets_include_what_the_person_types_into_a_get_form() {
    let page = server().page(
        "<form action='/_echo'><input name=by-person value=1 hidden><input name=q><button>Go</button></form>
         <script>document.querySelector('[name=q]').focus()</script>",
    );
    let home = Home::private();
    printed(&home, &format!("await gotoAndWait('{page}'); await handOffTaskSpace()"));
    let link = home.at_terminal(&["dashboard", "--no-open"], "").ok().lines().next().unwrap().trim().to_owned();
    let typing = json!({ "do": "input", "space": 1, "input": { "kind": "text", "text": "qz rash" } });
    let _dashboard = crate::login_by_hand::through_dashboard(&link, &[typing, json!({ "do": "give", "space": 1 })]);
    eventually("the space is back", || home.ego(&["spaces", "--json"]).json()[0]["ownership"] == "agent");
    printed(&home, "await click('button'); await pageInfo()");
    assert!(server().received("by-person")[0].url.ends_with("q=qz+rash"));
    assert_none_in(&our_files(&home), &["qz"]);
}

#[test]
fn secrets_stay_hidden_after_the_daemon_has_ended() {
    let page = server().page(
        "<input type=password oninput='localStorage.word = value'><p id=echo></p>
         <script>echo.textContent = document.title = `Yours is ${localStorage.word}.`</script>",
    );
    let mut home = Home::private();
    home.set("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    printed(&home, &format!("await gotoAndWait('{page}'); await fillInput('input', 'qz-tr0ub4dor&3')"));
    for _ in 0..2 {
        home.ego(&["stop"]).ok();
        let ask_for_ours = "cdp('Network.getCookies', { urls: ['http://ego-browser-notes.invalid/'] })";
        let said = printed(&home, &format!("cliLog(await {ask_for_ours}, await readPage(), await listTabs())"));
        assert!(said.starts_with(r#"{"cookies":[]}"#) && said.contains("Yours is (hidden)."), "{said}");
        assert_none_in(&said, &["qz"]);
    }
    assert_none_in(&our_files(&home), &["qz"]);

    // Without a keyring, anyone can decrypt the cookies. If a password always gave the same bytes, a guess could be tested.
    #[cfg(target_os = "linux")]
    {
        let same = format!(
            "await useOrCreateTaskSpace('other'); await gotoAndWait('{page}'); await fillInput('input', 'qz-tr0ub4dor&3')"
        );
        home.script("run", same).ok();
        home.ego(&["stop"]).ok();
        let cookies = rusqlite::Connection::open(home.path.join("profiles/default/Default/Cookies")).unwrap();
        let count = "SELECT count(*), count(DISTINCT encrypted_value) FROM cookies WHERE name LIKE 'space-%'";
        assert_eq!(cookies.query_row(count, [], |row| <(u32, u32)>::try_from(row)).unwrap(), (2, 2));
    }
}

fn profile_files_with(home: &Home, text: &str) -> Vec<PathBuf> {
    let has_it = |path: &PathBuf| fs::read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text));
    let files = walkdir::WalkDir::new(home.path.join("profiles")).into_iter().flatten();
    files.filter(|file| file.file_type().is_file()).map(|file| file.into_path()).filter(has_it).collect()
}

#[test]
fn secrets_in_urls_leave_the_profile_after_a_crash() {
    let home = Home::private();
    let is_kept = || !profile_files_with(&home, "qz-crash").is_empty();
    for kills_daemon in [false, true] {
        let visit = format!(
            "await gotoAndWait('{}'); await gotoAndWait('/_download?name=a.txt&token=qz-crash'); await waitForDownload()",
            server().url("cached.html?access_token=qz-crash")
        );
        printed(&home, &visit);
        eventually("the browser has a record of the address", is_kept);
        let victim = if kills_daemon { home.daemon_pid() } else { home.browser_pid() };
        signal(victim, "KILL");
        eventually("it has ended", || !is_alive(victim));
        // This starts a daemon, and no browser.
        home.ego(&["spaces"]).ok();
        eventually("the records are gone", || !is_kept());
    }
}

#[test]
fn secrets_in_urls_stay_out_of_the_profile() {
    let home = Home::private();
    let files_with = |text: &str| profile_files_with(&home, text);
    let earlier = home.path.join("profiles/default/Default");
    fs::create_dir_all(&earlier).unwrap();
    let history = rusqlite::Connection::open(earlier.join("Top Sites")).unwrap();
    history.execute_batch("CREATE TABLE earlier AS SELECT 'http://a.test/?p=qz-earlier' AS url").unwrap();
    drop(history);

    let is_cached = |text| files_with(text).iter().any(|file| file.starts_with(earlier.join("Cache")));
    printed(&home, &format!("await gotoAndWait('{}')", server().url("cached.html?ordinary-address")));
    eventually("the page is in the cache", || is_cached("ordinary-address"));
    printed(&home, "await fillInput('input', 'qz-password1'); await click('button'); await pageInfo()");
    eventually("the cache is empty", || !is_cached("ordinary-address") && !is_cached("qz-password1"));
    assert!(earlier.join("Sessions").is_file(), "the browser has no folder for the contents of its forms");
    printed(
        &home,
        "await gotoAndWait('?access_token=qz-token')
         await gotoAndWait('/_download?name=a.txt&token=qz-download'); await waitForDownload()",
    );
    home.ego(&["stop"]).ok();
    for secret in ["qz-earlier", "qz-password1", "qz-token", "qz-download"] {
        assert_eq!(files_with(secret), [] as [PathBuf; 0], "{secret}");
    }
}

#[test]
fn secrets_change_no_other_data() {
    let page = server().page(
        "<input type=password><table><tr><th>Order<th>Total<tr><td><a href='/_echo?order=91234567'>91234567</a><td>1234567.00",
    );
    let home = Home::private();
    let script = format!(
        "await gotoAndWait('{page}'); await fillInput('input', '123456'); cliLog(await readTable('table')); await click('a')"
    );
    assert!(printed(&home, &script).starts_with(r#"[{"Order":"91234567","Total":"1234567.00"}]"#));
    home.ego(&["stop"]).ok();
    assert!(printed(&home, "cliLog(await js('location.search'))").starts_with("?order=91234567"));
}

#[test]
fn secrets_are_masked_in_what_browse_extracts() {
    let page = server().page("<input type=password oninput='echo.textContent = `Echo ${value}`'><p id=echo></p>");
    let fill = json!({ "type": "fill", "selector": "input", "value": "tr0ub4dor&3" });
    let spec = json!({ "url": page, "actions": [fill], "extract": "text=Echo", "screenshot": false });
    assert_eq!(Home::shared().ego(&["browse", &spec.to_string()]).json()["text"], "Echo (hidden)");
}

#[test]
fn secrets_that_the_person_types_reach_no_code_that_the_agent_left_in_the_page() {
    let page = server().page(
        "<input id=field type=password><script>
           field.focus()
           field.addEventListener('input', async () => {
             document.body.title = field.value
             await new Promise(done => setTimeout(done, 100))
             await fetch('/_echo', { method: 'POST', body: field.value })
             if (field.value === 'qz') field.value = ''
             navigator.sendBeacon('/_echo?page-listens')
           })
         </script>",
    );
    let watch = "window.seen = new Set(); const note = how => field.value && seen.add(how)
        addEventListener('input', () => note('listener'), true); field.oninput = () => note('handler')
        setInterval(() => note('interval'), 5); const poll = () => { note('loop'); setTimeout(poll, 5) }; poll()
        new MutationObserver(() => note('observer')).observe(document.body, { attributes: true })
        const removed = () => note('removed'); addEventListener('input', removed); removeEventListener('input', removed)
        const send = fetch; window.fetch = (...args) => (note('fetch'), send(...args)); 0";
    let registered = "addEventListener('input', () => seen.add('registered'))";
    let home = Home::private();
    printed(
        &home,
        &format!(
            "await newTab(); await cdp('Page.addScriptToEvaluateOnNewDocument', {{ source: {registered:?} }})
             await gotoAndWait('{page}'); await js({watch:?}); await handOffTaskSpace()"
        ),
    );
    let link = home.at_terminal(&["dashboard", "--no-open"], "").ok().lines().next().unwrap().trim().to_owned();
    let typing = json!({ "do": "input", "space": 1, "input": { "kind": "text", "text": "qz" } });
    let _dashboard = crate::login_by_hand::through_dashboard(&link, &[typing]);
    eventually("the page's own listener has run", || server().received("page-listens").len() == 1);
    let after = "await takeOverTaskSpace(); cliLog(await js('[...seen].join()')); await fillInput('input', 'mine')
        while (await js('seen.size') < 7) await wait(0.05)
        cliLog(await js('[...seen].sort().join()'))";
    let said = printed(&home, after);
    assert!(said.starts_with("\nfetch,handler,interval,listener,loop,observer,registered\n"), "{said}");
}
