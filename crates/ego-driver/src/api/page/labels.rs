//! Tabs that are known by a label, and the end of a task that used them.

use std::sync::Arc;

use ego_snapshot::ViewOptions;
use futures_util::future::try_join_all;
use schemars::JsonSchema;
use serde::Serialize;

use super::Page;
use super::mask::Verbatim;
use crate::page::navigate::BLANK;
use crate::space::Space;
use crate::space::labels::TabMark;
use crate::tab::{Tab, TabOwner};
use crate::{Agent, Error, Goto, OpenedBy, Result, SpaceKey, TabInfo};

/// The names of a tab. [`Page::on_label`] takes either.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TabHandle {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub target_id: String,
    pub opened_by: OpenedBy,
}

impl TabHandle {
    pub(super) fn of(space: &Space, tab: &Tab) -> Self {
        let TabMark { label, opened_by } = space.mark_of(tab);
        Self { label, target_id: tab.id.0.clone(), opened_by }
    }

    /// Its label, or else its id.
    pub fn name(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.target_id)
    }
}

#[derive(Clone, Debug)]
pub struct LabelledTab {
    pub handle: TabHandle,
    pub info: TabInfo,
}

/// Which of the agent's own tabs stay open when its task ends.
#[derive(Clone, Debug)]
pub enum Keep {
    All,
    Labels(Vec<String>),
}

/// What [`Page::finish_task`] did.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finished {
    pub space_id: u64,
    pub closed_space: bool,
    pub kept_managed_labels: Vec<String>,
    pub closed_managed_labels: Vec<String>,
    /// The other tabs that stay open.
    pub preserved_unmanaged_count: usize,
}

impl Agent {
    /// The names of the loaded tabs of a space that this run has chosen. It shows nothing of their pages.
    pub fn tab_handles(&self) -> Result<Vec<TabHandle>> {
        let space = self.chosen()?;
        Ok(space.tabs().iter().map(|tab| TabHandle::of(&space, tab)).collect())
    }

    /// The tab that was in front when the agent last got the space back, if it is still open.
    pub fn persons_tab(&self) -> Result<Option<TabHandle>> {
        let id = self.chosen()?.persons_tab();
        Ok(self.tab_handles()?.into_iter().find(|tab| id.as_ref().is_some_and(|id| id.0 == tab.target_id)))
    }
}

impl Page {
    /// The same page, on the tab with this label or id. Each call on it makes that tab the current one.
    pub fn on_label(&self, label: impl Into<String>) -> Self {
        Self { is_handle: true, ..self.on_tab(label) }
    }

    pub(super) fn turn_to(&self, space: &Space, name: &str) -> Result<Arc<Tab>> {
        let (run, tab) = (self.agent.run_id, space.tab_named(name)?);
        if [space.current_tab_of(run), space.current_tab()]
            .iter()
            .any(|it| it.as_ref().is_none_or(|it| it.id != tab.id))
        {
            space.make_current_for(run, &tab);
        }
        tab.mark_noticed();
        self.agent.step_into_tab(&tab);
        Ok(tab)
    }

    /// Gives a space that has never had a label its `p1`: a blank tab, or the current one if an agent opened that.
    pub async fn ensure_first_label(&self) -> Result<()> {
        let space = self.agent.chosen()?;
        if space.has_had_labels() {
            return Ok(());
        }
        self.in_space(|space| async move {
            let _labelling = space.first_labelling.lock().await;
            match space.current_tab_of(self.agent.run_id) {
                _ if space.has_had_labels() => Ok(()),
                Some(tab) if space.mark_of(&tab).opened_by == OpenedBy::Agent => space.label(&tab, None),
                Some(_) => Ok(()),
                None => self.open_labelled(space.clone()).await.map(drop),
            }
        })
        .await
    }

    /// Opens a blank tab with the next label. It becomes the current one.
    pub async fn new_labelled_tab(&self) -> Result<TabHandle> {
        self.in_space(|space| self.open_labelled(space)).await
    }

    async fn open_labelled(&self, space: Arc<Space>) -> Result<TabHandle> {
        let (tab, _) = self.open(space.clone(), BLANK, None, Goto::default()).await?;
        space.label(&tab, None).map(|()| TabHandle::of(&space, &tab))
    }

    /// Every tab of the space, with its label if it has one.
    pub async fn labelled_tabs(&self) -> Result<Vec<LabelledTab>> {
        let (tabs, handles) = (self.tabs().await?, self.agent.tab_handles()?);
        let with_handle = |info: TabInfo| {
            Some(LabelledTab { handle: handles.iter().find(|it| it.target_id == info.target_id)?.clone(), info })
        };
        Ok(tabs.into_iter().filter_map(with_handle).collect())
    }

    /// Gives this page's tab a label: the chosen one, or the next.
    pub async fn add_label(&self, chosen: Option<&str>) -> Result<TabHandle> {
        self.in_space(|space| async move {
            let tab = self.find_tab(&space)?.ok_or(Error::NoTab)?;
            space.label(&tab, chosen).map(|()| TabHandle::of(&space, &tab))
        })
        .await
    }

    /// Takes the label from a tab that the agent did not open. The tab stays open.
    pub async fn remove_label(&self, label: &str) -> Result<TabHandle> {
        self.in_space(|space| async move {
            let tab = space.tab_named(label)?;
            if space.mark_of(&tab).opened_by == OpenedBy::Agent {
                return Err(Error::Refused(format!(
                    "The agent opened {label:?}. Close it, or keep it with task.finish({{keep}})."
                )));
            }
            space.set_mark(&tab, TabMark::default());
            Ok(TabHandle::of(&space, &tab))
        })
        .await
    }

    /// Closes the agent's tabs that are not to be kept, and ends every label. The tabs that stay count as the person's
    /// from then on. The space is closed if none does.
    pub async fn finish_task(&self, keep: &Keep) -> Result<Finished> {
        let finished = self.in_space(|space| async move {
            let kept = match keep {
                Keep::All => space.tabs(),
                Keep::Labels(labels) => labels.iter().map(|label| space.tab_named(label)).collect::<Result<_>>()?,
            };
            self.agent.save_video(&space).await;
            let (mut finished, mut closing) = (Finished { space_id: space.id, ..Finished::default() }, Vec::new());
            for tab in space.tabs() {
                let (TabMark { label, opened_by }, is_kept) =
                    (space.mark_of(&tab), kept.iter().any(|it| it.id == tab.id));
                match label {
                    Some(label) if is_kept => finished.kept_managed_labels.push(label),
                    label if !is_kept && opened_by == OpenedBy::Agent => {
                        finished.closed_managed_labels.extend(label);
                        closing.push(self.on_tab(&tab.id.0));
                    }
                    _ => finished.preserved_unmanaged_count += 1,
                }
            }
            let current = space.current_tab_of(self.agent.run_id).map(|tab| tab.id.0.clone());
            if closing.iter().any(|page| page.options.tab == current) {
                // What the page answered to the last action would be lost with it.
                self.agent.note_view(ViewOptions { only_messages: true, ..ViewOptions::default() }).await;
            }
            try_join_all(closing.iter().map(|page| async move {
                // A popup may close with its opener.
                page.close()
                    .await
                    .map(drop)
                    .or_else(|error| if matches!(error, Error::TabNotFound(_)) { Ok(()) } else { Err(error) })
            }))
            .await?;
            space.tabs().iter().for_each(|tab| space.set_mark(tab, TabMark::default()));
            Ok(Verbatim(Finished { closed_space: !space.has_tabs(), ..finished }))
        });
        let finished = finished.await?.0;
        let completion = self.agent.complete(&SpaceKey::Id(finished.space_id), !finished.closed_space).await?;
        Ok(Finished { closed_space: finished.closed_space && completion.done, ..finished })
    }
}
