//! What `serverFetch` takes from its environment: certificate authorities and proxies.

use crate::support::{Home, browsers::Listening, server};

#[test]
fn server_fetch_trusts_the_named_authority_and_limits_what_it_unzips() {
    let mut home = Home::private();
    let site = Listening::over_tls(&home.work, "https-server.mjs", &[]);
    let fetch =
        |path: &str| format!("cliLog(await serverFetch('https://127.0.0.1:{}/{path}', {{timeout: 90}}))", site.port);
    home.script("run", fetch("")).fails(1, "certificate");

    home.set("SSL_CERT_FILE", home.work.join("cert.pem").display());
    assert_eq!(home.script("run", fetch("")).ok(), "over TLS");
    home.script("run", fetch("huge")).fails(1, "over the limit of 256 MB");
}

#[test]
fn server_fetch_asks_the_proxy_except_for_this_machine() {
    let mut home = Home::private();
    let host_seen = |url: &str| format!("cliLog(JSON.parse(await serverFetch('{url}')).headers.host)");
    home.set("NO_PROXY", "");
    home.set("HTTP_PROXY", server().url(""));
    assert_eq!(home.script("run", host_seen("http://far.invalid/_echo")).ok(), "far.invalid");

    // This proxy speaks only TLS, so a plain request through it would fail.
    let unusable = Listening::over_tls(&home.work, "https-server.mjs", &[]);
    home.set("HTTP_PROXY", unusable.url());
    home.script("run", host_seen("http://far.invalid/_echo")).fails(1, "could not fetch");
    home.script("run", host_seen(&server().url("_echo"))).ok();
}
