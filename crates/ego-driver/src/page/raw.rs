//! Raw protocol calls, kept to the agent's own space.

use std::time::Duration;

use serde_json::{Value, json};

use super::Page;
use crate::space::Space;
use crate::{Error, Goto, Result};

const RAW_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, PartialEq, Eq)]
enum Route {
    Tab,
    Browser,
    /// We rely on these staying on, and answer for the browser.
    Ignored,
    Refused(&'static str),
}

fn route(method: &str, params: &Value) -> Route {
    const WHOLE_PROFILE: Route =
        Route::Refused("it reaches the whole profile's cookies or storage. getCookies() gives this page's");
    const BEYOND_SPACE: Route = Route::Refused("it reaches beyond this task space");
    let names_context = params.get("browserContextId").is_some();
    match method.split_once('.').unwrap_or_default() {
        _ if names_context => BEYOND_SPACE,
        ("Page", "navigate") if params["url"].as_str().is_some_and(super::navigate::is_extension) => BEYOND_SPACE,
        ("Browser", "close" | "crash" | "crashGpuProcess") => {
            Route::Refused("other spaces share this browser. Use closeTaskSpace")
        }
        ("Browser", "getVersion") | ("SystemInfo", _) | ("Target", "getTargets") => Route::Browser,
        ("Target", "getTargetInfo" | "closeTarget" | "activateTarget" | "attachToTarget")
            if params.get("targetId").is_some() =>
        {
            Route::Browser
        }
        ("Target", "getTargetInfo" | "createTarget")
        | ("Browser", "getWindowForTarget" | "grantPermissions" | "setPermission") => Route::Tab,
        ("Browser" | "Page", "setDownloadBehavior") => {
            Route::Refused("downloads are always on. waitForDownload() gives the file")
        }
        ("Browser" | "Target" | "Tracing" | "Extensions" | "PWA" | "Tethering" | "ServiceWorker" | "Cast", _) => {
            BEYOND_SPACE
        }
        ("Storage", "getCookies" | "setCookies" | "clearCookies")
        | ("Network", "getAllCookies" | "clearBrowserCookies" | "clearBrowserCache") => WHOLE_PROFILE,
        ("Storage", _)
            if ["origin", "storageKey"]
                .iter()
                .any(|key| params[key].as_str().is_some_and(|origin| !origin.contains("://"))) =>
        {
            WHOLE_PROFILE
        }
        ("Page" | "Runtime" | "Network" | "Log", "disable") | ("Page", "bringToFront") => Route::Ignored,
        _ => Route::Tab,
    }
}

/// Permissions go to the profile's default context unless another is named, whichever tab asks.
fn in_own_context(space: &Space, method: &str, params: &Value) -> Value {
    let mut params = params.clone();
    if let ("Browser.grantPermissions" | "Browser.setPermission", Some(context), Some(fields)) =
        (method, space.context(), params.as_object_mut())
    {
        fields.insert("browserContextId".into(), context.0.into());
    }
    params
}

fn owns(space: &Space, id: &Value) -> bool {
    let frame = ego_cdp::protocol::FrameId(id.as_str().unwrap_or_default().to_owned());
    space.tabs().iter().any(|tab| tab.state().frames.get(&frame).is_some())
}

impl Page {
    /// Sends a DevTools protocol command, and gives its result.
    pub async fn cdp(&self, method: &str, params: Value) -> Result<Value> {
        let params = &if params.is_null() { json!({}) } else { params };
        let route = route(method, params);
        let refuse = |why: &str| Err(Error::Refused(format!("cdp refuses {method}: {why}.")));
        let is_ours =
            self.in_space(|space| async move { Ok(params.get("targetId").is_none_or(|id| owns(&space, id))) }).await?;
        self.agent.check_fence(&*self.agent.space_for_pages()?, |fence| fence.check_raw_call(method, params))?;
        match (route, method) {
            (Route::Refused(why), _) => refuse(why),
            _ if !is_ours => refuse("that target is not in this task space"),
            (Route::Ignored, _) => Ok(json!({})),
            (_, "Target.createTarget") => {
                let tab = self
                    .new_tab(
                        params["url"].as_str().filter(|url| !url.is_empty()),
                        Goto { wait: false, ..Goto::default() },
                    )
                    .await?;
                Ok(json!({ "targetId": tab.target_id }))
            }
            (_, "Target.activateTarget") => {
                self.on_tab(params["targetId"].as_str().unwrap_or_default()).make_current().await.map(|_| json!({}))
            }
            (Route::Browser, _) => self.cdp_to_browser(method, params).await,
            (Route::Tab, _) => self.cdp_to_tab(method, params).await,
        }
    }

    async fn cdp_to_browser(&self, method: &str, params: &Value) -> Result<Value> {
        self.in_space(|space| async move {
            let mut result: Value = self.agent.driver.browser(&space).await?.cdp.call_raw(None, method, params).await?;
            if let Some(targets) = result.get_mut("targetInfos").and_then(Value::as_array_mut) {
                targets.retain(|target| owns(&space, &target["targetId"]));
            }
            Ok(result)
        })
        .await
    }

    async fn cdp_to_tab(&self, method: &str, params: &Value) -> Result<Value> {
        if method == "Page.navigate" && self.tab().await?.is_none() {
            self.new_tab(None, Goto::default()).await?;
        }
        self.run(RAW_TIMEOUT, |op| async move {
            op.tab.browser.confinement.iter().try_for_each(|sites| sites.check_raw_call(method, params))?;
            if params["requestId"].as_str().is_some_and(|id| op.tab.is_private_request(id)) {
                return Err(Error::Refused(format!("cdp refuses {method}: the person made that request.")));
            }
            let params = &in_own_context(&op.space, method, params);
            let pending = match method.starts_with("Input.") {
                true => op.tab.send_input(method, params),
                false => op.tab.browser.cdp.call_raw(op.tab.session().as_ref(), method, params),
            };
            if method == "Page.handleJavaScriptDialog" {
                return Ok(pending.await?);
            }
            let had_dialog = op.tab.dialog().or_else(|| op.tab.dialog_of_kin()).is_some();
            let pending = pending.until(op.deadline);
            tokio::select! {
                biased;
                result = pending => result.map_err(|error| match error {
                    ego_cdp::Error::Deadline { .. } => op.unanswered(),
                    other => other.into(),
                }),
                dialog = op.tab.blocking_dialog() => match dialog? {
                    _ if method.starts_with("Input.") && !had_dialog => Ok(json!({})),
                    dialog => Err(Error::DialogOpen(dialog)),
                },
            }
        })
        .await
    }
}
