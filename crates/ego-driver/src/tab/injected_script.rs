//! The script that we put into every document. `build.rs` bundles it from the modules in `js/injected/`.

/// The name of its isolated world, which the page can neither see nor change.
pub(crate) const WORLD: &str = "ego";
/// The function through which it sends us messages unasked.
pub(crate) const BINDING: &str = "egoSend";
pub(crate) const SOURCE: &str = include_str!(concat!(env!("OUT_DIR"), "/injected.js"));
/// The parts that must run in the page's own world.
pub(crate) const PAGE_WORLD_SOURCE: &str = concat!(
    include_str!("../../js/page-world/clipboard.js"),
    include_str!("../../js/page-world/prompts.js"),
    include_str!("../../js/page-world/pending-work.js")
);
/// The part that runs there only in a browser with windows.
pub(crate) const WINDOWS_SOURCE: &str = include_str!("../../js/page-world/popups.js");
