//! Saved tools: turning a space's trail into a list of steps, and running that list again.
//!
//! [`range`] chooses the steps of the trail. [`mod@record`] rewrites them so that they work in another run, with
//! [`parameterize`] to put placeholders where the tool's arguments go. [`replay`] runs them, with [`template`] to fill
//! the placeholders. What each helper and argument means comes from the table. [`outcome`] says what the tool checks
//! at its end.

mod outcome;
mod parameterize;
mod range;
mod record;
mod replay;
mod step;
mod template;

pub(crate) use outcome::searched_words;
pub(crate) use range::{Range, SAVE_MARKER};
pub(crate) use record::{Recorded, record};
pub(crate) use replay::run_steps;
pub(crate) use step::module_source;

use crate::Failure;

fn refusal(reason: impl std::fmt::Display) -> Failure {
    Failure::permanent("not_saved", format!("Nothing was saved: {reason}."))
}
