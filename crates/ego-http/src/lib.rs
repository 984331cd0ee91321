//! What ego-browser's crates share of HTTP: one TLS set-up, one client, and one way to read a body or a file as text.
//! It knows nothing of browsers, and it is plumbing for those crates, not a public API.

mod client;
mod text;

pub use client::{
    certificates_in, client_builder, client_builder_trusting, is_loopback, root_cause, tls_config, tls_config_trusting,
};
pub use text::{Encoding, UnknownEncoding, Unlabelled, decode, encode_again};
