//! A name for a control that has none: its tooltip, its icon, or the identifier that its author gave it.

use super::{Page, role};
use crate::model::dom::{Dom, Id};
use crate::stable_names::{is_numbered, is_stable};
use crate::text::{clip, collapse};

const TOOLTIPS: [&str; 9] = [
    "title",
    "aria-label",
    "alt",
    "data-tooltip",
    "data-tooltip-content",
    "data-tippy-content",
    "data-original-title",
    "data-bs-original-title",
    "data-title",
];
const ICON_PREFIXES: [&str; 10] =
    ["fa-", "icon-", "octicon-", "bi-", "mdi-", "glyphicon-", "codicon-", "lucide-", "ag-icon-", "ui-icon-"];
/// Classes that set an icon's weight or size.
const ICON_MODIFIERS: [&str; 10] = ["solid", "regular", "light", "brands", "fw", "lg", "sm", "xs", "2x", "button"];
/// Words that say how a control looks, and nothing of what it does.
const STYLING_WORDS: &str = "btn button icon action primary secondary default ghost outline link small sm xs md lg \
                             active selected is only round flat";
const MAX_ICON_NODES: usize = 12;
const MAX_LENGTH: usize = 60;

pub(super) fn of(page: &Page, id: Id) -> String {
    let dom = &page.dom;
    let is_leaf =
        !page.usage[id].holds_usable && !matches!(page.roles[id], "pane" | "iframe") && !role::is_field(page.roles[id]);
    let parts = || dom.subtree(id).take(if is_leaf { MAX_ICON_NODES } else { 1 });
    let tooltip = |part| TOOLTIPS.iter().find_map(|name| dom.filled(part, name));
    let wrapper =
        Some(dom.parent(id)).filter(|&parent| dom.children(parent).filter(|&c| dom.is_element(c)).nth(1).is_none());
    let identifier = |name| {
        let is_chosen = |value: &&str| if name == "name" { is_numbered(value) } else { is_telling(value) };
        dom.filled(id, name).filter(is_chosen)
    };
    let found = parts()
        .find_map(tooltip)
        .or_else(|| wrapper.and_then(tooltip))
        .or_else(|| parts().find_map(|part| icon(dom, part)))
        .or_else(|| ["id", "name", "data-testid", "data-action"].into_iter().find_map(identifier))
        .or_else(|| handler(dom, id))
        .or_else(|| parts().find_map(|part| picture(dom, part)))
        .or_else(|| class(dom, id).filter(|_| is_leaf));
    clip(&collapse(found.unwrap_or_default()), MAX_LENGTH)
}

fn is_telling(name: &str) -> bool {
    let is_styling =
        |word: &str| word.is_empty() || STYLING_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    is_stable(name) && !name.split(['-', '_']).all(is_styling)
}

/// The last function that an `onclick` calls, which comes after any `event.stopPropagation()`.
fn handler(dom: &Dom, id: Id) -> Option<&str> {
    let mut calls = dom.filled(id, "onclick")?.rsplit(';').filter_map(|statement| statement.split_once('('));
    calls.next()?.0.rsplit(['.', ' ']).next().filter(|name| is_telling(name))
}

/// The most specific class, which may be the parent's: `port-output` around `port`.
fn class(dom: &Dom, id: Id) -> Option<&str> {
    let own = dom.classes(id).filter(|class| is_telling(class)).max_by_key(|class| class.len())?;
    dom.classes(dom.parent(id)).find(|outer| outer.starts_with(own) && is_stable(outer)).or(Some(own))
}

fn icon(dom: &Dom, id: Id) -> Option<&str> {
    if dom.is_ligature_icon(dom.parent(id)) && !dom.is_element(id) {
        return Some(dom.value(id)).filter(|word| !word.trim().is_empty());
    }
    if dom.tag(id) == "use" {
        let (_, symbol) = dom.filled(id, "href").or(dom.filled(id, "xlink:href"))?.rsplit_once('#')?;
        return Some(symbol);
    }
    let named = dom.filled(id, "data-icon").or(dom.filled(id, "name").filter(|_| dom.tag(id).ends_with("-icon")));
    named.or_else(|| {
        let mut words =
            dom.classes(id).filter_map(|class| ICON_PREFIXES.iter().find_map(|prefix| class.strip_prefix(prefix)));
        words.find(|word| !ICON_MODIFIERS.contains(word))
    })
}

/// The name of an image's file.
fn picture(dom: &Dom, id: Id) -> Option<&str> {
    let source = dom.filled(id, "src").filter(|source| dom.tag(id) == "img" && !source.starts_with("data:"))?;
    let file = source.split(['?', '#']).next()?.rsplit('/').next()?;
    file.split('.').next().filter(|stem| is_stable(stem))
}
