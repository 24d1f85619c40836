//! The keys stay with the notary, and change only as the log says.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::PathBuf;

use ngari_harness::{Argument, Home, Node, Probe};
use nix::sys::signal::Signal;
use serde_json::Value;

use crate::evidence::verified;
use crate::{SERVICES, assert_says};

pub(crate) const KEYS: &str = "state/supervisor/keys.json";

/// Both keys of a node that keeps them in a file, raw and in hex.
pub(crate) fn secret_keys(home: &Home) -> regex::bytes::Regex {
    let file: Value = serde_json::from_slice(&fs::read(home.path(KEYS)).unwrap()).unwrap();
    let bytes = hex::decode(file["kept"]["file"].as_str().unwrap()).unwrap();
    let escaped = |key: &[u8]| key.iter().map(|byte| format!(r"\x{byte:02x}")).collect();
    let forms: Vec<String> =
        bytes.chunks(32).flat_map(|it| [escaped(it), hex::encode(it)]).collect();
    regex::bytes::Regex::new(&format!("(?-u){}", forms.join("|"))).unwrap()
}

pub(crate) fn holders_of(keys: &regex::bytes::Regex, home: &Home) -> Vec<PathBuf> {
    let files = home.snapshot().into_iter();
    files.filter_map(|(path, bytes)| keys.is_match(&bytes?).then_some(path)).collect()
}

/// All that a process could have written to.
fn memory_of(pid: u32) -> Vec<u8> {
    let (mut all, memory) = (Vec::new(), File::open(format!("/proc/{pid}/mem")).unwrap());
    let maps = fs::read_to_string(format!("/proc/{pid}/maps")).unwrap();
    for line in maps.lines().filter(|line| line.contains(" rw")) {
        let (start, end) = line.split(' ').next().unwrap().split_once('-').unwrap();
        let [start, end] = [start, end].map(|address| u64::from_str_radix(address, 16).unwrap());
        let mut bytes = vec![0; (end - start) as usize];
        // A thread's stack may be gone by now.
        all.extend(memory.read_exact_at(&mut bytes, start).map(|()| bytes).unwrap_or_default());
    }
    all
}

#[test]
fn only_the_notary_has_a_key_in_its_memory_and_it_cannot_be_dumped() {
    let node = Node::start();
    node.set("mail.smtp", "smtps://box@localhost:1");
    node.run_with_input(&["config", "set", "mail.password"], "sesame\n").ok();
    node.approve(&node.propose("Signed")).fails("");
    let code = node.recovery_code();
    node.run(&["backup", "create", "backup"]).ok();
    let (keys, notary) = (secret_keys(&node), node.pid_of("notary"));
    for service in SERVICES.into_iter().filter(|service| *service != "notary") {
        let memory = memory_of(node.pid_of(service));
        assert_says(&String::from_utf8_lossy(&memory), node.path("state").to_str().unwrap());
        assert!(!keys.is_match(&memory), "{service}");
    }

    // Only root can look into a process that cannot be dumped.
    if nix::unistd::getuid().is_root() {
        let supervisor = memory_of(node.pid());
        assert!(keys.is_match(&memory_of(notary)) && !keys.is_match(&supervisor));
        assert!(!String::from_utf8_lossy(&supervisor).contains(&code));
        for pid in [notary, node.pid()] {
            let ask = [Argument::Number(libc::PR_GET_DUMPABLE.into())];
            assert_ne!(Probe::attach(pid).call(libc::SYS_prctl, &ask), Ok(1));
        }
    } else {
        for pid in [notary, node.pid()] {
            assert!(File::open(format!("/proc/{pid}/mem")).is_err());
        }
    }
}

#[test]
fn after_rotations_the_id_stays_and_the_first_key_verifies_everything() {
    let mut node = Node::start();
    let first = node.run(&["key", "show", "--out", "key.pem"]).ok();
    node.run(&["audit", "checkpoint", "--out", "early"]).ok();
    let old_file = fs::read(node.path(KEYS)).unwrap();
    let second = node.run(&["key", "rotate"]).ok();
    assert_eq!(node.run(&["status"])["public_key"], second["public_key"]);
    node.stop(Signal::SIGKILL);
    let third = node.run(&["key", "rotate"]).ok();
    assert!(first["public_key"] != second["public_key"]);
    assert!(second["public_key"] != third["public_key"]);

    node.start_again();
    assert_eq!(node.run(&["status"])["node_id"], first["node_id"]);
    node.run(&["audit", "export", "export"]).ok();
    assert_eq!(verified(&node, "export", Some("early")).ok().list("rotations").len(), 2);

    node.stop(Signal::SIGTERM);
    node.write(KEYS, old_file);
    node.try_to_start(&[]).fails("is not the one in the log");
}

#[test]
fn the_recovery_code_is_shown_once_and_stored_nowhere() {
    let node = Node::start();
    let code = node.recovery_code();
    node.run(&["key", "recovery-code"]).fails("was shown once");
    let anywhere = regex::bytes::Regex::new(&code.replace('-', "-?")).unwrap();
    assert!(holders_of(&anywhere, &node).is_empty());

    node.run(&["backup", "create", "old"]).ok();
    let mut unseen = node.command(&["key", "recovery-code", "--replace"]);
    let unseen = unseen.stdout(File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(unseen.status.code(), Some(1));
    let new = node.run(&["key", "recovery-code", "--replace"]).ok();
    node.run(&["backup", "create", "new"]).ok();
    let verify = |file, code| node.run_with_input(&["backup", "verify", file], code);
    verify("old", &code).ok();
    verify("new", &code).fails("does not open this backup");
    verify("new", new.text("recovery_code")).ok();
}

#[test]
fn the_node_keeps_its_key_and_says_plainly_how_it_is_stored() {
    let mut node = Node::start();
    let first = node.run(&["status"]).ok();
    assert_eq!(first["key_storage"], "an owner-only file, not protected by a TPM");
    node.crash_and_restart();
    assert_eq!(node.run(&["status"])["node_id"], first["node_id"]);
}

#[test]
fn a_lost_or_exposed_key_is_never_replaced_silently() {
    let mut node = Node::start();
    node.stop(Signal::SIGTERM);
    let key = node.path(KEYS);
    let run = || node.try_to_start(&[]);
    fs::set_permissions(&key, fs::Permissions::from_mode(0o644)).unwrap();
    assert_says(&run().fails("node key")["error"].to_string(), "600");
    fs::remove_file(&key).unwrap();
    run().fails("node key");
    assert!(!key.exists());
}
