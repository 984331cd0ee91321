//! Choosing, finishing and handing off task spaces.

use std::time::Duration;

use ego_driver::{Agent, ApprovedWrite, Completion, Error, Page, Result, SpaceInfo, SpaceKey, SpaceOptions, WriteMode};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::NoArgs;
use super::objects::TaskSpace;
use crate::{Effect, Helper, Seconds};

pub(super) const CONTROL_TIMEOUT: Duration = Duration::from_secs(600);
const KEY: &[&str] = &["nameOrId"];

pub(super) fn helpers() -> Vec<Helper> {
    vec![
        Helper::agent(
            "useOrCreateTaskSpace",
            KEY,
            "Choose a task space for this run, creating it if need be.",
            use_space,
        )
        .with_effect(Effect::ChooseSpace)
        .details("Every script begins with this. Name the task in a few words. A number only finds, by id.")
        .example("const task = await useOrCreateTaskSpace('read the open issues')"),
        Helper::agent("listTaskSpaces", &[], "List all task spaces.", list)
            .with_effect(Effect::None)
            .example("cliLog(await listTaskSpaces())"),
        Helper::agent("newTaskSpace", &["name"], "Create a task space and choose it.", new_space)
            .with_effect(Effect::ChooseSpace)
            .details("A name that is in use gets a number after it.")
            .example("await newTaskSpace('compare two plans')"),
        Helper::agent("switchTaskSpace", KEY, "Choose a task space that exists.", switch)
            .with_effect(Effect::ChooseSpace)
            .example("await switchTaskSpace(task.id)"),
        Helper::agent("claimTaskSpace", KEY, "Choose a task space that exists, unless the person took it.", claim)
            .with_effect(Effect::ChooseSpace)
            .example("await claimTaskSpace(task.id)"),
        Helper::agent("completeTaskSpace", KEY, "Finish a task, keeping its tabs or closing the space.", complete)
            .with_effect(Effect::None)
            .reshape(mark_options)
            .example("await completeTaskSpace(task.id, { keep: false })"),
        Helper::agent("closeTaskSpace", KEY, "Close a task space and its tabs.", close)
            .with_effect(Effect::None)
            .example("await closeTaskSpace(task.id)"),
        Helper::agent(
            "handOffTaskSpace",
            KEY,
            "Ask the person to act in the space: a login, a captcha, a payment.",
            hand_off,
        )
        .with_effect(Effect::HandOff)
        .details("Page helpers there fail with \"user is controlling\" until the space comes back.")
        .example("await handOffTaskSpace({ message: 'Please enter the code from your phone' })"),
        Helper::agent("takeOverTaskSpace", KEY, "Take a space back after a hand-off, on the person's word.", take_over)
            .with_effect(Effect::ChooseSpace)
            .details("Refused for a space that the person took: only they can give that back.")
            .example("await takeOverTaskSpace(task.id)"),
        Helper::agent("waitForAgentControl", KEY, "Wait until the person gives the space back.", wait_for_control)
            .with_effect(Effect::None)
            .details("It never takes control. On a time-out it throws, and the hand-off stands.")
            .long_timeout()
            .example("await waitForAgentControl(task.id, { timeout: 300 })"),
        Helper::page(
            "waitForApproval",
            &[],
            "Wait for the person's answer to a write that is held.",
            wait_for_approval,
        )
        .with_effect(Effect::None)
        .details("Call it after `write_held`. It throws `write_refused` if the write was not sent. It waits 600 s.")
        .long_timeout()
        .example("const [{ status }] = await waitForApproval()"),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Named {
    #[serde(default = "no_name")]
    #[schemars(!default)]
    pub name_or_id: SpaceKey,
}

/// A missing name gets the same words as an empty one.
fn no_name() -> SpaceKey {
    "".into()
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Creation {
    /// A profile other than the default.
    profile: Option<String>,
    /// Signed in to nothing, and leaves nothing.
    isolated: Option<bool>,
    /// `never` refuses what would change a site, and `ask` holds it for the person. It can never be loosened.
    writes: Option<WriteMode>,
}

impl From<Creation> for SpaceOptions {
    fn from(Creation { profile, isolated, writes }: Creation) -> Self {
        Self { profile, isolated, writes }
    }
}

#[derive(Deserialize, JsonSchema)]
struct UseArgs {
    #[serde(flatten)]
    space: Named,
    #[serde(flatten)]
    creation: Creation,
}

async fn use_space(agent: Agent, args: UseArgs) -> Result<SpaceInfo> {
    agent.use_space(&args.space.name_or_id, &args.creation.into())
}

async fn list(agent: Agent, _: NoArgs) -> Result<Vec<SpaceInfo>> {
    Ok(agent.list_spaces().await)
}

#[derive(Deserialize, JsonSchema)]
struct NewArgs {
    #[serde(default)]
    #[schemars(!default)]
    name: String,
    #[serde(flatten)]
    creation: Creation,
}

async fn new_space(agent: Agent, args: NewArgs) -> Result<SpaceInfo> {
    agent.new_space(&args.name, &args.creation.into())
}

async fn switch(agent: Agent, args: Named) -> Result<SpaceInfo> {
    agent.switch_space(&args.name_or_id)
}

async fn claim(agent: Agent, args: Named) -> Result<TaskSpace> {
    TaskSpace::of(&agent, agent.switch_space(&args.name_or_id)?)
}

#[derive(Deserialize, JsonSchema)]
struct CompleteArgs {
    #[serde(flatten)]
    space: Named,
    /// False closes the space. Without any options, the tabs are kept.
    #[schemars(with = "Option<bool>")]
    keep: Option<Value>,
}

/// Options without `keep` are a mistake, unlike no options at all. They are marked here, so that the call is refused.
fn mark_options(mut values: Vec<Value>) -> Vec<Value> {
    if let Some(Value::Object(options)) = values.get_mut(1)
        && options.get("keep").is_none_or(Value::is_null)
    {
        *options = [("keep".to_owned(), "missing".into())].into_iter().collect();
    }
    values
}

async fn complete(agent: Agent, args: CompleteArgs) -> Result<Completion> {
    let keep = args.keep.map_or(Some(true), |keep| keep.as_bool());
    let keep = keep.ok_or_else(|| Error::InvalidArgument("completeTaskSpace requires { keep: boolean }.".into()))?;
    agent.complete(&args.space.name_or_id, keep).await
}

async fn close(agent: Agent, args: Named) -> Result<Completion> {
    agent.complete(&args.name_or_id, false).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct NamedOrChosen {
    /// Default: the chosen space.
    name_or_id: Option<SpaceKey>,
}

#[derive(Deserialize, JsonSchema)]
struct HandOffArgs {
    #[serde(flatten)]
    space: NamedOrChosen,
    /// What the person is asked to do.
    message: Option<String>,
}

async fn hand_off(agent: Agent, args: HandOffArgs) -> Result<Completion> {
    agent.hand_off(args.space.name_or_id.as_ref(), args.message)
}

async fn take_over(agent: Agent, args: NamedOrChosen) -> Result<TaskSpace> {
    TaskSpace::of(&agent, agent.take_over(args.name_or_id.as_ref())?)
}

#[derive(Deserialize, JsonSchema)]
struct WaitArgs {
    #[serde(flatten)]
    space: NamedOrChosen,
    /// Default 600.
    timeout: Option<Seconds>,
    /// Has no effect: the wait ends the moment the space comes back.
    #[serde(rename = "interval")]
    _interval: Option<Seconds>,
}

async fn wait_for_control(agent: Agent, args: WaitArgs) -> Result<SpaceInfo> {
    agent
        .wait_for_control(args.space.name_or_id.as_ref(), args.timeout.map_or(CONTROL_TIMEOUT, |seconds| seconds.0))
        .await
}

async fn wait_for_approval(page: Page, _: NoArgs) -> Result<Vec<ApprovedWrite>> {
    page.wait_for_approval().await
}
