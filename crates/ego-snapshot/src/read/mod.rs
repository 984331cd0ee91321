//! A page's content as data: Markdown and tables.

mod escape;
mod markdown;
pub(crate) mod table;
