//! What elements are to a person: their roles, names, values and states, and which of them can be used.

mod adjacent_label;
pub(crate) mod closed_list;
mod drawn_state;
mod dropdown;
pub(crate) mod editor;
mod fallback_name;
mod name;
pub(crate) mod page;
pub(crate) mod role;
mod state;
mod table;
mod usable;
pub(crate) mod verdicts;

pub use page::Page;
