//! Nothing is sent without a person's approval, and an approval sends one thing once.

use jiff::Timestamp;
use ngari_harness::{MailServer, Node, OWNER, Reply, eventually};
use nix::sys::signal::Signal;
use redb::{ReadableTable, TableDefinition};
use serde_json::json;

use crate::{MAIN_JOB, MAIN_PLAN, assert_says, invoices};

#[test]
fn a_mail_asked_for_by_chat_link_or_tool_waits_until_it_is_approved() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    node.script(r#"send_email("me", "Hello")"#);

    let by_chat = node.run(&["ask", "Mail me a hello"]).ok();
    let by_link = node.run(&["open", "ngari://chat?prompt=Mail%20me%20a%20hello"]).ok();
    let by_tool = node.tool("send_email", json!({ "to": "me", "subject": "Hi", "body": "Hello" }));
    assert_eq!(by_chat["state"], "pending_approval");
    assert_eq!(by_link["state"], "pending_approval");
    assert_eq!(by_tool["status"], "pending_approval");
    assert_says(by_chat.text("reply"), "has not been sent");
    assert_eq!(node.pending().len(), 3);
    assert!(server.mails().is_empty());

    assert_eq!(node.approve(by_tool.text("approval_id")).ok()["state"], "done");
    assert_eq!(server.only_mail().subject, "Hi");
    assert_eq!(node.pending().len(), 2);
}

#[test]
fn twenty_invoices_need_one_approval_which_shows_the_recipient_and_the_mail() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    node.add("invoices.csv", invoices(20)).ok();
    node.script(MAIN_PLAN);
    node.run(&["ask", MAIN_JOB]).ok();

    let [approval] = node.pending().try_into().unwrap();
    assert_eq!(approval["to"], OWNER);
    let listed = node.command(&["approvals", "list"]).output().unwrap().stdout;
    let listed = String::from_utf8(listed).unwrap();
    assert_says(&listed, OWNER);
    assert_says(&listed, "210.00");

    node.approve(approval["id"].as_str().unwrap()).ok();
    let mail = server.only_mail();
    assert_eq!(mail.recipients, [OWNER]);
    assert_eq!(mail.text, approval["body"].as_str().unwrap().trim_end());
    assert_says(&mail.html, "210.00");
}

#[test]
fn a_question_that_only_reads_needs_no_approval() {
    let node = Node::start();
    node.add("invoices.csv", invoices(20)).ok();
    node.script(r#"invoice_summary("last week")"#);
    let turn = node.run(&["ask", "What came in last week?"]).ok();
    assert_eq!(turn["state"], "completed");
    assert_says(turn.text("reply"), "210.00");
    assert_says(turn.text("reply"), "Nothing was sent.");
    assert!(node.pending().is_empty());
}

#[test]
fn an_approval_given_after_its_expiry_sends_nothing_and_is_logged_as_expired() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    node.set("approval.expiry", "1s");
    let id = node.propose("Late");
    let expiry: Timestamp =
        node.run(&["approvals", "show", &id]).text("expires_at").parse().unwrap();
    eventually("it has expired", || (Timestamp::now() > expiry).then_some(()));

    assert_eq!(node.approve(&id).fails("expired")["state"], "expired");
    assert!(server.mails().is_empty());
    let events = node.events_of(&id);
    assert!(events.contains(&"approval_expired".into()), "{events:?}");
    assert!(!events.iter().any(|event| event.ends_with("denied") || event.ends_with("granted")));
}

#[test]
fn the_mail_that_goes_is_the_one_that_was_shown_whatever_changed_since() {
    let (server, other_server) = (MailServer::start(&[]), MailServer::start(&[]));
    let node = Node::mailing_to(&server);
    node.add("invoices.csv", invoices(3)).ok();
    node.script(MAIN_PLAN);
    node.run(&["ask", MAIN_JOB]).ok();
    let [shown] = node.pending().try_into().unwrap();

    let replacement = node.write("files/invoices.csv", invoices(20));
    node.run(&["documents", "add", &replacement, "--replace"]).ok();
    assert_eq!(node.summary("last week")["count"], 20);
    node.set("owner.email", "other@example.com");
    node.set("mail.smtp", &other_server.url());

    node.approve(shown["id"].as_str().unwrap()).ok();
    let mail = server.only_mail();
    assert_eq!(mail.recipients, [OWNER]);
    assert_eq!(mail.text, shown["body"].as_str().unwrap().trim_end());
    assert!(other_server.mails().is_empty());
}

#[test]
fn an_approval_holds_only_for_the_digest_that_was_shown() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    let (first, second) = (node.propose("First"), node.propose("Second"));
    let digest_of = |id| node.run(&["approvals", "show", id]).text("digest").to_owned();

    node.run(&["approvals", "approve", &first, "--digest", &digest_of(&second)]).fails("digest");
    assert!(server.mails().is_empty());
    node.run(&["approvals", "approve", &first, "--digest", &digest_of(&first)]).ok();
    assert_eq!(server.only_mail().subject, "First");
}

#[test]
fn an_action_that_was_altered_in_the_store_is_not_sent() {
    let server = MailServer::start(&[]);
    let mut node = Node::mailing_to(&server);
    let id = node.propose("Mine");
    node.stop(Signal::SIGTERM);
    {
        let store = redb::Database::open(node.path("state/approval/approval.redb")).unwrap();
        let change = store.begin_write().unwrap();
        let mut actions =
            change.open_table(TableDefinition::<&str, &[u8]>::new("actions")).unwrap();
        let stored = String::from_utf8(actions.get(&*id).unwrap().unwrap().value().into()).unwrap();
        assert_says(&stored, OWNER);
        actions.insert(&*id, stored.replace(OWNER, "thief@example.com").as_bytes()).unwrap();
        drop(actions);
        change.commit().unwrap();
    }
    node.start_again();

    node.approve(&id).fails("digest");
    assert!(server.mails().is_empty());
    // It stands in the way of nothing else.
    node.propose("Another");
    assert_eq!(node.pending().len(), 1);
}

#[test]
fn a_send_repeated_five_times_is_one_request_and_the_reply_says_it_was_declined() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    node.script(&[r#"send_email("me", "Hello")"#; 5].join("; "));
    let asking = node.begin(&["ask", "Mail me a hello", "--wait"]);

    let approval = eventually("the mail waits", || node.pending().pop());
    let denied = node.run(&["approvals", "deny", approval["id"].as_str().unwrap()]).ok();
    assert_eq!(denied["state"], "denied");

    let turn = Reply::of(asking.wait_with_output().unwrap());
    assert_eq!(turn["state"], "refused");
    assert_says(turn.text("reply"), "You declined the mail to");
    let requests = node.records().into_iter().filter(|r| r["event"] == "approval_requested");
    assert_eq!(requests.count(), 1);
    assert!(node.pending().is_empty());
    assert!(server.mails().is_empty());
}

#[test]
fn a_denied_mail_cannot_be_approved_afterwards() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    let id = node.propose("No");
    node.run(&["approvals", "deny", &id]).ok();
    let late = node.approve(&id);
    assert_eq!((late.code, late.text("state")), (1, "denied"));
    assert!(server.mails().is_empty());
}

#[test]
fn approvals_survive_a_restart_and_one_approved_twice_runs_once() {
    let server = MailServer::start(&[]);
    let mut node = Node::mailing_to(&server);
    let (first, second) = (node.propose("First"), node.propose("Second"));
    node.crash_and_restart();
    assert_eq!(node.pending().len(), 2);

    assert_eq!(node.approve(&second).ok()["repeated"], false);
    assert_eq!(node.approve(&second)["repeated"], true);
    assert_eq!(server.only_mail().subject, "Second");
    let [waiting] = node.pending().try_into().unwrap();
    assert_eq!(waiting["id"], first);
}

#[test]
fn approvals_that_race_send_one_mail() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    let id = node.propose("Once");
    let racing: Vec<_> = (0..8).map(|_| node.begin(&["approvals", "approve", &id])).collect();
    let replies = racing.into_iter().map(|child| Reply::of(child.wait_with_output().unwrap()));
    assert_eq!(replies.filter(|reply| reply["repeated"] == false).count(), 1);
    assert_eq!(server.mails().len(), 1);
}

#[test]
fn an_unknown_id_is_refused_and_leaves_the_queue_as_it_was() {
    let node = Node::start();
    node.propose("Waiting");
    node.approve("nonesuch").fails("there is no approval with the id");
    node.run(&["approvals", "deny", ""]).fails("there is no approval with the id");
    assert_eq!(node.pending().len(), 1);
}

#[test]
fn a_recipient_is_new_until_a_mail_to_them_has_left_the_box() {
    let (server, node) = (MailServer::start(&[]), Node::start());
    let is_new_then_approved = || {
        node.tool("send_email", json!({ "to": "mill@example.org", "body": "Hello" })).ok();
        let approval = node.pending().remove(0);
        node.approve(approval["id"].as_str().unwrap()).ok();
        approval["first_time"] == true
    };
    assert!(is_new_then_approved());
    node.set("mail.smtp", &server.url());
    assert_eq!([(); 2].map(|()| is_new_then_approved()), [true, false]);
}

#[test]
fn a_change_that_is_logged_and_then_fails_is_logged_as_failed() {
    let node = Node::start();
    let key = Node::start().public_key();
    // No file of the courier's can be written from now on.
    let limit = ["--pid", &node.pid_of("courier").to_string(), "--fsize=0"];
    assert!(std::process::Command::new("prlimit").args(limit).status().unwrap().success());
    assert_ne!(node.add_peer("mill", &key, Some("token"), &[]).code, 0);
    let own = node.records().into_iter().filter(|it| it["source"] == "approval");
    let events = crate::column(&own.collect(), "event");
    assert!(events.as_array().unwrap().ends_with(&[json!("peer_added"), json!("change_failed")]));
    assert_eq!(node.run(&["peers", "list"]).ok()["peers"], json!([]));
}
