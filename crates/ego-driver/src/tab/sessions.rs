//! Sets up the protocol sessions of a tab: its own, and those of its cross-site frames and workers.

use std::collections::HashSet;
use std::sync::Arc;

use ego_cdp::protocol::{self, *};

use super::Tab;
use super::frames::{Frame, Stage};
use super::injected_script::{BINDING, PAGE_WORLD_SOURCE, SOURCE, WINDOWS_SOURCE, WORLD};
use super::settings::SessionKind;

/// A request's body up to this size comes with its event, and so outlives its page.
pub(crate) const MAX_KEPT_BODY: u32 = 8 << 10;

impl Tab {
    /// Sets up a session of the tab, or of a cross-site `frame` in it, before its page may run.
    pub fn prepare_session(self: &Arc<Self>, session: SessionId, frame: Option<&TargetInfo>) {
        self.update(|state| match frame {
            Some(frame) => {
                _ = state.frames.place(FrameId(frame.target_id.0.clone()), frame.parent_frame_id.clone(), &session)
            }
            None => {
                state.session = Some(session.clone());
                state.top_mut().session = session.clone();
            }
        });
        let (cdp, to) = (&self.browser.cdp, Some(&session));
        let agent_drives = self.owner().is_some_and(|owner| owner.agent_has_control());
        cdp.call(to, &EnablePage {}).forget();
        let tree = cdp.call(to, &GetFrameTree {});
        cdp.call(to, &EnableRuntime {}).forget();
        cdp.call(to, &EnableLog {}).forget();
        self.intercept_in_new(&session);
        cdp.call(to, &EnableNetwork { max_post_data_size: MAX_KEPT_BODY }).forget();
        cdp.call(to, &AddBinding { name: BINDING, execution_context_name: WORLD }).forget();
        let for_windows = self.browser.has_windows.then_some((WINDOWS_SOURCE, None));
        for (source, world_name) in [(SOURCE, Some(WORLD)), (PAGE_WORLD_SOURCE, None)].into_iter().chain(for_windows) {
            cdp.call(to, &AddScriptOnNewDocument { source, world_name, run_immediately: None }).forget();
        }
        self.apply_settings_to_new(&session, if frame.is_some() { SessionKind::Frame } else { SessionKind::Tab });
        self.pass_prompts([session.clone()], agent_drives);
        cdp.call(to, &InterceptFileChooser { enabled: agent_drives }).forget();
        cdp.call(to, &EmulateFocus { enabled: true }).forget();
        self.resume(&session);
        if frame.is_none() {
            self.keep_painting();
        }
        let tab = self.clone();
        tokio::spawn(async move {
            if let Ok(protocol::Frames { frame_tree }) = tree.await {
                tab.update(|state| {
                    state.frames.learn(frame_tree, &session);
                    // A popup in a shared browser may have arrived before we listened.
                    if state.top().arrivals == 0
                        && state.top().url.starts_with("http")
                        && !state.top().document.is_empty()
                    {
                        state.top_mut().arrivals = 1;
                    }
                });
            }
        });
    }

    /// The browser does not announce the frames of a page that comes back from its back-forward cache.
    pub(super) fn learn_restored_frames(self: &Arc<Self>, restored: protocol::Frame) {
        let tab = self.clone();
        tokio::spawn(async move {
            let is_waiting = |frame: &Frame| frame.stage == Stage::Restored && frame.document == restored.loader_id;
            // A cross-site frame attaches those inside it before it answers, so each answer may bring new sessions.
            let mut asked = HashSet::new();
            while let Some(session) = tab.sessions().into_iter().find(|session| !asked.contains(session)) {
                let tree = tab.browser.cdp.call(Some(&session), &GetFrameTree {}).await;
                if !tab.state().frames.get(&restored.id).is_some_and(is_waiting) {
                    return;
                }
                tab.update(|state| tree.into_iter().for_each(|tree| state.frames.learn(tree.frame_tree, &session)));
                asked.insert(session);
            }
            tab.update(|state| {
                if let Some(frame) = state.frames.get_mut(&restored.id).filter(|frame| is_waiting(frame)) {
                    frame.stage = Stage::Loaded;
                }
            });
        });
    }

    /// A worker's requests are reported only on its own session. They count as the tab's.
    pub fn prepare_worker(self: &Arc<Self>, session: &SessionId) {
        let (cdp, to) = (&self.browser.cdp, Some(session));
        cdp.call(to, &EnableNetwork { max_post_data_size: MAX_KEPT_BODY }).forget();
        self.update(|state| state.workers.insert(session.clone()));
        self.apply_settings_to_new(session, SessionKind::Worker);
        self.resume(session);
    }

    /// Lets the session's target run, and holds each frame or worker that it starts until we have set that up.
    fn resume(&self, session: &SessionId) {
        let attach = SetAutoAttach { auto_attach: true, wait_for_debugger_on_start: true, flatten: true, filter: None };
        self.browser.cdp.call(Some(session), &attach).forget();
        self.browser.cdp.call(Some(session), &RunIfWaitingForDebugger {}).forget();
    }

    pub fn on_session_lost(&self, session: &SessionId) {
        self.update(|state| {
            // A closing tab loses its session before the browser says that it is gone.
            state.effects.closing |= state.session.take_if(|own| own == session).is_some();
            state.frames.drop_contexts(|context| context.session == *session);
            state.frames.mark_session_lost(session);
            state.requests.abandon_worker(session);
            state.workers.remove(session);
        });
        self.restore_regions();
    }

    pub fn sessions(&self) -> HashSet<SessionId> {
        self.state().frames.iter().map(|(_, frame)| frame.session.clone()).collect()
    }
}
