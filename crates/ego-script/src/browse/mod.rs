//! The JSON action spec: open a page, act, and report, all in one call. Every step is a helper call.

mod actions;
mod observe;
mod report;
mod run;
mod spec;
mod tabs;

use ego_driver::internal::PlainId;
pub use report::Report;
use run::SpecRun;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
pub use spec::Spec;
use spec::{Operation, SpaceChoice};
use tabs::SavedTabs;

use crate::{Failure, Session, results::CloseResult};

/// Carries out a spec. A failure is part of the report.
pub async fn browse(session: &Session, spec: &Spec) -> Report {
    let mut report = Report::default();
    let outcome = session.run(perform(session, spec, &mut report)).await;
    report.conclude(outcome)
}

async fn perform(session: &Session, spec: &Spec, report: &mut Report) -> Result<(), Failure> {
    let id = match spec.space_choice()? {
        SpaceChoice::Throwaway(options) => {
            call::<IgnoredAny>(session, "useThrowawaySpace", options).await?;
            return SpecRun::new(session, spec, report, None).run().await;
        }
        SpaceChoice::Session(id) => id,
    };
    let tabs = SavedTabs::of(session, id);
    match (spec.op, &spec.tab_id) {
        (Operation::Browse, tab_id) => {
            if let Some(tab_id) = tab_id.as_ref().filter(|_| spec.url.is_none()) {
                tabs.require(tab_id)?;
            }
            enter(session, id).await?;
            SpecRun::new(session, spec, report, Some(tabs)).run().await
        }
        (Operation::Tabs, _) => tabs.list().map(|listed| report.tabs = Some(listed)),
        (Operation::Close, Some(tab_id)) => {
            let saved = tabs.load(tab_id)?;
            report.closed = Some(saved.is_some());
            let Some(saved) = saved else { return Ok(()) };
            enter(session, id).await?;
            if let Some(tab) = tabs.find_open(session, &saved).await? {
                call::<IgnoredAny>(session, "closeTab", json!({ "tab": tab })).await?;
            }
            tabs.remove(tab_id)
        }
        (Operation::Close, None) => close_session(session, id).await.map(|closed| report.closed = Some(closed)),
    }
}

fn space_name(id: &PlainId) -> String {
    format!("browse session {}", id.as_str())
}

async fn enter(session: &Session, id: &PlainId) -> Result<IgnoredAny, Failure> {
    call(session, "useOrCreateTaskSpace", json!({ "nameOrId": space_name(id), "profile": id.session_profile() })).await
}

/// False if there was no such session.
async fn close_session(session: &Session, id: &PlainId) -> Result<bool, Failure> {
    let space = json!({ "nameOrId": space_name(id) });
    // Choosing it first fails if the person holds it.
    match call::<IgnoredAny>(session, "switchTaskSpace", space.clone()).await {
        Err(failure) if failure.code == "space_not_found" => return Ok(false),
        chosen => chosen?,
    };
    Ok(call::<CloseResult>(session, "closeTaskSpace", space).await?.done)
}

/// Calls a helper with an object of arguments, in which nulls count as absent.
async fn call<T: DeserializeOwned>(session: &Session, helper: &str, args: Value) -> Result<T, Failure> {
    let args = args.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    session.call_named(helper, args.map(|(name, value)| (name.clone(), value.clone())).collect()).await?.parse()
}

#[cfg(test)]
mod tests {
    use schemars::{generate::SchemaSettings, schema_for};

    use super::*;

    #[test]
    fn generated_schemas_are_current() {
        let report = SchemaSettings::default().for_serialize().into_generator().into_root_schema_for::<Report>();
        for (file, schema) in [("browse-spec", schema_for!(Spec)), ("browse-result", report)] {
            let text = format!("{:#}\n", schema.as_value());
            crate::helpers::tests::assert_current(&format!("schemas/{file}.json"), &text);
        }
    }
}
