//! Testing an application, where that takes a server or a home of its own. The rest is in `tests/scripts/testing.js`.

use std::fs;

use serde_json::json;

use crate::support::{HOSTS, Home, browsers::Listening, eventually, is_alive, javascript, process::signal, server};

#[test]
fn testing_accepts_one_hosts_certificate_for_one_space() {
    for host in HOSTS {
        let (home, folder) = (Home::shared(), tempfile::tempdir().unwrap());
        let site = Listening::over_tls(folder.path(), "https-server.mjs", &[]);
        let (named, other) = (format!("127.0.0.1:{}", site.port), format!("localhost:{}", site.port));
        let links = server().page(&format!("<a href='https://{other}/'>Other</a>"));
        let script = format!(
            "const visit = host => gotoAndWait(`https://${{host}}/`).then(() => js('document.body.innerText'), it => it.message)
             await useOrCreateTaskSpace('certificate {host}')
             cliLog(await visit('{named}'))
             await acceptCertificate('https://{named}/login')
             await newTab()
             cliLog(await visit('{named}'), (await pageInfo()).settings)
             cliLog(await visit('{other}'))
             await gotoAndWait('{links}')
             cliLog((await click('a')).failure)
             await useOrCreateTaskSpace('no certificate {host}')
             cliLog(await visit('{named}'))
             await closeTaskSpace('certificate {host}'); await closeTaskSpace('no certificate {host}')"
        );
        let ran = home.script(host, script);
        let lines: Vec<_> = ran.ok().lines().collect();
        assert_eq!(lines[1], format!(r#"over TLS {{"acceptedCertificates":["{named}"]}}"#));
        for (line, refused) in [(0, &named), (2, &other), (3, &other), (4, &named)] {
            assert!(lines[line].contains(&format!("acceptCertificate('{refused}')")), "{line} of {lines:#?}");
        }
    }
}

#[test]
fn testing_settings_outlast_the_idle_end_of_the_daemon_and_its_file_has_no_token() {
    let mut home = Home::private();
    home.set("EGO_BROWSER_IDLE", 1);
    let page = server().page(
        "<script>first = fetch('/_echo?idle-mock').then(it => it.json()).then(({ tea }) => [tea, screen.width, new Date(0).getHours()])</script>",
    );
    let run = |steps: &str| home.start("run", format!("await useOrCreateTaskSpace('work'); {steps}"));
    let running = run(&format!(
        "await emulate({{ device: 'Pixel 8', timezone: 'Asia/Tokyo' }})
         await mockRequests('idle-mock', {{ json: {{ tea: 'Sencha' }} }})
         await gotoAndWait('{page}'); cliLog(1); await wait(1)"
    ));
    running.line();
    let daemon = home.daemon_pid();
    running.finish().ok();
    eventually("the daemon ends", || !is_alive(daemon));

    let steps = "cliLog(await js('first')); await mockRequests('/login', { json: { access_token: 'real-token' } })";
    assert_eq!(run(steps).finish().ok(), r#"["Sencha",412,9]"#);
    assert!(server().received("idle-mock").is_empty());
    home.ego(&["stop"]).ok();
    let saved = fs::read_to_string(home.path.join("spaces.json")).unwrap();
    assert!(saved.contains("/login") && !saved.contains("real-token"), "{saved}");
}

#[test]
fn testing_mocks_and_traffic_leave_out_the_time_that_the_person_drives() {
    let page = server().page("<script>setInterval(() => fetch('/_echo?while-person-drives'), 50)</script>");
    let run = |steps: &str| Home::shared().script("run", steps).ok().to_owned();
    run(&format!(
        "await useOrCreateTaskSpace('mocked hand-off'); await mockRequests('/_echo', {{ status: 418 }})
         await gotoAndWait('{page}'); await handOffTaskSpace()"
    ));
    eventually("the server gets the requests", || server().received("while-person-drives").len() > 1);
    let back = "await takeOverTaskSpace('mocked hand-off')
        const status = await js(`fetch('/_echo').then(it => it.status)`)
        const { entries } = JSON.parse(await readFile(await saveHar('hand-off.har'))).log
        cliLog(status, entries.filter(it => it.request.url.includes('_echo') && it.response.status === 200).length)
        await closeTaskSpace('mocked hand-off')";
    let printed = run(back);
    let (status, real_answers) = printed.split_once(' ').unwrap();
    assert_eq!(status, "418");
    // Only a request that straddles the change of control can be both real and recorded.
    assert!(real_answers.parse::<usize>().unwrap() < server().received("while-person-drives").len(), "{printed}");
}

#[test]
fn testing_video_goes_on_beside_the_live_view_and_is_finished_by_whatever_ends_it() {
    let (home, page) = (Home::private(), server().page("<body style='background: red'>"));
    let record = |name: &str| {
        let steps = format!(
            "await useOrCreateTaskSpace('{name}'); await gotoAndWait('{page}')
             await startRecording('{name}.mp4'); await captureScreenshot('drawn.png')"
        );
        home.script("run", steps).ok();
    };
    // The other home's browser plays the person.
    let watch = |steps: &str| Home::shared().script("run", format!("await useOrCreateTaskSpace('viewer'); {steps}"));
    let sees = |channel: usize| {
        let steps = format!(
            "await (await taskSpace('viewer')).page('p1').waitForFunction(() => {{
               const [picture, canvas] = [document.querySelector('#picture'), new OffscreenCanvas(1, 1).getContext('2d')]
               if (!picture?.checkVisibility() || !picture.width) return false
               canvas.drawImage(picture, 100, 100, 1, 1, 0, 0, 1, 1)
               return canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).every((value, at) => value > 128 === (at === {channel}))
             }}, null, {{ timeout: 100000 }})"
        );
        watch(&steps).ok();
    };
    record("closed");
    let printed = home.at_terminal(&["dashboard"], "");
    let link = printed.ok().split_whitespace().find(|word| word.starts_with("http")).unwrap();
    watch(&format!("await gotoAndWait('{link}')")).ok();
    sees(0);
    home.script("run", "await useOrCreateTaskSpace('closed'); await js(`document.body.style.background = 'blue'`)")
        .ok();
    sees(2);
    home.ego(&["spaces", "close", "closed"]).ok();

    record("stopped");
    home.ego(&["stop"]).ok();
    record("terminated");
    let daemon = home.daemon_pid();
    signal(daemon, "TERM");
    eventually("the daemon ends", || !is_alive(daemon));

    let files = json!(["closed", "stopped", "terminated"].map(|name| home.work.join(name).with_extension("mp4")));
    let play = format!(
        "await gotoAndWait('{}'); const seen = []
         for (const file of {files}) await uploadFile('input', file), seen.push((await js('play()')).colours)
         await closeTaskSpace('viewer'); return seen",
        server().url("video-player/index.html")
    );
    assert_eq!(watch(&play).json(), json!([["red", "blue"], ["red", "red"], ["red", "red"]]));
}

#[test]
fn testing_time_zone_stays_in_its_space_on_a_machine_with_room_for_few_processes() {
    let mut home = Home::private();
    let small = crate::logins::wrapped_browser(&home, "small", r#"set -- --renderer-process-limit=1 "$@""#, "");
    home.set("EGO_BROWSER_CHROMIUM", small);
    let script = format!(
        "for (const timezone of ['Asia/Tokyo', 'Europe/Paris']) {{
           await useOrCreateTaskSpace(timezone); await emulate({{ timezone }}); await gotoAndWait('{}')
           cliLog(await js('new Date(0).getHours()'))
         }}",
        server().page("Clock")
    );
    assert_eq!(home.script("run", script).ok(), "9\n1");
}

#[test]
fn testing_in_a_shared_browser_works_or_says_why_not() {
    let mut home = Home::private();
    let browser = Listening::chromium(&home.work.join("their browser"), &["about:blank"]);
    home.set("EGO_BROWSER_CDP_URL", browser.url());
    let clock = server().page("Clock");
    let script = format!(
        "await useOrCreateTaskSpace('guest'); await gotoAndWait('{clock}')
         cliLog(await emulate({{ timezone: 'Asia/Tokyo' }}).catch(error => error.message.includes('isolated: true')))
         await mockRequests('/_echo', {{ body: 'made up' }})
         await useOrCreateTaskSpace('apart', {{ isolated: true }}); await emulate({{ timezone: 'Asia/Tokyo' }})
         await gotoAndWait('{clock}'); cliLog(await js('new Date(0).getHours()'))"
    );
    assert_eq!(home.script("run", script).ok(), "true\n9");
    browser.ask("PUT", &format!("/json/new?{}", server().url("_echo?owners-own-tab")));
    eventually("the owner's new tab reaches the server", || !server().received("owners-own-tab").is_empty());
    home.script("run", "await closeTaskSpace('guest'); await closeTaskSpace('apart')").ok();
    for part in ["its very first request", "a video follows", "each way of copying", "HAR file has no"] {
        javascript::run_script_in(&home, "testing", part);
    }
}

#[test]
fn testing_close_tab_says_that_it_passed_a_warning() {
    let page = server().page("<input oninput='onbeforeunload = event => event.preventDefault()'>");
    let close = |steps: &str| {
        let script = format!(
            "await useOrCreateTaskSpace('closing'); await newTab('{page}'); {steps}
             await closeTab(); cliLog((await listTabs()).length); await closeTaskSpace('closing')"
        );
        let ran = Home::shared().script("run", script);
        assert_eq!(ran.ok(), "0");
        ran.stderr.contains("warned of unsaved changes")
    };
    assert!(close("await click('input'); await typeText('draft')"));
    assert!(!close("await click('input')"));
}

/// The browser asks only if it has a certificate to offer. On Linux it keeps those under `HOME`.
#[cfg(target_os = "linux")]
#[test]
fn testing_names_and_declines_the_prompt_for_a_client_certificate() {
    let mut home = Home::private();
    let site = Listening::over_tls(&home.work, "https-server.mjs", &["client"]);
    let install = "mkdir -p .pki/nssdb && certutil -N -d sql:.pki/nssdb --empty-password \
                   && openssl pkcs12 -export -in cert.pem -inkey key.pem -out own.p12 -passout pass: \
                   && pk12util -i own.p12 -d sql:.pki/nssdb -W ''";
    let installed = std::process::Command::new("sh").args(["-c", install]).current_dir(&home.work).output().unwrap();
    assert!(installed.status.success(), "{installed:?}");
    home.set("HOME", home.work.display().to_string());
    // It takes a connection, and never begins the handshake.
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (secure, slow) = (format!("https://127.0.0.1:{}/", site.port), silent.local_addr().unwrap());
    let page = server().page(&format!(
        "<a href='{secure}'>Link</a><button id=count onclick='count.textContent++'>0</button>
         <button id=load onclick=\"fetch('{secure}', {{ mode: 'no-cors', credentials: 'include' }})\">Load</button>"
    ));
    let script = format!(
        "await useOrCreateTaskSpace('work'); await acceptCertificate('127.0.0.1')
         const decline = async () => {{
           const refused = await pressKey('Enter').catch(error => error.code)
           await handleDialog({{ accept: false }})
           if ((await pageInfo()).url === 'about:blank') await gotoAndWait('{page}')
           await click('#count')
           return [refused, await js('count.textContent')].join(' ')
         }}
         cliLog(await gotoAndWait('https://{slow}/', {{ timeout: 2 }}).catch(error => error.code))
         cliLog((await gotoAndWait('{secure}')).dialog.type, await decline())
         cliLog((await click('a')).dialog.type, await decline())
         await click('#load')
         while (!(await pageInfo()).dialog) await wait(0.05)
         cliLog((await pageInfo()).dialog.type, await decline())"
    );
    assert_eq!(home.script("run", script).ok(), format!("timeout{}", "\ncertificate dialog_open 1".repeat(3)));
}
