//! Accepts the self-signed certificate of a host that the space has named, for that space alone.

use ego_cdp::protocol::*;
use url::{Position, Url};

use super::Tab;
use super::settings::Change;
use super::state::TabState;
use crate::text::clip;
use crate::{Error, Result};

/// The browser's word for a certificate that no known authority has signed.
const SELF_SIGNED: &str = "ERR_CERT_AUTHORITY_INVALID";

/// The host of a URL or of a bare name, with its port if one is written.
pub(crate) fn parse_host(given: &str) -> Result<String> {
    let url = Url::parse(&if given.contains("://") { given.to_owned() } else { format!("https://{given}") });
    match url {
        Ok(url) if url.scheme() == "https" && !given.contains('*') => Ok(authority(&url).to_owned()),
        _ => Err(Error::InvalidArgument(format!(
            "{:?} is not one HTTPS host. Write it as 'localhost:8443' or 'dev.example.com'.",
            clip(given, 100)
        ))),
    }
}

fn authority(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPort]
}

/// The error, with the way on.
fn explain(url: &str, error: String) -> String {
    match Url::parse(url) {
        Ok(url) if error.ends_with(SELF_SIGNED) => format!(
            "{error}. If this is the user's own test server with a self-signed certificate, call \
             acceptCertificate('{}') and go there again. Otherwise stop, and tell them.",
            authority(&url)
        ),
        _ => format!("{error}. The site's certificate is not valid, and cannot be accepted. Tell the user."),
    }
}

impl TabState {
    /// Why the last action's navigation failed, if a certificate was the cause.
    pub fn certificate_failure(&self) -> Option<String> {
        let mut begun = self.requests.iter().filter(|request| Some(request.started) >= self.last_action_began);
        let request = &begun.rfind(|request| request.is_page_of(&self.main))?.summary;
        Some(explain(&request.url, request.error.clone().filter(|error| error.contains("ERR_CERT_"))?))
    }
}

impl Change<'_> {
    pub(super) fn decide_on_certificates(&mut self) {
        if self.affects(|settings| settings.accepted_certificates.is_empty()) {
            self.send(&EnableSecurity {});
            self.send(&OverrideCertificateErrors { r#override: !self.new.accepted_certificates.is_empty() });
        }
    }
}

impl Tab {
    fn accepts_certificate_of(&self, url: &Url) -> bool {
        let accepted = &self.settings().accepted_certificates;
        accepted.contains(authority(url)) || url.host_str().is_some_and(|host| accepted.contains(host))
    }

    fn is_isolated(&self) -> bool {
        self.owner().is_some_and(|owner| owner.is_isolated())
    }

    /// True if the browser's other tabs must now [renew their interception](Self::renew_interception).
    pub fn answer_certificate_error(&self, session: &SessionId, error: &CertificateError) -> bool {
        let url = Url::parse(&error.request_u_r_l).ok();
        let accepted = url.filter(|url| error.error_type == SELF_SIGNED && self.accepts_certificate_of(url));
        let action = if accepted.is_some() { "continue" } else { "cancel" };
        self.browser.cdp.call(Some(session), &HandleCertificateError { event_id: error.event_id, action }).forget();
        let Some(url) = accepted else {
            self.note_certificate_error(&error.request_u_r_l, &error.error_type);
            return false;
        };
        !self.is_isolated() && self.browser.untrusted_origins.lock().insert(url.origin().ascii_serialization())
    }

    /// The spaces of a profile share its connections, and the browser checks a certificate only as it connects. So we
    /// refuse in its place what another space has connected to.
    pub(super) fn origins_to_refuse(&self) -> Vec<String> {
        let is_refused = |origin: &&String| Url::parse(origin).is_ok_and(|url| !self.accepts_certificate_of(&url));
        let untrusted = self.browser.untrusted_origins.lock();
        untrusted.iter().filter(is_refused).filter(|_| !self.is_isolated()).cloned().collect()
    }

    pub(super) fn refuses_certificate_of(&self, url: &str) -> bool {
        let is_refused = self.origins_to_refuse().iter().any(|origin| url.starts_with(&format!("{origin}/")));
        if is_refused {
            self.note_certificate_error(url, SELF_SIGNED);
        }
        is_refused
    }

    /// The browser reports a request that we refuse as cancelled or failed, without the cause.
    fn note_certificate_error(&self, url: &str, error: &str) {
        self.update(|state| state.requests.expect_error(url, format!("net::{error}")));
    }
}
