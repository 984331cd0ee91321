//! The person's mouse, keys and answers, passed to a space that they hold. None of it is recorded.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_cdp::protocol::*;
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio::time::Instant;

use crate::space::Space;
use crate::tab::{Tab, TabOwner};
use crate::{Driver, Error, Ownership, PageOptions, Result, SpaceKey};

/// A busy page does not hold up the person's next input for longer.
const INPUT_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum PersonInput {
    /// The parameters of `Input.dispatchMouseEvent`.
    Mouse {
        event: Map<String, Value>,
    },
    /// The parameters of `Input.dispatchKeyEvent`.
    Key {
        event: Map<String, Value>,
    },
    /// Pasted or composed text.
    Text {
        text: String,
    },
    Dialog {
        accept: bool,
        text: Option<String>,
    },
    /// The answer to a file chooser. No files cancels it.
    Files {
        files: Vec<ChosenFile>,
    },
    Tab {
        id: String,
    },
    Open {
        url: String,
    },
    Back,
    Reload,
    /// Loads the tabs of a space whose browser has ended.
    Wake,
}

#[derive(Deserialize)]
pub struct ChosenFile {
    pub name: String,
    pub base64: String,
}

impl Driver {
    /// Refused while the agent holds the space: there is one driver at a time.
    pub async fn person_input(&self, key: &SpaceKey, input: PersonInput) -> Result<()> {
        let space = self.find(key)?;
        if space.ownership() == Ownership::Agent {
            return Err(Error::Refused("The agent holds this space. Take over first.".into()));
        }
        self.agent().page(PageOptions::default()).reopen_tabs(&space).await?;
        let tab =
            || space.current_tab().ok_or_else(|| Error::Refused("This space has no page. Enter an address.".into()));
        match input {
            PersonInput::Mouse { event } => dispatch(&*tab()?, DispatchMouseEvent::METHOD, event).await,
            PersonInput::Key { event } => dispatch(&*tab()?, DispatchKeyEvent::METHOD, event).await,
            PersonInput::Text { text } => tab()?.send(&InsertText { text }).forget(),
            PersonInput::Dialog { accept, text } => {
                _ = tab()?.send(&HandleDialog { accept, prompt_text: text }).await?
            }
            PersonInput::Files { files } => self.give_files(&space, &*tab()?, files).await?,
            PersonInput::Tab { id } => {
                let tab = space.tabs().into_iter().find(|tab| tab.id.0 == id);
                space.make_current_for_person(&*tab.ok_or(Error::TabClosed)?);
            }
            PersonInput::Open { url } => self.open_address(&space, &url).await?,
            PersonInput::Back => {
                let tab = tab()?;
                let history = tab.send(&GetNavigationHistory {}).await?;
                if let Some(entry) =
                    usize::try_from(history.current_index - 1).ok().and_then(|at| history.entries.get(at))
                {
                    tab.send(&NavigateToHistoryEntry { entry_id: entry.id }).forget();
                }
            }
            PersonInput::Reload => tab()?.send(&Reload {}).forget(),
            PersonInput::Wake => {}
        }
        Ok(())
    }

    async fn open_address(&self, space: &Arc<Space>, address: &str) -> Result<()> {
        let url = crate::page::urls::resolve(&with_scheme(address.trim()), "")?.into();
        let _opening = space.opening.lock().await;
        let tab = match space.current_tab() {
            Some(tab) => tab,
            None => space.open_tab(&self.router(space).await?).await?,
        };
        tab.send(&Navigate { url, ..Navigate::default() }).forget();
        Ok(())
    }

    /// The page reads a file only when it sends it, so the copies stay until the space closes.
    async fn give_files(&self, space: &Space, tab: &Tab, chosen: Vec<ChosenFile>) -> Result<()> {
        let chooser = tab.update(|state| state.effects.file_chooser.take());
        space.changed();
        let Some(chooser) = chooser.filter(|_| !chosen.is_empty()) else { return Ok(()) };
        let session = tab.state().frames.get(&chooser.frame_id).map(|frame| frame.session.clone());
        let (Some(session), Some(backend_node_id)) = (session, chooser.backend_node_id) else {
            return Err(Error::Refused("This page's file picker works only in a real window.".into()));
        };
        let uploads = self.0.home.dir(space.uploads())?;
        let copy = |file: ChosenFile| -> std::io::Result<String> {
            let name = Path::new(&file.name).file_name().unwrap_or("file".as_ref());
            let path = tempfile::tempdir_in(&uploads)?.keep().join(name);
            std::fs::write(&path, BASE64_STANDARD.decode(&file.base64).map_err(std::io::Error::other)?)?;
            Ok(path.to_string_lossy().into_owned())
        };
        let files =
            chosen.into_iter().map(copy).collect::<Result<_, _>>().map_err(|error| Error::storage(&uploads, error))?;
        tab.browser.cdp.call(Some(&session), &SetFileInputFiles { files, backend_node_id }).await?;
        Ok(())
    }
}

/// Waits for the page, so that what it says of the input has arrived before the space can be given back.
async fn dispatch(tab: &Tab, method: &str, event: Map<String, Value>) {
    let kind = event.get("type").and_then(Value::as_str).unwrap_or_default();
    if matches!(kind, "mousePressed" | "keyDown") {
        // The system's own picker would open where this person is not.
        tab.intercept_file_choosers(true);
    }
    let sent = tab.send_input::<Done>(method, &event);
    if !matches!(kind, "mouseMoved" | "mouseWheel") {
        let _ = sent.until(Instant::now() + INPUT_TIMEOUT).await;
    }
}

/// As an address bar would have it.
pub(crate) fn with_scheme(address: &str) -> String {
    let is_local = ["localhost", "127.0.0.1", "[::1]"]
        .iter()
        .any(|host| address.strip_prefix(host).is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '/'])));
    match address.contains("://") {
        true => address.to_owned(),
        false => format!("{}://{address}", if is_local { "http" } else { "https" }),
    }
}
