//! The functions of the injected script, each with its arguments and its reply.
//!
//! These declarations also yield `js/injected/protocol.d.ts`, against which the type checker holds the JavaScript. To
//! add a function, declare it here, run `UPDATE=1 cargo test --workspace --lib declarations`, and list it in
//! `js/injected/index.js`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) trait Function: Serialize + Sync {
    const NAME: &'static str;
    /// [`OnElement`] or [`OnDocument`].
    type On;
    type Reply: DeserializeOwned;
}

pub(crate) enum OnElement {}
pub(crate) enum OnDocument {}

/// The reply of a function that gives a list with nodes in it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "unknown[]"))]
pub(crate) struct NodeList;

macro_rules! functions {
    ($($(#[doc = $doc:literal])* $on:ident $js:literal $name:ident
        { $($(#[$meta:meta])* $field:ident: $type:ty),* $(,)? } -> $reply:ty;)*) => {
        $(
            $(#[doc = $doc])*
            #[derive(serde::Serialize)]
            #[cfg_attr(test, derive(ts_rs::TS))]
            #[serde(rename_all = "camelCase")]
            pub(crate) struct $name { $($(#[$meta])* pub $field: $type),* }

            impl super::Function for $name {
                const NAME: &'static str = $js;
                type On = super::$on;
                type Reply = $reply;
            }
        )*

        #[cfg(test)]
        pub(in crate::page::injected) fn declare(file: &mut crate::page::injected::declarations::Declarations) {
            $(file.add_function::<$name>(stringify!($on));)*
        }
    };
}

/// Declares the structs and enums that arguments and replies are made of.
macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

pub(crate) mod choices;
pub(crate) mod document;
pub(crate) mod fields;
pub(crate) mod person;
pub(crate) mod pointer;
pub(crate) mod widgets;
