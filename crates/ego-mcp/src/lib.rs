//! The ego-browser MCP server: a few tools over the helper table, on standard input and output.
//!
//! A client may have no shell, so every call is confined to the client's roots. This crate knows no page logic, and
//! reaches the browser through whatever [`Backend`] it is given.

mod input;
mod last_space;
mod roots;
mod tools;
mod transcript;

use std::{path::PathBuf, sync::Arc};

use ego_script::{Backend, Caller, Failure, Session, Table};
use last_space::LastSpace;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult, PaginatedRequestParams,
        ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
};
use roots::Roots;
use tokio_util::sync::CancellationToken;
use tools::Call;
use transcript::Transcript;

/// Serves one client until it leaves. `connect` gives the browser side of each tool call. The absolute paths in
/// `granted` are open to the client besides the roots that it names.
pub async fn serve<B: Backend + 'static>(
    table: Arc<Table>,
    caller: Caller,
    granted: Vec<PathBuf>,
    connect: impl Fn() -> B + Send + Sync + 'static,
) -> Result<(), Failure> {
    let input_closed = CancellationToken::new();
    let transport = (input::read(input_closed.clone()), tokio::io::stdout());
    let server = Server { table, caller, granted, connect, last_space: LastSpace::default(), input_closed };
    let running = server
        .serve(transport)
        .await
        .map_err(|error| Failure::permanent("mcp", format!("No MCP client spoke on standard input: {error}")))?;
    running.waiting().await.map(drop).map_err(Failure::internal)
}

struct Server<Connect> {
    table: Arc<Table>,
    caller: Caller,
    granted: Vec<PathBuf>,
    connect: Connect,
    last_space: LastSpace,
    input_closed: CancellationToken,
}

impl<B: Backend + 'static, Connect: Fn() -> B + Send + Sync + 'static> ServerHandler for Server<Connect> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("ego-browser", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::definitions(&self.table)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let work = async {
            let failed = |failure: Failure| ErrorData::internal_error(failure.message, None);
            let roots = match roots::of(&request, &context).await {
                Roots::Known(roots) => [roots, self.granted.clone()].concat(),
                Roots::Unnamed if self.granted.is_empty() => vec![roots::default_for(&self.caller).map_err(failed)?],
                Roots::Unnamed => self.granted.clone(),
                Roots::ToBeAsked(question) => return Ok(CallToolResponse::InputRequired(question)),
            };
            let transcript = Arc::new(Transcript::default());
            let caller = self.caller.clone().confined(&roots);
            let backend = self.last_space.follow(self.table.clone(), (self.connect)());
            let session = Session::new(self.table.clone(), caller, backend).with_output(transcript.clone());
            let call = Call {
                session,
                table: &self.table,
                last_space: self.last_space.id(),
                input_closed: &self.input_closed,
            };
            let outcome = call.run(&request.name, request.arguments.clone().unwrap_or_default()).await;
            let unknown = || ErrorData::invalid_params(format!("Unknown tool: {}", request.name), None);
            Ok(transcript.conclude(outcome.ok_or_else(unknown)?).into())
        };
        // Dropping the work stops its script, and its calls in the browser.
        let outcome = context.ct.run_until_cancelled(work).await;
        outcome.unwrap_or_else(|| Err(ErrorData::invalid_request("The call was cancelled.", None)))
    }
}
