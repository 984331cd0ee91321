//! TaskSpace, and the globals that lead to one.

use ego_driver::{
    Agent, Completion, Error, Finished, Keep, LabelledTab, OpenedBy, Ownership, Page, PageOptions, Result, SpaceInfo,
    SpaceKey, SpaceOptions, TabHandle,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{PageObject, local, script_types};
use crate::helpers::NoArgs;
use crate::helpers::evaluate::{CdpArgs, cdp};
use crate::helpers::spaces::{CONTROL_TIMEOUT, Named};
use crate::values::Millis;
use crate::{Effect, Failure, Helper, TabId};

pub(in crate::helpers) fn globals() -> [Helper; 2] {
    [
        Helper::agent(
            "taskSpace",
            &["nameOrId"],
            "Choose a task space, and give it as an object. A new one has a blank Page `p1`.",
            task_space,
        )
        .with_effect(Effect::ChooseSpace)
        .details("The name of a space that the person holds fails with the code `EGO_TASK_SPACE_NAME_IN_USE`.")
        .example(
            "const task = await taskSpace('read the open issues'); await task.page('p1').goto('https://example.com')",
        ),
        Helper::agent("profiles", &[], "List the profiles that a new space can be on.", profiles)
            .with_effect(Effect::None),
    ]
}

pub(super) fn members() -> Vec<Helper> {
    let members = [
        local::<u64>("task.spaceId", "The space's number, which is also its `id`.").property(),
        local::<String>("task.name", "The space's name.").property(),
        local::<Ownership>("task.ownership", "Who held the space when this object last heard.").property(),
        Helper::script::<LabelArgs, PageObject>("task.page", &["label"], "Give the Page with a label.")
            .details("It creates and checks nothing. A call on a missing or closed Page fails with `page_not_found`.")
            .synchronous()
            .example("const page = task.page('p1')"),
        Helper::page("task.newPage", &[], "Open a blank Page with the next label.", async |page: Page, _: NoArgs| {
            page.new_labelled_tab().await.map(PageObject)
        })
        .details("Labels last across rounds and restarts, and none is used twice. A popup of a Page gets one too."),
        Helper::page("task.pages", &[], "List the Pages that have a label.", pages),
        Helper::page("task.tabs", &[], "List every tab, with or without a label.", tabs),
        Helper::page("task.adopt", &["page"], "Give a label to a tab that has none.", adopt)
            .example("const page = await task.adopt(task.userPage(), { as: 'checkout' })"),
        Helper::page(
            "task.release",
            &["label"],
            "Take the label from a tab that the agent did not open, and leave it open.",
            release,
        ),
        local::<UserPage>("task.userPage", "Give the tab that was in front when the agent last got the space back."),
        Helper::agent(
            "task.waitForControl",
            &[],
            "Wait until the person gives the space back. On a time-out it throws.",
            wait_for_control,
        ),
        Helper::agent(
            "task.waitForApproval",
            &[],
            "After `write_held`, wait for the person's answer. It throws if the write was not sent.",
            wait_for_approval,
        ),
        Helper::page(
            "task.finish",
            &[],
            "End the task: close the agent's tabs that are not kept, and end all labels.",
            finish,
        )
        .details("It never closes a tab that may be the person's. The space is closed only if no tab is left.")
        .example("await task.finish({ keep: [] })"),
    ];
    let mut members: Vec<_> = members.into_iter().map(|helper| helper.with_effect(Effect::None)).collect();
    members.extend([
        Helper::agent("task.handOff", &[], "Ask the person to act in the space, as handOffTaskSpace does.", hand_off)
            .with_effect(Effect::HandOff)
            .example("await task.handOff({ message: 'Please enter the code from your phone' })"),
        Helper::page(
            "task.cdp",
            &["method", "params"],
            "Send a command of the Target or Browser domain, within the rules of cdp.",
            browser_cdp,
        ),
    ]);
    members
}

script_types! {
    TaskSpace(TaskFacts) = "TaskSpace";
    UserPage(()) = "Page | undefined";
}

/// What the script's object is made from.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TaskFacts {
    #[serde(flatten)]
    info: SpaceInfo,
    handles: Vec<TabHandle>,
    #[serde(skip_serializing_if = "Option::is_none")]
    user_tab: Option<TabHandle>,
}

impl TaskSpace {
    /// For a space that the run has just chosen.
    pub(in crate::helpers) fn of(agent: &Agent, info: SpaceInfo) -> Result<Self> {
        let agent = agent.in_space(Some(info.id));
        Ok(Self(TaskFacts { info, handles: agent.tab_handles()?, user_tab: agent.persons_tab()? }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SpaceArgs {
    #[serde(flatten)]
    space: Named,
    /// An `id` from profiles(). It counts only for a new space.
    profile_id: Option<String>,
    /// Signed in to nothing, and leaves nothing.
    isolated: Option<bool>,
    /// `never` refuses what would change a site, and `ask` holds it for the person. It can never be loosened.
    writes: Option<ego_driver::WriteMode>,
}

async fn task_space(
    agent: Agent,
    SpaceArgs { space, profile_id, isolated, writes }: SpaceArgs,
) -> Result<TaskSpace, Failure> {
    let key = &space.name_or_id;
    let profile = match agent.switch_space(key) {
        Err(Error::SpaceNotFound(_)) => profile_id,
        Err(taken @ Error::UserInControl(_)) if matches!(key, SpaceKey::Name(_)) => {
            return Err(Failure::permanent(Failure::NAME_IN_USE, taken.to_string()));
        }
        found => {
            let SpaceInfo { name, profile, .. } = found?;
            if profile_id.is_some_and(|wanted| wanted != profile) {
                agent.note(format!("Task space {name:?} exists, and stays on profile {profile:?}. For another profile, use another name."));
            }
            None
        }
    };
    let info = agent.use_space(key, &SpaceOptions { profile, isolated, writes })?;
    if info.ownership == Ownership::Agent {
        agent.in_space(Some(info.id)).page(PageOptions::default()).ensure_first_label().await?;
    }
    Ok(TaskSpace::of(&agent, info)?)
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline)]
struct Profile {
    id: String,
    name: String,
    is_default: bool,
}

async fn profiles(agent: Agent, _: NoArgs) -> Result<Vec<Profile>> {
    let listed = agent.profiles().into_iter();
    Ok(listed
        .map(|profile| Profile { id: profile.name.clone(), name: profile.name, is_default: profile.default })
        .collect())
}

#[derive(Deserialize, JsonSchema)]
struct LabelArgs {
    label: String,
}

async fn pages(page: Page, _: NoArgs) -> Result<Vec<PageObject>> {
    let handles = page.labelled_tabs().await?.into_iter().map(|tab| tab.handle);
    Ok(handles.filter(|handle| handle.label.is_some()).map(PageObject).collect())
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct TaskTab {
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    page: PageObject,
    target_id: String,
    title: String,
    url: String,
    active: bool,
    /// `unknown` for a tab that may be the person's.
    opened_by: OpenedBy,
}

async fn tabs(page: Page, _: NoArgs) -> Result<Vec<TaskTab>> {
    let listed = |LabelledTab { handle, info }| TaskTab {
        label: handle.label.clone(),
        opened_by: handle.opened_by,
        page: PageObject(handle),
        target_id: info.target_id,
        title: info.title,
        url: info.url,
        active: info.active,
    };
    Ok(page.labelled_tabs().await?.into_iter().map(listed).collect())
}

#[derive(Deserialize, JsonSchema)]
struct AdoptArgs {
    #[schemars(extend("tsType" = "Page | TaskTab | string"))]
    page: TabId,
    /// Default: the next label.
    r#as: Option<String>,
}

async fn adopt(page: Page, args: AdoptArgs) -> Result<PageObject> {
    page.on_tab(args.page.0).add_label(args.r#as.as_deref()).await.map(PageObject)
}

async fn release(page: Page, args: LabelArgs) -> Result<PageObject> {
    page.remove_label(&args.label).await.map(PageObject)
}

#[derive(Deserialize, JsonSchema)]
struct HandOffArgs {
    /// What the person is asked to do.
    message: Option<String>,
}

async fn hand_off(agent: Agent, args: HandOffArgs) -> Result<Completion> {
    agent.hand_off(None, args.message)
}

#[derive(Deserialize, JsonSchema)]
struct WaitArgs {
    /// Has no effect: the wait ends the moment the space comes back.
    #[serde(rename = "interval")]
    _interval: Option<Millis>,
    /// Default 600000.
    timeout: Option<Millis>,
}

async fn wait_for_control(agent: Agent, args: WaitArgs) -> Result<TaskSpace> {
    TaskSpace::of(&agent, agent.wait_for_control(None, args.timeout.map_or(CONTROL_TIMEOUT, |millis| millis.0)).await?)
}

#[derive(Deserialize, JsonSchema)]
struct ApprovalArgs {
    /// Default 600000.
    timeout: Option<Millis>,
}

async fn wait_for_approval(agent: Agent, args: ApprovalArgs) -> Result<Vec<ego_driver::ApprovedWrite>> {
    agent.page(PageOptions { tab: None, timeout: args.timeout.map(|millis| millis.0) }).wait_for_approval().await
}

#[derive(Deserialize, JsonSchema)]
struct FinishArgs {
    /// The labels of the Pages to leave open for the person.
    #[schemars(extend("tsType" = "'all' | string[]"))]
    keep: Kept,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Kept {
    Labels(Vec<String>),
    All(All),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum All {
    All,
}

async fn finish(page: Page, args: FinishArgs) -> Result<Finished> {
    let keep = match args.keep {
        Kept::Labels(labels) => Keep::Labels(labels),
        Kept::All(All::All) => Keep::All,
    };
    page.finish_task(&keep).await
}

async fn browser_cdp(page: Page, args: CdpArgs) -> Result<Value> {
    if !["Target.", "Browser."].iter().any(|domain| args.method.starts_with(domain)) {
        return Err(Error::InvalidArgument(
            "task.cdp takes the Target and Browser domains. For others, use page.cdp.".into(),
        ));
    }
    cdp(page, args).await
}
