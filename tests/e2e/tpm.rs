//! Keys that are sealed to a TPM open there and nowhere else, but for the recovery code.

use std::fs;

use ngari_harness::{Home, MailServer, Node, Tpm};
use nix::sys::signal::Signal;

use crate::evidence::verified;
use crate::keys::{KEYS, holders_of, secret_keys};
use crate::{assert_says, invoices};

const REFUSAL: &str = "does not release the node key";

#[test]
fn a_sealed_node_restarts_refuses_after_a_pcr_has_changed_and_recovers_by_its_code() {
    let mut tpm = Tpm::start();
    let mut node = Home::default().sealing_to(&tpm).start();
    let first = node.run(&["status"]).ok();
    assert_says(first.text("key_storage"), "sealed to the TPM at swtpm:");
    assert_says(&first["warnings"].to_string(), "ngari key recovery-code");
    let code = node.recovery_code();

    node.stop(Signal::SIGTERM);
    tpm.reboot();
    tpm.extend(9);
    node.start_again();
    assert_eq!(node.run(&["status"])["public_key"], first["public_key"]);

    node.stop(Signal::SIGTERM);
    tpm.extend(7);
    let sealed = fs::read(node.path(KEYS)).unwrap();
    assert_says(&node.try_to_start(&[]).fails(REFUSAL)["error"].to_string(), "ngari key recover");
    node.try_to_start(&["--tpm", &tpm.device]).fails(REFUSAL);
    node.run(&["key", "rotate"]).fails(REFUSAL);
    node.run(&["audit", "verify"]).ok();
    assert_eq!(fs::read(node.path(KEYS)).unwrap(), sealed);

    let before = node.snapshot();
    let recover = |code: &str| node.run_with_input(&["key", "recover"], code);
    recover(&Node::start().recovery_code()).fails("not this node's recovery code");
    recover(&code[1..]).fails("mistyped");
    assert!(node.snapshot() == before);

    assert_eq!(recover(&code.to_lowercase()).ok()["sealed"], true);
    node.start_again();
    assert_eq!(node.run(&["status"])["public_key"], first["public_key"]);
    assert!(node.records().iter().any(|record| record["event"] == "key_recovered"));
}

#[test]
fn a_key_in_a_file_moves_into_the_tpm_and_never_falls_back() {
    let (mut tpm, mut node) = (Tpm::start(), Node::start());
    let (keys, id) = (secret_keys(&node), node.run(&["status"])["node_id"].clone());
    assert_eq!(holders_of(&keys, &node), [node.path(KEYS)]);
    node.run(&["key", "seal", "--tpm", "swtpm:path=/nonexistent"]).fails("cannot seal");
    assert_eq!(node.run(&["status"])["sealed"], false);

    node.run(&["key", "seal", "--tpm", &tpm.device, "--pcrs", "0+7"]).ok();
    assert_says(node.run(&["status"]).text("key_storage"), "PCRs 0+7");
    assert!(holders_of(&keys, &node).is_empty());
    node.crash_and_restart();
    assert_eq!(node.run(&["status"])["node_id"], id);

    node.run(&["key", "seal", "--tpm", &tpm.device]).ok();
    node.stop(Signal::SIGTERM);
    node.try_to_start(&["--tpm", &tpm.device, "--pcrs", "7"]).fails("sealed to PCRs 0+7");
    node.try_to_start(&["--tpm", &Tpm::start().device]).fails(REFUSAL);
    tpm.extend(0);
    node.try_to_start(&[]).fails(REFUSAL);
    tpm.power_off();
    node.try_to_start(&[]).fails(REFUSAL);
    tpm.reboot();
    node.start_again();
    assert_eq!(node.run(&["status"])["node_id"], id);
}

#[test]
fn a_running_node_whose_tpm_has_died_keeps_its_key_for_a_last_backup() {
    let mut tpm = Tpm::start();
    let node = Home::default().sealing_to(&tpm).start();
    let code = node.recovery_code();
    tpm.power_off();
    node.run(&["key", "rotate"]).fails("cannot seal");
    node.run(&["key", "recovery-code", "--replace"]).fails("cannot seal");
    node.approve(&node.propose("Still signed")).ok();
    node.run(&["backup", "create", "backup"]).ok();
    node.run_with_input(&["backup", "verify", "backup"], &code).ok();
}

#[test]
fn status_warns_when_the_firmware_has_measured_nothing_into_the_pcrs() {
    let tpm = Tpm::start();
    let node = Home::default().sealing_to(&tpm).start();
    assert_says(&node.run(&["status"])["warnings"].to_string(), "effectively unenforced");
    tpm.extend(7);
    node.run(&["key", "seal", "--tpm", &tpm.device]).ok();
    assert!(node.run(&["status"])["tpm_warning"].is_null());
}

#[test]
fn a_new_node_whose_tpm_does_not_answer_makes_no_key() {
    let home = Home::default();
    home.try_to_start(&["--tpm", "swtpm:path=/nonexistent"]).fails("cannot seal");
    assert_eq!(fs::read_dir(home.path("state")).unwrap().count(), 0);
}

#[test]
fn a_rotated_node_is_restored_under_another_tpm_with_its_identity_log_data_and_password() {
    let server = MailServer::start(&["--security", "tls", "--password", "sesame"]);
    let home = || Home::default().with("SSL_CERT_FILE", server.certificate());
    let (old_tpm, new_tpm) = (Tpm::start(), Tpm::start());
    let mut old = home().sealing_to(&old_tpm).start();
    let (code, blank) = (old.recovery_code(), home());
    let [first_key, backup] = ["key.pem", "backup"].map(|it| blank.write(it, ""));
    old.run(&["key", "show", "--out", &first_key]).ok();
    old.add("invoices.csv", invoices(3)).ok();
    old.set("mail.smtp", &format!("smtps://box@localhost:{}", server.port));
    old.run_with_input(&["config", "set", "mail.password"], "sesame\n").ok();
    let rotated = old.run(&["key", "rotate"]).ok();
    let history = old.records();
    old.run(&["backup", "create", &backup]).ok();
    old.stop(Signal::SIGKILL);
    drop((old, old_tpm));

    let restore =
        |flags: &[&str]| blank.run_with_input(&[&["restore", &backup], flags].concat(), &code);
    restore(&[]).fails("cannot seal");
    assert_eq!(restore(&["--tpm", &new_tpm.device]).ok()["sealed"], true);
    let new = blank.start();
    let status = new.run(&["status"]).ok();
    assert_says(status.text("key_storage"), &new_tpm.device);
    assert_eq!(status["node_id"], rotated["node_id"]);
    assert_eq!(status["public_key"], rotated["public_key"]);
    assert_eq!(new.records()[..history.len()], history);
    assert_eq!(new.summary("last week")["totals"]["EUR"], "6.00");
    new.approve(&new.propose("From the new board")).ok();
    assert_eq!(server.only_mail().login.as_deref(), Some("box"));

    new.run(&["audit", "export", "export"]).ok();
    let verdict = verified(&new, "export", None).ok();
    assert_eq!((verdict.list("rotations").len(), verdict.list("epochs").len()), (1, 1));
}
