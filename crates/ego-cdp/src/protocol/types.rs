use serde_json::{Map, Value};

use super::{BrowserContextId, FrameId, ObjectId, TargetId};

types! {
    "Target.TargetInfo" TargetInfo {
        target_id: TargetId, r#type: String, title: String, url: String, opener_id: Option<TargetId>,
        parent_frame_id: Option<FrameId>, browser_context_id: Option<BrowserContextId>
    }
    "Page.Frame" Frame {
        id: FrameId, parent_id: Option<FrameId>, loader_id: String, url: String, url_fragment: String,
        unreachable_url: Option<String>, mime_type: String
    }
    "Page.FrameTree" FrameTree { frame: Frame, child_frames: Vec<FrameTree> }
    "Page.LayoutViewport" LayoutViewport { page_x: f64, page_y: f64 }
    "Page.VisualViewport" VisualViewport { zoom: Option<f64> }
    "Page.NavigationEntry" NavigationEntry { id: i64, url: String }
    "Runtime.RemoteObject" RemoteObject {
        r#type: String, subtype: Option<String>, value: Value, unserializable_value: Option<String>,
        description: Option<String>, object_id: Option<ObjectId>, preview: Option<ObjectPreview>,
        deep_serialized_value: Value
    }
    "Runtime.ObjectPreview" ObjectPreview { properties: Vec<PropertyPreview>, overflow: bool }
    "Runtime.PropertyPreview" PropertyPreview { name: String, r#type: String, value: String }
    "Runtime.StackTrace" StackTrace { call_frames: Vec<CallFrame> }
    "Runtime.CallFrame" CallFrame { url: String, line_number: i32, column_number: i32 }
    "Runtime.ExceptionDetails" ExceptionDetails {
        text: String, exception: Option<RemoteObject>, url: Option<String>, line_number: i32, column_number: i32,
        stack_trace: StackTrace, execution_context_id: Option<i64>
    }
    "Runtime.ExecutionContextDescription" ExecutionContext {
        id: i64, unique_id: String, name: String, aux_data: ContextOwner
    }
    "Network.Request" Request { url: String, method: String, headers: Map<String, Value> }
    "Network.Response" Response { url: String, status: u16, mime_type: String, headers: Map<String, Value> }
    "Network.WebSocketFrame" WebSocketFrame { payload_data: String }
    "Fetch.AuthChallenge" AuthChallenge { source: String, origin: String }
    "DOM.Node" Node { backend_node_id: i64, frame_id: Option<FrameId> }
    "DOMDebugger.EventListener" EventListener { r#type: String, backend_node_id: Option<i64> }
    "Log.LogEntry" LogEntry { level: String, text: String, url: Option<String> }
}

impl super::LayoutMetrics {
    /// The page zoom: device-independent pixels to a CSS pixel.
    pub fn zoom(&self) -> f64 {
        self.css_visual_viewport.zoom.unwrap_or(1.0)
    }
}

// The protocol leaves the shape of `auxData` open.
incoming!(ContextOwner { frame_id: FrameId, is_default: bool });
