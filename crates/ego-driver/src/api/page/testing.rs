//! What a developer needs to test an application. All of it belongs to the space, and not to one tab.

use std::path::PathBuf;
use std::sync::Arc;

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use serde_json::Value;

use super::Page;
use super::mask::{Content, Verbatim};
use crate::page::{ACTION_TIMEOUT, emulation, read};
use crate::space::Space;
use crate::space::traffic::{Redaction, to_har};
use crate::tab::{Tab, TabOwner, certificates};
use crate::text::clip;
use crate::{Copied, Emulation, Error, Mock, RequestDetails, Result, Video};

const MAX_MOCKS: usize = 100;
/// They are written with the space at each change of it.
const MAX_MOCK_BYTES: usize = 4 << 20;
const BODIES_AT_ONCE: usize = 64;

impl Page {
    /// Changes what all the space's pages see, and gives what is then in force.
    ///
    /// ```no_run
    /// # async fn show(page: ego_driver::Page) -> ego_driver::Result<()> {
    /// page.emulate(|emulation| emulation.device = Some("Pixel 8".into())).await?;
    /// page.emulate(|emulation| *emulation = Default::default()).await?;
    /// # Ok(()) }
    /// ```
    pub async fn emulate(&self, change: impl FnOnce(&mut Emulation)) -> Result<Emulation> {
        let emulate = self.in_space(|space| async move {
            let _opening = space.opening.lock().await;
            let old = space.settings().emulation.clone();
            let mut new = old.clone();
            change(&mut new);
            let mut new = new.checked()?;
            let has_region = new.locale.is_some() || new.timezone.is_some();
            if has_region && (&old.locale, &old.timezone) != (&new.locale, &new.timezone) {
                self.check_own_processes(&space).await?;
                self.resolve_region(&space, &mut new).await?;
            }
            space.change_settings(|settings| Ok(std::mem::replace(&mut settings.emulation, new.clone()))).await?;
            let tabs = space.tabs().into_iter().filter(|tab| old != new && tab.state().top().navigation.is_none());
            let ops = tabs.map(|tab| self.op(space.clone(), tab, ACTION_TIMEOUT));
            join_all(ops.map(|op| async move { emulation::await_effect(&op).await })).await;
            Ok(Verbatim(new))
        });
        Ok(emulate.await?.0)
    }

    /// A locale and a time zone hold for a whole process. Only in a browser of our own, or in a context of the space's
    /// own, do no other pages share one.
    async fn check_own_processes(&self, space: &Space) -> Result<()> {
        if space.isolated || !self.agent.driver.router(space).await?.browser.is_shared() {
            return Ok(());
        }
        Err(Error::Refused(
            "In this shared browser, a locale or a timezone would reach other tabs. Set it in a new, isolated space, which \
             starts signed out: useOrCreateTaskSpace(name, {isolated: true})."
                .into(),
        ))
    }

    /// Any tab can tell. A space that has none free gets one for the moment.
    async fn resolve_region(&self, space: &Arc<Space>, new: &mut Emulation) -> Result<()> {
        let is_free = |tab: &Arc<Tab>| !tab.may_be_behind_dialog() && tab.state().top().navigation.is_none();
        let (tab, is_borrowed) = match space.current_tab().filter(is_free) {
            Some(tab) => (tab, false),
            None => (space.open_tab(&self.agent.driver.router(space).await?).await?, true),
        };
        let resolved = emulation::resolve_region(&self.op(space.clone(), tab.clone(), ACTION_TIMEOUT), new).await;
        if is_borrowed {
            space.remove_tab(&tab);
            tab.close().await;
        }
        resolved
    }

    /// Answers the space's matching requests in the server's place. The newest mock that matches wins, and it replaces
    /// one with the same pattern and method.
    pub async fn mock_requests(&self, mock: Mock) -> Result<()> {
        let mock = mock.checked()?;
        self.in_space(|space| async move {
            if mock.pattern.starts_with("http") && mock.pattern.contains("://") {
                let origin: Vec<_> = mock.pattern.splitn(4, '/').take(3).collect();
                self.check_site(&space, &origin.join("/")).await?;
            }
            if !self.agent.driver.router(&space).await?.browser.can_hold_popups() {
                self.agent
                    .note("This browser cannot hold a popup back, so its first request may reach the real server.");
            }
            let changed = space.change_settings(|settings| {
                settings.mocks.retain(|old| old.label() != mock.label());
                settings.mocks.push(mock);
                let bytes: usize = settings.mocks.iter().map(|mock| mock.body.len()).sum();
                if settings.mocks.len() <= MAX_MOCKS && bytes <= MAX_MOCK_BYTES {
                    return Ok(());
                }
                Err(Error::Limit(format!(
                    "A task space holds at most {MAX_MOCKS} mocks, of {} MB together. Remove some with unmockRequests.",
                    MAX_MOCK_BYTES >> 20
                )))
            });
            changed.await
        })
        .await
    }

    /// Removes the mocks with exactly this pattern, or all, and gives their number.
    pub async fn unmock_requests(&self, pattern: Option<&str>) -> Result<usize> {
        let removed = self.in_space(|space| async move {
            let changed = space.change_settings(|settings| {
                let is_named = |mock: &mut Mock| pattern.is_none_or(|it| mock.pattern == it || mock.label() == it);
                let count = settings.mocks.extract_if(.., is_named).count();
                let Some(pattern) = pattern.filter(|_| count == 0) else { return Ok(count) };
                let known: Vec<_> = settings.mocks.iter().map(|mock| &mock.pattern).collect();
                let pattern = clip(pattern, 200);
                Err(Error::InvalidArgument(format!("No mock has the pattern {pattern:?}. This space has {known:?}.")))
            });
            changed.await.map(Verbatim)
        });
        Ok(removed.await?.0)
    }

    /// Lets the space go on to a host whose certificate is self-signed. Without a port, it holds for all of its ports.
    pub async fn accept_certificate(&self, host: &str) -> Result<()> {
        let host = certificates::parse_host(host)?;
        self.in_space(|space| async move {
            self.check_site(&space, &format!("https://{host}")).await?;
            space.change_settings(|settings| Ok(settings.accepted_certificates.insert(host))).await.map(drop)
        })
        .await
    }

    /// Says at once what confinement would stop later. An origin with a wildcard is judged request by request.
    async fn check_site(&self, space: &Arc<Space>, origin: &str) -> Result<()> {
        let router = self.agent.driver.router(space).await?;
        let sites = router.browser.allowed_sites.as_ref().filter(|_| !origin.contains('*'));
        sites.map_or(Ok(()), |sites| sites.check_url(origin))
    }

    /// Starts a video of the space's current tab, whichever that is at the time. `path` comes back with the video. If
    /// the task or the driver ends before [`Page::stop_recording`], the driver writes the video there.
    pub async fn start_recording(&self, path: impl Into<PathBuf>) -> Result<()> {
        let path = path.into();
        let path = std::path::absolute(&path).map_err(|error| Error::storage(&path, error))?;
        self.in_space(|space| async move {
            let _opening = space.opening.lock().await;
            let tab = match space.current_tab() {
                Some(tab) => tab,
                None => space.open_tab(&self.agent.driver.router(&space).await?).await?,
            };
            space.start_recording(tab, path).await
        })
        .await
    }

    /// Ends the video, and gives it.
    pub async fn stop_recording(&self) -> Result<Video> {
        let video = self.in_space(|space| async move {
            self.await_last_action(&space).await;
            let (video, gaps) = space.stop_recording().await?;
            gaps.into_iter().for_each(|gap| self.agent.note(gap));
            Ok(Verbatim(video))
        });
        Ok(video.await?.0)
    }

    /// The latest of the space's requests whose URL holds `part`. `reveal` names the headers to give even if they hold
    /// credentials.
    pub async fn request_details(&self, part: &str, method: Option<&str>, reveal: &[String]) -> Result<RequestDetails> {
        let details = self.in_space(|space| async move {
            self.await_last_action(&space).await;
            let (all, _) = space.traffic.lock().exchanges();
            // The URLs are searched without their secrets, so that a search cannot test for one.
            let found = all.iter().rfind(|it| {
                let has_method = method.map_or(it.method() != "OPTIONS", |name| name.eq_ignore_ascii_case(it.method()));
                has_method && space.secrets.mask(it.url().to_owned()).contains(part)
            });
            let missing = format!("No such request has {part:?} in its URL. networkRequests() lists the tab's.");
            let tab = space.current_tab();
            let cdp = tab.as_ref().map(|tab| &tab.browser.cdp);
            let redaction = Redaction::of(&all, &space.secrets, reveal);
            Ok(Verbatim(found.ok_or(Error::InvalidArgument(missing))?.details(cdp, &redaction).await))
        });
        Ok(details.await?.0)
    }

    /// The space's recent traffic as an HTTP Archive, without anything that might be a credential. `reveal` is as for
    /// [`Page::request_details`].
    pub async fn har(&self, reveal: &[String]) -> Result<Value> {
        let har = self.in_space(|space| async move {
            self.await_last_action(&space).await;
            let (all, is_cut) = space.traffic.lock().exchanges();
            if is_cut {
                self.agent.note(format!("The archive has only the last {} requests.", all.len()));
            }
            let tab = space.current_tab();
            let cdp = tab.as_ref().map(|tab| &tab.browser.cdp);
            let redaction = Redaction::of(&all, &space.secrets, reveal);
            let asked: Vec<_> = all.iter().map(|exchange| exchange.details(cdp, &redaction)).collect();
            let details: Vec<_> = stream::iter(asked).buffered(BODIES_AT_ONCE).collect().await;
            Ok(Verbatim(to_har(all.iter().zip(details.into_iter().map(|details| redaction.for_file(details))))))
        });
        Ok(har.await?.0)
    }

    /// What the space's pages copied last. It is never the system's clipboard.
    pub async fn read_clipboard(&self) -> Result<Copied> {
        let copied = self.in_space(|space| async move {
            self.await_last_action(&space).await;
            let Copied { text, html } = space.clipboard().lock().clone();
            Ok([Some(text), html].map(|part| part.map(Content)).into_iter().collect::<Vec<_>>())
        });
        let mut parts = copied.await?.into_iter().map(|part| part.map(|text| text.0));
        Ok(Copied { text: parts.next().flatten().unwrap_or_default(), html: parts.next().flatten() })
    }

    /// What the space has kept can be read even if its page does not answer.
    async fn await_last_action(&self, space: &Arc<Space>) {
        let Ok(Some(tab)) = self.find_tab(space) else { return };
        let _ = read::await_events(&self.op(space.clone(), tab, ACTION_TIMEOUT)).await;
    }
}
