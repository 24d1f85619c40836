//! One order, from the customer's first mail to their payment, against real servers.

use jiff::{Timestamp, ToSpan};
use ngari_harness::{Dovecot, Machine, MailServer, Node, Radicale, today};
use serde_json::{Value, json};

use crate::correspondence::{approval_of, mail};
use crate::sales::{DETAILS, add_books};
use crate::{assert_says, column};

/// The invoice has 14 days to pay.
const DAYS_UNTIL_LATE: i64 = 20;

/// Approves a call's approval once nothing has come of it, and returns the approval's id.
fn approved(node: &Node, smtp: &MailServer, approval: &Value) -> String {
    let id = approval["id"].as_str().unwrap();
    assert!(!smtp.mails().iter().any(|sent| sent.raw.contains(id)));
    assert_eq!(column(&node.pending().into(), "id"), json!([id]));
    node.approve(id).ok();
    id.into()
}

#[test]
fn a_customers_mail_becomes_a_quote_an_invoice_and_a_reminder_and_a_statement_settles_it() {
    let (imap, smtp) = (Dovecot::start("plain", "secret", true), MailServer::start(&[]));
    let (calendar, machine) = (Radicale::start(), Machine::with_clock_and_disk_of(128));
    calendar.put("shop", crate::calendar::MOVED);
    let node = machine.home().with("SSL_CERT_FILE", imap.certificate()).start();
    DETAILS.iter().for_each(|(key, value)| node.set(key, value));
    node.set("mail.smtp", &smtp.url());
    node.set("mail.imap", &imap.url("imaps"));
    node.set("mail.imap_password", "secret");
    node.set("calendar.url", &calendar.url());
    node.set("calendar.password", Radicale::PASSWORD);
    add_books(&node);
    for number in ["QB-0098", "QB-0099"] {
        node.result("mark_paid", json!({ "number": number }));
    }
    let briefing = || node.result("briefing", json!({}));
    let mut approvals = Vec::new();

    let asking = "What would forty rye loaves cost, delivered next week?";
    let id = "Message-ID: <1@pier.example>\n";
    imap.deliver(Timestamp::now(), mail("Jo Reed <jo@pier.example>", "Rye", id, asking));
    node.run(&["accounts"]).ok();
    let waiting = briefing()["mail_to_answer"].clone();
    assert_eq!(column(&waiting, "subject"), json!(["Rye"]));
    let reply = |body: &str, paper: &Value| {
        let reply = json!({ "mail": waiting[0]["id"], "body": body, "attach": paper["file"] });
        approved(&node, &smtp, &approval_of(&node, "reply_to", reply))
    };

    let items = json!([{ "item": "rye loaves", "quantity": 40 }]);
    let quote = node.result("make_quote", json!({ "customer": "Pier Cafe", "items": items }));
    assert_eq!(
        json!([quote["net"], quote["tax"], quote["total"]]),
        json!(["128.00", "25.60", "153.60"])
    );
    approvals.push(reply("Here is our quote.", &quote));
    assert_eq!(briefing()["mail_to_answer"], json!([]));

    let delivery =
        json!({ "title": "Rye to Pier Cafe", "start": format!("{}T07:00", today() + 7.days()) });
    approvals.push(approved(&node, &smtp, &approval_of(&node, "add_event", delivery)));
    assert_says(&calendar.get("shop"), "SUMMARY:Rye to Pier Cafe");

    let invoice = node.result("make_invoice", json!({ "quote": quote["number"] }));
    assert_eq!(json!([invoice["number"], invoice["total"]]), json!([null, "153.60"]));
    approvals.push(reply("Thank you for your order.", &invoice));
    let in_the_books = || {
        let found =
            node.result("invoice_summary", json!({ "period": "all time", "number": "QB-0100" }));
        let invoice = &found["issued"]["invoices"][0];
        json!([invoice["status"], invoice["outstanding"]])
    };
    assert_eq!(in_the_books(), json!(["unpaid", "153.60"]));

    machine.set_clock_ahead_by(DAYS_UNTIL_LATE * 86_400);
    assert_says(&briefing()["late_customers"].to_string(), "153.60");
    let reminder = node.tool("chase_payments", json!({})).ok()["result"]["reminders"][0].clone();
    approvals.push(approved(&node, &smtp, &json!({ "id": reminder["approval_id"] })));

    let paid_on = today() + DAYS_UNTIL_LATE.days();
    let statement = format!(
        "Date,Description,Amount,Balance,Currency\n{paid_on},BANK CHARGE,-5.00,995.00,GBP\n\
         {paid_on},PIER CAFE QB-0100,153.60,1148.60,GBP\n"
    );
    node.add("bank statement.csv", statement).ok();
    assert_eq!(in_the_books(), json!(["paid", "0.00"]));
    assert_eq!(briefing()["late_customers"], json!([]));

    let [with_quote, with_invoice, with_reminder] = smtp.mails().try_into().unwrap();
    for in_thread in [&with_quote, &with_invoice] {
        assert_says(&in_thread.raw, "In-Reply-To: <1@pier.example>");
        assert!(
            in_thread.text.starts_with("Hello Jo Reed,") && in_thread.text.ends_with("Quay Bakery")
        );
    }
    assert_says(&with_quote.attachments[0].0, quote["number"].as_str().unwrap());
    assert_eq!(with_invoice.attachments[0].0, "Invoice QB-0100.pdf");
    assert_eq!(with_reminder.attachments, with_invoice.attachments);
    assert_eq!(with_reminder.recipients, ["jo@pier.example"]);
    assert_eq!(imap.read_in("Sent").len(), 3);

    node.run(&["audit", "verify"]).ok();
    let records = node.records();
    for event in ["approval_granted", "send_started", "send_finished"] {
        let of_event = Value::from_iter(records.iter().filter(|it| it["event"] == event).cloned());
        assert_eq!(column(&of_event, "approval"), json!(approvals), "{event}");
    }
}
