//! A tool's schemas and annotations.

use ngari_agent_api::mcp_tools::{Effect, Offer, Parameter};
use rmcp::model::{JsonObject, Tool, ToolAnnotations, object};
use serde_json::json;

fn input(parameters: &[Parameter]) -> JsonObject {
    let property = |it: &Parameter| {
        let mut property = json!({ "type": "string", "description": it.about });
        if !it.choices.is_empty() {
            property["enum"] = json!(it.choices);
        }
        (it.name.clone(), property)
    };
    object(json!({
        "type": "object",
        "properties": JsonObject::from_iter(parameters.iter().map(property)),
        "required": Vec::from_iter(parameters.iter().filter(|it| it.required).map(|it| &it.name)),
        "additionalProperties": false,
    }))
}

/// The same for every tool, as with `ngari tool --json`.
fn output() -> JsonObject {
    let statuses = ["ok", "pending_approval", "failed", "refused", "denied", "expired", "unknown"];
    let text = |about: &str| json!({ "type": "string", "description": about });
    object(json!({
        "type": "object",
        "properties": {
            "status": { "type": "string", "enum": statuses },
            "text": text("The outcome, written for a person"),
            "result": { "type": "object", "description": "The tool's own fields" },
            "approval_id": text("For approval_status"),
            "error": {
                "type": "object",
                "properties": { "message": text("The cause"), "next_step": text("What to do") },
                "required": ["message", "next_step"],
            },
        },
        "required": ["status", "text"],
    }))
}

pub(crate) fn tool(offer: Offer) -> Tool {
    let annotations = ToolAnnotations::new()
        .read_only(offer.effect == Effect::Reads)
        .idempotent(offer.effect == Effect::Reads)
        // A mail cannot be taken back.
        .destructive(offer.effect == Effect::Sends)
        .open_world(offer.effect == Effect::Sends);
    Tool::new(offer.name, offer.about, input(&offer.parameters))
        .with_raw_output_schema(output().into())
        .with_annotations(annotations)
}
