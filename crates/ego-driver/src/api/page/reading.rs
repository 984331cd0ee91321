//! The ways of reading a [`Page`].

use ego_cdp::protocol::FrameId;
use serde_json::{Map, Value};

use super::Page;
use super::access::Access;
use super::mask::{Content, Verbatim};
use crate::page::locate::{forms, nearest, position};
use crate::page::read::evaluate::{self, SCRIPT_TIMEOUT};
use crate::page::read::table::{self, TABLE_TIMEOUT};
use crate::page::read::{self, fetch, screenshot};
use crate::page::{ACTION_TIMEOUT, READ_TIMEOUT};
use crate::tab::TabOwner;
use crate::text::clip;
use crate::{
    BrowserEvent, ConsoleMessage, Error, Fetch, PageInfo, Point, RequestSummary, Result, Screenshot, Snapshot,
    SnapshotOptions, Target,
};

impl Page {
    /// What a person can see and use, as text with refs.
    pub async fn snapshot(&self, options: SnapshotOptions) -> Result<Snapshot> {
        self.run_as(Access::Read, READ_TIMEOUT, |op| async move { read::snapshot(&op, options).await }).await
    }

    /// The main content, or what is under `root`, as Markdown.
    pub async fn read(&self, root: Option<Target>) -> Result<String> {
        Ok(self
            .run_as(
                Access::Read,
                READ_TIMEOUT,
                |op| async move { read::markdown(&op, root.as_ref()).await.map(Content) },
            )
            .await?
            .0)
    }

    /// One object a row, keyed by the column headers.
    pub async fn read_table(&self, target: impl Into<Target>) -> Result<Vec<Map<String, Value>>> {
        self.read_table_until(target, &Map::new()).await
    }

    /// The same, up to the first row with these cells, by column. A grid that scrolls is left showing that row.
    pub async fn read_table_until(
        &self,
        target: impl Into<Target>,
        cells: &Map<String, Value>,
    ) -> Result<Vec<Map<String, Value>>> {
        let target = &target.into();
        self.run_as(Access::Read, TABLE_TIMEOUT, |op| async move { table::read(&op, target, cells).await }).await
    }

    /// The main document's visible `text`, its `html`, or the text of a CSS selector's matches: `None` for no match.
    pub async fn extract(&self, what: &str) -> Result<Option<String>> {
        let extract = |op| async move { Ok(read::extract(&op, what).await?.map(Content)) };
        Ok(self.run_as(Access::Read, READ_TIMEOUT, extract).await?.map(|text| text.0))
    }

    /// The visible text of the target's first match.
    #[doc(hidden)]
    pub async fn text_of(&self, target: impl Into<Target>) -> Result<String> {
        let target = &target.into();
        Ok(self
            .run_as(Access::Read, ACTION_TIMEOUT, |op| async move { read::text_of(&op, target).await.map(Content) })
            .await?
            .0)
    }

    /// The URL, title and sizes, or the dialog that blocks the page.
    pub async fn info(&self) -> Result<PageInfo> {
        let describe = |op| async move {
            let space = self.agent.space_for_pages()?;
            let mut info = read::info(&op, space.settings().describe(space.recording_path())).await?;
            if let PageInfo::Page(page) = &mut info {
                page.writes = Some(space.write_mode(Some(&page.url))).filter(|mode| !mode.is_allow());
            }
            Ok(info)
        };
        self.run(ACTION_TIMEOUT, describe).await
    }

    /// The middle of the element, which is scrolled into view if need be.
    pub async fn centre_of(&self, target: impl Into<Target>) -> Result<Point> {
        let target = &target.into();
        self.run(ACTION_TIMEOUT, |op| async move { position::centre_of(&op, target).await }).await
    }

    /// The lines that an action's error would give for a target with these words.
    #[doc(hidden)]
    pub async fn nearest(&self, words: &str) -> Result<Vec<String>> {
        self.run(ACTION_TIMEOUT, |op| async move {
            Ok(nearest::list(&op, words, ego_snapshot::Need::Control).await.unwrap_or_default())
        })
        .await
    }

    /// Whether the field's value is chosen, and not typed.
    #[doc(hidden)]
    pub async fn is_list(&self, target: impl Into<Target>, for_date: bool) -> Result<bool> {
        let target = &target.into();
        self.run(ACTION_TIMEOUT, |op| async move { forms::is_list(&op, target, for_date).await }).await
    }

    /// The ref of the button that makes the page take this one field's value, if it has one.
    #[doc(hidden)]
    pub async fn apply_button(&self, target: impl Into<Target>) -> Result<Option<String>> {
        let target = &target.into();
        let find = |op| async move { Ok(forms::apply_button(&op, target).await?.map(|number| format!("@{number}"))) };
        self.run(ACTION_TIMEOUT, find).await
    }

    /// Whether a dialog is open, of the page or of the browser.
    #[doc(hidden)]
    pub async fn has_dialog(&self) -> Result<bool> {
        match self.run(ACTION_TIMEOUT, |op| async move { forms::has_dialog(&op).await }).await {
            Err(Error::DialogOpen(_)) => Ok(true),
            answer => answer,
        }
    }

    /// The ref of the one button that sends the form of `fields`, or else the dialog in front.
    #[doc(hidden)]
    pub async fn submit_button(&self, fields: &[Target]) -> Result<String> {
        let find = |op| async move { Ok(format!("@{}", forms::submit_button(&op, fields).await?)) };
        self.run(ACTION_TIMEOUT, find).await
    }

    /// The picture, in base64.
    pub async fn screenshot(&self, options: Screenshot) -> Result<String> {
        Ok(self
            .run_as(Access::Read, READ_TIMEOUT, |op| async move { screenshot::take(&op, &options).await.map(Verbatim) })
            .await?
            .0)
    }

    /// The page as a PDF, in base64.
    pub async fn pdf(&self) -> Result<String> {
        Ok(self
            .run_as(
                Access::Read,
                READ_TIMEOUT * 3,
                |op| async move { screenshot::print_to_pdf(&op).await.map(Verbatim) },
            )
            .await?
            .0)
    }

    /// Sets the size of this tab's viewport, in CSS pixels.
    pub async fn set_viewport(&self, width: u32, height: u32) -> Result<()> {
        self.run(ACTION_TIMEOUT, |op| async move { screenshot::set_viewport(&op, width, height).await }).await
    }

    /// The value of a script, with promises awaited. `frame` is an id from [`Page::frame_with_url`], or a tab's id.
    pub async fn evaluate(&self, source: &str, frame: Option<&str>) -> Result<Value> {
        let frame = frame.map(|id| FrameId(id.to_owned()));
        let page = match &frame {
            Some(frame) => self.on_tab_of(frame).await?,
            None => self.clone(),
        };
        page.run_script(SCRIPT_TIMEOUT, |op| async move { evaluate::in_frame(&op, source, frame).await }).await
    }

    /// What `function`, given as source, returns for the element and the arguments.
    pub async fn evaluate_on(&self, target: impl Into<Target>, function: &str, arguments: Vec<Value>) -> Result<Value> {
        let target = &target.into();
        let call = |op| async move { evaluate::on_element(&op, target, function, arguments).await };
        self.run_script(ACTION_TIMEOUT, call).await
    }

    /// This page, on the tab that holds the frame.
    async fn on_tab_of(&self, frame: &FrameId) -> Result<Page> {
        let page = self.in_space(|space| async move {
            let tab = space.tabs().into_iter().find(|tab| tab.state().frames.get(frame).is_some());
            Ok(Verbatim(self.on_tab(&tab.ok_or_else(|| Error::TabNotFound(clip(&frame.0, 60)))?.id.0)))
        });
        Ok(page.await?.0)
    }

    /// Fetches as the page would, with its cookies, and gives the body.
    pub async fn fetch(&self, url: &str, request: Fetch) -> Result<String> {
        let send = |op| async move {
            self.check_may_fetch(&op, &request)?;
            fetch::as_page(&op, url, request).await.map(Verbatim)
        };
        Ok(self.run(READ_TIMEOUT, send).await?.0)
    }

    /// The same, but it gives the whole response, whatever its status. `init` holds more options of `window.fetch`.
    pub async fn request(&self, url: &str, request: Fetch, init: Map<String, Value>) -> Result<crate::Response> {
        let send = |op| async move {
            self.check_may_fetch(&op, &request)?;
            fetch::response(&op, url, request, init).await
        };
        self.run(READ_TIMEOUT, send).await
    }

    /// The cookies of the present page, values included.
    pub async fn cookies(&self) -> Result<Vec<Value>> {
        Ok(self.run(ACTION_TIMEOUT, |op| async move { read::cookies(&op).await.map(Verbatim) }).await?.0)
    }

    /// The space's browser events since the last call.
    pub async fn drain_events(&self) -> Result<Vec<BrowserEvent>> {
        self.in_space(|space| async move { Ok(space.drain_events(None)) }).await
    }

    /// The same, for this page's tab alone.
    pub async fn drain_tab_events(&self) -> Result<Vec<BrowserEvent>> {
        self.in_space(
            |space| async move { Ok(space.drain_events(Some(&self.find_tab(&space)?.ok_or(Error::NoTab)?.id))) },
        )
        .await
    }

    /// The tab's recent console messages and page errors, oldest first.
    pub async fn console_messages(&self) -> Result<Vec<ConsoleMessage>> {
        self.run(ACTION_TIMEOUT, |op| async move { read::console_messages(&op).await }).await
    }

    /// The tab's recent requests whose URL holds `part`.
    pub async fn requests(&self, part: &str) -> Result<Vec<RequestSummary>> {
        // The masked URLs are searched, so that a search cannot test for a secret.
        let mut requests = self.run(ACTION_TIMEOUT, |op| async move { read::requests(&op).await }).await?;
        requests.retain(|request| request.url.contains(part));
        Ok(requests)
    }

    /// Forgets the tab's console messages and finished requests so far.
    #[doc(hidden)]
    pub async fn clear_logs(&self) -> Result<()> {
        self.run(ACTION_TIMEOUT, |op| async move {
            op.tab().update(|state| {
                state.console.clear();
                state.requests.hide_ended();
            });
            Ok(())
        })
        .await
    }
}
