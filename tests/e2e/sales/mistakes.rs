//! What an owner may easily ask for, and would regret if the node took it at its word.

use ngari_harness::{Node, last_monday};
use serde_json::json;

use super::{DETAILS, PRICES, draft, issue, open_for_business, text};
use crate::correspondence::approval_of;

#[test]
fn no_series_is_begun_while_the_owners_invoices_are_left_out_of_the_books() {
    let node = Node::start();
    DETAILS.iter().for_each(|(key, value)| node.set(key, value));
    node.add("prices.csv", PRICES).ok();
    let sales =
        format!("Date,Invoice number,Customer,Total\n{},RE-041,Pier Cafe,60.00\n", last_monday());
    node.add("sales.csv", sales).ok();
    let order = json!({
        "customer": "Pier Cafe", "address": "2 Harbour Way, Bristol", "items": "brownies",
        "currency": "GBP", "tax_rate": 20,
    });
    let made = node.result("make_invoice", order);
    node.tool("issue_invoice", json!({ "draft": made["id"] }))
        .fails("last invoice number is not known");
    node.set("invoices.currency", "GBP");
    assert_eq!(issue(&node, &made)["number"], "RE-042");
}

#[test]
fn a_new_customer_with_a_like_name_is_not_taken_for_the_old_one() {
    let node = open_for_business(Node::start());
    let order =
        json!({ "customer": "Pier Ltd", "address": "9 High Street, Bath", "items": "brownies" });
    assert_eq!(node.result("make_invoice", order)["customer"], "Pier Ltd");
    assert_eq!(draft(&node, "Pier Cafe", "brownies")["customer"], "Pier Cafe");
}

#[test]
fn a_credit_gives_back_no_tax_that_was_not_charged_and_a_full_one_frees_the_quote() {
    let node = open_for_business(Node::start());
    let items =
        json!([{ "item": "brownies", "tax_rate": 5 }, { "item": "catering", "quantity": 10 }]);
    let quote = node.result("make_quote", json!({ "customer": "Pier Cafe", "items": items }));
    let from_the_quote = json!({ "quote": quote["number"] });
    let number =
        issue(&node, &node.result("make_invoice", from_the_quote.clone()))["number"].clone();
    node.tool("make_credit_note", json!({ "invoice": number, "items": "2 x brownies" }))
        .fails("charged only 18.00 GBP");
    node.tool("make_credit_note", json!({ "invoice": number, "amount": "10", "tax_rate": 7 }))
        .fails("before tax at 7%");
    node.tool("make_invoice", from_the_quote.clone()).fails("already");
    issue(&node, &node.result("make_credit_note", json!({ "invoice": number })));
    node.tool("make_invoice", from_the_quote).ok();
}

#[test]
fn a_contact_who_was_sent_a_customers_invoice_does_not_get_their_statement() {
    let node = open_for_business(Node::start());
    node.add("pat.vcf", "BEGIN:VCARD\nFN:Pat Books\nEMAIL:pat@books.example\nEND:VCARD\n").ok();
    let invoice = issue(&node, &draft(&node, "Dock Hotel", "brownies"));
    let send_to = |to: &str| {
        let mail = json!({ "to": to, "body": "See", "attach": invoice["file"] });
        node.approve(text(&approval_of(&node, "send_email", mail), "id"));
    };
    let statement = json!({ "customer": "Dock Hotel" });
    send_to("Pat Books");
    node.tool("send_statement", statement.clone()).fails("no one mail address");
    send_to("ap@elsewhere.example");
    assert_eq!(approval_of(&node, "send_statement", statement)["to"], "ap@elsewhere.example");
}
