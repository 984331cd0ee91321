//! The skill: its format, its examples, and `skill install`.

use std::{fs, path::PathBuf};

use crate::{
    learnings::Workspace,
    support::{Home, Running, server, tests_path},
};

fn source(file: &str) -> PathBuf {
    tests_path("../skills/ego-browser").join(file)
}

fn text(file: &str) -> String {
    fs::read_to_string(source(file)).unwrap()
}

/// The scripts in a document's code blocks, turned to the test server.
fn examples(file: &str) -> Vec<String> {
    let text = text(file).replace("https://shop.example/", &server().url("skill/"));
    let script = |block: &str| {
        let heredoc = || block.strip_prefix("sh\nego-browser run -s tea <<'E'\n")?.strip_suffix("E\n");
        block.strip_prefix("js\n").or_else(heredoc).unwrap_or_else(|| panic!("cannot run {block}")).to_owned()
    };
    text.split("```").skip(1).step_by(2).map(script).collect()
}

/// Runs them in order, each as a round of its own, and checks what they print.
fn assert_examples_print(file: &str, phrases: &[&str]) {
    let workspace = Workspace::empty();
    let printed: String = examples(file).iter().map(|script| workspace.ego(&["run"], script).ok().to_owned()).collect();
    for phrase in phrases {
        assert!(printed.contains(phrase), "the examples of {file} never print {phrase:?}:\n{printed}");
    }
}

#[test]
fn skill_examples_do_the_job_in_both_languages() {
    for file in ["SKILL.md", "SKILL.zh.md"] {
        let mut command = Home::shared().command(&["run", "-s", file]);
        let ran = Running::start(command.env_remove("EGO_BROWSER_VIEW"), examples(file).concat()).finish();
        ran.ok();
        assert!(ran.stderr.contains("Ordered 3 Sencha, wrapped, for ada"), "{}", ran.stderr);
        assert!(ran.stderr.contains("Accepted confirm") && !ran.stderr.contains("Oolong"), "{}", ran.stderr);
    }
}

#[test]
fn skill_recipes_work() {
    let phrases = ["Archived, urgent: Ada,Cy", "not returnable", "Imported 5 bytes", "News 12", ".png", "Signed to 9"];
    assert_examples_print("references/recipes.md", &phrases);
    assert_examples_print("references/learnings.md", &["Ordered 12 Assam", "by the box"]);
    assert_examples_print("references/testing.md", &["de-DE", "503", "traffic.har", "tour.mp4"]);
    assert_examples_print("references/control.md", &[r#"button "Sign in""#]);
}

#[test]
fn skill_is_short_and_its_links_and_helpers_exist() {
    // Tokenizers give 3.5 to 4.2 bytes a token on such text, and this keeps it under 2,000 with those of today.
    assert!(text("SKILL.md").len() < 7500);
    let table = ego_script::Table::standard();
    for file in ["SKILL.md", "SKILL.zh.md"] {
        let text = text(file);
        assert!(text.starts_with("---\nname: ego-browser\ndescription: "));
        for link in text.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            assert!(source(link).is_file(), "{file} links to {link}");
        }
        let calls = text.split('`').filter_map(|span| Some(span.trim_start_matches("await ").split_once('(')?.0));
        for name in calls.filter(|name| !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphabetic())) {
            assert!(table.get(name).is_ok(), "{file} teaches {name}");
        }
    }
}

#[test]
fn skill_install_writes_it_and_loses_no_edit() {
    let user = tempfile::tempdir().unwrap();
    let install =
        |args: &[&str]| Running::start(&mut as_user(user.path(), &[&["skill", "install"], args].concat()), "").finish();
    let installed = |folder: &str, file: &str| user.path().join(folder).join("skills/ego-browser").join(file);
    install(&[]).ok();
    install(&["cursor"]).ok();
    install(&["--dir", user.path().join("project/skills").to_str().unwrap()]).ok();
    for folder in [".claude", ".agents", ".cursor", "project"] {
        for file in ["SKILL.md", "SKILL.zh.md", "references/recipes.md"] {
            assert_eq!(fs::read_to_string(installed(folder, file)).unwrap(), text(file));
        }
    }

    let edited = installed(".agents", "SKILL.md");
    install(&[]).ok();
    fs::write(&edited, "mine").unwrap();
    install(&[]).fails(1, "--force");
    assert_eq!(fs::read_to_string(&edited).unwrap(), "mine");
    install(&["--force"]).ok();
    assert_eq!(fs::read_to_string(&edited).unwrap(), text("SKILL.md"));
}

#[cfg(unix)]
#[test]
fn skill_follows_an_upgrade_in_any_home() {
    let user = tempfile::tempdir().unwrap();
    let ego = |args: &[&str]| Running::start(&mut as_user(user.path(), args), "").finish();
    ego(&["skill", "install", "claude", "cursor"]).ok();
    let [kept, deleted] = [".claude", ".cursor"].map(|agent| user.path().join(agent).join("skills/ego-browser"));

    // What an older version would have left: another guide, a page that is now gone, and a page too few.
    let mut files = walkdir::WalkDir::new(user.path()).into_iter().flatten();
    let list_file = files.find(|file| file.file_name() == "skills.json").unwrap().into_path();
    let mut list: serde_json::Value = serde_json::from_slice(&fs::read(&list_file).unwrap()).unwrap();
    for folder in [&kept, &deleted] {
        for file in ["SKILL.md", "references/gone.md", "references/testing.md"] {
            fs::write(folder.join(file), "old").unwrap();
            list[folder.to_str().unwrap()][file] = crc32fast::hash(b"old").into();
        }
    }
    fs::write(&list_file, list.to_string()).unwrap();
    fs::remove_file(kept.join("references/recipes.md")).unwrap();
    fs::write(kept.join("references/testing.md"), "mine").unwrap();
    fs::remove_dir_all(&deleted).unwrap();

    // The skill teaches the program that shells run, so a build that is not that one leaves it alone.
    std::os::unix::fs::symlink("/bin/sh", user.path().join("ego-browser")).unwrap();
    assert_eq!(ego(&["status"]).stderr, "");
    assert_eq!(fs::read_to_string(kept.join("SKILL.md")).unwrap(), "old");
    fs::remove_file(user.path().join("ego-browser")).unwrap();

    let mut elsewhere = as_user(user.path(), &["status"]);
    let first = Running::start(elsewhere.env("EGO_BROWSER_HOME", user.path().join("other")), "").finish();
    assert!(
        first.stderr.contains("was updated") && first.stderr.contains("edited: references/testing.md"),
        "{first:?}"
    );
    for file in ["SKILL.md", "references/recipes.md"] {
        assert_eq!(fs::read_to_string(kept.join(file)).unwrap(), text(file));
    }
    assert_eq!(fs::read_to_string(kept.join("references/testing.md")).unwrap(), "mine");
    assert!(!kept.join("references/gone.md").exists() && !deleted.exists());
    assert_eq!(ego(&["status"]).stderr, "");

    let doctor = Running::start(as_user(user.path(), &["doctor"]).env("EGO_BROWSER_CHROMIUM", "/absent"), "").finish();
    assert!(doctor.stdout.contains("references/testing.md was edited"), "{doctor:?}");
}

#[test]
fn skill_prints_a_page_that_it_links_to() {
    assert_eq!(Home::shared().ego(&["skill", "references/recipes.md"]).ok(), text("references/recipes.md").trim_end());
    Home::shared().ego(&["skill", "instal"]).fails(2, "It has SKILL.md");
}

/// A command of a user whose home folder, and whole PATH, is `user`.
fn as_user(user: &std::path::Path, args: &[&str]) -> std::process::Command {
    let mut command = Home::shared().command(args);
    command.envs(["HOME", "USERPROFILE", "PATH"].map(|name| (name, user))).env_remove("XDG_DATA_HOME");
    command
}
