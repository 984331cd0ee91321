//! A tab as nodes with boxes and styles, however it was captured, and what a person can see of it.

mod baseline;
mod clipping;
mod deferred_layout;
pub(crate) mod dom;
pub(crate) mod flow;
pub(crate) mod geometry;
pub(crate) mod labels;
pub(crate) mod link;
mod markup;
mod modal;
mod occlusion;
pub(crate) mod scroll;
mod sensitive;
pub(crate) mod style;
mod svg;
pub(crate) mod visibility;
