//! Reminders and statements hold one customer's business, and say what the owner should know first.

use jiff::{Timestamp, ToSpan};
use ngari_harness::{Machine, MailServer, Node, today};
use serde_json::{Value, json};

use super::{bytes_on, draft, issue, open_for_business, text};
use crate::correspondence::approval_of;
use crate::{assert_says, column};

const LATER_DAYS: i64 = 20;

fn chase(node: &Node, arguments: Value) -> Vec<Value> {
    node.tool("chase_payments", arguments).ok()["result"]["reminders"].as_array().unwrap().clone()
}

fn approval(node: &Node, reminder: &Value) -> Value {
    node.run(&["approvals", "show", text(reminder, "approval_id")]).ok().json
}

#[test]
fn each_late_customer_gets_one_reminder_with_their_own_invoices_until_they_pay() {
    let (machine, smtp) = (Machine::with_clock_and_disk_of(128), MailServer::start(&[]));
    let node = open_for_business(machine.home().start());
    node.set("mail.smtp", &smtp.url());
    let of_pier = issue(&node, &draft(&node, "Pier Cafe", "10 x rye loaf"));
    let of_hotel = issue(&node, &draft(&node, "Hotel Möwe", "brownies"));
    assert_eq!(chase(&node, json!({})), [] as [Value; 0]);
    machine.set_clock_ahead_by(LATER_DAYS * 86_400);
    let now = today() + LATER_DAYS.days();

    let [dock, hotel, pier] = chase(&node, json!({})).try_into().unwrap();
    assert_says(&dock["error"].to_string(), "no one mail address of Dock Hotel is confirmed");
    assert_eq!(
        json!([pier["outstanding"], pier["last_chased"]]),
        json!([{ "GBP": "98.40" }, null])
    );
    assert_says(&pier["warnings"].to_string(), "does not attach QB-0098");
    assert_says(&pier["warnings"].to_string(), "No payments are known");
    assert!(!pier["warnings"].to_string().contains("business of"));
    assert_eq!(column(&chase(&node, json!({})).into(), "approval_id")[2], pier["approval_id"]);
    let turn = node.run(&["ask", "chase_payments()"]);
    assert_eq!(column(&turn["steps"], "status"), json!(["pending_approval", "pending_approval"]));
    assert_eq!(node.pending().len(), 2);
    node.run(&[
        "approvals",
        "approve-together",
        text(&hotel, "approval_id"),
        text(&pier, "approval_id"),
    ])
    .ok();
    let [to_hotel, to_pier] = smtp.mails().try_into().unwrap();
    assert_eq!(to_hotel.subject, "Zahlungserinnerung QB-0101 – Quay Bakery");
    assert_eq!(
        to_hotel.attachments,
        [("Rechnung QB-0101.pdf".into(), bytes_on(&machine, &of_hotel))]
    );
    assert_eq!(to_pier.attachments, [("Invoice QB-0100.pdf".into(), bytes_on(&machine, &of_pier))]);
    assert_says(&to_pier.text, "Please pay £98.40");
    for foreign in ["Hotel", "QB-0099", "QB-0101", "sales", "payments are known"] {
        assert!(!to_pier.text.contains(foreign), "{}", to_pier.text);
    }

    let written = Timestamp::now() + (24 * LATER_DAYS).hours() + 1.minute();
    let date = jiff::fmt::rfc2822::to_string(&written.in_tz("UTC").unwrap()).unwrap();
    node.add(
        "a.eml",
        format!("From: jo@pier.example\nDate: {date}\nSubject: Sorry\n\nWe pay on Friday.\n"),
    )
    .ok();
    let [second] = chase(&node, json!({ "customer": "pier" })).try_into().unwrap();
    assert_eq!(text(&second, "last_chased"), now.to_string());
    assert_says(second["warnings"][0].as_str().unwrap(), "We pay on Friday.");
    assert_says(&second["warnings"].to_string(), &format!("last chased on {now}"));
    assert_says(text(&approval(&node, &second), "body"), "We wrote to you on");

    let statement = format!(
        "Date,Description,Amount,Balance,Currency\n{now},Fee,-5.00,95.00,GBP\n\
         {now},PIER CAFE QB-0098 QB-0100,98.40,193.40,GBP\n"
    );
    node.add("bank statement.csv", statement).ok();
    node.approve(text(&second, "approval_id")).fails("owes has changed");
    assert_eq!(smtp.mails().len(), 2);
    assert_eq!(chase(&node, json!({ "customer": "Pier Cafe" })), [] as [Value; 0]);

    node.tool("chase_payments", json!({ "customer": "Dock Hotel" })).fails("no one mail address");
    let [typed] = chase(&node, json!({ "customer": "Dock Hotel", "to": "a@dock.example" }))
        .try_into()
        .unwrap();
    assert_says(&typed["warnings"].to_string(), "a@dock.example is not known to be their address");
}

#[test]
fn a_statement_holds_one_customers_invoices_and_an_empty_one_queues_nothing() {
    let smtp = MailServer::start(&[]);
    let node = open_for_business(Node::mailing_to(&smtp));
    node.add("bills.csv", crate::invoices(2)).ok();
    issue(&node, &draft(&node, "Pier Cafe", "10 x rye loaf"));
    node.result("mark_paid", json!({ "number": "QB-0098", "amount": "10" }));
    let statement = node.result("customer_statement", json!({ "customer": "Pier" }));
    assert_eq!(column(&statement["invoices"], "outstanding"), json!(["50.00", "38.40"]));

    let sent = approval_of(&node, "send_statement", json!({ "customer": "Pier" }));
    assert!(!sent["warnings"].to_string().contains("business of"), "{sent}");
    node.approve(text(&sent, "id")).ok();
    let mail = smtp.only_mail();
    assert_says(&mail.text, "The balance is £88.40");
    let pdf = node.write("statement.pdf", &mail.attachments[0].1);
    let pages = std::process::Command::new("pdftotext").args([&pdf, "-"]).output().unwrap().stdout;
    let pages = String::from_utf8(pages).unwrap();
    assert!(pages.contains("QB-0098") && pages.contains("2 Harbour Way"), "{pages}");
    assert!(!["Dock", "QB-0099", "Supplier"].iter().any(|it| pages.contains(it)), "{pages}");

    node.run(&["ask", r#"send_email("kasse@moewe.example", customer_statement("Pier"))"#]);
    assert_says(
        &node.pending()[0]["warnings"].to_string(),
        "Pier Cafe, and kasse@moewe.example is not known",
    );
    node.result("mark_paid", json!({ "number": "QB-0099" }));
    let to_dock = json!({ "customer": "Dock", "recipient": "a@dock.example" });
    node.tool("send_statement", to_dock).fails("nothing is open with Dock Hotel");
    node.tool("send_statement", json!({ "customer": "Supplier 1" })).fails("no invoice of yours");
    assert_eq!(node.pending().len(), 1);
}
