//! What leaves the box convinces an outsider, whichever of the two verifiers they use.

use std::fs;
use std::process::Command;

use ngari_harness::{Home, MailServer, Node, OWNER, Reply, eventually, in_repository, installed};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::{MAIN_JOB, MAIN_PLAN, assert_says, invoices};

/// Checks a file in `home` under its `key.pem`, where there is no node. The verifier in Python must agree.
#[track_caller]
pub(crate) fn verified(home: &Home, file: &str, checkpoint: Option<&str>) -> Reply {
    let path = |name: &str| home.path(name).display().to_string();
    let mut words = vec![path(file), "--key".into(), path("key.pem")];
    words.extend(checkpoint.map(|name| format!("--checkpoint={}", path(name))));
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let ours = Home::default().run(&[&["audit", "verify"], &words[..]].concat());

    let mut python = Command::new(installed("python/bin/python"));
    python.arg("-B").arg(in_repository("tests/verifier/verify.py")).args(words);
    let theirs = Reply::of(python.output().unwrap());
    assert_eq!(ours.code, theirs.code, "{:#}\n{:#}", ours.json, theirs.json);
    if ours.code == 0 {
        for field in ["node_id", "records", "rotations"] {
            assert_eq!(ours[field], theirs[field]);
        }
        assert!(ours.list("epochs").iter().map(|it| &it["seq"]).eq(theirs.list("epochs")));
    }
    ours
}

fn with_its_key_handed_over(node: Node) -> Node {
    node.write("key.pem", node.run(&["status"]).ok().text("public_key"));
    node
}

/// Returns the ids of the turn and of its approval.
fn main_job(node: &Node) -> [String; 2] {
    node.add("invoices.csv", invoices(2)).ok();
    node.script(MAIN_PLAN);
    let turn = node.run(&["ask", MAIN_JOB]).ok();
    let approval = turn["steps"][1]["approval_id"].as_str().unwrap();
    node.approve(approval).ok();
    [turn.text("id").into(), approval.into()]
}

#[test]
fn an_export_verifies_with_only_a_public_key_and_a_damaged_one_names_its_line() {
    let node = with_its_key_handed_over(Node::start());
    node.run(&["audit", "checkpoint", "--out", "early"]).ok();
    main_job(&node);
    node.run(&["audit", "export", "export"]).ok();
    assert_eq!(verified(&node, "export", Some("early")).ok()["records"], node.records().len());

    let whole = fs::read_to_string(node.path("export")).unwrap();
    let lines: Vec<&str> = whole.split_inclusive('\n').collect();
    let granted = lines.iter().position(|line| line.contains("approval_granted")).unwrap();
    let cases = [
        (whole.replace("approval_granted", "approval_denied"), granted, "it was changed"),
        ([&lines[..4], &lines[5..]].concat().concat(), 4, "it is missing or out of order"),
        (lines[..6].concat(), 6, "the file is cut short"),
        (String::new(), 0, "the file is empty"),
        (lines[0].to_owned() + &"x".repeat(5 << 20), 1, "its line is longer than 4 MiB"),
    ];
    for (content, seq, cause) in cases {
        node.write("damaged", content);
        verified(&node, "damaged", None)
            .fails(&format!("record {seq} (line {}): {cause}", seq + 1));
    }
    node.write("key.pem", Node::start().run(&["status"]).text("public_key"));
    verified(&node, "export", None).fails("not one of this log's keys");
}

#[test]
fn a_mails_recipient_holds_a_checkpoint_that_exposes_a_cut_or_rewritten_log() {
    const LOG: &str = "state/supervisor/audit.redb";
    let server = MailServer::start(&[]);
    let mut node = with_its_key_handed_over(Node::mailing_to(&server));
    node.stop(Signal::SIGTERM);
    let before_the_mail = fs::read(node.path(LOG)).unwrap();
    node.start_again();
    let id = node.propose("Evidence");
    node.approve(&id).ok();
    node.write("mail.eml", server.only_mail().raw);
    node.run(&["audit", "export", "export"]).ok();
    let held = verified(&node, "export", Some("mail.eml")).ok()["held"].as_u64().unwrap();
    let last = &node.records()[held as usize - 1];
    assert_eq!((&last["event"], &last["approval"]), (&json!("send_started"), &json!(id)));

    node.stop(Signal::SIGTERM);
    node.write(LOG, before_the_mail);
    // Whoever controls the node also removes the mark by which the node would notice.
    fs::remove_file(node.path("state/marks/log")).unwrap();
    node.start_again();
    for cause in ["it is missing", "was changed"] {
        node.run(&["audit", "export", "export"]).ok();
        verified(&node, "export", None).ok();
        verified(&node, "export", Some("mail.eml")).fails(cause);
        node.run(&["audit", "verify", "--checkpoint", "mail.eml"]).fails(cause);
        (0..5).for_each(|_| drop(node.summary("today")));
    }
}

#[test]
fn a_receipt_proves_one_action_and_what_the_owner_chooses_to_disclose() {
    let node = with_its_key_handed_over(Node::start());
    let other = node.propose("Another matter");
    node.run(&["audit", "checkpoint", "--out", "early"]).ok();
    let [turn, approval] = main_job(&node);
    node.run(&["key", "rotate"]).ok();
    let receipt = |id: &str, options: &[&str]| {
        node.run(&[&["audit", "receipt", id, "--out", "receipt"], options].concat())
    };

    receipt(&approval, &["--disclose", OWNER, "--checkpoint", "early"]).ok();
    let verdict = verified(&node, "receipt", Some("early")).ok();
    let events = verdict.list("receipt").iter().map(|record| record["event"].as_str().unwrap());
    assert!(events.eq(node.events_of(&approval)));
    assert_eq!(verdict["disclosures"][0]["field"], "arguments.to");
    let whole = fs::read_to_string(node.path("receipt")).unwrap();
    assert!(!whole.contains(&other) && !whole.contains("node_started"));
    for (from, to) in [(OWNER, "thief@example.com"), ("approval_granted", "approval_denied")] {
        node.write("forged", whole.replace(from, to));
        verified(&node, "forged", None).fails("fails at record");
    }

    receipt(&turn, &["--disclose", MAIN_JOB]).ok();
    assert_eq!(verified(&node, "receipt", None).ok()["records"], 12);
    receipt(&approval, &["--disclose", "thief@example.com"]).fails("stands for those bytes");
    receipt("nonesuch", &[]).fails("no approval, turn or record has that id");
}

#[test]
fn a_deleted_document_leaves_the_log_valid_and_a_kept_copy_can_still_be_matched() {
    let node = with_its_key_handed_over(Node::start());
    main_job(&node);
    fs::remove_file(node.path("state/vault/invoices.csv")).unwrap();
    assert_eq!(node.summary("last week")["count"], 0);
    node.run(&["audit", "export", "export"]).ok();
    verified(&node, "export", None).ok();

    let offered = node.records().into_iter().find(|record| record["event"] == "document_offered");
    let seq = offered.unwrap()["seq"].to_string();
    let copy = ["--disclose-file", "files/invoices.csv"];
    node.run(&[&["audit", "receipt", &seq, "--out", "receipt"][..], &copy].concat()).ok();
    let shown = verified(&node, "receipt", None).ok()["disclosures"][0].clone();
    assert_eq!(shown["sha256"], json!(ngari_audit::Hash::of(invoices(2))));
    let export = fs::read_to_string(node.path("export")).unwrap();
    assert!(!export.contains(shown["sha256"].as_str().unwrap()));
}

#[test]
fn checkpoints_are_mailed_and_copied_on_a_schedule_and_a_failure_shows() {
    let server = MailServer::start(&[]);
    let node = with_its_key_handed_over(Node::mailing_to(&server));
    let warnings = || node.run(&["status"])["warnings"].to_string();
    node.set("audit.checkpoint_every", "1s");
    std::os::unix::fs::symlink(node.path("state/vault"), node.path("link")).unwrap();
    node.set("audit.checkpoint_folder", node.path("link").to_str().unwrap());
    eventually("it is refused", || warnings().contains("into the state folder").then_some(()));
    node.set("audit.checkpoint_folder", node.path("stick").to_str().unwrap());
    eventually("the failure shows", || warnings().contains("cannot copy").then_some(()));
    fs::create_dir(node.path("stick")).unwrap();
    node.set("audit.checkpoint_mail", "accountant@example.com");

    let copies = || {
        let names = fs::read_dir(node.path("stick")).unwrap().map(|it| it.unwrap().file_name());
        let names = names.map(|name| format!("stick/{}", name.display()));
        names.filter(|name| name.ends_with(".checkpoint")).collect::<Vec<_>>()
    };
    eventually("two of each", || (copies().len() >= 2 && server.mails().len() >= 2).then_some(()));
    let (mail, copy) = (server.mails().remove(1), copies().remove(1));
    assert_eq!(mail.recipients, ["accountant@example.com"]);
    assert_says(&mail.text, "ngari audit verify");
    node.write("mail.eml", mail.raw);
    node.run(&["audit", "export", "export"]).ok();
    verified(&node, "export", Some("mail.eml")).ok();
    verified(&node, "export", Some(&copy)).ok();
    assert!(!warnings().contains("checkpoint") && node.pending().is_empty());
}

#[test]
fn a_restart_does_not_send_a_scheduled_checkpoint_again() {
    let server = MailServer::start(&[]);
    let mut node = Node::mailing_to(&server);
    node.set("audit.checkpoint_mail", "accountant@example.com");
    eventually("it is mailed", || server.mails().pop());
    node.crash_and_restart();
    node.approve(&node.propose("Later")).ok();
    let released = |record: &Value| record["event"] == "checkpoint_mail_released";
    assert_eq!(node.records().into_iter().filter(released).count(), 1);
    assert_eq!(server.mails().len(), 2);
}
