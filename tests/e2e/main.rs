//! The product's promises, tested on the real binary through its command line.

// A helper that cannot go on should fail its test.
#![allow(clippy::unwrap_used)]

mod approvals;
mod audit;
mod backup;
mod command_line;
mod documents;
mod evidence;
mod full_disk;
mod honesty;
mod keys;
mod links;
mod mail;
mod model;
mod panel;
mod sandbox;
mod supervisor;
mod tpm;

use ngari_harness::last_monday;

const SERVICES: [&str; 5] = ["intake", "agent", "approval", "courier", "inference"];
const MAIN_JOB: &str = "Summarise last week's invoices and email them to me";
const MAIN_PLAN: &str = r#"send_email("me", invoice_summary("last week"))"#;

/// Invoices of 1.00, 2.00, … euros, dated last Monday.
fn invoices(count: u32) -> String {
    let row = |number| format!("{},A-{number},Supplier {number},{number}.00,EUR\n", last_monday());
    "Date,Number,Supplier,Total,Currency\n".to_owned() + &(1..=count).map(row).collect::<String>()
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no \"{words}\" in:\n{text}");
}
