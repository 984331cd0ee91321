//! Actions. Each happens on the element meant, or fails and says what was in the way.
//!
//! Each action has one file. All run inside [`lifecycle::perform`], and send their events through [`input`].

pub(crate) mod check;
pub(crate) mod click;
pub(crate) mod clipboard;
pub(crate) mod drag;
mod editor;
pub(crate) mod fill;
pub(crate) mod handle_dialog;
pub(crate) mod held;
pub(super) mod input;
pub(crate) mod keyboard;
pub(crate) mod keys;
pub(crate) mod lifecycle;
mod mac_shortcuts;
pub(crate) mod mouse;
pub(crate) mod receipt;
pub(crate) mod scroll;
pub(crate) mod select;
mod server_answer;
mod touch;
pub(crate) mod upload;
