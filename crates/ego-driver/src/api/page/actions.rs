//! The actions of a [`Page`].

use std::path::PathBuf;
use std::time::Duration;

use super::Page;
use super::access::Access;
use super::mask::Mask;
use crate::page::actions::keys::Key;
use crate::page::actions::{check, click, drag, fill, handle_dialog, held, keyboard, scroll, select, upload};
use crate::page::navigate::NAVIGATION_TIMEOUT;
use crate::page::{ACTION_TIMEOUT, Op};
use crate::{Button, Choice, Click, Drag, Modifiers, Point, Receipt, Result, ScrollState, Spot, Target};

/// Refuses a bad chord at once. Its key is known only with the browser, whose system decides what it means.
fn key_of(chord: &str, held: Modifiers) -> Result<impl Fn(&crate::page::Op) -> Result<Key>> {
    Key::parse(chord, held, false)?;
    Ok(move |op: &crate::page::Op| Key::parse(chord, held, op.tab().browser.is_mac()))
}

impl Page {
    async fn act<T: Mask, F: Future<Output = Result<T>>>(&self, work: impl FnOnce(Op) -> F) -> Result<T> {
        self.run_as(Access::Input, ACTION_TIMEOUT, work).await
    }

    /// Waits until the spot can be clicked, and fails rather than click anything else.
    pub async fn click(&self, spot: impl Into<Spot>, click: Click) -> Result<Receipt> {
        let spot = &spot.into();
        self.act(|op| async move {
            click::run(&op, spot, Click { modifiers: click.modifiers.on(op.tab().browser.is_mac()), ..click }).await
        })
        .await
    }

    /// Moves the pointer onto an element or a point.
    pub async fn hover(&self, spot: impl Into<Spot>) -> Result<Receipt> {
        self.click(spot, Click { clicks: 0, ..Click::default() }).await
    }

    /// Presses at the first spot, moves through the others, and releases at the last.
    pub async fn drag(&self, path: &[Spot], drag: Drag) -> Result<Receipt> {
        self.act(|op| async move { drag::run(&op, path, drag).await }).await
    }

    /// Replaces the text of an input, a textarea or an editor.
    pub async fn fill(&self, target: impl Into<Target>, value: &str) -> Result<Receipt> {
        let target = &target.into();
        self.act(|op| async move { fill::run(&op, target, value, false).await }).await
    }

    /// Adds to the end of the text.
    pub async fn append(&self, target: impl Into<Target>, value: &str) -> Result<Receipt> {
        let target = &target.into();
        self.act(|op| async move { fill::run(&op, target, value, true).await }).await
    }

    /// Picks options by their exact value or label.
    pub async fn select(&self, target: impl Into<Target>, wanted: &[String]) -> Result<Receipt> {
        let target = &target.into();
        let choices: &Vec<_> = &wanted.iter().cloned().map(Choice::ValueOrLabel).collect();
        self.act(|op| async move { select::run(&op, target, choices, false).await }).await
    }

    /// The same, with options that may be named by one of the two, or by position. With none, a native list is cleared.
    pub async fn choose(&self, target: impl Into<Target>, choices: &[Choice]) -> Result<Receipt> {
        let target = &target.into();
        self.act(|op| async move { select::run(&op, target, choices, true).await }).await
    }

    /// Ticks or clears a checkbox, switch or radio button. It clicks only if the state is wrong.
    pub async fn set_checked(&self, target: impl Into<Target>, checked: bool) -> Result<Receipt> {
        let target = &target.into();
        self.act(|op| async move { check::run(&op, target, checked).await }).await
    }

    /// Gives files to a file input, or to whatever opens a file chooser.
    pub async fn upload(&self, target: impl Into<Target>, paths: &[PathBuf]) -> Result<Receipt> {
        let target = &target.into();
        self.give_files(paths, |op| async move { upload::run(&op, target, paths).await }).await
    }

    /// Puts the files in the space's history once the page has them.
    async fn give_files<F: Future<Output = Result<Receipt>>>(
        &self,
        paths: &[PathBuf],
        give: impl FnOnce(Op) -> F,
    ) -> Result<Receipt> {
        let space = self.agent.space_for_pages()?;
        let upload = |op: Op| async move {
            let url = op.tab().url();
            let receipt = give(op).await?;
            space.record_uploads(paths, &url);
            Ok(receipt)
        };
        self.act(upload).await
    }

    /// Answers the request for files that has this id, or without one, the page's latest.
    pub async fn choose_files(&self, chooser: Option<i64>, paths: &[PathBuf]) -> Result<Receipt> {
        self.give_files(paths, |op| async move { upload::answer_chooser(&op, chooser, paths).await }).await
    }

    /// Gives an element the keyboard focus without clicking it. A field's caret goes to the end of its text.
    pub async fn focus(&self, target: impl Into<Target>) -> Result<Receipt> {
        let target = &target.into();
        self.act(|op| async move { keyboard::focus(&op, target).await }).await
    }

    /// Presses a key or a chord, such as `Enter` or `Control+a`.
    pub async fn press_key(&self, chord: &str, modifiers: Modifiers) -> Result<Receipt> {
        self.press_key_for(chord, modifiers, Duration::ZERO).await
    }

    /// The same, and the keys stay down for `delay`.
    pub async fn press_key_for(&self, chord: &str, modifiers: Modifiers, delay: Duration) -> Result<Receipt> {
        let key = &key_of(chord, modifiers)?;
        self.act(|op| async move { keyboard::press_key(&op, &key(&op)?, delay).await }).await
    }

    /// Holds a key down until [`Page::key_up`] or the end of the run. A modifier applies to key presses and the mouse.
    pub async fn key_down(&self, key: &str) -> Result<Receipt> {
        let key = &key_of(key, Modifiers::default())?;
        self.act(|op| async move { held::set_key(&op, &key(&op)?, true).await }).await
    }

    pub async fn key_up(&self, key: &str) -> Result<Receipt> {
        let key = &key_of(key, Modifiers::default())?;
        self.act(|op| async move { held::set_key(&op, &key(&op)?, false).await }).await
    }

    /// Moves the pointer in that many steps, with any buttons that are held.
    pub async fn move_mouse(&self, to: Point, steps: u32) -> Result<Receipt> {
        self.act(|op| async move { held::move_mouse(&op, to, steps).await }).await
    }

    /// Holds a button down where the pointer is, until [`Page::mouse_up`] or the end of the run. `count` is 2 for the
    /// second press of a double click.
    pub async fn mouse_down(&self, button: Button, count: u32) -> Result<Receipt> {
        self.act(|op| async move { held::set_button(&op, button, count, true).await }).await
    }

    pub async fn mouse_up(&self, button: Button, count: u32) -> Result<Receipt> {
        self.act(|op| async move { held::set_button(&op, button, count, false).await }).await
    }

    /// Turns the wheel where the pointer is, or over the middle of the viewport if it has not been moved.
    pub async fn wheel_at_pointer(&self, dx: f64, dy: f64) -> Result<Receipt> {
        self.act(|op| async move { scroll::wheel(&op, held::pointer(&op), dx, dy).await }).await
    }

    /// Inserts text at the focus in one piece, with no key events.
    pub async fn insert_text(&self, text: &str) -> Result<Receipt> {
        self.act(|op| async move { keyboard::insert_text(&op, text).await }).await
    }

    /// Types key by key.
    pub async fn type_text(&self, text: &str) -> Result<Receipt> {
        self.type_text_slowly(text, Duration::ZERO).await
    }

    /// The same, with a pause between keys.
    pub async fn type_text_slowly(&self, text: &str, delay: Duration) -> Result<Receipt> {
        self.act(|op| async move { keyboard::type_text(&op, text, delay).await }).await
    }

    /// Pastes into the focus, with a clipboard of our own.
    pub async fn paste(&self, text: Option<&str>, html: Option<&str>) -> Result<Receipt> {
        self.act(|op| async move { keyboard::paste(&op, text, html).await }).await
    }

    /// Dispatches a DOM key event (`keydown`, `keypress` or `keyup`), which the page can tell from a real key.
    pub async fn dispatch_key(&self, target: impl Into<Target>, chord: &str, event: &str) -> Result<Receipt> {
        let (target, key) = (&target.into(), &key_of(chord, Modifiers::default())?);
        self.act(|op| async move { keyboard::dispatch_key(&op, target, key(&op)?, event).await }).await
    }

    /// Turns the wheel over a point; without one, over the middle of the viewport.
    pub async fn wheel(&self, over: Option<Point>, dx: f64, dy: f64) -> Result<Receipt> {
        self.act(|op| async move { scroll::wheel(&op, over, dx, dy).await }).await
    }

    /// Scrolls the window, or the main pane of a page whose window does not scroll.
    pub async fn scroll_by(&self, dx: f64, dy: f64) -> Result<ScrollState> {
        self.act(|op| async move { scroll::scroll_by(&op, dx, dy).await }).await
    }

    /// Answers the browser's prompt for an HTTP sign-in.
    pub async fn sign_in(&self, username: &str, password: &str) -> Result<Receipt> {
        self.run_as(Access::Answer, NAVIGATION_TIMEOUT, |op| async move {
            handle_dialog::sign_in(&op, username, password).await
        })
        .await
    }

    /// Answers the open dialog. `text` is for a prompt, and defaults to what the prompt offers.
    pub async fn handle_dialog(&self, accept: bool, text: Option<String>) -> Result<Receipt> {
        self.run_as(Access::Answer, ACTION_TIMEOUT / 5, |op| async move { handle_dialog::run(&op, accept, text).await })
            .await
    }
}
