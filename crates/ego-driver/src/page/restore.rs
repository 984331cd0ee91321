//! What a tab has beside its address, and how a new tab gets it back. No server hears of the pages in its history.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ego_cdp::protocol::{Call, GetNavigationHistory, Navigate, NavigateToHistoryEntry, Reload};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::sleep;
use url::Url;

use super::injected::call_main;
use super::injected::functions::document::{ReadSessionStorage, ScrollMainPane, WriteSessionStorage};
use super::navigate::NAVIGATION_TIMEOUT;
use super::{Op, recover};
use crate::Result;
use crate::policy::MASK;
use crate::tab::agent_scripts::AgentScripts;

/// A page may need this long after its load to be as tall as it was.
const SCROLL_TIMEOUT: Duration = Duration::from_secs(2);
const SCROLL_INTERVAL: Duration = Duration::from_millis(100);

type Settings = Vec<(String, Value)>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RestorePoint {
    /// The URLs in the history before and after the present one, each oldest first.
    earlier: Vec<String>,
    later: Vec<String>,
    scroll: [f64; 2],
    emulation: Settings,
    #[serde(skip)]
    private: Private,
}

/// What may hold a token, and so is never written down.
#[derive(Clone, Default)]
struct Private {
    settings: Settings,
    scripts: AgentScripts,
    /// By origin.
    session_storage: BTreeMap<String, Vec<(String, String)>>,
}

/// `None` for a page that no server gives, and for an address with a hidden part.
fn origin_of(url: &str) -> Option<String> {
    let parsed = Url::parse(url).ok().filter(|_| url.starts_with("http") && !url.contains(MASK))?;
    Some(parsed.origin().ascii_serialization())
}

impl RestorePoint {
    /// It only reads the page.
    pub async fn take(op: &Op) -> Result<Self> {
        let tab = op.tab();
        let settings = tab.state().settings.clone();
        let (emulation, settings) = settings.into_iter().partition(|(method, _)| method.starts_with("Emulation."));
        let private = Private { settings, scripts: tab.agent_scripts(), ..Private::default() };
        let mut point = Self { emulation, private, ..Self::default() };
        if tab.state().crashed {
            return Ok(point);
        }
        let history = op.call(&GetNavigationHistory {}).await?;
        for (index, entry) in (0..).zip(history.entries).filter(|(index, _)| *index != history.current_index) {
            let side = if index < history.current_index { &mut point.earlier } else { &mut point.later };
            side.extend(origin_of(&entry.url).map(|_| entry.url));
        }
        let scroll = call_main(op, &ScrollMainPane { dx: 0.0, dy: 0.0 }).await?;
        point.scroll = [scroll.x, scroll.y];
        point.read_storage(op).await?;
        Ok(point)
    }

    /// Adds the `sessionStorage` of the other sites in the history. The tab must be about to close.
    pub async fn take_other_sites(&mut self, op: &Op) -> Result<()> {
        let mut origins: BTreeSet<_> =
            self.earlier.iter().chain(&self.later).filter_map(|url| origin_of(url)).collect();
        origins.remove(&origin_of(&op.tab().url()).unwrap_or_default());
        op.tab().set_agent_scripts_enabled(false);
        for origin in origins {
            visit_placeholder(op, &format!("{origin}/")).await?;
            self.read_storage(op).await?;
        }
        Ok(())
    }

    async fn read_storage(&mut self, op: &Op) -> Result<()> {
        let items = call_main(op, &ReadSessionStorage {}).await?;
        let origin = origin_of(&op.tab().url()).filter(|_| !items.is_empty());
        self.private.session_storage.extend(origin.map(|origin| (origin, items)));
        Ok(())
    }

    /// Whether a part of it would be lost with this process.
    pub fn has_private_part(&self) -> bool {
        let Private { settings, scripts, session_storage } = &self.private;
        !(settings.is_empty() && scripts.is_empty() && session_storage.is_empty())
    }

    /// Loads `url` in a new tab, with all that the old one had. The tab is `restoring` until that is done.
    pub fn restore(self, op: Op, url: String) {
        op.tab().update(|state| state.restoring = true);
        tokio::spawn(async move {
            if let Err(error) = self.load(&op, url).await {
                op.observer().note(format!("A tab did not come back just as it was: {error}"));
            }
            op.tab().update(|state| state.restoring = false);
        });
    }

    async fn load(mut self, op: &Op, url: String) -> Result<()> {
        let tab = op.tab();
        for (method, params) in self.emulation.drain(..).chain(self.private.settings.drain(..)) {
            tab.browser.cdp.call_raw::<Value>(tab.session().as_ref(), &method, &params).forget();
            tab.update(|state| state.keep_setting(&method, params));
        }
        let rebuilt = self.rebuild_history(op, &url).await;
        tab.set_placeholder(None);
        tab.update(|state| state.requests.hide_ended());
        tab.inherit_agent_scripts(self.private.scripts);
        if matches!(rebuilt, Ok(true)) {
            recover::arrive(tab.clone(), &Reload {}).await;
        } else {
            recover::fetch_again(tab.clone(), url).await;
        }
        rebuilt?;
        scroll_to(op, self.scroll).await
    }

    /// True if the tab then shows the placeholder of `url`.
    async fn rebuild_history(&mut self, op: &Op, url: &str) -> Result<bool> {
        let sites = op.tab().browser.allowed_sites.as_ref();
        let can_visit = |url: &&str| origin_of(url).is_some() && sites.is_none_or(|sites| sites.allow_url(url));
        let (current, storage) = (Some(url).filter(can_visit), &mut self.private.session_storage);
        if self.earlier.is_empty() && self.later.is_empty() && storage.is_empty() {
            return Ok(false);
        }
        let later = self.later.iter().map(String::as_str).filter(|_| current.is_some());
        let earlier = self.earlier.iter().map(String::as_str).filter(can_visit);
        let mut current_entry = None;
        let entries = earlier.map(|url| (url, false)).chain(current.map(|url| (url, true)));
        for (url, is_current) in entries.chain(later.filter(can_visit).map(|url| (url, false))) {
            visit_placeholder(op, url).await?;
            if let Some(items) = origin_of(url).and_then(|origin| storage.remove(&origin)) {
                call_main(&op.with_new_timeout(op.timeout()), &WriteSessionStorage { items }).await?;
            }
            if is_current {
                current_entry = op.call(&GetNavigationHistory {}).await?.entries.pop();
            }
        }
        let Some(entry) = current_entry else { return Ok(false) };
        if self.later.iter().any(|later| later != url && can_visit(&later.as_str())) {
            reach_placeholder(op, url, &NavigateToHistoryEntry { entry_id: entry.id }).await?;
        }
        Ok(true)
    }
}

async fn visit_placeholder(op: &Op, url: &str) -> Result<()> {
    reach_placeholder(op, url, &Navigate { url: url.to_owned(), ..Navigate::default() }).await
}

async fn reach_placeholder(op: &Op, url: &str, navigation: &impl Call) -> Result<()> {
    op.tab().set_placeholder(Some(url));
    let has_arrived = recover::arrive(op.tab().clone(), navigation).await;
    if has_arrived { Ok(()) } else { Err(op.timed_out("its history was not rebuilt.")) }
}

async fn scroll_to(op: &Op, [x, y]: [f64; 2]) -> Result<()> {
    let (op, waiting) = (op.with_new_timeout(NAVIGATION_TIMEOUT), op.with_new_timeout(SCROLL_TIMEOUT));
    let (mut dx, mut dy) = (x, y);
    while (dx.abs() >= 1.0 || dy.abs() >= 1.0) && !waiting.is_overdue() {
        let at = call_main(&op, &ScrollMainPane { dx: 0.0, dy: 0.0 }).await?;
        let at = call_main(&op, &ScrollMainPane { dx: x - at.x, dy: y - at.y }).await?;
        (dx, dy) = (x - at.x, y - at.y);
        if dy >= 1.0 {
            sleep(SCROLL_INTERVAL).await;
        }
    }
    Ok(())
}
