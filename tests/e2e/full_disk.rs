//! A disk that fills loses nothing, and lets nothing happen unlogged.

use std::fs::{self, File};

use ngari_harness::{Machine, MailServer, Node, Reply, eventually};
use serde_json::json;

use crate::{assert_says, invoices};

const RESERVE: &str = "state/supervisor/audit.reserve";

/// Something else takes the log's reserve, and calls use up the room in the log's own file.
fn call_until_the_log_is_full(disk: &Machine, node: &Node) {
    File::create(disk.path(RESERVE)).unwrap();
    disk.fill();
    let call = |_| node.tool("invoice_summary", json!({ "period": "today" }));
    let refused = (0..5000).map(call).find(|reply| reply.code != 0).unwrap();
    assert_says(&refused.fails("audit log")["error"].to_string(), "Free some space");
}

#[test]
fn with_no_room_for_the_log_nothing_is_sent_and_freeing_space_is_all_that_it_takes() {
    let (disk, server) = (Machine::with_disk_of(48), MailServer::start(&[]));
    let node = disk.home().start();
    node.set("mail.smtp", &server.url());
    let id = node.propose("Waiting");
    let code = node.recovery_code();
    call_until_the_log_is_full(&disk, &node);

    node.approve(&id).fails("No space left");
    assert!(server.mails().is_empty());
    assert_eq!(node.pending().len(), 1);
    let backup = node.path("backup").display().to_string();
    node.run(&["backup", "create", &backup]).ok();
    node.run_with_input(&["backup", "verify", &backup], &code).ok();
    let exported = node.run(&["audit", "export", &node.path("export").display().to_string()]).ok();
    assert_says(&exported["unsigned"].to_string(), "No space left");

    disk.free();
    node.approve(&id).ok();
    assert_eq!(server.only_mail().subject, "Waiting");
    node.run(&["audit", "verify"]).ok();
}

#[test]
fn an_outcome_that_cannot_be_written_down_is_told_and_is_final_only_once_it_is() {
    let (disk, server) = (Machine::with_disk_of(48), MailServer::start(&["--conduct", "stall"]));
    let node = disk.home().start();
    node.set("mail.smtp", &server.url());
    let id = node.propose("Under way");
    let approving = node.begin(&["approvals", "approve", &id]);
    eventually("the server has it", || server.mails().pop());
    call_until_the_log_is_full(&disk, &node);
    drop(server);

    let told = Reply::of(approving.wait_with_output().unwrap()).fails("not written down yet");
    assert_eq!(told["state"], "sending");
    disk.free();
    let shown = node.run(&["approvals", "show", &id]).ok();
    assert_eq!([&shown["state"], &shown["summary"]], [&json!("unknown"), &told["summary"]]);
}

#[test]
fn on_a_full_disk_the_log_lives_on_its_reserve_and_status_says_so() {
    let disk = Machine::with_disk_of(48);
    let node = disk.home().start();
    let held = || fs::metadata(disk.path(RESERVE)).unwrap().len();
    let (whole, warnings) = (held(), || node.run(&["status"]).ok()["warnings"].to_string());
    assert!(whole == 8 << 20 && !warnings().contains("disk"));

    disk.fill();
    let drawn_on = (0..5000).any(|_| {
        node.summary("today");
        held() < whole
    });
    assert!(drawn_on);
    assert_says(&warnings(), "The disk is nearly full");
    node.run(&["audit", "verify"]).ok();

    disk.free();
    assert!(!warnings().contains("disk") && held() == whole);
}

#[test]
fn a_document_that_does_not_fit_leaves_nothing_behind_and_replaces_nothing() {
    let disk = Machine::with_disk_of(48);
    let node = disk.home().start();
    node.add("invoices.csv", invoices(2)).ok();
    let larger = node.write("invoices.csv", invoices(2) + &"\n".repeat(50 << 20));
    node.run(&["documents", "add", &larger, "--replace"]).fails("No space left");

    let files = walkdir::WalkDir::new(disk.path("state/vault")).into_iter().flatten();
    assert_eq!(files.filter(|entry| entry.file_type().is_file()).count(), 1);
    assert_eq!(node.summary("last week")["totals"]["EUR"], "3.00");
}

#[test]
fn a_new_node_on_a_full_disk_says_so_and_starts_once_there_is_room() {
    let disk = Machine::with_disk_of(48);
    disk.fill();
    let home = disk.home();
    home.try_to_start(&[]).fails("No space left");
    disk.free();
    home.start().run(&["audit", "verify"]).ok();
}
