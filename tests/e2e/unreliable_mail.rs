//! Mail is never lost and never holds up a question, whatever the server does.

use std::collections::BTreeSet;
use std::time::Duration;

use ngari_harness::Misbehaviour::{BreakOff, Delay, FallSilent, HangUp, Refuse, Shorten, Withhold};
use ngari_harness::{ImapStep, Node, UnreliableImap, eventually, last_monday};
use ngari_store::{Store, Table};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::{assert_says, column};

fn invoice(number: u32) -> String {
    format!(
        "From: mill@example.org\r\nSubject: Flour {number}\r\nMessage-ID: <{number}@example.org>\r\n\
         Content-Type: text/csv; name=a.csv\r\nContent-Disposition: attachment\r\n\r\n\
         Date,Number,Supplier,Total\r\n{},M-{number},Mill,1.00 EUR\r\n",
        last_monday()
    )
}

fn with_mails(count: u32) -> (UnreliableImap, Node) {
    let imap = UnreliableImap::start();
    (1..=count).for_each(|number| _ = imap.deliver(invoice(number)));
    let node = Node::start();
    imap.connect(&node);
    (imap, node)
}

/// The answer as it stands, without waiting for the node to finish reading.
fn at_once(node: &Node) -> Value {
    node.tool("invoice_summary", json!({ "period": "last week" })).json
}

/// The names of the files in the vault's folder for mail.
fn stored(node: &Node) -> Vec<String> {
    let entries = walkdir::WalkDir::new(node.path("state/vault/mail")).into_iter().flatten();
    let files = entries.filter(|it| it.file_type().is_file());
    files.map(|it| it.file_name().to_string_lossy().into()).collect()
}

#[test]
fn a_mail_that_cannot_be_fetched_is_named_and_tried_at_each_check_and_the_others_arrive() {
    for misbehaviour in [Refuse, Withhold, HangUp, BreakOff] {
        let (imap, node) = with_mails(10);
        imap.behave(move |step| (step == ImapStep::Content(4)).then_some(misbehaviour));
        let summary = node.summary("last week");
        assert_eq!(summary["count"], 9, "{misbehaviour:?}");
        assert_says(summary["warning"].as_str().unwrap(), "Mail number 4, which came at");
        assert_says(&node.run(&["status"])["warnings"].to_string(), "Mail number 4");

        let tries = imap.count(ImapStep::Content(4));
        let check = node.run(&["accounts"]).json["accounts"][0].clone();
        assert_says(check["detail"].as_str().unwrap(), "Mail number 4");
        assert!(imap.count(ImapStep::Content(4)) > tries);

        imap.behave_well();
        let summary = node.summary("last week");
        assert_eq!(json!([summary["count"], summary["warning"]]), json!([10, null]));
        assert_eq!(imap.count(ImapStep::Content(5)), 1);
    }
}

#[test]
fn a_mail_is_given_up_only_once_the_server_no_longer_lists_it() {
    let (imap, mut node) = with_mails(2);
    imap.behave(|step| (step == ImapStep::Summary(1)).then_some(Withhold));
    assert_eq!(node.summary("last week")["count"], 1);
    node.crash_and_restart();
    assert_says(&node.summary("last week")["warning"].to_string(), "Mail number 1 could not");
    imap.delete(1);
    assert_eq!(node.summary("last week")["warning"], Value::Null);
}

#[test]
fn a_folder_of_which_the_server_says_nothing_is_never_taken_for_an_empty_one() {
    let (imap, node) = with_mails(1);
    assert_eq!(node.summary("last week")["warning"], Value::Null);
    imap.behave(|step| matches!(step, ImapStep::Examine | ImapStep::Search).then_some(Withhold));
    imap.deliver(invoice(2));
    assert_says(&node.summary("last week")["warning"].to_string(), "could not be checked");
}

#[test]
fn a_listing_that_fails_is_never_taken_for_no_new_mail() {
    let (imap, node) = with_mails(1);
    assert_eq!(node.summary("last week")["warning"], Value::Null);
    for (failing, misbehaviour) in [
        (ImapStep::Search, Refuse),
        (ImapStep::Search, Withhold),
        (ImapStep::Search, HangUp),
        (ImapStep::Search, BreakOff),
        (ImapStep::Examine, HangUp),
    ] {
        imap.behave(move |step| (step == failing).then_some(misbehaviour));
        let warning = node.summary("last week")["warning"].to_string();
        assert_says(&warning, "could not be checked");
        assert_says(&warning, "Mail was last checked at");
        node.tool("rag_search", json!({ "query": "zebras" })).fails("could not be checked");
    }
}

#[test]
fn a_silent_server_holds_up_no_answer_and_the_answer_says_how_fresh_its_mail_is() {
    let (imap, node) = with_mails(1);
    let checked_at = node.summary("last week")["mail_checked_at"].clone();
    assert_says(at_once(&node)["text"].as_str().unwrap(), "Mail was last checked at");
    imap.behave(|_| Some(FallSilent));
    let greetings = imap.count(ImapStep::Greeting);
    for _ in 0..2 {
        let answer = &at_once(&node)["result"];
        assert_eq!(json!([answer["count"], answer["still_reading"]]), json!([1, true]));
        assert_says(answer["warning"].as_str().unwrap(), "could not be checked in time");
        assert!(answer["mail_checked_at"].is_string() && checked_at.is_string());
    }
    // Both were answered while one check was still waiting for its greeting.
    assert!(imap.count(ImapStep::Greeting) <= greetings + 1);

    let working = UnreliableImap::start();
    working.connect(&node);
    assert_eq!(node.summary("last week")["warning"], Value::Null);
}

#[test]
fn mail_comes_without_a_question_and_each_one_is_kept_when_the_power_fails() {
    let (imap, mut node) = with_mails(6);
    imap.behave(|step| (step == ImapStep::Content(3)).then_some(FallSilent));
    eventually("the node is fetching the fourth", || {
        (imap.count(ImapStep::Content(3)) > 0).then_some(())
    });
    assert_eq!(stored(&node).len(), 3);
    assert_says(&at_once(&node)["result"]["warning"].to_string(), "3 mails have not been read yet");

    node.stop(nix::sys::signal::Signal::SIGKILL);
    imap.behave_well();
    node.start_again();
    eventually("all have come", || (stored(&node).len() == 6).then_some(()));
    assert_eq!([4, 5, 6].map(|uid| imap.count(ImapStep::Content(uid))), [1; 3]);
}

#[test]
fn mail_that_the_owner_removed_stays_removed_when_the_server_renumbers_or_moves_it() {
    let (imap, node) = with_mails(3);
    let removed = node.summary("last week")["invoices"][0].clone();
    node.run(&["documents", "remove", removed["source"].as_str().unwrap()]).ok();
    for (header, count) in [("", 3), ("X-Moved-By: another server\r\n", 4)] {
        imap.rebuild(header);
        imap.deliver(invoice(count + 10));
        let summary = node.summary("last week");
        assert_eq!(json!([summary["count"], summary["duplicates"]]), json!([count, 0]));
        assert!(
            !column(&summary["invoices"], "number")
                .as_array()
                .unwrap()
                .contains(&removed["number"])
        );
        assert_eq!(stored(&node).len(), count as usize);
    }
}

#[test]
fn a_search_that_finds_nothing_names_unreadable_attachments_and_the_mail_that_is_too_old() {
    let (imap, node) = with_mails(0);
    node.set("mail.since", "2020-02-03");
    imap.deliver(
        "From: a@example.org\r\nSubject: Lease\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n\
         --b\r\n\r\nIt is attached.\r\n--b\r\nContent-Type: application/pdf; name=lease.pdf\r\n\r\n\
         %PDF-1.4 cut short\r\n--b--\r\n",
    );
    assert_eq!(
        node.result("rag_search", json!({ "query": "attached" }))["not_searched"],
        json!([])
    );
    let answer = node.tool("rag_search", json!({ "query": "zebras" })).ok();
    for words in ["Mail from before 2020-02-03 has not been read", "attachment lease.pdf: it is"] {
        assert_says(answer.text("text"), words);
        assert_says(&answer["result"]["not_searched"].to_string(), words);
    }
    node.write("state/vault/shared/a.md", "Ovens");
    let narrow = node.result("rag_search", json!({ "query": "zebras", "folder": "shared" }));
    assert_eq!(json!([narrow["not_searched"], narrow["mail_checked_at"]]), json!([[], null]));
}

/// `NGARI_SEED` picks another run.
#[test]
fn under_random_faults_and_restarts_each_mail_arrives_once_and_no_answer_claims_too_much() {
    let first: u64 = std::env::var("NGARI_SEED").map_or(1, |it| it.parse().unwrap());
    for seed in first..first + 2 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (imap, mut node) = with_mails(0);
        let mut dice = random.fork();
        imap.behave(move |_| match dice.u8(..60) {
            0..=2 => Some(Refuse),
            3..=5 => Some(Withhold),
            6..=7 => Some(HangUp),
            8..=9 => Some(BreakOff),
            10 => Some(Delay(Duration::from_millis(dice.u64(..2500)))),
            _ => None,
        });
        let mut delivered = 0;
        let mut incomplete_answers = 0;
        for _ in 0..25 {
            for _ in 0..random.u8(..5) {
                delivered += 1;
                imap.deliver(invoice(delivered));
            }
            let pending = node.begin(&["tool", "invoice_summary", r#"{"period": "last week"}"#]);
            // So that the restart falls at some point within the check.
            std::thread::sleep(Duration::from_millis(random.u64(..150)));
            match random.u8(..8) {
                0 => node.crash_and_restart(),
                1 => node.kill("agent"),
                2 => node.kill("courier"),
                3 => imap.rebuild(""),
                _ => {}
            }
            for answer in
                [ngari_harness::Reply::of(pending.wait_with_output().unwrap()).json, at_once(&node)]
            {
                if answer["status"] == "ok" && answer["result"]["warning"].is_null() {
                    assert_eq!(answer["result"]["count"], delivered, "seed {seed}: {answer:#}");
                } else {
                    incomplete_answers += 1;
                }
            }
        }
        assert!((1..50).contains(&incomplete_answers), "seed {seed}: {incomplete_answers}");

        imap.behave_well();
        node.run(&["accounts"]).ok();
        let summary = node.summary("last week");
        let numbers =
            summary["invoices"].as_array().unwrap().iter().map(|it| it["number"].to_string());
        assert_eq!(numbers.collect::<BTreeSet<_>>().len(), delivered as usize, "seed {seed}");
        assert_eq!(
            json!([stored(&node).len(), summary["warning"]]),
            json!([delivered, null]),
            "seed {seed}"
        );
    }
}

#[test]
fn fetching_goes_on_where_the_first_release_had_stopped_until_an_earlier_day_is_set() {
    let imap = UnreliableImap::start();
    (1..=3).for_each(|number| _ = imap.deliver(invoice(number)));
    let mut node = Node::start();
    crate::stores::stop(&mut node, Signal::SIGTERM);
    let mailbox = format!("Some(\"owner\")@127.0.0.1:{}/INBOX Some(1)", imap.port);
    let cursor = json!({ "mailbox": mailbox, "since": "2020-01-02", "uid": 2 });
    let store = Store::open(&node.path("state/agent/agent.redb"), 1).unwrap();
    store.put(&Table::new("cursor"), "mail", &cursor).unwrap();
    drop(store);

    node.start_again();
    imap.connect(&node);
    assert_eq!(column(&node.summary("last week")["invoices"], "number"), json!(["M-3"]));
    node.set("mail.since", "2020-01-01");
    assert_eq!(node.summary("last week")["count"], 3);
    assert_eq!(stored(&node).len(), 3);
}

#[test]
fn a_mail_that_comes_shorter_than_stated_is_asked_for_again() {
    let (imap, node) = with_mails(0);
    let mut is_first = true;
    imap.behave(move |step| {
        (step == ImapStep::Content(1) && std::mem::take(&mut is_first)).then_some(Shorten)
    });
    imap.deliver(invoice(1));
    assert_eq!(node.summary("last week")["count"], 1);
    assert_eq!(imap.count(ImapStep::Content(1)), 2);
}

#[test]
fn a_grant_for_a_part_of_the_mail_learns_nothing_of_the_rest_or_of_the_account() {
    let (imap, node) = with_mails(2);
    imap.behave(|step| (step == ImapStep::Content(2)).then_some(Refuse));
    assert_says(&node.summary("last week")["warning"].to_string(), "Mail number 2");
    let client = node.grant("part", "mcp", &["--tools", "rag_search", "--folder", "mail/2020-01"]);
    let answer = || client.tool("rag_search", json!({ "query": "flour" })).to_string();
    let told = answer();
    assert!(told.contains("may be incomplete") && !told.contains("number 2"), "{told}");

    imap.behave(|step| (step == ImapStep::Search).then_some(Refuse));
    let told = eventually("it fails", || Some(answer()).filter(|it| it.contains("not be checked")));
    assert!(!told.contains("127.0.0.1") && !told.contains("Server busy"), "{told}");
}
