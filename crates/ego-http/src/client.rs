//! How every outgoing connection is set up.

use std::error::Error;
use std::sync::{Arc, LazyLock};

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use url::{Host, Url};

static TLS_CONFIG: LazyLock<Arc<ClientConfig>> = LazyLock::new(|| Arc::new(build_tls_config(&[])));

fn build_tls_config(more: &[Vec<u8>]) -> ClientConfig {
    let mut authorities = RootCertStore::empty();
    authorities.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    authorities.add_parsable_certificates(more.iter().map(|der| CertificateDer::from(der.as_slice())));
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but is far lighter to build than aws-lc")]
    let provider = rustls::crypto::ring::default_provider();
    let builder = ClientConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions();
    let builder = builder.expect("ring supports the default protocol versions");
    builder.with_root_certificates(authorities).with_no_client_auth()
}

/// Trusts the system's authorities, or those in `SSL_CERT_FILE` and `SSL_CERT_DIR`. They are read once in a process.
pub fn tls_config() -> Arc<ClientConfig> {
    TLS_CONFIG.clone()
}

/// Also trusts the authorities with these certificates, in DER form.
pub fn tls_config_trusting(more: &[Vec<u8>]) -> Arc<ClientConfig> {
    if more.is_empty() { tls_config() } else { Arc::new(build_tls_config(more)) }
}

/// The certificates of a PEM or DER file, in DER form. `None` if it has none, or a damaged one.
pub fn certificates_in(file: &[u8]) -> Option<Vec<Vec<u8>>> {
    let mut found = CertificateDer::pem_slice_iter(file).collect::<Result<Vec<_>, _>>().ok()?;
    if found.is_empty() {
        found.push(file.into());
    }
    let (_, damaged) = RootCertStore::empty().add_parsable_certificates(found.iter().cloned());
    (damaged == 0).then(|| found.iter().map(|der| der.to_vec()).collect())
}

/// An HTTP client that uses [`tls_config`].
pub fn client_builder() -> reqwest::ClientBuilder {
    client_builder_trusting(&[])
}

/// An HTTP client that uses [`tls_config_trusting`].
pub fn client_builder_trusting(more: &[Vec<u8>]) -> reqwest::ClientBuilder {
    reqwest::Client::builder()
        .tls_backend_preconfigured(ClientConfig::clone(&tls_config_trusting(more)))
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
