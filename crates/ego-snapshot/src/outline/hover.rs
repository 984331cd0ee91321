//! Chooses which of the controls that appear on hover get a line. A long list repeats them in every row.

use std::collections::HashMap;

use crate::model::dom::Id;
use crate::semantics::Page;

const MAX_LISTED: usize = 16;
const MAX_WITH_ONE_NAME: usize = 4;

/// The controls to list, each with whether more like it are left out.
pub(super) fn listed(page: &Page, root: Id, viewport_only: bool) -> HashMap<Id, bool> {
    let Page { dom, visibility, .. } = page;
    let host = |id: Id| dom.ancestors(id).find(|&outer| visibility[outer].shows).map(|outer| visibility[outer]);
    let controls = page.on_hover.iter().copied().filter(|id| dom.subtree(root).contains(id));
    let controls = controls.filter_map(|id| Some((id, host(id).filter(|host| !host.covered)?.on_screen)));
    let mut controls: Vec<_> = controls.filter(|&(_, on_screen)| on_screen || !viewport_only).collect();
    // The links of a site's menu must not crowd out the buttons of its rows.
    controls.sort_by_key(|&(id, on_screen)| (page.roles[id] == "link", !on_screen, id));
    let mut listed = HashMap::new();
    let mut by_name: HashMap<_, Vec<Id>> = HashMap::new();
    let mut last = None;
    for (id, _) in controls {
        let same_name = by_name.entry((page.roles[id], &page.name(id).text)).or_default();
        if listed.len() < MAX_LISTED && same_name.len() < MAX_WITH_ONE_NAME {
            same_name.push(id);
            listed.insert(id, false);
            last = Some(id);
        } else if let Some(stand_in) = same_name.last().copied().or(last) {
            listed.insert(stand_in, true);
        }
    }
    listed
}
