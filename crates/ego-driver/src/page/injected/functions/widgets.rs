//! The page functions for fields that take no plain text: sliders, steppers, dates, inline edits, and values in several parts.

use crate::page::injected::messages::Handle;

functions! {
    /// With `moved_from`, it first waits briefly for the slider to leave that value.
    OnElement "readSlider" ReadSlider { moved_from: Option<f64> } -> SliderState;

    /// Reads the stepper that a fill has found.
    OnDocument "readStepper" ReadStepper {} -> StepperState;

    /// Begins an inline edit, which the functions below go on with.
    OnElement "findInlineOpeners" FindInlineOpeners {} -> Vec<InlineOpener>;
    OnDocument "findInlineField" FindInlineField {} -> Option<Handle>;
    OnElement "findInlineCloser" FindInlineCloser {} -> InlineCloser;
    OnElement "leaveInlineField" LeaveInlineField {} -> ();
    /// Whether the field has closed, and the text stands in its place.
    OnDocument "showsInlineText" ShowsText { text: String } -> bool;

    /// Says what to type into each segment or box, in order.
    OnElement "planParts" PlanParts { value: String } -> Vec<Part>;
    OnElement "focusPart" FocusPart {} -> ();
    OnElement "choosePart" ChoosePart {} -> ();
    OnElement "leaveParts" LeaveParts {} -> ();
    OnElement "readParts" ReadParts {} -> ShownValue;

    /// Turns the field's calendar towards the date that is being entered.
    OnElement "findDay" FindDay { after_typing: bool } -> DayLookup;
    /// The next thing to do in the field's popup, to pick the time that is being entered.
    OnElement "findTimeStep" FindTimeStep {} -> Option<TimeStep>;
    /// The date in the format that the field's mask has shown, when it made `held` of the ISO text, and that format.
    OnElement "rewriteDate" RewriteDate { held: String } -> Option<(String, String)>;
    OnElement "readOldDate" ReadOldDate {} -> String;
    OnElement "findCalendarOpeners" FindCalendarOpeners {} -> Vec<Handle>;
    OnElement "findDateConfirmer" FindDateConfirmer {} -> Option<Handle>;
    /// Takes the focus from the field, and closes its popups. False if one stays open.
    OnElement "leaveDateField" LeaveDateField {} -> bool;
    OnElement "readDate" ReadDate {} -> ShownValue;
    OnElement "isMarkedInvalid" IsMarkedInvalid {} -> bool;
}

data! {
    pub(crate) struct SliderState {
        pub value: f64,
        /// The value in the page's own words. For a thumb that states none, the words around its `readout`.
        pub text: Option<String>,
        pub has_focus: bool,
        pub is_vertical: bool,
        /// The slider states no value, so this one is the thumb's place on its track, in percent.
        pub is_position: bool,
        /// The number beside such a thumb that has followed all its moves, or else the amount in `text`.
        pub readout: Option<f64>,
    }

    pub(crate) struct StepperState {
        pub value: f64,
        /// The buttons, unless they are disabled.
        pub lower: Option<Handle>,
        pub raise: Option<Handle>,
    }

    pub(crate) struct InlineOpener {
        pub handle: Handle,
        /// It says that it edits. Any other must at least listen for a click.
        pub is_sure: bool,
    }

    #[serde(tag = "kind")]
    pub(crate) enum InlineCloser {
        Closed,
        Click { handle: Handle },
        Enter,
        Leave,
    }

    pub(crate) struct Part {
        pub handle: Handle,
        pub text: String,
        pub needs_clearing: bool,
        /// It is a `<select>`.
        pub is_list: bool,
    }

    pub(crate) struct ShownValue {
        pub text: String,
        /// It means the value that is being entered.
        pub is_right: bool,
    }

    #[serde(tag = "kind", content = "handle")]
    pub(crate) enum DayLookup {
        NoCalendar,
        /// The calendar has not reached the month yet.
        Turning,
        /// The calendar shows that the field has the date.
        Chosen,
        Day(Handle),
    }

    #[serde(tag = "kind")]
    pub(crate) enum TimeStep {
        Click { handle: Handle },
        /// The popup has fields for the parts of the time.
        Fill { handle: Handle, time: String },
    }
}
