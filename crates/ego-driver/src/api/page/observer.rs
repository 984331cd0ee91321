//! Passes what an operation does to the agent's notes, the space's secrets and the trail.

use std::sync::Arc;
use std::time::Instant;

use ego_snapshot::RefEntry;

use crate::page::Observer;
use crate::page::writes::CallKind;
use crate::space::Space;
use crate::space::trail::MAX_MESSAGE_CHARS;
use crate::tab::Tab;
use crate::text::{clip, escape_page_text};
use crate::{Agent, Point};

pub(super) struct CallObserver {
    agent: Agent,
    space: Arc<Space>,
    began: Instant,
}

impl CallObserver {
    pub fn new(agent: Agent, space: Arc<Space>) -> Self {
        Self { agent, space, began: Instant::now() }
    }
}

impl Observer for CallObserver {
    fn note(&self, line: String) {
        self.agent.note(self.space.secrets.mask(line));
    }

    fn debug(&self, line: std::fmt::Arguments) {
        if self.agent.debug {
            self.note(escape_page_text(&format!("debug: {:.1?} {line}", self.began.elapsed())));
        }
    }

    fn on_typing(&self, text: &str, sensitive: bool) {
        if sensitive {
            self.space.secrets.remember(text);
            self.space.save_fingerprints();
        }
        self.agent.draft(|draft| draft.typed.went_to_field(text, sensitive));
    }

    fn on_key(&self, sensitive: bool) {
        self.agent.draft(|draft| draft.typed.went_to_field("", sensitive));
    }

    fn on_ref_used(&self, number: u64, entry: &RefEntry) {
        self.agent.draft(|draft| {
            draft.step.locs.extend(entry.loc.as_ref().map(|loc| (number, format!("loc={loc}"))));
            draft.step.names.insert(number, (entry.role.clone(), clip(&entry.name, MAX_MESSAGE_CHARS)));
        });
    }

    fn on_target(&self, label: &str) {
        self.agent.draft(|draft| draft.step.target = Some(label.to_owned()));
    }

    fn on_cause(&self, tab: &Arc<Tab>, kind: CallKind) {
        self.space.begin_cause(Some(tab), kind, self.agent.run_id, self.agent.step_number());
    }

    fn on_pointer(&self, point: Point) {
        self.agent.draft(|draft| draft.step.point = Some(point));
    }
}
