//! The folders that the client works in.

#![expect(deprecated, reason = "roots are how today's clients name their folders")]

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use ego_script::{Caller, Failure};
use rmcp::{
    RoleServer,
    model::{CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsResult, ProtocolVersion},
    service::RequestContext,
};
use url::Url;

const QUESTION: &str = "roots";
const OWN_FOLDER: &str = "files";
const LIST_ROOTS_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) enum Roots {
    /// Empty if the client has roots and would not say which.
    Known(Vec<PathBuf>),
    Unnamed,
    /// In the newest protocol, a server asks for roots by answering the call with this. The client then calls again.
    ToBeAsked(InputRequiredResult),
}

/// The client is asked again for each call, so a change of roots counts at once.
pub(crate) async fn of(request: &CallToolRequestParams, context: &RequestContext<RoleServer>) -> Roots {
    if context.client_capabilities().is_none_or(|capabilities| capabilities.roots.is_none()) {
        return Roots::Unnamed;
    }
    let listed = if context.protocol_version().is_some_and(|version| version >= ProtocolVersion::V_2026_07_28) {
        let Some(answers) = &request.input_responses else {
            let questions = [(QUESTION.to_owned(), InputRequest::ListRoots(Default::default()))];
            return Roots::ToBeAsked(InputRequiredResult::from_input_requests(questions.into()));
        };
        answers.get(QUESTION).and_then(|answer| serde_json::from_value(answer.clone()).ok())
    } else {
        tokio::time::timeout(LIST_ROOTS_TIMEOUT, context.peer.list_roots()).await.ok().and_then(Result::ok)
    };
    match listed {
        Some(ListRootsResult { roots, .. }) if roots.is_empty() => Roots::Unnamed,
        listed => Roots::Known(listed.iter().flat_map(|list| &list.roots).filter_map(|root| path(&root.uri)).collect()),
    }
}

/// Where a client that names no roots works. Desktop clients start servers in `/` or in the user's folder, which
/// nobody chose to share, so those get a folder of their own.
pub(crate) fn default_for(caller: &Caller) -> Result<PathBuf, Failure> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let directory = real(caller.directory());
    let holds_everything =
        directory.parent().is_none() || std::env::home_dir().is_some_and(|user| real(&user).starts_with(&directory));
    if holds_everything || directory.starts_with(real(caller.home())) {
        return caller.home_folder(OWN_FOLDER);
    }
    Ok(caller.directory().to_owned())
}

/// Some clients give a plain path.
fn path(uri: &str) -> Option<PathBuf> {
    let plain = Some(PathBuf::from(uri)).filter(|path| path.is_absolute());
    plain.or_else(|| Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok())
}
