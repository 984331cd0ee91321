//! Gives the browser a name and password for one origin's HTTP sign-in. The browser remembers them from then on.

use ego_cdp::protocol::{AuthRequired, ContinueWithAuth, RequestId, Response, SessionId};
use serde_json::json;
use url::Url;

use super::Tab;
use super::prompts::UNAUTHORIZED;

pub(crate) struct SignIn {
    pub origin: String,
    username: String,
    password: String,
    /// The requests that were given them. One that is challenged again was refused.
    tried: Vec<RequestId>,
}

impl SignIn {
    pub fn new(url: &Url, username: String, password: String) -> Self {
        Self { origin: url.origin().ascii_serialization(), username, password, tried: Vec::new() }
    }
}

impl Tab {
    pub(super) fn answer_challenge(&self, session: &SessionId, required: &AuthRequired) {
        if self.state().sign_in.is_none() && self.raw_interception(session).is_some() {
            return;
        }
        let (request_id, challenge) = (required.request_id.clone(), &required.auth_challenge);
        let answer = self.update(|state| {
            let sign_in = state.sign_in.as_mut()?;
            let is_due = challenge.source == "Server" && challenge.origin == sign_in.origin;
            if !is_due || sign_in.tried.contains(&request_id) {
                return None;
            }
            sign_in.tried.push(request_id.clone());
            Some(
                json!({ "response": "ProvideCredentials", "username": sign_in.username, "password": sign_in.password }),
            )
        });
        let auth_challenge_response = answer.unwrap_or_else(|| json!({ "response": "CancelAuth" }));
        self.browser.cdp.call(Some(session), &ContinueWithAuth { request_id, auth_challenge_response }).forget();
    }

    /// Forgets the password once the server has taken it.
    pub(super) fn check_signed_in(&self, response: &Response) {
        let is_accepted = |sign_in: &SignIn| {
            !sign_in.tried.is_empty() && response.status != UNAUTHORIZED && response.url.starts_with(&sign_in.origin)
        };
        if self.state().sign_in.as_ref().is_some_and(is_accepted) {
            self.end_sign_in();
        }
    }

    pub fn end_sign_in(&self) {
        if self.update(|state| state.sign_in.take()).is_some() {
            self.renew_interception();
        }
    }
}
