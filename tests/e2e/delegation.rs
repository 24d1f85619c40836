//! One node asks another: only after approval, and it believes only the pinned key.

use std::sync::Mutex;

use ngari_harness::{Client, Node, Reply, Web, response};
use serde_json::{Value, json};

use crate::a2a::with_a_lease;
use crate::assert_says;

/// Returns the approval's outcome.
pub(crate) fn delegate(node: &Node, text: &str) -> Reply {
    node.approve(node.run(&["a2a", "send", "landlord", text]).ok().text("approval_id"))
}

pub(crate) fn landlord() -> (Node, Client) {
    let node = with_a_lease(Node::start());
    let client = node.grant("bakery", "a2a", &["--folder", "shared"]);
    (node, client)
}

fn tenant(key: &str, token: &str, url: &str) -> Node {
    let node = Node::start();
    node.add_peer("landlord", key, Some(token), &["--url", url]).ok();
    node
}

#[test]
fn a_task_goes_only_once_approved_and_its_answer_can_be_verified_again_later() {
    let (peer, client) = landlord();
    let mut node = tenant(&peer.public_key(), &client.token, &client.url);
    let ask =
        || node.run(&["a2a", "send", "landlord", "Notice?"]).ok().text("approval_id").to_owned();
    let (denied, id) = (ask(), ask());
    assert_eq!(node.pending()[1]["body"], "Notice?");
    node.run(&["approvals", "deny", &denied]).ok();
    assert_eq!(client.result("ListTasks", json!({}))["totalSize"], 0);
    node.run(&["a2a", "result", &id]).fails("no verified result");

    peer.run(&["key", "rotate"]).ok();
    assert_says(node.approve(&id).ok().text("answer"), "three months");
    node.approve(&id).ok();
    assert_eq!(client.result("ListTasks", json!({}))["totalSize"], 1);
    assert_eq!(node.events_of(&id)[2..5], ["send_started", "send_finished", "approval_settled"]);
    node.crash_and_restart();
    node.run(&["a2a", "result", &id, "--out", "answer.json"]).ok();
    node.run(&["a2a", "verify", "answer.json", "--key", "landlord.pem"]).ok();
    let holds_token = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains(&client.token[6..]);
    assert!(!node.snapshot().values().flatten().any(holds_token));
}

#[test]
fn a_peers_failure_or_refusal_is_reported_as_one() {
    let (peer, client) = landlord();
    let node = tenant(&peer.public_key(), &client.token, &client.url);
    let failed = delegate(&node, "Delete the lease").fails("not completed");
    assert_says(failed.text("summary"), "was sent, but");
    assert_says(failed.text("answer"), "may only read");
    peer.run(&["grants", "revoke", "bakery"]).ok();
    delegate(&node, "Notice?").fails("expired or revoked");
    drop(peer);
    assert_says(
        delegate(&node, "Notice?").fails("cannot be reached").text("summary"),
        "was not sent",
    );
}

/// It passes everything on, and lets `change` at the text of each answer.
pub(crate) fn go_between(
    client: &Client,
    change: impl Fn(String) -> String + Send + 'static,
) -> Web {
    let client = client.clone();
    Web::start(move |request| {
        let peer = Client::new(&client.url.replace("/a2a", &request.path), &client.token);
        let method = if request.body.is_empty() { "GET" } else { "POST" };
        let answer = peer.request(method, &[("A2A-Version", "1.0")], &request.body);
        response("200 OK", change(answer.text))
    })
}

/// The same, for each ended task.
fn relay(client: &Client, change: impl Fn(&mut Value) + Send + Sync + 'static) -> Web {
    go_between(client, move |text| {
        let mut answer: Value = serde_json::from_str(&text).unwrap();
        if answer["result"]["artifacts"].is_array() {
            change(&mut answer["result"]);
        }
        answer.to_string()
    })
}

#[test]
fn an_answer_that_was_changed_or_is_an_older_one_is_discarded() {
    let (peer, client) = landlord();
    let forger = relay(&client, |task| task["artifacts"][0]["parts"][0]["text"] = "One day".into());
    let forged = delegate(&tenant(&peer.public_key(), &client.token, &forger.url), "Notice?");
    assert!(!forged.fails("does not verify").json.to_string().contains("One day"));

    let first = Mutex::new(None);
    let parrot = relay(&client, move |task| {
        *task = first.lock().unwrap().get_or_insert(task.clone()).clone()
    });
    let node = tenant(&peer.public_key(), &client.token, &parrot.url);
    delegate(&node, "Notice?").ok();
    delegate(&node, "Notice?").fails("another request");
}

#[test]
fn a_node_with_another_key_gets_neither_the_task_nor_the_token() {
    let (_impostor, client) = landlord();
    let web = relay(&client, |_| {});
    delegate(&tenant(&Node::start().public_key(), "secret", &web.url), "Notice?")
        .fails("no card signed with its key");
    let [only] = &web.requests()[..] else { panic!("not one request") };
    assert!(only.body.is_empty() && !format!("{only:?}").contains("secret"));
}

#[test]
fn a_peer_is_checked_when_it_is_added() {
    let (node, key) = (Node::start(), Node::start().public_key());
    node.add_peer("mill", &key, None, &["--url", "http://192.0.2.1:7421"])
        .fails("neither an https");
    node.add_peer("mill", "no key", None, &[]).fails("not an Ed25519");
    node.add_peer("self", &key, None, &[]).fails("stands for this node");
    node.add_peer("mill", &key, None, &[]).ok();
    node.add_peer("alias", &key, None, &[]).fails("that is the key of mill");
    node.add_peer("mill", &node.public_key(), None, &[]).fails("has another key");
    node.run(&["a2a", "send", "mill", "Hello"]).fails("has no token");
    node.run(&["a2a", "send", "nobody", "Hello"]).fails("no peer");
    node.run(&["peers", "discover"]).fails("does not look for others");
    assert_eq!(node.run(&["peers", "list"]).ok().list("peers").len(), 1);
}
