//! The person's side of held writes, on the command line: modes, rules and answers.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{Home, eventually, server};

/// A form, and a button that sends a request by script. Each goes to an address with `mark` in it.
pub fn shop(mark: &str) -> String {
    server().page(&format!(
        r#"<form method=post action="/_echo?{mark}-order">
             <input name=item value="<b>Tea</b>&#27;[2J"><input name=note><input type=password name=pin value=hunter2-pin>
             <button id=order>Place order</button>
           </form>
           <button id=seen onclick="fetch('/_echo?{mark}-seen', {{method: 'POST', body: '{{}}'}})">Seen</button>"#
    ))
}

/// Leaves the write of this button held in the space "shop".
pub fn hold(home: &Home, page: &str, button: &str) {
    let source = format!(
        "await useOrCreateTaskSpace('shop'); await gotoAndWait('{page}', {{timeout: 100}})
         const {{ref}} = (await snapshot()).refs.find(control => control.name === '{button}')
         cliLog(await click('@' + ref).then(() => waitForElement('#absent', {{timeout: 100}})).catch(error => error.code))"
    );
    assert_eq!(home.script("run", source).ok(), "write_held");
}

fn policy(home: &Home) -> Value {
    home.ego(&["writes", "--json"]).json()["policy"].take()
}

fn approvals(home: &Home) -> Vec<Value> {
    let history = home.ego(&["spaces", "log", "shop", "--json", "--full"]).json();
    history["requests"].as_array().unwrap().iter().map(|request| request["approval"].clone()).collect()
}

#[test]
fn approvals_only_the_person_loosens_a_profile() {
    let home = Home::private();
    home.ego(&["writes", "mode", "ask"]).ok();
    home.ego(&["writes", "mode", "never", "https://Bank.test/login"]).ok();
    let strict = json!({ "mode": "ask", "sites": { "bank.test": "never" }, "rules": [] });
    for loosening in [
        &["writes", "mode", "allow"][..],
        &["writes", "mode", "ask", "www.bank.test"],
        &["writes", "forget", "bank.test"],
        &["writes", "allow", "shop.test", "POST /search"],
        &["writes", "accept", "gitea", "git.test"],
    ] {
        home.ego(loosening).fails(1, "Only the person");
    }
    assert!(home.at_terminal(&["writes", "mode", "allow"], "n\n").stdout.contains("Nothing was changed"));
    home.ego(&["writes", "mode", "sometimes"]).fails(2, "allow, ask or never");
    home.ego(&["writes", "mode", "never", "a b"]).fails(2, "not a site");
    home.ego(&["writes", "allow", "shop.test", "GET /x"]).fails(2, "never held");
    home.ego(&["writes", "accept", "github", "github.com"]).fails(1, "suggest no rules");
    home.ego(&["writes", "mode", "never", "--profile", "absent"]).fails(1, "profile not found");
    home.ego(&["stop"]).ok();
    assert_eq!(policy(&home), strict);

    let asked = home.at_terminal(&["writes", "accept", "node-red", "http://red.test:1880/flows/"], "y\n");
    assert!(asked.ok().contains("Saves the editor's preferences"), "{}", asked.stdout);
    let rule = |request| json!({ "site": "red.test:1880", "request": request });
    assert_eq!(policy(&home)["rules"], json!([rule("WS /flows/comms"), rule("POST /flows/settings/user")]));
    home.ego(&["writes", "forget", "red.test:1880", "WS /flows/comms"]).ok();
    assert_eq!(policy(&home)["rules"], json!([rule("POST /flows/settings/user")]));
    for learning in ["gitea", "jupyterlab", "wordpress"] {
        home.at_terminal(&["writes", "accept", learning, "red.test:1880"], "y\n").ok();
    }
    home.ego(&["writes", "forget", "red.test:1880"]).ok();
    assert_eq!(policy(&home), strict);
}

#[test]
fn approvals_at_a_terminal_show_the_write_and_reach_the_history() {
    let (home, page) = (Home::private(), shop("terminal"));
    let (orders, seen) = (|| server().received("terminal-order").len(), || server().received("terminal-seen").len());
    let answer = || home.script("run", "await useOrCreateTaskSpace('shop'); await waitForApproval({timeout: 100})");
    home.ego(&["writes", "mode", "ask"]).ok();

    hold(&home, &page, "Place order");
    let listed = home.ego(&["spaces"]);
    for words in
        ["Send this form to", "Account: profile default", "Place order", "item: <b>Tea</b> [2J", "(empty): note"]
    {
        assert!(listed.ok().contains(words), "{words}: {}", listed.stdout);
    }
    let first_held = || home.at_terminal(&["spaces", "--json"], "").json()[0]["heldWrites"][0].take();
    assert!(!home.path.join("held-writes").exists(), "only the person gets a picture");
    eventually("it has a picture", || first_held()["picture"].is_string());
    let held = first_held();
    assert!(listed.stdout.contains("pin: ") && !format!("{}{held}", listed.stdout).contains("hunter2"));
    let picture = Path::new(held["picture"].as_str().unwrap());
    assert!(fs::read(picture).unwrap().starts_with(&[0xff, 0xd8]));
    assert_eq!(home.ego(&["spaces", "log", "--json"]).json()[0]["state"], "waiting");
    home.ego(&["writes", "approve", "shop"]).fails(1, "Only the person");
    assert!(home.at_terminal(&["writes", "approve", "shop", "--always"], "y\n").stdout.contains("without --always"));
    assert!(home.at_terminal(&["writes", "approve", "shop"], "n\n").stdout.contains("Nothing was changed"));
    assert_eq!(approvals(&home), ["held"]);
    home.ego(&["writes", "refuse", "shop"]).ok();
    answer().fails(1, "refused");
    eventually("the picture is gone", || !picture.exists());

    hold(&home, &page, "Place order");
    let stale = home.at_terminal(&["writes", "approve", &held["id"].to_string()], "y\n");
    assert!(stale.stdout.contains("No write waits") && orders() == 0, "{}", stale.stdout);
    assert!(home.at_terminal(&["writes", "approve", "shop"], "y\n").ok().contains("item: <b>Tea</b>"));
    answer().ok();
    assert_eq!(orders(), 1);

    hold(&home, &page, "Seen");
    home.at_terminal(&["writes", "approve", "shop", "--always"], "y\n").ok();
    home.script("run", "await useOrCreateTaskSpace('shop'); await waitForApproval(); await click('#seen')").ok();
    eventually("the second passes unasked", || seen() == 2);

    hold(&home, &page, "Place order");
    home.ego(&["writes", "mode", "never"]).ok();
    assert_eq!(json!(approvals(&home)), json!(["refused", "approved", "approved", null, "blocked"]));
    assert!(home.ego(&["spaces", "log", "shop"]).ok().contains("not sent: refused"));
    assert_eq!(orders(), 1);
}
