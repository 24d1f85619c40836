//! The vault's tools and resources over the Model Context Protocol, for any transport.

use ngari_vault_api::answers::Identity;
use ngari_vault_api::{Access, Needs, Operation};
use percent_encoding::percent_decode_str;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Extensions, Implementation,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource,
    ResourceContents, ResourceTemplate, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
    object,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};

use crate::field::{IF_MATCH, fields_of, object_of};
use crate::{ROUTES, Reply, Route};

const JSON: &str = "application/json";
const VAULT: &str = "nabu://vault";
const RESOURCES: [(&str, Operation); 2] =
    [("note", Operation::ReadNote), ("folder", Operation::ListFolder)];

/// The way to the vault, which judges the credential at each call. `request` has what the
/// transport knows.
pub trait Gateway: Send + Sync + 'static {
    fn has_a_credential(&self, request: &Extensions) -> bool;

    fn perform(
        &self,
        request: &Extensions,
        operation: Operation,
        input: Value,
    ) -> impl Future<Output = Reply> + Send;
}

pub struct Server<G>(pub G);

fn is_offered(route: &Route, to: Option<&Identity>) -> bool {
    match (route.operation.needs(), to) {
        (needs, None) => needs == Needs::Nothing,
        (Needs::Reading, Some(_)) => true,
        (Needs::Writing, Some(it)) => it.permissions.0 == Access::Write,
        (_, Some(it)) => it.is_owner,
    }
}

fn tool(route: &Route) -> Option<Tool> {
    let fields = fields_of(route.operation).iter().filter(|field| field.name != IF_MATCH);
    let only_reads = route.method == "GET" || route.operation == Operation::Propose;
    let only_adds = matches!(route.operation, Operation::CreateNote | Operation::Redeem);
    let hints = ToolAnnotations::new().read_only(only_reads).destructive(!only_reads && !only_adds);
    Some(
        Tool::new(route.tool?, route.about, object(object_of(fields)))
            .with_annotations(hints.open_world(false)),
    )
}

/// Over MCP, a folder's listing is the whole result, and is not inside `folder`.
fn result(operation: Operation, reply: &Reply) -> Value {
    match (operation, reply.json()) {
        (Operation::ListFolder, mut body) if reply.is_success() => body["folder"].take(),
        (_, body) => body,
    }
}

fn refused(reply: &Reply) -> ErrorData {
    let body = reply.json();
    let words = body["error"].as_str().unwrap_or("refused").to_owned();
    match reply.status {
        404 => ErrorData::resource_not_found(words, Some(body)),
        _ => ErrorData::invalid_request(words, Some(body)),
    }
}

type Context = RequestContext<RoleServer>;

impl<G: Gateway> ServerHandler for Server<G> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("ngari-vault", env!("CARGO_PKG_VERSION")))
            .with_instructions(
                "A business's notes. Read a note before you change it, and send its revision. Show the owner a \
                 proposal's whole preview, and confirm it only when they agree. An approvalId means that it does not hold yet.",
            )
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut identity = None;
        if self.0.has_a_credential(&context.extensions) {
            let reply = self.0.perform(&context.extensions, Operation::Identify, json!({})).await;
            identity = Some(serde_json::from_value(reply.json()).map_err(|_| refused(&reply))?);
        }
        let offered = ROUTES.iter().filter(|route| is_offered(route, identity.as_ref()));
        Ok(ListToolsResult::with_all_items(offered.filter_map(tool).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let route = ROUTES.iter().find(|route| route.tool == Some(&request.name));
        let route =
            route.filter(|it| self.0.has_a_credential(&context.extensions) || is_offered(it, None));
        let operation = route
            .ok_or_else(|| ErrorData::invalid_params("there is no such tool", None))?
            .operation;
        let reply = self
            .0
            .perform(&context.extensions, operation, request.arguments.unwrap_or_default().into())
            .await;
        let outcome = if reply.is_success() {
            CallToolResult::structured
        } else {
            CallToolResult::structured_error
        };
        Ok(outcome(result(operation, &reply)).into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let summary = self
            .0
            .has_a_credential(&context.extensions)
            .then(|| Resource::new(VAULT, "vault").with_mime_type(JSON));
        Ok(ListResourcesResult::with_all_items(Vec::from_iter(summary)))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let template = |(name, _): &(&str, _)| {
            ResourceTemplate::new(format!("nabu://{name}/{{path}}"), *name).with_mime_type(JSON)
        };
        let offered = RESOURCES.iter().filter(|_| self.0.has_a_credential(&context.extensions));
        Ok(ListResourceTemplatesResult::with_all_items(offered.map(template).collect()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let named = |(name, operation): &(&str, Operation)| {
            Some((*operation, request.uri.strip_prefix(&format!("nabu://{name}/"))?))
        };
        let found = RESOURCES
            .iter()
            .find_map(named)
            .or((request.uri == VAULT).then_some((Operation::Summary, "")));
        let (operation, path) = found
            .ok_or_else(|| ErrorData::resource_not_found("there is no such resource", None))?;
        let input = json!({ "path": percent_decode_str(path).decode_utf8_lossy() });
        let reply = self.0.perform(&context.extensions, operation, input).await;
        if !reply.is_success() {
            return Err(refused(&reply));
        }
        let contents = ResourceContents::text(result(operation, &reply).to_string(), request.uri);
        Ok(ReadResourceResult::new(vec![contents.with_mime_type(JSON)]).into())
    }
}
