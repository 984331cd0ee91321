//! Which download `waitForDownload` gives, and what becomes of one that never ends.

use std::fs;

use crate::support::{Home, eventually, server, signal};

const LINKS: &str = "<a id=old href='/_download?name=old.txt'>Old</a> <a id=new href='/_download?name=new.txt'>New</a>
    <a id=stalled href='/_download?name=stalled.txt&body=start&ms=600000'>Stalled</a>
    <button id=late onclick=\"setTimeout(() => location = '/_download?name=late.txt', 1500)\">Late</button>";
const NEXT: &str = "cliLog((await waitForDownload()).suggestedFilename);";

/// Opens the links in a new space, and gives the way to run a round there.
fn rounds<'a>(home: &'a Home, space: &'a str) -> impl Fn(&str) -> String + 'a {
    let round = move |script: &str| {
        home.script("run", format!("await useOrCreateTaskSpace('{space}'); {script}")).ok().to_owned()
    };
    round(&format!("await gotoAndWait('{}')", server().page(LINKS)));
    round
}

fn partial_files(home: &Home) -> usize {
    fs::read_dir(home.path.join("downloads/.incoming")).unwrap().count()
}

#[test]
fn download_of_the_last_action_comes_before_one_left_from_an_earlier_round() {
    let round = rounds(Home::shared(), "stale download");
    round("await click('#old')");
    assert_eq!(round(&format!("await click('#new'); {NEXT}")), "new.txt");
    assert_eq!(round(&format!("await click('#late'); {NEXT}")), "late.txt");
    let together =
        "const [file] = await Promise.all([waitForDownload(), click('#new')]); cliLog(file.suggestedFilename)";
    assert_eq!(round(together), "new.txt");
    assert_eq!(round(NEXT), "old.txt");
}

#[test]
fn download_that_began_while_the_person_had_the_space_is_saved_but_never_given() {
    let home = Home::private();
    let round = rounds(&home, "statement");
    let fetch_statement = "setTimeout(() => location = `/_download?name=statement.pdf`, 1500)";
    round(&format!("await js('{fetch_statement}'); await handOffTaskSpace()"));
    eventually("the statement is saved", || home.path.join("downloads/1/statement.pdf").exists());
    let after = "await waitForDownload({timeout: 0.5}).catch(error => cliLog(error.code))";
    assert_eq!(round(&format!("await takeOverTaskSpace(); await click('#new'); {NEXT} {after}")), "new.txt\ntimeout");
}

#[test]
fn download_that_stalls_blocks_no_other_and_ends_with_its_space_or_browser() {
    let home = Home::private();
    let round = rounds(&home, "stalled");
    assert_eq!(round(&format!("await click('#stalled'); await click('#new'); {NEXT}")), "new.txt");
    eventually("the stalled one has a file", || partial_files(&home) == 1);
    round("await closeTaskSpace('stalled')");
    eventually("it is cancelled", || partial_files(&home) == 0);

    rounds(&home, "crashed")("await click('#stalled')");
    eventually("the stalled one has a file", || partial_files(&home) == 1);
    signal(home.browser_pid(), "KILL");
    eventually("its file is removed", || partial_files(&home) == 0);
}
