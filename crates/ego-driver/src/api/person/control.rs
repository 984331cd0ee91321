//! What only the person may do to a space.

use std::sync::Arc;

use crate::space::{Space, Transfer};
use crate::{Driver, Ownership, Result, SpaceKey};

impl Driver {
    /// The person takes a space: the agent's work in it stops at once.
    pub fn take_space(&self, key: &SpaceKey) -> Result<()> {
        self.transfer_spaces(&[self.find(key)?], Transfer::PersonTakes)
    }

    /// The person gives a space back, after taking it or after a hand-off. A sign-in's space closes instead, since
    /// its page may hold a password.
    pub fn give_space(&self, key: &SpaceKey) -> Result<()> {
        let space = self.find(key)?;
        if !space.for_login {
            return self.transfer_spaces(&[space], Transfer::PersonGives);
        }
        let driver = self.clone();
        tokio::spawn(async move { driver.remove(&space).await });
        Ok(())
    }

    /// The person closes a space, whoever holds it. The runs in it end, and an agent that returns to it is told.
    pub async fn close_space(&self, key: &SpaceKey) -> Result<()> {
        let space = self.find(key)?;
        space.take_to_close()?;
        if !space.for_login && !space.is_left_for_person() {
            self.remember_closure(&space);
        }
        self.record_person_step(&space, "closed the space");
        self.remove(&space).await
    }

    /// Closes a space, unless the person holds it or was asked to act in it. Without `by_person`, an agent may be
    /// tidying up, so the name stays free.
    pub async fn close_unheld_space(&self, key: &SpaceKey, by_person: bool) -> Result<()> {
        let space = self.find(key)?;
        match space.ownership() {
            Ownership::Agent if by_person => self.close_space(key).await,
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
        self.transfer_spaces(&self.all_spaces(), Transfer::PersonStopsAll)
    }

    /// Undoes [`Self::stop_all`]. A space that was handed off waits for the person again, and one that they took
    /// themselves stays theirs.
    pub fn resume_all(&self) -> Result<()> {
        self.set_all_stopped(false);
        self.transfer_spaces(&self.all_spaces(), Transfer::PersonResumesAll)
    }

    fn transfer_spaces(&self, spaces: &[Arc<Space>], change: Transfer) -> Result<()> {
        let what = match change {
            Transfer::PersonTakes => "took over",
            Transfer::PersonStopsAll => "stopped all agents",
            Transfer::PersonResumesAll => "ended the stop",
            _ => "gave it back",
        };
        for space in spaces {
            let before = space.ownership();
            space.transfer(change, None)?;
            if space.ownership() != before {
                self.record_person_step(space, what);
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
        let in_home = self.in_home();
        format!(
            "Ask the person to run `ego-browser dashboard` in their own terminal{in_home}, act in {:?} there, and press Continue.",
            space.name
        )
    }

    /// The words that a command for the person needs if this is not the usual home.
    pub(super) fn in_home(&self) -> String {
        let home = &self.config().home;
        match crate::config::default_home() {
            Some(usual) if usual == *home => String::new(),
            _ => format!(" with EGO_BROWSER_HOME={}", home.display()),
        }
    }
}
