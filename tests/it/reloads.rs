//! A page that a crash or `stop` has reset takes no input until the agent has seen it.

use serde_json::json;

use crate::support::{Home, eventually, home::binary, server, signal};

const SPACE: &str = "await useOrCreateTaskSpace('order');";
const REFUSAL: &str = "this page was reloaded";

fn form(mark: &str) -> String {
    server().page(&format!("<form action='/_echo'><input name={mark} value=1><button>Place order</button></form>"))
}

fn fill_form(home: &Home, page: &str) {
    home.script("run", format!("{SPACE} await openOrReuseTab('{page}'); await fillInput('input', '30')")).ok();
}

fn sent(mark: &str) -> Vec<String> {
    server().received(&format!("{mark}=")).into_iter().map(|request| request.url).collect()
}

#[test]
fn reload_by_any_fault_refuses_the_click_that_would_send_the_reset_form() {
    let (home, mark) = (Home::private(), "after-fault");
    let page = form(mark);
    let faults: [&dyn Fn(); 3] = [
        &|| drop(home.script("run", format!("{SPACE} await cdp('Page.crash')"))),
        &|| {
            signal(home.browser_pid(), "KILL");
            eventually("the daemon knows", || home.status()["browsers"][0].is_null());
        },
        &|| drop(home.ego(&["stop"])),
    ];
    for fault in faults {
        fill_form(&home, &page);
        fault();
        home.script("run", format!("{SPACE} await click('text=Place order')")).fails(1, REFUSAL);
    }
    assert_eq!(sent(mark), [""; 0]);
    // The agent has been told, so its next round goes ahead.
    home.script("run", format!("{SPACE} await fillInput('input', '30'); await click('text=Place order')")).ok();
    assert_eq!(sent(mark), [format!("/_echo?{mark}=30")]);
}

#[test]
fn reload_is_not_seen_through_calls_that_show_nothing_of_the_page() {
    let (home, mark) = (Home::private(), "unseen-reload");
    let page = form(mark);
    fill_form(&home, &page);
    home.ego(&["stop"]).ok();
    let script = format!(
        "{SPACE} await openOrReuseTab('{page}'); await pageInfo(); await waitForLoad(); await waitForElement('button')
         await js('void 0')
         const inputs = [() => click('button'), () => click('button'), () => pressKey('Enter'), () => cdp('Input.insertText', {{text: 'x'}}),
           () => js('document.forms[0].submit()'), () => js('await 0; document.querySelector(`button`).click(); return 1'),
           () => elementEval('form', form => form.requestSubmit()), () => cdp('Runtime.evaluate', {{expression: 'document.forms[0].submit()'}})]
         for (const input of inputs) cliLog(await input().catch(error => error.code))"
    );
    assert_eq!(home.script("nodejs", script).ok(), ["page_reloaded"; 8].join("\n"));
    assert_eq!(sent(mark), [""; 0]);
    home.script("run", format!("{SPACE} await js('document.forms[0].submit()')")).ok();
    eventually("the next round's script sends the form", || sent(mark).len() == 1);
}

#[test]
fn reload_is_seen_by_reading_or_navigating() {
    let (home, page) = (Home::private(), form("seen-reload"));
    fill_form(&home, &page);
    let goto = format!("gotoAndWait('{page}')");
    for look in ["snapshotText()", "js('document.querySelector(`input`).closest(`form`)[0].value')", "reload()", &goto]
    {
        home.script("run", format!("{SPACE} await cdp('Page.crash')")).fails(1, "crashed");
        home.script("run", format!("{SPACE} await {look}; await fillInput('input', '30')")).ok();
    }
}

#[test]
fn reload_refuses_the_actions_of_a_browse_session_also_when_its_tab_came_back_elsewhere() {
    let (home, mark) = (Home::private(), "browse-reload");
    let moving = server().page(&format!(
        "<form action='/_echo'><input name={mark}><button>Send</button></form>
         <script>history.replaceState(null, '', '?' + Math.random())</script>"
    ));
    for page in [form(mark), moving] {
        let browse = |spec: serde_json::Value| {
            let output = home.command_of(&binary(), &["browse", &spec.to_string()]).output().unwrap();
            String::from_utf8(output.stdout).unwrap()
        };
        let fill = json!([{ "type": "fill", "selector": "input", "value": "30" }]);
        browse(json!({ "session_id": "s", "tab_id": "t", "url": page, "actions": fill }));
        home.ego(&["stop"]).ok();
        let report =
            browse(json!({ "session_id": "s", "tab_id": "t", "actions": [{ "type": "click", "selector": "button" }] }));
        assert!(report.contains("this tab was reloaded"), "{report}");
    }
    assert_eq!(sent(mark), [""; 0]);
}
