//! Raw protocol calls, kept to the agent's own space.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::Page;
use super::access::Access;
use super::mask::Verbatim;
use crate::page::Op;
use crate::page::actions::clipboard;
use crate::page::read::evaluate::{is_forbidden_change, prepare_for};
use crate::policy::raw_cdp::{self, Route};
use crate::space::Space;
use crate::tab::TabOwner;
use crate::{Error, Goto, Result};

const RAW_TIMEOUT: Duration = Duration::from_secs(30);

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
        let route = raw_cdp::route(method, params);
        let refuse = |why: &str| Err(Error::Refused(format!("cdp refuses {method}: {why}.")));
        let check = |space: Arc<Space>| async move {
            space.allowed_folders().map_or(Ok(()), |allowed| raw_cdp::check_files(&allowed, method, params))?;
            Ok(params.get("targetId").is_none_or(|id| owns(&space, id)))
        };
        let is_ours = self.in_space(check).await?;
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
        let result = self.in_space(|space| async move {
            let router = self.agent.driver.router(&space).await?;
            let mut result: Value = router.browser.cdp.call_raw(None, method, params).await?;
            if let Some(targets) = result.get_mut("targetInfos").and_then(Value::as_array_mut) {
                targets.retain(|target| owns(&space, &target["targetId"]));
            }
            Ok(Verbatim(result))
        });
        Ok(result.await?.0)
    }

    async fn cdp_to_tab(&self, method: &str, params: &Value) -> Result<Value> {
        if method == "Page.navigate" && self.tab().await?.is_none() {
            self.new_tab(None, Goto::default()).await?;
        }
        let params = &in_own_context(&*self.agent.space_for_pages()?, method, params);
        let access = match method {
            "Page.navigate" | "Page.navigateToHistoryEntry" | "Page.reload" => Access::Navigate,
            "Page.captureScreenshot" | "Accessibility.getFullAXTree" | "DOMSnapshot.captureSnapshot" => Access::Read,
            "DOM.setFileInputFiles" | "Runtime.runScript" => Access::Input,
            _ if method.starts_with("Input.") => Access::Input,
            _ => Access::Script,
        };
        let call = |op| async move { call_tab(&op, method, params).await.map(Verbatim) };
        Ok(self.run_as(access, RAW_TIMEOUT, call).await?.0)
    }
}

async fn call_tab(op: &Op, method: &str, params: &Value) -> Result<Value> {
    let tab = op.tab();
    tab.browser.allowed_sites.iter().try_for_each(|allowed| raw_cdp::check_sites(allowed, method, params))?;
    if params["requestId"].as_str().is_some_and(|id| tab.is_private_request(id)) {
        return Err(Error::Refused(format!("cdp refuses {method}: the person made that request.")));
    }
    if method.starts_with("Input.") {
        clipboard::guard_raw_input(op, params).await?;
    }
    if tab.settings().guards_writes.is_some() && leaves_pages_world(tab, method, params) {
        let why = "this task space guards writes, so code runs only among the page's own";
        return Err(Error::Refused(format!("cdp refuses {method}: {why}.")));
    }
    if method == "WebAuthn.enable" {
        tab.leave_passkeys_to_browser();
    }
    match method {
        "Fetch.enable" | "Fetch.disable" => {
            op.reply(tab.intercept_for_agent((method == "Fetch.enable").then(|| params.clone()))).await?;
            Ok(json!({}))
        }
        "Page.addScriptToEvaluateOnNewDocument" | "Page.addScriptToEvaluateOnLoad" => {
            let source = params.get("scriptSource").map(|source| json!({ "source": source }));
            tab.guard_callbacks_in_new_documents(source.as_ref().unwrap_or(params));
            Ok(tab.keep_agent_script(source.as_ref().unwrap_or(params), send(op, method, params).await?))
        }
        "Page.removeScriptToEvaluateOnNewDocument" | "Page.removeScriptToEvaluateOnLoad" => {
            let not_found = || Error::Protocol { method: method.into(), message: "Script not found".into() };
            tab.remove_agent_script(&params["identifier"]).await.then(|| json!({})).ok_or_else(not_found)
        }
        "Runtime.evaluate" | "Runtime.callFunctionOn" => run_code(op, method, params.clone()).await,
        _ if raw_cdp::is_lasting_setting(method) => {
            send(op, method, params).await.inspect(|_| tab.update(|state| state.keep_setting(method, params.clone())))
        }
        _ => send(op, method, params).await,
    }
}

/// Only the page's own world has the guard on live channels.
fn leaves_pages_world(tab: &crate::tab::Tab, method: &str, params: &Value) -> bool {
    let state = tab.state();
    let mut ours = state.frames.iter().filter_map(|(_, frame)| frame.our_context.as_ref());
    let is_named = |context: &crate::tab::frames::Context| {
        let by_id = ["contextId", "executionContextId"].iter().any(|key| params[key] == context.id);
        (by_id && state.session.as_ref() == Some(&context.session)) || params["uniqueContextId"] == *context.unique_id
    };
    let names_world = params["worldName"].as_str().is_some_and(|name| !name.is_empty());
    method == "Page.createIsolatedWorld" || names_world || ours.any(is_named)
}

async fn run_code(op: &Op, method: &str, mut params: Value) -> Result<Value> {
    let code = params["expression"].as_str().or(params["functionDeclaration"].as_str()).map(str::to_owned);
    let Some(code) = code else { return send(op, method, &params).await };
    let is_guarded = prepare_for(op, &code, None).is_some();
    if is_guarded {
        params["throwOnSideEffect"] = true.into();
    }
    let result = send(op, method, &params).await?;
    let thrown = result["exceptionDetails"]["exception"]["description"].as_str();
    if is_guarded && thrown.is_some_and(is_forbidden_change) { Err(Error::Reloaded) } else { Ok(result) }
}

async fn send(op: &Op, method: &str, params: &Value) -> Result<Value> {
    let tab = op.tab();
    let is_input = method.starts_with("Input.");
    let pending = match is_input {
        true => tab.send_input(method, params),
        false => tab.browser.cdp.call_raw(tab.session().as_ref(), method, params),
    };
    if method == "Page.handleJavaScriptDialog" {
        return Ok(pending.await?);
    }
    let had_dialog = tab.may_be_behind_dialog();
    tokio::select! {
        biased;
        result = pending.until(op.deadline()) => result.map_err(|error| match error {
            ego_cdp::Error::Deadline { .. } => op.unanswered(),
            other => other.into(),
        }),
        dialog = tab.blocking_dialog() => match dialog? {
            // The input was delivered, and opened the dialog.
            _ if is_input && !had_dialog => Ok(json!({})),
            dialog => Err(Error::DialogOpen(dialog)),
        },
    }
}
