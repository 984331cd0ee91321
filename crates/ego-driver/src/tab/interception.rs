//! The one owner of request interception. A session has one list of patterns, and a paused request takes one answer,
//! so every use of either is here: add its patterns to [`Tab::wildcards`], and its rule to [`Tab::decide`].
//! Writes are the exception: whatever is let through here then meets the browser's own gate, which is turned on here.

use ego_cdp::Pending;
use ego_cdp::protocol::*;
use serde_json::{Value, json};

use super::mocks::{self, Mock, MockAction, matches_wildcard};
use super::settings::{Change, SessionKind};
use super::{Tab, channels, placeholder};
use crate::chromium::{Browser, no_patterns};

enum Decision {
    Continue,
    /// It holds the protocol's reason.
    Fail(&'static str),
    Mock(Mock),
    Placeholder,
    /// The agent has asked for this request with a raw call, and answers it itself.
    LeaveToAgent,
}

/// A page or a service worker meets a gate that came after it only once its own interception has changed.
fn renewal() -> EnableFetch {
    EnableFetch { patterns: no_patterns(), handle_auth_requests: false }
}

/// For a shared worker or a service worker. Its guard is always on, since only each question shows whom it serves.
pub(crate) fn guard_shared_worker(browser: &Browser, session: &SessionId, is_early: bool) -> Vec<Pending<Done>> {
    let mut sent = vec![channels::guard_worker(browser, session, true, is_early)];
    if is_early {
        sent.push(browser.cdp.call(Some(session), &renewal()));
        tokio::spawn(channels::close_streams(browser.cdp.clone(), session.clone(), None));
    }
    sent
}

impl Change<'_> {
    /// Puts the session behind the browser's gate, and has its pages ask about live channels.
    pub(super) fn guard_writes(&mut self) {
        if !self.affects(|settings| settings.guards_writes) {
            return;
        }
        let (browser, is_on) = (&self.tab.browser, self.new.guards_writes == Some(true));
        if self.old.guards_writes.is_none() {
            for worker in browser.gate_writes() {
                self.sent.extend(guard_shared_worker(browser, &worker, true));
            }
            if self.kind != SessionKind::Worker {
                if self.tab.wildcards().is_empty() && self.tab.raw_interception(self.session).is_none() {
                    self.send(&renewal());
                }
                self.sent.push(self.tab.intercept_requests(self.session));
            }
        }
        if is_on && !self.is_new {
            let state = self.tab.state();
            let contexts = state.frames.iter().filter_map(|(_, frame)| frame.page_context.as_ref());
            let ids = contexts.filter(|it| it.session == *self.session).map(|it| Some(it.unique_id.clone()));
            for context in ids.chain((self.kind == SessionKind::Worker).then_some(None)) {
                tokio::spawn(channels::close_streams(browser.cdp.clone(), self.session.clone(), context));
            }
        }
        if self.kind == SessionKind::Worker {
            return self.sent.push(channels::guard_worker(browser, self.session, is_on, false));
        }
        channels::add_binding(&browser.cdp, self.session).forget();
        self.keep_script(channels::guard_source(browser, is_on, false), None, |settings| settings.guards_writes);
        // The page answers this after it has run that script.
        self.send(&EnableRuntime {});
    }
}

impl Tab {
    /// The URLs that the browser must ask us about. Anything more would slow every load.
    fn wildcards(&self) -> Vec<String> {
        let signing_in = self.state().sign_in.as_ref().map(|sign_in| sign_in.origin.clone());
        let origins = signing_in.into_iter().chain(self.origins_to_refuse()).map(|origin| format!("{origin}/*"));
        let files = self.allowed_folders().map(|_| "file:*".to_owned());
        let everything = self.state().placeholder.as_ref().map(|_| "*".to_owned());
        origins.chain(files).chain(everything).chain(self.settings().mocks.iter().map(Mock::wildcard)).collect()
    }

    /// The first rule that applies wins, so no mock outranks a refusal.
    fn decide(&self, session: &SessionId, paused: &RequestPaused) -> Decision {
        let url = &paused.request.url;
        if paused.response_status_code.is_some() || paused.response_error_reason.is_some() {
            return Decision::LeaveToAgent;
        }
        if let Some(placeholder) = &self.state().placeholder {
            // The browser may try `https` first. After this error it falls back to the address that it was given.
            return if url == placeholder { Decision::Placeholder } else { Decision::Fail("ConnectionRefused") };
        }
        if self.allowed_folders().is_some_and(|allowed| !allowed.allows(url)) {
            return Decision::Fail("AccessDenied");
        }
        let is_allowed = self.browser.allowed_sites.as_ref().is_none_or(|sites| sites.allow_url(url));
        let settings = self.settings();
        let mock =
            settings.mocks.iter().rfind(|mock| is_allowed && url.starts_with("http") && mock.matches(&paused.request));
        let reaches_server = mock.is_none_or(|mock| mock.action == MockAction::Continue);
        if reaches_server && self.refuses_certificate_of(url) {
            return Decision::Fail("Failed");
        }
        if let Some(mock) = mock {
            return Decision::Mock(mock.clone());
        }
        let is_ours = || self.wildcards().iter().any(|wildcard| matches_wildcard(wildcard, url));
        if self.raw_interception(session).is_none() || is_ours() { Decision::Continue } else { Decision::LeaveToAgent }
    }

    /// Tells a session what to ask about. Call it whenever that may have changed.
    pub fn intercept_requests(&self, session: &SessionId) -> Pending<Done> {
        // To the browser, `?` is any character and `\` an escape.
        let pattern = |url: &String| json!({ "urlPattern": url.replace('\\', r"\\").replace('?', r"\?") });
        let mut patterns: Vec<_> = self.wildcards().iter().map(pattern).collect();
        let mut handle_auth_requests = self.state().sign_in.is_some();
        if let Some(raw) = self.raw_interception(session) {
            patterns.extend(raw["patterns"].as_array().cloned().unwrap_or_else(|| vec![json!({ "urlPattern": "*" })]));
            handle_auth_requests |= raw["handleAuthRequests"] == true;
        }
        if patterns.is_empty() {
            return self.browser.cdp.call(Some(session), &DisableFetch {});
        }
        self.browser.cdp.call(Some(session), &EnableFetch { patterns: patterns.into(), handle_auth_requests })
    }

    pub(super) fn intercept_in_new(&self, session: &SessionId) {
        if !self.wildcards().is_empty() {
            self.intercept_requests(session).forget();
        }
    }

    pub fn renew_interception(&self) {
        self.sessions().iter().for_each(|session| self.intercept_requests(session).forget());
    }

    /// Takes an agent's own `Fetch.enable`, or with `None` its `Fetch.disable`, which must leave our patterns alone.
    pub fn intercept_for_agent(&self, params: Option<Value>) -> Pending<Done> {
        self.update(|state| state.raw_interception = params);
        self.intercept_requests(&self.session().unwrap_or_default())
    }

    pub(super) fn raw_interception(&self, session: &SessionId) -> Option<Value> {
        let state = self.state();
        state.raw_interception.clone().filter(|_| state.session.as_ref() == Some(session))
    }

    pub(super) fn lets_pass(&self, session: &SessionId, paused: &RequestPaused) -> bool {
        matches!(self.decide(session, paused), Decision::Continue)
    }

    pub(super) fn answer_paused_request(&self, session: &SessionId, paused: &RequestPaused) {
        let (cdp, to, request_id) = (&self.browser.cdp, Some(session), paused.request_id.clone());
        match self.decide(session, paused) {
            Decision::Continue => cdp.call(to, &ContinueRequest { request_id }).forget(),
            Decision::Fail(error_reason) => cdp.call(to, &FailRequest { request_id, error_reason }).forget(),
            Decision::Mock(mock) => self.answer_with_mock(session.clone(), paused.clone(), mock),
            Decision::Placeholder => cdp.call(to, &placeholder::page(request_id)).forget(),
            Decision::LeaveToAgent => {}
        }
    }

    fn answer_with_mock(&self, session: SessionId, paused: RequestPaused, mock: Mock) {
        let RequestPaused { request_id, request, .. } = paused;
        let cdp = self.browser.cdp.clone();
        if let Some(allowed) = mocks::allow_preflight(request_id.clone(), &request) {
            return match mock.action {
                MockAction::Continue => cdp.call(Some(&session), &ContinueRequest { request_id }).forget(),
                _ => cdp.call(Some(&session), &allowed).forget(),
            };
        }
        tokio::spawn(async move {
            tokio::time::sleep(mock.delay).await;
            match mock.action {
                MockAction::Answer => cdp.call(Some(&session), &mock.answer(request_id, &request)),
                MockAction::Abort => cdp.call(Some(&session), &FailRequest { request_id, error_reason: mocks::ABORT }),
                MockAction::Continue => cdp.call(Some(&session), &ContinueRequest { request_id }),
            }
            .forget();
        });
    }
}
