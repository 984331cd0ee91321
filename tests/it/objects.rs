//! What the object API keeps between rounds, and its ways in. Its members are tested in `tests/scripts/object*.js`.

use std::fs;

use ego_driver::{Click, Config, Driver, Goto, PageOptions, SpaceOptions};
use serde_json::json;

use crate::{
    learnings::Workspace,
    support::{HOSTS, Home, eventually, process::signal, server},
};

#[test]
fn objects_labels_outlive_rounds_and_restarts_in_a_home_that_had_none() {
    let home = Home::private();
    let opener =
        server().page("<button onclick='setTimeout(() => window.open(`/_echo?popup-opened`), 300)'>Later</button>");
    let old_tab = json!({ "url": server().page("<title>Old</title>"), "title": "Old", "active": true });
    let old_space = json!({ "id": 4, "name": "old", "ownership": "agent", "message": null, "profile": "default", "isolated": false, "tabs": [old_tab] });
    fs::create_dir_all(&home.path).unwrap();
    fs::write(
        home.path.join("spaces.json"),
        json!({ "version": 1, "lastId": 4, "allStopped": false, "spaces": [old_space] }).to_string(),
    )
    .unwrap();
    let script = |source: &str| format!("const task = await taskSpace('old'); {source}");
    let tabs = || {
        let list = "return (await task.tabs()).map(tab => `${tab.label} ${tab.openedBy} ${new URL(tab.url).search || tab.title}`)";
        home.script("run", script(list)).json()
    };
    assert_eq!(tabs(), json!(["undefined unknown Old"]));

    let first = format!(
        "await task.adopt((await task.tabs())[0].page, {{ as: 'old' }}); await (await task.newPage()).close()
         await (await task.newPage()).goto('{opener}'); await task.page('p2').click('button'); cliLog('open'); await wait(500)"
    );
    let killed = home.start("run", script(&first));
    assert_eq!(killed.line(), "open");
    signal(killed.pid(), "KILL");
    killed.finish();
    eventually("the popup opens", || !server().received("popup-opened").is_empty());
    home.script(
        "run",
        script("await task.page('p3').waitForURL('**?popup-opened'); await task.page('p2').goto('/_echo?opener')"),
    )
    .ok();
    let labelled = json!(["old unknown Old", "p2 agent ?opener", "p3 agent ?popup-opened"]);
    assert_eq!(tabs(), labelled);

    home.ego(&["stop"]).ok();
    assert_eq!(tabs(), labelled);
    let finished = home.script("nodejs", script("await task.newPage(); return task.finish({ keep: [] })")).json();
    assert_eq!(
        finished,
        json!({ "spaceId": 4, "closedSpace": false, "keptManagedLabels": [], "closedManagedLabels": ["p2", "p3", "p4"], "preservedUnmanagedCount": 1 })
    );
    assert_eq!(tabs(), json!(["undefined unknown Old"]));

    home.ego(&["spaces", "take", "old"]).ok();
    for host in HOSTS {
        assert_eq!(
            home.script(host, "return taskSpace('old').catch(error => error.code)").ok(),
            "EGO_TASK_SPACE_NAME_IN_USE"
        );
        home.script(host, "await taskSpace('old')").fails(3, "user is controlling");
        home.script(host, "await claimTaskSpace(4).catch(() => {})").fails(3, "user is controlling");
    }
}

#[test]
fn objects_let_go_of_what_a_script_held_when_it_ends() {
    let page = server().page(
        "<body style='height:300px'><script>const seen = []
        for (const type of ['mousedown', 'mouseup', 'click', 'keyup']) addEventListener(type, e => seen.push(type))</script>",
    );
    let start = "const task = await taskSpace('held input'), page = task.page('p1');";
    let hold = "await page.mouse.move(50, 50); await page.mouse.down(); await page.keyboard.down('Shift')";
    let held = Home::shared().script("run", format!("{start} await page.goto('{page}'); {hold}"));
    assert!(held.stderr.contains("were released"), "{held:?}");
    let read = "await page.waitForFunction('seen.length > 2'); cliLog(await page.evaluate('seen.sort()')); await task.finish({ keep: [] })";
    assert_eq!(
        Home::shared().script("run", format!("{start} {read}")).json(),
        json!(["keyup", "mousedown", "mouseup"])
    );
}

#[test]
fn objects_leave_a_trail_that_becomes_a_tool() {
    let workspace = Workspace::empty();
    let form = server().page(
        "<form method=post action='/_echo?object-tool'><label>Title <input name=title></label><input name=pin type=password>
         <button name=size value=lower>small</button><button name=size value=S>Small</button>
         <button name=size value=longer>Large one</button><button name=size value=L>Large</button>
         <button name=size value=l>large</button></form>",
    );
    let report = server().page("<a href='/_download?name=a.csv&body=sencha'>Export the teas</a>");
    let copy = json!(workspace.path().join("copy.csv"));
    let job = format!(
        "const task = await taskSpace((await listTaskSpaces()).find(each => each.name === {name}).id)
         const first = task.page('p1'); await first.goto('{form}'); const second = await task.newPage()
         await first.fill('text=Title', 'Tea'); await second.goto('{report}'); await first.fill('[name=pin]', 'k9zq')
         await first.click('text=\"Small\"', {{ timeout: 9000 }}); await first.waitForURL(/_echo/); await first.waitForURL('**/_echo*')
         const [download] = await Promise.all([second.waitForEvent('download'), second.click('text=export')])
         await download.saveAs({copy})
         await saveSiteTool('order', {{ site: 'shop', args: {{ title: 'Tea', size: 'Small', link: 'export' }} }})
         await writeFile({copy}, '')
         await runSiteTool('shop', 'order', {{ title: 'Mate', size: 'Large', link: 'TEAS', password: 'new' }})
         return readFile({copy})",
        name = json!(workspace.path().file_name().unwrap().to_str())
    );
    assert_eq!(workspace.script("run", &job).ok(), "sencha");
    let posted: Vec<_> = server().received("_echo?object-tool").into_iter().map(|request| request.body).collect();
    assert_eq!(posted, ["title=Tea&pin=k9zq&size=S", "title=Mate&pin=new&size=L"]);
    let name = workspace.path().file_name().unwrap().to_str().unwrap();
    let trail = Home::shared().ego(&["spaces", "log", name, "--json"]);
    let tool = fs::read_to_string(workspace.path().join("learnings/shop/tools/order.js")).unwrap();
    for text in [trail.ok(), &tool] {
        assert!(text.contains("page.fill") && !text.contains("k9zq") && !text.contains("$page"), "{text}");
    }
}

#[test]
fn objects_reach_a_script_in_an_option_and_the_modules_that_it_imports() {
    let (home, folder) = (Home::shared(), tempfile::tempdir().unwrap());
    let module = folder.path().join("job.mjs");
    fs::write(&module, "export const kinds = [typeof taskSpace, (await profiles())[0].isDefault]").unwrap();
    let import = format!("return (await import('{}')).kinds", url::Url::from_file_path(&module).unwrap());
    for host in HOSTS {
        assert_eq!(home.ego(&[host, "-e", &import]).json(), json!(["function", true]));
        home.ego(&[host, "-e", "await page.title()"]).fails(1, "await taskSpace(name)");
        home.ego(&[host, "-e", "1", "file.js"]).fails(2, "cannot be used with");
    }
    let guide = home.ego(&["skill"]);
    assert!(guide.ok().starts_with("# ego-browser\n") && guide.ok().ends_with("\n[ego-browser:skill] end of guide"));
}

#[test]
fn objects_armed_waits_serve_rust_without_being_polled() {
    let (folder, popup) = (tempfile::tempdir().unwrap(), server().page("<title>Bill</title>"));
    let opener = server().page(&format!("<a href='{popup}' target=_blank>Bill</a>"));
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let driver = Driver::open(Config { headless: Some(true), ..Config::new(folder.path()) }).unwrap();
        let agent = driver.agent();
        agent.use_space(&"bills".into(), &SpaceOptions::default()).unwrap();
        let pages = agent.page(PageOptions::default());
        let page = pages.on_label(pages.new_labelled_tab().await.unwrap().name());
        page.goto(&opener, Goto::default()).await.unwrap();
        let opened = page.expect_popup();
        page.click("text=Bill", Click::default()).await.unwrap();
        assert_eq!(opened.await.unwrap().name(), "p2");
        assert_eq!(pages.on_label("p2").tab().await.unwrap().unwrap().url, popup);
        driver.shutdown().await;
    });
}
