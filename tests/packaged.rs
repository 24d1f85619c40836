//! The node as the image and the package install it, with an executable for each process.

// A helper that cannot go on should fail its test.
#![allow(clippy::unwrap_used)]

use std::fs;

use ngari_harness::{Home, MailServer, Node, eventually};
use nix::sys::signal::Signal;

/// The kernel keeps only its first 15 bytes.
fn name_of(pid: u32) -> String {
    fs::read_to_string(format!("/proc/{pid}/comm")).unwrap().trim_end().to_owned()
}

fn services(node: &Node) -> Vec<String> {
    let status = node.run(&["status"]).ok();
    status.list("services").iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_process_runs_its_own_executable_and_the_node_reads_sends_and_backs_up() {
    let (mut node, server) = (Home::default().packaged().start(), MailServer::start(&[]));
    assert_eq!(name_of(node.pid()), "ngari-supervisor"[..15]);
    for service in services(&node).iter().filter(|service| *service != "notary") {
        let executable = fs::read_link(format!("/proc/{}/exe", node.pid_of(service))).unwrap();
        assert_eq!(executable, node.path(&format!("root/usr/libexec/ngari/ngari-{service}")));
    }

    node.add("note.txt", "The flour comes on Tuesdays.").ok();
    assert_eq!(node.search("flour").len(), 1);
    node.set("mail.smtp", &server.url());
    node.approve(&node.propose("Packaged")).ok();
    assert_eq!(server.only_mail().subject, "Packaged");
    let code = node.recovery_code();
    node.run(&["backup", "create", "backup"]).ok();
    node.run_with_input(&["backup", "verify", "backup"], &code).ok();
    node.try_to_start(&[]).fails("is in use by another node");

    // An upgrade replaces the files while the node runs.
    fs::remove_dir_all(node.path("root/usr/libexec")).unwrap();
    services(&node).iter().for_each(|service| node.kill(service));
    eventually("the last exit is logged", || {
        node.records().into_iter().find(|it| it["arguments"]["service"] == "notary")
    });
    assert_eq!(node.stop(Signal::SIGTERM), Some(0));
    node.run(&["audit", "verify"]).ok();
}

#[test]
fn a_missing_executable_is_named_and_no_node_starts() {
    let home = Home::default().packaged();
    fs::remove_file(home.path("root/usr/libexec/ngari/ngari-notary")).unwrap();
    home.try_to_start(&[]).fails("ngari-notary");
    assert!(!home.path("state").exists());
}
