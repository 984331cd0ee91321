use ego_snapshot::{Options, Page, RefMap, RowIdentity};

use crate::fixture::*;

fn numbers(page: &Page, refs: &mut RefMap) -> Vec<u64> {
    page.render(&Options::default(), refs).refs.iter().map(|info| info.number).collect()
}

fn records(body: impl Into<Vec<Node>>) -> Vec<Option<RowIdentity>> {
    let mut refs = RefMap::default();
    numbers(&page(body), &mut refs).into_iter().map(|number| refs.get(number).unwrap().row.clone()).collect()
}

#[test]
fn a_number_is_never_given_to_another_document() {
    let body = || vec![el("button", ["Confirm"]).id(7)];
    let mut refs = RefMap::default();
    assert!(refs.never_rendered());
    assert_eq!(numbers(&page(body()), &mut refs), [7]);
    assert_eq!(numbers(&page(body()), &mut refs), [7]);
    let next = Page::new(vec![part(&capture("top", body()), "second", None)]);
    assert_eq!(numbers(&next, &mut refs), [1]);
    assert_eq!(refs.get(7), None);
}

#[test]
fn a_recycled_row_gets_a_new_number() {
    let mut refs = RefMap::default();
    assert_eq!(numbers(&page([people(&["Alice", "Bob"])]), &mut refs), [10, 20]);
    assert_eq!(refs.get(10).unwrap().row, Some(RowIdentity { levels_up: 2, marks: vec!["Alice".into()] }));
    assert_eq!(numbers(&page([people(&["Carol", "Bob"])]), &mut refs), [1, 20]);
    assert_eq!(refs.get(10), None);
}

#[test]
fn counters_and_row_numbers_are_no_marks() {
    let card =
        |words: [&str; 3]| el("li", words.map(|words| el("p", [words])).into_iter().chain([el("button", ["Like"])]));
    let records = records([el("ul", [card(["1", "3 likes", "Tea"]), card(["2", "4 likes", "Coffee"])])]);
    assert_eq!(records[0], Some(RowIdentity { levels_up: 1, marks: vec!["Tea".into()] }));
}

#[test]
fn numbered_buttons_are_records_and_commands_are_not() {
    let list = |captions: [&str; 3]| [el("ul", captions.map(|caption| el("li", [el("button", [caption])])))];
    assert_eq!(records(list(["Play", "Mute", "Next"])), [None, None, None]);
    assert_eq!(records(list(["Invoice 1", "Invoice 2", "Invoice 3"]))[1].as_ref().unwrap().marks, ["Invoice 2"]);
}

#[test]
fn listing_candidates_adds_to_the_refs_that_work() {
    let page = page([people(&["Alice", "Bob"])]);
    let mut refs = RefMap::default();
    page.render(&Options { root: Some(node(10)), ..Options::default() }, &mut refs);
    assert_eq!(refs.get(20), None);
    let granted = page.describe_candidates(&[node(20)], &mut refs);
    assert_eq!(granted, [r#"button "Delete" [ref=20] in "Bob 2 days ago Delete""#]);
    assert_eq!([10, 20].map(|number| refs.get(number).unwrap().node.clone()), [node(10), node(20)]);
}
