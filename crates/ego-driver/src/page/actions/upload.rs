//! Gives files to a file input, or to whatever opens a file chooser.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_cdp::protocol::{FrameId, SetFileInputFiles};

use tokio::time::Instant;

use super::receipt::Receipt;
use super::{click, input, lifecycle};
use crate::page::injected::functions::choices::{BeginUpload, FileContent, FindFileInput, GiveFiles, ReadUpload};
use crate::page::injected::functions::document::TwoFrames;
use crate::page::injected::functions::{Function, OnElement};
use crate::page::injected::messages::{Invocation, Receiver};
use crate::page::injected::{Element, World};
use crate::page::locate::nodes::node_of;
use crate::page::locate::{Pick, Target, locate};
use crate::page::{Op, settle};
use crate::tab::state::ActionKind;
use crate::text::escape_page_text;
use crate::{Error, Result};

/// Chromium closes the connection on a message over 100 MB, and base64 adds a third.
const MAX_REMOTE_BYTES: u64 = 64 << 20;
const PERSONS_PICKER: &str = "opens a picker of the File System Access API, which only a person can answer.";

/// A page's request for files.
#[derive(Clone, Copy, Debug)]
pub struct FileChooser {
    /// Tells it from a later request.
    pub id: i64,
    pub is_multiple: bool,
}

/// Files that exist and may be uploaded.
struct Files {
    paths: Vec<PathBuf>,
    /// For a browser that cannot read them.
    contents: Option<Vec<FileContent>>,
}

impl Files {
    async fn check(op: &Op, paths: &[PathBuf]) -> Result<Self> {
        let paths = paths.iter().map(|path| check_file(op, path)).collect::<Result<Vec<_>>>()?;
        if paths.is_empty() {
            return Err(Error::InvalidArgument("An upload needs at least one file.".into()));
        }
        let can_open = paths.iter().all(|path| op.tab().browser.can_open(path));
        let contents = if can_open { None } else { Some(read_files(&paths).await?) };
        Ok(Self { paths, contents })
    }

    /// Gives them to a file input, which `label` names.
    async fn give(self, op: &Op, label: &str, frame: &FrameId, backend_node_id: i64) -> Result<Receipt> {
        let world = World::of(op, frame).await?;
        call_on_input(op, &world, backend_node_id, &BeginUpload {}).await?;
        input::begin(op);
        if let Some(files) = self.contents {
            input::follow_up(op, call_on_input(op, &world, backend_node_id, &GiveFiles { files })).await?;
        } else {
            let files = self.paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
            input::follow_up(op, op.call_in(world.session(), &SetFileInputFiles { files, backend_node_id })).await?;
        }
        input::follow_up(op, await_transfer(op, &world)).await?;
        let names: Vec<String> =
            self.paths.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy().into())).collect();
        let receipt = Receipt::on(label).with_value(&names.join(", "), false);
        input::follow_up(op, confirm(op, &world, label, names)).await.map(|_| receipt)
    }
}

/// A drop zone has no input, and many pages empty theirs. Then only what the page shows or sends tells that it took them.
async fn confirm(op: &Op, world: &World, label: &str, names: Vec<String>) -> Result<()> {
    let outcome = world.call(op, &ReadUpload { names }).await?;
    let has_sent = {
        let state = op.tab().state();
        let mut begun = state.requests.iter().filter(|request| Some(request.started) >= state.last_action_began);
        begun.any(|request| request.is_write() && request.summary.status.is_none_or(|status| status < 400))
    };
    let is_missing = !outcome.missing.is_empty() && !has_sent;
    let refused = |outcome: String| Err(Error::NotApplied { element: label.into(), outcome });
    let line = match outcome.complaint {
        Some(words) if is_missing => return refused(format!("was given the files, and the page says {words:?}.")),
        Some(words) => format!("After the upload, the page says {words:?}."),
        None if is_missing && outcome.is_ignored => return refused("got the drop, and the page ignored it.".into()),
        None if is_missing => {
            format!(
                "The page has neither shown nor sent {}. Check that it took the upload.",
                outcome.missing.join(", ")
            )
        }
        None => return Ok(()),
    };
    op.observer().note(escape_page_text(&line));
    Ok(())
}

/// Many pages send a file as soon as it is chosen, and a form that is sent before that has ended lacks the file.
async fn await_transfer(op: &Op, world: &World) -> Result<()> {
    world.call(op, &TwoFrames {}).await?;
    if settle::await_answers(op).await? {
        world.call(op, &TwoFrames {}).await?;
    }
    Ok(())
}

/// Waits for a request that comes at `since` or later.
pub(crate) async fn next_chooser(op: &Op, since: Instant) -> Result<FileChooser> {
    let (_, opened) = op.tab().until(|state| state.open_chooser.clone().filter(|(at, _)| *at >= since)).await?;
    let id = opened.backend_node_id.ok_or_else(|| Error::Refused(format!("The page {PERSONS_PICKER}")))?;
    Ok(FileChooser { id, is_multiple: opened.mode != "selectSingle" })
}

/// Answers the page's latest request, which must be the one with that id if one is given.
pub(crate) async fn answer_chooser(op: &Op, id: Option<i64>, paths: &[PathBuf]) -> Result<Receipt> {
    let files = Files::check(op, paths).await?;
    let action = async {
        let (tab, label) = (op.tab(), "The file chooser");
        tab.comes_true(op.deadline(), |state| id.is_some() || state.open_chooser.is_some()).await?;
        let open = tab.state().open_chooser.clone().map(|(_, chooser)| chooser);
        let (node, chooser) = open
            .and_then(|chooser| Some((chooser.backend_node_id?, chooser)))
            .filter(|(node, _)| id.is_none_or(|id| id == *node))
            .ok_or_else(|| Error::unsuitable(label, "is not open: it was answered, or the page has moved on."))?;
        if paths.len() > 1 && chooser.mode == "selectSingle" {
            return Err(Error::unsuitable(label, format!("takes one file, not {}.", paths.len())));
        }
        tab.update(|state| state.open_chooser = None);
        files.give(op, label, &chooser.frame_id, node).await
    };
    lifecycle::perform(op, ActionKind::Pointer, action).await
}

/// A missing file is an error before the page is touched.
pub(crate) async fn run(op: &Op, target: &Target, paths: &[PathBuf]) -> Result<Receipt> {
    let files = Files::check(op, paths).await?;
    let action = async {
        let find = &FindFileInput { count: paths.len(), folder: paths.iter().any(|path| path.is_dir()) };
        let (element, file_input) = op.retry(|| locate(op, target, Pick::Only, find)).await?;
        let (frame, backend_node_id) = match file_input {
            Some(handle) => (element.world.frame.clone(), node_of(op, &element.relative(handle)).await?.node),
            None => open_chooser(op, &element, paths.len()).await?,
        };
        files.give(op, &element.label, &frame, backend_node_id).await
    };
    lifecycle::perform(op, ActionKind::Pointer, action).await
}

/// Gives the absolute path of a file that exists and may be uploaded.
fn check_file(op: &Op, path: &Path) -> Result<PathBuf> {
    let found = path.metadata().and_then(|_| std::path::absolute(path));
    let path = found.map_err(|error| Error::InvalidArgument(format!("Cannot upload {}: {error}", path.display())))?;
    op.tab().allowed_folders().map_or(Ok(()), |allowed| allowed.check_upload(&path))?;
    Ok(path)
}

/// Clicks the element, and gives the file input behind the chooser that opens.
async fn open_chooser(op: &Op, element: &Element, count: usize) -> Result<(FrameId, i64)> {
    click::once(op, element).await?;
    op.tab().comes_true(op.deadline(), |state| state.effects.file_chooser.is_some()).await?;
    let chooser = op.tab().state().effects.file_chooser.clone().ok_or_else(|| {
        element.not_applied(
            "was clicked, and no file chooser opened. Target the file input, or the button that opens one.",
        )
    })?;
    if count > 1 && chooser.mode == "selectSingle" {
        return Err(element.not_applied(format!("takes one file, not {count}.")));
    }
    let node = chooser.backend_node_id.ok_or_else(|| element.not_applied(PERSONS_PICKER))?;
    Ok((chooser.frame_id, node))
}

/// Reads the files for a browser whose disk may not be ours.
async fn read_files(paths: &[PathBuf]) -> Result<Vec<FileContent>> {
    let (mut files, mut total) = (Vec::new(), 0);
    for path in paths {
        let about = path.metadata().map_err(|error| Error::storage(path, error))?;
        total += about.len();
        if !about.is_file() || total > MAX_REMOTE_BYTES {
            return Err(Error::Limit(format!(
                "Cannot upload {}: this browser is remote or confined, so it takes only files, and {} MB in one call.",
                path.display(),
                MAX_REMOTE_BYTES >> 20
            )));
        }
        files.push(FileContent {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            mime_type: mime_guess::from_path(path).first_raw().unwrap_or_default().to_owned(),
            base64: BASE64_STANDARD.encode(tokio::fs::read(path).await.map_err(|error| Error::storage(path, error))?),
        });
    }
    Ok(files)
}

async fn call_on_input<F: Function<On = OnElement>>(
    op: &Op,
    world: &World,
    backend_node_id: i64,
    function: &F,
) -> Result<F::Reply> {
    // A chooser's input is often in no document.
    let receiver = Receiver::Node { row: None, may_be_detached: true };
    let answer = world.request_on_node(op, &Invocation::of(function), receiver, backend_node_id).await?;
    answer.into_reply("The file input")
}
