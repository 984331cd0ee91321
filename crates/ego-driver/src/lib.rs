//! Drives Chromium for an agent and a person: spaces, tabs, actions and snapshots.
//! It runs no scripts and needs no daemon, although its messages name the script helpers, for a model to act on.
//!
//! A [`Driver`] owns a home. An [`Agent`] is one run, with its chosen space. A [`Page`] works on that space's tabs.
//!
//! ```
//! use ego_driver::{Click, Config, Driver, Goto, PageOptions, SnapshotOptions, SpaceOptions};
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let home = tempfile::tempdir()?;
//! let driver = Driver::open(Config::new(home.path()))?;
//! let agent = driver.agent();
//! agent.use_space(&"press the button".into(), &SpaceOptions::default())?;
//!
//! let page = agent.page(PageOptions::default());
//! page.goto("data:text/html,<button onclick=\"this.after('Saved')\">Save</button>", Goto::default()).await?;
//! page.click("text=Save", Click::default()).await?;
//! assert!(page.snapshot(SnapshotOptions::default()).await?.content.contains("Saved"));
//! driver.shutdown().await;
//! # Ok(()) }
//! ```

// The layers, from the lowest up, are: text, error, home, config, policy, chromium, tab, page, profiles, space, api.
// Each imports only from lower ones.
mod api;
mod chromium;
mod config;
mod error;
mod home;
mod page;
mod policy;
mod profiles;
mod space;
mod tab;
mod text;

pub use api::agent::{Agent, Completion, SpaceOptions};
pub use api::browsers::BrowserStatus;
pub use api::driver::Driver;
pub use api::login::{Login, LoginRequest};
pub use api::page::labels::{Finished, Keep, LabelledTab, TabHandle};
pub use api::page::tabs::TabInfo;
pub use api::page::waits::MatchedUrl;
pub use api::page::writes::ApprovedWrite;
pub use api::page::{Page, PageOptions};
pub use api::person::{
    ChosenFile, KeyPress, PageCondition, PersonInput, PersonReply, ShownRequest, SpaceOverview, TabOverview, View,
    WriteAnswer, WritePrompt,
};
pub use api::profiles::{ProfileChange, ProfileInfo};
pub use chromium::plain::{PlainBrowser, PlainLaunch};
pub use config::Config;
pub use config::proxy::{Proxies, Proxy};
pub use config::settings::{Authority, ProfileSettings};
pub use ego_snapshot::{RefInfo, Snapshot};
pub use error::{Dialog, Error, Kind, Obstacle, Result};
pub use page::actions::drag::Drag;
pub use page::actions::keys::Modifiers;
pub use page::actions::mouse::{Button, Click, Spot};
pub use page::actions::receipt::{NewTab, Receipt};
pub use page::actions::select::Choice;
pub use page::actions::upload::FileChooser;
pub use page::geometry::{PageSize, Point, ScrollState};
pub use page::locate::Target;
pub use page::navigate::{Arrival, Goto};
pub use page::person::{DropdownOption, PickerField};
pub use page::read::fetch::{Fetch, FetchedResponse, Response};
pub use page::read::screenshot::{Clip, ImageFormat, Screenshot};
pub use page::read::{PageInfo, SnapshotOptions};
pub use page::urls::UrlMatch;
pub use page::waits::{LoadState, Presence};
pub use policy::writes::{RequestPattern, WriteField, WriteKind, WriteMode, WritePolicy, WritePolicyChange, WriteRule};
pub use policy::{AllowedFolders, Sites};
pub use profiles::import;
pub use profiles::login_lock::LoginLock;
pub use space::labels::OpenedBy;
pub use space::recording::Video;
pub use space::traffic::{RequestDetails, Timing};
pub use space::trail::{
    AgentState, Approval, History, Outcome, ScriptEnding, Sender, SiteRequest, SpaceSummary, TrailStep, TransferredFile,
};
pub use space::writes::{HeldWrite, WriteRequest};
pub use space::{BrowserEvent, Download, DownloadStart, Ownership, SpaceInfo, SpaceKey};
pub use tab::clipboard::Copied;
pub use tab::console::ConsoleMessage;
pub use tab::emulation::{ColorScheme, Emulation, Geolocation, Network, ReducedMotion, Viewport};
pub use tab::mocks::{Mock, MockAction};
pub use tab::network::RequestSummary;
pub use tab::screencast::{Pace, Picture};
pub use tab::settings::TestSettings;

/// What our other crates need from this one. It is not part of the API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use ego_cdp::replace_lone_surrogates;

    pub use crate::api::person::write_prompt::WRITE_PROMPT_SCRIPT;
    pub use crate::api::trail::Recording;
    pub use crate::chromium::OLDEST_BROWSER;
    pub use crate::chromium::proxy::check_proxy;
    pub use crate::config::flags::VARIABLE as FLAGS_VARIABLE;
    pub use crate::config::sandbox::{LEAVE_SANDBOX, is_offline, is_sandboxed, may_end_with_command};
    pub use crate::config::{default_home, downloaded::DownloadedBrowser};
    pub use crate::policy::code::{may_be_secret, may_hold_secret};
    pub use crate::policy::redact;
    pub use crate::profiles::SavedSettings;
    pub use crate::profiles::temporary::PlainId;
    pub use crate::profiles::{check_profile_name, guards_writes};
    pub use crate::space::first_visits::FirstVisit;
    pub use crate::space::saved::{check_saved_spaces, is_all_stopped};
    pub use crate::space::trail::redact::ArgumentKinds;
}
