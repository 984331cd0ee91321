//! Where each kind of result may echo a secret. The gate accepts only results that are listed here.

use serde_json::{Map, Value};

use crate::policy::Secrets;
use crate::{
    Arrival, BrowserEvent, ConsoleMessage, Dialog, Download, Error, FetchedResponse, NewTab, Obstacle, PageInfo,
    PageSize, Point, Receipt, RefInfo, RequestSummary, ScrollState, Snapshot, TabInfo, TestSettings,
};

pub(crate) trait Mask {
    fn mask(&mut self, secrets: &Secrets);

    fn masked(mut self, secrets: &Secrets) -> Self
    where
        Self: Sized,
    {
        self.mask(secrets);
        self
    }
}

/// A result that must stay exactly as it is: an id, a picture, or data that the agent asked the page for itself.
pub(super) struct Verbatim<T>(pub T);

impl<T> Mask for Verbatim<T> {
    fn mask(&mut self, _: &Secrets) {}
}

/// The text of a page. Unlike a URL or a message, it keeps what only looks like credentials, such as an example.
pub(super) struct Content<T>(pub T);

impl Mask for Content<&mut String> {
    fn mask(&mut self, secrets: &Secrets) {
        *self.0 = secrets.mask_content(std::mem::take(self.0));
    }
}

impl Mask for Content<String> {
    fn mask(&mut self, secrets: &Secrets) {
        Content(&mut self.0).mask(secrets);
    }
}

/// The rows of a table.
impl Mask for Map<String, Value> {
    fn mask(&mut self, secrets: &Secrets) {
        for cell in self.values_mut() {
            if let Value::String(text) = cell {
                Content(text).mask(secrets);
            }
        }
    }
}

impl Mask for Snapshot {
    fn mask(&mut self, secrets: &Secrets) {
        Content(&mut self.content).mask(secrets);
        for RefInfo { name, loc, url, .. } in &mut self.refs {
            [name].into_iter().chain(loc).chain(url).for_each(|text| Content(text).mask(secrets));
        }
    }
}

/// For each type, the fields that hold a page's text.
macro_rules! mask_fields {
    ($($type:ty { $($field:tt),* })*) => {$(
        impl Mask for $type {
            fn mask(&mut self, _secrets: &Secrets) {
                $(self.$field.mask(_secrets);)*
            }
        }
    )*};
}

mask_fields! {
    () {}
    bool {}
    Point {}
    ScrollState {}
    Download {}
    crate::DownloadStart { url }
    crate::TabHandle {}
    crate::Response { url }
    Arrival { url, dialog }
    BrowserEvent { params }
    ConsoleMessage { text, page, source, stack }
    Dialog { message }
    FetchedResponse { request }
    NewTab { url }
    PageSize { url, title, settings }
    RequestSummary { url }
    TabInfo { title, url }
    Box<TestSettings> { mocks }
    (TabInfo, bool) { 0 }
}

impl Mask for String {
    fn mask(&mut self, secrets: &Secrets) {
        *self = secrets.mask(std::mem::take(self));
    }
}

impl<T: Mask> Mask for Option<T> {
    fn mask(&mut self, secrets: &Secrets) {
        self.iter_mut().for_each(|item| item.mask(secrets));
    }
}

impl<T: Mask> Mask for Vec<T> {
    fn mask(&mut self, secrets: &Secrets) {
        self.iter_mut().for_each(|item| item.mask(secrets));
    }
}

impl<T: Mask> Mask for Result<T, Error> {
    fn mask(&mut self, secrets: &Secrets) {
        match self {
            Ok(value) => value.mask(secrets),
            Err(error) => error.mask(secrets),
        }
    }
}

impl Mask for Value {
    fn mask(&mut self, secrets: &Secrets) {
        match self {
            Self::String(text) => text.mask(secrets),
            Self::Array(items) => items.mask(secrets),
            Self::Object(fields) => fields.values_mut().for_each(|field| field.mask(secrets)),
            _ => {}
        }
    }
}

impl Mask for PageInfo {
    fn mask(&mut self, secrets: &Secrets) {
        match self {
            Self::Page(size) => size.mask(secrets),
            Self::Blocked { dialog } => dialog.mask(secrets),
        }
    }
}

impl Mask for Receipt {
    fn mask(&mut self, secrets: &Secrets) {
        self.value.iter_mut().for_each(|value| Content(value).mask(secrets));
        self.selected.iter_mut().for_each(|value| Content(value).mask(secrets));
        self.url.mask(secrets);
        self.loading.mask(secrets);
        self.new_tab.mask(secrets);
        self.dialog.mask(secrets);
        self.dismissed.mask(secrets);
        mask_quoted(&mut self.opened, secrets);
        mask_quoted([&mut self.target].into_iter().chain(&mut self.invalid).chain(&mut self.download), secrets);
    }
}

impl Mask for Error {
    fn mask(&mut self, secrets: &Secrets) {
        // The nearest controls and the candidates are snapshot lines, whose refs are real and must not be escaped.
        self.nearest_mut().into_iter().for_each(|lines| lines.mask(secrets));
        match self {
            Self::Ambiguous { candidates, .. } => candidates.mask(secrets),
            Self::Blocked {
                element,
                obstacle: Obstacle::Covered(text) | Obstacle::FocusLost(text) | Obstacle::NoOption(text),
                ..
            }
            | Self::Unsuitable { element, reason: text, .. }
            | Self::NotApplied { element, outcome: text } => mask_quoted([element, text], secrets),
            Self::Navigation { url, reason: text } | Self::Http { url, excerpt: text, .. } => {
                mask_quoted([url, text], secrets)
            }
            Self::Blocked { element: text, .. }
            | Self::UnknownRef { cause: text, .. }
            | Self::Timeout { what: text, .. }
            | Self::DialogOpen(Dialog { message: text, .. })
            | Self::PageScript(text)
            | Self::OpenedInPopup { url: text, .. }
            | Self::Download(text) => mask_quoted([text], secrets),
            Self::InvalidArgument(text) | Self::Refused(text) => text.mask(secrets),
            _ => {}
        }
    }
}

/// For a page's words that stand inside a message of ours, where they must not pass for a ref or start a line.
fn mask_quoted<'a>(texts: impl IntoIterator<Item = &'a mut String>, secrets: &Secrets) {
    texts.into_iter().for_each(|text| *text = secrets.clean(std::mem::take(text)));
}
