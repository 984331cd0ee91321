use crate::fixture::*;

/// Each line up to its ref.
fn described(body: impl Into<Vec<Node>>) -> Vec<String> {
    lines(body).iter().map(|line| line.split(" [ref=").next().unwrap().to_owned()).collect()
}

#[test]
fn a_label_is_said_once() {
    let field = [el("label for=q", ["Search"]), empty("input id=q required aria-invalid=true").value("a \"b\"").id(4)];
    let content = snapshot(&page(field).with_focus(node(4))).content;
    assert_eq!(
        content,
        "page \"Shop\" https://shop.example/admin/orders/list\n\
         textbox \"Search\" = \"a \\\"b\\\"\" required invalid focused [ref=4]"
    );
}

#[test]
fn a_group_shows_its_legend() {
    let small = el("label", [empty("input type=radio").extra("inputChecked", ""), text("Small")]);
    assert_eq!(
        described([el("fieldset", [el("legend", ["Size"]), small])]),
        [r#"group "Size""#, r#" radio "Small" checked"#]
    );
}

#[test]
fn a_hidden_checkbox_is_used_through_its_label() {
    let hidden = || empty("input type=checkbox id=r").style("display: none").id(3);
    assert_eq!(lines([hidden(), el("label for=r", ["Send receipts"])]), [r#"checkbox "Send receipts" [ref=3]"#]);
    assert_eq!(lines([hidden()]), [""; 0]);
}

#[test]
fn what_reacts_without_a_role_gets_a_ref() {
    let body = [
        el("div", [el("span", ["North"])]).style("cursor: pointer"),
        el("ul", [el("li", ["South"]).listens(), el("li", ["Closed"])]),
        el("div draggable=true", ["Card"]),
        el("div tabindex=0", ["Stop"]),
        el("div", [text("Delegate"), el("button", ["Go"])]).listens(),
    ];
    let expected =
        [r#"clickable "North""#, r#"clickable "South""#, "Closed", r#"draggable "Card""#, r#"clickable "Stop""#];
    assert_eq!(described(body), [&expected[..], &["Delegate", r#"button "Go""#]].concat());
}

#[test]
fn the_words_of_an_option_or_tab_are_no_control_of_their_own() {
    let words = || el("span", ["News"]).listens();
    let body = [
        el("div role=option", [words()]),
        el("div role=tab", [words(), empty("i class=fa-close").style("cursor: pointer")]),
    ];
    assert_eq!(described(body), [r#"option "News""#, r#"tab "News""#, r#" clickable "close""#]);
}

#[test]
fn a_nameless_control_borrows_a_name() {
    let body = [
        empty("button data-tooltip=Refresh"),
        el("button", [empty("i").attr("class", "fa-solid fa-trash")]),
        el("button", [el("span class=material-icons", ["share"])]),
        empty("button id=next-page"),
    ];
    assert_eq!(described(body), ["Refresh", "trash", "share", "next-page"].map(|name| format!("button {name:?}")));
}

#[test]
fn a_label_does_not_hide_the_words_on_a_control() {
    let body = [el("button id=x aria-label=Dismiss", ["Not now"]).id(1)];
    assert_eq!(lines(body), [r#"button "Dismiss" [ref=1] shows "Not now""#]);
}

#[test]
fn a_select_lists_its_options() {
    let options = [el("option", ["France"]), el("option", ["Japan"]).extra("optionSelected", "")];
    let select =
        el("select name=country", options.map(|option| option.style("display: none"))).at([0, 0, 80, 16]).id(1);
    assert_eq!(lines([select]), [r#"combobox "country" = "Japan" [ref=1] options "France" "Japan""#]);
}

#[test]
fn a_code_editor_is_one_field_with_its_lines_in_order() {
    let line = |code, y| el("div class=view-line", [code]).at([0, y, 300, 16]);
    let editor = el(
        "div class=monaco-editor",
        [empty("textarea aria-label=Code"), line("\u{a0}\u{a0}pass", 16), line("def f():", 0)],
    );
    assert_eq!(described([editor]), [r#"textbox "Code" = "def f():\n  pass""#]);
}

#[test]
fn a_password_comes_out_nowhere() {
    let fields = [
        empty("input type=password id=p value=top-secret"),
        empty("input id=p autocomplete=current-password"),
        empty("input id=p").style("-webkit-text-security: disc"),
    ];
    for field in fields {
        let cells = [el("td", [field.value("top-secret")]), el("td", [empty("button aria-labelledby=p")])];
        let link = el("a href=https://me:top-secret@x.example/?password=top-secret", ["in"]);
        let page = page([el("table", [el("tr", cells)]).id(1), link]);
        let all = format!("{:?} {} {:?}", snapshot(&page), page.markdown(None), page.table(&node(1)).unwrap());
        assert!(all.contains("= (hidden)") && !all.contains("top-secret"), "{all}");
    }
}

#[test]
fn each_closed_root_has_a_member() {
    let closed = |node: Node, id| node.extra("shadowRootType", "closed").id(id);
    let nested = closed(el("x-inner", [closed(el("button", ["Go"]), 2)]), 1);
    assert_eq!(page([el("div", [nested]), el("div", [empty("input")])]).closed_root_members(), [node(1), node(2)]);
}

#[test]
fn an_editors_line_numbers_are_left_out() {
    let numbers = el("div class=cm-gutters", [el("div", ["1"])]);
    let content = el("div class=cm-content contenteditable role=textbox", [el("div class=cm-line", ["pass"])]);
    let lines = lines([el("div", [numbers, content])]);
    assert!(matches!(&lines[..], [only] if only.starts_with(r#"textbox = "pass""#)), "{lines:?}");
}

#[test]
fn a_control_is_disabled_by_what_is_around_it() {
    let body = [
        el("div aria-disabled=true", [el("button", ["Send"]), el("button aria-disabled=false", ["Help"])]),
        el("fieldset disabled", [el("legend", [el("button", ["Unlock"])]), el("button", ["Pay"])]),
    ];
    let buttons: Vec<_> = described(body).iter().map(|line| line.trim().to_owned()).collect();
    let buttons: Vec<_> = buttons.iter().filter(|line| line.starts_with("button")).collect();
    assert_eq!(
        buttons,
        [r#"button "Send" disabled"#, r#"button "Help""#, r#"button "Unlock""#, r#"button "Pay" disabled"#]
    );
}
