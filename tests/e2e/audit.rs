//! Every call, refusal and decision is in the log, and nothing private is.

use std::fs;

use ngari_harness::{Home, MailServer, Node, OWNER, eventually};
use nix::sys::signal::Signal;
use redb::{Database, ReadableTable, TableDefinition};
use serde_json::{Value, json};

use crate::{MAIN_JOB, MAIN_PLAN, assert_says, invoices};

const LOG: &str = "state/supervisor/audit.redb";
const RECORDS: TableDefinition<u64, &str> = TableDefinition::new("records");

#[test]
fn the_main_job_is_logged_step_by_step_each_by_the_process_that_did_it() {
    let node = Node::start();
    node.add("invoices.csv", invoices(2)).ok();
    node.script(MAIN_PLAN);
    let before = node.records().len();
    let turn = node.run(&["ask", MAIN_JOB]).ok();
    let approval = node.approve(turn["steps"][1]["approval_id"].as_str().unwrap()).ok();

    let records = &node.records()[before..];
    let line = |record: &Value| {
        let fields = ["source", "event", "tool", "identity", "verdict", "status"];
        fields.iter().filter_map(|field| record[field].as_str()).collect::<Vec<_>>().join(" ")
    };
    let expected = [
        "agent turn_started owner",
        "agent plan_made owner",
        "agent tool_called invoice_summary owner run",
        "agent tool_finished invoice_summary owner ok",
        "agent tool_called send_email owner approval",
        "approval approval_requested send_email owner pending",
        "agent tool_finished send_email owner pending_approval",
        "agent turn_finished owner pending_approval",
        "approval approval_granted send_email owner sending",
        "courier send_started send_email",
        "courier send_finished send_email done",
        "approval approval_settled send_email done",
    ];
    assert_eq!(records.iter().map(line).collect::<Vec<_>>(), expected);
    assert_eq!(records[2]["arguments"], json!({ "period": "last week" }));
    assert_eq!(records[3]["result"]["salted_sha256"].as_str().unwrap().len(), 64);
    assert_eq!((&records[2]["tainted"], &records[4]["tainted"]), (&json!(false), &json!(true)));
    assert!(records[8..].iter().all(|record| record["digest"] == approval["digest"]));
}

#[test]
fn a_send_is_on_the_disk_before_the_server_has_the_message() {
    let server = MailServer::start(&["--conduct", "stall"]);
    let mut node = Node::mailing_to(&server);
    let id = node.propose("Logged first");
    let mut approving = node.begin(&["approvals", "approve", &id]);
    eventually("the server has the message", || server.mails().pop());
    node.stop(Signal::SIGKILL);
    approving.wait().unwrap();
    // The services die one after another, so `approval` may still record that the courier is gone.
    let events = node.events_of(&id);
    assert_eq!(events.iter().rfind(|it| *it != "approval_settled").unwrap(), "send_started");
    node.run(&["audit", "verify"]).ok();
}

#[test]
fn refusals_are_logged_too() {
    let node = Node::start();
    node.tool("wire_money", json!({})).fails("there is no tool");
    node.approve("nonesuch").fails("there is no approval");
    node.run(&["config", "set", "owner.timezone", "Atlantis"]).fails("Atlantis");
    let records = node.records();
    let last: Vec<_> = records[records.len() - 4..].iter().map(|r| r["event"].clone()).collect();
    assert_eq!(last, ["tool_called", "tool_finished", "decision_refused", "setting_refused"]);
    assert_eq!(records[records.len() - 4]["verdict"], "refuse");
}

#[test]
fn no_request_document_address_or_password_stands_in_the_log() {
    let server = MailServer::start(&["--conduct", "refuse-recipient"]);
    let mut node = Node::mailing_to(&server);
    node.add("hushname.csv", "Date,Supplier,Total\n2026-03-02,Hushparty,1.00 EUR\n").ok();
    node.script(r#"send_email("hushto@example.com", "Hushbody" + invoice_summary("March 2026"))"#);
    let turn = node.run(&["ask", "Hushrequest for hushto@example.com"]).ok();
    node.approve(turn["steps"][1]["approval_id"].as_str().unwrap()).fails("refused");
    node.tool("hushtool", json!({})).fails("");
    node.tool("invoice_summary", json!({ "period": "hushperiod" })).fails("");
    node.run_with_input(&["owner", "password"], "hushpassword\n").ok();
    node.set("mail.smtp", "smtps://hushlogin@localhost:1");
    node.run_with_input(&["config", "set", "mail.password"], "hushsecret\n").ok();
    node.stop(Signal::SIGTERM);

    let log = String::from_utf8_lossy(&fs::read(node.path(LOG)).unwrap()).to_lowercase();
    assert_says(&log, "march 2026");
    assert!(!log.contains("hush") && !log.contains(OWNER), "{:#}", json!(node.records()));
}

#[test]
fn verify_names_a_record_that_was_changed_whether_or_not_the_node_runs() {
    let mut node = Node::start();
    node.run(&["approvals", "deny", &node.propose("No")]).ok();
    let denial = node.records().pop().unwrap()["seq"].as_u64().unwrap();
    node.run(&["audit", "verify"]).ok();
    node.stop(Signal::SIGTERM);
    {
        let log = Database::open(node.path(LOG)).unwrap();
        let change = log.begin_write().unwrap();
        let mut records = change.open_table(RECORDS).unwrap();
        let forged = records.get(denial).unwrap().unwrap().value().replace("denied", "granted");
        records.insert(denial, &*forged).unwrap();
        drop(records);
        change.commit().unwrap();
    }
    let cause = format!("fails at record {denial}");
    assert_eq!(node.run(&["audit", "verify"]).fails(&cause)["ok"], false);
    node.run(&["audit", "receipt", "1"]).fails("is damaged");
    node.start_again();
    assert_eq!(node.run(&["audit", "verify"]).fails(&cause)["broken"]["seq"], denial);
}

#[test]
fn a_log_that_was_emptied_or_removed_is_never_begun_anew() {
    let mut node = Node::start();
    node.stop(Signal::SIGTERM);
    let run = || node.try_to_start(&[]);
    node.write(LOG, "");
    run().fails("is damaged");
    node.run(&["audit", "verify"]).fails("is damaged");
    fs::remove_file(node.path(LOG)).unwrap();
    run().fails("is missing");
}

#[test]
fn a_folder_without_a_log_is_not_called_verified() {
    Home::default().run(&["audit", "verify"]).fails("there is no audit log in");
}

#[test]
fn records_are_filtered_by_time_tool_identity_and_verdict() {
    let node = Node::start();
    node.summary("today");
    node.propose("Filtered");
    node.tool("wire_money", json!({})).fails("there is no tool");
    node.script(r#"invoice_summary("today")"#);
    node.run(&["open", "ngari://chat?prompt=Invoices"]).ok();
    let found = |options: &[&str], field: &str| {
        let reply = node.run(&[&["audit", "show"], options].concat()).ok();
        reply.list("records").iter().map(|it| it[field].clone()).collect::<Vec<_>>()
    };
    assert_eq!(found(&["--verdict", "run"], "identity"), ["owner", "link"]);
    assert_eq!(found(&["--verdict", "run", "--identity", "link"], "tool"), ["invoice_summary"]);
    let mail = ["tool_called", "approval_requested", "tool_finished"];
    assert_eq!(found(&["--tool", "send_email"], "event"), mail);

    let refusal = found(&["--verdict", "refuse"], "time").pop().unwrap();
    let moment = refusal.as_str().unwrap();
    assert_eq!(found(&["--since", moment, "--until", moment], "verdict"), ["refuse"]);
    assert_eq!(found(&["--until", &moment[..10], "--verdict", "refuse"], "seq").len(), 1);
    assert!(found(&["--until", "2001-01-01"], "seq").is_empty());
}
