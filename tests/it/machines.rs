//! The machines that people have, as far as this one can imitate them. Bubblewrap keeps each imitation private.

mod browsers;
mod doctor;
mod sandbox;
mod settings;
mod surroundings;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ego_driver::Config;

use crate::support::browsers::{Listening, supervised};
use crate::support::{Home, Ran, Running, home::binary, server, tests_path};

const PASSWORD: &str = "open/s@same 7";

/// Runs `ego-browser ARGS…` through a shell's line, which has the program as `"$0"` and the arguments as `"$@"`.
fn through(home: &Home, line: &str, args: &[&str]) -> Ran {
    let program = binary();
    let args = [&["-c", line, program.to_str().unwrap()], args].concat();
    Running::start(&mut home.command_of(Path::new("sh"), &args), "").finish()
}

/// Runs it under bubblewrap with these options.
fn wrapped(home: &Home, options: &str, args: &[&str]) -> Ran {
    through(home, &format!(r#"exec bwrap {options} "$0" "$@""#), args)
}

/// The arguments that run a script in the space `work`.
fn in_space(script: &str) -> [&str; 5] {
    ["run", "-s", "work", "-e", script]
}

fn chromium() -> PathBuf {
    Config::from_env().unwrap().find_browser().unwrap()
}

fn write_program(path: &Path, script: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    // By another process: a file that this one has open for writing while a test forks cannot be run.
    let write = r#"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""#;
    assert!(Command::new("sh").args(["-c", write]).arg(path).arg(script).status().unwrap().success());
}

/// The proxy of `company-proxy.mjs`. The authority in `ca.pem` has signed the certificate of its secure site.
fn company_proxy(folder: &Path) -> Listening {
    let new_key = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
    for purpose in [
        "-keyout ca.key -out ca.pem -subj /CN=Company",
        "-keyout key.pem -out cert.pem -subj /CN=site -CA ca.pem -CAkey ca.key \
         -addext subjectAltName=DNS:secure.example.com -addext basicConstraints=critical,CA:FALSE",
    ] {
        let arguments = new_key.split(' ').chain(purpose.split_whitespace());
        assert!(Command::new("openssl").args(arguments).current_dir(folder).output().unwrap().status.success());
    }
    let site = url::Url::parse(&server().url("")).unwrap();
    let mut node = supervised(Path::new("node"));
    node.arg(tests_path("it/support/company-proxy.mjs")).arg(site.port().unwrap().to_string()).current_dir(folder);
    Listening::start(node, || fs::read_to_string(folder.join("port")).ok()?.parse().ok())
}

/// Its URL with its login.
fn with_login(proxy: &Listening) -> String {
    format!("http://ada:open%2Fs%40same%207@127.0.0.1:{}", proxy.port)
}
