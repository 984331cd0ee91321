//! Targets: reading them, finding what they match, and writing one for an element.

pub(crate) mod css;
pub(crate) mod find;
pub(crate) mod locator;
pub(crate) mod redraw;
pub(crate) mod row_identity;
mod row_marks;
mod row_scope;
mod submit;
pub(crate) mod target;
pub(crate) mod words;
