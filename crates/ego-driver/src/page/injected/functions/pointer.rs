//! The page functions for the mouse, and for checking where input landed.

use crate::page::geometry::{Point, PointInView};
use crate::page::injected::messages::Handle;

functions! {
    /// Finds a point that reaches the element, scrolling if need be, and starts to intercept input.
    OnElement "preparePointer" PreparePointer {
        action: PointerAction,
        offset: Option<Point>,
        /// The words by which the element was named. The point is on them, if it says more.
        words: Option<String>,
        /// Refuse an element that is moving.
        require_stable: bool,
    } -> PointInView;
    /// The same for the frame element around the target, whose document should get no press.
    OnElement "preparePointerThroughFrame" PreparePointerThroughFrame {
        inner: PointInView,
        require_stable: bool,
    } -> PointInView;
    /// Gives what may show a hidden element when the pointer is over it.
    OnElement "findHoverHost" FindHoverHost {} -> Option<Handle>;
    OnElement "findCentre" FindCentre { offset: Option<Point>, scroll: bool } -> PointInView;
    /// Maps a point in a frame's viewport to the viewport of the document around it.
    OnElement "mapOutOfFrame" MapOutOfFrame { inner: PointInView } -> PointInView;
    /// Scrolls the element into view, and gives its top left and bottom right corners.
    OnElement "findCorners" FindCorners {} -> (PointInView, PointInView);
    /// Refuses a drop target that is hidden or behind a modal.
    OnElement "checkDropTarget" CheckDropTarget { offset: Option<Point> } -> ();
    OnDocument "describePoint" DescribePoint { point: Point } -> PointDescription;
    OnDocument "findViewportCentre" FindViewportCentre {} -> Point;
    /// Whether it is marked for the browser's own kind of drag.
    OnElement "isDraggable" IsDraggable {} -> bool;
    OnDocument "watchDrag" WatchDrag {} -> ();
    OnDocument "readDrag" ReadDrag {} -> DragState;
    /// Stops intercepting at once.
    OnDocument "stopIntercepting" StopIntercepting {} -> InputOutcome;
    /// Stops intercepting, and lets the tasks that the input queued run.
    OnDocument "finishInput" FinishInput {} -> InputResult;
}

data! {
    #[derive(Copy)]
    #[serde(tag = "kind")]
    pub(crate) enum PointerAction {
        Click { count: u32, primary: bool },
        Hover,
        DragStart,
    }

    pub(crate) struct PointDescription {
        /// The element at the point. `None` outside the viewport.
        pub label: Option<String>,
        pub viewport_width: f64,
        pub viewport_height: f64,
    }

    pub(crate) struct DragState {
        /// The browser's own drag and drop began.
        pub native: bool,
        pub dropped: bool,
    }

    /// Where input landed. The text names the element that was in the way.
    #[serde(tag = "kind", content = "by")]
    pub(crate) enum InputOutcome {
        Landed,
        /// It would have reached another element, and was stopped before the page heard of it.
        Missed(String),
        /// The press landed, and no click followed.
        Slipped(String),
        /// The same, on an element that may need only the press.
        Pressed(String),
        /// Only some of several clicks landed.
        Partial(String),
        /// No event came to this document.
        Unseen,
    }

    pub(crate) struct InputResult {
        pub outcome: InputOutcome,
        /// What the field holds, after a fill.
        pub value: Option<String>,
    }
}
