//! The official SDKs, unchanged, each do real work with a node.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use ngari_harness::{MailServer, Node, in_repository, installed};
use serde_json::{Value, json};

use crate::a2a::{SKILLS, with_a_lease};
use crate::{assert_says, column};

fn python(environment: &str, script: &str) -> Command {
    let mut command = Command::new(installed(&format!("{environment}/bin/python")));
    command.arg("-B").arg(in_repository(&format!("tests/clients/{script}")));
    command
}

/// Each task that it hands back has passed through the SDK's own types, and must still verify.
fn works_over_a2a(mut sdk: Command, takes_key: bool) -> Value {
    let node = with_a_lease(Node::start());
    let (token, key) = (node.grant("sdk", "a2a", &["--folder", "shared"]).token, node.public_key());
    sdk.env("NGARI_TOKEN", token).arg(node.endpoint("a2a")).args(takes_key.then_some(&key));
    let output = sdk.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(found["skills"] == json!(SKILLS) && found["tasks"][1].is_object(), "{found:#}");
    for task in found["tasks"].as_array().unwrap() {
        assert_says(node.verify_task(task, &key).ok().text("answer"), "three months");
    }
    found
}

fn current_sdk_works(sdk: Command, events: [&str; 3]) {
    let found = works_over_a2a(sdk, true);
    let facts =
        ["events", "listed", "too_late_to_cancel", "changed_card_fails"].map(|it| &found[it]);
    assert_eq!(json!(facts), json!([events, 2, true, true]));
}

#[test]
fn the_python_a2a_sdk_1_verifies_the_card_and_gets_answers() {
    current_sdk_works(python("python", "a2a_1.py"), ["task", "artifact_update", "status_update"]);
}

#[test]
fn the_javascript_a2a_sdk_verifies_the_card_and_gets_answers() {
    // Node looks for packages beside the script.
    let script = installed("javascript").join("a2a.mjs");
    std::fs::copy(in_repository("tests/clients/a2a.mjs"), &script).unwrap();
    let mut node = Command::new("node");
    node.arg(script);
    current_sdk_works(node, ["task", "artifactUpdate", "statusUpdate"]);
}

#[test]
fn the_python_a2a_sdk_0_3_gets_answers() {
    works_over_a2a(python("python-a2a-0.3", "a2a_0_3.py"), false);
}

#[test]
fn the_mcp_client_searches_and_has_a_mail_approved_over_both_transports_and_eras() {
    let server = MailServer::start(&[]);
    let node = with_a_lease(Node::mailing_to(&server));
    let client =
        node.grant("desk", "mcp", &["--tools", "rag_search,send_email", "--folder", "shared"]);
    let config = node
        .command(&["mcp", "config", "claude-desktop"])
        .env("NGARI_TOKEN", &client.token)
        .output();
    let config: Value = serde_json::from_slice(&config.unwrap().stdout).unwrap();
    let ways = [config["mcpServers"]["ngari"].to_string(), client.url.clone()];
    let eras = [("auto", "2026-07-28"), ("legacy", "2025-11-25")];

    for (sent, (way, (mode, version))) in
        ways.iter().flat_map(|way| eras.map(|era| (way, era))).enumerate()
    {
        let mut sdk = python("python", "mcp_client.py");
        sdk.env("NGARI_TOKEN", &client.token).args([mode, way]);
        let mut sdk = sdk.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(sdk.stdout.take().unwrap()).lines();
        let mut said = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        let found = said.next().unwrap();
        assert_eq!(found["version"], version);
        assert_eq!(
            column(&found["tools"], "name"),
            json!(["rag_search", "send_email", "approval_status"])
        );
        assert_eq!(
            column(&column(&found["tools"], "annotations"), "readOnlyHint"),
            json!([true, false, true])
        );
        assert_eq!(found["tools"][1]["inputSchema"]["required"], json!(["to", "body"]));
        assert_eq!(found["search"]["result"]["passages"][0]["source"], "shared/lease.txt");
        assert_eq!(
            (&found["proposed"]["status"], server.mails().len()),
            (&json!("pending_approval"), sent)
        );

        node.approve(found["proposed"]["approval_id"].as_str().unwrap()).ok();
        writeln!(sdk.stdin.as_ref().unwrap()).unwrap();
        assert_eq!(said.next().unwrap()["status"], "ok");
        assert!(sdk.wait().unwrap().success());
    }
    assert_eq!(server.mails().len(), 4);
}
