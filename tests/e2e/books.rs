//! Filters, groups, corrections and exports.

use ngari_harness::{MailServer, Node, papers};
use serde_json::{Value, json};

use crate::{assert_says, column};

const TABLE: &str = "Date,Due date,Number,Supplier,Total\n\
    2026-03-02,2026-04-01,1,Mill Ltd,1.00 EUR\n\
    2026-04-02,2026-05-01,2,MILL,2.00 EUR\n\
    2026-04-03,,3,=1+1,4.00 EUR\n";

#[test]
fn invoices_are_picked_out_and_grouped_by_supplier_month_and_due_date() {
    let node = Node::start();
    node.add("a.csv", TABLE).ok();
    let ask = |arguments| node.result("invoice_summary", arguments);
    assert_eq!(ask(json!({ "supplier": "mill" }))["totals"]["EUR"], "3.00");
    let due = ask(json!({ "due": "May 2026" }));
    assert_eq!(due["totals"]["EUR"], "2.00");
    assert_says(&due["notes"].to_string(), "for want of a due date: 1 invoice");
    for (by, group, total) in [
        ("supplier", "Mill Ltd", "3.00"),
        ("month", "2026-04", "6.00"),
        ("due date", "(not stated)", "4.00"),
    ] {
        assert_eq!(ask(json!({ "by": by }))["groups"][group]["totals"]["EUR"], total, "{by}");
    }
    node.tool("invoice_summary", json!({ "by": "size" })).fails("supplier, month, due date");
}

#[test]
fn an_invoice_in_doubt_counts_once_it_is_corrected_and_until_it_changes() {
    let mut node = Node::start();
    node.add("a.csv", "Date,Number,Total\n2026-03-02,1,1.234 EUR\n2026-03-03,2,5 EUR\n").ok();
    let correct =
        |node: &Node, rest: &[&str]| node.run(&[&["invoices", "correct", "a.csv"], rest].concat());
    let state = |node: &Node| {
        let summary = node.summary("March 2026");
        json!([summary["totals"]["EUR"], column(&summary["left_out"], "place")])
    };
    assert_eq!(state(&node), json!(["5.00", ["line 2"]]));
    correct(&node, &["--total", "1234.00"]).fails("which invoice");
    correct(&node, &["--at", "line 2", "--total", "a lot", "--currency", "EUR"]).fails("a lot");
    correct(&node, &["--at", "line 2", "--total", "1234.00", "--currency", "EUR"]).ok();
    correct(&node, &["--at", "line 3", "--ignore"]).ok();
    node.crash_and_restart();
    assert_eq!(state(&node), json!(["1234.00", []]));
    correct(&node, &["--at", "line 3", "--undo"]).ok();
    assert_eq!(state(&node), json!(["1239.00", []]));
    let longer = "Date,Number,Total\n2026-03-01,0,1 EUR\n2026-03-02,1,1.234 EUR\n";
    node.write("state/vault/a.csv", longer);
    assert_eq!(state(&node), json!(["1235.00", []]));
    node.write("state/vault/a.csv", "Date,Number,Total\n2026-03-02,1,7.00 EUR\n");
    assert_eq!(state(&node), json!(["7.00", []]));
    assert_says(&node.summary("March 2026")["notes"].to_string(), "to a.csv ended");
}

#[test]
fn a_cell_that_begins_with_an_equals_sign_stays_text_in_both_exports() {
    let node = Node::start();
    node.add("a.csv", TABLE).ok();
    assert_eq!(node.run(&["invoices", "export", "out.csv"]).ok()["count"], 3);
    assert_says(
        &std::fs::read_to_string(node.path("out.csv")).unwrap(),
        "4.00,EUR,received,'=1+1,3,",
    );
    node.run(&["invoices", "export", "out.xlsx", "--period", "April 2026"]).ok();
    let cells: Value =
        serde_json::from_slice(&papers(&["cells", node.path("out.xlsx").to_str().unwrap()]))
            .unwrap();
    let last = &cells[2];
    assert_eq!(
        json!([last[0], last[2], last[5]]),
        json!([["d", "2026-04-03 00:00:00"], ["n", "4"], ["s", "=1+1"]])
    );

    // An export that finds its way back into the vault changes no total.
    node.run(&["documents", "add", "out.csv", "out.xlsx"]).ok();
    assert_eq!(node.summary("2026")["totals"]["EUR"], "7.00");
}

#[test]
fn an_attachment_goes_as_it_was_when_the_mail_was_asked_for() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    node.add("März.csv", TABLE).ok();
    node.run(&["ask", r#"send_email("me", invoice_summary("2026", export="csv"))"#]).ok();
    node.tool("send_email", json!({ "to": "me", "body": "Here", "attach": "März.csv" })).ok();
    node.write("state/vault/März.csv", "Date,Total\n2026-03-02,999.00 EUR\n");
    for approval in node.pending() {
        assert_says(&approval["attachments"].to_string(), ".csv");
        node.approve(approval["id"].as_str().unwrap()).ok();
    }
    let mut files: Vec<_> = server.mails().into_iter().flat_map(|mail| mail.attachments).collect();
    files.sort();
    assert_eq!(files[0], ("März.csv".into(), TABLE.into()));
    assert_eq!(files[1].0, "invoices-2026.csv");
    assert_says(&String::from_utf8_lossy(&files[1].1), "2026-04-02,2026-05-01,2.00,EUR");
    node.tool(
        "send_email",
        json!({ "to": "me", "body": "x", "attach": "../supervisor/keys.json" }),
    )
    .fails("cannot be a path");
}

pub(crate) const SALES: &str = "Date,Due date,Customer,Number,Net,VAT,Total\n\
    2026-03-02,2026-04-01,Pier Cafe,Q-101,100.00,20.00,120.00 EUR\n\
    2026-03-09,2026-04-08,Dock Hotel,Q-102,500.00,100.00,600.00 EUR\n";
pub(crate) const STATEMENT: &str = "Date,Description,Amount,Balance\n\
    2026-03-01,Fee,-5.00,95.00\n2026-03-20,PIER CAFE Q-101,120.00,215.00\n";

fn owed(node: &Node) -> Value {
    node.result("invoice_summary", json!({ "status": "unpaid" }))["issued"]["outstanding"]["EUR"]
        .clone()
}

#[test]
fn statements_and_marks_say_what_is_owed_and_outlast_a_crash() {
    let mut node = Node::start();
    node.add("sales.csv", SALES).ok();
    let unknown = node.tool("invoice_summary", json!({ "due": "overdue" })).ok();
    assert_eq!(unknown["result"]["payments_known_until"], Value::Null);
    assert!(
        unknown["text"].as_str().unwrap().starts_with("No payments are known"),
        "{}",
        unknown["text"]
    );

    node.add("march.csv", STATEMENT).ok();
    assert_eq!(owed(&node), "600.00");
    node.add("april.csv", format!("{STATEMENT}2026-04-20,DOCK HOTEL Q-102,100.00,315.00\n")).ok();
    assert_eq!(owed(&node), "500.00");
    let bank = node.result("bank_summary", json!({}));
    assert_eq!(
        json!([bank["accounts"][0]["balance"], bank["accounts"][0]["as_of"], bank["money_in"]]),
        json!(["315.00", "2026-04-20", { "EUR": "220.00" }])
    );
    assert_eq!(
        node.result("tax_report", json!({ "period": "March 2026" }))["difference"]["EUR"],
        "120.00"
    );
    assert_eq!(
        node.result("profit_report", json!({ "period": "2026" }))["profit"]["EUR"],
        "600.00"
    );
    let change =
        node.result("compare_periods", json!({ "period": "April 2026", "against": "March 2026" }));
    assert_eq!(change["change_in_sales"]["EUR"], "-720.00");
    assert_eq!(node.result("spending_on", json!({ "about": "flour" }))["lines"], json!([]));

    node.tool("mark_paid", json!({ "number": "Q-102", "amount": "501" }))
        .fails("at most the 500.00 EUR");
    node.tool("mark_paid", json!({ "number": "Q-101" })).fails("nothing is left to pay");
    assert_eq!(
        node.result("mark_paid", json!({ "number": "Q-102", "amount": "50" }))["outstanding"],
        "450.00"
    );
    node.crash_and_restart();
    assert_eq!(owed(&node), "450.00");
    assert_eq!(node.result("mark_paid", json!({ "number": "Q-102" }))["status"], "paid");
    assert_eq!(
        node.result("mark_paid", json!({ "number": "Q-102", "undo": "yes" }))["status"],
        "overdue"
    );
    assert_eq!(owed(&node), "500.00");
}

#[test]
fn a_mark_after_outside_text_waits_for_approval() {
    let node = Node::start();
    node.add("sales.csv", SALES).ok();
    node.run(&["ask", "invoice_summary(\"2026\")\nmark_paid(\"Q-102\")"]).ok();
    assert_eq!(owed(&node), "720.00");
    let approval = node.pending().pop().unwrap();
    assert_says(&approval.to_string(), "600.00 EUR of invoice Q-102 to Dock Hotel");
    node.approve(approval["id"].as_str().unwrap()).ok();
    assert_eq!(owed(&node), "120.00");
}

#[test]
fn an_answer_is_kept_and_logged_and_can_be_taken_back() {
    let mut node = Node::start();
    node.add("sales.csv", SALES).ok();
    node.add("march.csv", STATEMENT.replace("PIER CAFE Q-101", "PC HOLDINGS")).ok();
    let questions = node.run(&["invoices", "questions"]).ok();
    let id = questions["open"][0]["id"].as_str().unwrap();
    node.run(&["invoices", "answer", "payment:other", "yes"]).fails("not open");
    node.run(&["invoices", "answer", id, "yes"]).ok();
    node.crash_and_restart();
    assert_eq!(owed(&node), "600.00");
    node.run(&["invoices", "answer", id, "undo"]).ok();
    assert_eq!(owed(&node), "720.00");
    let events = node.records().into_iter().map(|it| it["event"].clone()).collect::<Vec<_>>();
    assert!(
        events.contains(&json!("question_answered")) && events.contains(&json!("answer_undone"))
    );
}

#[test]
fn a_correction_keeps_a_sale_a_sale_and_a_credit_note_one_and_completes_a_short_year() {
    let node = Node::start();
    node.add("a.csv", "Date,Customer,Type,Total\nsoon,Pier Cafe,Credit note,1.234 EUR\n2026-03-02,Pier Cafe,Invoice,50 EUR\n").ok();
    let correct = |date| {
        node.run(&[
            "invoices",
            "correct",
            "a.csv",
            "--at",
            "line 2",
            "--date",
            date,
            "--total",
            "12.34",
            "--currency",
            "EUR",
        ])
    };
    correct("0226-03-04").fails("is not between");
    correct("0026-03-04").ok();
    assert_eq!(node.summary("March 2026")["issued"]["totals"]["EUR"], "37.66");
}
