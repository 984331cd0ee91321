//! The person's side: taking and giving spaces, watching them, and driving them from afar.

mod control;
mod history;
pub(super) mod input;
mod overview;
pub(super) mod status_tab;
mod view;

pub use self::input::{ChosenFile, PersonInput};
pub use self::overview::{SpaceOverview, TabOverview};
pub use self::view::View;
