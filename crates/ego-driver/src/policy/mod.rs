//! The rules on what an agent may reach and see. They need no browser, so they can be read and tested on their own.

pub(crate) mod code;
mod folders;
pub(crate) mod raw_cdp;
mod secrets;
mod site_allowlist;
mod sites;
pub(crate) mod writes;

pub use self::folders::AllowedFolders;
pub use self::secrets::redact;
pub(crate) use self::secrets::{Entered, MASK, Secrets, archive, is_secret_header};
pub use self::sites::Sites;
