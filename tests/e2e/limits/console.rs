//! The limits on conversations, and on the ways of approving in a browser.

use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use ngari_harness::{Node, PIN};
use serde_json::{Value, json};

use super::{allowed_since, rate, with_a_node};
use crate::{assert_says, column};

#[test]
fn of_conversations() {
    with_a_node(|node| {
        let (browser, plan) = (node.owner(), |it| format!("memory_search(\"{it}\")"));
        let ids = Vec::from_iter((0..=200).map(|it| browser.say(&plan(it))["conversation"].take()));
        let kept = column(&browser.call("conversations", Value::Null), "id");
        assert_eq!(kept, json!(Vec::from_iter(ids[1..].iter().rev())));

        for it in 1..=50 {
            browser.attempt("converse", json!({ "conversation": ids[200], "text": plan(it) }));
        }
        let turns = column(&browser.call("conversation", json!({ "id": ids[200] })), "asked");
        assert_eq!(turns, json!(Vec::from_iter((1..=50).map(plan))));
    });
}

#[test]
fn of_codes() {
    with_a_node(|node| {
        let (mut stranger, secret) = (node.stranger(), json!({ "secret": "s".repeat(32) }));
        rate(6, "too many codes", || stranger.door("knock", secret.clone()));
    });
    with_a_node(|node| {
        let (browser, new_pin) = (node.owner(), json!({ "pin": PIN }));
        let after_wrong_tries = |tries| {
            let (asked, code) = node.code_after(|| browser.call("request", new_pin.clone()));
            (0..tries).for_each(|_| drop(browser.prove(&asked, json!({ "code": "1" }))));
            browser.prove(&asked, json!({ "code": code })).status
        };
        assert_eq!([4, 5].map(after_wrong_tries), [200, 400]);
    });
    with_a_node(|node| {
        let browser = node.owner();
        rate(6, "too many codes", || browser.attempt("request", json!({ "pin": PIN })));
    });
}

#[test]
fn of_passkeys() {
    let node = Node::start();
    let browser = node.owner();
    let der = BASE64_STANDARD.decode(node.public_key().lines().nth(1).unwrap()).unwrap();
    let enrol = |number: u8| {
        // Which refills the allowance of codes.
        if number.is_multiple_of(6) {
            node.kill("approval");
        }
        let [id, public_key] =
            [&[number; 16][..], &der].map(|it| BASE64_URL_SAFE_NO_PAD.encode(it));
        let passkey = json!({ "id": id, "public_key": public_key, "origin": "https://localhost" });
        let asked =
            browser.call("request", json!({ "passkey": { "name": id, "passkey": passkey } }));
        browser.prove(&asked, json!({ "pin": PIN }))
    };
    (1..=20).for_each(|number| assert_eq!(enrol(number).json()["approval"]["state"], "done"));
    assert_says(&enrol(21).text, "20 passkeys already");
}

#[test]
fn of_the_records_that_a_stranger_causes() {
    with_a_node(|node| {
        let (mut stranger, secret, start) = (node.stranger(), "s".repeat(32), Instant::now());
        let id = stranger.door("knock", json!({ "secret": secret })).json()["id"].take();
        (0..200).for_each(|_| drop(stranger.door("deny", json!({ "secret": secret, "id": id }))));
        let records = Vec::from_iter(node.records().into_iter().filter(|it| it["approval"] == id));
        assert!(records.iter().all(|it| it["identity"].as_str().unwrap().starts_with("console:")));
        let refusals = records.iter().filter(|it| it["event"] == "decision_refused").count();
        assert!(allowed_since(start, 30).contains(&refusals), "{refusals}");
    });
}
