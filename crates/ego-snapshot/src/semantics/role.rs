//! ARIA roles, written or implied. An element with none has the role `""`.

use crate::model::dom::{Dom, Id, Kind};

const CONTROLS: &str = "button link checkbox radio switch textbox searchbox combobox slider spinbutton option tab \
                        menuitem menuitemcheckbox menuitemradio treeitem";
const STRUCTURE: &str = "alert alertdialog application article banner cell columnheader complementary contentinfo \
                         dialog figure form grid gridcell group heading img list listbox listitem log main menu \
                         menubar meter navigation paragraph progressbar radiogroup region row rowgroup rowheader \
                         search separator status table tablist tabpanel timer toolbar tooltip tree treegrid";

pub(crate) fn controls() -> impl Iterator<Item = &'static str> {
    CONTROLS.split(' ')
}

pub(crate) fn is_control(role: &str) -> bool {
    is_field(role) || is_named_by_content(role)
}

/// A control that holds a value.
pub(crate) fn is_field(role: &str) -> bool {
    matches!(role, "textbox" | "searchbox" | "combobox" | "slider" | "spinbutton")
}

pub(crate) fn is_named_by_content(role: &str) -> bool {
    matches!(role, "link" | "button" | "checkbox" | "radio" | "switch" | "option" | "tab" | "treeitem")
        || role.starts_with("menuitem")
}

pub(crate) fn is_checkable(role: &str) -> bool {
    matches!(role, "checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio")
}

pub(crate) fn is_cell(role: &str) -> bool {
    matches!(role, "cell" | "gridcell" | "columnheader" | "rowheader")
}

pub(crate) fn is_table(role: &str) -> bool {
    matches!(role, "table" | "grid" | "treegrid")
}

/// The known role spelled `word`.
pub(crate) fn known(word: &str) -> Option<&'static str> {
    let word = if word == "image" { "img" } else { word };
    controls().chain(STRUCTURE.split(' ')).find(|role| role.eq_ignore_ascii_case(word))
}

pub(crate) fn of(dom: &Dom, id: Id) -> &'static str {
    if !dom.is_element(id) {
        return "";
    }
    let implied = implied(dom, id);
    for word in dom.attribute(id, "role").unwrap_or_default().split_ascii_whitespace() {
        if matches!(word, "none" | "presentation") {
            return if is_control(implied) || implied == "iframe" { implied } else { "" };
        }
        match known(word) {
            // Chromium will not let an editable region or a frame pass for mere structure.
            Some(role) if matches!(implied, "textbox" | "iframe") && !is_control(role) => return implied,
            Some(role) => return role,
            None => {}
        }
    }
    implied
}

pub(crate) fn is_editable(dom: &Dom, id: Id) -> bool {
    matches!(dom.attribute(id, "contenteditable"), Some("" | "true" | "plaintext-only")) || is_in_design_mode(dom, id)
}

/// A capture does not report design mode, but in it every node of the frame reacts to clicks.
fn is_in_design_mode(dom: &Dom, body: Id) -> bool {
    let is_frame_body = dom.tag(body) == "body" && dom.nodes[body].frame != 0;
    is_frame_body && dom.subtree(dom.parent(body)).take(50).all(|inner| dom.nodes[inner].listens)
}

/// How far along its track the thumb of a slider with no role is, as in `65%`. Such a thumb is an empty tab stop that
/// a script places by a percentage.
pub(super) fn thumb_position(dom: &Dom, id: Id) -> Option<&str> {
    if dom.attribute(id, "tabindex") != Some("0")
        || dom.children(id).any(|child| dom.nodes[child].kind != Kind::Generated)
    {
        return None;
    }
    let mut declarations = dom.attribute(id, "style")?.split(';').filter_map(|declaration| declaration.split_once(':'));
    let (_, position) =
        declarations.find(|(name, value)| matches!(name.trim(), "left" | "bottom") && value.ends_with('%'))?;
    Some(position.trim())
}

fn implied(dom: &Dom, id: Id) -> &'static str {
    match dom.tag(id) {
        "input" => input_role(dom, id),
        "textarea" => "textbox",
        "select" if dom.has(id, "multiple") || dom.number(id, "size") > Some(1) => "listbox",
        "select" => "combobox",
        "button" | "summary" => "button",
        _ if is_editable(dom, id) => "textbox",
        "a" | "area" if dom.has(id, "href") || dom.has(id, "xlink:href") => "link",
        _ if thumb_position(dom, id).is_some() => "slider",
        "option" => "option",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
        "img" => "img",
        "svg" if dom.has(id, "aria-label") => "img",
        "iframe" | "frame" => "iframe",
        "canvas" => "canvas",
        "video" => "video",
        "audio" => "audio",
        "nav" => "navigation",
        "main" => "main",
        "aside" => "complementary",
        "header" if is_top_level(dom, id) => "banner",
        "footer" if is_top_level(dom, id) => "contentinfo",
        "section" if dom.has(id, "aria-label") || dom.has(id, "aria-labelledby") => "region",
        "form" => "form",
        "search" => "search",
        "dialog" => "dialog",
        "fieldset" => "group",
        "article" => "article",
        "p" => "paragraph",
        "ul" | "ol" | "menu" => "list",
        "li" => "listitem",
        "table" => "table",
        "tr" => "row",
        "td" if is_in_grid(dom, id) => "gridcell",
        "td" => "cell",
        "th" if dom.attribute(id, "scope") == Some("row") => "rowheader",
        "th" => "columnheader",
        "progress" => "progressbar",
        "meter" => "meter",
        "output" => "status",
        "hr" => "separator",
        _ => "",
    }
}

fn input_role(dom: &Dom, id: Id) -> &'static str {
    match dom.input_type(id) {
        "hidden" => "",
        "checkbox" if dom.has(id, "switch") => "switch",
        "checkbox" => "checkbox",
        "radio" => "radio",
        "button" | "submit" | "reset" | "image" | "file" => "button",
        "range" => "slider",
        "number" => "spinbutton",
        _ if dom.has(id, "list") => "combobox",
        "search" => "searchbox",
        _ => "textbox",
    }
}

fn is_top_level(dom: &Dom, id: Id) -> bool {
    !dom.ancestors(id).take(64).any(|outer| matches!(dom.tag(outer), "article" | "aside" | "main" | "nav" | "section"))
}

fn is_in_grid(dom: &Dom, cell: Id) -> bool {
    let table = dom.ancestors(cell).take(3).find(|&outer| dom.tag(outer) == "table");
    matches!(table.and_then(|table| dom.attribute(table, "role")), Some("grid" | "treegrid"))
}
