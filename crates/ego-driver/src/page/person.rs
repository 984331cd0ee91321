//! What a picture of the page cannot give the person: the text that they copy, and the browser's own lists and pickers.

use ego_cdp::protocol::DispatchKeyEvent;
use futures_util::future::join_all;

use super::Op;
use super::injected::World;
use super::injected::functions::person::{ChooseFromDropdown, CopySelection, ReadDropdown, ReadPicker, SetPickedValue};
pub use super::injected::functions::person::{DropdownOption, PickerField};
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
    let dropdown = find_popup(op, &ReadDropdown { by_pointer }).await?;
    if dropdown.is_open {
        close_popup(op).await;
    }
    Some(dropdown.options)
}

/// The same for the picker of a date, a time or a colour.
pub(crate) async fn take_picker(op: &Op) -> Option<PickerField> {
    let picker = find_popup(op, &ReadPicker {}).await?;
    if picker.is_open {
        close_popup(op).await;
    }
    Some(picker.field)
}

async fn find_popup<T>(op: &Op, read: &impl Function<On = OnDocument, Reply = Option<T>>) -> Option<T> {
    // A page that is leaving answers nothing.
    if op.tab().state().top().navigation.is_some() {
        return None;
    }
    call_all_frames(op, read).await.into_iter().flatten().next()
}

async fn close_popup(op: &Op) {
    let (key, code, windows_virtual_key_code) = ("Escape".into(), "Escape".into(), ESCAPE_KEY_CODE);
    let escape = DispatchKeyEvent { r#type: "rawKeyDown", key, code, windows_virtual_key_code, ..Default::default() };
    let _ = op.call(&escape).await;
}

/// False if the list has changed since it was shown.
pub(crate) async fn choose(op: &Op, index: usize) -> bool {
    is_taken(op, &ChooseFromDropdown { index }).await
}

/// False if the field has gone since its picker was shown.
pub(crate) async fn pick(op: &Op, value: &str) -> bool {
    is_taken(op, &SetPickedValue { value: value.into() }).await
}

async fn is_taken(op: &Op, choice: &impl Function<On = OnDocument, Reply = bool>) -> bool {
    let taken = call_all_frames(op, choice).await;
    // The choice may open a dialog or another page before its frame has answered.
    taken.contains(&true) || taken.len() < op.tab().all_frames().len()
}
