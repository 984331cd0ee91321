//! The object API: the members of TaskSpace, Page and the rest. `js/objects.js` builds the objects from these entries.

mod actions;
mod files;
mod glob;
mod input;
mod page;
mod task;
mod waits;

use ego_driver::{Page, Receipt, Result};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

pub(super) use self::task::{TaskSpace, globals};
use super::NoArgs;
use crate::Helper;

/// The name of each object's type, with its members.
pub(super) fn groups() -> [(&'static str, Vec<Helper>); 6] {
    let page = [page::members(), actions::members(), waits::members()];
    [
        ("TaskSpace", task::members()),
        ("Page", page.into_iter().flatten().collect()),
        ("PageMouse", input::mouse()),
        ("PageKeyboard", input::keyboard()),
        ("PageDownload", files::download()),
        ("FileChooser", files::chooser()),
    ]
}

/// Declares results that a script gets as another type than the JSON that is sent.
macro_rules! script_types {
    ($($name:ident($sent:ty) = $shown:literal;)*) => {$(
        #[derive(serde::Serialize, schemars::JsonSchema)]
        #[schemars(inline, extend("tsType" = $shown))]
        pub(in crate::helpers) struct $name(#[schemars(with = "serde_json::Value")] $sent);
    )*};
}
use script_types;

script_types! {
    PageObject(ego_driver::TabHandle) = "Page";
}

/// A member that `js/objects.js` answers by itself.
fn local<R: JsonSchema>(name: &'static str, summary: &'static str) -> Helper {
    Helper::script::<NoArgs, R>(name, &[], summary).synchronous()
}

/// What an action hit, and what it began.
#[derive(Serialize, JsonSchema)]
struct PageReceipt {
    #[serde(flatten)]
    receipt: Receipt,
    /// The tabs that opened. `task.page(label)` gives each one's Page.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    popups: Vec<Popup>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline)]
struct Popup {
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    target_id: String,
}

/// A method that sends input. Its receipt names popups by their labels.
fn action<A, F>(
    name: &'static str,
    positional: &'static [&'static str],
    summary: &'static str,
    handler: impl Fn(Page, A) -> F + Send + Sync + 'static,
) -> Helper
where
    A: DeserializeOwned + JsonSchema,
    F: Future<Output = Result<Receipt>> + Send + 'static,
{
    Helper::page(name, positional, summary, move |page, args| {
        let (agent, acting) = (page.agent().clone(), handler(page, args));
        async move {
            let receipt = acting.await?;
            let tabs = if receipt.popups.is_empty() { Vec::new() } else { agent.tab_handles()? };
            let opened = tabs.into_iter().filter(|tab| receipt.popups.contains(&tab.target_id));
            let popups = opened.map(|tab| Popup { label: tab.label, target_id: tab.target_id }).collect();
            Result::<_>::Ok(PageReceipt { receipt, popups })
        }
    })
}
