//! A backup brings everything back, and does nothing a second time.

use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::{AtomicBool, Ordering};

use ngari_harness::{Home, MailServer, Node, Reply, eventually, signal};
use ngari_keys::RecoveryCode;
use nix::sys::signal::Signal;
use serde_json::json;

use crate::evidence::verified;
use crate::handoffs::{MAIL_ME, assert_refused, signed, submit};
use crate::{assert_says, invoices};

pub(crate) fn back_up(node: &Node) -> Vec<u8> {
    node.run(&["backup", "create", "backup"]).ok();
    fs::read(node.path("backup")).unwrap()
}

pub(crate) fn restore(home: &Home, backup: &[u8], code: &str) -> Reply {
    home.run_with_input(&["restore", &home.write("backup", backup)], code)
}

pub(crate) fn restored(backup: &[u8], code: &str) -> Node {
    let home = Home::default();
    restore(&home, backup, code).ok();
    home.start()
}

#[test]
fn an_old_backup_does_not_send_again_what_was_sent_since_and_the_verifier_reports_it() {
    let server = MailServer::start(&[]);
    let mut old = Node::mailing_to(&server);
    let (code, id) = (old.recovery_code(), old.propose("Pay the supplier"));
    let backup = back_up(&old);
    old.approve(&id).ok();
    old.stop(Signal::SIGTERM);

    let mut new = restored(&backup, &code);
    assert!(new.pending().is_empty());
    assert_eq!(new.approve(&id).fails("came out of a backup")["state"], "void");
    assert_eq!(new.events_of(&id).iter().filter(|event| *event == "approval_voided").count(), 1);
    new.write("mail.eml", server.only_mail().raw);
    new.write("key.pem", old.run(&["key", "show"]).ok().text("public_key"));
    new.run(&["audit", "export", "export"]).ok();
    assert_eq!(verified(&new, "export", None).ok().list("epochs").len(), 1);
    verified(&new, "export", Some("mail.eml")).fails("the node was restored at record");

    new.run(&["audit", "receipt", &id, "--out", "receipt"]).ok();
    assert_eq!(verified(&new, "receipt", None).ok()["restored"], true);

    let later = new.propose("Asked for after the restore");
    new.crash_and_restart();
    new.approve(&later).ok();
    assert_eq!(server.mails().len(), 2);
}

#[test]
fn a_backup_covers_stores_that_this_release_does_not_know_and_shows_nothing() {
    let mut node = Node::start();
    let code = node.recovery_code();
    node.add("invoices.csv", invoices(2)).ok();
    node.approve(&node.propose("Kept")).ok();
    let long_name = format!("state/vault/{}/Übersicht.txt", "folder".repeat(30));
    for name in ["state/later/store.bin", &long_name] {
        node.write(name, "Supplier 1");
    }
    node.stop(Signal::SIGTERM);
    let backup = back_up(&node);
    assert!(backup.starts_with(b"age-encryption.org/v1\n"));
    assert!(!String::from_utf8_lossy(&backup).contains("Supplier"));

    let new = restored(&backup, &code);
    for name in ["state/later/store.bin", &long_name] {
        assert_eq!(fs::read(new.path(name)).unwrap(), b"Supplier 1");
    }
    assert_eq!(fs::read_dir(new.path("state/mail/new")).unwrap().count(), 1);
    assert_eq!(new.summary("last week")["totals"]["EUR"], "3.00");
    new.run_with_input(&["backup", "verify", "backup"], &code).ok();
}

#[test]
fn a_backup_of_a_busy_node_shows_the_log_and_the_queue_at_one_moment() {
    let node = Node::start();
    let (code, done) = (node.recovery_code(), AtomicBool::new(false));
    let backups = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::SeqCst) {
                node.approve(&node.propose("Busy")).ok();
            }
        });
        let backups = [(); 4].map(|()| {
            node.summary("today");
            node.run(&["backup", "create", "backup"]);
            fs::read(node.path("backup"))
        });
        done.store(true, Ordering::SeqCst);
        backups
    });
    for backup in backups {
        let new = restored(&backup.unwrap(), &code);
        assert!(new.pending().is_empty());
        new.run(&["audit", "verify"]).ok();
        let records = new.records();
        for sent in records.iter().filter(|record| record["event"] == "send_started") {
            let approval = new.run(&["approvals", "show", sent["approval"].as_str().unwrap()]);
            assert!(["done", "unknown"].contains(&approval.text("state")), "{approval:?}");
        }
    }
    assert!(node.records().iter().all(|record| record["event"] != "service_exited"));
}

#[test]
fn a_wrong_code_a_damaged_backup_or_a_newer_format_changes_nothing() {
    let node = Node::start();
    let (code, other_code) = (node.recovery_code(), Node::start().recovery_code());
    let whole = back_up(&node);
    let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 1], &whole[at + 1..]].concat();
    let identity = RecoveryCode::parse(&code).unwrap().identity();
    let mut plain = age::decrypt(&identity, &whole).unwrap();
    let format = plain.windows(10).position(|it| it == br#""format":1"#).unwrap();
    plain[format + 9] = b'2';

    let cases = [
        (whole.clone(), &*other_code, "does not open this backup"),
        (whole.clone(), "1234", "mistyped"),
        (Vec::new(), &code, "is not a backup"),
        (flipped(3), &code, "is not a backup"),
        (flipped(whole.len() / 2), &code, "damaged"),
        (flipped(whole.len() - 1), &code, "damaged"),
        (whole[..whole.len() - 1].into(), &code, "cut short"),
        ([&whole[..], b"\n"].concat(), &code, "damaged"),
        (age::encrypt(&identity.to_public(), &plain).unwrap(), &code, "has format 2"),
    ];
    for (backup, code, cause) in cases {
        let home = Home::default();
        home.write("backup", &backup);
        let before = home.snapshot();
        restore(&home, &backup, code).fails(cause);
        home.run_with_input(&["backup", "verify", "backup"], code).fails(cause);
        assert!(home.snapshot() == before, "{cause}");
    }
    restore(&node, &whole, &code).fails("is not empty");
}

#[test]
fn a_backup_that_cannot_be_made_leaves_the_last_one_and_the_node_goes_on() {
    const LAST: &[u8] = b"age-encryption.org/v1\n";
    let node = Node::start();
    node.write("backup", LAST);
    let refusal = node.run(&["backup", "create", "backup"]).fails("no recovery code");
    assert_says(&refusal["error"].to_string(), "ngari key recovery-code");
    assert_eq!(fs::read(node.path("backup")).unwrap(), LAST);
    node.recovery_code();
    node.run(&["backup", "create", "state/vault/backup"]).fails("inside the state folder");
    node.run(&["audit", "export", "backup"]).fails("holds something else");
    node.run(&["backup", "create", &node.write("code", "0000")]).fails("holds something else");
    let anothers = node.write("anothers", "age-encryption.org/v1\n");
    std::fs::File::open(&anothers).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    node.run(&["backup", "create", &anothers]).fails("older than this node");
    node.approve(&node.propose("Still running")).ok();
}

#[test]
fn a_restored_node_mails_no_checkpoint_until_the_owner_asks_for_it_again() {
    let server = MailServer::start(&[]);
    let mut old = Node::mailing_to(&server);
    let code = old.recovery_code();
    old.set("audit.checkpoint_every", "1s");
    old.set("audit.checkpoint_mail", "former@example.com");
    let backup = back_up(&old);
    old.stop(Signal::SIGTERM);
    let before = server.mails().len();

    let new = restored(&backup, &code);
    let warnings = || new.run(&["status"])["warnings"].to_string();
    eventually("status says why", || warnings().contains("came out of a backup").then_some(()));
    new.set("audit.checkpoint_mail", "new@example.com");
    let next = eventually("it is mailed", || server.mails().into_iter().nth(before));
    assert_eq!(next.recipients, ["new@example.com"]);
}

#[test]
fn a_store_that_was_damaged_is_named_and_the_rest_is_restored_into_the_folder_as_it_stands() {
    let mut node = Node::start();
    let code = node.recovery_code();
    node.add("invoices.csv", invoices(2)).ok();
    node.stop(Signal::SIGTERM);
    node.write("state/courier/courier.redb", "not a store");
    let backup = back_up(&node);
    node.run_with_input(&["backup", "verify", "backup"], &code).fails("courier.redb is damaged");

    let home = Home::default();
    home.write("state/lost+found/keep", "");
    home.write("state/.restoring/left by a crash", "");
    home.try_to_start(&[]).fails("was cut short");
    let folder = || fs::metadata(home.path("state")).unwrap().ino();
    let before = folder();
    assert_says(&restore(&home, &backup, &code).ok()["flaws"].to_string(), "courier.redb");
    assert!(folder() == before && !home.path("state/.restoring").exists());
    assert_eq!(fs::read_to_string(home.path("state/vault/invoices.csv")).unwrap(), invoices(2));
}

#[test]
fn an_interrupted_restore_leaves_no_key_behind() {
    let node = Node::start();
    let code = node.recovery_code();
    node.write("state/vault/large", vec![0; 2 << 20]);
    let (backup, home) = (back_up(&node), Home::default());
    nix::unistd::mkfifo(&home.path("pipe"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    let mut restoring = home.begin(&["restore", "pipe"]);
    restoring.stdin.take().unwrap().write_all(code.as_bytes()).unwrap();

    let mut pipe = fs::File::create(home.path("pipe")).unwrap();
    let (most, rest) = backup.split_at(backup.len() - (1 << 20));
    pipe.write_all(most).unwrap();
    assert!(home.path("state/.restoring/supervisor/keys.json").exists());
    signal(restoring.id(), Signal::SIGINT);
    let mut drops = rest.chunks(1024);
    eventually("it stops reading", || pipe.write_all(drops.next().unwrap()).err());
    Reply::of(restoring.wait_with_output().unwrap()).fails("interrupted");
    assert!(!home.path("state").exists());
}

#[test]
fn a_restore_brings_back_no_grant_peer_or_handoff_that_may_have_ended_since() {
    let (old, mill) = (Node::start(), Node::start());
    let (code, token) = (old.recovery_code(), old.grant("acme", "a2a", &[]).token);
    old.add_peer("mill", &mill.public_key(), None, &[]).ok();
    let authority = old.run(&["tls", "show"]).ok()["authority"].clone();
    let (backup, spent_since) = (back_up(&old), signed(&old, MAIL_ME, &[]));

    let new = restored(&backup, &code);
    assert_eq!(new.client("a2a", &token).post("ListTasks", json!({})).status, 401);
    assert_eq!(new.run(&["grants", "list"])["grants"][0]["state"], "void");
    assert_refused(&new, &spent_since, "replay");
    let fresh = signed(&mill, MAIL_ME, &["--to", new.run(&["status"]).text("node_id")]);
    assert_refused(&new, &fresh, "bad_signature");
    new.add_peer("mill", &mill.public_key(), None, &[]).ok();
    submit(&new, &fresh).ok();
    assert_eq!(new.run(&["tls", "show"]).ok()["authority"], authority);
}
