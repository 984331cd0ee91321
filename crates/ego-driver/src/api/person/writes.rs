//! The person's say over writes: a profile's modes and rules, and their answers to held writes.

use std::sync::Arc;

use ego_cdp::protocol::CaptureScreenshot;
use serde::{Deserialize, Serialize};

use crate::profiles::temporary;
use crate::space::Space;
use crate::space::writes::not_held;
use crate::tab::TabOwner;
use crate::{Driver, Error, HeldWrite, Result, WritePolicy};

const PICTURE_QUALITY: u8 = 70;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WriteAnswer {
    Approve,
    Refuse,
    /// Approve it, and allow requests of its kind on its site for good.
    Always,
}

impl Driver {
    /// The writes that wait for the person, oldest first. [`Self::changes`] signals each change of the list.
    pub fn held_writes(&self) -> Vec<HeldWrite> {
        let mut held: Vec<_> = self.all_spaces().iter().flat_map(|space| self.held_writes_of(space)).collect();
        held.sort_by_key(|write| write.key);
        held
    }

    pub(crate) fn held_writes_of(&self, space: &Space) -> Vec<HeldWrite> {
        space.held_writes(self.0.profiles.lock().email(&space.profile).filter(|_| !space.isolated))
    }

    /// The tab of a held write as it is now, as a JPEG in base64.
    pub async fn held_write_picture(&self, id: u64) -> Option<String> {
        let (space, write) = self.find_held(id).ok()?;
        let tab = space.tabs().into_iter().find(|tab| write.tab.as_ref() == Some(&tab.id.0))?;
        let capture = CaptureScreenshot { format: "jpeg", quality: Some(PICTURE_QUALITY), ..Default::default() };
        Some(tab.send(&capture).await.ok()?.data)
    }

    /// Fails if the write no longer waits, and then nothing is sent.
    pub async fn answer_write(&self, id: u64, answer: WriteAnswer) -> Result<()> {
        let (space, write) = self.find_held(id)?;
        let mut policy = self.write_policy(&space.profile);
        if answer == WriteAnswer::Always {
            let rules: Option<Vec<_>> = write.requests.iter().map(|request| request.rule.clone()).collect();
            let no_rule = || Error::InvalidArgument("A write of this kind can only be approved each time.".into());
            policy.rules.extend(rules.ok_or_else(no_rule)?);
        }
        space.answer_write(id, answer != WriteAnswer::Refuse).await?;
        let verb = if answer == WriteAnswer::Refuse { "refused" } else { "approved" };
        self.record_person_step(&space, &format!("{verb} a write to {}", write.site));
        if answer == WriteAnswer::Always { self.set_write_policy(&space.profile, policy).await } else { Ok(()) }
    }

    /// The prompt that has or had this id, with only the requests that it had then.
    fn find_held(&self, id: u64) -> Result<(Arc<Space>, HeldWrite)> {
        let find = |space: Arc<Space>| Some((space.held_write(id)?, space));
        self.all_spaces().into_iter().find_map(find).map(|(write, space)| (space, write)).ok_or_else(not_held)
    }

    pub fn write_policy(&self, profile: &str) -> WritePolicy {
        let owner = self.policy_owner(profile);
        self.0.profiles.lock().get(&owner).writes
    }

    /// Saves a profile's modes and rules. Its open spaces follow them at once.
    pub async fn set_write_policy(&self, profile: &str, policy: WritePolicy) -> Result<()> {
        let (policy, owner) = (policy.checked()?, self.policy_owner(profile));
        {
            let mut profiles = self.0.profiles.lock();
            profiles.choose(self.config(), Some(&owner))?;
            profiles.edit(&self.0.home, |profiles| profiles.entry(&owner).writes = policy)?;
        }
        self.pass_on_write_policies();
        futures_util::future::join_all(self.all_spaces().iter().map(|space| space.await_write_guard())).await;
        Ok(())
    }

    pub(crate) fn pass_on_write_policies(&self) {
        self.all_spaces().iter().for_each(|space| space.set_write_policy(self.write_policy(&space.profile)));
    }

    /// That of the profile which a new space would get.
    pub(crate) fn default_write_policy(&self) -> WritePolicy {
        let profile = self.0.profiles.lock().choose(self.config(), None);
        self.write_policy(&profile.unwrap_or_default())
    }

    /// An agent makes temporary profiles itself, so they follow the default one.
    fn policy_owner(&self, profile: &str) -> String {
        match temporary::id_of(profile) {
            Some(_) => self.0.profiles.lock().own_default().to_owned(),
            None => profile.to_owned(),
        }
    }

    /// Where the person answers, in words for the agent to pass on.
    pub(crate) fn directions_to_approve(&self, space: &Space) -> String {
        match space.window() {
            Some(_) => format!("Ask them to answer in the window {:?}.", space.name),
            None => format!(
                "Ask them to run `ego-browser dashboard` in their own terminal{}, and answer there.",
                self.in_home()
            ),
        }
    }
}
