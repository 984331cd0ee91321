//! What a picture of the page cannot give the person: the text that they copy, and the list of a native dropdown.

use ego_cdp::protocol::DispatchKeyEvent;
use futures_util::future::join_all;

use super::Op;
use super::injected::World;
pub use super::injected::functions::person::DropdownOption;
use super::injected::functions::person::{ChooseFromDropdown, CopySelection, ReadDropdown};
use super::injected::functions::{Function, OnDocument};

const ESCAPE_KEY_CODE: u32 = 27;

async fn call_all_frames<F: Function<On = OnDocument>>(op: &Op, function: &F) -> Vec<F::Reply> {
    let call = |frame| async move { World::of(op, &frame).await?.call(op, function).await };
    join_all(op.tab().all_frames().into_iter().map(call)).await.into_iter().flatten().collect()
}

pub(crate) async fn copy(op: &Op, cut: bool) -> Option<String> {
    call_all_frames(op, &CopySelection { cut }).await.into_iter().flatten().next()
}

/// Closes the browser's own list, if the last input opened one, and gives its options to show instead.
pub(crate) async fn take_dropdown(op: &Op, by_pointer: bool) -> Option<Vec<DropdownOption>> {
    // A page that is leaving answers nothing.
    if op.tab().state().top().navigation.is_some() {
        return None;
    }
    let dropdown = call_all_frames(op, &ReadDropdown { by_pointer }).await.into_iter().flatten().next()?;
    if dropdown.is_open {
        let (key, code, windows_virtual_key_code) = ("Escape".into(), "Escape".into(), ESCAPE_KEY_CODE);
        let escape =
            DispatchKeyEvent { r#type: "rawKeyDown", key, code, windows_virtual_key_code, ..Default::default() };
        let _ = op.call(&escape).await;
    }
    Some(dropdown.options)
}

/// False if the list has changed since it was shown.
pub(crate) async fn choose(op: &Op, index: usize) -> bool {
    let chosen = call_all_frames(op, &ChooseFromDropdown { index }).await;
    // The choice may open a dialog or another page before its frame has answered.
    chosen.contains(&true) || chosen.len() < op.tab().all_frames().len()
}
