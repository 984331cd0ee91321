//! `call`: one helper from a shell.

use std::sync::Arc;

use ego_script::{Failure, Json, Output, Side, Stdio, Table};
use serde_json::json;

use crate::{args::Call, exit::Exit, output::print, session::open_session};

pub async fn call(call: &Call) -> Result<i32, Exit> {
    match perform(call).await {
        Ok(Json(json)) if call.format.json => print(&json),
        Ok(Json(json)) if json == "null" => Ok(0),
        Ok(json) => print(&json.parse::<String>().unwrap_or(json.0)),
        Err(failure) => {
            if call.format.json {
                Stdio.print(&json!({ "error": failure }).to_string());
            }
            let misused = [Failure::INVALID_ARGUMENT, Failure::UNKNOWN_HELPER].contains(&failure.code.as_str());
            Err(if misused { Exit::bad_usage(failure) } else { failure.into() })
        }
    }
}

async fn perform(call: &Call) -> Result<Json, Failure> {
    let table = Arc::new(Table::standard());
    let helper = table.get(&call.helper)?;
    match (helper.name(), helper.side()) {
        ("help", _) => return Json::of(&table.help(&call.args)?),
        (name, Side::Script) => {
            return Err(Failure::invalid_argument(format!("{name} works only in a script: use `ego-browser run`.")));
        }
        (name, Side::Page) if call.space.is_none() => {
            return Err(Failure::invalid_argument(format!("{name} works in a task space: add --space NAME.")));
        }
        _ => {}
    }
    let session = open_session(table.clone(), &call.view)?;
    let steps = async {
        if let Some(space) = &call.space {
            session.call("useOrCreateTaskSpace", vec![space.as_str().into()]).await?;
        }
        session.call(helper.name(), helper.values_from_words(&call.args)).await
    };
    session.run(steps).await
}
