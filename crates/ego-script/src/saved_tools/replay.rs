//! Runs the steps of a saved tool. A step that fails ends the tool, and nothing is tried in its place.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use url::Url;

use super::{range::page_at, step::SavedStep, template};
use crate::{
    Args, ArgumentKind, Effect, Failure, Helper, Session,
    failure::Detail,
    results::{ActionResult, NavigationResult, OpenTab},
};

const NEW_TAB_TIMEOUT: Duration = Duration::from_secs(5);
const LEAVE_TIMEOUT: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Replay {
    steps: Vec<SavedStep>,
    /// What fills the placeholders.
    values: Option<Args>,
}

/// A step with its placeholders filled.
struct Call<'a> {
    step: &'a SavedStep,
    helper: &'a Helper,
    args: Args,
}

pub(crate) async fn run_steps(session: Session, Replay { steps, values }: Replay) -> Result<Value, Failure> {
    let values = values.unwrap_or_default();
    // An unknown helper, or a value that cannot be used, is refused before anything is done.
    let mut calls = Vec::new();
    for step in &steps {
        let helper = session.table.get(&step.helper)?;
        calls.push(Call { step, helper, args: template::fill(helper, &step.args, &values)? });
    }
    let mut tabs = Tabs::default();
    let mut result = Value::Null;
    for (index, call) in calls.iter().enumerate() {
        let stays = calls.get(index + 1).is_none_or(|next| !next.helper.effect().navigates());
        match perform(&session, &mut tabs, call, stays).await {
            Ok(_) if matches!(call.helper.effect(), Effect::Wait | Effect::CloseTab) => {}
            Ok(value) => result = value,
            Err(failure) if failure.person_has_control() => return Err(failure),
            Err(failure) => return Err(explain(&session, &calls, index, failure).await),
        }
    }
    Ok(result)
}

/// `stays` says that the tool goes on to use the page on which this step ends.
async fn perform(session: &Session, tabs: &mut Tabs, call: &Call<'_>, stays: bool) -> Result<Value, Failure> {
    if let Some(tab) = call.step.tab {
        tabs.switch_to(session, tab).await?;
    }
    if call.step.settle {
        // If something such as a dialog is in the way, the step itself reports that.
        let _ = session.call("settle", Vec::new()).await;
    }
    let began_at = if call.step.leaves { Some(current_page(session).await?) } else { None };
    let value: Value = session.call_named(call.helper.name(), call.args.clone()).await?.parse()?;
    if let Some(page) = began_at {
        check_left(session, page, &value).await?;
    }
    let effect = call.helper.effect();
    if effect == Effect::Wait && value == false {
        return Err(Failure::permanent("step_failed", "What it waits for did not happen."));
    }
    if effect.navigates()
        && stays
        && let Ok(NavigationResult { status: Some(status @ 400..), url, .. }) = NavigationResult::deserialize(&value)
    {
        return Err(Failure::permanent("step_failed", format!("HTTP {status} from {url:?}.")));
    }
    Ok(value)
}

async fn current_page(session: &Session) -> Result<Option<Url>, Failure> {
    let tab: Option<OpenTab> = call(session, "currentTab", Vec::new()).await?;
    Ok(tab.and_then(|tab| page_at(&tab.url)))
}

/// A form that is refused stays on its page, or leads to an error.
async fn check_left(session: &Session, page: Option<Url>, receipt: &Value) -> Result<(), Failure> {
    let failed = |what: String| Failure::permanent("step_failed", format!("It was done, but {what}"));
    let receipt = ActionResult::deserialize(receipt).ok();
    if let Some(failure) = receipt.as_ref().and_then(|receipt| receipt.failure.as_ref()) {
        return Err(failed(format!("it led to {failure}.")));
    }
    // A page that has been loaded again, or whose form the browser refused, has given its answer.
    let is_answered = receipt.is_some_and(|receipt| receipt.url.is_some() || receipt.invalid.is_some());
    let deadline = tokio::time::Instant::now() + if is_answered { LEAVE_TIMEOUT / 5 } else { LEAVE_TIMEOUT };
    while current_page(session).await? == page {
        if tokio::time::Instant::now() >= deadline {
            return Err(failed("the tab stayed on its page, which it left at first. Look before repeating it.".into()));
        }
        tokio::time::sleep(POLL_INTERVAL * 10).await;
    }
    Ok(())
}

/// Names the step that failed, and lists the elements that are most like its target.
async fn explain(session: &Session, calls: &[Call<'_>], index: usize, failure: Failure) -> Failure {
    let Call { step, helper, args } = &calls[index];
    // The error's own list is dropped, because the one below also knows what the element used to be.
    let problem = match failure.detail.as_deref() {
        Some(Detail::NotFound { problem }) => problem,
        _ => &failure.message,
    };
    let summary = step.summary(&session.table);
    let mut lines = vec![format!("Step {} of {} ({summary}) failed: {problem}", index + 1, calls.len())];
    if let Some(target) = helper.find_argument(args, ArgumentKind::Target) {
        let wanted = format!("{} {}", step.was.as_deref().unwrap_or_default(), template::as_text(&args[target]));
        let nearest: Result<Vec<String>, _> = call(session, "nearest", vec![wanted.into()]).await;
        lines.extend(nearest.unwrap_or_default());
    }
    if index > 0 {
        lines.push("The steps before it are done.".into());
    }
    Failure { message: lines.join("\n"), detail: None, ..failure }
}

async fn call<T: DeserializeOwned>(session: &Session, helper: &str, values: Vec<Value>) -> Result<T, Failure> {
    session.call(helper, values).await?.parse()
}

/// The ids behind the steps' tab numbers.
#[derive(Default)]
struct Tabs {
    numbered: Vec<String>,
    /// The tabs that were open before the tool began. It does not use them.
    older: Vec<String>,
}

impl Tabs {
    async fn switch_to(&mut self, session: &Session, number: usize) -> Result<(), Failure> {
        if self.numbered.is_empty() {
            let first: OpenTab = match call(session, "currentTab", Vec::new()).await? {
                Some(current) => current,
                None => call(session, "newTab", Vec::new()).await?,
            };
            self.numbered.push(first.target_id);
            self.older = self.unknown(session).await?;
        }
        if number >= self.numbered.len() {
            let opened = self.wait_for_new_tab(session).await?;
            self.numbered.push(opened);
        }
        let tab = self.numbered.get(number).ok_or(Failure::invalid_argument("Tabs are numbered in order of use."))?;
        session.call("switchTab", vec![tab.as_str().into()]).await.map(drop)
    }

    async fn wait_for_new_tab(&self, session: &Session) -> Result<String, Failure> {
        let deadline = tokio::time::Instant::now() + NEW_TAB_TIMEOUT;
        loop {
            match self.unknown(session).await?.as_slice() {
                [only] => return Ok(only.clone()),
                [] if tokio::time::Instant::now() < deadline => tokio::time::sleep(POLL_INTERVAL).await,
                opened => {
                    let message = format!("It belongs in one new tab, and {} opened.", opened.len());
                    return Err(Failure::permanent("step_failed", message));
                }
            }
        }
    }

    async fn unknown(&self, session: &Session) -> Result<Vec<String>, Failure> {
        let tabs: Vec<OpenTab> = call(session, "listTabs", Vec::new()).await?;
        let ids = tabs.into_iter().map(|tab| tab.target_id);
        Ok(ids.filter(|id| !self.numbered.contains(id) && !self.older.contains(id)).collect())
    }
}
