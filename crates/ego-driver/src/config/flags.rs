//! The flags that the person adds to the browser's command line.

use crate::{Error, Result};

pub const VARIABLE: &str = "EGO_BROWSER_FLAGS";
/// The starts of the flags that we must decide, each with what to say of it.
const RESERVED: [(&str, &str); 9] = [
    ("--remote-debugging", "it would open the browser to other programs"),
    ("--user-data-dir", "use EGO_BROWSER_USER_DATA_DIR"),
    ("--profile-directory", "use a profile of ego-browser"),
    ("--headless", "use EGO_BROWSER_HEADLESS"),
    ("--proxy-server", "use `ego-browser profiles set NAME --proxy URL`"),
    ("--proxy-bypass-list", "use `ego-browser profiles set NAME --proxy-bypass HOST`"),
    ("--host-resolver-rules", "it keeps pages from the dashboard and from other sites"),
    ("--host-rules", "it would let pages reach the dashboard"),
    ("--webrtc-ip-handling-policy", "it keeps a confined profile to its sites"),
];
/// The browser reads only the last flag of a name, and these hold lists.
const LISTS: [&str; 2] = ["--enable-features=", "--disable-features="];

pub(crate) fn check(flag: &str) -> Result<()> {
    // The value may be a secret.
    let name = flag.split('=').next().unwrap_or_default();
    let problem = match RESERVED.iter().find(|(start, _)| name.starts_with(start)) {
        Some((_, advice)) => advice,
        None if name.len() > 2 && name.starts_with("--") => return Ok(()),
        None => "write it as --name or --name=value",
    };
    Err(Error::InvalidArgument(format!("{name:?} cannot be a flag of the browser: {problem}.")))
}

/// The flags for every browser that this process starts.
pub(crate) fn from_env() -> Result<Vec<String>> {
    let flags = std::env::var(VARIABLE).unwrap_or_default();
    let checked = flags.split_whitespace().map(|flag| check(flag).map(|()| flag.to_owned()));
    checked.collect::<Result<_>>().map_err(|error| Error::InvalidArgument(format!("{VARIABLE}: {error}")))
}

/// Joins the flags that give parts of one list.
pub(crate) fn join_lists(mut flags: Vec<String>) -> Vec<String> {
    for list in LISTS {
        let parts = flags.extract_if(.., |flag| flag.starts_with(list)).map(|flag| flag[list.len()..].to_owned());
        let parts: Vec<_> = parts.collect();
        flags.extend((!parts.is_empty()).then(|| format!("{list}{}", parts.join(","))));
    }
    flags
}
