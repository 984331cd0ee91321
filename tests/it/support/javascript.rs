//! The JavaScript tests: each file of `tests/scripts` in both hosts, and each folder of `tests/cases` in Node.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use libtest_mimic_collect::libtest_mimic::{Failed, Trial};
use serde_json::json;

use super::{HOSTS, Home, Running, home, server, tests_path};

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (name, file) in entries("scripts").filter(|(_, file)| file.extension().is_some_and(|it| it == "js")) {
        for host in HOSTS {
            let (title, file) = (format!("scripts::{name}::{host}"), file.clone());
            trials.push(Trial::test(title.clone(), move || {
                run(Home::for_javascript(), &title, host, "", &fs::read_to_string(file)?, &only())
            }));
        }
    }
    for (name, folder) in cases() {
        trials.push(Trial::test(format!("cases::{name}"), move || run_case(Home::for_javascript(), &name, &folder)));
    }
    trials
}

/// Runs every hard case in a home that a test has set up.
pub fn run_cases_in(home: &Home) {
    let failure = |(name, folder): (String, PathBuf)| {
        run_case(home, &name, &folder).err().map(|failed| format!("{name}: {}", failed.message().unwrap_or_default()))
    };
    let failures: Vec<_> = cases().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Runs, in a home that a test has set up, those tests of a script file that have `part` in their name.
#[track_caller]
pub fn run_script_in(home: &Home, name: &str, part: &str) {
    let source = fs::read_to_string(tests_path("scripts").join(name).with_extension("js")).unwrap();
    assert!(source.lines().any(|line| line.starts_with("test(") && line.contains(part)), "no such test");
    if let Err(failed) = run(home, name, "run", "", &source, part) {
        panic!("{}", failed.message().unwrap_or_default());
    }
}

fn only() -> String {
    env::var("ONLY").unwrap_or_default()
}

fn cases() -> impl Iterator<Item = (String, PathBuf)> {
    entries("cases").filter(|(_, folder)| folder.is_dir())
}

fn run_case(home: &Home, name: &str, folder: &Path) -> Result<(), Failed> {
    let start = "const assert = (await import('node:assert/strict')).default; test('case', async () => {\
                 await openOrReuseTab(base + 'index.html', { wait: true, timeout: 10 });";
    let case = fs::read_to_string(folder.join("case.js"))?;
    run(home, &format!("cases::{name}"), "nodejs", &format!("{name}/"), &format!("{start}{case}\n}})"), "")
}

fn entries(folder: &str) -> impl Iterator<Item = (String, PathBuf)> {
    let mut paths: Vec<_> = fs::read_dir(tests_path(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().map(|path| (path.file_stem().unwrap().to_string_lossy().into_owned(), path))
}

/// The set-up shares the source's first line, so that errors carry the file's own line numbers.
fn run(home: &Home, title: &str, host: &str, folder: &str, source: &str, only: &str) -> Result<(), Failed> {
    let tmp = tempfile::tempdir_in(&home.work)?;
    let harness = json!(url::Url::from_file_path(tests_path("it/support/harness.mjs")).unwrap().as_str());
    let settings = json!({
        "title": title,
        "only": only,
        "profile": home.default_profile(),
        "host": host,
        "base": server().url(folder),
        "crossBase": server().cross_url(folder),
        "tmp": tmp.path(),
    });
    let script = format!("const runTests = (await import({harness})).prepare({settings});{source}\n;await runTests()");
    let ran = Running::start(home.command(&[host]).env("EGO_BROWSER", home::binary()).current_dir(tmp.path()), script)
        .finish();
    if env::var_os("ONLY").is_some() {
        print!("\n{}{}", ran.stdout, ran.stderr);
    }
    // The last line guards against a script that ends early and happily.
    if ran.status == Some(0) && ran.stdout.ends_with("all passed\n") {
        return Ok(());
    }
    Err(format!("exit {:?}\n{}{}", ran.status, ran.stdout, ran.stderr).into())
}
