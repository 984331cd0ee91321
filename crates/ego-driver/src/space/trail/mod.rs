//! What was done in each space, for the person to read. It holds no secret, and nothing that the person typed.

pub(crate) mod approvals;
pub(crate) mod fields;
mod history;
mod migration;
pub(crate) mod redact;
mod store;

use std::collections::{BTreeMap, VecDeque};
use std::time::{SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::approvals::Approval;
use self::history::Outcomes;
pub use self::history::{AgentState, History, ScriptEnding, Sender, SiteRequest, SpaceSummary, TransferredFile};
pub(crate) use self::store::TrailStore;
use crate::Point;
use crate::policy::{MASK, Secrets};

/// Older steps are dropped.
pub(crate) const MAX_STEPS: usize = 500;
pub(crate) const MAX_MESSAGE_CHARS: usize = 300;
pub(crate) const MAX_URL_CHARS: usize = 1000;

/// Milliseconds since 1970.
pub(crate) fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

/// One helper call, or one thing that the person did.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct TrailStep {
    /// Counts from 1 in each space.
    pub number: u64,
    /// When it began, in milliseconds since 1970.
    pub at_ms: u64,
    pub took_ms: u64,
    /// The helper's name; for the person's steps, what they did.
    pub helper: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub by_person: bool,
    /// The arguments by name, `label` among them. [`TrailStep::HIDDEN`] stands in for what may be a secret.
    pub args: Map<String, Value>,
    /// The fuller form of the arguments that are code, which a saved tool needs. It stays in memory.
    #[serde(skip)]
    #[doc(hidden)]
    pub for_saving: Map<String, Value>,
    /// Some argument was too long to keep whole.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub clipped: bool,
    /// The stable target, `loc=…`, of each ref that the call used, by the ref's number.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub locs: BTreeMap<u64, String>,
    /// The role and name of each of those refs.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub names: BTreeMap<u64, (String, String)>,
    /// The current tab's id when the step began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab: Option<String>,
    /// The element that an action hit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// Where the pointer went last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point: Option<Point>,
    /// The current tab's address when the step began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    pub outcome: Outcome,
}

/// How a step ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "camelCase")]
pub enum Outcome {
    #[default]
    Running,
    Done,
    Failed {
        code: String,
        message: String,
    },
    /// The run ended, or the person took over, before the call did.
    Cancelled,
}

impl TrailStep {
    pub const HIDDEN: &str = MASK;

    pub(crate) fn beginning(helper: &str) -> Self {
        Self { helper: helper.to_owned(), at_ms: now_ms(), ..Self::default() }
    }

    /// The agent's caption for this step.
    pub fn label(&self) -> Option<&str> {
        self.args.get("label")?.as_str()
    }
}

/// The latest steps of one space, and what came of them.
pub(crate) struct Trail {
    steps: Mutex<VecDeque<TrailStep>>,
    outcomes: Mutex<Outcomes>,
}

impl Trail {
    pub fn push(&self, mut step: TrailStep) -> u64 {
        let mut steps = self.steps.lock();
        let number = steps.back().map_or(1, |last| last.number + 1);
        step.number = number;
        if steps.len() >= MAX_STEPS {
            steps.pop_front();
        }
        steps.push_back(step);
        number
    }

    pub fn replace(&self, step: TrailStep) {
        if let Some(old) = self.steps.lock().iter_mut().rfind(|old| old.number == step.number) {
            *old = step;
        }
    }

    /// The last `count` steps. They are redacted only here, since a step may name a secret before it is known as one.
    pub fn latest(&self, count: usize, secrets: &Secrets) -> Vec<TrailStep> {
        let steps: Vec<_> = self.steps.lock().iter().rev().take(count).rev().cloned().collect();
        secrets.redact(&steps)
    }

    pub fn step(&self, number: u64, secrets: &Secrets) -> Option<TrailStep> {
        let step = self.steps.lock().iter().rfind(|step| step.number == number).cloned();
        secrets.redact(&step)
    }

    /// All steps for the agent, who gets its code back as it wrote it, apart from what is or looks like a secret.
    pub fn for_saving(&self, secrets: &Secrets) -> Vec<TrailStep> {
        let mut steps: Vec<_> = self.steps.lock().iter().cloned().collect();
        for step in &mut steps {
            let kept = std::mem::take(&mut step.for_saving).into_iter();
            step.args.extend(kept.map(|(name, value)| (name, redact::hide_known(&value, secrets))));
        }
        secrets.redact(&steps)
    }
}
