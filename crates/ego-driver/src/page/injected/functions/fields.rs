//! The page functions for text fields, editors and the keyboard focus.

use crate::page::injected::messages::Handle;
use crate::tab::field_edits::FieldFacts;

functions! {
    /// Focuses the field that the element stands for, and says how text gets into it.
    OnElement "prepareFill" PrepareFill { value: String, append: bool, mode: FillMode } -> FillPlan;
    /// Lets the field lose the focus once, unless that could undo something, and gives its value.
    OnElement "commitFill" CommitField { made_request: bool } -> String;
    OnElement "readField" ReadField { wanted: String } -> FieldState;
    /// Replaces the selection with a text of many lines, in one step.
    OnElement "insertLines" InsertLines { text: String } -> ();
    /// Takes the focus from a field before the page is left. `None` if nothing was edited.
    OnDocument "endEditing" EndEditing {} -> Option<LastEdit>;
    /// From here to `EndSetting`, presses and keys set a control, and do not end the watch over the others.
    OnDocument "beginSetting" BeginSetting {} -> ();
    OnDocument "endSetting" EndSetting {} -> ();
    /// Reports the filled fields that have changed, after the timers that are due within `timers_ms` of the last edit.
    /// True if others are still watched.
    OnDocument "checkFilled" CheckFilled { timers_ms: f64 } -> bool;
    /// Selects a part of a rich text, or goes to its end.
    OnElement "selectPart" SelectPart { append: bool } -> ();
    /// Whether the editor holds the text in place of the selected part, and all the rest as before.
    OnElement "holdsInPart" HoldsInPart { text: String } -> bool;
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
        /// The text that stays in front.
        pub before: String,
        /// The value as the field writes it.
        pub text: String,
        /// That of the field's language, if the page declares one.
        pub decimal_mark: Option<char>,
        /// The field says that it offers suggestions.
        pub suggests: bool,
    }

    #[derive(Copy)]
    pub(crate) enum FillMode {
        Whole,
        /// The text is typed key by key, since the field would not take it whole.
        Keys,
    }

    /// What became of a text that a field does not hold as it was given.
    pub(crate) struct FieldState {
        pub value: String,
        pub has_focus: bool,
        pub got_input: bool,
        /// The page has drawn the text elsewhere, as a tag or a message.
        pub has_appeared: bool,
        /// What the field and the boxes after it hold together, if it is one of a row.
        pub boxes: Option<String>,
        /// The text has one share for each of those boxes.
        pub fits_boxes: bool,
    }

    pub(crate) struct LastEdit {
        pub since_edit_ms: f64,
        /// The page has set a timer since.
        pub has_timers: bool,
    }

    #[derive(Copy)]
    pub(crate) enum FieldKind {
        Plain,
        /// Native dates, times, colours and sliders, which take no text.
        Direct,
        /// The segments of a date or a time, or the boxes of a code.
        Parts,
        /// A slider that the page draws.
        Slider,
        /// A number that only a minus and a plus button change.
        Stepper,
        /// No field, but perhaps a text that opens one when it is clicked.
        Inline,
        /// A text field that is given an ISO date or time.
        DateText,
        /// Something that takes a date only through its calendar.
        DatePicker,
        /// An editable region.
        Rich,
        /// A paragraph or the like in one.
        RichPart,
        /// An editor that draws its own text.
        Code,
        Frame,
    }

    /// The element that has the keyboard focus.
    pub(crate) struct Focus {
        pub handle: Handle,
        pub label: String,
        /// It tells this element from the others of its document.
        pub id: u32,
        /// The id of the dialog that it is in.
        pub dialog: Option<u32>,
        pub is_button: bool,
        /// What the row of boxes that it is in holds.
        pub boxes: Option<String>,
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
