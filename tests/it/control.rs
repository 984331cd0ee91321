//! The person's stop button, and the trail.

use std::{fs, sync::Arc};

use ego_driver::{Config, Driver, Ownership};
use ego_script::{Caller, LocalBackend, Session, Side, Table};
use serde_json::{Value, json};

use crate::login_by_hand::through_dashboard;
use crate::support::home::{AGENT_MARKERS, binary};
use crate::support::{HOSTS, Home, Running, eventually, server};

/// Each helper takes at least one of these. The word is a space, a selector and a file.
fn argument_lists() -> Vec<Value> {
    let word = "taken";
    let points = json!([[1, 1], [2, 2]]);
    let size = json!({ "width": 400, "height": 400 });
    vec![
        json!([]),
        json!([word]),
        json!([word, word]),
        json!(["a"]),
        json!([points]),
        json!([size]),
        json!(["a.mp4"]),
        json!([word, { "status": 200 }]),
        json!([1, 1]),
        json!(["popup"]),
        json!(["Target.getTargets"]),
        json!([{ "keep": "all" }]),
        json!([{ "$page": "p1", "$handle": "a download" }]),
    ]
}

#[test]
fn control_refuses_every_helper_on_a_taken_space() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("taken"), "").unwrap();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let (driver, table) =
            (Driver::open(Config::new(folder.path().join("home"))).unwrap(), Arc::new(Table::standard()));
        let caller = Caller::new(folder.path(), &driver.config().home);
        let session = Session::new(table.clone(), caller, LocalBackend::new(table.clone(), driver.agent()));
        session.call("useOrCreateTaskSpace", vec!["taken".into()]).await.unwrap();
        driver.take_space(&"taken".into()).unwrap();

        let mut let_through = Vec::new();
        for helper in table.listed().filter(|helper| matches!(helper.side(), Side::Page | Side::Agent)) {
            let name = helper.name();
            // These only look at who holds a space, or at no space at all.
            if ["listTaskSpaces", "waitForAgentControl", "task.waitForControl", "profiles"].contains(&name) {
                continue;
            }
            let mut outcomes = Vec::new();
            for arguments in argument_lists() {
                let outcome = session.call(name, serde_json::from_value(arguments).unwrap()).await;
                outcomes.push(match outcome {
                    Ok(result) if result.0 == r#"{"done":false,"skipped":"user-owned"}"# => Some(true),
                    Ok(_) => Some(false),
                    Err(failure) => {
                        (failure.ends_run() || failure.code == "EGO_TASK_SPACE_NAME_IN_USE").then_some(true)
                    }
                });
            }
            if outcomes.contains(&Some(false)) || !outcomes.contains(&Some(true)) {
                let_through.push((name, outcomes));
            }
        }
        assert_eq!(let_through, []);
        let waited = session.call("waitForAgentControl", vec!["taken".into(), json!({ "timeout": 0.01 })]).await;
        assert_eq!(waited.unwrap_err().code, "timeout");
        assert_eq!(driver.spaces().iter().map(|space| space.ownership).collect::<Vec<_>>(), [Ownership::User]);
        assert!(driver.browsers().is_empty());
    });
}

#[test]
fn control_taking_ends_the_run_and_outlives_a_restart() {
    let home = Home::private();
    home.script("run", "await useOrCreateTaskSpace('other')").ok();
    for host in HOSTS {
        let page = server()
            .page(&format!("<script>onkeyup = event => fetch('/_echo?released-in-{host}-' + event.key)</script>"));
        let script = home.start(
            host,
            format!(
                "await useOrCreateTaskSpace('job'); await gotoAndWait('{page}')
                 await dispatchKey({{type: 'keyDown', key: 'Shift'}}); cliLog('holding')
                 try {{ await waitForElement('#never', {{timeout: 500}}) }} catch {{}}
                 await wait(500); cliLog('went on')"
            ),
        );
        assert_eq!(script.line(), "holding");
        home.ego(&["spaces", "take", "job"]).ok();
        assert_eq!(script.finish().fails(3, "user is controlling").stdout, "");
        eventually("the key is let go", || !server().received(&format!("released-in-{host}-Shift")).is_empty());
        if host == HOSTS[0] {
            home.at_terminal(&["spaces", "give", "job"], "y\n").ok();
        }
    }
    home.ego(&["stop"]).ok();
    home.script("run", "await takeOverTaskSpace('job')").fails(3, "user is controlling");
    home.script("run", "await newTaskSpace('way round')").fails(3, "no new space");
    home.script("run", "await useOrCreateTaskSpace('other'); await listTabs()").ok();

    home.ego(&["spaces", "give", "job"]).fails(1, "terminal");
    assert_eq!(home.at_terminal(&["spaces", "give", "job"], "n\n").status, Some(1));
    home.script("run", "await useOrCreateTaskSpace('job')").fails(3, "user is controlling");
    let log = home.ego(&["spaces", "log", "job"]);
    assert!(log.ok().contains("took over") && log.ok().contains("gave it back"), "{log:?}");
}

#[test]
fn control_trail_keeps_steps_and_no_password() {
    let page = server().page("<input id=user aria-label=User><input id=pin type=password><button id=go>Go</button>");
    let source = format!(
        "await useOrCreateTaskSpace('trail'); await gotoAndWait('{page}')
         const {{refs}} = await snapshot()
         await fillInput('#user', 'ada'); await fillInput('#pin', 'qzx1')
         await typeText('qzx2'); await paste('qzx3'); await pressKey('§')
         await fillInput('#missing', 'qzx4', {{timeout: 0.01}}).catch(() => {{}})
         await cdp('Input.insertText', {{text: 'qzx5'}})
         await click('@' + refs.find(ref => ref.name === 'Go').backendNodeId, {{label: 'Sign in\\u001b[2J'}})
         await closeTaskSpace('trail')"
    );
    let home = Home::shared();
    home.script("run", source).ok();
    let (text, steps) = (home.ego(&["spaces", "log", "trail"]), home.ego(&["spaces", "log", "trail", "--json"]).json());
    assert!(!steps.to_string().contains("qzx") && !steps.to_string().contains('§'), "{steps:#}");
    assert!(text.ok().contains("Sign in") && !text.ok().contains('\u{1b}'), "{text:?}");
    assert_eq!(steps[3]["args"], json!({ "target": "#user", "value": "ada" }));
    assert_eq!(steps[4]["args"]["value"], "(hidden)");
    assert_eq!(steps[8]["outcome"]["code"], "not_found");
    let click = &steps[10];
    assert_eq!(click["target"], "button \"Go\"");
    assert!(click["locs"][&click["args"]["target"].as_str().unwrap()[1..]].as_str().unwrap().starts_with("loc="));
    assert_eq!(steps[11]["helper"], "closeTaskSpace");
}

#[test]
fn control_eight_agents_see_only_their_own() {
    let agents: Vec<_> = (0..8)
        .map(|number| {
            let mark = format!("agent-mark-{number}");
            let page = server().page(&format!(
                "<title>{mark}</title><a href='/_download?name={mark}.txt'>Get {mark}</a>
                 <a target=_blank href='/_echo?{mark}'>Popup</a><script>console.log('{mark}')</script>"
            ));
            let source = format!(
                "await useOrCreateTaskSpace('one of eight: {number}'); await gotoAndWait('{page}', {{timeout: 100}})
                 const {{refs}} = await snapshot({{timeout: 100}})
                 const hit = await click('@' + refs[0].backendNodeId, {{timeout: 100}})
                 const file = await waitForDownload({{timeout: 100}})
                 await click('text=Popup', {{timeout: 100}})
                 while ((await listTabs()).length < 2) await wait(0.05)
                 const tabs = await listTabs()
                 cliLog({{tabs, hit, file, events: await drainEvents(), targets: await cdp('Target.getTargets')}})
                 await closeTaskSpace('one of eight: {number}')"
            );
            (mark, Home::shared().start("run", source))
        })
        .collect();
    for (mark, agent) in agents {
        let seen = agent.finish().json();
        assert_eq!(seen["tabs"].as_array().unwrap().len(), 2);
        for part in ["tabs", "hit", "file", "events", "targets"] {
            let text = seen[part].to_string();
            assert!(
                text.contains(&mark) && !text.replace(&mark, "").contains("agent-mark-"),
                "{part} of {mark}: {text}"
            );
        }
    }
}

#[test]
fn control_giving_all_back_undoes_only_the_stop() {
    use Ownership::{Agent, AgentDelegatedToUser, User};
    let folder = tempfile::tempdir().unwrap();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let open = || Driver::open(Config::new(folder.path())).unwrap();
        let owners = |driver: &Driver| driver.spaces().iter().map(|space| space.ownership).collect::<Vec<_>>();
        let driver = open();
        for name in ["working", "asking", "taken"] {
            driver.agent().use_space(&name.into(), &Default::default()).unwrap();
        }
        driver.agent().hand_off(Some(&"asking".into()), Some("Pay".into())).unwrap();
        driver.take_space(&"taken".into()).unwrap();
        driver.stop_all().unwrap();
        driver.shutdown().await;

        let driver = open();
        assert_eq!(owners(&driver), [User; 3]);
        driver.resume_all().unwrap();
        assert_eq!(owners(&driver), [Agent, AgentDelegatedToUser, User]);
        assert_eq!(driver.spaces()[1].message.as_deref(), Some("Pay"));
        driver.shutdown().await;

        // These are files as version 0.2.0 wrote them.
        let space = json!({ "id": 9, "name": "old", "ownership": "user", "message": null, "profile": "default", "isolated": false, "tabs": [] });
        let mut login = space.clone();
        (login["id"], login["name"]) = (json!(7), json!("sign in to default"));
        let spaces = json!({ "version": 1, "lastId": 9, "allStopped": true, "spaces": [space, login] });
        let step = json!({ "number": 1, "atMs": 5, "tookMs": 1, "helper": "click", "args": {}, "outcome": { "state": "done" } });
        fs::write(folder.path().join("spaces.json"), spaces.to_string()).unwrap();
        fs::write(folder.path().join("trails/8.json"), json!({ "version": 1, "space": "gone", "steps": [step] }).to_string()).unwrap();
        let driver = open();
        driver.resume_all().unwrap();
        assert_eq!(owners(&driver), [Agent, User]);
        driver.give_space(&"sign in to default".into()).unwrap();
        while owners(&driver) == [Agent, User] {
            tokio::task::yield_now().await;
        }
        assert_eq!(owners(&driver), [Agent], "a sign-in closes, and is never an agent's");
        assert_eq!(driver.trail(&"gone".into()).unwrap()[0].helper, "click");
    });
}

#[test]
fn control_closing_a_space_stops_an_agent_that_is_between_rounds() {
    let home = Home::private();
    let round = "await useOrCreateTaskSpace('job'); cliLog('went on')";
    home.script("run", round).ok();
    home.at_terminal(&["spaces", "close", "job"], "").ok();
    home.ego(&["stop"]).ok();
    for script in [round, "try { await switchTaskSpace(1) } catch {} cliLog('went on')"] {
        assert_eq!(home.script("run", script).fails(3, "The person closed task space \"job\"").stdout, "");
    }
    assert_eq!(home.ego(&["spaces", "log", "--json"]).json()[0]["state"], "stopped");
    assert_eq!(home.script("run", "cliLog((await newTaskSpace('job')).name)").ok(), "job");

    // No agent is to be stopped when the task was finished, or when an agent's own shell tidies up.
    home.ego(&["spaces", "close", "job"]).ok();
    home.script("run", "await useOrCreateTaskSpace('job'); await completeTaskSpace('job')").ok();
    home.ego(&["stop"]).ok();
    assert_eq!(home.ego(&["spaces", "log", "--json"]).json()[0]["state"], "finished");
    home.at_terminal(&["spaces", "close", "job"], "").ok();
    home.script("run", round).ok();
}

#[test]
fn control_an_agents_terminal_is_not_the_person() {
    let home = Home::private();
    home.script("run", "await useOrCreateTaskSpace('job')").ok();
    home.ego(&["spaces", "take", "job"]).ok();
    let is_refused = |command: &mut std::process::Command| {
        let ran = Running::start(command, "y\n").finish();
        assert!(ran.status == Some(1) && ran.stdout.contains("outside any agent"), "{command:?}: {ran:?}");
    };
    let commands: [&[&str]; 4] =
        [&["dashboard", "--no-open"], &["spaces", "give", "job"], &["spaces", "close", "job"], &["login"]];
    for (marker, arguments) in AGENT_MARKERS.into_iter().zip(commands.into_iter().cycle()) {
        is_refused(home.terminal_command(arguments).env(marker, "1"));
    }
    // The shell removes its marker, or the agent's program starts the command with none.
    let program = binary().display().to_string();
    let unset = ["env", "GEMINI_CLI=1", "sh", "-c", r#"unset GEMINI_CLI; "$0" "$@"; exit $?"#, &program];
    let agent = "const [program, ...args] = process.argv.slice(2)
                 process.exit(require('child_process').spawnSync(program, args, {stdio: 'inherit'}).status)";
    fs::write(home.work.join("gemini"), agent).unwrap();
    for (parent, arguments) in [&unset[..], &["node", "gemini", &program]].into_iter().zip(commands) {
        is_refused(&mut home.on_terminal(&[parent, arguments].concat()));
    }
    // With a display, the link would go to a program that the agent's variables name.
    is_refused(home.terminal_command(&["dashboard"]).env("EGO_BROWSER_HEADLESS", "0").env("AI_AGENT", "1"));
    assert_eq!(home.ego(&["spaces", "--json"]).json()[0]["ownership"], "user");

    // The call is refused in its result, and the trail does not list it as a success.
    assert_eq!(home.script("run", "cliLog((await closeTaskSpace('job')).done)").ok(), "false");
    let steps = home.ego(&["spaces", "log", "job", "--json"]).json();
    assert_eq!(steps.as_array().unwrap().last().unwrap()["outcome"]["code"], "skipped");
}

#[test]
fn control_history_has_the_files_the_requests_and_the_ending() {
    let home = Home::shared();
    fs::write(home.work.join("history-scan.txt"), "a scan").unwrap();
    let page = server().page(
        "<a href='/_download?name=invoice.txt&body=paid'>Invoice</a>
         <button onclick=\"fetch('/_status?code=409', {method: 'PUT', body: JSON.stringify({stock: 'qzx1'})})\">Restock</button>
         <button onclick=\"fetch('/_echo?draft', {method: 'POST', body: new FormData(order)})\">Draft</button>
         <form id=order method=post action='/_redirect?to=/_echo&access_token=qzx2' enctype=multipart/form-data>
           <input name=pin type=password><input name=scan type=file><button>Order</button></form>",
    );
    let script = format!(
        "await useOrCreateTaskSpace('history'); await gotoAndWait('{page}')
         await click('text=Invoice'); await waitForDownload()
         await click('text=Restock'); await waitForResponse('409')
         await fillInput('[name=pin]', 'qzx3'); await uploadFile('[name=scan]', 'history-scan.txt')
         await click('text=Draft'); await waitForResponse('draft')
         await click('text=Order'); await waitForLoad()
         await browserFetch('/_echo', {{saveAs: 'history-echo.json'}})
         await serverFetch('{page}', {{method: 'DELETE', body: 'id=qzx4&why=qzx5'}})
         await closeTaskSpace('history'); throw new Error('No receipt for qzx3')"
    );
    home.script("run", script).fails(1, "No receipt");
    let history = home.ego(&["spaces", "log", "history", "--json", "--full"]).json();
    assert!(!history.to_string().contains("qzx"), "{history:#}");
    assert_eq!((&history["closed"], &history["state"]), (&json!(true), &json!("failed")));
    let of = |list: &str, fields: &[&str]| -> Value {
        let entries = history[list].as_array().unwrap().iter();
        entries.map(|entry| fields.iter().map(|field| entry[field].clone()).collect::<Value>()).collect()
    };
    assert_eq!(
        of("requests", &["method", "status", "fields"]),
        json!([
            ["PUT", 409, ["stock"]],
            ["POST", 200, ["pin", "scan"]],
            ["POST", 302, ["pin", "scan"]],
            ["DELETE", 200, ["id", "why"]]
        ])
    );
    assert_eq!(of("files", &["uploaded"]), json!([[false], [true], [false]]));
    assert_eq!(fs::read_to_string(history["files"][0]["path"].as_str().unwrap()).unwrap(), "paid");
    let text = home.ego(&["spaces", "log", "history"]);
    for part in ["history-scan.txt", "pin, scan", "No receipt for (hidden)"] {
        assert!(text.ok().contains(part), "{part}: {text:?}");
    }
    assert!(home.ego(&["spaces", "log"]).ok().lines().any(|line| line.contains("history") && line.contains("closed")));
}

#[test]
fn control_stopping_all_ends_a_server_fetch_that_has_no_space() {
    let home = Home::private();
    let address = server().url("_hang?until-stopped");
    let agent = home.start("run", format!("await serverFetch('{address}', {{timeout: 300}})"));
    eventually("the request is under way", || !server().received("until-stopped").is_empty());
    let link = home.at_terminal(&["dashboard"], "");
    let _dashboard = through_dashboard(link.ok().lines().next().unwrap(), &[json!({ "do": "stopAll" })]);
    agent.finish().fails(3, "stopped all agents");
}

#[test]
fn control_history_has_what_beacons_sockets_and_workers_send() {
    // A worker's request goes to the space that acted last on its origin, which in the shared home may be any.
    let home = Home::private();
    let page = server().url("background/index.html");
    let script = format!(
        "await useOrCreateTaskSpace('bystander'); await gotoAndWait('{page}'); await waitForElement('text=Ready', {{timeout: 100}})
         await useOrCreateTaskSpace('background'); await gotoAndWait('{page}'); await waitForElement('text=Ready', {{timeout: 100}})
         await click('text=Send'); await waitForElement('text=Done', {{timeout: 100}})"
    );
    home.script("run", script).ok();
    let requests = |space| {
        let history = home.ego(&["spaces", "log", space, "--json", "--full"]).json();
        assert!(!history.to_string().contains("qzx"), "{history:#}");
        let place = |entry: &Value| entry["url"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
        let mut entries = history["requests"].as_array().unwrap().clone();
        entries.sort_by_key(place);
        entries
            .iter()
            .map(|it| json!([it["method"], place(it), it["sender"], it["fields"], it["messages"]]))
            .collect::<Value>()
    };
    let expected = json!([
        ["POST", "_echo?by-beacon", "beacon", ["draft"], 0],
        ["PUT", "_echo?by-page", null, ["note"], 0],
        ["POST", "_echo?by-service-worker", "worker", ["queued"], 0],
        ["DELETE", "_echo?by-shared-worker", "worker", ["id"], 0],
        ["WEBSOCKET", "_socket", null, ["cell", "run"], 2],
    ]);
    eventually("the history has each of them once", || requests("background") == expected);
    assert_eq!(requests("bystander"), json!([]));
    assert!(home.ego(&["spaces", "log", "background"]).ok().contains("2 sent"));
}
