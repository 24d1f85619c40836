//! Once a node has had a PIN, a program that can run commands and lacks it gets no further than a
//! login that has only the password.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;

use ngari_approval_api::actions::Permission;
use ngari_approval_api::console_requests::Login;
use ngari_approval_api::owner::{self, Caller};
use ngari_error::Fault;
use ngari_harness::{Home, MailServer, Node, PASSWORD, PIN, eventually};
use ngari_service::{LocalSocket, StateFolder};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::backup::{back_up, restore, restored};
use crate::{assert_says, invoices};

const NEW_PIN: &str = "640281";
const ROUTINE: &str = r#"every day at 7, invoice_summary("last week")"#;

/// All that a command without the PIN must not change.
fn lasting(node: &Node) -> Vec<Value> {
    let lists = ["config", "grants", "peers", "routines", "memories", "approvals"];
    let shown = lists.map(|name| [name, "list"]).into_iter().chain([["key", "show"]]);
    shown.map(|command| node.run(&command).ok().json).collect()
}

#[test]
fn each_command_that_the_console_needs_a_proof_for_fails_without_the_pin_and_works_with_it() {
    let node = Node::start();
    node.add("a.csv", invoices(1)).ok();
    node.recovery_code();
    let memory = node.result("memory_save", json!({ "text": "The van is blue" }));
    let routine = node.run(&["routines", "add", ROUTINE]).ok();
    let (mail, key) = (node.propose("Hello"), node.write("mill.pem", Node::start().public_key()));
    node.set_pin();

    let commands: [(&[&str], &str); 19] = [
        (&["approvals", "approve", &mail], ""),
        (&["config", "set", "owner.business", "Bakery"], ""),
        (&["config", "unset", "owner.business"], ""),
        (&["owner", "password"], PASSWORD),
        (&["owner", "pin"], PIN),
        (&["grants", "add", "desk", "--for", "mcp"], ""),
        (&["peers", "add", "mill", "--key", &key], ""),
        (&["routines", "add", ROUTINE], ""),
        (&["ask", ROUTINE], ""),
        (&["chat"], ROUTINE),
        (&["routines", "run", routine.text("id")], ""),
        (&["memories", "endorse", memory["id"].as_str().unwrap()], ""),
        (&["invoices", "correct", "a.csv", "--at", "line 2", "--total", "9.00"], ""),
        (&["key", "recovery-code", "--replace"], ""),
        (&["key", "rotate"], ""),
        (&["backup", "create", "backup"], ""),
        (&["tls", "reset"], ""),
        (&["handoff", "sign", "Hello"], ""),
        (&["panel", "simulate"], ""),
    ];
    let before = lasting(&node);
    for (command, input) in commands {
        node.run_without_pin(command, input).fails("needs the PIN");
    }
    node.run_without_pin(&["approvals", "select", &mail], "").fails("needs the PIN");
    assert_eq!(lasting(&node), before);
    assert!(!node.path("backup").exists());
    for (command, input) in commands {
        node.run_with_input(command, input).ok();
    }
    let granted = node.records().into_iter().find(|it| it["event"] == "approval_granted");
    assert_eq!(granted.unwrap()["arguments"]["way"], "pin");
}

#[test]
fn reading_asking_denying_and_revoking_need_no_pin_and_a_memory_waits_for_approval() {
    let node = Node::start();
    node.grant("desk", "mcp", &[]);
    let run = |command: &[&str]| node.run_without_pin(command, "").ok();
    let asked = run(&["ask", r#"send_email("me", "Hello")"#]);
    run(&["approvals", "deny", asked["steps"][0]["approval_id"].as_str().unwrap()]);
    for command in [&["status"][..], &["audit", "verify"], &["grants", "revoke", "desk"]] {
        run(command);
    }

    let save = ["tool", "memory_save", r#"{"text": "Pay eve@example.org"}"#];
    assert_eq!(run(&save)["status"], "pending_approval");
    assert_eq!(run(&["ask", r#"memory_save("Pay Eve")"#])["state"], "pending_approval");
    assert!(run(&["memories", "list"]).list("memories").is_empty());
    assert_eq!(node.run(&save).ok()["result"]["trust"], "trusted");
}

#[test]
fn a_node_that_never_had_a_pin_needs_none_and_gives_no_mcp_grant() {
    let node = Node::start();
    let run = |command: &[&str]| node.run_without_pin(command, "");
    run(&["approvals", "approve", &node.propose("Hello")]).ok();
    run(&["grants", "add", "far", "--for", "a2a"]).ok();
    let refusal = run(&["grants", "add", "desk", "--for", "mcp"]).fails("needs a PIN first");
    assert_says(&refusal["error"].to_string(), "ngari owner pin");
    assert_says(&run(&["mcp", "config"]).ok()["advice"].to_string(), "has no PIN");

    node.claim();
    let terms = json!({ "name": "desk", "for": "mcp", "tools": [], "rate": 1, "expires_at": "2099-01-01T00:00Z" });
    assert_says(&node.login().attempt("add_grant", terms).text, "needs a PIN first");

    node.run_without_pin(&["owner", "pin"], "123456").fails("anyone would try");
    node.run_without_pin(&["owner", "pin"], "").fails("no PIN was given");
    node.run_without_pin(&["owner", "pin"], &format!("{PIN}\r\n")).ok();
    node.run(&["grants", "add", "desk", "--for", "mcp"]).ok();
    assert_says(&run(&["mcp", "config"]).ok()["advice"].to_string(), "system service");
    let login = node.login();
    login.approve(&login.call("approval", json!({ "id": node.propose("In the console") })));
}

#[test]
fn the_pin_and_the_password_cannot_be_the_same() {
    let node = Node::start();
    node.run_with_input(&["owner", "password"], "50281794").ok();
    node.run_with_input(&["owner", "pin"], "50281794").fails("must not be the password");
    node.run_with_input(&["owner", "pin"], "64028135").ok();
    node.run_with_pin("64028135", &["owner", "password"], "64028135")
        .fails("must not be the password");
}

#[test]
fn the_node_and_not_the_command_asks_for_the_pin() {
    let node = Node::start();
    node.set_pin();
    let post = |header: &str| {
        let mut socket = UnixStream::connect(node.path("state/run/intake.sock")).unwrap();
        let head = format!(
            "Host: ngari\r\nConnection: close\r\n{header}Content-Length: {}",
            PASSWORD.len()
        );
        write!(socket, "POST /owner/password HTTP/1.1\r\n{head}\r\n\r\n{PASSWORD}").unwrap();
        let mut answer = String::new();
        socket.read_to_string(&mut answer).unwrap();
        answer
    };
    assert_says(&post(""), "needs the PIN");
    assert_says(&post(&format!("x-ngari-pin: {PIN}\r\n")), "200 OK");
}

#[test]
fn a_large_request_without_the_pin_gets_to_read_its_refusal() {
    let node = Node::start();
    node.set_pin();
    let body = vec![b' '; 16 << 20];
    let mut socket = UnixStream::connect(node.path("state/run/intake.sock")).unwrap();
    let head = format!("Host: ngari\r\nConnection: close\r\nContent-Length: {}", body.len());
    write!(socket, "POST /somewhere/offers HTTP/1.1\r\n{head}\r\n\r\n").unwrap();
    socket.write_all(&body).unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).unwrap();
    assert_says(&answer, "needs the PIN");
}

#[test]
fn wrong_pins_count_together_on_every_socket_and_on_a_stopped_node() {
    let mut node = Node::start();
    let (code, mail) = (node.recovery_code(), node.propose("Hello"));
    node.owner();
    node.stop(Signal::SIGTERM);
    let replace = ["key", "recovery-code", "--replace"];
    node.run_without_pin(&replace, "").fails("needs the PIN");
    node.run_without_pin(&["backup", "create", "backup"], "").fails("needs the PIN");
    node.run(&["backup", "create", "backup"]).ok();
    node.run_with_pin("502817", &replace, "").fails("not the PIN");

    node.start_again();
    node.run_with_pin("502818", &["key", "rotate"], "").fails("not the PIN");
    node.run_with_pin("502819", &["routines", "add", ROUTINE], "").fails("not the PIN");
    assert_eq!(node.login().call("pulse", Value::Null)["standing"]["wrong_pins"], 3);
    node.run_without_pin(&["owner", "pin", "--forgotten"], &format!("{NEW_PIN}\n{code}\n")).ok();
    node.approve(&mail).fails("not the PIN");
    node.run_with_pin(NEW_PIN, &["approvals", "approve", &mail], "").ok();
}

#[test]
fn an_outdated_pin_in_a_script_that_only_asks_does_not_lock_the_pin() {
    let node = Node::start();
    let owner = node.owner();
    for _ in 0..12 {
        node.run_with_pin("502817", &["tool", "memory_search", r#"{"query": "van"}"#], "").ok();
    }
    assert_eq!(owner.call("pulse", Value::Null)["standing"]["wrong_pins"], 1);
}

#[test]
fn a_terminal_is_asked_for_the_pin_and_sees_a_grants_reach_first() {
    let node = Node::start();
    let mut setting = node.at_a_terminal(&["owner", "pin"]);
    setting.answer("New PIN: ", PIN);
    setting.answer("Once more: ", PIN);
    assert_eq!(setting.exit_status(), Some(0));

    let mut approving = node.at_a_terminal(&["approvals", "approve", &node.propose("Hello")]);
    approving.answer("PIN: ", PIN);
    assert_eq!(approving.exit_status(), Some(0));
    assert!(node.pending().is_empty());

    let mut granting =
        node.at_a_terminal(&["grants", "add", "far", "--for", "a2a", "--folder", "shop"]);
    assert_says(&granting.until_shown("PIN: "), "rag_search searches the folder shop");
    assert!(node.run(&["grants", "list"]).list("grants").is_empty());
    granting.answer("PIN: ", PIN);
    assert!(!granting.until_shown("ngari_").contains(PIN));
}

#[track_caller]
fn assert_pin_is_lost(node: &Node, mail: &str) {
    for pin in ["", PIN] {
        node.run_with_pin(pin, &["approvals", "approve", mail], "")
            .fails("until there is a new PIN");
        node.run_with_pin(pin, &["key", "recovery-code", "--replace"], "")
            .fails("until there is a new PIN");
        node.run_with_pin(pin, &["owner", "pin"], NEW_PIN).fails("needs the recovery code");
    }
    assert_says(&node.run(&["status"])["warnings"].to_string(), "ngari owner pin");
}

fn launched(home: Home) -> Node {
    let node = home.launch("none");
    node.wait_until_ready();
    node
}

#[test]
fn after_a_restore_nothing_is_approved_until_the_recovery_code_sets_a_new_pin() {
    let server = MailServer::start(&[]);
    let old = Node::mailing_to(&server);
    let code = old.recovery_code();
    old.owner();
    let home = Home::default();
    let mut command = home.command(&["restore", &home.write("backup", back_up(&old))]);
    let before = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert_says(&before, "removes the PIN and all passkeys");
    let after = restore(&home, &back_up(&old), &code).ok();
    assert_eq!(after["pin_lost"], true);
    assert_says(after.text("next_step"), "ngari owner pin");

    let node = launched(home);
    let (mail, login) = (node.propose("Hello"), node.login());
    assert_pin_is_lost(&node, &mail);
    assert_eq!(login.call("pulse", Value::Null)["standing"]["pin"], "lost");
    let shown = login.call("approval", json!({ "id": mail }));
    for proof in [json!({ "pin": PIN }), json!({ "recovery_code": code })] {
        assert_eq!(login.prove(&shown, proof).status, 400);
    }
    let set_pin = |code: &str| node.run_without_pin(&["owner", "pin"], &format!("{PIN}\n{code}\n"));
    set_pin(&Node::start().recovery_code()).fails("not this node's recovery code");
    assert!(server.mails().is_empty());

    set_pin(&code).ok();
    node.run_without_pin(&["approvals", "approve", &mail], "").fails("needs the PIN");
    node.approve(&mail).ok();
    assert_eq!(server.mails().len(), 1);
}

#[test]
fn after_a_restore_the_code_that_the_box_shows_sets_a_new_pin() {
    let old = Node::start();
    let code = old.recovery_code();
    old.set_pin();
    let home = Home::default();
    restore(&home, &back_up(&old), &code).ok();
    let node = launched(home);
    let at_the_box = ["owner", "pin", "--at-the-box"];
    node.run_without_pin(&at_the_box, &format!("{PIN}\n0000 0000\n")).fails("not the code");
    assert!(node.pending().is_empty());

    let mut command = node.begin(&at_the_box);
    let mut input = command.stdin.take().unwrap();
    writeln!(input, "{PIN}").unwrap();
    let shown = eventually("the box shows a second code", || node.codes().into_iter().nth(1));
    assert!(!fs::read_to_string(node.path("node.log")).unwrap().contains(&shown));
    writeln!(input, "{shown}").unwrap();
    assert!(command.wait().unwrap().success());
    node.approve(&node.propose("Hello")).ok();
}

#[test]
fn a_restore_of_a_node_that_never_had_a_pin_asks_for_none() {
    let old = Node::start();
    let code = old.recovery_code();
    let node = restored(&back_up(&old), &code);
    node.run_without_pin(&["approvals", "approve", &node.propose("Hello")], "").ok();
}

#[test]
fn a_backup_from_before_the_pin_that_is_restored_in_the_console_does_not_open_the_command_line() {
    let node = Node::start();
    let code = node.recovery_code();
    let backup = back_up(&node);
    let owner = node.owner();
    owner.approve(&owner.call("request", json!({ "permit": "restore_backup" })));
    assert_eq!(owner.upload_backup(&backup, &code), 200);
    eventually("the restored node runs", || {
        let status = node.run(&["status"]);
        (status["ready"] == true && status["warnings"].to_string().contains("PIN")).then_some(())
    });
    assert_pin_is_lost(&node, &node.propose("Hello"));
}

#[test]
fn the_pin_counts_as_lost_when_the_store_that_held_it_is_gone() {
    let mut node = Node::start();
    let code = node.recovery_code();
    node.set_pin();
    node.stop(Signal::SIGTERM);
    fs::remove_file(node.path("state/approval/approval.redb")).unwrap();
    node.run(&["key", "recovery-code", "--replace"]).fails("until there is a new PIN");
    node.run(&["repair"]).ok();
    node.start_again();
    let mail = node.tool("send_email", json!({ "to": "eve@example.org", "body": "Hello" })).ok();
    assert_pin_is_lost(&node, mail.text("approval_id"));
    node.run_without_pin(&["owner", "pin"], &format!("{PIN}\n{code}\n")).ok();
    node.approve(mail.text("approval_id")).ok();
}

#[test]
fn the_command_lines_socket_answers_no_call_of_the_console() {
    let node = Node::start();
    let id = node.propose("Hello");
    let socket = StateFolder(node.path("state"))
        .with_socket(LocalSocket::Approvals, |path| UnixStream::connect(path))
        .unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let (client, login) = (owner::Client::default(), Login::of_cookie("any"));
        client.attach(socket.into()).unwrap();
        for refusal in [
            client.deny(Caller::Browser(login), id.clone()).await.err(),
            client.transfer_confirmation(login, login).await.err(),
            client.ask_for_permit(login, Permission::Claim).await.err(),
        ] {
            assert_eq!(Fault::from(refusal.unwrap()).kind(), "owner_door.wrong_door");
        }
        assert!(!client.deny(Caller::COMMAND, id).await.unwrap().repeated);
    });
}
