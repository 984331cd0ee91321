//! Saving what a space did as a tool, and running it again.

use std::fs;

use serde_json::{Value, json};

use crate::{
    learnings::Workspace,
    support::{HOSTS, server},
};

const REF: &str = "const ref = async name => '@' + (await snapshot()).refs.find(item => item.name === name).ref;";

fn form(mark: &str, fields: &str) -> String {
    server().page(&format!("<form method=post action='/_echo?{mark}'>{fields}<button id=send>Send</button></form>"))
}

/// The fields of each form that the server got.
fn posted(mark: &str) -> Vec<Value> {
    let fields = |body: &str| url::form_urlencoded::parse(body.as_bytes()).collect();
    server().received(&format!("_echo?{mark}")).iter().map(|request| fields(&request.body)).collect()
}

fn saved_text(workspace: &Workspace, tool: &str) -> String {
    let read = |file: &str| fs::read_to_string(workspace.path().join("learnings/shop").join(file)).unwrap();
    read("manifest.json") + &read(&format!("tools/{tool}.js"))
}

#[test]
fn saved_tool_repeats_the_job_with_new_values_and_keeps_no_password() {
    for host in HOSTS {
        let (workspace, mark) = (Workspace::empty(), format!("saved-job-{host}"));
        let page = form(
            &mark,
            "<input name=title aria-label=Title><input name=fixed><input name=pin type=password>\
             <select name=size><option>Small<option>Large</select>",
        );
        workspace
            .script(host, &format!("{REF} await openOrReuseTab('{page}'); await fillInput(await ref('Title'), 'Tea')"))
            .ok();
        let job =
            "await click('#absent', { timeout: 0 }).catch(() => {}); await waitForElement('#absent', { timeout: 0 })
            await fillInput('[name=fixed]', 'ask @5 or ref=6 {x}'); await fillInput('[name=pin]', 'k9z')
            await selectOption('select', 'Small'); await click('#send'); await pageInfo(); await readPage()
            return saveSiteTool('order', { site: 'shop', args: { title: 'Tea', size: 'Small' } })";
        let saved = workspace.script(host, job).json();
        assert_eq!(saved["steps"].as_array().unwrap().len(), 7, "{saved}");
        assert!(!saved_text(&workspace, "order").contains("k9z"));
        assert_eq!(workspace.ego(&["learnings", "validate"], "").ok(), "1 site checked, 0 faults");

        let title = "`${x}` '\"\\ {size}";
        let call = |more: &str| {
            format!("return runSiteTool('shop', 'order', {{ title: {}, size: 'Large', {more} }})", json!(title))
        };
        workspace.script(host, &call("")).fails(1, r#""password" is required"#);
        assert!(workspace.script(host, &call("password: 'new'")).ok().contains("POST"));
        let expected = json!({ "title": title, "fixed": "ask @5 or ref=6 {x}", "pin": "new", "size": "Large" });
        assert_eq!(posted(&mark)[1..], [expected]);
    }
}

#[test]
fn saved_tool_finds_the_named_record_by_url_and_by_name() {
    let workspace = Workspace::empty();
    let page =
        server().page("<a href='/_echo?saved-user=1'>Ada L</a> <a href='/_echo?saved-user=2'>Bo \"&amp;\" Co</a>");
    let job = format!(
        "{REF} await gotoAndWait('{page}?saved-search=Ada+L'); await click(await ref('Ada L'))
         await saveSiteTool('open', {{ site: 'shop', args: {{ user: 'Ada L' }} }})
         await runSiteTool('shop', 'open', {{ user: 'Bo \"&\" Co' }})"
    );
    workspace.script("run", &job).ok();
    assert_eq!(server().received("saved-search=Bo%20%22%26%22%20Co").len(), 1);
    assert_eq!(server().received("saved-user=2").len(), 1);
}

#[test]
fn saved_tool_stops_at_the_broken_step_and_shows_candidates() {
    let workspace = Workspace::empty();
    let links: String = (0..20).map(|number| format!("<a href=/{number}>Page {number}</a>")).collect();
    let redesign =
        "<script>if (sessionStorage.redesigned) Object.assign(send, { id: 'go', textContent: 'Send now' })</script>";
    let page = server().page(&format!(
        "{links}<form method=post action='/_echo?saved-broken'><input name=a><button id=send>Send</button></form>{redesign}"
    ));
    let job = format!(
        "await gotoAndWait('{page}'); await fillInput('input', 'x'); await click('#send', {{ timeout: 2 }})
         await saveSiteTool('send', {{ site: 'shop' }}); await js('sessionStorage.redesigned = 1')"
    );
    workspace.script("run", &job).ok();
    let ran = workspace.script("run", "await runSiteTool('shop', 'send')");
    ran.fails(1, "Step 3 of 3 (click #send) failed");
    assert_eq!(posted("saved-broken").len(), 1);
    assert_eq!(ran.stderr.matches("Nearest on").count(), 1);
    let nearest = ran.stderr.lines().skip_while(|line| !line.starts_with("Nearest on")).nth(1).unwrap();
    let number = nearest.strip_prefix(r#"button "Send now" [ref="#).unwrap().split([',', ']']).next().unwrap();
    workspace.script("run", &format!("await click('@{number}')")).ok();
    assert_eq!(posted("saved-broken").len(), 2);
}

#[test]
fn saved_tool_takes_the_range_that_was_asked_for() {
    let workspace = Workspace::empty();
    let (first, second) = (server().page("<input id=a>"), server().page("<input id=b><input id=c>"));
    let steps = |script: &str| workspace.script("run", &format!("{script}.then(saved => saved.steps)")).json();
    let save = |name: &str, options: &str| format!("return saveSiteTool('{name}', {{ site: 'shop', {options} }})");
    let job = format!(
        "await gotoAndWait('{first}?next={second}'); await fillInput('#a', 'one')
         await gotoAndWait('{second}'); await fillInput('#b', 'two'); await fillInput('#c', 'three');"
    );
    let start = format!("gotoAndWait {second}");
    assert_eq!(
        steps(&(job + &save("a", &format!("from: '{second}'")))),
        json!([start, "fillInput #b", "fillInput #c"])
    );
    workspace.script("run", &save("b", "")).fails(1, "no new steps");
    assert_eq!(steps(&save("b", "last: 1")), json!([start, "fillInput #c"]));
    assert_eq!(steps(&format!("await click('#b'); {}", save("c", ""))), json!([start, "click #b"]));
    workspace.script("run", &save("c", "last: 2")).fails(1, "replace: true");
    workspace
        .script("run", &save("d", "last: 2, args: { word: 'four' }"))
        .fails(1, r#"no step used the value of "word""#);
    let looked = "await js(`c.value === 'three'`);";
    workspace
        .script("run", &format!("{looked} {}", save("d", "last: 3, args: { word: 'three' }")))
        .fails(1, "inside its code");
    assert!(!workspace.path().join("learnings/shop/tools/d.js").exists());
    steps(&save("d", "last: 2, args: { word: 'three' }, without: ['js']"));
}

#[test]
fn saved_tool_drops_a_false_start_but_not_the_first_part_of_a_job() {
    let workspace = Workspace::empty();
    let page = server().page("<input id=a><input id=b>");
    let fills_after = |between: &str| {
        let job = format!(
            "await newTaskSpace('false start'); await gotoAndWait('{page}'); await fillInput('#a', 'one')
             await {between}; await fillInput('#b', 'two')
             const {{ steps }} = await saveSiteTool('fill', {{ site: 'shop', from: '{page}', replace: true }})
             return steps.filter(step => step.startsWith('fillInput')).length"
        );
        workspace.script("run", &job).json()
    };
    assert_eq!(fills_after(&format!("gotoAndWait('{page}?again')")), 1);
    assert_eq!(fills_after(&format!("newTab('{page}')")), 1);
    // The tab is reused as it stands, as when a job goes on in a second round.
    assert_eq!(fills_after(&format!("openOrReuseTab('{page}')")), 2);
    assert_eq!(fills_after(&format!("gotoAndWait('{page}#next')")), 2);
}

#[test]
fn saved_tool_drops_an_attempt_that_was_run_again_in_the_same_tab() {
    let page = server().page("<input id=a><input id=b><button id=more>More</button>");
    let job = format!(
        "const [fill, more] = [id => () => fillInput(id, 'x'), () => click('#more')]
         const fail = () => click('#absent', {{ timeout: 0 }}).catch(() => {{}})
         const counts = []
         for (const rounds of [
           [[fill('#a'), more, fail], [fill('#a'), more, fill('#b')]],
           [[fill('#a')], [fill('#a'), more]],
           [[fill('#a'), fill('#b'), fail], [fill('#a'), more]],
           [[more], [more]],
         ]) {{
           await gotoAndWait('{page}')
           for (const round of rounds) {{
             await openOrReuseTab('{page}')
             for (const step of round) await step()
           }}
           const {{ steps }} = await saveSiteTool('fill', {{ site: 'shop', from: '{page}', replace: true }})
           counts.push(steps.length - 1)
         }}
         return counts"
    );
    // The third job needs a field that only its first round filled, and the fourth was never abandoned.
    assert_eq!(Workspace::empty().script("run", &job).json(), json!([3, 2, 4, 2]));
}

#[test]
fn saved_tool_checks_the_outcome_that_its_first_run_had() {
    let workspace = Workspace::empty();
    let leaves = form("saved-outcome", "<input name=title pattern=[A-Z].*>");
    let stays =
        server().page("<input id=f><button onclick=\"o.append('Added ' + f.value + ' as 7')\">Add</button><p id=o>");
    let job = format!(
        "await gotoAndWait('{leaves}'); await fillInput('input', 'Tea'); await click('#send')
         await saveSiteTool('send', {{ site: 'shop', args: {{ title: 'Tea' }} }})
         await gotoAndWait('{stays}'); await fillInput('input', 'Tea'); await click('button')
         await snapshotText({{ find: ['Added Tea', 'as 7', 'Refused'] }})
         const {{ steps }} = await saveSiteTool('add', {{ site: 'shop', args: {{ title: 'Tea' }} }})
         for (const tool of ['send', 'add']) await runSiteTool('shop', tool, {{ title: 'Rice' }})
         return steps.slice(3).map(step => step.replace(/text=.?(Added) .(title).*/, '$1 $2'))"
    );
    let steps = workspace.script("run", &job).json();
    assert_eq!(steps, json!(["waitForElement Added title", "snapshotText"]));
    workspace.script("run", "await runSiteTool('shop', 'send', { title: 'lower' })").fails(1, "stayed on its page");
    assert_eq!(posted("saved-outcome").len(), 2);
    // The browser draws its bubble on an invalid field anew in every frame, which would slow all later tests.
    workspace.script("run", "await closeTab()").ok();
}

#[test]
fn saved_tool_follows_a_popup_and_answers_a_prompt() {
    let workspace = Workspace::empty();
    let popup = server()
        .page("<input><button onclick=\"opener.name1.value = document.querySelector('input').value\">Use</button>");
    let fields = format!(
        "<input id=name1 name=name><input name=why><a href='{popup}' rel=opener target=_blank>New</a>\
         <button type=button onclick=\"form.why.value = prompt('Why?')\">Ask</button>"
    );
    let job = format!(
        "const first = await openOrReuseTab('{}'); await switchTab((await click('text=New')).newTab)
         await fillInput('input', 'Editors'); await click('text=Use'); await closeTab(); await switchTab(first)
         await click('text=Ask'); await handleDialog({{ text: 'needed' }}); await click('#send')
         await saveSiteTool('add', {{ site: 'shop', args: {{ group: 'Editors', answer: 'needed' }} }})
         await newTaskSpace('saved popup'); await runSiteTool('shop', 'add', {{ group: 'Owners', answer: 'asked' }})",
        form("saved-popup", &fields)
    );
    workspace.script("run", &job).ok();
    assert_eq!(posted("saved-popup")[1], json!({ "name": "Owners", "why": "asked" }));
}

#[test]
fn saved_tool_that_is_replaced_during_a_run_loads_afresh() {
    for host in HOSTS {
        let job = format!(
            "await gotoAndWait('{}'); const results = []
             for (const source of ['1 + 1', '2 + 2']) {{
               await js(source); await saveSiteTool('sum', {{ site: 'shop', last: 1, replace: true }})
               results.push(await runSiteTool('shop', 'sum'))
             }}
             return results",
            server().page("")
        );
        assert_eq!(Workspace::empty().script(host, &job).json(), json!([2, 4]));
    }
}

#[test]
fn saved_note_is_checked_and_then_known_to_new_spaces() {
    let (workspace, page) = (Workspace::empty(), server().page("<h1>Shop</h1>"));
    workspace
        .script("run", &format!("await gotoAndWait('{page}'); await saveSiteNote('tip', 'Click @21')"))
        .fails(1, "snapshot ref");
    workspace.script("run", "await saveSiteNote('tip', 'Prices include tax.')").ok();
    let ran = workspace
        .script("run", &format!("await newTaskSpace('noted'); await gotoAndWait('{page}'); return learnContext()"));
    assert_eq!(ran.json()["knowledge"][0]["content"], "Prices include tax.");
    assert!(ran.stderr.contains("tip.md"), "{ran:?}");
}
