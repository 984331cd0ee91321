//! A Chromium or chromedriver that is not ego-browser's, as a person or an operator would run it.

use std::{
    fs,
    path::Path,
    process::{Child, Command, Stdio},
};

use ego_driver::Config;
use serde_json::Value;

use super::eventually;

/// Ends its program when its input closes, so it does even if the tests are killed.
const SUPERVISOR: &str = r#""$@" </dev/null & read _; kill -s "${END_WITH:-TERM}" $!; wait"#;

/// A program on a loopback port. Dropping it asks it to end, and waits.
pub struct Listening {
    pub port: u16,
    supervisor: Child,
}

impl Listening {
    /// A headless Chromium on this user-data folder, with a debugging port.
    pub fn chromium(user_data: &Path, arguments: &[&str]) -> Self {
        let announcement = user_data.join("DevToolsActivePort");
        fs::create_dir_all(user_data).unwrap();
        let _ = fs::remove_file(&announcement);
        let mut command = supervised(&Config::from_env().unwrap().find_browser().unwrap());
        // On TERM, Chromium would not save its cookies. It heeds HUP even under nohup, unlike chromedriver.
        command.env("END_WITH", "HUP");
        command.args(["--headless", "--no-sandbox", "--no-first-run", "--remote-debugging-port=0"]);
        command.args(["--disable-background-networking", "--disable-component-update"]);
        command.arg(format!("--user-data-dir={}", user_data.display())).args(arguments).stdout(Stdio::null());
        Self::start(command, || fs::read_to_string(&announcement).ok()?.split_once('\n')?.0.parse().ok())
    }

    pub fn chromedriver(folder: &Path) -> Self {
        let log = folder.join("chromedriver.log");
        let mut command = supervised(Path::new("chromedriver"));
        command.arg("--port=0").stdout(fs::File::create(&log).unwrap());
        let port =
            || fs::read_to_string(&log).ok()?.split_once("successfully on port ")?.1.split_once('.')?.0.parse().ok();
        Self::start(command, port)
    }

    pub fn start(mut command: Command, announced: impl Fn() -> Option<u16>) -> Self {
        let mut started = Self { port: 0, supervisor: command.spawn().unwrap() };
        eventually("the program listens", || announced().map(|port| started.port = port).is_some());
        started
    }

    /// A Node.js server from `support/`, with a new certificate that it reads from `cert.pem` in `folder`.
    pub fn over_tls(folder: &Path, script: &str, arguments: &[&str]) -> Self {
        let certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
                       -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
        let certified = Command::new("openssl").args(certify.split_whitespace()).current_dir(folder).output();
        assert!(certified.unwrap().status.success());
        let mut node = supervised(Path::new("node"));
        node.arg(super::tests_path("it/support").join(script)).args(arguments).current_dir(folder);
        Self::start(node, || fs::read_to_string(folder.join("port")).ok()?.parse().ok())
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// The JSON answer to a request.
    pub fn ask(&self, method: &str, path: &str) -> Value {
        let fetch = "fetch(process.argv[1], {method: process.argv[2]}).then(r => r.text()).then(console.log)";
        let output = Command::new("node").args(["-e", fetch, &format!("{}{path}", self.url()), method]).output();
        serde_json::from_slice(&output.unwrap().stdout).unwrap_or_default()
    }

    /// The URLs of a Chromium's tabs, sorted.
    pub fn tabs(&self) -> Vec<String> {
        let targets = self.ask("GET", "/json/list");
        let pages = targets.as_array().expect("a running browser").iter().filter(|target| target["type"] == "page");
        let mut urls: Vec<_> = pages.map(|page| page["url"].as_str().unwrap().to_owned()).collect();
        urls.sort();
        urls
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.supervisor.wait();
    }
}

pub fn supervised(program: &Path) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", SUPERVISOR, "sh"]).arg(program).stdin(Stdio::piped()).stderr(Stdio::null());
    command
}
