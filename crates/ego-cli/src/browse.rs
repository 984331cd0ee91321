//! `browse`: a JSON spec in, a JSON report out.

use std::{
    io::{IsTerminal, stdin},
    sync::Arc,
};

use ego_script::{Failure, Json, Output, Report, Spec, Table};

use crate::{
    args::Browse,
    exit::Exit,
    output::print,
    powershell::checked_stdin,
    session::{ViewFlag, open_session},
};

/// Drops the helpers' notes. They give advice on scripts, and the report has notes of its own.
struct Silent;

impl Output for Silent {
    fn print(&self, _: &str) {}
    fn note(&self, _: &str) {}
}

pub async fn browse(args: &Browse) -> Result<i32, Exit> {
    let report = perform(args).await.unwrap_or_else(Report::from);
    print(&Json::of(&report)?.0)?;
    match report.error {
        None => Ok(0),
        Some(failure) if failure.code == Spec::INVALID => Err(Exit::bad_usage(failure)),
        Some(failure) => Err(failure.into()),
    }
}

async fn perform(args: &Browse) -> Result<Report, Failure> {
    let spec = match args.spec.as_deref().filter(|text| *text != "-") {
        None if !stdin().is_terminal() => Spec::read(checked_stdin())?,
        text => Spec::read(text.unwrap_or_default().as_bytes())?,
    };
    let session = open_session(Table::standard().into(), &ViewFlag { no_view: true })?.with_output(Arc::new(Silent));
    Ok(ego_script::browse(&session, &spec).await)
}
