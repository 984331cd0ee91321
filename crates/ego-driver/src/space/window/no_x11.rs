//! Stands in for `x11.rs` on systems where no program can change another's windows.

use std::sync::Arc;

pub(super) enum Display {}

pub(super) enum NativeWindow {}

impl Display {
    pub fn connect(_: u32) -> Option<Arc<Self>> {
        None
    }

    pub fn find_new_window(self: Arc<Self>) -> Option<NativeWindow> {
        match *self {}
    }
}

impl NativeWindow {
    pub fn set_takes_keyboard(&self, _: bool) {
        match *self {}
    }
}
