//! Has a browser pause every request that could be a write, while one of its spaces guards them.
//!
//! A tab's own interception lets requests out as the tab closes, and misses shared workers. The browser's does not. It
//! also lies nearest the network, so it sees a request as mocks and the agent's own interception have left it.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use ego_cdp::protocol::*;
use serde_json::{Value, json};

use super::Browser;
use super::connect::BrowserKind;
use super::watchdog::Watchdog;

/// No other type of request has a body.
const TYPES: [&str; 6] = ["Document", "XHR", "Fetch", "Ping", "CSPViolationReport", "Other"];
/// The gate stays this long after the last guarded tab, for what that sent as it closed.
const LINGER: Duration = Duration::from_secs(10);
const LAST_REQUESTS: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct WriteGate {
    is_on: bool,
    was_ever_on: bool,
    unneeded_since: Option<Instant>,
    watchdog: Option<Watchdog>,
    /// Shared workers and service workers.
    pub workers: HashMap<SessionId, TargetInfo>,
}

/// Patterns that pause nothing, but still route a page's requests past us.
pub(crate) fn no_patterns() -> Value {
    json!([{ "urlPattern": "none:" }])
}

impl Browser {
    /// Pages that are loaded already pass the gate only once their interception has been renewed.
    /// The first call gives the sessions of the workers that belong to no tab.
    pub fn gate_writes(&self) -> Vec<SessionId> {
        let mut gate = self.write_gate.lock();
        gate.unneeded_since = None;
        if std::mem::replace(&mut gate.is_on, true) {
            return Vec::new();
        }
        let patterns = TYPES.map(|kind| json!({ "resourceType": kind })).to_vec().into();
        self.cdp.call(None, &EnableFetch { patterns, handle_auth_requests: false }).forget();
        // A snap or a Flatpak may run the browser outside the process group that we can kill.
        if let (BrowserKind::Own(process, _), Some(pid), None) = (&self.kind, self.pid, &self.package) {
            gate.watchdog = process.try_lock().ok().and_then(|process| Watchdog::start(pid, process.pipe.as_ref()?));
        }
        if std::mem::replace(&mut gate.was_ever_on, true) { Vec::new() } else { gate.workers.keys().cloned().collect() }
    }

    /// Says whether any space still needs the gate. It stops pausing requests once none has for a while.
    pub fn keep_gate(&self, is_needed: bool) {
        let mut gate = self.write_gate.lock();
        if is_needed || !gate.is_on {
            gate.unneeded_since = None;
        } else if gate.unneeded_since.get_or_insert_with(Instant::now).elapsed() > LINGER {
            (gate.is_on, gate.watchdog) = (false, None);
            // `Fetch.disable` would send whatever is paused.
            self.cdp.call(None, &EnableFetch { patterns: no_patterns(), handle_auth_requests: false }).forget();
        }
    }

    pub fn has_gated_writes(&self) -> bool {
        self.write_gate.lock().was_ever_on
    }

    /// Whether a request may stay paused: it would not be sent if this process died.
    pub fn can_hold_writes(&self) -> bool {
        self.write_gate.lock().watchdog.is_some()
    }

    /// Keeps the gate in place while the pages unload, since hanging up would open it.
    pub(super) async fn close_behind_gate(&self) {
        if !self.write_gate.lock().is_on {
            return;
        }
        let is_ours = self.kind.process().is_some();
        if is_ours {
            self.cdp.call(None, &CloseBrowser {}).forget();
        }
        let limit = if is_ours { super::connect::EXIT_TIMEOUT } else { LAST_REQUESTS };
        let _ = tokio::time::timeout(limit, self.cdp.closed()).await;
    }

    /// The browser has ended, and its process id may be used again.
    pub(super) fn drop_watchdog(&self) {
        self.write_gate.lock().watchdog = None;
    }
}
