//! What an agent does with whole spaces: choosing one, handing it off, taking it back and completing it.

use std::sync::Arc;
use std::time::Duration;

use ego_snapshot::ViewOptions;
use schemars::JsonSchema;
use serde::Serialize;

use super::Agent;
use crate::space::{Space, Transfer};
use crate::{Error, Ownership, Result, SpaceInfo, SpaceKey, WriteMode};

/// How a space is created. One that exists must agree with what is set.
#[derive(Clone, Debug, Default)]
pub struct SpaceOptions {
    /// A profile other than the default. `remote-cdp`, `remote-webdriver` and `user-attached` need their variables.
    pub profile: Option<String>,
    /// Signed in to nothing, and leaves nothing.
    pub isolated: Option<bool>,
    /// Makes the space at least this strict, for good. It applies to one that exists too, and never loosens it.
    pub writes: Option<WriteMode>,
}

/// The result of handing off, completing or closing a space.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Completion {
    pub done: bool,
    /// `user-owned` when the person holds the space, so nothing changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<&'static str>,
    /// After a hand-off: what to tell the person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

const MAX_MESSAGE_CHARS: usize = 2000;
const DONE: Completion = Completion { done: true, skipped: None, next: None };
const USER_OWNED: Completion = Completion { done: false, skipped: Some("user-owned"), next: None };

impl Agent {
    /// Every space, without the tab titles of those that the person holds.
    pub async fn list_spaces(&self) -> Vec<SpaceInfo> {
        self.driver.refresh_titles().await;
        let mut spaces = self.driver.spaces();
        // What the person has open while they drive is theirs.
        spaces
            .iter_mut()
            .filter(|space| space.ownership != Ownership::Agent)
            .for_each(|space| space.recent_tab_titles.clear());
        spaces
    }

    /// The profiles that a space can be opened on.
    pub fn profiles(&self) -> Vec<crate::ProfileInfo> {
        self.driver.profiles()
    }

    /// Chooses a space, and creates it unless the key is an id.
    pub fn use_space(&self, key: &SpaceKey, options: &SpaceOptions) -> Result<SpaceInfo> {
        let (space, _) = self.driver.find_or_create(key, options)?;
        let other_profile = options.profile.as_ref().is_some_and(|profile| *profile != space.profile);
        if other_profile || options.isolated.is_some_and(|isolated| isolated != space.isolated) {
            let nature = if space.isolated { "isolated".to_owned() } else { format!("on profile {:?}", space.profile) };
            return Err(Error::InvalidArgument(format!(
                "Task space {:?} exists and is {nature}. Use another name.",
                space.name
            )));
        }
        self.tighten_writes(&space, options.writes)?;
        self.choose(space)
    }

    /// Creates and chooses a space. A name in use gets a number after it, and one that the person closed is free again.
    pub fn new_space(&self, name: &str, options: &SpaceOptions) -> Result<SpaceInfo> {
        let mut free = name.to_owned();
        for copy in 2.. {
            self.driver.forget_closure(&free);
            if let (space, true) = self.driver.find_or_create(&free.as_str().into(), options)? {
                self.tighten_writes(&space, options.writes)?;
                return self.choose(space);
            }
            free = format!("{name} ({copy})");
        }
        unreachable!("some name is free")
    }

    fn tighten_writes(&self, space: &Arc<Space>, mode: Option<WriteMode>) -> Result<()> {
        let Some(mode) = mode.filter(|_| space.ownership() != Ownership::User) else { return Ok(()) };
        let present = space.write_mode(None);
        if mode < present {
            self.note(format!(
                "Writes stay at '{present}' in task space {:?}: a script cannot loosen that.",
                space.name
            ));
        }
        if mode <= space.own_write_mode() {
            return Ok(());
        }
        space.tighten_writes(mode);
        self.driver.save()
    }

    /// Like [`Self::new_space`], for a space that [`Self::finish`] closes unless the person has taken it.
    #[doc(hidden)]
    pub fn throwaway_space(&self, name: &str, options: &SpaceOptions) -> Result<SpaceInfo> {
        self.new_space(name, options).inspect(|space| self.run.lock().temporary_spaces.push(space.id))
    }

    /// Chooses a space that exists.
    pub fn switch_space(&self, key: &SpaceKey) -> Result<SpaceInfo> {
        self.choose(self.driver.find_for_agent(key)?)
    }

    /// Chooses a space, and takes it back after a hand-off.
    pub fn take_over(&self, key: Option<&SpaceKey>) -> Result<SpaceInfo> {
        let space = self.named_or_chosen(key)?;
        space.transfer(Transfer::AgentTakesBack, None)?;
        self.driver.save()?;
        self.choose(space)
    }

    /// Asks the person to act. The agent's page operations fail until the space comes back.
    pub fn hand_off(&self, key: Option<&SpaceKey>, message: Option<String>) -> Result<Completion> {
        let space = self.named_or_chosen(key)?;
        let message = message.filter(|message| !message.trim().is_empty());
        if message.as_ref().is_some_and(|message| message.chars().count() > MAX_MESSAGE_CHARS) {
            return Err(Error::InvalidArgument(format!(
                "A hand-off message is at most {MAX_MESSAGE_CHARS} characters."
            )));
        }
        self.show_own_tab(&space);
        if space.transfer(Transfer::AgentHandsOff, message).is_err() {
            return self.skip(&space);
        }
        self.driver.save()?;
        // A note too, since few scripts print this result.
        let next = self.driver.directions(&space) + &crate::api::login::plain_login_advice(&space).unwrap_or_default();
        self.note(&next);
        Ok(Completion { next: Some(next), ..DONE })
    }

    /// Ends the task. Without `keep`, the space and its tabs are closed.
    pub async fn complete(&self, key: &SpaceKey, keep: bool) -> Result<Completion> {
        let space = self.named_or_chosen(Some(key))?;
        if space.ownership() == Ownership::User {
            return self.skip(&space);
        }
        self.save_video(&space).await;
        if keep {
            self.show_own_tab(&space);
            space.set_left_for_person(true);
        } else {
            // What the page answered to the last action would be lost with it.
            if self.run.lock().used_pages {
                self.in_space(Some(space.id))
                    .note_view(ViewOptions { only_messages: true, ..ViewOptions::default() })
                    .await;
            }
            self.run.lock().forget(&space);
            if space.held_writes(None).iter().any(|write| write.step.is_some()) {
                self.note("A write that waited for the person's approval was not sent, since its space has closed.");
            }
            self.driver.remove(&space).await?;
        }
        Ok(DONE)
    }

    /// The end of a task is the end of its video.
    pub(in crate::api) async fn save_video(&self, space: &Space) {
        space.save_video().await.into_iter().for_each(|outcome| self.note(outcome));
    }

    fn skip(&self, space: &Space) -> Result<Completion> {
        if space.is_closed_by_person() {
            return Err(space.taken());
        }
        self.draft(|draft| draft.was_skipped = true);
        Ok(USER_OWNED)
    }

    /// The person is to see this run's tab, whichever one another run turned to last.
    fn show_own_tab(&self, space: &Space) {
        if let Some(tab) = space.current_tab_of(self.run_id).filter(|_| space.ownership() == Ownership::Agent) {
            space.make_current(&tab);
        }
    }

    /// Waits until the agent holds the space. It never takes it.
    pub async fn wait_for_control(&self, key: Option<&SpaceKey>, limit: Duration) -> Result<SpaceInfo> {
        let space = self.named_or_chosen(key)?;
        let mut changes = self.driver.changes();
        let returned = changes.wait_for(|()| space.is_closed() || space.ownership() == Ownership::Agent);
        if tokio::time::timeout(limit, returned).await.is_err() {
            let what = format!(
                "waitForAgentControl: the person still holds task space {:?}. Ask them, or wait again.",
                space.name
            );
            return Err(Error::Timeout { after: limit, what });
        }
        if space.is_closed() && !space.is_closed_by_person() {
            return Err(Error::SpaceNotFound(format!("{:?} was closed", space.name)));
        }
        self.choose(space)
    }
}
