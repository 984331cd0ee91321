//! The page functions for lists, checkboxes and file inputs.

use crate::page::geometry::PointInView;
use crate::page::injected::messages::Handle;

functions! {
    /// Picks the options of a native list. For a custom one, it begins the work that the functions below go on with.
    OnElement "prepareSelect" PrepareSelect {
        wanted: Vec<String>,
        /// What each of those is.
        by: Vec<MatchBy>,
        may_clear: bool,
        /// Set a hidden native list itself, although a widget stands in for it.
        bypass_widget: bool,
    } -> ListKind;
    OnElement "readSelected" ReadSelected {} -> Selected;
    OnDocument "readList" ReadList {} -> ListView;
    /// Focuses the search field and selects its text, which it gives. `None` if no field takes the focus.
    OnDocument "prepareSearch" PrepareSearch {} -> Option<String>;
    OnDocument "findOption" FindOption { name: String, scrolling: bool } -> OptionSearch;
    /// What the click on the option that was last found has done so far.
    OnDocument "readPick" ReadPick {} -> PickEffect;
    /// Counts the option that was last found as one of those asked for.
    OnDocument "keepOption" KeepOption {} -> ();
    /// Finds something that is chosen and was not asked for.
    OnDocument "findSurplus" FindSurplus { scrolling: bool } -> Surplus;
    OnDocument "findConfirmButton" FindConfirmButton {} -> Option<Handle>;
    /// Whether the list is closed. It gets this long to begin closing, and then the time that its fading takes.
    OnDocument "awaitClosed" AwaitClosed { timeout_ms: u32 } -> bool;
    OnDocument "findCloser" FindCloser { way: WayToClose } -> Closer;
    /// Whether the field, or else the open list, shows the options that were kept.
    OnDocument "readChoice" ReadChoice { in_list: bool } -> ShownChoice;
    OnElement "readChecked" ReadChecked {} -> CheckState;
    /// Gives the file input that the element stands for, if any.
    OnElement "findFileInput" FindFileInput { count: usize, folder: bool } -> Option<Handle>;
    /// Notes how the page stands before a file input gets its files.
    OnElement "beginUpload" BeginUpload {} -> ();
    OnDocument "readUpload" ReadUpload { names: Vec<String> } -> UploadOutcome;
    /// Puts files into a file input, for a browser that cannot read our disk.
    OnElement "giveFiles" GiveFiles { files: Vec<FileContent> } -> ();
}

data! {
    #[serde(tag = "kind", rename_all_fields = "camelCase")]
    pub(crate) enum ListKind {
        /// The options with these values have been picked.
        Native { list: Handle, values: Vec<String>, selected: Selected },
        /// A field with a `datalist`, and the value of the suggestion.
        Suggestions { field: Handle, value: String },
        Custom { names: Vec<String>, values: Vec<String>, hides_native: bool },
    }

    #[derive(Copy)]
    pub(crate) enum MatchBy {
        Either,
        Value,
        Label,
        Index,
    }

    pub(crate) struct Selected {
        pub labels: Vec<String>,
        pub values: Vec<String>,
    }

    pub(crate) struct ListView {
        /// Its options are showing, for now or for good.
        pub open: bool,
        /// It says that it is open.
        pub expanded: bool,
        pub searchable: bool,
        /// Part of the page has gone since the last look.
        pub something_closed: bool,
        pub takes_one: bool,
        pub takes_several: bool,
        pub opener: Handle,
        /// A button beside the control that opens the list.
        pub toggle: Option<Handle>,
    }

    #[serde(tag = "kind", rename_all_fields = "camelCase")]
    pub(crate) enum OptionSearch {
        Found { handle: Handle, label: String, chosen: bool, leads_on: bool },
        /// `more` says that a scan stopped before the end of the list, and the next goes on from there.
        Missing { shown: Vec<String>, is_virtual: bool, more: bool },
        Disabled,
        Ambiguous { options: Vec<String> },
    }

    #[derive(Copy)]
    pub(crate) enum PickEffect {
        None,
        /// The list is open, and the option's state is the other one now.
        Changed,
        /// Further options have come, as in a cascade.
        Revealed,
        Closed,
    }

    #[serde(tag = "kind", rename_all_fields = "camelCase")]
    pub(crate) enum Surplus {
        None,
        Option { handle: Handle, label: String },
        /// `handle` is the button that removes it, or else the tag itself.
        Tag { label: String, handle: Handle, is_button: bool },
        /// There may be some in the part of the list that does not show.
        OutOfSight,
    }

    #[derive(Copy)]
    pub(crate) enum WayToClose {
        Backdrop,
        Opener,
        Blur,
        BlankSpot,
        Escape,
    }

    /// The input that a way to close needs.
    #[serde(tag = "kind")]
    pub(crate) enum Closer {
        /// That way does not suit this list.
        None,
        Done,
        Click { handle: Handle },
        ClickAt { point: PointInView },
        Escape,
    }

    pub(crate) struct ShownChoice {
        /// `None` if the field does not tell.
        pub kept: Option<bool>,
        pub shows: Vec<String>,
    }

    pub(crate) struct CheckState {
        /// The element that has the state.
        pub own_box: Handle,
        /// The element to click.
        pub pressable: Handle,
        /// `None` for a mixed state.
        pub checked: Option<bool>,
        pub radio: bool,
    }

    pub(crate) struct UploadOutcome {
        /// The files that no input holds, and of which the page shows neither the name nor a picture.
        pub missing: Vec<String>,
        /// New words on the page that refuse a file.
        pub complaint: Option<String>,
        /// The files were dropped, and the page did nothing.
        pub is_ignored: bool,
    }

    pub(crate) struct FileContent {
        pub name: String,
        pub mime_type: String,
        pub base64: String,
    }
}
