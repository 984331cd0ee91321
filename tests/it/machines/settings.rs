//! What a profile keeps for the person: a proxy, a certificate authority, extensions and flags.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{PASSWORD, company_proxy, in_space, with_login};
use crate::support::Home;

fn set(home: &Home, options: &[&str], typed: &str) -> String {
    home.at_terminal(&[&["profiles", "set", "default"], options].concat(), typed).ok().to_owned()
}

#[test]
fn machines_a_profile_signs_in_to_its_proxy_and_shows_the_password_nowhere() {
    let home = Home::private();
    let proxy = company_proxy(&home.work);
    let address = format!("http://ada@127.0.0.1:{}", proxy.port);
    home.ego(&["profiles", "set", "default", "--proxy", &address]).fails(1, "Only the person");
    // The flag turns on the warning before sites without HTTPS, as Google does.
    let options = ["--proxy", &address, "--ca", "ca.pem", "--flag=--enable-features=HttpsFirstBalancedModeAutoEnable"];
    set(&home, &options, &format!("{PASSWORD}\ny\n"));

    let job = "await gotoAndWait('http://plain.example.com/_echo'); cliLog(JSON.parse(await js('document.body.firstChild.innerText')).headers.host)
        cliLog(await js(`new Promise(done => Object.assign(new WebSocket('ws://plain.example.com/_socket'),
          { onopen() { this.send('hello?') }, onmessage: event => done(event.data), onerror: () => done('failed') }))`))
        cliLog(JSON.parse(await browserFetch('/_echo', { method: 'POST', body: 'sent' })).body)
        cliLog(await serverFetch('https://secure.example.com/'))
        await writeFile('events.json', JSON.stringify(await drainEvents()))
        for (const isolated of [false, true]) {
          await newTaskSpace('secure', { isolated }); await gotoAndWait('https://secure.example.com/')
          cliLog(await js('document.body.innerText'))
        }";
    let ran = home.ego(&in_space(job));
    assert_eq!(ran.ok(), "plain.example.com\nok\nsent\nover TLS\nover TLS\nover TLS");
    let refused = home.ego(&in_space("await gotoAndWait('https://other.test/')"));
    refused.fails(1, "answered 403 Forbidden for other.test");
    let (shown, doctor) = (home.ego(&["profiles", "set", "default"]), home.ego(&["doctor"]));
    assert!(shown.ok().contains("with a login") && doctor.ok().contains("ok    proxy"), "{shown:?} {doctor:?}");

    home.ego(&["profiles", "confine", "default", "plain.example.com"]).ok();
    fs::remove_file(home.work.join("proxy.log")).unwrap();
    let escape = "await gotoAndWait('http://plain.example.com/_redirect?to=http://far.example.com/_echo')";
    home.ego(&in_space(escape)).fails(1, "confined");
    let log = fs::read_to_string(home.work.join("proxy.log")).unwrap();
    assert!(log.lines().count() > 0 && log.lines().all(|line| line.contains("plain.example.com")), "{log}");

    let listed = home.ego(&["profiles", "--json"]);
    home.ego(&["stop"]).ok();
    let files = walkdir::WalkDir::new(home.path.parent().unwrap()).into_iter().flatten();
    let texts = files.filter(|file| file.file_type().is_file() && file.file_name() != "profiles.json").map(|file| {
        (file.path().display().to_string(), String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned())
    });
    let printed = ("the output".to_owned(), format!("{ran:?} {refused:?} {shown:?} {doctor:?} {listed:?}"));
    let forms = ["s@same".to_owned(), "s%40same".to_owned(), BASE64_STANDARD.encode(format!("ada:{PASSWORD}"))];
    for (place, text) in texts.chain([printed]) {
        assert!(!forms.iter().any(|form| text.contains(form)), "the password is in {place}");
    }
}

#[test]
fn machines_a_proxy_that_fails_is_named_as_the_cause() {
    let home = Home::private();
    let proxy = company_proxy(&home.work);
    let open = |url: &str| home.ego(&in_space(&format!("await gotoAndWait('{url}')")));
    set(&home, &["--proxy", &proxy.url()], "y\n");
    for url in ["http://plain.example.com/", "https://secure.example.com/"] {
        open(url).fails(1, "wants a login");
    }
    set(&home, &["--proxy", &with_login(&proxy).replace("open", "shut")], "y\n");
    for url in ["http://plain.example.com/", "https://secure.example.com/"] {
        open(url).fails(1, "refused its name and password");
    }
    assert!(home.ego(&["doctor"]).stdout.contains("FAIL  proxy"));
    set(&home, &["--proxy", &with_login(&proxy)], "y\n");
    open("https://secure.example.com/").fails(1, "ERR_CERT_AUTHORITY_INVALID");
}

#[test]
fn machines_a_profile_keeps_its_extensions_and_flags() {
    let home = Home::private();
    let extension = home.work.join("vault");
    fs::create_dir(&extension).unwrap();
    let manifest = r#"{ "manifest_version": 3, "name": "Vault", "version": "1", "permissions": ["storage"],
        "content_scripts": [{ "matches": ["<all_urls>"], "js": ["fill.js"] }] }"#;
    fs::write(extension.join("manifest.json"), manifest).unwrap();
    let fill = "chrome.storage.local.get({ first: location.search }).then(async kept => {
        await chrome.storage.local.set(kept); document.body.innerHTML = `<p id=kept>${kept.first}</p>` })";
    fs::write(extension.join("fill.js"), fill).unwrap();
    for (option, value, problem) in [
        ("--extension", ".", "no manifest.json"),
        ("--ca", "vault/fill.js", "not a certificate"),
        ("--flag", "--remote-debugging-port=0", "other programs"),
        ("--proxy", "ftp://host", "Write a proxy as"),
    ] {
        home.ego(&["profiles", "set", "default", option, value]).fails(2, problem);
    }
    set(&home, &["--extension", "vault", "--flag=--user-agent=Chosen"], "y\n");
    let visit = |query: &str| {
        let page = crate::support::server().page("<p>Page</p>");
        home.ego(&in_space(&format!(
            "await gotoAndWait('{page}?{query}'); await waitForElement('#kept', {{ timeout: 100 }})
            cliLog(await js('kept.textContent + navigator.userAgent'))"
        )))
    };
    assert_eq!(visit("one").ok(), "?oneChosen");
    set(&home, &["--unset", "flag"], "y\n");
    assert!(visit("two").ok().starts_with("?oneMozilla"));

    home.ego(&["stop"]).ok();
    fs::remove_dir_all(extension).unwrap();
    assert!(home.ego(&in_space("await gotoAndWait('about:blank')")).stderr.contains("vault is not running"));
}
