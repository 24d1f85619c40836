//! A grant's tools over the Model Context Protocol, for any transport.

mod schema;

use ngari_agent_api::grants::{Granted, Refusal};
use ngari_agent_api::mcp_tools::Offer;
use ngari_agent_api::requests::{StepStatus, ToolOutcome};
use ngari_error::Fault;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Extensions, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;

/// The way to the agent, which judges the token at each call.
pub trait Node: Send + Sync + 'static {
    /// `request` has what the transport knows of it.
    fn token(&self, request: &Extensions) -> String;

    fn tools(
        &self,
        token: String,
    ) -> impl Future<Output = Result<Granted<Vec<Offer>>, Fault>> + Send;

    fn call(
        &self,
        token: String,
        name: String,
        arguments: String,
    ) -> impl Future<Output = Result<Granted<ToolOutcome>, Fault>> + Send;
}

pub struct Server<N>(pub N);

fn protocol_error(refusal: Refusal) -> ErrorData {
    match refusal {
        Refusal::NotFound => ErrorData::invalid_params("there is no such tool", None),
        other => ErrorData::invalid_request(other.fault().to_string(), None),
    }
}

/// As a result, so that the client's model reads it.
fn not_done(status: StepStatus, error: Fault) -> ToolOutcome {
    ToolOutcome {
        status,
        text: error.to_string(),
        result: None,
        approval_id: None,
        error: Some(error),
    }
}

/// An error's kind and fields are for the owner's console, and may hold more than its words say.
/// A tool's result may hold an error too, so this looks at every level.
fn keep_only_the_words_of_errors(value: &mut Value) {
    match value {
        Value::Object(object) if object.contains_key("next_step") => {
            object.retain(|key, _| key == "message" || key == "next_step");
        }
        Value::Object(object) => object.values_mut().for_each(keep_only_the_words_of_errors),
        Value::Array(items) => items.iter_mut().for_each(keep_only_the_words_of_errors),
        _ => {}
    }
}

impl<N: Node> ServerHandler for Server<N> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("ngari", env!("CARGO_PKG_VERSION")))
            .with_instructions(
                "The tools of a business's own node, as far as this client's grant goes. Report each \
                 call's status as it is: pending_approval means that it has not been done, and that \
                 only the node's owner may approve it.",
            )
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let offers = self.0.tools(self.0.token(&context.extensions)).await;
        let offers = offers.map_err(|fault| ErrorData::internal_error(fault.to_string(), None))?;
        let tools = offers.map_err(protocol_error)?.into_iter().map(schema::tool);
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::from(request.arguments.unwrap_or_default()).to_string();
        let token = self.0.token(&context.extensions);
        let outcome = match self.0.call(token, request.name.into(), arguments).await {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(it @ (Refusal::Unauthorized | Refusal::NotFound))) => {
                return Err(protocol_error(it));
            }
            Ok(Err(refusal)) => not_done(StepStatus::Refused, refusal.fault()),
            Err(fault) => not_done(StepStatus::Failed, fault),
        };
        let mut structured = serde_json::to_value(&outcome)
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        keep_only_the_words_of_errors(&mut structured);
        Ok(match outcome.status {
            StepStatus::Ok | StepStatus::PendingApproval => CallToolResult::structured(structured),
            _ => CallToolResult::structured_error(structured),
        }
        .into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_client_gets_the_words_of_an_error_and_neither_its_kind_nor_its_fields() {
        let fault = Fault::io("read the file", &std::io::ErrorKind::NotFound.into());
        let words = json!({ "message": fault.message, "next_step": fault.next_step });
        let mut sent = json!({ "error": fault, "result": { "kind": "sent", "all": [fault] } });
        keep_only_the_words_of_errors(&mut sent);
        assert_eq!(sent, json!({ "error": words, "result": { "kind": "sent", "all": [words] } }));
    }
}
