//! `spaces log`: the list of open and closed spaces, and the history of one.

use clap::Args;
use ego_daemon::Client;
use ego_driver::{Approval, History, Outcome, ScriptEnding, SiteRequest, SpaceSummary, TrailStep};
use ego_script::Json;
use serde_json::Value;

use crate::{
    exit::Exit,
    output::{Format, columns, print},
};

#[derive(Args)]
pub struct Log {
    /// The space's name or id. It may have been closed lately
    name: Option<String>,
    #[command(flatten)]
    format: Format,
    /// With --json, print the whole history as an object, not only the array of steps
    #[arg(long, requires_all = ["json", "name"])]
    full: bool,
}

pub async fn run(client: &Client, Log { name, format, full }: Log) -> Result<i32, Exit> {
    let Some(name) = name else {
        let spaces = client.summaries().await?;
        return print(&if format.json { Json::of(&spaces)?.0 } else { listing(&spaces) });
    };
    let history = client.history(&name).await?;
    print(&match (format.json, full) {
        (true, true) => Json::of(&history)?.0,
        (true, false) => Json::of(&history.steps)?.0,
        (false, _) => sections(&history),
    })
}

fn listing(spaces: &[SpaceSummary]) -> String {
    let row = |space: &SpaceSummary| {
        [
            space.id.to_string(),
            if space.closed { "closed" } else { "open" }.into(),
            format!("{:?}", space.state).to_lowercase(),
            if space.step_count > 0 { time(space.last_at_ms) } else { "-".into() },
            space.file_count.to_string(),
            space.request_count.to_string(),
            space.name.clone(),
        ]
    };
    match spaces {
        [] => "No task spaces, open or closed.".into(),
        _ => columns(["ID", "SPACE", "AGENT", "LAST STEP", "FILES", "REQUESTS", "NAME"], spaces.iter().map(row)),
    }
}

/// What left the browser comes before the steps, since it matters most.
fn sections(History { summary, files, requests, endings, steps, .. }: &History) -> String {
    let mut sections = vec![listing(std::slice::from_ref(summary))];
    if !files.is_empty() {
        let rows = files.iter().map(|file| {
            let direction = if file.uploaded { "uploaded" } else { "downloaded" };
            [time(file.at_ms), direction.into(), file.path.clone(), file.url.clone()]
        });
        sections.push(columns(["TIME", "FILE", "PATH", "ADDRESS"], rows));
    }
    if !requests.is_empty() {
        let rows = requests.iter().map(|request| {
            let status = match request.messages {
                0 => request.status.map_or("no answer".into(), |status| status.to_string()),
                count => format!("{count} sent"),
            };
            let sender = request.sender.map(|sender| format!(" ({sender:?})").to_lowercase()).unwrap_or_default();
            [
                time(request.at_ms),
                request.method.clone() + &sender,
                with_approval(status, request),
                request.url.clone(),
                request.fields.join(", "),
            ]
        });
        sections.push(columns(["TIME", "REQUEST", "STATUS", "ADDRESS", "FIELDS"], rows));
    }
    let first = steps.first().map_or(0, |step| step.number);
    let kept_endings = endings.iter().filter(|ending| ending.after_step >= first);
    let mut rows: Vec<_> = steps.iter().map(|step| (step.number, step_row(step))).collect();
    rows.extend(kept_endings.map(|ending| (ending.after_step, ending_row(ending))));
    rows.sort_by_key(|(number, _)| *number);
    sections.push(columns(["TIME", "STEP", "OUTCOME", "DETAILS"], rows.into_iter().map(|(_, row)| row)));
    sections.join("\n\n")
}

fn with_approval(status: String, request: &SiteRequest) -> String {
    match (request.approval, request.status) {
        (None, _) => status,
        (Some(Approval::Approved), Some(status)) => format!("{status}, approved"),
        (Some(Approval::Approved), None) => "approved".into(),
        (Some(Approval::Interrupted), _) => "held when the daemon ended".into(),
        (Some(unsent), _) => format!("not sent: {unsent:?}").to_lowercase(),
    }
}

fn time(at_ms: u64) -> String {
    let time = jiff::Timestamp::from_millisecond(at_ms as i64).unwrap_or_default();
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%b %d %H:%M:%S").to_string()
}

fn step_row(step: &TrailStep) -> [String; 4] {
    let outcome = match &step.outcome {
        _ if step.by_person => return [time(step.at_ms), "the person".into(), step.helper.clone(), String::new()],
        Outcome::Running => "running".into(),
        Outcome::Done => format!("{} ms", step.took_ms),
        Outcome::Failed { code, .. } => code.clone(),
        Outcome::Cancelled => "cancelled".into(),
    };
    [time(step.at_ms), step.helper.clone(), outcome, details(step)]
}

fn ending_row(ending: &ScriptEnding) -> [String; 4] {
    let (outcome, error) = match &ending.outcome {
        Outcome::Failed { message, .. } => ("failed", message.as_str()),
        Outcome::Cancelled => ("was stopped", ""),
        Outcome::Done | Outcome::Running => ("ended", ""),
    };
    [time(ending.at_ms), "the script".into(), outcome.into(), error.into()]
}

fn details(step: &TrailStep) -> String {
    let short = |(name, value): (&String, &Value)| {
        let text = value.to_string();
        format!("{name}={text:.100}{}", if text.chars().count() > 100 { "…" } else { "" })
    };
    let target = step.target.iter().map(|target| format!("→ {target}"));
    step.args.iter().map(short).chain(target).collect::<Vec<_>>().join(" ")
}
