use ego_snapshot::{Need, Options, Page, RefMap};

use crate::fixture::*;

fn article(status: &str) -> Page {
    let paragraphs = ["one", "two", "three", status, "five"].map(|words| el("p", [words]));
    page([el("main", [el("h1", ["Title"])].into_iter().chain(paragraphs).chain([el("button id=go", ["Go"]).id(9)]))])
}

fn printed(page: &Page, options: Options, refs: &mut RefMap) -> Vec<String> {
    page.render(&options, refs).content.lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn find_keeps_the_context_and_every_ref() {
    let mut refs = RefMap::default();
    let lines = printed(&article("four"), Options { find: Some("THREE".into()), ..Options::default() }, &mut refs);
    assert_eq!(lines, ["main", " h1 Title", " two", " three", " four"]);
    assert!(refs.get(9).is_some());
}

fn shop() -> Page {
    page([
        el("a href=/settings", ["Settings"]).id(3),
        el("a href=/mugs/blue", ["Blue mug"]).id(4),
        el("button id=buy", ["Buy"]).id(5),
        el("p", ["Thanks"]),
        el("a href=/reviews?of=blue", ["Reviews"]).id(6),
        text(" are closed"),
    ])
}

#[test]
fn find_gives_addresses_only_to_what_it_found() {
    let find = |words: &str| {
        printed(&shop(), Options { find: Some(words.into()), ..Options::default() }, &mut RefMap::default())
    };
    assert_eq!(find("blue"), [r#"link "Blue mug" [ref=4, url=/mugs/blue]"#, r#"button "Buy" [ref=5]"#]);
    assert_eq!(find("of=blue"), ["Thanks", r#"link "Reviews" [ref=6, url=/reviews?of=blue]"#, "are closed"]);
    assert_eq!(find("closed"), [r#"link "Reviews" [ref=6]"#, "are closed"]);
    let pay = page([el("p", ["Go to the checkout"]), el("p", ["Then"]), el("a href=/checkout", ["Pay"]).id(3)]);
    let usable = Options { find: Some("checkout".into()), interactive: true, ..Options::default() };
    assert_eq!(printed(&pay, usable, &mut RefMap::default()), [r#"link "Pay" [ref=3, url=/checkout]"#]);
    assert_eq!(find("red\ngreen"), [r#"(no line holds "red" or "green")"#]);
}

#[test]
fn max_tokens_goes_to_matches_and_new_lines_first() {
    let numbered =
        |word: &str| page((0..100).map(|number| el("p", [format!("{word} {number}").as_str()])).collect::<Vec<_>>());
    let mut refs = RefMap::default();
    let found = printed(
        &numbered("old"),
        Options { find: Some("7".into()), max_tokens: Some(130), ..Options::default() },
        &mut refs,
    );
    assert!(["old 7", "old 17", "old 70", "old 97"].iter().all(|line| found.contains(&line.to_string())), "{found:?}");
    assert!(found.last().unwrap().starts_with("(cut"), "{found:?}");
    let changed =
        printed(&numbered("new"), Options { diff: true, max_tokens: Some(100), ..Options::default() }, &mut refs);
    assert_eq!(changed[0], "+ new 0");
}

#[test]
fn the_nearest_controls_are_the_alike_then_those_after_the_focus() {
    let links = (10..40).map(|number| el("p", [el("a href=/", [format!("Place {number}").as_str()]).id(number)]));
    let field = empty("input name=deadline aria-label=Due").id(50);
    let page = page(links.chain([field]).collect::<Vec<_>>());
    let mut refs = RefMap::default();
    page.render(&Options::default(), &mut refs);
    let page = page.with_focus(refs.get(30).unwrap().node.clone());
    let lines = page.nearest("#deadline", Need::Control, &mut refs);
    assert_eq!(
        lines[1..4],
        [
            r#"textbox "Due" [ref=50]"#,
            r#"link "Place 30" focused [ref=30, url=/]"#,
            r#"link "Place 31" [ref=31, url=/]"#
        ]
    );
}

#[test]
fn interactive_keeps_controls_and_what_they_are_under() {
    let lines = printed(&article("four"), Options { interactive: true, ..Options::default() }, &mut RefMap::default());
    assert_eq!(lines, ["main", " h1 Title", r#" button "Go" [ref=9]"#]);
}

#[test]
fn a_diff_shows_what_changed() {
    let mut refs = RefMap::default();
    let mut diff = |status| printed(&article(status), Options { diff: true, ..Options::default() }, &mut refs);
    assert!(diff("draft")[0].starts_with("(not compared"));
    assert_eq!(diff("saved"), ["   three", "-  draft", "+  saved"]);
    assert_eq!(diff("saved"), ["(no change)"]);
}

#[test]
fn max_tokens_cuts_at_a_line_and_says_how_to_get_the_rest() {
    let page = page(vec![el("p", ["some words here"]); 100]);
    let limited =
        |limit| printed(&page, Options { max_tokens: Some(limit), ..Options::default() }, &mut RefMap::default());
    let mut lines = limited(100);
    let note = lines.pop().unwrap();
    assert!((5..25).contains(&lines.len()) && lines.iter().all(|line| line == "some words here"));
    assert!(note.starts_with(&format!("(cut: {} more lines", 100 - lines.len())), "{note}");
    assert_eq!(limited(note.trim_end_matches(')').rsplit(' ').next().unwrap().parse().unwrap()).len(), 100);
}

#[test]
fn a_long_table_says_once_what_its_rows_repeat() {
    let names: Vec<String> = (0..50).map(|number| format!("User {number}")).collect();
    let page = page([people(&names.iter().map(String::as_str).collect::<Vec<_>>())]);
    let mut refs = RefMap::default();
    let lines = printed(&page, Options::default(), &mut refs);
    assert_eq!(lines[2], r#" (in each row below, column 3 is loc=role:button[name="Delete"][in="{column 1}"])"#);
    assert_eq!(lines[3], r#" User 0|2 days ago|button "Delete" [ref=10]"#);
    let found = printed(&page, Options { find: Some("User 49".into()), ..Options::default() }, &mut refs);
    let row = r#" User 49 | 2 days ago | button "Delete" [ref=500, loc=role:button[name="Delete"][in="User 49"]]"#;
    assert_eq!(found, ["table", " Name | Seen | Actions", row]);
}

#[test]
fn a_diff_is_brief_on_what_went() {
    let (mut refs, long) = (RefMap::default(), "word ".repeat(100));
    page(vec![el("p", [long.as_str()]); 30]).render(&Options::default(), &mut refs);
    let lines = printed(&page([el("p", ["Saved"])]), Options { diff: true, ..Options::default() }, &mut refs);
    assert!(lines[..12].iter().all(|line| *line == format!("- {}…", &long[..200])));
    assert_eq!(lines[12..], ["(cut: 18 more lines went)", "+ Saved"]);
}

#[test]
fn a_message_is_told_by_a_cut_and_by_a_find_that_fails() {
    let page = page([vec![el("p", ["some words here"]); 100], vec![el("p role=alert", ["Name is taken"])]].concat());
    let narrowed = |options| printed(&page, options, &mut RefMap::default());
    let cut = narrowed(Options { max_tokens: Some(100), ..Options::default() });
    assert!(cut.contains(&r#"alert "Name is taken""#.to_owned()) && cut.len() < 20, "{cut:?}");
    let found = narrowed(Options { find: Some("saved".into()), ..Options::default() });
    assert_eq!(found, [r#"(no line holds "saved")"#, r#"alert "Name is taken""#]);
}
