//! `login` with no display, where the person types through the dashboard.

use std::io::Write;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, ClientRequestBuilder, Message};

use crate::support::{Home, Running, accounts::Accounts, eventually, server};

/// Sends these messages as the dashboard's page would. The connection lasts as long as the result.
pub fn through_dashboard(link: &str, messages: &[Value]) -> impl Sized + use<> {
    let (origin, token) = link.split_once("/#").unwrap();
    let socket = format!("{}/live", origin.replace("http", "ws")).parse().unwrap();
    let request = ClientRequestBuilder::new(socket).with_header("Origin", origin);
    let (mut socket, _) = tungstenite::connect(request.with_sub_protocol("ego").with_sub_protocol(token)).unwrap();
    messages.iter().for_each(|message| socket.send(Message::text(message.to_string())).unwrap());
    socket
}

#[test]
fn login_by_hand_makes_the_default_profile() {
    let (home, site) = (Home::private(), Accounts::start());
    let form = server().page(&format!(
        "<input oninput='location = `{}` + value'>
         <script>document.querySelector('input').focus(); fetch('/_echo?login-form')</script>",
        site.url("127.0.0.1", "login/")
    ));
    home.ego(&["login", &form]).fails(1, "Only the person can sign in");
    assert!(home.at_terminal(&["login", "http://", "--as", "typo"], "").stdout.contains("Invalid URL"));

    home.script("run", "await useOrCreateTaskSpace('older')").ok();
    let arguments = ["login", form.trim_start_matches("http://"), "--as", "work", "--email", "carol@example.test"];
    let (login, mut keyboard) = Running::with_keyboard(&mut home.terminal_command(&arguments));
    let link = login.line();
    eventually("the form is ready", || !server().received("login-form").is_empty());
    let space = home.ego(&["spaces", "--json"]).json()[1]["id"].clone();
    home.script("run", format!("await useOrCreateTaskSpace({space})")).fails(3, "user is controlling");
    let typing = json!({ "do": "input", "space": space, "input": { "kind": "text", "text": "carol" } });
    let _dashboard = through_dashboard(&link, &[typing]);
    eventually("the person is signed in", || site.welcomed() == 1);
    keyboard.write_all(b"\n").unwrap();
    assert!(
        login
            .finish()
            .ok()
            .contains(r#"It is the default profile. These spaces keep their own until they are closed: ["older"]"#)
    );
    home.script("run", "await closeTaskSpace('older')").ok();

    // A second one, ended from the dashboard, leaves the default alone.
    let (login, _keyboard) = Running::with_keyboard(&mut home.terminal_command(&["login", "--as", "spare"]));
    let link = login.line();
    let space = home.ego(&["spaces", "--json"]).json()[0]["id"].clone();
    let agent =
        home.start("run", format!("await listTaskSpaces(); cliLog('waiting'); await waitForAgentControl({space})"));
    agent.line();
    let _dashboard = through_dashboard(&link, &[json!({ "do": "give", "space": space })]);
    // Its page may hold a password, so it is never the agent's.
    agent.finish().fails(1, "task space not found");
    assert!(login.finish().ok().contains("{profile: 'spare'}"));
    let log = home.ego(&["spaces", "log"]);
    assert!(!log.ok().contains("sign in to"), "{log:?}");
    assert_eq!(home.ego(&["spaces", "--json"]).json(), json!([]));
    assert_eq!(home.ego(&["profiles", "--json"]).json().as_array().unwrap().len(), 3);

    home.ego(&["stop"]).ok();
    let me = site.url("127.0.0.1", "me");
    let script = format!(
        "const {{ profile, email }} = await useOrCreateTaskSpace('mail'); await gotoAndWait({me:?})
         cliLog(profile, email, await httpGet({me:?}))"
    );
    let ran = home.script("run", script);
    assert_eq!((ran.ok(), ran.stderr.as_str()), ("work carol@example.test carol", ""));
}
