//! Drives Chromium for an agent and a person: spaces, tabs, actions and snapshots.
//! It knows nothing of scripts or of the daemon.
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

mod agent;
mod browser;
mod capture;
mod config;
mod driver;
mod error;
mod fence;
mod home;
pub mod import;
mod input;
mod locate;
mod nearest;
mod op;
mod page;
mod person;
mod profiles;
mod receipt;
mod remote;
mod sessions;
mod settle;
mod space;
mod tab;
mod text;
mod trail;
mod visits;
mod window;
mod world;

pub use agent::{Agent, Completion, SpaceKey, SpaceOptions};
pub use config::Config;
pub use driver::{BrowserStatus, Driver};
pub use ego_snapshot::{RefInfo, Snapshot};
pub use error::{Error, Kind, Obstacle, Result};
pub use fence::Fence;
pub use home::create_private_dir;
pub use input::drag::Drag;
pub use input::keys::Modifiers;
pub use input::pointer::{Button, Click, Point, Spot};
pub use input::scroll::ScrollState;
pub use locate::Target;
pub use page::fetch::{Fetch, FetchedResponse};
pub use page::navigate::{Arrival, Goto, UrlMatch};
pub use page::observe::{PageInfo, PageSize, SnapshotOptions};
pub use page::screenshot::{Clip, ImageFormat, Screenshot};
pub use page::tabs::TabInfo;
pub use page::waits::Presence;
pub use page::{Page, PageOptions};
pub use person::{ChosenFile, PersonInput, SpaceOverview, TabOverview, View};
pub use profiles::{Login, LoginRequest, ProfileChange, ProfileInfo, Sites, check_profile_name};
pub use receipt::{NewTab, Receipt};
pub use sessions::PlainId;
pub use space::{BrowserEvent, Download, Ownership, SpaceInfo};
pub use tab::Dialog;
pub use tab::cast::{Pace, Picture};
pub use tab::console::ConsoleMessage;
pub use tab::network::RequestSummary;
pub use trail::{Outcome, Recording, TrailStep};
pub use visits::Visit;
