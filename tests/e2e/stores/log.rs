//! The log itself is damaged, lost or swapped for an older copy.

use std::fs;

use ngari_harness::{Home, Node};
use nix::sys::signal::Signal;
use serde_json::json;

use super::{Business, Snapshot, doctor_on_stores, flip_a_bit_in};
use crate::assert_says;

const LOG: &str = "state/supervisor/audit.redb";

#[test]
fn an_older_copy_of_the_log_is_never_continued_as_if_nothing_had_happened() {
    let mut business = Business::new();
    for name in [LOG, "state/supervisor/audit.tail"] {
        business.before.put_back(&business.node.path(name));
    }
    assert_says(&doctor_on_stores(&business.node).to_string(), "audit.redb is an older copy");
    business.node.run(&["key", "rotate"]).fails("is an older copy");
    for _ in 0..2 {
        assert_says(&business.assert_keeps_its_promises(), "audit.redb was found to be older");
        assert_eq!(business.node.run(&["audit", "verify"]).list("epochs").len(), 1);
    }
}

#[test]
fn a_flipped_bit_in_a_record_is_named_and_mended() {
    let mut business = Business::new();
    business.assert_keeps_its_promises();
    let records = business.node.records();
    let revocation = records.iter().find(|record| record["event"] == "grant_revoked").unwrap();
    flip_a_bit_in(&business.node.path(LOG), "grant_revoked");

    business.node.run(&["audit", "verify"]).fails(&format!("record {}", revocation["seq"]));
    assert_says(&business.node.try_to_start(&[]).fails("damaged").json.to_string(), "ngari repair");
    assert_eq!(business.repair()["voids"], json!([]));
    assert_eq!(business.node.records()[..records.len()], records);
    assert!(!business.assert_keeps_its_promises().contains("restore"));
}

#[test]
fn a_log_that_has_lost_records_keeps_those_before_the_break_and_the_nodes_id() {
    let mut business = Business::new();
    business.assert_keeps_its_promises();
    let (log, stopped) = (business.node.path(LOG), Snapshot::of(&business.node));
    let records = business.node.records();
    let identity = |node: &Node| {
        let authority = node.run(&["tls", "show"]).ok()["authority"].clone();
        (node.run(&["key", "show"]).ok()["node_id"].clone(), authority)
    };
    let before = identity(&business.node);

    let ruin = || ["grant_revoked", "_revoked"].into_iter().for_each(|it| flip_a_bit_in(&log, it));
    let truncate = || fs::write(&log, &stopped.0[&log][..5000]).unwrap();
    let delete = || fs::remove_file(&log).unwrap();
    for (harm, kept) in [(&ruin as &dyn Fn(), 10), (&truncate, 0), (&delete, 0)] {
        stopped.put_all_back();
        harm();
        assert_says(
            &business.node.try_to_start(&[]).fails("audit log").json.to_string(),
            "ngari repair",
        );
        let report = business.repair();
        assert_says(&report["loses"].to_string(), "audit.redb");
        assert_says(&report["voids"].to_string(), "grants");
        assert_eq!(business.node.records()[..kept], records[..kept]);
        assert_eq!(identity(&business.node), before);
        assert_says(&business.assert_keeps_its_promises(), "audit.redb");
        assert_eq!(business.node.run(&["audit", "verify"]).list("epochs").len(), 1);
    }
}

#[test]
fn a_log_that_no_longer_leads_to_the_rotated_key_begins_anew_under_another_id() {
    let mut node = Node::start();
    node.run(&["tls", "show"]).ok();
    node.stop(Signal::SIGTERM);
    let (before, old_id) = (Snapshot::of(&node), node.run(&["key", "show"])["node_id"].clone());
    node.run(&["key", "rotate"]).ok();
    before.put_back(&node.path(LOG));

    assert_says(
        &node.try_to_start(&[]).fails("not the one in the log").json.to_string(),
        "ngari repair",
    );
    assert_says(&node.run(&["repair"]).ok()["loses"].to_string(), "the node's id and certificate");
    node.start_again();
    assert_ne!(node.run(&["status"])["node_id"], old_id);
    node.run(&["audit", "verify"]).ok();
}

#[test]
fn a_backup_whose_log_had_a_flipped_bit_restores_whole() {
    let node = Node::start();
    let code = node.recovery_code();
    node.run(&["audit", "checkpoint"]).ok();
    node.run(&["backup", "create", "backup"]).ok();
    let identity = ngari_keys::RecoveryCode::parse(&code).unwrap().identity();
    let plain = age::decrypt(&identity, &fs::read(node.path("backup")).unwrap()).unwrap();
    let home = Home::default();
    flip_a_bit_in(home.write("plain", plain).as_ref(), "recovery_code_made");
    let damaged = age::encrypt(&identity.to_public(), &fs::read(home.path("plain")).unwrap());
    home.write("backup", damaged.unwrap());

    let restored = home.run_with_input(&["restore", "backup"], &code).ok();
    assert_says(&restored["flaws"].to_string(), "audit.redb is damaged");
    let new = home.start();
    assert_eq!(new.run(&["audit", "verify"]).ok().list("epochs").len(), 1);
    assert!(new.records().iter().any(|record| record["event"] == "recovery_code_made"));
}
