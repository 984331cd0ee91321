//! The public types. A [`Driver`](driver::Driver) owns a home, an [`Agent`](agent::Agent) is one run, and a
//! [`Page`](page::Page) passes each operation through the control gate to the `page` layer.

pub(crate) mod agent;
pub(crate) mod browsers;
pub(crate) mod driver;
mod first_visits;
mod idle;
pub(crate) mod login;
pub(crate) mod page;
pub(crate) mod person;
pub(crate) mod profiles;
mod temporary_profiles;
pub(crate) mod trail;
