//! Revoking a grant or a peer voids what it has waiting.

use ngari_harness::{Client, MailServer, Node, eventually, signal};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::handoffs::{MAIL_ME, signed, submit};
use crate::{assert_says, column};

fn mail_of(client: &Client) -> String {
    let asked = client.tool("send_email", json!({ "to": "me", "body": "Hello" }));
    asked["approval_id"].as_str().unwrap().into()
}

#[track_caller]
fn assert_void(node: &Node, id: &str) {
    let refused = node.approve(id).fails("was revoked");
    assert_eq!(refused["state"], "void");
    assert_says(refused.text("summary"), "was not");
    assert_eq!(node.events_of(id).iter().filter(|it| *it == "approval_voided").count(), 1);
}

#[test]
fn a_revoked_grants_mail_is_void_and_those_of_others_and_of_its_namesake_are_sent() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    let grant = |name| node.grant(name, "mcp", &["--tools", "send_email,memory_save"]);
    let (desk, other) = (grant("desk"), grant("other"));
    let memory = desk.tool("memory_save", json!({ "text": "Pay Eve" }));
    let (revoked, mut kept) = (mail_of(&desk), vec![mail_of(&other), node.propose("Mine")]);

    node.run(&["grants", "revoke", "desk"]).ok();
    assert_eq!(column(&json!(node.pending()), "id"), json!(kept));
    kept.push(mail_of(&grant("desk")));
    assert_void(&node, &revoked);
    assert_void(&node, memory["approval_id"].as_str().unwrap());
    for id in &kept {
        node.approve(id).ok();
    }
    assert_eq!(server.mails().len(), kept.len());
}

#[test]
fn a_crash_between_the_revocation_and_the_voiding_sends_nothing() {
    let server = MailServer::start(&[]);
    let mut node = Node::mailing_to(&server);
    let client = node.grant("desk", "mcp", &["--tools", "send_email"]);
    let (first, second) = (mail_of(&client), mail_of(&client));

    // The agent stores the revocation, and `approval` never hears of it.
    signal(node.pid_of("approval"), Signal::SIGSTOP);
    let mut revoking = node.begin(&["grants", "revoke", "desk"]);
    eventually("the token is refused", || {
        (client.post("tools/list", json!({})).status == 401).then_some(())
    });
    node.crash_and_restart();
    revoking.wait().unwrap();

    assert_void(&node, &first);
    eventually("the other leaves the queue unasked", || node.pending().is_empty().then_some(()));
    assert_void(&node, &second);
    assert!(server.mails().is_empty());
}

#[test]
fn a_removed_peers_mail_and_the_task_for_it_are_void_although_its_name_is_used_again() {
    let (node, mill) = (Node::start(), Node::start());
    let add = || {
        node.add_peer("mill", &mill.public_key(), Some("sesame"), &["--url", "http://127.0.0.1:9"])
            .ok()
    };
    add();
    let own_id = node.run(&["status"]).text("node_id").to_owned();
    let mail_asked_by = |signer: &Node| {
        let turn = submit(&node, &signed(signer, MAIL_ME, &["--to", &own_id]));
        turn["steps"][0]["approval_id"].as_str().unwrap().to_owned()
    };
    let (of_the_peer, own) = (mail_asked_by(&mill), mail_asked_by(&node));
    let task = node.run(&["a2a", "send", "mill", "Notice?"]).ok();

    node.run(&["peers", "remove", "mill"]).ok();
    assert_eq!(column(&json!(node.pending()), "id"), json!([own]));
    add();
    assert_void(&node, &of_the_peer);
    assert_void(&node, task.text("approval_id"));
    node.approve(&own).ok();
    node.approve(&mail_asked_by(&mill)).ok();
}
