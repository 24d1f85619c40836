//! A client that was written from the handbook alone, with PyNaCl.

use std::process::{Command, Stdio};

use ngari_harness::{Testnet, in_repository, installed, profile_folder};
use serde_json::{Value, json};

use super::{approved, balance, hand_over, inbox, member};
use crate::{assert_says, column};

pub(super) fn python(arguments: &[&str]) -> String {
    python_with(arguments, Stdio::null())
}

pub(super) fn python_with(arguments: &[&str], input: Stdio) -> String {
    let mut command = Command::new(installed("python/bin/python"));
    command.stdin(input).arg("-B").args(arguments).current_dir(in_repository("tests/somewhere"));
    let output = command.env("NGARI", profile_folder().join("ngari")).output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{said}{}", String::from_utf8_lossy(&output.stderr));
    said
}

/// What runs its commands, and its identity.
fn enrolled(testnet: &Testnet) -> (impl Fn(&[&str]) -> Value, String) {
    let (genesis, folder) = (testnet.network().id.to_string(), testnet.home.path("python"));
    let client = move |words: &[&str]| -> Value {
        let fixed = ["participant.py", testnet.origin(), &genesis, folder.to_str().unwrap()];
        serde_json::from_str(&python(&[&fixed, words].concat())).unwrap()
    };
    testnet.admit(client(&["apply"])["public_key"].as_str().unwrap());
    let theirs = client(&["apply"])["identity"].as_str().unwrap().to_owned();
    client(&["enrol"]);
    (client, theirs)
}

#[test]
fn the_network_passes_the_independent_clients_suite() {
    assert_says(&python(&["-m", "pytest", "-q", "-p", "no:cacheprovider"]), " passed");
}

#[test]
fn the_independent_client_and_a_node_pay_and_write_to_each_other_across_a_handover() {
    let testnet = Testnet::start(&[]);
    let (client, theirs) = enrolled(&testnet);
    client(&["claim"]);
    let (node, ours) = member(&testnet);
    let before = client(&["transfer", &ours, "40"]);
    client(&["send", &ours, "Vierzig für Mehl"]);

    hand_over(&testnet);
    client(&["send-undecryptable", &ours]);
    client(&["send", &ours, "Danke"]);
    let received = inbox(&node);
    let mut texts =
        Vec::from_iter(column(&received, "text").as_array().unwrap().iter().map(Value::to_string));
    texts.sort();
    assert_eq!(texts, ["\"Danke\"", "\"Vierzig für Mehl\"", "null"]);
    assert_eq!(node.run(&["somewhere", "inbox", "--dismiss"]).ok()["dismissed"], 1);
    approved(&node, &["send", &theirs, "Grüße 🥖"]).ok();
    assert_eq!(column(&client(&["inbox"])["items"], "text"), json!(["Grüße 🥖"]));

    approved(&node, &["transfer", &theirs, "15"]).ok();
    assert_eq!((balance(&node), &client(&["balance"])["amount"]), (10_025, &json!(9_975)));
    let after = node.run(&["somewhere", "history"]).ok()["history"][0]["id"].clone();
    let handovers =
        |txid: &Value| client(&["receipt", txid.as_str().unwrap()])["handovers"].clone();
    assert_eq!([&before["txid"], &after].map(handovers), [0, 1]);
}

#[test]
fn each_side_verifies_the_others_archive() {
    let testnet = Testnet::start(&[]);
    let (client, theirs) = enrolled(&testnet);
    let (node, ours) = member(&testnet);
    approved(&node, &["transfer", &theirs, "15"]).ok();
    approved(&node, &["send", &theirs, "Grüße 🥖"]).ok();

    let [our_file, their_file] =
        ["ours", "theirs"].map(|it| node.path(it).to_str().unwrap().to_owned());
    node.run(&["somewhere", "archive", "export", &our_file]).ok();
    let counts = client(&["verify-archive", &our_file, &ours]);
    assert_eq!([&counts["receipt"], &counts["message"]], [3, 1], "{counts}");
    client(&["export", &their_file]);
    let pins = ["--genesis", &testnet.network().id.to_string(), "--identity", &theirs];
    let found =
        node.run(&[&["somewhere", "archive", "verify", &their_file], &pins[..]].concat()).ok();
    assert_eq!([&found["receipts"], &found["messages"]], [2, 1]);
}
