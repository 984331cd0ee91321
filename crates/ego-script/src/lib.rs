//! The ego-browser helper table and its script hosts.
//!
//! A [`Helper`] is described once; the [`Table`] of them yields dispatch, `help()`, the reference page and the
//! TypeScript declarations. A [`Session`] joins the two sides of a run: the [`Caller`], who owns the files, and a
//! [`Backend`], which reaches the browser. This crate knows nothing of the daemon or its socket.
//!
//! A program can run scripts itself, with helpers of its own:
//!
//! ```
//! use std::sync::Arc;
//!
//! use ego_driver::{Config, Driver};
//! use ego_script::{Caller, Failure, Helper, Limits, LocalBackend, Script, Session, Table, run_embedded};
//!
//! #[derive(serde::Deserialize, schemars::JsonSchema)]
//! struct Lookup {
//!     customer: String,
//! }
//!
//! async fn lookup(_: Caller, args: Lookup) -> Result<String, Failure> {
//!     Ok(format!("{}@example.com", args.customer))
//! }
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let home = tempfile::tempdir()?;
//! let driver = Driver::open(Config::new(home.path()))?;
//!
//! let ours = vec![Helper::caller("emailOf", &["customer"], "Find a customer's address.", lookup)];
//! let table = Arc::new(Table::standard().with("Our records", ours));
//! let backend = LocalBackend::new(table.clone(), driver.agent());
//! let session = Session::new(table, Caller::from_env(home.path())?, backend);
//! run_embedded(&session, Script::new("cliLog(await emailOf('ada'))")?, Limits::default()).await?;
//! driver.shutdown().await;
//! # Ok(())
//! # }
//! ```

mod argument_kind;
mod backend;
mod browse;
mod caller;
mod failure;
#[doc(hidden)]
pub mod framing;
mod helpers;
mod host;
#[doc(hidden)]
pub mod limits;
mod local_backend;
mod manual;
mod output;
mod results;
mod saved_tools;
mod table;
mod text;
mod values;

pub use argument_kind::ArgumentKind;
pub use backend::{Backend, Reply};
pub use browse::{Report, Spec, browse};
pub use caller::Caller;
#[doc(hidden)]
pub use ego_driver::internal::replace_lone_surrogates;
pub use failure::{Failure, Json};
pub use host::{Ending, Limits, Script, run_embedded, run_node};
pub use local_backend::LocalBackend;
pub use output::{Output, Stdio};
#[doc(hidden)]
pub use table::{Effect, Helper, Next, Session, Side, Table};
pub use values::{Args, Code, Seconds, TabId};
