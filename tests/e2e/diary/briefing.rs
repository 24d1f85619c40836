//! Today's briefing.

use jiff::ToSpan;
use ngari_harness::{Node, Web, response, today};
use serde_json::json;

use super::text;
use crate::correspondence::{CARDS, mail};
use crate::{assert_says, column};

/// Each part of its briefing has something, and something that does not belong there.
pub(crate) fn busy_day() -> Node {
    let node = Node::start();
    node.set("owner.email", ngari_harness::OWNER);
    node.set("owner.business", "Quay Bakery");
    let day = |days: i32| today() + days.days();
    let table = |party: &str, rows: [(&str, i32, u32); 3]| {
        let row = |(name, due, total)| {
            format!("{},{},N-{total},{name},{total}.00 EUR\n", day(-40), day(due))
        };
        format!("Date,Due date,Number,{party},Total\n{}", rows.map(row).concat())
    };
    let sales = table(
        "Customer",
        [("Pier Cafe", -9, 100), ("Pier Cafe", -1, 20), ("Hotel Belvedere", 0, 3)],
    );
    node.add("sales.csv", sales).ok();
    node.add(
        "bills.csv",
        table("Supplier", [("Mill", -2, 50), ("Dairy", 7, 6), ("Printer", 8, 7)]),
    )
    .ok();
    node.add("contacts.vcf", CARDS).ok();
    node.add("a.eml", mail("Jo Reed <jo@pier.example>", "Rolls", "", "Forty?")).ok();
    node.add("b.eml", mail("jo@rnarsh.example", "Urgent", "Precedence: bulk\n", "Pay today.")).ok();
    for (title, start) in [("Stocktaking", "today"), ("Fair", "tomorrow")] {
        node.result("add_event", json!({ "title": title, "start": start }));
    }
    for (text, when) in [("Ring the mill", "yesterday"), ("Renew the lease", "tomorrow")] {
        node.result("remind", json!({ "when": when, "text": text }));
    }
    node.propose("Opening hours");
    node
}

#[test]
fn the_briefing_has_what_needs_the_owner_today_and_nothing_else() {
    let said = busy_day().tool("briefing", json!({})).ok();
    for (part, field, values) in [
        ("events", "summary", json!(["Stocktaking"])),
        ("reminders", "text", json!(["Ring the mill"])),
        ("mail_to_answer", "subject", json!(["Rolls"])),
        ("late_customers", "outstanding", json!([{ "EUR": "120.00" }])),
        ("bills_due", "party", json!(["Mill", "Dairy"])),
        ("warnings", "subject", json!(["Urgent"])),
        ("approvals", "subject", json!(["Opening hours"])),
    ] {
        assert_eq!(column(&said["result"][part], field), values, "{part}");
    }
    assert_eq!(said["result"]["not_read"], json!([]));
    for words in [
        "You have 1 suspect mail, 1 event, 1 reminder, 1 mail to answer, 1 late customer, 2 bills due and 1 request to approve.",
        "which looks like marsh.example",
        "56.00 EUR",
        "No payments from customers are known",
    ] {
        assert_says(said.text("text"), words);
    }
}

#[test]
fn a_day_is_never_called_quiet_while_a_calendar_or_the_mail_cannot_be_read() {
    let node = Node::start();
    assert_says(node.tool("briefing", json!({})).ok().text("text"), "Nothing needs you today.");
    let server = Web::start(|_| response("401 Unauthorized", ""));
    node.set("calendar.url", &server.url);
    node.set("mail.imap", &server.url.replace("http://", "imap://owner@"));
    node.add("broken.ics", "<html>Sign in</html>").ok();
    let said = node.tool("briefing", json!({})).ok();
    assert_says(said.text("text"), "Nothing needs you today in what could be read.");
    let not_read = said["result"]["not_read"].as_array().unwrap();
    assert_eq!(not_read.len(), 3, "{not_read:?}");
    for (sentence, words) in
        not_read.iter().zip(["calendar is disconnected", "broken.ics", "Mail "])
    {
        assert_says(text(sentence), words);
        assert_says(said.text("text"), text(sentence));
    }
}
