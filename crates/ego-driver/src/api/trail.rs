//! Records each call as a step of its space's trail, and reads trails back.

use std::sync::Arc;
use std::time::Instant;

use ego_cdp::protocol::RequestId;
use parking_lot::Mutex;
use serde_json::{Map, Value};

use crate::space::Space;
use crate::space::trail::fields::{field_names, worth_keeping};
use crate::space::trail::redact::{self, ArgumentKinds, Typed};
use crate::space::trail::{MAX_MESSAGE_CHARS, MAX_STEPS, MAX_URL_CHARS, Outcome, TrailStep};
use crate::text::clip;
use crate::{Agent, Driver, Result, SiteRequest, SpaceKey};

const SKIPPED: (&str, &str) = ("skipped", "Nothing was done, since the person holds the space.");

/// What the driver learns about a call while it runs.
pub(crate) struct Draft {
    pub step: TrailStep,
    pub typed: Typed,
    /// The call did nothing because the person holds the space, and said so in its result.
    pub was_skipped: bool,
    /// Set when the call first turns to a space.
    space: Option<Arc<Space>>,
    /// That space's count of edits in sensitive fields, at that moment.
    sensitive_edits: u64,
}

/// A step that is being recorded. Dropped before [`Recording::end`], it counts as cancelled.
pub struct Recording {
    agent: Agent,
    began: Instant,
    outcome: Outcome,
}

impl Driver {
    /// A space's steps, oldest first. A name also finds a space that was closed lately.
    pub fn trail(&self, key: &SpaceKey) -> Result<Vec<TrailStep>> {
        Ok(self.history(key, MAX_STEPS)?.steps)
    }

    pub(crate) fn save_trails(&self) {
        if !self.is_shut_down() {
            self.0.trails.save(&self.0.home, &self.all_spaces());
        }
    }

    pub(crate) fn record_person_step(&self, space: &Arc<Space>, what: &str) {
        space.trail.push(TrailStep { by_person: true, outcome: Outcome::Done, ..TrailStep::beginning(what) });
        space.trail_changed();
    }
}

impl Agent {
    /// The steps of the chosen space, oldest first, while the agent holds it.
    pub async fn trail(&self) -> Result<Vec<TrailStep>> {
        let space = self.space_for_pages()?;
        space.as_agent(async { Ok(space.trail.for_saving(&space.secrets)) }).await
    }

    /// Begins a step of the trail. Do its work through [`Recording::agent`].
    #[doc(hidden)]
    pub fn record(&self, helper: &str, args: &Map<String, Value>, kinds: &ArgumentKinds) -> Recording {
        let mut step = TrailStep::beginning(helper);
        let typed = redact::keep_arguments(args, kinds, &mut step);
        let mut agent = self.clone();
        agent.draft =
            Some(Arc::new(Mutex::new(Draft { step, typed, was_skipped: false, space: None, sensitive_edits: 0 })));
        Recording { agent, began: Instant::now(), outcome: Outcome::Cancelled }
    }

    /// Puts a request that the caller's process sent in the chosen space's history.
    #[doc(hidden)]
    pub fn record_request(&self, id: String, method: String, url: &str, body: &str) -> Result<()> {
        let mut request = SiteRequest::new(Some(RequestId(id)), method, url);
        // A body that is neither JSON nor plainly a form has no names.
        let kind = if body.contains(char::is_whitespace) { "" } else { "urlencoded" };
        request.fields = worth_keeping(&field_names(kind, body));
        self.chosen().map(|space| space.record_request(request))
    }

    /// The same for the answer to that request.
    #[doc(hidden)]
    pub fn record_answer(&self, id: String, status: u16) -> Result<()> {
        self.chosen().map(|space| space.update_request(&RequestId(id), |it| _ = it.status.get_or_insert(status)))
    }

    /// The same for a file that it fetched and wrote.
    #[doc(hidden)]
    pub fn record_download(&self, path: &std::path::Path, url: &str) -> Result<()> {
        self.chosen().map(|space| space.record_file(path, false, url))
    }

    /// Puts the step in the trail of the first space that it touches.
    pub(crate) fn step_into(&self, space: &Arc<Space>) {
        self.draft(|draft| {
            if draft.space.is_none() {
                // Where the person has gone is theirs.
                let tab = space.current_tab_of(self.run_id).filter(|_| space.ownership() == crate::Ownership::Agent);
                draft.step.tab = tab.as_ref().map(|tab| tab.id.0.clone());
                draft.step.url = tab.map(|tab| clip(&tab.url(), MAX_URL_CHARS));
                draft.step.number = space.trail.push(draft.step.clone());
                draft.sensitive_edits = space.secrets.sensitive_edits();
                draft.space = Some(space.clone());
                space.trail_changed();
            }
        });
    }

    /// The step is for this tab, whichever was current when it began.
    pub(crate) fn step_into_tab(&self, tab: &crate::tab::Tab) {
        self.draft(|draft| {
            if draft.step.tab.as_ref() != Some(&tab.id.0) {
                (draft.step.tab, draft.step.url) = (Some(tab.id.0.clone()), Some(clip(&tab.url(), MAX_URL_CHARS)));
            }
        });
    }

    /// The number of the step that this clone works for.
    pub(crate) fn step_number(&self) -> Option<u64> {
        self.draft.as_ref().map(|draft| draft.lock().step.number)
    }

    pub(crate) fn draft(&self, change: impl FnOnce(&mut Draft)) {
        if let Some(draft) = &self.draft {
            change(&mut draft.lock());
        }
    }
}

impl Recording {
    /// The agent whose doings this step describes.
    pub fn agent(&self) -> Agent {
        self.agent.clone()
    }

    /// Ends the step, with the code and message of its failure if it had one.
    pub fn end(mut self, failure: Option<(&str, &str)>) {
        let mut failure = failure;
        self.agent.draft(|draft| failure = failure.or(draft.was_skipped.then_some(SKIPPED)));
        self.outcome = failure.map_or(Outcome::Done, |(code, message)| Outcome::Failed {
            code: code.to_owned(),
            message: message.to_owned(),
        });
        // A call that was refused for its arguments has touched no space.
        if let (Some(_), Ok(space)) = (failure, self.agent.chosen()) {
            self.agent.step_into(&space);
        }
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.agent.draft(|draft| {
            let Some(space) = &draft.space else { return };
            let mut step = std::mem::take(&mut draft.step);
            (step.took_ms, step.outcome) = (self.began.elapsed().as_millis() as u64, std::mem::take(&mut self.outcome));
            let typed = std::mem::take(&mut draft.typed);
            let is_harmless = typed.is_harmless(space.secrets.sensitive_edits() > draft.sensitive_edits);
            if let Outcome::Failed { message, .. } = &mut step.outcome {
                let masked = space.secrets.mask(std::mem::take(message));
                *message = clip(&if is_harmless { masked } else { typed.mask(masked) }, MAX_MESSAGE_CHARS);
            }
            if is_harmless {
                typed.restore(&mut step.args);
            } else {
                typed.restore_ordinary_parts(&mut step.args, |part| space.secrets.is_in(part));
            }
            space.trail.replace(step);
            space.trail_changed();
        });
    }
}
