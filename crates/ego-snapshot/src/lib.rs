//! Turns a captured page into text, refs and locators.
//!
//! This crate does no I/O and knows no browser. The caller sends `DOMSnapshot.captureSnapshot` with
//! [`capture_params`] to each renderer process of a tab, and hands over the replies. For the viewport alone, a walk
//! in the page can write an excerpt in the same format: see [`excerpt_params`].
//!
//! ```
//! use ego_snapshot::{Capture, Options, Page, Part, RefMap};
//!
//! fn snapshot(reply: &str, refs: &mut RefMap) -> Result<String, serde_json::Error> {
//!     let main = Part { capture: Capture::parse(reply)?, owner: None, documents: Default::default() };
//!     Ok(Page::new(vec![main]).render(&Options::default(), refs).content)
//! }
//! ```
//!
//! Data flows one way: `capture` (the wire format) → `model` (nodes, boxes, what can be seen) → `meaning` (roles,
//! names, what can be used) → `outline` (the snapshot's lines), `locate` (locators) and `read` (Markdown, tables).

mod capture;
mod locate;
mod meaning;
mod model;
mod outline;
mod page;
mod read;
mod refs;
mod text;

pub use capture::{Capture, Part, capture_params, excerpt_params};
pub use locate::find::Match;
pub use locate::record::Record;
pub use locate::target::{InvalidSelector, Query, Selector, Step, Target};
pub use outline::{Options, RefInfo, Snapshot};
pub use page::{Choice, Page, may_host_shadow_root};
pub use read::table::{Table, TableRow};
pub use refs::{NodeRef, RefEntry, RefMap};
pub use text::{clip, defuse, is_unprintable};
