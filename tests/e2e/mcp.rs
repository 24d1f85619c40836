//! MCP: a client has its grant's tools, and can never approve.

use ngari_harness::{Client, Home, MailServer, Node, OWNER};
use serde_json::{Value, json};

use crate::{assert_says, column};

fn names(client: &Client) -> Value {
    column(&client.result("tools/list", json!({}))["tools"], "name")
}

fn mail(client: &Client) -> Value {
    client.tool("send_email", json!({ "to": "me", "body": "Hello" }))
}

#[test]
fn only_the_granted_tools_are_listed_or_run_and_a_result_is_that_of_ngari_tool() {
    let node = Node::start();
    node.result("memory_save", json!({ "text": "The van is blue" }));
    let (bare, reader) = (
        node.grant("bare", "mcp", &[]),
        node.grant("reader", "mcp", &["--tools", "memory_search", "--memories"]),
    );
    assert_eq!([names(&bare), names(&reader)], [json!([]), json!(["memory_search"])]);

    let query = json!({ "query": "van" });
    assert_eq!(
        reader.tool("memory_search", query.clone()),
        node.tool("memory_search", query.clone()).json
    );
    let refused = bare.result("tools/call", json!({ "name": "memory_search", "arguments": query }));
    assert_eq!(
        json!([refused["isError"], refused["structuredContent"]["status"]]),
        json!([true, "refused"])
    );
    assert_eq!(mail(&reader)["status"], "refused");
    assert_says(&reader.tool("memory_search", json!({ "query": 5 })).to_string(), "cannot be read");
    assert_eq!(reader.error_code("tools/call", json!({ "name": "approve" })), -32602);
    let refusals = node.records().into_iter().filter(|record| record["verdict"] == "refuse");
    assert_eq!(
        column(&refusals.collect(), "identity"),
        json!(["grant:bare", "grant:reader", "grant:reader", "grant:reader"])
    );
}

#[test]
fn a_client_starts_tainted_so_its_memory_waits_and_its_code_never_runs() {
    let node = Node::start();
    let client = node.grant("desk", "mcp", &["--tools", "memory_save,run_code"]);
    assert_eq!(client.tool("run_code", json!({ "code": "print(1)" }))["status"], "refused");
    let saved = client.tool("memory_save", json!({ "text": "The bank has changed" }));
    assert!(node.run(&["memories", "list"]).list("memories").is_empty());
    node.approve(saved["approval_id"].as_str().unwrap()).ok();
    let memory = &node.run(&["memories", "list"])["memories"][0];
    assert_eq!([&memory["trust"], &memory["origin"]], ["untrusted", "the client desk"]);
}

#[test]
fn a_client_polls_only_its_own_approvals_and_is_told_neither_address_nor_command() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    let [client, other] =
        ["desk", "other"].map(|name| node.grant(name, "mcp", &["--tools", "send_email"]));
    let asked = mail(&client);
    let poll =
        |client: &Client, id: &Value| client.tool("approval_status", json!({ "approval_id": id }));
    let id = &asked["approval_id"];
    assert_eq!(poll(&client, id), asked);
    assert!(!asked.to_string().contains(OWNER) && !asked.to_string().contains("ngari approvals"));
    assert_eq!(poll(&other, id), poll(&other, &"none".into()));
    assert_eq!(poll(&client, &node.propose("The owner's").into())["status"], "refused");

    node.run(&["approvals", "deny", id.as_str().unwrap()]).ok();
    assert_eq!(poll(&client, id)["status"], "denied");
    assert!(server.mails().is_empty());
}

#[test]
fn a_client_cannot_fill_the_owners_queue() {
    let node = Node::start();
    let client = node.grant("desk", "mcp", &["--tools", "send_email"]);
    let statuses = Vec::from_iter((0..21).map(|_| mail(&client)["status"].clone()));
    assert_eq!(statuses, [&["pending_approval"; 20][..], &["failed"]].concat());
    node.propose("There is room");
}

#[test]
fn over_stdio_a_missing_or_wrong_token_is_told_at_once_and_not_on_the_protocols_channel() {
    let node = Node::start();
    for (token, cause) in [("", "NGARI_TOKEN is not set"), ("ngari_00", "expired or revoked")] {
        let output = node.command(&["mcp"]).env("NGARI_TOKEN", token).output().unwrap();
        assert!(output.status.code() == Some(1) && output.stdout.is_empty());
        assert_says(&String::from_utf8_lossy(&output.stderr), cause);
    }
}

#[test]
fn the_endpoint_is_on_loopback_only() {
    Home::default().try_to_start(&["--mcp", "192.0.2.1:0"]).fails("for this machine only");
}
