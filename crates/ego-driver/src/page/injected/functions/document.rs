//! The page functions for locating, waiting, scrolling and reading.

use std::collections::BTreeMap;

use super::NodeList;
use crate::page::geometry::{PageSize, ScrollState};
use crate::page::injected::messages::Handle;

functions! {
    /// Does nothing. Calling it is enough to get a handle for the element.
    OnElement "identify" Identify {} -> ();
    /// Has the next captures list the controls that hovering shows in this element, or in its row, before any others.
    OnElement "preferHoverControls" PreferHoverControls {} -> ();
    OnElement "isConnected" IsConnected {} -> bool;
    /// Whether a snapshot would show any of the elements. Nothing, where only a capture can tell.
    OnDocument "isAnyVisible" IsAnyVisible { handles: Vec<Handle> } -> Option<bool>;
    OnElement "isPresented" IsPresented {} -> bool;
    /// For each element, whether it lies in one of the containers.
    OnDocument "areInside" AreInside { handles: Vec<Handle>, containers: Vec<Handle> } -> Vec<bool>;
    OnDocument "heldElements" HeldElements { handles: Vec<Handle> } -> NodeList;
    OnDocument "matchSelectors" MatchSelectors { selectors: Vec<String> } -> Vec<bool>;

    OnDocument "nextTask" NextTask {} -> ();
    OnDocument "nextFrame" NextFrame {} -> ();
    OnDocument "twoFrames" TwoFrames {} -> ();
    /// Waits until the page has no script left to run.
    OnDocument "awaitIdle" AwaitIdle { cap_ms: f64 } -> ();
    OnDocument "prepareWheel" PrepareWheel {} -> ();
    OnDocument "awaitScrollEnd" AwaitScrollEnd {} -> ();
    /// Waits until the page has stopped changing in answer to the last action.
    OnDocument "awaitStillness" AwaitStillness {
        /// The page counts as still after this long without a change.
        still_ms: f64,
        /// The page gets this long from the action's end to begin its answer.
        lead_ms: f64,
        /// It gets that long even after other changes, since a debounced search starts with a pause.
        always_lead: bool,
        cap_ms: f64,
        since_action_ms: f64,
        action_took_ms: f64,
        /// A request of the action has just been answered.
        answered: bool,
        /// Animations count even if they change only how the page looks.
        is_for_picture: bool,
        /// No frame, socket, worker or open request can send the page anything.
        is_self_contained: bool,
    } -> ();
    /// Names a spinner, a "Saving…" or the like that is in view.
    OnDocument "findBusySign" FindBusySign {} -> Option<String>;
    /// Whether the document has changed since the last call, or may yet within `left_ms`.
    OnDocument "isActive" IsActive { waited_ms: f64, left_ms: f64 } -> bool;

    OnDocument "declinePasskey" DeclinePasskey {} -> ();
    /// Whether the probe key can be heard here, and the frame that would get it instead.
    OnDocument "listenForProbe" ListenForProbe {} -> (bool, Option<Handle>);

    OnDocument "scrollMainPane" ScrollMainPane { dx: f64, dy: f64 } -> ScrollState;
    /// Without `top`, it only reads the position.
    OnElement "scrollPaneTo" ScrollPaneTo { top: Option<f64> } -> ScrollState;

    /// Gives each as the browser spells it, or nothing if it is unknown.
    OnDocument "resolveRegion" ResolveRegion { locale: Option<String>, timezone: Option<String> } -> (Option<String>, Option<String>);
    OnDocument "readPageSize" ReadPageSize {} -> PageSize;
    /// Gives the viewport's width, the focus, the number of invalid fields, those fields, and the mixed checkboxes.
    OnDocument "readLiveState" ReadLiveState {} -> NodeList;
    /// The URLs of the style sheets that the page may not read, because they are from another origin.
    OnDocument "takeUnreadSheets" TakeUnreadSheets {} -> Vec<String>;
    OnDocument "giveSheet" GiveSheet { url: String, text: String } -> ();
    OnDocument "revealedPasswords" RevealedPasswords {} -> NodeList;
    /// Reports each field whose value stands in the code, as if it had been edited.
    OnDocument "reportFieldsIn" ReportFieldsIn { code: String } -> ();
    /// With `compare_fields`, a field whose value is not its default counts too.
    OnDocument "findUnsaved" FindUnsaved { compare_fields: bool } -> Unsaved;
    OnDocument "readSessionStorage" ReadSessionStorage {} -> Vec<(String, String)>;
    OnDocument "writeSessionStorage" WriteSessionStorage { items: Vec<(String, String)> } -> ();
    /// Gives boxes to what `content-visibility: auto` has put off.
    OnDocument "layOutDeferred" LayOutDeferred {} -> ();
    OnDocument "transcribeViewport" TranscribeViewport {
        #[cfg_attr(test, ts(type = "import('./excerpt.js').ExcerptParams"))]
        params: serde_json::Value,
    } -> NodeList;
    /// Gives the alerts that are new since the last call.
    OnDocument "takeAlerts" TakeAlerts {} -> Vec<String>;
    /// `what` is `text`, `html`, or a selector for the text of its matches.
    OnDocument "extract" Extract { what: String } -> Option<String>;
    OnElement "shownText" ShownText {} -> String;
    /// Draws ref numbers over the page. An empty list removes them.
    OnDocument "drawRefs" DrawRefs { refs: Vec<(u64, [f64; 4])> } -> ();
    OnDocument "fetchAsPage" FetchAsPage {
        url: String,
        method: Option<String>,
        headers: BTreeMap<String, String>,
        body: Option<String>,
        /// More options of `fetch`, as a JSON object.
        init: String,
        timeout_ms: f64,
    } -> FetchOutcome;
}

data! {
    #[serde(tag = "kind")]
    pub(crate) enum Unsaved {
        Something,
        /// These texts were typed, and have gone from the page. The click or Enter after the last edit was so long ago,
        /// and so was the last press that changed the page.
        #[serde(rename_all = "camelCase")]
        UnlessSent { texts: Vec<String>, since_submit_ms: Option<f64>, since_change_ms: Option<f64> },
    }

    #[serde(tag = "kind")]
    pub(crate) enum FetchOutcome {
        #[serde(rename_all = "camelCase")]
        Answered { status: u16, status_text: String, url: String, headers: BTreeMap<String, String>, base64: String },
        TimedOut,
        Failed { reason: String },
    }
}
