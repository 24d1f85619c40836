//! Signed handoffs: who may hand the node a task, and that each runs once.

use std::process::Command;

use jiff::Timestamp;
use ngari_formats::{Form, Json};
use ngari_harness::{Dovecot, Home, MailServer, Node, Reply, in_repository, installed};
use serde_json::{Value, json};

use crate::{assert_says, column};

pub(crate) const MAIL_ME: &str = r#"send_email("me", "Hello")"#;

/// As a mail's text.
pub(crate) fn signed(node: &Node, text: &str, options: &[&str]) -> String {
    let sealed = node.run(&[&["handoff", "sign"], options, &[text]].concat()).ok();
    format!("Subject: {}\n\n{}", sealed.text("subject"), sealed.text("body"))
}

pub(crate) fn submit(node: &Node, mail: &str) -> Reply {
    node.run(&["handoff", "submit", &node.write("handoff.eml", mail)])
}

#[track_caller]
pub(crate) fn assert_refused(node: &Node, mail: &str, reason: &str) {
    let turn = submit(node, mail).fails(reason);
    assert_eq!([turn.text("state"), turn.text("reason")], ["refused", reason]);
}

fn cpython(command: &str, argument: &str) -> Vec<Value> {
    let mut python = Command::new(installed("python/bin/python"));
    let output =
        python.arg(in_repository("tests/handoffs.py")).args([command, argument]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_peers_handoff_runs_tainted_under_its_name_and_a_strangers_does_not() {
    let (node, sender) = (Node::start(), Node::start());
    let status = node.run(&["status"]);
    let to = ["--to", status.text("node_id")];
    let mail = signed(&sender, MAIL_ME, &to);
    assert_refused(&node, &mail, "bad_signature");

    node.add_peer("Mill Ltd", &sender.public_key(), None, &[]).ok();
    // None of these spends the nonce.
    assert_refused(&node, &mail.replace("Hello", "Hullo"), "bad_signature");
    assert_refused(&node, &mail.replace("Subject: ", "Subject: Re: "), "malformed");
    assert_refused(&node, &signed(&sender, MAIL_ME, &[]), "node_mismatch");
    assert!(node.pending().is_empty());

    let turn = submit(&node, &mail).ok();
    assert_eq!(
        json!([turn["state"], turn["tainted"], turn["sender"]]),
        json!(["pending_approval", true, "Mill Ltd"])
    );
    assert_eq!(node.pending()[0]["requested_by"], "handoff:Mill Ltd");
    let records = Vec::from_iter(node.records().into_iter().filter(|it| it["turn"] == turn["id"]));
    assert!(records.len() > 3 && records.iter().all(|it| it["identity"] == "handoff:Mill Ltd"));
    let code = submit(&node, &signed(&sender, r#"run_code("print(1)")"#, &to));
    assert_eq!(code.fails("no code runs")["reason"], "ok");

    node.run(&["peers", "remove", "Mill Ltd"]).ok();
    assert_refused(&node, &signed(&sender, MAIL_ME, &to), "bad_signature");
    let verdicts = node.records().into_iter().filter(|it| it["event"] == "handoff_received");
    assert_eq!(verdicts.count(), 7);
}

#[test]
fn of_fifty_submissions_at_once_one_runs_and_after_a_crash_it_is_still_a_replay() {
    let mut node = Node::start();
    let mail = signed(&node, MAIL_ME, &[]);
    let file = node.write("once.eml", &mail);
    let all = Vec::from_iter((0..50).map(|_| node.begin(&["handoff", "submit", &file])));
    let ended = all.into_iter().map(|it| Reply::of(it.wait_with_output().unwrap()));
    let mut reasons = Vec::from_iter(ended.map(|turn| turn.text("reason").to_owned()));
    reasons.sort();
    assert_eq!(reasons, [&["ok"][..], &["replay"; 49]].concat());
    node.crash_and_restart();
    assert_refused(&node, &mail, "replay");
    assert_eq!(node.pending().len(), 1);
}

#[test]
fn a_handoff_is_mailed_only_once_approved_and_is_taken_from_the_mailbox() {
    let (smtp, imap) = (MailServer::start(&[]), Dovecot::start("plain", "sesame", true));
    let node = Home::default().with("SSL_CERT_FILE", imap.certificate()).start();
    node.set("mail.imap", &imap.url("imaps"));
    node.set("mail.imap_password", "sesame");
    let sender = Node::mailing_to(&smtp);
    node.add_peer("mill", &sender.public_key(), None, &[]).ok();
    sender.add_peer("bakery", &node.public_key(), None, &["--mail", "box@example.org"]).ok();

    // Its tool reads the mailbox in turn.
    let task = r#"send_email("me", "Grüße  aus" + rag_search("flour"))"#;
    let asked = sender.run(&["handoff", "send", task, "--to", "bakery"]).ok();
    assert!(smtp.mails().is_empty());
    sender.approve(asked.text("approval_id")).ok();
    let mail = smtp.only_mail();
    assert_eq!(mail.recipients, ["box@example.org"]);

    for copy in ["Received: first\n", "Received: second\n"] {
        imap.deliver(Timestamp::now(), format!("{copy}{}", mail.raw));
    }
    node.run(&["accounts"]).ok();
    let listed = node.run(&["handoff", "list"]).ok();
    assert_eq!(column(&listed["handoffs"], "reason"), json!(["replay", "ok"]));
    assert_eq!(listed["handoffs"][1]["prompt"], task);
    let [approval] = &node.pending()[..] else { panic!("not one approval") };
    assert_says(approval["body"].as_str().unwrap(), "Grüße  aus");
}

#[test]
fn what_cpython_signs_verifies_whatever_mail_has_done_to_it() {
    let home = Home::default();
    let mails = cpython("write_mails", home.path("").to_str().unwrap());
    let verify = |file: &str, options: &[&str]| {
        home.run(&[&["handoff", "verify", file, "--key", "key.pem"], options].concat())
    };
    let is_lost = |mail: &&Value| verify(mail[0].as_str().unwrap(), &[])["prompt"] != mail[2];
    let lost =
        Vec::from_iter(mails.iter().filter(is_lost).map(|mail| format!("{} {}", mail[0], mail[1])));
    assert!(mails.len() > 150 && lost.is_empty(), "{lost:#?}");

    verify("0.eml", &["--node", "ngari-0123456789ab", "--at", "4000000000"]).ok();
    verify("0.eml", &["--at", "4000000000.5"]).fails("(expired)");
    verify("0.eml", &["--node", "ngari-ba9876543210"]).fails("(node_mismatch)");
    for (content, cause) in
        [(vec![], "empty"), (b"a\0b".into(), "not a mail"), (vec![b'a'; 2 << 20], "1 MiB")]
    {
        assert_eq!(
            verify(&home.write("odd.eml", content), &[]).fails(cause)["reason"],
            "malformed"
        );
    }
}

fn any_text(random: &mut fastrand::Rng, lowest: char) -> String {
    let ranges = [lowest..'\u{7f}', '\u{a0}'..'\u{2029}', '\u{e000}'..'\u{1ffff}'];
    (0..random.usize(..9)).map(|at| random.char(ranges[at % 3].clone())).collect()
}

#[test]
fn what_the_node_signs_verifies_in_cpython() {
    let (node, mut random) = (Node::start(), fastrand::Rng::with_seed(7));
    let prompts = Vec::from_iter((0..60).map(|_| format!("a{}z", any_text(&mut random, ' '))));
    let bodies = Vec::from_iter(prompts.iter().map(|prompt| signed(&node, prompt, &[])));
    assert_eq!(cpython("verify_bodies", &node.write("bodies", json!(bodies).to_string())), prompts);
}

#[test]
fn canonical_json_is_cpythons_in_both_directions() {
    for pair in cpython("make_values", "20000") {
        assert_eq!(Json::parse(pair[0].as_str().unwrap()).unwrap().write(Form::Python), pair[1]);
    }
    let mut random = fastrand::Rng::with_seed(7);
    let ours = (0..20_000).map(|_| {
        let bits = Some(f64::from_bits(random.u64(..))).filter(|it| it.is_finite());
        let tie = random.u64(..1 << 53) as f64 / f64::from(1 << random.u8(..6));
        let numbers = [bits.unwrap_or(-0.0), tie, 1e9 + 1e9 * random.f64()].map(Json::Float);
        Json::Object(numbers.map(|it| (any_text(&mut random, '\0'), it)).into()).write(Form::Python)
    });
    let (ours, home) = (Vec::from_iter(ours), Home::default());
    let theirs = cpython("rewrite", &home.write("values", json!(ours).to_string()));
    assert_eq!(theirs.len(), ours.len());
    ours.iter().zip(theirs).for_each(|(ours, theirs)| assert_eq!(theirs, *ours));
}
