//! The front tab of a space's window: who holds the space, a live picture, and the person's buttons.

use std::pin::pin;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};
use std::time::Duration;

use ego_cdp::protocol::Evaluate;
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::write_prompt::WRITE_PROMPT_SCRIPT;
use crate::api::driver::Shared;
use crate::space::Space;
use crate::space::window::{STATUS_URL, SpaceWindow};
use crate::tab::TabOwner;
use crate::{Driver, Ownership, Pace, PersonInput, Result, SpaceKey, View, WriteAnswer};

const PAGE: &str = include_str!("../../../js/status-tab/index.html");
const SCRIPT: &str = include_str!("../../../js/status-tab/main.js");
const QUIT_TIMEOUT: Duration = Duration::from_millis(500);
const FOR_EVER: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum StatusTabCommand {
    Take,
    Give,
    Close,
    /// Turn to the agent's tab.
    Show,
    /// Keys that were typed over the picture are meant for the page.
    Input(PersonInput),
    Answer {
        id: u64,
        answer: WriteAnswer,
    },
    /// The picture of a held write.
    Picture {
        key: u64,
    },
    Visible,
    Hidden,
}

/// Serves the status tab as long as it exists.
pub(crate) async fn run(driver: Weak<Shared>, space: Arc<Space>, window: Arc<SpaceWindow>) {
    let Some(driver) = driver.upgrade().map(Driver) else { return };
    // A reload empties the page, so it is written again.
    while write_page(&window).await {
        if let Err(error) = serve(&driver, &space, &window).await {
            tracing::debug!(%error, "a window's status tab ended");
        }
    }
    let was_in_use = space.window.lock().take_if(|own| Arc::ptr_eq(own, &window)).is_some();
    window.close().await;
    // A browser that is quitting closes its windows first.
    let closed_by_hand = was_in_use && tokio::time::timeout(QUIT_TIMEOUT, window.browser.cdp.closed()).await.is_err();
    if closed_by_hand && !space.is_closed() {
        let _ = follow_closing(&driver, &space, &window).await;
    }
}

/// Closing the whole window closes the space. While its pages are left, they are in front, so the person holds them.
async fn follow_closing(driver: &Driver, space: &Space, window: &SpaceWindow) -> Result<()> {
    let (key, mut changes) = (SpaceKey::Id(space.id), driver.changes());
    if space.ownership() == Ownership::Agent && !space.is_left_for_person() && !space.tabs().is_empty() {
        driver.take_space(&key)?;
    }
    let is_gone = || space.tabs().is_empty() && space.next_unloaded_tab().is_none();
    let is_in_use_again = || space.ownership() == Ownership::Agent && !space.is_left_for_person();
    tokio::select! {
        biased;
        () = window.browser.cdp.closed() => return Ok(()),
        () = async {
            while !is_gone() && !is_in_use_again() && changes.changed().await.is_ok() {}
        } => {}
    }
    if is_gone() && !space.is_closed() { driver.close_space(&key).await } else { Ok(()) }
}

/// False if the tab is gone, or the person has taken it to some site.
async fn write_page(window: &SpaceWindow) -> bool {
    let write = format!("document.documentElement.innerHTML = {};\n{WRITE_PROMPT_SCRIPT}\n{SCRIPT}", json!(PAGE));
    let written = evaluate(window, format!("if (location.href === '{STATUS_URL}') {{ {write}; true }}")).await;
    written.is_ok_and(|written| written == true)
}

async fn serve(driver: &Driver, space: &Arc<Space>, window: &SpaceWindow) -> Result<()> {
    let key = SpaceKey::Id(space.id);
    let mut commands = pin!(stream::repeat(()).then(|()| evaluate(window, "nextCommand()".into())));
    let (mut spaces, mut steps) = (driver.changes(), pin!(driver.overview_changes()));
    let mut view: Option<View> = None;
    let (mut activity, mut state) = (driver.0.trails.activity.subscribe(), space.summary(false).state);
    // As if the agent had held it, so that a window which opens during a hand-off comes forward.
    let mut owner = Ownership::Agent;
    let (mut held, mut was_asking) = (Vec::new(), false);
    draw(driver, space, window).await?;
    spaces.mark_changed();
    loop {
        let watched = view.is_some();
        tokio::select! {
            Some(command) = commands.next() => match StatusTabCommand::deserialize(command?) {
                Ok(StatusTabCommand::Take) => {
                    driver.take_space(&key)?;
                    space.show_page();
                }
                Ok(StatusTabCommand::Show) if space.ownership() != Ownership::Agent => _ = space.show_page(),
                Ok(StatusTabCommand::Input(input)) => {
                    if let Some(tab) = space.current_tab().filter(|_| space.ownership() != Ownership::Agent) {
                        let _ = driver.input_to_page(space, tab, input).await;
                    }
                }
                Ok(StatusTabCommand::Give) => driver.give_space(&key)?,
                Ok(StatusTabCommand::Close) => driver.close_space(&key).await?,
                Ok(StatusTabCommand::Answer { id, answer }) => {
                    if let Err(error) = driver.answer_write(id, answer).await {
                        evaluate(window, format!("showProblem({})", json!(error.to_string()))).await?;
                    }
                }
                Ok(StatusTabCommand::Picture { key }) => {
                    let picture = driver.held_write_picture(key).await;
                    evaluate(window, format!("showWritePicture({key}, {})", json!(picture))).await?;
                }
                Ok(StatusTabCommand::Visible) => view = driver.view(&key, Pace::Live).ok(),
                Ok(StatusTabCommand::Hidden) => view = None,
                Ok(StatusTabCommand::Show) => {}
                Err(_) => return Ok(()),
            },
            Ok(()) = spaces.changed() => {
                let now = space.ownership();
                if std::mem::replace(&mut owner, now) != now {
                    draw(driver, space, window).await?;
                    match now {
                        Ownership::AgentDelegatedToUser => window.show(&window.status_tab),
                        Ownership::Agent => window.hide_pages(true),
                        Ownership::User => {}
                    }
                }
                let ids: Vec<_> = space.held_writes(None).iter().map(|write| write.id).collect();
                if std::mem::replace(&mut held, ids) != held {
                    draw(driver, space, window).await?;
                }
                // What a page sends by itself holds up no agent, so it does not take the person's keyboard.
                let is_asking = space.awaits_approval() && now == Ownership::Agent;
                match (std::mem::replace(&mut was_asking, is_asking), is_asking) {
                    (false, true) => window.show(&window.status_tab),
                    (true, false) if now == Ownership::Agent => window.hide_pages(true),
                    _ => {}
                }
            }
            Ok(()) = activity.changed() => {
                let now = space.summary(false).state;
                if std::mem::replace(&mut state, now) != now {
                    draw(driver, space, window).await?;
                }
            }
            _ = steps.next(), if watched => draw(driver, space, window).await?,
            Some(picture) = async { view.as_mut()?.next().await } => {
                evaluate(window, format!("showPicture({})", json!(picture))).await?;
            }
        }
        window.watched.store(view.is_some(), Ordering::Relaxed);
    }
}

async fn draw(driver: &Driver, space: &Space, window: &SpaceWindow) -> Result<()> {
    evaluate(window, format!("showSpace({})", json!(driver.overview_of(space, 1)))).await.map(drop)
}

async fn evaluate(window: &SpaceWindow, expression: String) -> Result<Value> {
    let cdp = &window.browser.cdp;
    let session = cdp.session(&window.status_tab).await?;
    cdp.call(Some(&session), &ego_cdp::protocol::RunIfWaitingForDebugger {}).forget();
    let call = Evaluate { expression, await_promise: true, return_by_value: true, ..Evaluate::default() };
    Ok(cdp.call(Some(&session), &call).until(Instant::now() + FOR_EVER).await?.result.value)
}
