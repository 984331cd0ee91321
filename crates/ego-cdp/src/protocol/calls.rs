use serde_json::Value;

use super::*;

calls! {
    "Browser.cancelDownload" CancelDownload { guid: String; browser_context_id: BrowserContextId }
    "Browser.close" CloseBrowser {}
    "Browser.getVersion" GetVersion {} -> Version { product: String, user_agent: String }
    "Browser.getWindowForTarget" GetWindowForTarget { target_id: TargetId } -> Window { window_id: i64 }
    "Browser.setWindowBounds" SetWindowBounds { window_id: i64, bounds: Value }
    "Extensions.loadUnpacked" LoadExtension { path: String } -> LoadedExtension { id: String }
    "Browser.setDownloadBehavior" SetDownloadBehavior {
        behavior: &'static str, download_path: String, events_enabled: bool; browser_context_id: BrowserContextId
    }

    "Fetch.enable" EnableFetch { patterns: Value, handle_auth_requests: bool }
    "Fetch.disable" DisableFetch {}
    "Fetch.continueWithAuth" ContinueWithAuth { request_id: RequestId, auth_challenge_response: Value }
    "Fetch.continueRequest" ContinueRequest { request_id: RequestId }
    "Fetch.continueRequest" ContinueWithHeaders { request_id: RequestId, headers: Vec<Value> }
    "Fetch.failRequest" FailRequest { request_id: RequestId, error_reason: &'static str }
    "Fetch.fulfillRequest" FulfillRequest {
        request_id: RequestId, response_code: u16, response_phrase: &'static str, response_headers: Vec<Value>, body: String
    }

    "Security.enable" EnableSecurity {}
    "Security.setOverrideCertificateErrors" OverrideCertificateErrors { r#override: bool }
    "Security.handleCertificateError" HandleCertificateError { event_id: i64, action: &'static str }

    "Target.setDiscoverTargets" SetDiscoverTargets { discover: bool, filter: Value }
    "Target.setAutoAttach" SetAutoAttach {
        auto_attach: bool, wait_for_debugger_on_start: bool, flatten: bool; filter: Value
    }
    "Target.attachToTarget" AttachToTarget { target_id: TargetId, flatten: bool } -> Attachment { session_id: SessionId }
    "Target.attachToBrowserTarget" AttachToBrowser {} -> BrowserAttachment { session_id: SessionId }
    "Target.detachFromTarget" DetachFromTarget { session_id: SessionId }
    "Target.createTarget" CreateTarget {
        url: String, new_window: bool, background: bool; browser_context_id: BrowserContextId,
        window_state: &'static str, width: u32, height: u32
    } -> CreatedTarget { target_id: TargetId }
    "Target.createTarget" CreateHiddenTarget { url: &'static str, hidden: bool, background: bool }
        -> HiddenTarget { target_id: TargetId }
    "Target.activateTarget" ActivateTarget { target_id: TargetId }
    "Target.closeTarget" CloseTarget { target_id: TargetId }
    "Target.getTargets" GetTargets {} -> Targets { target_infos: Vec<TargetInfo> }
    "Target.getTargets" FindTargets { filter: Value } -> FoundTargets { target_infos: Vec<TargetInfo> }
    "Target.getTargetInfo" GetTargetInfo {} -> OneTarget { target_info: TargetInfo }
    "Target.createBrowserContext" CreateBrowserContext { dispose_on_detach: bool }
        -> CreatedContext { browser_context_id: BrowserContextId }
    "Target.disposeBrowserContext" DisposeBrowserContext { browser_context_id: BrowserContextId }

    "Page.enable" EnablePage {}
    "Page.getFrameTree" GetFrameTree {} -> Frames { frame_tree: FrameTree }
    "Page.getResourceContent" GetResourceContent { frame_id: FrameId, url: String } -> ResourceContent { content: String }
    "Page.getLayoutMetrics" GetLayoutMetrics {}
        -> LayoutMetrics { css_layout_viewport: LayoutViewport, css_visual_viewport: VisualViewport }
    "Page.addScriptToEvaluateOnNewDocument" AddScriptOnNewDocument {
        source: &'static str; world_name: &'static str, run_immediately: bool
    } -> AddedScript { identifier: String }
    "Page.removeScriptToEvaluateOnNewDocument" RemoveScriptOnNewDocument { identifier: String }
    "Page.createIsolatedWorld" CreateIsolatedWorld { frame_id: FrameId, world_name: &'static str }
        -> CreatedWorld { execution_context_id: i64 }
    "Page.navigate" Navigate { url: String; referrer: String, referrer_policy: &'static str }
        -> Navigating { loader_id: Option<String>, error_text: Option<String>, is_download: bool }
    "Page.close" ClosePage {}
    "Page.reload" Reload {}
    "Page.bringToFront" BringToFront {}
    "Page.stopLoading" StopLoading {}
    "Page.getNavigationHistory" GetNavigationHistory {} -> History { current_index: i64, entries: Vec<NavigationEntry> }
    "Page.navigateToHistoryEntry" NavigateToHistoryEntry { entry_id: i64 }
    "Page.handleJavaScriptDialog" HandleDialog { accept: bool; prompt_text: String }
    "Page.setInterceptFileChooserDialog" InterceptFileChooser { enabled: bool }
    "Page.captureScreenshot" CaptureScreenshot {
        format: &'static str, optimize_for_speed: bool, capture_beyond_viewport: bool; quality: u8, clip: Value
    } -> Image { data: String }
    "Page.startScreencast" StartScreencast {
        format: &'static str, quality: u8, max_width: u32, max_height: u32, every_nth_frame: u32
    }
    "Page.screencastFrameAck" AckScreencastFrame { session_id: i64 }
    "Page.stopScreencast" StopScreencast {}
    "Page.startScreenRecording" StartScreenRecording { max_width: u32, max_height: u32, frame_rate: u32 }
        -> ScreenRecording { stream: String }
    "Page.stopScreenRecording" StopScreenRecording {}
    "Page.printToPDF" PrintToPdf { print_background: bool } -> Pdf { data: String }

    "Runtime.enable" EnableRuntime {}
    "Runtime.runIfWaitingForDebugger" RunIfWaitingForDebugger {}
    "Runtime.terminateExecution" TerminateExecution {}
    "Runtime.discardConsoleEntries" DiscardConsoleEntries {}
    "Runtime.addBinding" AddBinding { name: &'static str, execution_context_name: &'static str }
    "Runtime.releaseObject" ReleaseObject { object_id: ObjectId }
    "Runtime.releaseObjectGroup" ReleaseObjectGroup { object_group: &'static str }
    "Runtime.evaluate" Evaluate {
        expression: String, return_by_value: bool, await_promise: bool; context_id: i64, unique_context_id: String,
        throw_on_side_effect: bool
    } -> Evaluated { result: RemoteObject, exception_details: Option<ExceptionDetails> }
    // The last field is spelt so that it becomes `includeCommandLineAPI`.
    "Runtime.evaluate" EvaluateInConsole {
        expression: String, unique_context_id: String, include_command_line_a_p_i: bool
    } -> EvaluatedInConsole { result: RemoteObject }
    "Runtime.callFunctionOn" CallFunctionOn {
        function_declaration: String, arguments: Vec<Value>, return_by_value: bool, await_promise: bool;
        object_id: ObjectId, unique_context_id: String, serialization_options: Value, throw_on_side_effect: bool
    } -> Called { result: RemoteObject, exception_details: Option<ExceptionDetails> }

    "DOM.resolveNode" ResolveNode { backend_node_id: i64; execution_context_id: i64 } -> Resolved { object: RemoteObject }
    "DOM.describeNode" DescribeNode { backend_node_id: i64 } -> Described { node: Node }
    "DOM.getFrameOwner" GetFrameOwner { frame_id: FrameId } -> FrameOwner { backend_node_id: i64 }
    "DOM.setFileInputFiles" SetFileInputFiles { files: Vec<String>, backend_node_id: i64 }
    "DOM.setFileInputFiles" SetFilesOfObject { files: Vec<String>, object_id: ObjectId }
    "IO.resolveBlob" ResolveBlob { object_id: ObjectId } -> Blob { uuid: String }
    "IO.read" ReadStream { handle: String, size: u32 } -> Chunk { data: String, base64_encoded: bool, eof: bool }
    "DOMDebugger.getEventListeners" GetEventListeners { object_id: ObjectId; depth: i32, pierce: bool }
        -> Listeners { listeners: Vec<EventListener> }

    "Input.dispatchMouseEvent" DispatchMouseEvent {
        r#type: &'static str, x: f64, y: f64, modifiers: u8, button: &'static str, buttons: u8, click_count: u32;
        delta_x: f64, delta_y: f64, force: f64
    }
    "Input.dispatchKeyEvent" DispatchKeyEvent {
        r#type: &'static str, modifiers: u8, key: String, code: String, windows_virtual_key_code: u32, location: u8;
        text: String, commands: Vec<&'static str>, auto_repeat: bool, is_keypad: bool
    }
    "Input.dispatchTouchEvent" DispatchTouchEvent { r#type: &'static str, touch_points: Vec<Value>, modifiers: u8 }
    "Input.insertText" InsertText { text: String }
    "Input.setIgnoreInputEvents" IgnoreInput { ignore: bool }

    "Emulation.setFocusEmulationEnabled" EmulateFocus { enabled: bool }
    "Emulation.setDeviceMetricsOverride" SetDeviceMetrics {
        width: u32, height: u32, device_scale_factor: f64, mobile: bool; screen_orientation: Value
    }
    "Emulation.clearDeviceMetricsOverride" ClearDeviceMetrics {}
    "Emulation.setPageScaleFactor" SetPageScale { page_scale_factor: f64 }
    "Emulation.setTouchEmulationEnabled" EmulateTouch { enabled: bool, max_touch_points: u32 }
    "Emulation.setEmulatedMedia" EmulateMedia { features: Vec<Value> }
    "Emulation.setLocaleOverride" SetLocale { ; locale: String }
    "Emulation.setTimezoneOverride" SetTimezone { timezone_id: String }
    "Emulation.setUserAgentOverride" SetUserAgent {
        user_agent: String; accept_language: String, platform: &'static str, user_agent_metadata: Value
    }

    "Log.enable" EnableLog {}
    "Log.clear" ClearLog {}
    "Network.enable" EnableNetwork { max_post_data_size: u32 }
    "Network.getRequestPostData" GetPostData { request_id: RequestId } -> PostData { post_data: String, base64_encoded: bool }
    "Network.setBypassServiceWorker" BypassServiceWorker { bypass: bool }
    "Network.clearBrowserCache" ClearCache {}
    "Network.getResponseBody" GetResponseBody { request_id: RequestId } -> Body { body: String, base64_encoded: bool }
    "Network.setCacheDisabled" SetCacheDisabled { cache_disabled: bool }
    "Network.emulateNetworkConditions" EmulateNetwork {
        offline: bool, latency: f64, download_throughput: f64, upload_throughput: f64
    }
    "Network.getCookies" GetPageCookies { urls: Vec<String> } -> PageCookies { cookies: Vec<Value> }
    "Storage.getCookies" GetAllCookies {} -> AllCookies { cookies: Vec<Value> }
    "Storage.setCookies" SetCookies { cookies: Vec<Value> }
    "Storage.clearDataForOrigin" ClearDataForOrigin { origin: String, storage_types: &'static str }
}
