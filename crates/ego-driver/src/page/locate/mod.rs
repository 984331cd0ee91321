//! From a target to the one element that it means.

pub(crate) mod forms;
pub(crate) mod nearest;
pub(super) mod nodes;
pub(crate) mod position;
mod presence;
mod query;
mod refs;
mod search;

use ego_snapshot::Intent;

pub(super) use self::presence::{Seen, look_for};
pub(super) use self::search::reveal_closed_roots;
use super::Op;
use super::injected::functions::document::Identify;
use super::injected::functions::{Function, OnElement};
use super::injected::messages::{Answer, Invocation};
use super::injected::{Element, World};
use crate::text::clip;
use crate::{Error, Result};

/// A ref (`@21`), a CSS selector, `xpath=…`, `text=…` or `loc=…`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub text: String,
    /// Picks one of several matches, from 0.
    pub nth: Option<usize>,
}

impl Target {
    /// The same target, narrowed to one of its matches, from 0.
    pub fn nth(self, nth: impl Into<Option<usize>>) -> Self {
        Self { nth: nth.into(), ..self }
    }
}

impl<T: Into<String>> From<T> for Target {
    fn from(text: T) -> Self {
        Self { text: text.into(), nth: None }
    }
}

/// Which of several matches is meant. A `loc=` always needs exactly one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pick {
    First,
    FirstVisible,
    /// For input: the only visible one. Words mean something to click.
    OnlyVisible,
    /// The same, but words mean the control that they name: a field to fill, a list to choose from, a box to tick.
    Field,
    List,
    Checkbox,
    /// A field or a list.
    AnyField,
    /// For file inputs, which are often hidden: the only visible one, else the only one.
    Only,
    /// The first visible one. Words mean the table that they name, and must name only one.
    Table,
}

impl Pick {
    fn intent(self) -> Intent {
        match self {
            Self::First | Self::FirstVisible => Intent::Read,
            Self::OnlyVisible => Intent::Click,
            Self::Field => Intent::Fill,
            Self::List => Intent::Select,
            Self::Checkbox => Intent::Check,
            Self::AnyField => Intent::SetValue,
            Self::Only => Intent::Upload,
            Self::Table => Intent::ReadTable,
        }
    }
}

/// An element to act on: found anew at each attempt, or in hand already.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Target(&'a Target),
    Element(&'a Element),
}

impl Subject<'_> {
    pub async fn call<F: Function<On = OnElement>>(self, op: &Op, function: &F) -> Result<(Element, F::Reply)> {
        self.call_picking(op, Pick::OnlyVisible, function).await
    }

    pub async fn call_picking<F: Function<On = OnElement>>(
        self,
        op: &Op,
        pick: Pick,
        function: &F,
    ) -> Result<(Element, F::Reply)> {
        match self {
            Self::Target(target) => locate(op, target, pick, function).await,
            Self::Element(element) => Ok((element.clone(), element.call(op, function).await?)),
        }
    }
}

/// An element that was found, with the answer of the function that was called on it.
struct Located {
    world: World,
    answer: Answer,
}

impl Located {
    /// `label` names the element where the page did not.
    fn into_reply<R: serde::de::DeserializeOwned>(mut self, label: &str) -> Result<(Element, R)> {
        let label = self.answer.label.take().unwrap_or_else(|| label.to_owned());
        let handle = self.answer.handle.unwrap_or_default();
        let reply = self.answer.into_reply(&label)?;
        Ok((Element { world: self.world, handle, label }, reply))
    }
}

/// Waits for the target.
pub(super) async fn element(op: &Op, target: &Target, pick: Pick) -> Result<Element> {
    Ok(op.retry(|| locate(op, target, pick, &Identify {})).await?.0)
}

/// One attempt to find the target and call a function on it. For plain CSS that is one round trip.
pub(super) async fn locate<F: Function<On = OnElement>>(
    op: &Op,
    target: &Target,
    pick: Pick,
    function: &F,
) -> Result<(Element, F::Reply)> {
    let invocation = &Invocation::of(function);
    let located = match parse(target)? {
        ego_snapshot::Target::Ref(number) => refs::resolve(op, number, invocation).await?,
        ego_snapshot::Target::Query(query) => query::resolve(op, target, &query, pick, invocation).await?,
    };
    located.into_reply(&target.text)
}

fn parse(target: &Target) -> Result<ego_snapshot::Target> {
    ego_snapshot::Target::parse(&target.text).map_err(|reason| invalid(target, reason))
}

fn invalid(target: &Target, reason: impl ToString) -> Error {
    Error::InvalidSelector { target: clip(&target.text, 200), reason: reason.to_string() }
}
