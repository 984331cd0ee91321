//! Keeps an agent that has no shell, and the browser under it, to the files of certain folders.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ego_cdp::Pending;
use ego_cdp::protocol::{ContinueRequest, Done, EnableFetch, FailRequest, RequestPaused, SessionId};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::Instant;
use url::Url;

use crate::space::Space;
use crate::tab::Tab;
use crate::text::clip;
use crate::{Agent, Error, Result};

/// A page behind a dialog never confirms that it is guarded, and loads nothing either.
const GUARD_PATIENCE: Duration = Duration::from_secs(2);
/// The protocol domains that reach no file, apart from the methods that [`Fence::check_raw_call`] names.
const OPEN_DOMAINS: &str = "Accessibility Animation Browser CSS CacheStorage DOM DOMDebugger DOMSnapshot DOMStorage \
                            Emulation IO IndexedDB Input Log Network Overlay Page Performance Runtime Storage Target";
/// These would take requests from our guard, or run code that the browser trusts.
const CLOSED_METHODS: [&str; 4] = [
    "Network.continueInterceptedRequest",
    "Network.setRequestInterception",
    "Page.addCompilationCache",
    "Page.createIsolatedWorld",
];

/// The folders whose files an agent may use. Paths are judged by where they lead, links followed.
///
/// Of the home, only downloads, screenshots and folders named in it are inside, even when it lies in one of the folders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fence {
    roots: Vec<PathBuf>,
    home: PathBuf,
}

impl Fence {
    /// A fence around `roots`, for an agent of `home`. All are absolute paths.
    pub fn new(roots: &[PathBuf], home: &Path) -> Self {
        let roots = roots.iter().filter_map(|root| real_path(root)).collect();
        Self { roots, home: real_path(home).unwrap_or_else(|| home.to_owned()) }
    }

    /// The same fence, around more folders.
    pub fn widened(&self, more: &[PathBuf]) -> Self {
        Self::new(&[&self.roots, more].concat(), &self.home)
    }

    /// Refuses an absolute path that leads outside. The file need not exist.
    pub fn check_path(&self, path: &Path) -> Result<()> {
        if self.holds(path) { Ok(()) } else { Err(self.refusal(&path.display().to_string())) }
    }

    fn holds(&self, path: &Path) -> bool {
        let Some(path) = real_path(path) else { return false };
        let mut around = self.roots.iter().filter(|root| path.starts_with(root));
        let Ok(in_home) = path.strip_prefix(&self.home) else { return around.next().is_some() };
        let is_result = in_home.starts_with("screenshots")
            || in_home.starts_with("downloads") && !in_home.starts_with("downloads/.incoming");
        is_result || around.any(|root| root.starts_with(&self.home))
    }

    /// A folder is uploaded with all that is in it.
    pub(crate) fn check_upload(&self, path: &Path) -> Result<()> {
        self.check_path(path)?;
        walkdir::WalkDir::new(path).follow_links(true).into_iter().try_for_each(|entry| {
            let unreadable = |error| Error::InvalidArgument(format!("Cannot upload {}: {error}", path.display()));
            self.check_path(entry.map_err(unreadable)?.path())
        })
    }

    /// The browser's own pages are outside, since some of them read files.
    pub(crate) fn admits(&self, url: &str) -> bool {
        let Ok(parsed) = Url::parse(url) else { return false };
        match parsed.scheme() {
            "http" | "https" | "data" | "blob" => true,
            "about" => matches!(parsed.path(), "blank" | "srcdoc"),
            "file" => parsed.to_file_path().is_ok_and(|path| self.holds(&path)),
            "view-source" => self.admits(&parsed[url::Position::BeforePath..]),
            _ => false,
        }
    }

    pub(crate) fn check_url(&self, url: &str) -> Result<()> {
        if self.admits(url) { Ok(()) } else { Err(self.refusal(&clip(url, 200))) }
    }

    /// Refuses a tab that someone without a fence has sent outside.
    pub(crate) fn check_tab(&self, tab: &Tab) -> Result<()> {
        let state = tab.state();
        let shown = state.frames.iter().filter(|(id, frame)| {
            !frame.unreachable && !frame.url.is_empty() && (**id == state.main || frame.url.starts_with("file:"))
        });
        match shown.into_iter().find(|(_, frame)| !self.admits(&frame.url)) {
            Some((_, frame)) => Err(self.refusal(&format!("This tab shows {}, which", clip(&frame.url, 200)))),
            None => Ok(()),
        }
    }

    pub(crate) fn check_raw_call(&self, method: &str, params: &Value) -> Result<()> {
        let domain = method.split('.').next().unwrap_or_default();
        if CLOSED_METHODS.contains(&method) || !OPEN_DOMAINS.split(' ').any(|open| open == domain) {
            return Err(Error::Refused(format!("cdp refuses {method} while file access is confined.")));
        }
        let files = [&params["files"], &params["data"]["files"]].into_iter().filter_map(Value::as_array).flatten();
        files.filter_map(Value::as_str).try_for_each(|file| self.check_upload(Path::new(file)))?;
        params["url"].as_str().filter(|url| !url.is_empty()).map_or(Ok(()), |url| self.check_url(url))
    }

    fn refusal(&self, what: &str) -> Error {
        let roots: Vec<_> = self.roots.iter().map(|root| root.display().to_string()).collect();
        let roots = if roots.is_empty() { "none".to_owned() } else { roots.join(", ") };
        Error::Refused(format!("{what} is outside the allowed folders ({roots}), or private to the browser."))
    }
}

/// Where an absolute path leads. `None` for a broken link, or a `..` after a folder that does not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|part| part.is_absolute() && part.symlink_metadata().is_ok())?;
    let mut rest = path.strip_prefix(existing).ok()?.components();
    rest.try_fold(existing.canonicalize().ok()?, |real, part| {
        matches!(part, Component::Normal(_)).then(|| real.join(part))
    })
}

impl Agent {
    /// Confines this run for good. Each space that it works in stays confined too, since its pages live on.
    pub fn confine(&self, fence: Fence) {
        self.fence.get_or_init(|| Arc::new(fence));
    }

    /// Applies `check` to the fence that binds this run in the space, if there is one.
    pub(crate) fn check_fence(&self, space: &Space, check: impl FnOnce(&Fence) -> Result<()>) -> Result<()> {
        self.fence.get().cloned().or_else(|| space.fence.lock().clone()).map_or(Ok(()), |fence| check(&fence))
    }

    pub(crate) async fn raise_fence(&self, space: &Space) {
        let Some(fence) = self.fence.get() else { return };
        if space.fence.lock().replace(fence.clone()).is_some() {
            return;
        }
        let deadline = Instant::now() + GUARD_PATIENCE;
        let mut guards = Vec::new();
        for tab in space.tabs() {
            let sessions: Vec<_> = tab.state().frames.iter().map(|(_, frame)| frame.session.clone()).collect();
            guards.extend(sessions.iter().map(|session| tab.guard_files(session).until(deadline)));
        }
        join_all(guards).await;
    }
}

impl Tab {
    /// Has the browser ask before it loads any file, whether for a page, a frame, a script or an image.
    pub(crate) fn guard_files(&self, session: &SessionId) -> Pending<Done> {
        self.browser.cdp.call(Some(session), &EnableFetch { patterns: json!([{ "urlPattern": "file:*" }]) })
    }

    pub(crate) fn judge_request(&self, space: &Space, session: &SessionId, paused: &RequestPaused) {
        let Some(fence) = space.fence.lock().clone() else { return };
        let (cdp, request_id) = (&self.browser.cdp, paused.request_id.clone());
        if fence.admits(&paused.request.url) {
            cdp.call(Some(session), &ContinueRequest { request_id }).forget();
        } else {
            cdp.call(Some(session), &FailRequest { request_id, error_reason: "AccessDenied" }).forget();
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    #[test]
    fn a_path_counts_by_where_it_leads() {
        let folder = tempfile::tempdir().unwrap();
        let (root, outside) = (folder.path().join("root"), folder.path().join("root-not"));
        [root.join("home"), outside.clone()].iter().for_each(|path| fs::create_dir_all(path).unwrap());
        symlink(&outside, root.join("out")).unwrap();
        symlink(outside.join("unborn"), root.join("broken")).unwrap();
        let fence = Fence::new(std::slice::from_ref(&root), &root.join("home"));
        for inside in ["", "new/file", "out/../root/file", "home/downloads/1/a.csv", "home/screenshots/a.png"] {
            assert!(fence.holds(&root.join(inside)), "{inside}");
        }
        for path in
            ["..", "../root-not", "out/a", "broken", "new/../../a", "home/spaces.json", "home/downloads/.incoming"]
        {
            assert!(!fence.holds(&root.join(path)), "{path}");
        }
        assert!(!fence.holds(Path::new("relative")));
    }
}
