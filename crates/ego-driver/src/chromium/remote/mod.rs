//! Browsers that something else started, which may be on another machine.

mod endpoint;
pub(crate) mod files;
mod http;
mod relay;
mod webdriver;

pub(crate) use self::endpoint::{attach, attach_to_folder};
pub(crate) use self::webdriver::WebDriverSession;
