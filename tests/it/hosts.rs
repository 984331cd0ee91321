//! How a script starts, prints and ends: the same in both hosts.

use std::fs;

use crate::support::{HOSTS, Home};

fn in_both(check: impl Fn(&Home, &str)) {
    HOSTS.into_iter().for_each(|host| check(Home::shared(), host));
}

#[test]
fn host_prints_strings_as_they_are_and_the_rest_as_json() {
    in_both(|home, host| {
        let ran = home.script(
            host,
            "const loop = {a: 1}; loop.self = loop; const twice = [1]
             cliLog('é 🙂', 2, null, undefined, {a: [twice, twice]})
             console.log(loop, new Map([['k', 1n]]), new Error('no'), '🙂'.slice(0, 1))
             console.error('aside')",
        );
        let expected = "é 🙂 2 null undefined {\"a\":[[1],[1]]}\n\
                        {\"a\":1,\"self\":\"[circular]\"} [[\"k\",\"1\"]] Error: no \u{fffd}";
        assert_eq!((ran.ok(), ran.stderr.as_str()), (expected, "aside\n"));
    });
}

#[test]
fn host_lets_a_script_shadow_helpers_and_return() {
    in_both(|home, host| {
        let source = "const wait = await Promise.resolve(1), help = 2\nreturn {sum: wait + help}\ncliLog('no') // end";
        assert_eq!(home.script(host, source).ok(), r#"{"sum":3}"#);
    });
}

#[test]
fn host_reports_an_error_with_the_scripts_own_line() {
    in_both(|home, host| {
        for (third_line, phrase) in [
            ("throw new RangeError('boom')", "RangeError: boom"),
            ("await readFile('missing.txt')", "missing.txt"),
            ("readFile('not-awaited.txt')", "not-awaited.txt"),
            ("setTimeout(() => { throw new Error('late') }, 1)", "late"),
            ("queueMicrotask(() => { throw new Error('soon') })", "soon"),
            ("await wait(5000)", "Did you mean 5?"),
            ("cliLog(document.title)", "inside js("),
            ("await wait(wait(0))", "await missing"),
        ] {
            let ran = home.script(host, format!("cliLog('so far')\n\n{third_line}\n// end"));
            assert_eq!(ran.fails(1, phrase).fails(1, "at script:3\n").stdout, "so far\n");
        }
    });
}

#[test]
fn host_reports_a_syntax_error_and_runs_nothing() {
    in_both(|home, host| {
        for second_line in ["const = 1\n\ncliLog(2)", "if (true) {", "import fs from 'node:fs'"] {
            let ran = home.script(host, format!("cliLog('ran')\n{second_line}\n"));
            assert_eq!(ran.fails(1, "SyntaxError").fails(1, "at script:2\n").stdout, "");
        }
    });
}

#[test]
fn host_reports_what_cannot_finish() {
    in_both(|home, host| {
        home.script(host, "throw 'plain'").fails(1, "Uncaught plain");
        home.script(host, "await new Promise(() => {})").fails(1, "nothing can settle");
        home.script(host, "const f = () => f() + 1; f()").fails(1, "stack");
    });
}

#[test]
fn host_finishes_calls_that_were_not_awaited() {
    in_both(|home, host| {
        let source = "(async () => { await wait(0.01); cliLog('later') })(); cliLog(wait(0))";
        assert_eq!(home.script(host, source).ok(), "\"[a promise: is an await missing?]\"\nlater");
    });
}

#[test]
fn host_takes_scripts_as_people_save_them() {
    let source = "\u{feff}#!/usr/bin/env ego-browser\r\ncliLog(`é\r\nb`)\r\nthrow new Error('x')\r\n";
    let utf16: Vec<u8> = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
    in_both(|home, host| {
        fs::write(home.work.join("скрипт.js"), source).unwrap();
        for ran in [home.script(host, source), home.script(host, &utf16), home.ego(&[host, "скрипт.js"])] {
            assert_eq!(ran.fails(1, "at script:4").stdout, "é\nb\n");
        }
    });
}

#[test]
fn host_refuses_input_that_is_no_script() {
    in_both(|home, host| {
        home.script(host, " \n").fails(2, "empty");
        home.script(host, b"cliLog('\xe9')").fails(2, "UTF-8");
        home.script(host, " ".repeat(17 << 20)).fails(2, "16 MB");
        home.ego(&[host, "absent.js"]).fails(2, "absent.js");
    });
}

#[test]
fn host_carries_a_large_script_and_a_large_result_whole() {
    in_both(|home, host| {
        let source = format!(
            "const part = '{}'\nconst path = await writeFile('large-{host}.txt', part.repeat(50))
             cliLog(await readFile(path)); throw new Error('and then')",
            "x".repeat(1 << 20)
        );
        let ran = home.script(host, source);
        assert_eq!((ran.status, ran.stdout.len()), (Some(1), (50 << 20) + 1), "{}", ran.stderr);
    });
}

#[test]
fn host_needs_no_browser_for_a_script_that_uses_none() {
    let home = Home::private();
    for host in HOSTS {
        let mut command = home.command(&[host]);
        command.env("EGO_BROWSER_CHROMIUM", home.work.join("absent"));
        assert_eq!(crate::support::Running::start(&mut command, "await wait(0); cliLog(1)").finish().ok(), "1");
    }
    assert_eq!(home.status()["browsers"], serde_json::json!([]));
}

#[test]
fn host_run_names_nodejs_for_what_it_lacks() {
    for source in [
        "require('fs')",
        "await import('node:fs')",
        "process.env",
        "new Intl.NumberFormat()",
        "(1234.5).toLocaleString()",
        "new Date().toLocaleDateString('de')",
        "['b', 'A'].sort((a, b) => a.localeCompare(b))",
    ] {
        Home::shared().script("run", source).fails(1, "ego-browser nodejs");
    }
}

#[test]
fn host_loses_no_output_to_a_non_blocking_stream() {
    use std::{io::Read, os::unix::net::UnixStream};

    in_both(|home, host| {
        let file = home.work.join(format!("non-blocking-{host}.js"));
        fs::write(&file, "cliLog('x'.repeat(5e6))").unwrap();
        let (mut ours, theirs) = UnixStream::pair().unwrap();
        theirs.set_nonblocking(true).unwrap();
        let mut child = home.command(&[host]).arg(file).stdout(std::os::fd::OwnedFd::from(theirs)).spawn().unwrap();
        assert_eq!(ours.read_to_end(&mut Vec::new()).unwrap(), 5_000_001);
        assert!(child.wait().unwrap().success());
    });
}

#[test]
fn host_refuses_arguments_past_the_limits() {
    in_both(|home, host| {
        let deep = "let deep = []; for (let i = 0; i < 200; i++) deep = [deep]; await js('1', deep)";
        home.script(host, deep).fails(1, "recursion limit");
        home.script(host, "await readFile('/dev/zero')").fails(1, "256 MB");
    });
    Home::shared().script("nodejs", "await js('x'.repeat(270e6))").fails(1, "256 MB");
}

#[test]
fn host_explains_the_usual_slips() {
    in_both(|home, host| {
        for (script, advice) in [
            ("import fs from 'fs'", "await import(…), and `ego-browser nodejs`"),
            ("await clik('@1')", "Did you mean click?"),
            ("if (true) {", "ends too soon"),
            ("await useOrCreateTaskSpace('slips'); await handleDialog(true)", "options go by name"),
            ("await useOrCreateTaskSpace('slips'); await newTab(); await click('40')", "as in @21"),
        ] {
            home.script(host, script).fails(1, advice);
        }
    });
}
