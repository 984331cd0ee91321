//! Adds what the page has instead to the error for an element that is not there.

use std::time::Duration;

use ego_snapshot::Options;

use crate::op::Op;
use crate::text::clip;
use crate::{Error, Page, Result, Target};

const LOOK_LIMIT: Duration = Duration::from_secs(1);
const NOTED_LINES: usize = 4;

impl Page {
    /// The lines that an action's error would give for a target with these words.
    pub async fn nearest(&self, words: &str) -> Result<Vec<String>> {
        self.run(crate::page::ACTION_TIMEOUT, |op| async move {
            match op.with_nearest(Error::not_found(words), false).await {
                Error::NotFound { nearest, .. } => Ok(nearest),
                other => Err(other),
            }
        })
        .await
    }
}

impl Op {
    /// Says what the page has in place of what a wait did not find.
    pub async fn note_nearest(&self, target: &Target) {
        let op = Self { grace: Duration::ZERO, ..self.given(LOOK_LIMIT) };
        if let Error::NotFound { nearest, .. } = op.with_nearest(Error::not_found(&target.text), false).await
            && let Some(lines) = nearest.chunks(NOTED_LINES).next()
        {
            self.agent.note(format!(
                "{} did not appear. {}",
                self.space.secrets.mask(clip(&target.text, 200)),
                lines.join("\n")
            ));
        }
    }

    /// Adds the page's address and its most similar controls to `NotFound`. Their refs work, and earlier ones stay.
    pub async fn with_nearest(&self, error: Error, wants_field: bool) -> Error {
        let Error::NotFound { target, .. } = &error else { return error };
        let (tab, wanted) = (self.tab.clone(), target.clone());
        let listing = self.digest(move |page| {
            let mut refs = tab.refs.lock();
            if refs.never_rendered() {
                page.render(&Options::default(), &mut refs);
            }
            let mut lines = page.nearest(&wanted, wants_field, &mut refs);
            lines[0].insert_str(0, "Nearest on ");
            lines
        });
        match listing.await {
            Ok(lines) => Error::NotFound {
                target: target.clone(),
                nearest: lines.into_iter().map(|line| self.space.secrets.mask(line)).collect(),
            },
            Err(_) => error,
        }
    }
}
