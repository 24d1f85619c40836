//! Services come back, nothing outlives the node, and a folder has one node.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;

use ngari_harness::{Home, MailServer, Node, children_of, eventually, signal, status_of};
use nix::sys::signal::Signal;

use crate::{MAIN_JOB, MAIN_PLAN, SERVICES, assert_says, invoices};

fn is_alive(pid: u32) -> bool {
    status_of(pid, "State").is_some_and(|state| !state.starts_with('Z'))
}

#[test]
fn each_killed_service_comes_back_and_a_pending_approval_survives() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    node.add("invoices.csv", invoices(2)).ok();
    node.script(MAIN_PLAN);
    let id = node.propose("Kept");
    for (before, service) in SERVICES.into_iter().enumerate() {
        node.kill(service);
        node.wait_until_ready();
        assert_eq!(node.run(&["ask", MAIN_JOB]).ok()["state"], "pending_approval", "{service}");
        assert_eq!(node.pending().len(), before + 2);
    }
    for service in SERVICES {
        assert_eq!(node.service(service)["restarts"], 1, "{service}");
    }
    node.approve(&id).ok();
    assert_eq!(server.only_mail().subject, "Kept");

    let exits = node.records().into_iter().filter(|record| record["event"] == "service_exited");
    let exits: Vec<_> = exits.map(|record| record["arguments"]["service"].clone()).collect();
    assert_eq!(exits, SERVICES);
}

#[test]
fn while_the_notary_cannot_open_the_log_nothing_is_sent_and_status_says_why() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    let (id, node_id) = (node.propose("Waiting"), node.run(&["status"])["node_id"].clone());
    let (log, aside) = (node.path("state/supervisor/audit.redb"), node.path("aside"));
    fs::rename(&log, &aside).unwrap();
    signal(node.pid_of("notary"), Signal::SIGKILL);

    let failed = eventually("it has failed", || {
        Some(node.service("notary")).filter(|service| service["state"] == "failed")
    });
    assert_says(failed["error"]["message"].as_str().unwrap(), "audit.redb is missing");
    assert_eq!(node.run(&["status"])["node_id"], node_id);
    node.approve(&id).fails("");
    assert!(server.mails().is_empty());

    fs::rename(&aside, &log).unwrap();
    node.wait_until_ready();
    node.approve(&id).ok();
    assert_eq!(server.only_mail().subject, "Waiting");
    node.run(&["audit", "verify"]).ok();
}

#[test]
fn a_service_that_hangs_is_replaced_and_approvals_work_meanwhile() {
    let server = MailServer::start(&[]);
    let node = Node::mailing_to(&server);
    let id = node.propose("Meanwhile");
    let hung = node.pid_of("agent");
    signal(hung, Signal::SIGSTOP);

    assert_eq!(node.run(&["status"])["ready"], false);
    node.approve(&id).ok();
    eventually("the hung service is gone", || (!is_alive(hung)).then_some(()));
    node.wait_until_ready();
    eventually("the cause is logged", || {
        node.records().into_iter().find(|r| r["detail"] == "killed: it missed a health check")
    });
}

#[test]
fn a_service_that_cannot_start_is_shown_with_its_cause_and_recovers() {
    let mut node = Node::start();
    node.stop(Signal::SIGTERM);
    let store = node.path("state/courier/courier.redb");
    let whole = fs::read(&store).unwrap();
    fs::write(&store, "not a store").unwrap();
    node.launch_again();

    let failed = eventually("it has failed", || {
        Some(node.service("courier")).filter(|service| service["state"] == "failed")
    });
    assert_says(failed["error"]["message"].as_str().unwrap(), "courier.redb");
    assert_eq!(fs::read_to_string(&store).unwrap(), "not a store");
    fs::rename(node.write("whole.redb", whole), &store).unwrap();
    node.wait_until_ready();
}

#[test]
fn no_child_outlives_the_supervisor_however_it_ends() {
    for (with, code) in
        [(Signal::SIGTERM, Some(0)), (Signal::SIGINT, Some(0)), (Signal::SIGKILL, None)]
    {
        let mut node = Node::start();
        let children: Vec<u32> = children_of(node.pid()).iter().map(|child| child.0).collect();
        assert_eq!(children.len(), SERVICES.len());
        // This one cannot notice that its channel has closed.
        if with == Signal::SIGKILL {
            signal(children[0], Signal::SIGSTOP);
        }
        assert_eq!(node.stop(with), code);
        eventually("all are gone", || (!children.iter().copied().any(is_alive)).then_some(()));
        let stopped_in_order = node.records().last().unwrap()["event"] == "node_stopped";
        assert_eq!(stopped_in_order, code.is_some());
    }
}

#[test]
fn a_second_node_in_one_folder_is_refused_and_the_first_goes_on() {
    let node = Node::start();
    let second = ["run", "--model", "none", "--console", "127.0.0.1:0"];
    node.run(&second).fails("is in use by another node");
    node.propose("Still here");
}

#[test]
fn all_that_the_node_stores_is_for_its_account_alone() {
    let node = Node::start();
    node.add("invoices.csv", invoices(1)).ok();
    node.approve(&node.propose("Filed")).ok();
    for entry in walkdir::WalkDir::new(node.path("state")).into_iter().flatten() {
        let mode = entry.metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{}", entry.path().display());
    }
}

#[test]
fn a_state_folder_may_have_a_long_path_with_spaces() {
    let scratch = tempfile::tempdir().unwrap();
    let node = Home::default().with("NGARI_STATE", scratch.path().join("é f".repeat(50))).start();
    node.approve(&node.propose("Far")).ok();
}

#[test]
fn the_health_route_answers_its_own_host_and_no_foreign_host_or_origin() {
    let mut node = Node::start();
    let url = node.run(&["status"])["endpoints"]["console"].as_str().unwrap().to_owned();
    let address = url.trim_start_matches("http://");
    let get = |headers: &str| {
        let mut stream = TcpStream::connect(address).unwrap();
        write!(stream, "GET /health HTTP/1.1\r\n{headers}\r\nconnection: close\r\n\r\n").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    assert_says(&get(&format!("host: {address}\r\norigin: {url}")), r#"{"ready":true}"#);
    assert_says(&get("host: example.com"), "403 Forbidden");
    assert_says(&get(&format!("host: {address}\r\norigin: http://example.com")), "403 Forbidden");

    node.stop(Signal::SIGTERM);
    let refusals = node.records().into_iter().find(|record| record["event"] == "requests_refused");
    assert_eq!(refusals.unwrap()["arguments"]["count"], "2");
}
