//! Says what the page has in place of an element that is not there.

use std::time::Duration;

use ego_snapshot::Need;

use super::Target;
use crate::page::Op;
use crate::page::capture::with_capture;
use crate::text::clip;
use crate::{Error, Obstacle, Result};

const NOTE_TIMEOUT: Duration = Duration::from_secs(1);
const NOTED_LINES: usize = 4;

/// The page's address, then the controls that are most like `wanted`. Their refs work, and earlier ones stay.
pub(crate) async fn list(op: &Op, wanted: &str, need: Need) -> Result<Vec<String>> {
    let (tab, wanted) = (op.tab().clone(), wanted.to_owned());
    with_capture(op, move |page| {
        let mut refs = tab.refs.lock();
        if refs.never_rendered() {
            page.number_controls(&mut refs);
        }
        let mut lines = page.nearest(&wanted, need, &mut refs);
        lines[0].insert_str(0, "Nearest on ");
        lines
    })
    .await
}

/// Adds that list to an error about a target or what covers it, and leaves any other error as it is.
pub(crate) async fn add_to(op: &Op, mut error: Error, wants_field: bool) -> Error {
    let usual = if wants_field { Need::Field } else { Need::Control };
    let (wanted, need) = match &error {
        Error::Blocked { obstacle: Obstacle::Covered(cover), .. } => (cover.clone(), Need::Cover),
        Error::NotFound { target: words, .. }
        | Error::Unsuitable { element: words, .. }
        | Error::Blocked {
            element: words, obstacle: Obstacle::Hidden | Obstacle::Disabled | Obstacle::ReadOnly, ..
        } => (words.clone(), usual),
        Error::UnknownRef { number, .. } => {
            (op.tab().refs.lock().get(*number).map(|entry| entry.name.clone()).unwrap_or_default(), usual)
        }
        _ => return error,
    };
    let lines = list(op, &wanted, need).await.unwrap_or_default();
    error.nearest_mut().into_iter().for_each(|nearest| nearest.clone_from(&lines));
    error
}

/// Gives the start of that list as a note, for a wait that did not find its target.
pub(crate) async fn note(op: &Op, target: &Target) {
    let op = op.with_new_timeout(NOTE_TIMEOUT).without_grace();
    if let Ok(mut lines) = list(&op, &target.text, Need::Control).await {
        lines.truncate(NOTED_LINES);
        op.observer().note(format!("{} did not appear. {}", clip(&target.text, 200), lines.join("\n")));
    }
}
