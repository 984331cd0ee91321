//! Chooses in a custom list: adds what is missing, removes the surplus, closes it, and reads the result.
//!
//! No option is pressed twice, because the page may have taken the first press without showing it.

use std::time::Duration;

use tokio::time::Instant;

use super::popup::{self, CLOSE_TIMEOUT};
use super::search::{SCAN_TIMEOUT, Search};
use crate::page::Op;
use crate::page::actions::check::STATE_TIMEOUT;
use crate::page::actions::receipt::Receipt;
use crate::page::actions::{click, input, server_answer};
use crate::page::injected::Element;
use crate::page::injected::functions::choices::{
    FindConfirmButton, FindSurplus, KeepOption, PickEffect, ReadChoice, ReadList, ReadPick, Surplus,
};
use crate::page::injected::functions::document::NextFrame;
use crate::page::injected::functions::{Function, OnDocument};
use crate::page::injected::messages::Handle;
use crate::{Error, Obstacle, Result};

/// How a cascade writes the way to an option.
const PATH_SEPARATORS: [&str; 2] = [" / ", " > "];

pub(super) struct CustomList<'a> {
    op: &'a Op,
    widget: &'a Element,
    search: Search<'a>,
    /// The labels of the options asked for, as far as they have been found.
    labels: Vec<String>,
    /// The labels of the options and tags that have been pressed.
    pressed: Vec<String>,
    /// The last option has been pressed, so a dialog or a new page is the choice's own effect.
    is_complete: bool,
    /// The open list showed each change, and nothing since can have undone one.
    is_confirmed: bool,
    is_closed: bool,
    /// The dialog that had opened before the last option was pressed, which may be the list itself.
    dialog_before: Option<String>,
}

impl<'a> CustomList<'a> {
    pub fn new(op: &'a Op, widget: &'a Element) -> Self {
        let (labels, pressed, search) = (Vec::new(), Vec::new(), Search::new(widget));
        Self {
            op,
            widget,
            search,
            labels,
            pressed,
            is_complete: false,
            is_confirmed: true,
            is_closed: false,
            dialog_before: None,
        }
    }

    pub async fn choose(mut self, names: Vec<String>) -> Result<Receipt> {
        let (op, widget) = (self.op, self.widget);
        match input::follow_up(op, self.set(names)).await {
            Ok(None) if !self.is_complete => Err(op.tab().check_no_dialog().err().unwrap_or(Error::DocumentGone)),
            Ok(_) => Ok(Receipt::on(&widget.label).with_value(&self.labels.join(", "), false)),
            Err(error) => {
                // The first error is the one that the agent needs.
                let _ = input::follow_up(op, self.tidy()).await;
                Err(match error {
                    Error::Blocked { .. } | Error::Unsuitable { .. } if !self.pressed.is_empty() => {
                        widget.not_applied(format!("was changed in part: {:?} clicked. Then: {error}", self.pressed))
                    }
                    error => error,
                })
            }
        }
    }

    async fn call<F: Function<On = OnDocument>>(&self, function: &F) -> Result<F::Reply> {
        self.widget.world.call(self.op, function).await
    }

    fn state_op(&self) -> Op {
        self.op.with_new_timeout(STATE_TIMEOUT.min(self.op.timeout()))
    }

    /// An item of a menu may open a dialog. That is its whole effect, and must be neither confirmed nor closed.
    fn has_opened_dialog(&self) -> bool {
        self.is_closed && self.op.tab().state().effects.opened_dialog != self.dialog_before
    }

    async fn set(&mut self, names: Vec<String>) -> Result<()> {
        let view = popup::open(self.op, self.widget).await?;
        if view.takes_one && names.len() != 1 {
            return Err(self.widget.unsuitable(format!("takes one option, not {}.", names.len())));
        }
        let names = self.split_path(names).await?;
        for (index, name) in names.iter().enumerate() {
            self.add(name, index == 0, index + 1 == names.len()).await?;
        }
        self.is_complete = true;
        if self.has_opened_dialog() {
            return Ok(());
        }
        self.remove_surplus().await?;
        if !self.pressed.is_empty()
            && let Some(button) = self.call(&FindConfirmButton {}).await?
        {
            popup::press(self.op, &self.widget.relative(button)).await?;
        }
        self.close().await?;
        self.verify().await
    }

    /// Takes "Europe / France" as two steps, if the list has the first and not the whole.
    async fn split_path(&self, names: Vec<String>) -> Result<Vec<String>> {
        let [name] = &names[..] else { return Ok(names) };
        let Some(separator) = PATH_SEPARATORS.into_iter().find(|separator| name.contains(separator)) else {
            return Ok(names);
        };
        let steps: Vec<_> = name.split(separator).map(str::to_owned).collect();
        let is_path = !self.search.shows(self.op, name).await? && self.search.leads_on(self.op, &steps[0]).await?;
        Ok(if is_path { steps } else { names })
    }

    async fn add(&mut self, name: &str, is_opened: bool, is_last: bool) -> Result<()> {
        let (op, began) = (&self.op.with_new_timeout(self.op.timeout()), Instant::now());
        if !is_opened {
            popup::open(op, self.widget).await?;
        }
        let mut pressing = None;
        let option = loop {
            let option = self.search.find(op, name).await?;
            if option.chosen {
                break option;
            }
            // The search may have used up the time, and the list may yet be redrawn or come to rest.
            let pressing: &Op = pressing.get_or_insert_with(|| op.with_new_timeout(op.timeout()));
            self.is_complete = is_last;
            self.dialog_before = op.tab().state().effects.opened_dialog.clone();
            match click::press(pressing, &option.element, began).await {
                Err(Error::Blocked { obstacle, .. }) if !pressing.is_overdue() => {
                    self.is_complete = false;
                    self.call(&NextFrame {}).await?;
                    if matches!(obstacle, Obstacle::Hidden | Obstacle::Detached) && !self.search.has_typed() {
                        popup::open(pressing, self.widget).await?;
                    }
                }
                outcome => break outcome.map(|()| option)?,
            }
        };
        self.labels.push(option.label.clone());
        let effect = if option.chosen { PickEffect::Changed } else { self.await_effect(option.label).await? };
        if effect != PickEffect::Revealed || is_last {
            self.call(&KeepOption {}).await?;
        }
        if self.search.has_typed() && !self.is_closed && self.call(&ReadList {}).await?.takes_several {
            self.search.restore(op).await?;
        }
        self.search.forget();
        Ok(())
    }

    /// Waits for what the press on an option does.
    async fn await_effect(&mut self, label: String) -> Result<PickEffect> {
        self.pressed.push(label);
        let read = || async { Ok(Some(self.call(&ReadPick {}).await?).filter(|effect| *effect != PickEffect::None)) };
        let effect = self.state_op().poll(read).await?.unwrap_or(PickEffect::None);
        let answered = server_answer::wait(self.op).await?;
        self.is_closed = popup::closes(self.op, self.widget, Duration::ZERO).await?;
        self.is_confirmed &= effect == PickEffect::Changed && !answered;
        Ok(effect)
    }

    async fn remove_surplus(&mut self) -> Result<()> {
        let (began, mut scrolling) = (Instant::now(), false);
        loop {
            let surplus = self.call(&FindSurplus { scrolling }).await?;
            match surplus {
                Surplus::None => return Ok(()),
                _ if began.elapsed() > SCAN_TIMEOUT => {
                    return Err(self
                        .widget
                        .not_applied("may hold other options too. There was no time to remove all."));
                }
                Surplus::OutOfSight => {
                    let op = &self.op.with_new_timeout(self.op.timeout());
                    if !popup::open(op, self.widget).await?.open {
                        return Ok(());
                    }
                    scrolling = true;
                }
                Surplus::Option { label, .. } | Surplus::Tag { label, .. } if self.pressed.contains(&label) => {
                    self.await_removal(&label).await?;
                }
                Surplus::Option { handle, label } => {
                    popup::press(self.op, &self.widget.relative(handle)).await?;
                    self.await_effect(label).await?;
                }
                Surplus::Tag { label, handle, is_button } => self.remove_tag(label, handle, is_button).await?,
            }
        }
    }

    async fn remove_tag(&mut self, label: String, handle: Handle, is_button: bool) -> Result<()> {
        let remover = self.widget.relative(handle);
        match click::press(self.op, &remover, Instant::now()).await {
            Err(error) if error.is_retryable() => {
                self.close().await?;
                popup::press(self.op, &remover).await?;
            }
            outcome => outcome?,
        }
        // A tag with no button is selected by the click. Unlike Backspace, Delete takes no other tag if it was not.
        if !is_button {
            input::press_named(self.op, "Delete").await?;
        }
        self.pressed.push(label);
        server_answer::wait(self.op).await.map(drop)
    }

    async fn await_removal(&self, label: &str) -> Result<()> {
        let is_gone = || async {
            Ok(match self.call(&FindSurplus { scrolling: false }).await? {
                Surplus::Option { label: held, .. } | Surplus::Tag { label: held, .. } => held != label,
                Surplus::None | Surplus::OutOfSight => true,
            })
        };
        if self.state_op().eventually(is_gone).await? {
            return Ok(());
        }
        Err(self.widget.not_applied(format!("also holds {label:?}, which a click did not remove.")))
    }

    async fn close(&mut self) -> Result<()> {
        let stays_open = self.pressed.is_empty() || self.is_closed || self.call(&ReadList {}).await?.takes_several;
        let escaped =
            popup::close(self.op, self.widget, if stays_open { Duration::ZERO } else { CLOSE_TIMEOUT }).await?;
        self.is_confirmed &= !escaped;
        Ok(())
    }

    async fn verify(&mut self) -> Result<()> {
        // Some lists save their choice only as they close.
        if !self.pressed.is_empty() && !self.is_closed && server_answer::wait(self.op).await? {
            self.is_confirmed = false;
        }
        let in_field = &ReadChoice { in_list: false };
        let is_kept = || async { Ok(self.call(in_field).await?.kept.unwrap_or(self.is_confirmed)) };
        if self.state_op().eventually(is_kept).await? || self.has_opened_dialog() {
            return Ok(());
        }
        let mut shown = self.call(in_field).await?;
        if shown.kept.is_none() && popup::open(&self.state_op(), self.widget).await.is_ok_and(|view| view.open) {
            shown.kept = self.call(&ReadChoice { in_list: true }).await?.kept;
            popup::close(self.op, self.widget, Duration::ZERO).await?;
        }
        if shown.kept == Some(true) {
            return Ok(());
        }
        let wanted = self.labels.iter().map(|label| format!("{label:?}")).collect::<Vec<_>>().join(", ");
        let shows = if shown.shows.is_empty() { String::new() } else { format!(" It shows {:?}.", shown.shows) };
        Err(self.widget.not_applied(format!("does not show {wanted} as chosen, although that was clicked.{shows}")))
    }

    /// After a failure, leaves neither search text nor an open list behind.
    async fn tidy(&mut self) -> Result<()> {
        self.search.restore(self.op).await?;
        popup::close(self.op, self.widget, Duration::ZERO).await.map(drop)
    }
}
