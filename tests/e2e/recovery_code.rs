//! A new recovery code counts only once it is confirmed, and the old one holds until then.

use std::fs::File;

use ngari_harness::{Browser, Node};
use serde_json::{Value, json};

use crate::assert_says;
use crate::backup::back_up;

fn opens_new_backups(node: &Node, code: &str) -> bool {
    back_up(node);
    node.run_with_input(&["backup", "verify", "backup"], code).code == 0
}

fn shown_in_the_console(owner: &Browser) -> String {
    owner.approve(&owner.call("request", json!({ "permit": "make_recovery_code" })));
    owner.call("new_recovery_code", Value::Null).as_str().unwrap().into()
}

#[test]
fn in_the_console_a_code_counts_for_every_device_once_it_is_typed_back() {
    let node = Node::start();
    let (owner, other_device) = (node.owner(), node.login());
    let is_said_to_exist =
        || other_device.call("pulse", Value::Null)["status"]["has_recovery_code"] == true;
    let confirm = |code: &str| owner.attempt("confirm_recovery_code", json!({ "code": code }));

    let on_paper = shown_in_the_console(&owner);
    assert!(!is_said_to_exist());
    node.run(&["backup", "create", "backup"]).fails("no recovery code");
    assert_eq!(confirm(&on_paper).status, 200);
    assert!(is_said_to_exist());

    let abandoned = shown_in_the_console(&owner);
    assert!(opens_new_backups(&node, &on_paper) && !opens_new_backups(&node, &abandoned));
    let new = shown_in_the_console(&owner);
    for wrong in [&abandoned, &on_paper, &Node::start().recovery_code()] {
        assert_says(&confirm(wrong).text, "earlier code still holds");
    }
    assert_eq!(confirm(&new.to_lowercase()).status, 200);
    assert!(opens_new_backups(&node, &new) && !opens_new_backups(&node, &on_paper));
}

#[test]
fn a_restart_before_the_confirmation_leaves_the_old_code() {
    let mut node = Node::start();
    let on_paper = node.recovery_code();
    let unconfirmed = shown_in_the_console(&node.owner());
    node.crash_and_restart();
    let answer = node.login().attempt("confirm_recovery_code", json!({ "code": unconfirmed }));
    assert_says(&answer.text, "earlier code still holds");
    assert!(opens_new_backups(&node, &on_paper));
}

#[test]
fn a_code_that_a_command_could_not_show_or_that_is_not_typed_back_replaces_nothing() {
    let node = Node::start();
    let (on_paper, replace) = (node.recovery_code(), ["key", "recovery-code", "--replace"]);
    let unseen = node.command(&replace).stdout(File::create("/dev/full").unwrap()).output();
    assert_eq!(unseen.unwrap().status.code(), Some(1));
    assert!(opens_new_backups(&node, &on_paper));

    let mut given_up = node.at_a_terminal(&replace);
    given_up.answer("Recovery code: ", &on_paper);
    given_up.answer("Recovery code: ", "");
    assert_eq!(given_up.exit_status(), Some(1));
    assert!(opens_new_backups(&node, &on_paper));

    let mut typed_back = node.at_a_terminal(&replace);
    let shown = typed_back.until_shown("Recovery code: ");
    let new = shown.split_whitespace().find(|word| word.len() == on_paper.len()).unwrap();
    typed_back.answer("Recovery code: ", new);
    assert_eq!(typed_back.exit_status(), Some(0));
    assert!(opens_new_backups(&node, new) && !opens_new_backups(&node, &on_paper));
}
