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
//! Data flows one way, and each module uses only those listed before it.
//!
//! | Module | Job |
//! |---|---|
//! | `text`, `stable_names` | Pure functions on strings. |
//! | `sensitive` | Which fields and names hold secrets. |
//! | `model` | Nodes, boxes and styles, without secret values; what is visible. |
//! | `capture` | Reads the wire format into the model. |
//! | `semantics` | [`Page`]: roles, names, values, states, and what can be used. |
//! | `read` | Markdown and tables. |
//! | `locate` | Parses targets, finds their matches and writes locators. |
//! | `outline` | The snapshot's lines and refs. |
//! | `excerpt` | What the script in the page must record of the viewport. |

mod capture;
mod excerpt;
mod locate;
mod model;
mod outline;
mod read;
mod semantics;
mod sensitive;
mod stable_names;
mod text;

pub use capture::{Capture, Part, capture_params};
pub use excerpt::excerpt_params;
pub use locate::find::{Match, Search};
pub use locate::row_identity::RowIdentity;
pub use locate::target::{InvalidSelector, Query, Segment, Selector, Target};
pub use locate::words::Intent;
pub use model::dom::NodeRef;
pub use outline::nearest::Need;
pub use outline::refs::{RefEntry, RefMap};
pub use outline::view::ViewOptions;
pub use outline::{Options, RefInfo, Snapshot};
pub use read::table::{Table, TableRow};
pub use semantics::page::{Page, may_host_shadow_root};
pub use semantics::verdicts::Verdict;
pub use sensitive::{Field, is_password_name, is_secret_name};
pub use text::{clip, escape_refs, is_unprintable};
