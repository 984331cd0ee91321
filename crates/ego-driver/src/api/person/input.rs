//! The person's mouse, keys and answers, passed to a space that they hold. None of it is recorded.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use ego_cdp::protocol::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokio::time::Instant;

use super::condition::{PageCondition, open_prompt};
use super::keys::KeyPress;
use crate::page::actions::handle_dialog;
use crate::page::{ACTION_TIMEOUT, Op, person};
use crate::space::Space;
use crate::tab::{Tab, TabOwner};
use crate::{Driver, DropdownOption, Error, Ownership, PageOptions, PickerField, Result, SpaceKey};

/// A busy page does not hold up the person's next input for longer.
const INPUT_TIMEOUT: Duration = Duration::from_millis(500);
/// How long a page gets to say what an input has opened.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);
/// A page may copy for as long as the browser counts a press as its cause.
const COPY_TIMEOUT: Duration = Duration::from_secs(5);
const SIGN_IN_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
pub enum PersonInput {
    /// The parameters of `Input.dispatchMouseEvent`.
    Mouse {
        event: Map<String, Value>,
    },
    /// The parameters of `Input.dispatchKeyEvent`.
    Key {
        event: Map<String, Value>,
    },
    /// A key as a web page sees it.
    Press(KeyPress),
    /// Pasted or composed text.
    Text {
        text: String,
    },
    /// Asks for the selected text.
    Copy {
        cut: bool,
    },
    /// Chooses from the last [`PersonReply::Dropdown`].
    Choose {
        index: usize,
    },
    /// Answers the last [`PersonReply::Picker`], with a value as that kind of `<input>` has it.
    Pick {
        value: String,
    },
    /// Answers an HTTP sign-in, if it is still this origin that asks.
    SignIn {
        origin: String,
        username: String,
        password: String,
    },
    /// Declines an HTTP sign-in, or another of the browser's own prompts.
    Decline,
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
    NewTab,
    CloseTab {
        id: String,
    },
    Back,
    Forward,
    /// For a page that answered a form, it does nothing but reply [`PersonReply::WouldResend`].
    Reload,
    /// Reloads a page even if that sends its form again.
    Resend,
    StopLoading,
    /// Ends a script that never returns.
    StopScript,
    /// Loads the tabs of a space whose browser has ended.
    Wake,
}

impl PersonInput {
    /// Whether it presses a key or a mouse button, after which a page may copy.
    pub fn is_press(&self) -> bool {
        match self {
            Self::Mouse { event } => event.get("type").is_some_and(|kind| kind != "mouseMoved" && kind != "mouseWheel"),
            Self::Press(_) => true,
            _ => false,
        }
    }
}

/// What the person must be shown after an input.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
pub enum PersonReply {
    /// `None` if nothing was selected.
    Copied {
        text: Option<String>,
    },
    /// The list of a native dropdown, which is not in the picture.
    Dropdown {
        options: Vec<DropdownOption>,
    },
    /// A field whose date, time or colour picker is not in the picture.
    Picker {
        field: PickerField,
    },
    /// The page has copied this, as for its own Copy button.
    CopiedByPage {
        text: String,
    },
    WouldResend,
    /// The sign-in was for a request of the page, which has ended. The person must do again what made it.
    RepeatAction,
}

#[derive(Deserialize)]
pub struct ChosenFile {
    pub name: String,
    pub base64: String,
}

impl Driver {
    /// Refused while the agent holds the space: there is one driver at a time.
    pub async fn person_input(&self, key: &SpaceKey, input: PersonInput) -> Result<Option<PersonReply>> {
        let space = self.find(key)?;
        if space.ownership() == Ownership::Agent {
            return Err(Error::Refused("The agent holds this space. Take over first.".into()));
        }
        self.agent().page(PageOptions::default()).reopen_tabs(&space).await?;
        let find_tab = |id: String| space.tabs().into_iter().find(|tab| tab.id.0 == id).ok_or(Error::TabClosed);
        match input {
            PersonInput::Wake => {}
            PersonInput::Open { url } => self.open_address(&space, &url).await?,
            PersonInput::Tab { id } => space.make_current_for_person(&*find_tab(id)?),
            PersonInput::NewTab => {
                let _opening = space.opening.lock().await;
                space.make_current_for_person(&*space.open_tab(&self.router(&space).await?).await?);
            }
            PersonInput::CloseTab { id } => close_tab(&space, &*find_tab(id)?).await,
            input => {
                let no_page = || Error::Refused("This space has no page. Enter an address.".into());
                return self.input_to_page(&space, space.current_tab().ok_or_else(no_page)?, input).await;
            }
        }
        Ok(None)
    }

    /// Whether input would go to this tab. Keys that were meant for one that has closed must reach no other.
    pub fn is_current_tab(&self, key: &SpaceKey, id: &str) -> bool {
        self.find(key).ok().and_then(|space| space.current_tab()).is_some_and(|tab| tab.id.0 == id)
    }

    /// Call it before a press is passed on. It gives what the page then copies, if it does so within a few seconds.
    pub fn copy_by_page(&self, key: &SpaceKey) -> impl Future<Output = Option<PersonReply>> + Send + use<> {
        let (tab, asked) = (self.find(key).ok().and_then(|space| space.current_tab()), Instant::now());
        async move {
            let tab = tab?;
            let copy = tab.until(|state| state.copied_for_person.clone().filter(|(at, _)| *at >= asked));
            let (_, text) = tokio::time::timeout(COPY_TIMEOUT, copy).await.ok()?.ok()?;
            Some(PersonReply::CopiedByPage { text })
        }
    }

    /// An operation for the person, which goes into no trail.
    pub(super) fn person_op(&self, space: &Arc<Space>, tab: &Arc<Tab>, timeout: Duration) -> Op {
        self.agent().page(PageOptions::default()).op(space.clone(), tab.clone(), timeout).without_grace()
    }

    pub(super) async fn input_to_page(
        &self,
        space: &Arc<Space>,
        tab: Arc<Tab>,
        input: PersonInput,
    ) -> Result<Option<PersonReply>> {
        let op = |timeout| self.person_op(space, &tab, timeout);
        let dropdown = async |by_pointer| {
            person::take_dropdown(&op(ANSWER_TIMEOUT), by_pointer)
                .await
                .map(|options| PersonReply::Dropdown { options })
        };
        let picker = async || person::take_picker(&op(ANSWER_TIMEOUT)).await.map(|field| PersonReply::Picker { field });
        match input {
            PersonInput::Mouse { event } => {
                let is = |name: &str, value: &str| event.get(name).is_some_and(|found| found == value);
                let (is_left, is_press, is_release) =
                    (is("button", "left"), is("type", "mousePressed"), is("type", "mouseReleased"));
                dispatch(&tab, DispatchMouseEvent::METHOD, event).await;
                if is_left && is_press {
                    return Ok(dropdown(true).await);
                } else if is_left && is_release {
                    return Ok(picker().await);
                }
            }
            PersonInput::Press(press) => {
                dispatch(&tab, DispatchKeyEvent::METHOD, press.to_event()).await;
                if press.may_open_popup() {
                    let list = if press.is_down() { dropdown(false).await } else { None };
                    return Ok(if list.is_some() { list } else { picker().await });
                }
            }
            PersonInput::Key { event } => dispatch(&tab, DispatchKeyEvent::METHOD, event).await,
            PersonInput::Text { text } => {
                _ = tab.send(&InsertText { text }).until(Instant::now() + INPUT_TIMEOUT).await
            }
            PersonInput::Copy { cut } => {
                return Ok(Some(PersonReply::Copied { text: person::copy(&op(ACTION_TIMEOUT), cut).await }));
            }
            PersonInput::Choose { index } if !person::choose(&op(ACTION_TIMEOUT), index).await => {
                return Err(Error::Refused("The list changed, so nothing was chosen. Open it again.".into()));
            }
            PersonInput::Pick { value } if !person::pick(&op(ACTION_TIMEOUT), &value).await => {
                return Err(Error::Refused("The field changed, so nothing was entered. Open it again.".into()));
            }
            PersonInput::SignIn { origin, username, password } => {
                if !matches!(open_prompt(&tab), Some(PageCondition::SignIn { origin: asking, .. }) if asking == origin)
                {
                    return Err(Error::NoDialog);
                }
                let receipt = handle_dialog::sign_in(&op(SIGN_IN_TIMEOUT), &username, &password).await?;
                return Ok(receipt.url.is_none().then_some(PersonReply::RepeatAction));
            }
            PersonInput::Decline => _ = handle_dialog::run(&op(INPUT_TIMEOUT), false, None).await?,
            PersonInput::Dialog { accept, text } => _ = tab.send(&HandleDialog { accept, prompt_text: text }).await?,
            PersonInput::Files { files } => self.give_files(space, &tab, files).await?,
            PersonInput::Back => go_through_history(&tab, -1).await?,
            PersonInput::Forward => go_through_history(&tab, 1).await?,
            PersonInput::Reload if tab.state().top_was_posted => return Ok(Some(PersonReply::WouldResend)),
            PersonInput::Reload | PersonInput::Resend => tab.send(&Reload {}).forget(),
            PersonInput::StopLoading => tab.send(&StopLoading {}).forget(),
            PersonInput::StopScript => tab.send(&TerminateExecution {}).forget(),
            _ => {}
        }
        Ok(None)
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

async fn go_through_history(tab: &Tab, steps: i64) -> Result<()> {
    let history = tab.send(&GetNavigationHistory {}).await?;
    if let Some(entry) = usize::try_from(history.current_index + steps).ok().and_then(|at| history.entries.get(at)) {
        tab.send(&NavigateToHistoryEntry { entry_id: entry.id }).forget();
    }
    Ok(())
}

/// A page with unsaved changes may ask first. The person is then turned to it, to see its question.
async fn close_tab(space: &Space, tab: &Tab) {
    if tab.state().crashed || tab.dialog().is_some() {
        return tab.close().await;
    }
    tab.send(&ClosePage {}).forget();
    let _ = tab.comes_true(Instant::now() + ANSWER_TIMEOUT, |_| false).await;
    if tab.dialog().is_some() {
        space.make_current_for_person(tab);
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
