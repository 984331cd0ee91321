//! Held writes as the person sees them.

use serde::{Deserialize, Serialize};

use super::HOLD_TIMEOUT;
use super::ledger::Entry;
use crate::TrailStep;
use crate::policy::Secrets;
use crate::policy::writes::{WriteField, WriteKind, WriteRule};
use crate::space::Space;
use crate::space::trail::MAX_URL_CHARS;
use crate::text::clip;

const MAX_FIELDS: usize = 200;
const MAX_NAME_CHARS: usize = 200;
const MAX_VALUE_CHARS: usize = 2000;

/// One question to the person: a write, or the several that one step sent together. It holds no secret.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HeldWrite {
    /// It changes when a request joins, so that an approval never covers what was not shown.
    pub id: u64,
    /// It stays the same.
    pub key: u64,
    pub space_id: u64,
    pub space: String,
    pub profile: String,
    pub account: Option<String>,
    /// The host that it goes to, with the port unless that is the usual one.
    pub site: String,
    pub page_url: Option<String>,
    pub tab: Option<String>,
    /// The step that caused it. `None` if the page sent it by itself.
    pub step: Option<TrailStep>,
    pub at_ms: u64,
    /// It is not sent if nobody has answered by then.
    pub expires_at_ms: u64,
    pub requests: Vec<WriteRequest>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WriteRequest {
    pub method: String,
    pub url: String,
    pub kind: WriteKind,
    pub fields: Vec<WriteField>,
    /// The rule that would allow its kind for good. A form post has none.
    pub rule: Option<WriteRule>,
}

impl WriteRequest {
    pub(super) fn of(Entry { write, like, .. }: &Entry, secrets: &Secrets) -> Self {
        let show = |field: &WriteField| {
            let value = secrets.redact_field(&field.name, field.value.clone());
            WriteField::new(clip(&secrets.redact(&field.name), MAX_NAME_CHARS), clip(&value, MAX_VALUE_CHARS))
        };
        let mut fields: Vec<_> = write.fields.iter().take(MAX_FIELDS).map(show).collect();
        let more = write.fields.len() - fields.len();
        fields.extend((more > 0).then(|| WriteField::new("…", format!("and {more} more fields"))));
        // A rule is saved, so it may hold no secret.
        let is_clean = secrets.redact(&like.to_string()) == like.to_string();
        let may_have_rule = matches!(write.kind, WriteKind::Request | WriteKind::Channel) && is_clean;
        Self {
            method: write.method.clone(),
            url: clip(&secrets.redact(&write.url.to_string()), MAX_URL_CHARS),
            kind: write.kind,
            fields,
            rule: may_have_rule.then(|| like.clone()),
        }
    }
}

impl Space {
    /// Oldest first.
    pub fn held_writes(&self, account: Option<String>) -> Vec<HeldWrite> {
        self.prompts(u64::MAX, account)
    }

    /// The prompt as it was when it had this id.
    pub fn held_write(&self, id: u64) -> Option<HeldWrite> {
        self.prompts(id, None).into_iter().find(|prompt| prompt.id == id)
    }

    fn prompts(&self, up_to: u64, account: Option<String>) -> Vec<HeldWrite> {
        let mut prompts: Vec<(HeldWrite, Option<u64>)> = Vec::new();
        for entry in self.writes.lock().held().filter(|entry| entry.number <= up_to) {
            if let Some((prompt, _)) = prompts.iter_mut().find(|(prompt, _)| prompt.key == entry.key) {
                prompt.id = entry.number;
                prompt.requests.extend(entry.shown.clone());
                continue;
            }
            let prompt = HeldWrite {
                id: entry.number,
                key: entry.key,
                space_id: self.id,
                space: self.name.clone(),
                profile: self.profile.clone(),
                account: account.clone(),
                site: entry.like.site.clone(),
                page_url: entry.page_url.as_ref().map(|url| clip(&self.secrets.redact(url), MAX_URL_CHARS)),
                tab: entry.place.id.clone().map(|id| id.0),
                step: None,
                at_ms: entry.at_ms,
                expires_at_ms: entry.at_ms + HOLD_TIMEOUT.as_millis() as u64,
                requests: entry.shown.iter().cloned().collect(),
            };
            prompts.push((prompt, entry.cause.as_ref().and_then(|cause| cause.step)));
        }
        let with_step = |(prompt, step): (HeldWrite, Option<u64>)| HeldWrite {
            step: step.and_then(|number| self.trail.step(number, &self.secrets)),
            ..prompt
        };
        prompts.into_iter().map(with_step).collect()
    }

    /// Whether a write that the agent caused waits for the person.
    pub fn awaits_approval(&self) -> bool {
        self.writes.lock().held().any(|entry| entry.cause.is_some())
    }

    pub fn has_held_writes(&self) -> bool {
        self.writes.lock().held().next().is_some()
    }
}
