//! A small, forgiving Chrome DevTools Protocol client. It knows no selectors, tabs or spaces.
//!
//! A call is written when it is made, not when it is awaited, so calls made in a row travel together and in order.
//!
//! ```no_run
//! use ego_cdp::{Connection, protocol::GetTargets};
//!
//! # async fn show(cdp: Connection) -> ego_cdp::Result<()> {
//! for target in cdp.call(None, &GetTargets {}).await?.target_infos {
//!     println!("{}", target.url);
//! }
//! # Ok(()) }
//! ```

mod buffer;
mod cbor;
mod connection;
mod error;
mod message;
pub mod protocol;
mod sessions;
mod transport;
mod websocket;

pub use buffer::{BufferedEvent, EVENT_CAPACITY, EventBuffer};
pub use connection::{Connection, Event, Pending};
pub use error::{Error, Result};
pub use message::{FromReply, Message, replace_lone_surrogates};
pub use sessions::SESSION_TTL;
pub use transport::Transport;
pub use websocket::{ACCEPTED_HOST, refuses_host_name};
