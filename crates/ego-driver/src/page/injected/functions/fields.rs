//! The page functions for text fields, editors and the keyboard focus.

use crate::page::injected::messages::Handle;
use crate::tab::field_edits::FieldFacts;

functions! {
    /// Focuses the field that the element stands for, and says how text gets into it.
    OnElement "prepareFill" PrepareFill { value: String, append: bool, by_keys: bool } -> FillPlan;
    /// Gives a field's value, once the page has had the frames that it asked for in answer to the edit.
    OnElement "readBack" ReadBack {} -> String;
    OnElement "focusElement" FocusElement {} -> ();
    OnDocument "readFocus" ReadFocus {} -> Focus;
    OnDocument "holdBody" HoldBody {} -> Handle;
    OnElement "dispatchKey" DispatchKey { event: String, init: KeyInit } -> ();
    /// Focuses an editor, and keeps text out of every other field.
    OnElement "focusEditor" FocusEditor {} -> ();
    OnElement "readEditor" ReadEditor {} -> EditorContents;
    OnElement "dispatchChange" DispatchChange {} -> ();
    /// Offers text to an editor as a paste. False if the editor did not take it.
    OnElement "pasteIntoEditor" PasteIntoEditor { text: String, as_paragraphs: bool } -> bool;
    /// Offers a paste to the focused element. Gives the text that is left for us to insert, if nothing took it.
    OnElement "offerPaste" OfferPaste { text: Option<String>, html: Option<String> } -> Option<String>;
}

data! {
    pub(crate) struct FillPlan {
        pub field: Handle,
        pub kind: FieldKind,
        pub facts: FieldFacts,
        /// The text that stays in front. For a field that is set directly, this is its whole new value.
        pub before: String,
    }

    #[derive(Copy)]
    pub(crate) enum FieldKind {
        Plain,
        /// Dates, times, colours and sliders, which take no text.
        Direct,
        /// An editable region.
        Rich,
        /// An editor that draws its own text.
        Code,
        Frame,
    }

    /// The element that has the keyboard focus.
    pub(crate) struct Focus {
        pub handle: Handle,
        pub label: String,
        pub is_frame: bool,
        pub is_page: bool,
        pub editable: bool,
        pub read_only: bool,
        pub facts: FieldFacts,
        /// Only a plain field has one.
        pub value: Option<String>,
        pub has_selection: bool,
    }

    pub(crate) struct EditorContents {
        /// What the editor gave for a copy, if it handles copying.
        pub copied: Option<String>,
        /// What its element shows, if that is its text. It may be only the lines in view.
        pub shown: Option<String>,
    }

    pub(crate) struct KeyInit {
        pub key: String,
        pub code: String,
        pub key_code: u32,
        pub which: u32,
        pub char_code: u32,
        pub alt_key: bool,
        pub ctrl_key: bool,
        pub meta_key: bool,
        pub shift_key: bool,
    }
}
