//! The page functions for a person who works through the picture. Only the document with the keyboard answers.

functions! {
    OnDocument "copySelection" CopySelection { cut: bool } -> Option<String>;
    /// The native dropdown that the last press or key was meant to open.
    OnDocument "readDropdown" ReadDropdown { by_pointer: bool } -> Option<Dropdown>;
    OnDocument "chooseFromDropdown" ChooseFromDropdown { index: usize } -> bool;
    /// The date, time or colour picker that the last click or key was meant to open.
    OnDocument "readPicker" ReadPicker {} -> Option<Picker>;
    OnDocument "setPickedValue" SetPickedValue { value: String } -> bool;
}

data! {
    pub(crate) struct Dropdown {
        /// The browser shows its own list, which is not in the picture and takes all input.
        pub is_open: bool,
        pub options: Vec<DropdownOption>,
    }

    pub(crate) struct Picker {
        pub is_open: bool,
        pub field: PickerField,
    }

    /// The attributes of an `<input>` that has a picker.
    pub struct PickerField {
        pub r#type: String,
        pub value: String,
        pub min: String,
        pub max: String,
        pub step: String,
    }

    /// One line of a native dropdown's list.
    pub struct DropdownOption {
        pub label: String,
        pub group: Option<String>,
        pub selected: bool,
        pub disabled: bool,
    }
}
