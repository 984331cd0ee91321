//! Who holds a space, and how that may change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Space;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Ownership {
    Agent,
    /// The agent asked the person to act, and may take the space back.
    AgentDelegatedToUser,
    /// The person took the space. Only they can give it back.
    User,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transfer {
    AgentHandsOff,
    AgentTakesBack,
    PersonTakes,
    PersonGives,
    PersonStopsAll,
    PersonResumesAll,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Control {
    pub ownership: Ownership,
    /// Who would hold the space if the person had not stopped all agents.
    pub without_stop: Ownership,
}

impl Control {
    pub fn held_by(ownership: Ownership) -> Self {
        Self { ownership, without_stop: ownership }
    }

    /// `None` when the move is not allowed.
    pub fn after(self, change: Transfer) -> Option<Self> {
        Some(match (self.ownership, change) {
            (_, Transfer::PersonTakes) => Self::held_by(Ownership::User),
            (_, Transfer::PersonGives) => Self::held_by(Ownership::Agent),
            (_, Transfer::PersonStopsAll) => Self { ownership: Ownership::User, ..self },
            (_, Transfer::PersonResumesAll) => Self::held_by(self.without_stop),
            (Ownership::User, _) => return None,
            (_, Transfer::AgentHandsOff) => Self::held_by(Ownership::AgentDelegatedToUser),
            (_, Transfer::AgentTakesBack) => Self::held_by(Ownership::Agent),
        })
    }
}

impl Space {
    /// Whether the person holds it only because they stopped all agents.
    pub fn is_stopped(&self) -> bool {
        let control = self.state.lock().control;
        control.ownership != control.without_stop
    }

    /// Takes the space for the person, who is about to close it.
    pub fn take_to_close(&self) -> Result<()> {
        self.state.lock().closed_by_person = true;
        self.transfer(Transfer::PersonTakes, None)
    }

    pub fn is_closed_by_person(&self) -> bool {
        self.state.lock().closed_by_person
    }

    /// What an agent is told of a space that the person holds or has closed.
    pub fn taken(&self) -> Error {
        match self.is_closed_by_person() {
            true => Error::ClosedByPerson(self.name.clone()),
            false => Error::UserInControl(format!("task space {:?}", self.name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn after(start: Control, moves: &[Transfer]) -> Control {
        moves.iter().fold(start, |now, change| now.after(*change).unwrap_or(now))
    }

    fn any_moves() -> impl Strategy<Value = Vec<Transfer>> {
        let moves = &[Transfer::AgentHandsOff, Transfer::AgentTakesBack, Transfer::PersonTakes, Transfer::PersonGives];
        prop::collection::vec(prop::sample::select(&moves[..]), 0..40)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_person_holds_a_space_from_taking_until_giving(moves in any_moves()) {
            let end = after(Control::held_by(Ownership::Agent), &moves).ownership;
            let last_by_person = moves.iter().rfind(|change| matches!(change, Transfer::PersonTakes | Transfer::PersonGives));
            prop_assert_eq!(end == Ownership::User, last_by_person == Some(&Transfer::PersonTakes));
        }

        #[test]
        fn resuming_undoes_a_stop_and_nothing_else(moves in any_moves()) {
            use Transfer::*;
            let before = after(Control::held_by(Ownership::Agent), &moves);
            let meanwhile = [PersonStopsAll, AgentTakesBack, AgentHandsOff, PersonStopsAll, PersonResumesAll];
            prop_assert_eq!(after(before, &meanwhile), before);
        }
    }
}
