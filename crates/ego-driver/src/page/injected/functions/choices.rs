//! The page functions for lists, checkboxes and file inputs.

use crate::page::injected::messages::Handle;

functions! {
    /// Picks options of a native list. Gives `None` for any other widget.
    OnElement "selectNative" SelectNative { wanted: Vec<String> } -> Option<NativeSelection>;
    /// Gives the custom list that the element is, or is the label of.
    OnElement "holdWidget" HoldWidget {} -> Handle;
    OnElement "readWidget" ReadWidget {} -> WidgetState;
    /// `text` is given for an element with no option's role, which must then say just that.
    OnElement "readOption" ReadOption { widget: Handle, text: Option<String> } -> OptionState;
    OnElement "isChosen" IsChosen {} -> bool;
    OnElement "readChecked" ReadChecked {} -> CheckState;
    /// Gives the file input that the element stands for, if any.
    OnElement "findFileInput" FindFileInput { count: usize, folder: bool } -> Option<Handle>;
    /// Puts files into a file input, for a browser that cannot read our disk.
    OnElement "giveFiles" GiveFiles { files: Vec<FileContent> } -> ();
}

data! {
    pub(crate) struct NativeSelection {
        pub labels: Vec<String>,
        pub kept: bool,
    }

    pub(crate) struct WidgetState {
        /// Its options are showing, for now or for good.
        pub open: bool,
        pub expanded: bool,
        /// It holds its options, or points to them.
        pub names_list: bool,
        pub multiple: bool,
        pub typable: bool,
        pub texts: Vec<String>,
    }

    pub(crate) struct OptionState {
        pub is_option: bool,
        /// It lies in a list that the widget holds or points to.
        pub belongs: bool,
        /// It has a tick, which a click would take away.
        pub ticked: bool,
        pub disabled: bool,
    }

    pub(crate) struct CheckState {
        /// The element to click.
        pub handle: Handle,
        /// `None` for a mixed state.
        pub checked: Option<bool>,
        pub radio: bool,
    }

    pub(crate) struct FileContent {
        pub name: String,
        pub mime_type: String,
        pub base64: String,
    }
}
