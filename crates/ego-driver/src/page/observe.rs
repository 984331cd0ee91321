//! Reading a tab.

use ego_cdp::protocol::{GetPageCookies, HandleDialog};
use ego_snapshot::{NodeRef, Options, Snapshot};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ACTION_TIMEOUT, Page, READ_TIMEOUT};
use crate::locate::Pick;
use crate::op::Op;
use crate::tab::state::Cause;
use crate::text::clip;
use crate::world::bare_step;
use crate::{BrowserEvent, ConsoleMessage, Dialog, Error, Receipt, RequestSummary, Result, Target};

/// What a snapshot shows. The default is the whole page.
#[derive(Clone, Debug, Default)]
pub struct SnapshotOptions {
    pub viewport_only: bool,
    /// Only this element and what is in it.
    pub root: Option<Target>,
    /// Only what can be used.
    pub interactive: bool,
    /// Only the lines that hold this text, with their context.
    pub find: Option<String>,
    /// Only what changed since the last snapshot.
    pub diff: bool,
    /// Cuts at a line, and says how to get the rest.
    pub max_tokens: Option<usize>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum PageInfo {
    Page(PageSize),
    Blocked { dialog: Dialog },
}

/// The viewport's size (`w`, `h`), its scroll position (`sx`, `sy`) and the page's size (`pw`, `ph`), in CSS pixels.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PageSize {
    pub url: String,
    pub title: String,
    pub w: u32,
    pub h: u32,
    pub sx: i64,
    pub sy: i64,
    pub pw: u32,
    pub ph: u32,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub(crate) scale: f64,
}

impl Page {
    /// What a person can see and use, as text with refs.
    pub async fn snapshot(&self, options: SnapshotOptions) -> Result<Snapshot> {
        self.run(READ_TIMEOUT, |op| async move {
            op.settle().await?;
            op.snapshot(options).await
        })
        .await
    }

    /// The main content, or what is under `root`, as Markdown.
    pub async fn read(&self, root: Option<Target>) -> Result<String> {
        self.run(READ_TIMEOUT, |op| async move {
            op.settle().await?;
            let root = op.root(root.as_ref()).await?;
            Ok(op.space.secrets.mask(op.digest_all(move |page| page.markdown(root.as_ref())).await?))
        })
        .await
    }

    /// The URL, title and sizes, or the dialog that blocks the page.
    pub async fn info(&self) -> Result<PageInfo> {
        self.run(ACTION_TIMEOUT, |op| async move {
            let size = async {
                op.await_requests().await?;
                op.size().await
            };
            match size.await {
                Ok(size) => {
                    let [url, title] = [op.tab.url(), size.title].map(|text| op.space.secrets.mask(text));
                    Ok(PageInfo::Page(PageSize { url, title, ..size }))
                }
                Err(Error::DialogOpen(dialog)) => Ok(PageInfo::Blocked { dialog }),
                Err(error) => Err(error),
            }
        })
        .await
    }

    /// Answers the open dialog. `text` is for a prompt, and defaults to what the prompt offers.
    pub async fn handle_dialog(&self, accept: bool, text: Option<String>) -> Result<Receipt> {
        self.run(ACTION_TIMEOUT / 5, |op| async move {
            let opened = tokio::time::timeout_at(
                op.deadline,
                op.tab.until(|state| op.tab.browser.cdp.dialog(state.session.as_ref()?)),
            );
            let dialog = opened.await.map_err(|_| Error::NoDialog)??;
            let answer = async {
                op.tab.send(&HandleDialog { accept, prompt_text: Some(text.unwrap_or(dialog.default_prompt)) }).await?;
                if dialog.r#type == "beforeunload" && !accept {
                    op.tab.update(|state| state.top_mut().navigation = None);
                }
                op.flush().await?;
                Ok(Receipt::on(format!("{} {:?}", dialog.r#type, clip(&dialog.message, 60))))
            };
            op.watch_effects(Cause::Pointer, answer).await
        })
        .await
    }

    /// The space's browser events since the last call.
    pub async fn drain_events(&self) -> Result<Vec<BrowserEvent>> {
        self.in_space(|space| async move { Ok(space.drain_events()) }).await
    }

    /// The tab's recent console messages and page errors, oldest first.
    pub async fn console_messages(&self) -> Result<Vec<ConsoleMessage>> {
        self.run(ACTION_TIMEOUT, |op| async move {
            op.flush().await?;
            let masked = |message: &ConsoleMessage| ConsoleMessage {
                text: op.space.secrets.mask(message.text.clone()),
                ..message.clone()
            };
            Ok(op.tab.state().console.0.iter().map(masked).collect())
        })
        .await
    }

    /// The tab's recent requests whose URL holds `part`.
    pub async fn requests(&self, part: &str) -> Result<Vec<RequestSummary>> {
        self.run(ACTION_TIMEOUT, |op| async move {
            op.await_requests()
                .await
                .or_else(|error| if matches!(error, Error::DialogOpen(_)) { Ok(false) } else { Err(error) })?;
            let state = op.tab.state();
            let summaries = state.requests.summaries().map(|summary| op.masked(&summary));
            Ok(summaries.filter(|summary| summary.url.contains(part)).collect())
        })
        .await
    }

    /// The cookies of the present page, values included.
    pub async fn cookies(&self) -> Result<Vec<Value>> {
        const FIELDS: &[&str] = &["name", "value", "domain", "path", "expires", "httpOnly", "secure", "sameSite"];
        self.run(ACTION_TIMEOUT, |op| async move {
            op.await_requests().await?;
            let mut cookies = op.ask(&GetPageCookies { urls: vec![op.tab.url()] }).await?.cookies;
            cookies
                .iter_mut()
                .filter_map(Value::as_object_mut)
                .for_each(|cookie| cookie.retain(|field, _| FIELDS.contains(&field.as_str())));
            Ok(cookies)
        })
        .await
    }

    /// One line on what is waiting in the space that the agent has not looked at.
    pub(crate) async fn unseen(&self) -> Result<Option<String>> {
        let space = self.agent.space_for_pages()?;
        space
            .as_agent(async {
                let mut found = Vec::new();
                for tab in space.tabs() {
                    tab.browser.cookies.may_have_changed();
                    let acted = tab.update(|state| std::mem::take(&mut state.acted_unseen));
                    if acted {
                        let op = Op::new(self.agent.clone(), space.clone(), tab.clone(), None, ACTION_TIMEOUT / 5);
                        found.extend(
                            op.new_alerts()
                                .await
                                .unwrap_or_default()
                                .iter()
                                .map(|alert| format!("a page alert {alert:?}")),
                        );
                    }
                    found.extend(tab.dialog().map(|dialog| {
                        format!("an open {} {:?} (handleDialog)", dialog.kind, clip(&dialog.message, 200))
                    }));
                }
                for tab in
                    space.tabs().iter().filter(|tab| !tab.update(|state| std::mem::replace(&mut state.noticed, true)))
                {
                    found.push(format!("a new tab {} (switchTab('{}'))", clip(&tab.url(), 200), tab.id.0));
                }
                found.extend(
                    space.downloads.announce().iter().map(|name| format!("a download {name:?} (waitForDownload)")),
                );
                Ok((!found.is_empty()).then(|| space.secrets.clean(format!("Not looked at: {}.", found.join("; ")))))
            })
            .await
    }
}

impl Op {
    pub(super) async fn snapshot(&self, options: SnapshotOptions) -> Result<Snapshot> {
        let SnapshotOptions { viewport_only, root, interactive, find, diff, max_tokens } = options;
        let options =
            Options { viewport_only, root: self.root(root.as_ref()).await?, interactive, find, diff, max_tokens };
        let tab = self.tab.clone();
        let excerpt = if viewport_only && options.root.is_none() { self.capture_viewport().await? } else { None };
        let render = move |page: ego_snapshot::Page| page.render(&options, &mut tab.refs.lock());
        let mut snapshot = match excerpt {
            Some(page) => render(page),
            None if viewport_only => self.digest(render).await?,
            None => self.digest_all(render).await?,
        };
        self.tab.update(|state| state.acted_unseen = false);
        let named =
            snapshot.refs.iter_mut().flat_map(|info| info.loc.iter_mut().chain(&mut info.url).chain([&mut info.name]));
        for text in named.chain([&mut snapshot.content]) {
            *text = self.space.secrets.mask(std::mem::take(text));
        }
        Ok(snapshot)
    }

    pub(super) async fn root(&self, root: Option<&Target>) -> Result<Option<NodeRef>> {
        let Some(root) = root else { return Ok(None) };
        let op = if self.budget_is_given { self.clone() } else { self.within(ACTION_TIMEOUT) };
        self.node_of(&op.element(root, Pick::FirstVisible).await?).await.map(Some)
    }

    pub(super) async fn size(&self) -> Result<PageSize> {
        self.in_main(bare_step("readPageInfo")).await
    }

    pub(super) fn masked(&self, summary: &RequestSummary) -> RequestSummary {
        RequestSummary { url: self.space.secrets.mask(summary.url.clone()), ..summary.clone() }
    }

    async fn new_alerts(&self) -> Result<Vec<String>> {
        if self.await_requests().await? {
            self.in_main::<()>(bare_step("twoFrames")).await?;
        }
        self.in_main(bare_step("takeAlerts")).await
    }
}
