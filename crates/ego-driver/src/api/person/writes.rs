//! The person's say over writes: a profile's modes and rules, and their answers to held writes.

use std::sync::Arc;

use ego_cdp::protocol::CaptureScreenshot;
use serde::{Deserialize, Serialize};

use crate::profiles::temporary;
use crate::space::Space;
use crate::space::writes::not_held;
use crate::tab::TabOwner;
use crate::{Driver, Error, HeldWrite, Result, WritePolicy, WritePolicyChange};

const PICTURE_QUALITY: u8 = 70;
const PICTURE_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WriteAnswer {
    Approve,
    Refuse,
    /// Approve it, and allow requests of its kind on its site for good.
    Always,
}

impl Driver {
    /// The writes that wait for the person, in the order to answer them. [`Self::changes`] signals each change of the list.
    pub fn held_writes(&self) -> Vec<HeldWrite> {
        let mut held: Vec<_> = self.all_spaces().iter().flat_map(|space| self.held_writes_of(space)).collect();
        held.sort_by_key(urgency);
        held
    }

    pub(crate) fn held_writes_of(&self, space: &Space) -> Vec<HeldWrite> {
        let account = self.0.profiles.lock().email(&space.profile).filter(|_| !space.isolated);
        let mut held = space.held_writes(account);
        held.sort_by_key(urgency);
        held
    }

    /// The tab of a held write as it is now, as a JPEG in base64.
    pub async fn held_write_picture(&self, id: u64) -> Option<String> {
        let (space, write) = self.find_held(id).ok()?;
        let tab = space.tabs().into_iter().find(|tab| write.tab.as_ref() == Some(&tab.id.0))?;
        let capture = CaptureScreenshot { format: "jpeg", quality: Some(PICTURE_QUALITY), ..Default::default() };
        // A page that is behind a dialog draws nothing.
        let picture = tab.dialog().is_none().then(|| tab.send(&capture))?;
        Some(picture.until(tokio::time::Instant::now() + PICTURE_TIMEOUT).await.ok()?.data)
    }

    /// Fails if the write no longer waits, and then nothing is sent.
    pub async fn answer_write(&self, id: u64, answer: WriteAnswer) -> Result<()> {
        let (space, write) = self.find_held(id)?;
        let rules: Option<Vec<_>> = write.requests.iter().map(|request| request.rule.clone()).collect();
        if answer == WriteAnswer::Always && rules.is_none() {
            return Err(Error::InvalidArgument("A write of this kind can only be approved each time.".into()));
        }
        space.answer_write(id, answer != WriteAnswer::Refuse).await?;
        let verb = if answer == WriteAnswer::Refuse { "refused" } else { "approved" };
        self.record_person_step(&space, &format!("{verb} a write to {}", write.site));
        match rules.filter(|_| answer == WriteAnswer::Always) {
            Some(rules) => self.change_write_policy(&space.profile, &WritePolicyChange::Allow(rules), true).await,
            None => Ok(()),
        }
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
        self.edit_write_policy(profile, |_| policy.checked()).await
    }

    /// Without `may_loosen`, a change that lets more through is refused. Whoever gives it has asked the person.
    pub async fn change_write_policy(&self, profile: &str, change: &WritePolicyChange, may_loosen: bool) -> Result<()> {
        self.edit_write_policy(profile, |old| match old.changed(change)? {
            new if may_loosen || !new.is_looser_than(old) => Ok(new),
            _ => Err(Error::Refused("Only the person can let more writes through. Nothing was changed.".into())),
        })
        .await
    }

    async fn edit_write_policy(
        &self,
        profile: &str,
        edit: impl FnOnce(&WritePolicy) -> Result<WritePolicy>,
    ) -> Result<()> {
        let owner = self.policy_owner(profile);
        {
            let mut profiles = self.0.profiles.lock();
            profiles.choose(self.config(), Some(&owner))?;
            let policy = edit(&profiles.get(&owner).writes)?;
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

/// An agent waits for what its step caused, so that comes before what a page sent by itself.
fn urgency(write: &HeldWrite) -> (bool, u64) {
    (write.step.is_none(), write.key)
}
