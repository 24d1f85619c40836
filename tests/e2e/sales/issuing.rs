//! An invoice gets its number when it is approved, with no gap and no repeat, and then never changes.

use std::collections::BTreeMap;

use ngari_audit::Hash;
use ngari_harness::{Machine, MailServer, Node, eventually, signal};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::{bytes_of, bytes_on, draft, issue, listed, mail_with, open_for_business, sales, text};
use crate::{assert_says, column};

fn attached(approval: &Value) -> &str {
    text(&approval["attachments"][0], "name")
}

fn numbers_in_the_books(node: &Node) -> Vec<String> {
    let mut numbers: Vec<String> = serde_json::from_value(column(&sales(node), "number")).unwrap();
    numbers.sort();
    numbers
}

fn numbers_up_to(last: usize) -> Vec<String> {
    (98..=last).map(|number| format!("QB-{number:04}")).collect()
}

#[test]
fn one_approval_issues_an_invoice_and_sends_the_bytes_that_enter_the_books() {
    let smtp = MailServer::start(&[]);
    let node = open_for_business(Node::mailing_to(&smtp));
    let invoice = draft(&node, "Pier Cafe", "40 x rye loaf");
    let approval = mail_with(&node, &invoice);
    assert_eq!(json!([approval["to"], approval["warnings"]]), json!(["jo@pier.example", []]));
    assert_eq!(numbers_in_the_books(&node), numbers_up_to(99));

    node.approve(text(&approval, "id")).ok();
    let (issued, (name, sent)) = (listed(&node, &invoice), smtp.only_mail().attachments.remove(0));
    assert_eq!((name.as_str(), &sent), ("Invoice QB-0100.pdf", &bytes_of(&node, &issued)));
    assert_eq!(approval["attachments"][0]["sha256"], json!(Hash::of(&sent)));
    assert_eq!(
        node.events_of(text(&approval, "id")).join(" "),
        "approval_requested tool_finished approval_granted invoice_issued send_started send_finished approval_settled"
    );
    let entry = &sales(&node)[2];
    assert_eq!(
        json!(["number", "party", "net", "tax", "total", "due", "source"].map(|it| &entry[it])),
        json!([
            "QB-0100",
            "Pier Cafe",
            "128.00",
            "25.60",
            "153.60",
            invoice["due"],
            issued["file"]
        ])
    );
    assert!(!node.run(&["documents", "list"]).json.to_string().contains("drafts"));

    // It is sent again as it is, and comes back if its file is removed.
    node.set("owner.address", "9 New Road, Bath BA1 1AA");
    node.run(&["documents", "remove", text(&issued, "file")]).ok();
    assert_eq!(mail_with(&node, &issued)["attachments"], approval["attachments"]);
    assert_eq!(bytes_of(&node, &issued), sent);
    for tool in ["issue_invoice", "discard_draft"] {
        node.tool(tool, json!({ "draft": "QB-0100" })).fails("is not a draft");
    }
}

#[test]
fn mails_that_wait_together_have_successive_numbers_and_one_out_of_turn_comes_back_corrected() {
    let smtp = MailServer::start(&[]);
    let node = open_for_business(Node::mailing_to(&smtp));
    let drafts =
        [1, 2, 3, 4, 5].map(|count| draft(&node, "Pier Cafe", &format!("{count} x brownies")));
    let mails = drafts.each_ref().map(|draft| mail_with(&node, draft));
    assert_eq!(
        mails.each_ref().map(attached),
        [100, 101, 102, 103, 104].map(|it| format!("Invoice QB-0{it}.pdf"))
    );
    let id = |index: usize| text(&mails[index], "id");
    node.run(&["approvals", "approve-together", id(0), id(1)]).ok();

    // The owner edits the last, and approves it ahead of two others.
    let edited =
        node.run(&["approvals", "edit", id(4), "--body", "Here is Invoice QB-0104, Jo."]).ok();
    node.approve(edited.text("id")).fails("must bear the number QB-0102, and not QB-0104");
    assert_eq!(smtp.mails().len(), 2);
    let renewed = node.pending().pop().unwrap();
    assert_eq!(
        [text(&renewed, "subject"), text(&renewed, "body"), attached(&renewed)],
        ["Invoice QB-0102 – Quay Bakery", "Here is Invoice QB-0102, Jo.", "Invoice QB-0102.pdf"]
    );
    node.approve(text(&renewed, "id")).ok();

    node.run(&["approvals", "deny", id(2)]).ok();
    node.approve(id(3)).ok();
    let again = mail_with(&node, &drafts[2]);
    node.result("discard_draft", json!({ "draft": drafts[2]["id"] }));
    node.approve(text(&again, "id")).fails("discarded");
    assert_eq!(numbers_in_the_books(&node), numbers_up_to(103));
    assert_eq!(smtp.mails().len(), 4);
}

#[test]
fn an_expiry_a_refused_mail_and_a_number_that_was_given_elsewhere_leave_no_gap_and_no_repeat() {
    let (machine, smtp) =
        (Machine::with_clock_and_disk_of(128), MailServer::start(&["--conduct", "by-recipient"]));
    let node = open_for_business(machine.home().start());
    node.set("mail.smtp", &smtp.url());
    let [first, second, third] = [(); 3].map(|()| draft(&node, "Pier Cafe", "rye loaf"));
    let expired = mail_with(&node, &first);
    machine.set_clock_ahead_by(2 * 86_400);
    assert_eq!(node.approve(text(&expired, "id"))["state"], "expired");

    let refused = node
        .tool("send_paper", json!({ "paper": second["id"], "to": "refuse-message@pier.example" }))
        .ok();
    assert_eq!(node.approve(refused.text("approval_id"))["state"], "failed");
    assert_eq!(listed(&node, &second)["number"], "QB-0100");
    let again = node.run(&["approvals", "retry", refused.text("approval_id")]).ok();
    let mended = node.run(&["approvals", "edit", again.text("id"), "--to", "jo@pier.example"]).ok();
    node.approve(mended.text("id")).ok();
    assert_eq!(smtp.only_mail().attachments[0].1, bytes_on(&machine, &listed(&node, &second)));

    // While one mail waits, its draft is issued by itself. While another does, a ledger brings new numbers.
    let (of_first, of_third) = (mail_with(&node, &first), mail_with(&node, &third));
    let day = text(&first, "date");
    let ledger = format!(
        "Date,Invoice number,Customer,Total,Currency,Status\n{day},QB-0101,Dock Hotel,5.00,GBP,Open\n\
         {day},QB-0102,Dock Hotel,6.00,GBP,Void\n"
    );
    node.add("by hand.csv", ledger).ok();
    assert_eq!(issue(&node, &first)["number"], "QB-0103");
    node.approve(text(&of_first, "id")).fails("must bear the number QB-0103");
    node.approve(text(&of_third, "id")).fails("must bear the number QB-0104");
    node.pending().iter().for_each(|renewed| _ = node.approve(text(renewed, "id")).ok());
    assert_eq!(
        numbers_in_the_books(&node),
        ["QB-0098", "QB-0099", "QB-0100", "QB-0101", "QB-0103", "QB-0104"]
    );
}

#[test]
fn a_crash_at_any_point_of_an_approval_leaves_no_gap_and_no_repeat() {
    const ROUNDS: usize = 12;
    let smtp = MailServer::start(&[]);
    let mut node = open_for_business(Node::mailing_to(&smtp));
    let log = node.path("state/supervisor/audit.tail");
    let mut drafts = Vec::new();
    for round in 0..ROUNDS {
        drafts.push(draft(&node, "Pier Cafe", &format!("{} x rye loaf", round + 1)));
        let approval = mail_with(&node, &drafts[round]);
        let (agent, mut seen) = (node.pid_of("agent"), std::fs::read(&log).unwrap());
        let mut command = node.begin(&["approvals", "approve", text(&approval, "id")]);
        // Each round lets the log grow once more before the crash: the approval, the issue, the filing.
        for _ in 0..=round / 2 {
            eventually("the log grows or the command ends", || {
                let now = std::fs::read(&log).unwrap();
                let has_grown = std::mem::replace(&mut seen, now) != seen;
                (has_grown || command.try_wait().unwrap().is_some()).then_some(())
            });
        }
        if round % 2 == 0 {
            signal(agent, Signal::SIGKILL);
            command.wait().unwrap();
            eventually("the agent is back", || (node.pid_of("agent") != agent).then_some(()));
            node.wait_until_ready();
        } else {
            node.crash_and_restart();
            command.wait().unwrap();
        }
    }
    node.pending()
        .iter()
        .for_each(|waiting| _ = node.run(&["approvals", "deny", text(waiting, "id")]));
    let unissued =
        Vec::from_iter(drafts.iter().filter(|it| listed(&node, it)["status"] == "draft"));
    println!("{} drafts were left, and {} mails were sent", unissued.len(), smtp.mails().len());
    unissued.into_iter().for_each(|draft| _ = issue(&node, draft));

    assert_eq!(numbers_in_the_books(&node), numbers_up_to(99 + ROUNDS));
    let issued = drafts.iter().map(|draft| listed(&node, draft));
    let files = BTreeMap::from_iter(
        issued.map(|it| (format!("Invoice {}.pdf", text(&it, "number")), bytes_of(&node, &it))),
    );
    for (name, bytes) in smtp.mails().into_iter().flat_map(|mail| mail.attachments) {
        assert!(files[&name] == bytes, "{name} was sent in another form than it was issued");
    }
    assert_says(&node.run(&["audit", "verify"]).ok().json.to_string(), "\"ok\":true");
}
