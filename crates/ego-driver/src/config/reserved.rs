//! The profile names that stand for a browser which the operator supplies.

use crate::{Config, Error};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reserved {
    Cdp,
    WebDriver,
    UserData,
}

impl Reserved {
    pub const ALL: [Self; 3] = [Self::Cdp, Self::WebDriver, Self::UserData];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// The remote browser that new spaces open in, if one is set.
    pub fn default_in(config: &Config) -> Option<Self> {
        [Self::Cdp, Self::WebDriver].into_iter().find(|kind| kind.is_set(config))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Cdp => "remote-cdp",
            Self::WebDriver => "remote-webdriver",
            Self::UserData => "user-attached",
        }
    }

    pub fn variable(self) -> &'static str {
        match self {
            Self::Cdp => "EGO_BROWSER_CDP_URL",
            Self::WebDriver => "EGO_BROWSER_WEBDRIVER_URL",
            Self::UserData => "EGO_BROWSER_USER_DATA_DIR",
        }
    }

    pub fn is_set(self, config: &Config) -> bool {
        match self {
            Self::Cdp => config.cdp_url.is_some(),
            Self::WebDriver => config.webdriver_url.is_some(),
            Self::UserData => config.user_data_dir.is_some(),
        }
    }

    pub fn unset(self) -> Error {
        Error::InvalidArgument(format!(
            "Profile {:?} works only when the operator has set {}. Ask them, or use another profile.",
            self.name(),
            self.variable()
        ))
    }
}
