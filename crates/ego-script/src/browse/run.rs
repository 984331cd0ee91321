//! One run of a spec on one tab: open the page, act, read it, and clean up.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use url::{Position, Url};

use super::{
    Report, Spec, call,
    report::{FailedStep, ListedTab},
    tabs::{SavedTab, SavedTabs},
};
use crate::{
    Failure, Session,
    failure::Detail,
    results::{ActionResult, DialogState, NavigationResult, OpenTab},
};

/// A page that opens more dialogs than this in one call fails it.
const MAX_DIALOGS: usize = 50;
/// The code of a call that failed because a dialog blocks the page.
const DIALOG_OPEN: &str = "dialog_open";

pub(super) struct SpecRun<'a> {
    pub session: &'a Session,
    pub spec: &'a Spec,
    pub report: &'a mut Report,
    /// `None` outside a session.
    tabs: Option<SavedTabs>,
    saved: Option<SavedTab>,
    tab: Option<String>,
    popups: Vec<String>,
    dialogs: usize,
}

pub(super) fn seconds(ms: u32) -> f64 {
    f64::from(ms) / 1000.0
}

impl<'a> SpecRun<'a> {
    pub fn new(session: &'a Session, spec: &'a Spec, report: &'a mut Report, tabs: Option<SavedTabs>) -> Self {
        Self { session, spec, report, tabs, saved: None, tab: None, popups: Vec::new(), dialogs: 0 }
    }

    pub async fn run(mut self) -> Result<(), Failure> {
        let acted = self.open_and_act().await;
        if self.tab.is_none() || acted.as_ref().is_err_and(Failure::person_has_control) {
            return acted;
        }
        if acted.is_ok() {
            self.report.step = FailedStep::named("read");
        }
        let observed = self.observe().await;
        let cleaned_up = self.clean_up().await;
        acted.and(observed).and(cleaned_up)
    }

    async fn open_and_act(&mut self) -> Result<(), Failure> {
        self.report.step = FailedStep::named("open");
        self.open().await?;
        for (index, action) in self.spec.actions.iter().enumerate() {
            self.report.step = Some(action.as_step(index));
            action.perform(self).await.map_err(in_spec_terms)?;
        }
        Ok(())
    }

    async fn open(&mut self) -> Result<(), Failure> {
        let (mut url, mut is_reloaded) = (self.spec.url.clone(), false);
        if let (Some(tabs), Some(id)) = (&self.tabs, &self.spec.tab_id)
            && let Some(saved) = tabs.load(id)?
        {
            self.tab = tabs.find_open(self.session, &saved).await?;
            is_reloaded = url.is_none() && self.tab.is_none();
            url = url.or_else(|| is_reloaded.then(|| saved.listed.url.clone()));
            self.saved = Some(saved);
        }
        match self.tab {
            Some(_) => self.read("clearLogs", json!({})).await?,
            None => self.tab = Some(call::<OpenTab>(self.session, "newTab", json!({})).await?.target_id),
        }
        let viewport = &self.spec.viewport;
        self.read::<()>("setViewport", json!({ "width": viewport.width, "height": viewport.height })).await?;
        if let Some(url) = url {
            self.goto(&url).await?;
        }
        // The driver takes that navigation for the agent's own, but the actions were meant for the page before it.
        let acts_first = self.spec.actions.first().is_some_and(|action| !action.navigates());
        if is_reloaded && acts_first { Err(in_spec_terms(ego_driver::Error::Reloaded.into())) } else { Ok(()) }
    }

    pub async fn goto(&mut self, url: &str) -> Result<(), Failure> {
        let arrival: NavigationResult = self.read_in_time("gotoAndWait", json!({ "url": url })).await?;
        if arrival.dialog.is_some() {
            self.dismiss_dialog().await?;
        }
        if let Some(status @ 400..) = arrival.status {
            self.note(format!("{} answered HTTP {status}.", arrival.url));
        } else if !arrival.loaded && arrival.download.is_none() && arrival.dialog.is_none() {
            self.note(format!("{} had not finished loading within timeout_ms.", arrival.url));
        }
        Ok(())
    }

    /// Performs an action that sends its input all at once, such as a click. A dialog that the input opens comes in
    /// the receipt. So if the call fails on a dialog, no input was sent, and it is safe to call again.
    pub async fn act(&mut self, helper: &str, args: Value) -> Result<(), Failure> {
        let result = self.read_in_time(helper, args).await?;
        self.follow_up(result).await
    }

    /// Calls a helper that may have changed the page by the time that a dialog stops it. It is never called twice.
    /// Gives `None` if a dialog stopped it.
    pub async fn call_once<T: DeserializeOwned>(
        &mut self,
        helper: &str,
        mut args: Value,
    ) -> Result<Option<T>, Failure> {
        // Whatever else makes this check fail, the call below reports better.
        while self.dialogs < MAX_DIALOGS && self.dismiss_dialog().await.unwrap_or(false) {}
        args["tab"] = json!(self.tab);
        args["timeout"] = seconds(self.spec.timeout_ms).into();
        match call(self.session, helper, args).await {
            Err(failure) if failure.code == DIALOG_OPEN && self.dialogs < MAX_DIALOGS => {
                self.dismiss_dialog().await?;
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    /// Deals with what an action began: a dialog, a popup, or a navigation that failed.
    pub async fn follow_up(&mut self, result: ActionResult) -> Result<(), Failure> {
        if result.dialog.is_some() {
            self.dismiss_dialog().await?;
        }
        if let Some(popup) = result.new_tab {
            self.note(format!("The page opened {} in another tab, which is not followed. Use goto.", popup.url));
            self.popups.push(popup.target_id);
        }
        if let Some(failure) = result.failure {
            self.note(format!("{} failed: {failure}", result.url.unwrap_or_default()));
        }
        Ok(())
    }

    /// The same as [`Self::read`], within the spec's time limit.
    pub async fn read_in_time<T: DeserializeOwned>(&mut self, helper: &str, mut args: Value) -> Result<T, Failure> {
        args["timeout"] = seconds(self.spec.timeout_ms).into();
        self.read(helper, args).await
    }

    /// Calls a helper that is safe to repeat. If a dialog blocks it, the dialog is dismissed and it is called again.
    pub async fn read<T: DeserializeOwned>(&mut self, helper: &str, mut args: Value) -> Result<T, Failure> {
        args["tab"] = json!(self.tab);
        loop {
            match call(self.session, helper, args.clone()).await {
                Err(failure) if failure.code == DIALOG_OPEN && self.dialogs < MAX_DIALOGS => {
                    // A dialog that has closed by itself counts too, so that this loop always ends.
                    if !self.dismiss_dialog().await? {
                        self.dialogs += 1;
                    }
                }
                outcome => return outcome,
            }
        }
    }

    /// Answers the open dialog, and gives false if there is none. A spec cannot answer a question, so the answer is
    /// no. The exception is "Leave this page?", because the spec asked to leave.
    async fn dismiss_dialog(&mut self) -> Result<bool, Failure> {
        // With no time allowed, pageInfo does not wait for the page's requests.
        let state: DialogState = call(self.session, "pageInfo", json!({ "tab": self.tab, "timeout": 0 })).await?;
        let Some(dialog) = state.dialog else { return Ok(false) };
        self.dialogs += 1;
        let accept = dialog.kind == "beforeunload";
        call::<IgnoredAny>(self.session, "handleDialog", json!({ "tab": self.tab, "accept": accept })).await?;
        if !accept {
            self.note(format!("Dismissed a dialog ({}): {}", dialog.kind, json!(dialog.message)));
        }
        Ok(true)
    }

    pub fn note(&mut self, note: String) {
        if !self.report.notes.contains(&note) {
            self.report.notes.push(note);
        }
    }

    /// The selector that a ref stands for. It is refused on another page, where it could match a different element.
    pub async fn selector_of(&mut self, name: &str) -> Result<String, Failure> {
        let url = self.read::<OpenTab>("currentTab", json!({})).await?.url;
        let page_of = |url: &str| Url::parse(url).ok().map(|url| url[..Position::AfterPath].to_owned());
        let saved = self.saved.as_ref();
        let entry = saved.and_then(|saved| saved.refs.iter().find(|entry| entry.r#ref == name));
        let cause = match saved.zip(entry) {
            Some((saved, entry)) if page_of(&saved.refs_url) == page_of(&url) => return Ok(entry.selector.clone()),
            Some(_) => "the tab has left the page of its last snapshot",
            None => "the tab's last snapshot did not list it",
        };
        let advice = "Take a fresh snapshot: call again with this session_id and tab_id, and no actions.";
        Err(Failure::permanent("unknown_ref", format!("Unknown ref {name:?}: {cause}. {advice}")))
    }

    /// In a session, saves a named tab and closes the others. Elsewhere the space ends with the call.
    async fn clean_up(&mut self) -> Result<(), Failure> {
        let Some(tabs) = &self.tabs else { return Ok(()) };
        let unnamed = self.tab.clone().filter(|_| self.spec.tab_id.is_none());
        for tab in self.popups.iter().chain(&unnamed) {
            match call::<IgnoredAny>(self.session, "closeTab", json!({ "tab": tab })).await {
                Err(failure) if failure.code != "tab_not_found" => return Err(failure),
                _ => {}
            }
        }
        let (Some(id), Some(url)) = (&self.spec.tab_id, self.report.url.clone()) else { return Ok(()) };
        let (refs, refs_url) = match (&self.report.snapshot, self.saved.take()) {
            (Some(entries), _) => (entries.clone(), url.clone()),
            (None, earlier) => earlier.map(|tab| (tab.refs, tab.refs_url)).unwrap_or_default(),
        };
        let listed =
            ListedTab { tab_id: id.as_str().into(), url, title: self.report.title.clone().unwrap_or_default() };
        tabs.save(id, &SavedTab { listed, target_id: self.tab.clone().unwrap_or_default(), refs, refs_url })
    }
}

/// Rewords advice that is meant for scripts. A spec has neither a script's refs nor its options.
fn in_spec_terms(mut failure: Failure) -> Failure {
    if let Some(Detail::Ambiguous { target, count, candidates }) = failure.detail.as_deref() {
        let advice = "Use a selector from the snapshot, or end this one with \" >> nth=0\":";
        failure.message = format!("{target} matched {count} elements. {advice}\n{}", candidates.join("\n"));
    }
    if failure.code == ego_driver::Error::Reloaded.code() {
        failure.message = "Nothing was sent: this tab was reloaded since the last call, so whatever was entered or \
                           chosen is gone. This result shows the page as it is now. Redo those steps."
            .into();
    }
    failure
}
