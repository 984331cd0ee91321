//! Who may use the dashboard.

use std::{io, sync::Arc};

use axum::{
    extract::Request,
    http::{HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use parking_lot::Mutex;
use subtle::ConstantTimeEq;

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; frame-ancestors 'none'";

/// The keys that open the dashboard. They are never written to disk.
pub(super) struct Keys {
    pub token: String,
    /// It stands in the links to files, which a browser remembers, so it opens nothing else.
    pub file_key: String,
    /// The latest key that works once.
    single_use_key: Mutex<Option<String>>,
    viewers: Arc<()>,
}

/// The dashboard counts as open for as long as one of these exists.
pub(super) type Viewer = Arc<()>;

impl Keys {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            token: random_key()?,
            file_key: random_key()?,
            single_use_key: Mutex::default(),
            viewers: Arc::default(),
        })
    }

    pub fn new_single_use_key(&self) -> io::Result<String> {
        Ok(self.single_use_key.lock().insert(random_key()?).clone())
    }

    pub fn admit(&self, key: &str) -> Option<Viewer> {
        let matches = |known: &str| bool::from(known.as_bytes().ct_eq(key.as_bytes()));
        let is_valid = matches(&self.token) || self.single_use_key.lock().take_if(|known| matches(known)).is_some();
        is_valid.then(|| self.viewers.clone())
    }

    pub fn admits_to_files(&self, key: &str) -> bool {
        self.file_key.as_bytes().ct_eq(key.as_bytes()).into()
    }

    pub fn has_viewers(&self) -> bool {
        Arc::strong_count(&self.viewers) > 1
    }
}

fn random_key() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Refuses other sites' pages, and names that someone has pointed at loopback. Any port is accepted, so that
/// an SSH tunnel works.
pub(super) async fn check_origin(request: Request, next: Next) -> Response {
    let headers = request.headers();
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default().to_owned());
    let host = text(header::HOST).unwrap_or_default();
    let is_loopback = matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"));
    if !is_loopback || text(header::ORIGIN).is_some_and(|origin| origin != format!("http://{host}")) {
        return (StatusCode::FORBIDDEN, "The dashboard answers only its own page, on 127.0.0.1.").into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
