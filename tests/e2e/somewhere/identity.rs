//! A node's identity: its keys, its workers, its names, its owner, and its move to another host.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use ngari_harness::{Home, Testnet, Wallet, eventually};
use ngari_somewhere::links::{self, Link, Wish};
use ngari_somewhere::mail::Action;
use ngari_somewhere::{Nonce, Secret, balance_id};
use serde_json::{Value, json};

use super::{approved, balance, inbox, member};
use crate::{assert_says, column};

#[test]
fn a_worker_keeps_continuity_until_it_is_revoked_and_the_node_reads_its_checkpoint() {
    let testnet = Testnet::start(&[]);
    let ((node, _), mut worker) = (member(&testnet), Wallet::admitted(&testnet));
    let secret = Secret::from_seed(&[7; 32]);
    let done =
        approved(&node, &["worker", &secret.key().to_string(), "--scope", "continuity"]).ok();
    let certificate = done.text("summary").split_once("certificate is ").unwrap().1;
    worker.secret = secret.under(serde_json::from_str(certificate).unwrap());
    worker.actor = worker.network.actor_of(&worker.secret);
    let ask = |action| worker.post("/v1/messages", &worker.posting(&action)).status;
    assert_eq!(ask(Action::Claim { revision: 0, seconds: 300 }), 200);
    assert_eq!(ask(Action::Checkpoint { revision: 1, value: json!({ "page": 12 }) }), 200);
    assert_eq!(worker.prove(vec![balance_id(worker.actor)], Vec::new()).unwrap_err().status, 403);
    assert_eq!(node.run(&["somewhere", "resume"]).ok()["checkpoint"], json!({ "page": 12 }));
    assert_eq!(node.run(&["somewhere", "archive", "export", "archive"]).ok()["continuity"], 1);

    approved(&node, &["revoke-workers"]).ok();
    assert_eq!(ask(Action::Release { revision: 2 }), 403);
}

#[test]
fn a_handle_is_for_good_and_a_profile_stays_text() {
    let testnet = Testnet::start(&[]);
    let ((node, identity), (other, _)) = (member(&testnet), member(&testnet));
    approved(&node, &["handle", "@Bakery"]).ok();
    node.run(&["somewhere", "handle", "mill"]).fails("one handle");
    other.run(&["somewhere", "handle", "bakery"]).fails("is taken");
    approved(&node, &["profile", "--name", "Bäcker\u{1b}[2J\nHandle  mill"]).ok();
    approved(&node, &["profile", "--bio", "Bread"]).ok();
    node.run(&["somewhere", "profile", "--avatar", "javascript:alert(1)"]).fails("HTTPS");
    assert_eq!(other.run(&["somewhere", "whois", "@bakery"]).ok()["identity"], *identity);
    let shown = String::from_utf8(
        other.command(&["somewhere", "whois", &identity]).output().unwrap().stdout,
    )
    .unwrap();
    assert!(
        shown.lines().count() == 4 && shown.contains("Bäcker") && !shown.contains('\u{1b}'),
        "{shown}"
    );
    other.run(&["somewhere", "whois", "mill"]).fails("no such handle");

    let explore = |what| testnet.home.run(&["somewhere", "explore", what]).ok();
    assert_says(&explore("agents")["agents"].to_string(), "\"handle\":\"bakery\"");
    assert_eq!(explore("transactions")["transactions"][0]["transaction"]["kind"], "update_profile");
}

#[test]
fn the_tool_consents_only_after_approval_and_the_node_is_linked_only_by_its_owners_signature() {
    let testnet = Testnet::start(&[]);
    let ((node, _), owner) = (member(&testnet), Wallet::funded(&testnet));
    let ask = |action| {
        let wish = Wish { at: jiff::Timestamp::now().as_second() as u64, action };
        let answer = owner
            .post("/api/owner", &owner.network.read(&owner.secret, "owner", &wish, Nonce([0; 16])));
        serde_json::from_str::<Value>(&answer.text).unwrap()
    };
    let link =
        || serde_json::from_value::<Link>(ask(links::Action::List)["links"][0].clone()).unwrap();
    let url = ask(links::Action::Invite)["url"].as_str().unwrap().to_owned();
    let connect = |url: &str| node.tool("connect_owner", json!({ "invitation": url }));
    connect(&url.replace("127.0.0.1", "127.0.0.2")).fails("another gateway");
    connect(&url[..url.len() - 1]).fails("no invitation");
    let asked = connect(&url).ok();
    assert_eq!(link().consent, None);
    assert_says(node.approve(asked.text("approval_id")).ok().text("summary"), "not linked until");

    let state = || node.run(&["somewhere", "history"]).ok()["history"][0]["state"].clone();
    assert_eq!(state(), "unsettled");
    let (id, body) = (link().id, link().consent.unwrap().body);
    ask(links::Action::Approve { id, owner_signature: owner.secret.sign(body).signature });
    eventually("it is linked", || (state() == "done").then_some(()));
    assert_eq!(node.run_with_input(&["somewhere", "connect-owner"], &url).ok()["state"], "done");
    ask(links::Action::Cancel { id });
    node.run_with_input(&["somewhere", "connect-owner"], &url).fails("cancelled");
    assert!(!Value::from(node.records()).to_string().contains(url.rsplit('.').next().unwrap()));
}

#[test]
fn an_identity_moves_to_a_new_host_with_its_archive_and_a_new_key_shuts_the_old_one_out() {
    let testnet = Testnet::start(&[]);
    let ((old, identity), (peer, theirs)) = (member(&testnet), member(&testnet));
    let export = |form, name| old.run(&["somewhere", form, "export", name]);
    export("snapshot", "early").ok();
    approved(&peer, &["transfer", &identity, "7"]).ok();
    approved(&peer, &["send", &identity, "For the bread"]).ok();
    assert_eq!(export("archive", "archive").ok()["receipts"], 3);
    export("archive", "archive").fails("it exists");
    assert_eq!(fs::metadata(old.path("archive")).unwrap().permissions().mode() & 0o777, 0o600);
    approved(&old, &["transfer", &theirs, "1"]).ok();
    export("snapshot", "late").ok();

    let (home, genesis) = (Home::default(), testnet.network().id.to_string());
    let text = fs::read_to_string(old.path("archive")).unwrap();
    let verify = |text: &str, [genesis, identity]: [&str; 2], after: &str| {
        let (file, after) = (home.write("archive", text), old.path(after));
        let pins =
            ["--genesis", genesis, "--identity", identity, "--after", after.to_str().unwrap()];
        home.run(&[&["somewhere", "archive", "verify", &file], &pins[..]].concat())
    };
    let (pins, lines) = ([&*genesis, &*identity], Vec::from_iter(text.split_inclusive('\n')));
    assert_eq!(verify(&text, pins, "early").ok()["messages"], 1);
    verify(&text, pins, "late").fails("lower than one that was verified");
    verify(&text, [&theirs, &identity], "early").fails("another network");
    verify(&text, [&genesis, &theirs], "early").fails("another identity");
    for (changed, cause) in [
        (lines[..lines.len() - 1].concat(), "has no seal"),
        (text.clone() + lines[1], "follows the seal"),
        ([&lines[..1], &lines[2..]].concat().concat(), "not of these lines"),
        (text.replace("\"amount\":10007", "\"amount\":10008"), "certified root"),
        (text.replace('\n', "\r\n"), "one line feed"),
        ("x".repeat(5 << 20), "more than 4 MiB"),
    ] {
        verify(&changed, pins, "early").fails(cause);
    }

    let code = old.recovery_code();
    old.run(&["backup", "create", "backup"]).ok();
    home.run_with_input(&["restore", old.path("backup").to_str().unwrap()], &code).ok();
    let mut new = home.start();
    let refused = approved(&new, &["rotate"]).fails("has not admitted the new key");
    let key = refused["error"]["next_step"]
        .as_str()
        .unwrap()
        .split([' ', ','])
        .find(|it| it.len() == 64)
        .unwrap()
        .to_owned();
    testnet.admit(&key);
    new.run(&["backup", "create", "between"]).ok();
    approved(&new, &["rotate"]).ok();
    new.crash_and_restart();
    let status = new.run(&["somewhere", "status"]).ok();
    assert_eq!([status.text("identity"), status.text("public_key")], [&identity, &key]);
    approved(&old, &["transfer", &theirs, "1"]).fails("not registered with that key");

    approved(&new, &["send", &theirs, "We have moved"]).ok();
    approved(&peer, &["send", &identity, "Welcome"]).ok();
    assert_eq!(inbox(&peer)[0]["text"], "We have moved");
    assert_says(&inbox(&new).to_string(), "Welcome");
    assert_eq!(balance(&new), 10_006);
    assert_says(
        &column(&new.run(&["somewhere", "history"]).ok()["history"], "kind").to_string(),
        "income",
    );
    new.run(&["somewhere", "archive", "export", "after"]).ok();

    // It has the new key, and has never seen the rotation's receipt.
    let home = Home::default();
    home.run_with_input(&["restore", new.path("between").to_str().unwrap()], &code).ok();
    assert_eq!(balance(&home.start()), 10_006);
    assert_says(
        &old.run(&["somewhere", "status"])["hindrance"].to_string(),
        "not registered with that key",
    );
}
