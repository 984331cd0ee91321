//! How every outgoing connection is set up.

use std::error::Error;
use std::sync::{Arc, LazyLock};

use rustls::{ClientConfig, RootCertStore};
use url::{Host, Url};

static TLS_CONFIG: LazyLock<Arc<ClientConfig>> = LazyLock::new(|| {
    let mut authorities = RootCertStore::empty();
    authorities.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but is far lighter to build than aws-lc")]
    let provider = rustls::crypto::ring::default_provider();
    let builder = ClientConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions();
    let builder = builder.expect("ring supports the default protocol versions");
    Arc::new(builder.with_root_certificates(authorities).with_no_client_auth())
});

/// Trusts the system's authorities, or those in `SSL_CERT_FILE` and `SSL_CERT_DIR`. They are read once in a process.
pub fn tls_config() -> Arc<ClientConfig> {
    TLS_CONFIG.clone()
}

/// An HTTP client that uses [`tls_config`].
pub fn client_builder() -> reqwest::ClientBuilder {
    reqwest::Client::builder()
        .tls_backend_preconfigured(ClientConfig::clone(&TLS_CONFIG))
        .user_agent(concat!("ego-browser/", env!("CARGO_PKG_VERSION")))
        // A redirect must not tell the next server the first URL, which may hold a key.
        .referer(false)
}

/// Whether the URL names this machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

/// The innermost error, which is the one that says what happened.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
