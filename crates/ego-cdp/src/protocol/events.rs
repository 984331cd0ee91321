use serde_json::{Map, Value};

use super::*;

events! {
    "Target.attachedToTarget" Attached AttachedToTarget {
        session_id: SessionId, target_info: TargetInfo, waiting_for_debugger: bool
    }
    "Target.detachedFromTarget" Detached DetachedFromTarget { session_id: SessionId }
    "Target.targetCreated" Created TargetCreated { target_info: TargetInfo }
    "Target.targetDestroyed" Destroyed TargetDestroyed { target_id: TargetId }
    "Target.targetInfoChanged" InfoChanged TargetInfoChanged { target_info: TargetInfo }
    "Inspector.targetCrashed" Crashed TargetCrashed {}

    "Browser.downloadWillBegin" DownloadBegins DownloadWillBegin {
        frame_id: FrameId, guid: String, url: String, suggested_filename: String
    }
    "Browser.downloadProgress" DownloadProgress DownloadProgress { guid: String, state: String, file_path: Option<String> }

    "Fetch.requestPaused" RequestPaused RequestPaused {
        request_id: RequestId, request: Request, frame_id: FrameId, network_id: Option<String>, resource_type: String,
        response_status_code: Option<u16>, response_error_reason: Option<String>
    }
    "Fetch.authRequired" AuthRequired AuthRequired { request_id: RequestId, auth_challenge: AuthChallenge }
    "Security.certificateError" CertificateError CertificateError { event_id: i64, error_type: String, request_u_r_l: String }

    "Page.frameAttached" FrameAttached FrameAttached { frame_id: FrameId, parent_frame_id: FrameId }
    "Page.frameDetached" FrameDetached FrameDetached { frame_id: FrameId, reason: String }
    "Page.frameRequestedNavigation" NavigationRequested FrameRequestedNavigation {
        frame_id: FrameId, url: String, disposition: String
    }
    "Page.frameStartedNavigating" NavigationStarted FrameStartedNavigating {
        frame_id: FrameId, url: String, loader_id: String, navigation_type: String
    }
    "Page.frameNavigated" Navigated FrameNavigated { frame: Frame, r#type: String }
    "Page.navigatedWithinDocument" NavigatedWithin NavigatedWithinDocument { frame_id: FrameId, url: String }
    "Page.frameStoppedLoading" StoppedLoading FrameStoppedLoading { frame_id: FrameId }
    "Page.domContentEventFired" Parsed DomContentEventFired {}
    "Page.loadEventFired" Loaded LoadEventFired {}
    "Page.windowOpen" WindowOpen WindowOpen { url: String }
    "Page.fileChooserOpened" FileChooser FileChooserOpened { frame_id: FrameId, mode: String, backend_node_id: Option<i64> }
    "Page.javascriptDialogOpening" DialogOpening Dialog { r#type: String, message: String, default_prompt: String }
    "Page.javascriptDialogClosed" DialogClosed DialogClosed { result: bool }

    "Runtime.executionContextCreated" ContextCreated ContextCreated { context: ExecutionContext }
    "Runtime.executionContextDestroyed" ContextDestroyed ContextDestroyed { execution_context_unique_id: String }
    "Runtime.executionContextsCleared" ContextsCleared ContextsCleared {}
    "Runtime.bindingCalled" Binding BindingCalled { name: String, payload: String, execution_context_id: i64 }
    "Runtime.consoleAPICalled" Console ConsoleApiCalled {
        r#type: String, args: Vec<RemoteObject>, execution_context_id: i64, stack_trace: StackTrace
    }
    "Runtime.exceptionThrown" Exception ExceptionThrown { exception_details: ExceptionDetails }
    "Log.entryAdded" Logged LogEntryAdded { entry: LogEntry }

    "Network.requestWillBeSent" RequestSent RequestWillBeSent {
        request_id: RequestId, loader_id: String, request: Request, r#type: String, frame_id: FrameId
    }
    "Network.requestWillBeSentExtraInfo" RequestHeaders RequestExtraInfo { request_id: RequestId }
    "Network.responseReceived" ResponseReceived ResponseReceived { request_id: RequestId, response: Response }
    "Network.responseReceivedExtraInfo" ResponseHeaders ResponseExtraInfo { headers: Map<String, Value> }
    "Network.webSocketCreated" SocketCreated WebSocketCreated { request_id: RequestId, url: String }
    "Network.webSocketHandshakeResponseReceived" SocketOpened WebSocketOpened { request_id: RequestId }
    "Network.webSocketFrameSent" SocketSent WebSocketFrameSent { request_id: RequestId, response: WebSocketFrame }
    "Network.webSocketFrameReceived" SocketReceived WebSocketFrameReceived { request_id: RequestId }
    "Network.webSocketClosed" SocketClosed WebSocketClosed { request_id: RequestId }
    "Network.dataReceived" DataReceived DataReceived { request_id: RequestId, data_length: u64 }
    "Network.loadingFinished" RequestFinished LoadingFinished { request_id: RequestId }
    "Network.loadingFailed" RequestFailed LoadingFailed { request_id: RequestId, error_text: String, canceled: bool }
}
