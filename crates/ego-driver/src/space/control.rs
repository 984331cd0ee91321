//! Who holds a space, and how that may change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
}

impl Ownership {
    /// `None` when the move is not allowed.
    pub(crate) fn after(self, change: Transfer) -> Option<Self> {
        match (self, change) {
            (_, Transfer::PersonTakes) => Some(Self::User),
            (_, Transfer::PersonGives) => Some(Self::Agent),
            (Self::User, _) => None,
            (_, Transfer::AgentHandsOff) => Some(Self::AgentDelegatedToUser),
            (_, Transfer::AgentTakesBack) => Some(Self::Agent),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_person_holds_a_space_from_taking_until_giving(moves in prop::collection::vec(prop::sample::select(
            &[Transfer::AgentHandsOff, Transfer::AgentTakesBack, Transfer::PersonTakes, Transfer::PersonGives][..]), 0..40)) {
            let end = moves.iter().fold(Ownership::Agent, |now, change| now.after(*change).unwrap_or(now));
            let last_by_person = moves.iter().rfind(|change| matches!(change, Transfer::PersonTakes | Transfer::PersonGives));
            prop_assert_eq!(end == Ownership::User, last_by_person == Some(&Transfer::PersonTakes));
        }
    }
}
