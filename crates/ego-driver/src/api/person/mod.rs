//! The person's side: taking and giving spaces, watching them, and driving them from afar.

mod condition;
mod control;
mod history;
pub(super) mod input;
mod keys;
mod overview;
pub(super) mod status_tab;
mod view;
pub(super) mod write_pictures;
pub(crate) mod write_prompt;
mod writes;

pub use self::condition::PageCondition;
pub use self::input::{ChosenFile, PersonInput, PersonReply};
pub use self::keys::KeyPress;
pub use self::overview::{SpaceOverview, TabOverview};
pub use self::view::View;
pub use self::write_prompt::{ShownRequest, WritePrompt};
pub use self::writes::WriteAnswer;
