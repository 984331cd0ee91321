//! Large work is done, and what is past a stated limit is refused. Our processes run under a memory cap.

use std::path::Path;

use rustix::process::{Pid, Resource, Rlimit, prlimit};

use crate::support::{Home, Running, home::binary, process::Ran};

const MEMORY_CAP: u64 = 800 << 20;
const SPACE: &str = "await useOrCreateTaskSpace('large');";

struct Capped {
    home: Home,
    before: serde_json::Value,
}

impl Capped {
    /// The browser starts first, so that it does not inherit the cap.
    fn new() -> Self {
        let home = Home::private();
        home.script("run", format!("{SPACE} await newTab()")).ok();
        let cap = Rlimit { current: Some(MEMORY_CAP), maximum: Some(MEMORY_CAP) };
        prlimit(Pid::from_raw(home.daemon_pid() as i32), Resource::Data, cap).unwrap();
        Self { before: home.status(), home }
    }

    fn shell(&self, line: &str, input: &str) -> Ran {
        let line = format!("ulimit -d {}; {line}", MEMORY_CAP >> 10);
        let mut shell = self.home.command_of(Path::new("sh"), &["-c", &line, binary().to_str().unwrap()]);
        let ran = Running::start(&mut shell, input).finish();
        let after = self.home.status();
        assert!(["daemonPid", "browsers"].iter().all(|key| after[key] == self.before[key]), "{after} after {ran:?}");
        ran
    }

    fn run(&self, script: &str) -> Ran {
        self.shell(r#""$0" run"#, &format!("{SPACE} {script}"))
    }
}

#[test]
fn limits_allow_a_1_mb_script_and_a_50_mb_result() {
    let script = format!("cliLog(await js('`{}`.repeat(50)'))", "x".repeat(1 << 20));
    assert_eq!(Capped::new().run(&script).ok().len(), 50 << 20);
}

#[test]
fn limits_refuse_endless_and_deep_input() {
    let capped = Capped::new();
    for command in ["run", "browse"] {
        capped.shell(&format!(r#""$0" {command} </dev/zero >&2"#), "").fails(2, "16 MB");
    }
    capped.run("await readFile('/dev/zero')").fails(1, "256 MB");
    capped.run("await js('{ const loop = []; loop.push(loop); loop }')").fails(1, "nested over 60 deep");
    capped.run("await js('Array(1e4).fill(Array(1e4).fill(0))')").fails(1, "over 10 million values");
    capped.run("await captureScreenshot({ clip: { x: 0, y: 0, width: 2e4, height: 2e4 } })").fails(1, "pixels");
}

#[test]
fn limits_refuse_a_huge_call_result_or_page_and_cut_a_huge_event() {
    let capped = Capped::new();
    capped.run("await js('x'.repeat(101e6))").fails(1, "over the 100 MB");
    capped.run("await js('window.huge = `é`.repeat(135e6)')").fails(1, "over the limit of 256 MB");
    capped
        .run("await js('document.body.dataset.huge = huge; 0'); await snapshot()")
        .fails(1, "over the limit of 256 MB");
    let events = capped.run(
        "await js('console.log(huge); console.log(huge.slice(0, 1e5)); console.log(`small`)')
        const logs = (await drainEvents()).filter(event => event.method === 'Runtime.consoleAPICalled')
        cliLog(logs.map(({ params }) => params.omittedBytes > 1e5 ? 'cut' : params.args[0].value))",
    );
    assert_eq!(events.ok(), r#"["cut","small"]"#);
}

#[test]
fn limits_allow_200_tabs_and_no_more() {
    // The script prints as it goes, because a long silence on a busy machine would count as a hang.
    let script = "for (let count = 1; count < 200; count++) { await newTab(); if (count % 50 === 0) cliLog(count) }
        const tabs = await listTabs(), answers = new Set()
        for (const tab of tabs) answers.add(await js('Math.random()', tab.targetId))
        cliLog(tabs.length, answers.size)
        await cdp('Runtime.evaluate', { expression: 'window.popup = open(); 0', userGesture: true })
        while (!(await js('popup.closed'))) await wait(0.02)
        await newTab()";
    assert_eq!(Capped::new().run(script).fails(1, "at most 200 tabs").stdout, "50\n100\n150\n200 200\n");
}
