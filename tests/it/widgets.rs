//! The notes that tell what an action's receipt cannot.

use crate::support::{Home, Ran, server};

const SOCKET: &str = "<script>const socket = new WebSocket(location.origin.replace('http', 'ws') + '/_socket')
    const opened = new Promise(resolve => socket.onopen = resolve)</script>";

fn run_on(space: &str, html: &str, script: &str) -> Ran {
    let page = server().page(html);
    Home::shared()
        .script("run", format!("await useOrCreateTaskSpace('{space}'); await gotoAndWait('{page}'); {script}"))
}

#[test]
fn widgets_report_a_tick_that_a_timer_undoes_as_the_run_ends() {
    let html = r#"<label><input type="checkbox" onclick="setTimeout(() => checked = false, 400)"> Alerts</label>"#;
    let told = run_on("widgets timer", html, "await check('text=Alerts')").stderr;
    // On a busy machine, the timer may run before the call has returned.
    assert!(told.contains(r#"holds "unchecked", not "checked""#) || told.contains("is still unchecked"), "{told}");
}

#[test]
fn widgets_report_a_choice_that_a_socket_undoes_after_its_acknowledgement() {
    let html = format!(
        r#"{SOCKET}<select id="size" onchange="socket.send('large?')"><option>Small<option>Large</select>
        <script>socket.onmessage = ({{ data }}) => data === 'ok' || (size.selectedIndex = 0)</script>"#
    );
    let told = run_on("widgets socket", &html, "await js('opened'); await selectOption('#size', 'Large')").stderr;
    assert!(told.contains(r#"holds "Small", not "Large""#) || told.contains("did not keep the choice"), "{told}");
}

#[test]
fn widgets_read_a_result_that_follows_its_acknowledgement_late_or_say_that_it_is_due() {
    let html = format!(
        r#"{SOCKET}<button onclick="socket.send('run?'); out.textContent = 'Running…'">Run</button><p id="out"></p>
        <script>let ends = true
        socket.onmessage = ({{ data }}) => ends && data === 'RUN?' && setTimeout(() => out.textContent = 'Done', 700)</script>"#
    );
    let script = "await js('opened'); await click('button'); cliLog(await snapshotText())
        await js('ends = false'); await click('button'); await snapshotText()";
    let ran = run_on("widgets busy", &html, script);
    assert!(ran.ok().contains("Done"), "{}", ran.ok());
    assert!(ran.stderr.contains(r#"still busy: p#out "Running…""#), "{}", ran.stderr);
}

#[test]
fn widgets_say_when_a_page_shows_no_sign_of_a_dropped_file() {
    let html = r#"<p ondragover="return false" ondrop="return false">Drop files here</p>
        <p ondragover="return false" ondrop="this.after(event.dataTransfer.files[0].name); return false">Drop scans here</p>"#;
    let upload = |zone: &str| {
        let script = format!("await uploadFile('text=Drop {zone} here', {:?})", env!("CARGO_MANIFEST_PATH"));
        run_on("widgets drop", html, &script).stderr
    };
    assert!(upload("files").contains("has neither shown nor sent Cargo.toml"));
    assert_eq!(upload("scans"), "");
}
