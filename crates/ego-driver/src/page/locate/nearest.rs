//! Says what the page has in place of an element that is not there.

use std::time::Duration;

use ego_snapshot::Options;

use super::Target;
use crate::page::Op;
use crate::page::capture::with_capture;
use crate::text::clip;
use crate::{Error, Result};

const NOTE_TIMEOUT: Duration = Duration::from_secs(1);
const NOTED_LINES: usize = 4;

/// The page's address, then the controls that are most like `wanted`. Their refs work, and earlier ones stay.
pub(crate) async fn list(op: &Op, wanted: &str, wants_field: bool) -> Result<Vec<String>> {
    let (tab, wanted) = (op.tab().clone(), wanted.to_owned());
    with_capture(op, move |page| {
        let mut refs = tab.refs.lock();
        if refs.never_rendered() {
            page.render(&Options::default(), &mut refs);
        }
        let mut lines = page.nearest(&wanted, wants_field, &mut refs);
        lines[0].insert_str(0, "Nearest on ");
        lines
    })
    .await
}

/// Adds that list to `NotFound`, and leaves any other error as it is.
pub(crate) async fn add_to(op: &Op, error: Error, wants_field: bool) -> Error {
    let Error::NotFound { target, .. } = error else { return error };
    let nearest = list(op, &target, wants_field).await.unwrap_or_default();
    Error::NotFound { target, nearest }
}

/// Gives the start of that list as a note, for a wait that did not find its target.
pub(crate) async fn note(op: &Op, target: &Target) {
    let op = op.with_new_timeout(NOTE_TIMEOUT).without_grace();
    if let Ok(mut lines) = list(&op, &target.text, false).await {
        lines.truncate(NOTED_LINES);
        op.observer().note(format!("{} did not appear. {}", clip(&target.text, 200), lines.join("\n")));
    }
}
