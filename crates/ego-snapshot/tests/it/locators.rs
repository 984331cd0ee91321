use ego_snapshot::{Page, Target};

use crate::fixture::*;

fn locs(page: &Page) -> Vec<String> {
    snapshot(page).refs.into_iter().map(|info| info.loc.unwrap()).collect()
}

fn found(page: &Page, target: &str) -> Vec<(i64, bool)> {
    let Ok(Target::Query(query)) = Target::parse(target) else { panic!("{target} is no query") };
    page.find(None, &query.last.selector).into_iter().map(|found| (found.node.node, found.visible)).collect()
}

#[test]
fn css_is_used_only_where_it_is_unique_and_lasting() {
    let body = [
        el("button id=save", ["Save"]),
        el("button id=ember412", ["Undo"]),
        el("button id=twice", ["Redo"]),
        empty("button id=twice").style("display: none"),
        empty("input type=radio name=size value=s"),
        empty("input type=radio name=size value=m"),
    ];
    let expected = [
        "css:#save",
        r#"role:button[name="Undo"]"#,
        r#"role:button[name="Redo"]"#,
        r#"css:[name="size"][value="s"]"#,
        r#"css:[name="size"][value="m"]"#,
    ];
    assert_eq!(locs(&page(body)), expected);
}

#[test]
fn a_locator_in_a_row_follows_its_record() {
    let loc = format!("loc={}", locs(&page([people(&["Alice", "Bob"])]))[1]);
    assert_eq!(loc, r#"loc=role:button[name="Delete"][in="Bob"]"#);
    assert_eq!(found(&page([people(&["Bob", "Carol", "Alice"])]), &loc), [(10, true)]);
    assert_eq!(found(&page([people(&["Alice", "Carol"])]), &loc), []);
}

#[test]
fn a_frame_in_another_process_is_part_of_the_page() {
    let top = capture("top", vec![empty("iframe id=pay").at([100, 200, 804, 604]).id(5)]);
    let inner = capture("inner", vec![el("button", ["Pay"]).id(5)]);
    let page = Page::new(vec![part(&top, "first", None), part(&inner, "first", Some((0, 5)))]);
    let refs = snapshot(&page).refs;
    assert_eq!(refs[1].loc.as_deref(), Some(r#"css:#pay >> role:button[name="Pay"]"#));
    assert_eq!(refs[1].rect, [102.0, 202.0, 24.0, 16.0]);
    assert_ne!(refs[0].number, refs[1].number);
    assert_eq!(found(&page, "text=pay"), [(5, true)]);
    assert_eq!(snapshot(&page.with_viewport(400.0)).refs[1].rect, [51.0, 101.0, 12.0, 8.0]);
}

#[test]
fn text_matches_the_innermost_element_and_an_exact_match_wins() {
    let page = page([
        el("div", [el("p", [text("Sa"), el("b", ["ve"])]).id(1)]),
        el("p", ["Save all"]).id(2),
        el("p", ["Discard"]).style("display: none").id(3),
    ]);
    assert_eq!(found(&page, "text=SAVE"), [(1, true)]);
    assert_eq!(found(&page, "text=sav"), [(1, true), (2, true)]);
    assert_eq!(found(&page, "text=Discard"), [(3, false)]);
}

#[test]
fn a_link_is_found_by_its_url_as_printed() {
    let long = format!("https://other.example/{}", "x".repeat(80));
    let hrefs = ["/help", "/admin/orders/7/", "#top", "?page=2", &long];
    let page =
        page(hrefs.iter().zip(1..).map(|(href, id)| el("a", ["link"]).attr("href", href).id(id)).collect::<Vec<_>>());
    let snapshot = snapshot(&page);
    let printed: Vec<_> = snapshot.content.split("url=").skip(1).map(|rest| rest.split(']').next().unwrap()).collect();
    assert_eq!(printed, ["/help", "7/", "#top", "?page=2", &format!("{}…", &long[..60])]);
    assert_eq!(snapshot.refs[4].url.as_ref(), Some(&long));
    for (url, id) in printed.iter().zip(1..) {
        assert_eq!(found(&page, &format!("loc=href:{url}")), [(id, true)]);
    }
}
