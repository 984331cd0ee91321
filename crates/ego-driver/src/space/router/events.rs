//! Gives each event to its tab, and each new tab to its space.

use std::sync::Arc;

use ego_cdp::Event;
use ego_cdp::protocol::*;

use super::Router;
use crate::space::Space;
use crate::tab::{Tab, TabOwner};

impl Router {
    pub(super) fn route(self: &Arc<Self>, event: &Event, notice: Option<Notice>) {
        if self.browser.is_page_hold(event.session.as_ref()) {
            return self.on_held(event.session.clone().unwrap_or_default(), notice);
        }
        let from_tab = event.session.as_ref().and_then(|session| self.routes.lock().sessions.get(session).cloned());
        if self.route_write(event, notice.as_ref(), from_tab.as_ref()) {
            return;
        }
        if let (Some(Notice::Navigated(navigated)), Some(tab)) = (&notice, &from_tab) {
            self.enforce_confinement(tab, &navigated.frame);
        }
        if let (Some(notice), Some(tab)) = (&notice, &from_tab) {
            self.record_request(tab, event, notice);
        }
        self.on_worker_event(event, notice.as_ref());
        match (notice, from_tab) {
            (Some(Notice::Created(created)), None) if self.browser.is_shared() => {
                self.on_shared_page(created.target_info)
            }
            (Some(Notice::Attached(attached)), None) if event.session.is_none() => self.on_page_attached(attached),
            (Some(Notice::Attached(attached)), Some(tab)) => {
                tab.update(|state| state.has_channels |= attached.target_info.r#type.ends_with("worker"));
                self.on_child_attached(&tab, event, attached);
            }
            (Some(Notice::Detached(detached)), _) => {
                let tab = self.routes.lock().sessions.remove(&detached.session_id);
                if let Some(tab) = tab {
                    tab.on_session_lost(&detached.session_id);
                }
            }
            (Some(Notice::Destroyed(destroyed)), None) => self.on_destroyed(event, &destroyed.target_id),
            (Some(Notice::InfoChanged(changed)), None) => {
                if let Some(tab) = self.tab(&changed.target_info.target_id) {
                    tab.set_title(changed.target_info.title);
                }
            }
            (Some(Notice::DownloadBegins(download)), None) => self.on_download(event, download),
            (Some(Notice::DownloadProgress(progress)), None) if progress.state != "inProgress" => {
                self.on_download_end(event, progress)
            }
            (Some(Notice::CertificateError(error)), Some(tab)) => {
                let Some(session) = &event.session else { return };
                if tab.answer_certificate_error(session, &error) {
                    self.tabs().iter().for_each(|tab| tab.renew_interception());
                }
            }
            (Some(Notice::ResponseHeaders(response)), tab) => {
                if sets_cookie(&response) {
                    self.browser.cookies.may_have_changed();
                }
                if let Some(space) = tab.and_then(|tab| self.space_of(&tab)).filter(|it| it.agent_has_control()) {
                    space.traffic.lock().record(event);
                }
            }
            (Some(Notice::RequestSent(sent)), Some(tab)) if sent.request.url.starts_with("http") => {
                let (id, url) = (sent.request_id.clone(), sent.request.url.clone());
                tab.on_event(event, Some(Notice::RequestSent(sent)));
                if let Some(space) = self.space_of(&tab) {
                    space.keep_out_of_cache(tab, id, url);
                }
            }
            (notice, Some(tab)) => tab.on_event(event, notice),
            _ => {}
        }
    }

    pub(super) fn adopt(
        self: &Arc<Self>,
        space: &Arc<Space>,
        id: TargetId,
        session: SessionId,
        opener: Option<&Tab>,
    ) -> Arc<Tab> {
        let owner = Arc::downgrade(space);
        let tab = Tab::new(&self.browser, owner.clone(), id.clone(), opener.map(|opener| opener.id.clone()));
        self.routes.lock().spaces.insert(id.clone(), owner);
        self.routes.lock().tabs.insert(id, tab.clone());
        if opener.is_some() {
            space.hide_agents_popup(&tab);
        }
        self.connect(&tab, session, None);
        space.add_tab(tab.clone());
        if let Some(opener) = opener {
            opener.on_popup(&tab);
            // The person opened it, so their view follows.
            if !space.agent_has_control() {
                space.make_current_for_person(&tab);
            }
        }
        tab
    }

    fn connect(&self, tab: &Arc<Tab>, session: SessionId, frame: Option<&TargetInfo>) {
        self.routes.lock().sessions.insert(session.clone(), tab.clone());
        tab.prepare_session(session, frame);
    }

    /// A document from a cache, a file or the browser itself needs no traffic, so the resolver cannot stop it.
    fn enforce_confinement(&self, tab: &Arc<Tab>, frame: &Frame) {
        if frame.unreachable_url.is_none()
            && self.browser.allowed_sites.as_ref().is_some_and(|sites| !sites.allow_url(&frame.url))
        {
            self.space_of(tab).iter().for_each(|space| space.remove_tab(tab));
            tab.end();
            self.browser.cdp.call(None, &CloseTarget { target_id: tab.id.clone() }).forget();
        }
    }

    /// Attaches to a new page of a shared browser only if one of our tabs opened it.
    fn on_shared_page(self: &Arc<Self>, info: TargetInfo) {
        let attach = AttachToTarget { target_id: info.target_id.clone(), flatten: true };
        if let Some(opener) = info.opener_id.as_ref().and_then(|opener| self.tab(opener)) {
            self.routes.lock().joining.insert(info.target_id, opener);
            self.browser.cdp.call(None, &attach).forget();
        } else if info.opener_id.is_none() {
            let router = self.clone();
            tokio::spawn(async move {
                drop(router.creating.write().await);
                if router.tab(&info.target_id).is_none() && router.opener_by_window(&info.target_id).await.is_some() {
                    router.browser.cdp.call(None, &attach).forget();
                }
            });
        }
    }

    fn on_page_attached(self: &Arc<Self>, attached: AttachedToTarget) {
        let info = &attached.target_info;
        self.routes.lock().joining.remove(&info.target_id);
        if info.r#type == "shared_worker" {
            return self.watch_worker(None, attached);
        }
        if info.r#type != "page" {
            return;
        }
        if let Some(tab) = self.tab(&info.target_id) {
            if tab.session().is_none() {
                self.connect(&tab, attached.session_id, None);
            }
        } else if let Some(opener) = info.opener_id.as_ref().and_then(|opener| self.tab(opener)) {
            self.adopt_popup(&opener, attached);
        } else {
            tokio::spawn(self.clone().attribute_by_window(attached));
        }
    }

    fn adopt_popup(self: &Arc<Self>, opener: &Tab, attached: AttachedToTarget) {
        let id = attached.target_info.target_id;
        // A tab that the person opens in the space's window comes here too.
        let is_pages_doing = attached.target_info.opener_id.is_some() || opener.expects_popup();
        match self.space_of(opener).filter(|space| space.check_room_for_tab().is_ok()) {
            Some(space) => {
                if is_pages_doing {
                    space.mark_popup(opener, &id);
                }
                self.adopt(&space, id, attached.session_id, Some(opener));
            }
            None => {
                self.resume_and_detach(None, attached.session_id);
                self.browser.cdp.call(None, &CloseTarget { target_id: id }).forget();
            }
        }
    }

    /// A tab from a Ctrl-click names no opener, but shares its window.
    async fn attribute_by_window(self: Arc<Self>, attached: AttachedToTarget) {
        drop(self.creating.write().await);
        let id = &attached.target_info.target_id;
        if self.tab(id).is_some() || self.routes.lock().status_tabs.contains(id) {
            return;
        }
        match self.opener_by_window(id).await {
            Some(opener) => self.adopt_popup(&opener, attached),
            None => self.resume_and_detach(None, attached.session_id),
        }
    }

    pub(super) async fn opener_by_window(&self, id: &TargetId) -> Option<Arc<Tab>> {
        let mut tabs = self.tabs();
        // A shared browser also puts other people's new tabs in our windows.
        tabs.retain(|tab| !self.browser.is_shared() || tab.expects_popup());
        tabs.sort_by_key(|tab| !tab.expects_popup());
        let window = self.browser.window_of(id).await.ok()?;
        for tab in tabs {
            if self.browser.window_of(&tab.id).await.ok() == Some(window) {
                return Some(tab);
            }
        }
        None
    }

    fn on_child_attached(&self, tab: &Arc<Tab>, event: &Event, attached: AttachedToTarget) {
        match attached.target_info.r#type.as_str() {
            "iframe" => self.connect(tab, attached.session_id, Some(&attached.target_info)),
            "worker" => {
                self.routes.lock().sessions.insert(attached.session_id.clone(), tab.clone());
                tab.prepare_worker(&attached.session_id);
            }
            "service_worker" => self.watch_worker(event.session.as_ref(), attached),
            _ => self.resume_and_detach(event.session.as_ref(), attached.session_id),
        }
    }

    pub(super) fn resume_and_detach(&self, parent: Option<&SessionId>, session: SessionId) {
        let (cdp, parent) = (self.browser.cdp.clone(), parent.cloned());
        let resumed = cdp.call(Some(&session), &RunIfWaitingForDebugger {});
        tokio::spawn(async move {
            let _ = resumed.await;
            cdp.call(parent.as_ref(), &DetachFromTarget { session_id: session }).forget();
        });
    }

    fn on_destroyed(&self, event: &Event, id: &TargetId) {
        let mut routes = self.routes.lock();
        routes.joining.remove(id);
        routes.status_tabs.remove(id);
        let Some(tab) = routes.tabs.remove(id) else { return };
        routes.sessions.retain(|_, routed| routed.id != *id);
        let space = routes.spaces.remove(id).and_then(|space| space.upgrade());
        drop(routes);
        if let Some(space) = space {
            space.record(id, event);
            space.remove_tab(&tab);
        }
        tab.end();
    }
}

fn sets_cookie(response: &ResponseExtraInfo) -> bool {
    response.headers.keys().any(|name| name.eq_ignore_ascii_case("set-cookie"))
}
