//! What this network has enabled, and its limits.

use axum::extract::State;
use ngari_somewhere::{
    Instruction, LEDGER, Reading, WRITE_BYTES, authority, bounds, links, mail, market, profiles,
    programs, rules, sealed, webauthn,
};
use serde_json::json;

use super::http::{Answer, BODY_BYTES, Shared, ok};
use super::mailbox;

pub(super) async fn show(State(gateway): Shared) -> Answer {
    let network = &gateway.validators.network;
    let on = |version: &str| json!({ "enabled": true, "version": version });
    ok(json!({
        "version": LEDGER,
        "network": network.id,
        "genesis": network,
        "instructions": Instruction::KINDS,
        "contracts": {},
        "discovery": on(market::QUOTES),
        "programs": { "enabled": true, "version": programs::VERSION, "runtime": rules::VERSION },
        "markets": on(market::VERSION),
        "performance": on(market::PERFORMANCE),
        "profiles": on(profiles::VERSION),
        "authority": { "enabled": true, "version": authority::VERSION, "workers": authority::WORKER },
        "owner_links": { "enabled": true, "version": links::VERSION, "passkeys": webauthn::VERSION },
        "messaging": {
            "enabled": true, "version": mail::VERSION, "encryption": sealed::VERSION,
            "actions": mail::Action::NAMES,
        },
        "limits": {
            "body_bytes": BODY_BYTES, "write_bytes": WRITE_BYTES, "proof_identifiers": Reading::MOST,
            "plaintext_bytes": sealed::TEXT_BYTES, "message_bytes": mailbox::MESSAGE_BYTES,
            "record_bytes": mailbox::RECORD_BYTES, "page_items": mail::PAGE,
            "pending_per_recipient": mailbox::PENDING_FOR_ONE,
            "pending_per_sender": mailbox::PENDING_FROM_ONE,
            "stored_messages": mailbox::MOST_STORED, "live_waits": mailbox::MOST_WAITS,
            "value_bytes": bounds::VALUE_BYTES, "resource_bytes": programs::DATA_BYTES,
            "call_input_bytes": programs::ARGUMENT_BYTES, "calls": programs::MOST_CALLS,
            "evaluated_instructions": programs::MOST_EVALUATED,
            "programs_per_identity": programs::PROGRAMS_OF_ONE,
            "resources_per_identity": programs::RESOURCES_OF_ONE,
            "programs": programs::MOST_IN_ALL, "resources": programs::MOST_IN_ALL,
            "active_operations_per_grant": market::MOST_ACTIVE,
        },
    }))
}
