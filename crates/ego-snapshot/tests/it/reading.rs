use crate::fixture::*;

/// Rows 41 and 42 of 2,000, drawn out of order, with the first column pinned.
fn virtual_grid() -> Node {
    let row = |index: i32, column: i32, role: &str, words: &str| {
        let bounds = [column * 100, (index - 42).max(0) * 20, 100, 20];
        let cell = el(&format!("div role={role} aria-colindex={}", column + 1), [words]).at(bounds);
        el(&format!("div role=row aria-rowindex={index}"), [cell]).at(bounds)
    };
    let body = [(43, 1, "Bob"), (42, 1, "Alice"), (42, 0, "41"), (43, 0, "42")];
    let body =
        el("div", body.map(|(index, column, words)| row(index, column, "gridcell", words))).at([0, -800, 200, 40_000]);
    let pane = el("div id=rows", [body]).style("overflow: auto").at([0, 0, 200, 100]).id(2);
    el("div role=grid aria-rowcount=2001", [row(1, 0, "columnheader", "Id"), row(1, 1, "columnheader", "Name"), pane])
        .id(1)
}

#[test]
fn a_virtual_grid_says_which_rows_it_shows() {
    let pane = r#" pane "rows" scrolls 800px up, 39100px down [ref=2]"#;
    assert_eq!(lines([virtual_grid()]), ["grid rows 41-42 of 2000", pane, " Id | Name", " 41 | Alice", " 42 | Bob"]);
}

#[test]
fn a_virtual_list_says_which_items_it_shows() {
    let options = [7, 8].map(|place| el(&format!("div role=option aria-setsize=90 aria-posinset={place}"), ["x"]));
    assert_eq!(lines([el("div role=listbox", options)])[0], "listbox items 7-8 of 90");
}

#[test]
fn a_virtual_grid_is_read_in_order_with_its_scroller() {
    let table = page([virtual_grid()]).table(&node(2)).unwrap();
    assert_eq!((table.total_rows, table.scroller), (Some(2000), Some(node(2))));
    assert_eq!(table.columns, ["Id", "Name"]);
    let rows: Vec<_> = table.rows.iter().map(|row| (row.index, row.offset, row.cells.join(","))).collect();
    assert_eq!(rows, [(Some(42), 0.0, "41,Alice".into()), (Some(43), 20.0, "42,Bob".into())]);
}

#[test]
fn spans_keep_cells_under_their_headers() {
    let rows = [
        el("tr", [empty("th"), el("th colspan=2", ["Price"])]),
        el("tr", [el("td rowspan=2", ["Tea"]), el("td", ["1"]), el("td", ["2"])]),
        el("tr", [el("td", ["3"]), el("td", ["a|b"])]),
    ];
    let body = [el("table", rows).id(1)];
    assert_eq!(lines(body.clone()), ["table", " | Price", " Tea | 1 | 2", r" | 3 | a\|b"]);
    let table = page(body).table(&node(1)).unwrap();
    assert_eq!(table.columns, ["column 1", "Price", "Price 2"]);
    assert_eq!(table.rows[1].cells, ["Tea", "3", "a|b"]);
}

#[test]
fn markdown_holds_the_visible_main_content() {
    let main = [
        el("h2", ["Install"]),
        el("p", [text("Read "), el("a href=/guide", [el("b", ["the guide "])]), text("first.")]),
        el("p", ["ghost"]).style("opacity: 0"),
        el("ul", [el("li", [text("one"), el("ul", [el("li", ["inner"])])]), el("li", ["two"])]),
        el("pre", ["if x:\n  y"]).style("white-space-collapse: preserve"),
        people(&["Alice"]),
    ];
    let expected = "## Install\n\nRead [**the guide**](/guide) first.\n\n- one\n  - inner\n- two\n\n```\nif x:\n  y\n```\n\n\
                    | Name | Seen | Actions |\n| --- | --- | --- |\n| Alice | 2 days ago | Delete |";
    let page = page([el("nav", ["Menu"]).id(1), el("main", main)]);
    assert_eq!(page.markdown(None), expected);
    assert_eq!(page.markdown(Some(&node(1))), "Menu");
}
