//! Wherever a mail is mentioned, what is said of it comes from its approval as that stands now.

use std::io::Write;

use ngari_harness::{MailServer, Node, Reply, eventually};
use serde_json::{Value, json};

use crate::{assert_says, column, invoices};

/// Adds a routine and runs it. It gives the approval's id.
fn run_routine(node: &Node, plan: &str) -> String {
    let routine = node.run(&["routines", "add", &format!("every Monday at 8, {plan}")]).ok();
    node.run(&["routines", "run", routine.text("id")]);
    node.pending().pop().unwrap()["id"].as_str().unwrap().into()
}

/// Of the routine whose last run asked for `approval`.
fn last_run(node: &Node, approval: &str) -> Value {
    let listed = node.run(&["routines", "list"]).ok();
    let mut runs = listed.list("routines").iter().map(|routine| routine["last"].clone());
    runs.find(|run| run["steps"].to_string().contains(approval)).unwrap()
}

#[test]
fn a_routines_last_run_says_what_became_of_its_mail_and_keeps_its_results() {
    let server = MailServer::start(&["--conduct", "by-recipient"]);
    let node = Node::mailing_to(&server);
    node.add("invoices.csv", invoices(2)).ok();
    for (recipient, decision, state, words) in [
        ("accept", "approve", "completed", "was sent"),
        ("refuse-message", "approve", "failed", "was not sent"),
        ("drop", "approve", "failed", "It is unknown whether"),
        ("accept", "deny", "refused", "You declined"),
    ] {
        let plan =
            format!(r#"send_email("{recipient}@example.org", invoice_summary("last week"))"#);
        let id = run_routine(&node, &plan);
        assert_says(last_run(&node, &id)["reply"].as_str().unwrap(), "has not been sent");
        node.run(&["approvals", decision, &id]);

        let run = last_run(&node, &id);
        assert_eq!(run["state"], state);
        assert_says(run["reply"].as_str().unwrap(), words);
        assert_says(run["reply"].as_str().unwrap(), "3.00 EUR");
    }
    let text = node.command(&["routines", "list"]).output().unwrap().stdout;
    assert!(!String::from_utf8(text).unwrap().contains("has not been sent"));
}

#[test]
fn a_mail_is_followed_even_if_a_later_step_of_its_turn_failed() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    let id = run_routine(&node, r#"send_email("me", "Hello"); market_quote("UNWATCHED")"#);
    node.approve(&id).ok();
    let run = last_run(&node, &id);
    assert_eq!(column(&run["steps"], "status"), json!(["ok", "failed"]));
    assert_says(run["reply"].as_str().unwrap(), "was sent");
}

#[test]
fn a_chat_reports_a_mail_as_it_stands_when_the_chat_ends() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    let mut chat = node.begin(&["chat"]);
    let mut input = chat.stdin.take().unwrap();
    writeln!(input, r#"send_email("me", "Hello")"#).unwrap();
    let asked = eventually("the mail waits", || node.pending().pop());
    node.approve(asked["id"].as_str().unwrap()).ok();
    drop(input);

    let turn = &Reply::of(chat.wait_with_output().unwrap()).ok()["turns"][0];
    assert_eq!(turn["state"], "completed");
    assert_says(turn["reply"].as_str().unwrap(), "was sent");
}

#[test]
fn a_mail_that_only_went_to_the_maildir_is_marked_so_wherever_it_is_named() {
    let (node, server) = (Node::start(), MailServer::start(&[]));
    let owner = node.owner();
    for stays_local in [true, false] {
        let id = run_routine(&node, r#"send_email("me", "Hello")"#);
        owner.approve(&owner.call("approval", json!({ "id": id })));
        assert_eq!(node.run(&["approvals", "show", &id])["stays_local"], stays_local);
        assert_eq!(last_run(&node, &id)["steps"][0]["stays_local"] == true, stays_local);
        let shown = node.command(&["approvals", "show", &id]).output().unwrap().stdout;
        assert_eq!(String::from_utf8(shown).unwrap().contains("not sent"), stays_local);
        let activity = owner.call("activity", json!({ "filter": {}, "count": 4 })).to_string();
        assert_eq!(activity.contains("was not sent"), stays_local);

        let change = json!({ "settings": [["mail.smtp", server.url()]] });
        owner.approve(&owner.call("request", change));
    }
}
