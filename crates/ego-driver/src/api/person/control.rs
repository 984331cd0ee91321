//! What only the person may do to a space.

use std::sync::Arc;

use crate::space::{Space, Transfer};
use crate::{Driver, Ownership, Result, SpaceKey};

impl Driver {
    /// The person takes a space: the agent's work in it stops at once.
    pub fn take_space(&self, key: &SpaceKey) -> Result<()> {
        self.transfer_spaces(&[self.find(key)?], Transfer::PersonTakes)
    }

    /// The person gives a space back, after taking it or after a hand-off.
    pub fn give_space(&self, key: &SpaceKey) -> Result<()> {
        self.transfer_spaces(&[self.find(key)?], Transfer::PersonGives)
    }

    /// The person closes a space, whoever holds it. The runs in it end.
    pub async fn close_space(&self, key: &SpaceKey) -> Result<()> {
        let space = self.find(key)?;
        space.transfer(Transfer::PersonTakes, None)?;
        self.record_person_step(&space, "closed the space");
        self.remove(&space).await
    }

    /// Closes a space, unless the person holds it or was asked to act in it.
    pub async fn close_unheld_space(&self, key: &SpaceKey) -> Result<()> {
        let space = self.find(key)?;
        match space.ownership() {
            Ownership::Agent => self.remove(&space).await,
            Ownership::AgentDelegatedToUser | Ownership::User => Err(space.taken()),
        }
    }

    /// The person takes every space, and no new one opens until [`Self::resume_all`].
    ///
    /// A clone of the driver is a host's stop handle:
    ///
    /// ```
    /// use ego_driver::{Config, Driver, Error, PageOptions, SpaceOptions};
    ///
    /// # #[tokio::main]
    /// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let home = tempfile::tempdir()?;
    /// let driver = Driver::open(Config::new(home.path()))?;
    /// let (agent, handle) = (driver.agent(), driver.clone());
    /// agent.use_space(&"long task".into(), &SpaceOptions::default())?;
    ///
    /// handle.stop_all()?;
    /// assert!(matches!(agent.page(PageOptions::default()).tabs().await, Err(Error::UserInControl(_))));
    /// # Ok(()) }
    /// ```
    pub fn stop_all(&self) -> Result<()> {
        self.set_all_stopped(true);
        self.transfer_spaces(&self.all_spaces(), Transfer::PersonTakes)
    }

    /// The person gives back every space that they took, and new ones may open.
    pub fn resume_all(&self) -> Result<()> {
        self.set_all_stopped(false);
        let mut taken = self.all_spaces();
        taken.retain(|space| space.ownership() == Ownership::User);
        self.transfer_spaces(&taken, Transfer::PersonGives)
    }

    fn transfer_spaces(&self, spaces: &[Arc<Space>], change: Transfer) -> Result<()> {
        for space in spaces {
            let before = space.ownership();
            space.transfer(change, None)?;
            if space.ownership() != before {
                self.record_person_step(
                    space,
                    if change == Transfer::PersonTakes { "took over" } else { "gave it back" },
                );
            }
        }
        self.save()
    }

    /// Where the person finds a space that was handed to them, in words for the agent to pass on.
    pub(crate) fn directions(&self, space: &Space) -> String {
        if space.window().is_some() {
            return format!(
                "Tell the person: the window {:?} is in front. Press Continue there when done.",
                space.name
            );
        }
        let home = &self.config().home;
        let in_home = match crate::config::default_home() {
            Some(usual) if usual == *home => String::new(),
            _ => format!(" with EGO_BROWSER_HOME={}", home.display()),
        };
        format!(
            "Ask the person to run `ego-browser dashboard` in their own terminal{in_home}, act in {:?} there, and press Continue.",
            space.name
        )
    }
}
