//! Each kind of harm to each store, through the command line.

use std::fs;
use std::path::Path;

use ngari_harness::{Node, Testnet, eventually};
use nix::sys::signal::Signal;
use serde_json::json;

use super::{Business, Snapshot, doctor_on_stores, failure_of, flip_a_bit_in, stop, store_of};
use crate::{assert_says, invoices};

const ALWAYS_THERE: [&str; 3] = ["agent", "approval", "courier"];

fn delete(path: &Path) {
    fs::remove_file(path).unwrap();
}

fn truncate(path: &Path) {
    fs::write(path, &fs::read(path).unwrap()[..10_000]).unwrap();
}

/// `status` and `doctor` name the store and the way out, with and without a running node.
#[track_caller]
fn assert_is_named(node: &mut Node, service: &str, state: &str) {
    let named = format!("{service}.redb is {state}");
    let at_rest = doctor_on_stores(node);
    assert_eq!(at_rest["state"], "failed");
    assert_says(&at_rest.to_string(), &named);

    node.launch_again();
    let failure = failure_of(node, service);
    assert_says(&failure, &named);
    assert_says(&failure, "ngari repair");
    assert_eq!(node.run(&["status"])["ready"], false);
    assert_says(&node.run(&["doctor"]).json.to_string(), &named);
    node.run(&["repair"]).fails("the node is running");
    node.stop(Signal::SIGTERM);
}

#[test]
fn a_node_that_was_only_killed_is_not_restored_and_needs_no_repair() {
    let mut business = Business::new();
    let report = business.repair();
    assert_eq!([&report["loses"], &report["voids"]], [&json!([]), &json!([])]);
    assert!(Snapshot::of(&business.node).0 == business.after.0);
    assert!(!business.assert_keeps_its_promises().contains("restore"));
    assert_eq!(business.node.run(&["audit", "verify"])["restored"], false);
    assert_eq!(doctor_on_stores(&business.node)["state"], "ok");
}

#[test]
fn an_older_copy_of_a_store_is_treated_as_a_restore_once() {
    let mut business = Business::new();
    for (service, lost) in [
        ("agent", "1 invoice correction"),
        ("approval", "the latest value of calendar.url"),
        ("courier", "the passwords of the mail, calendar and price accounts"),
    ] {
        business.after.put_all_back();
        business.before.put_back(&business.node.path(&store_of(service)));
        assert_says(&doctor_on_stores(&business.node).to_string(), "is an older copy");
        for _ in 0..2 {
            let warnings = business.assert_keeps_its_promises();
            assert_says(&warnings, &format!("{service}.redb was found to be older"));
            assert_says(&warnings, lost);
            assert_eq!(business.node.run(&["audit", "verify"]).list("epochs").len(), 1);
        }
    }
    business.node.start_again();
    let hosts = business.node.run(&["accounts"]).json.to_string();
    assert!(!hosts.contains("127.0.0.1:9"), "the calendar that was taken away is back: {hosts}");
    assert_eq!(doctor_on_stores(&business.node)["state"], "warning");
    business.node.approve(&business.node.propose("After the restore")).ok();
}

#[test]
fn the_log_alone_shows_older_copies_of_all_stores_and_of_their_marks() {
    let mut business = Business::new();
    business.assert_keeps_its_promises();
    let is_of_the_log =
        |path: &&std::path::PathBuf| path.starts_with(business.node.path("state/supervisor"));
    business
        .before
        .0
        .keys()
        .filter(|path| !is_of_the_log(path))
        .for_each(|it| business.before.put_back(it));
    let warnings = business.assert_keeps_its_promises();
    ALWAYS_THERE.iter().for_each(|service| assert_says(&warnings, &format!("{service}.redb")));
}

#[test]
fn a_crash_between_logging_a_change_and_storing_it_is_not_a_restore() {
    let mut node = Node::start();
    let token = node.grant("desk", "a2a", &[]).token;
    node.stop(Signal::SIGTERM);
    let before_the_change = Snapshot::of(&node);
    node.start_again();
    node.run(&["grants", "revoke", "desk"]).ok();
    stop(&mut node, Signal::SIGKILL);
    // Neither the store nor its mark had been written yet.
    before_the_change.put_back(&node.path(&store_of("agent")));
    before_the_change.put_back(&node.path("state/marks/agent"));

    node.start_again();
    assert_eq!(node.run(&["audit", "verify"]).ok()["restored"], false);
    assert_eq!(node.client("a2a", &token).post("ListTasks", json!({})).status, 200);
}

#[test]
fn a_store_that_is_deleted_or_cut_short_is_named_and_its_repair_says_what_is_lost_and_void() {
    let mut business = Business::new();
    for service in ALWAYS_THERE {
        for (harm, state) in [(delete as fn(&Path), "missing"), (truncate, "damaged")] {
            business.after.put_all_back();
            let store = business.node.path(&store_of(service));
            harm(&store);
            assert_is_named(&mut business.node, service, state);
            assert_eq!(store.exists(), state == "damaged");

            let harmed = Snapshot::of(&business.node);
            let planned = business.node.run(&["repair", "--dry-run"]).ok();
            assert!(Snapshot::of(&business.node).0 == harmed.0);
            let report = business.repair();
            assert_eq!(report["loses"], planned["loses"]);
            assert_says(&report["loses"].to_string(), &format!("{service}.redb"));
            assert_says(&report["keeps"].to_string(), "the documents");
            assert_says(&report["voids"].to_string(), "grants");
            if let Some(set_aside) = report["findings"][0]["set_aside"].as_str() {
                assert!(
                    fs::read(business.node.path("state").join(set_aside)).unwrap()
                        == harmed.0[&store]
                );
            }
            assert_says(&business.assert_keeps_its_promises(), &format!("found to be {state}"));
            assert_eq!(business.repair()["repaired"], false);
        }
    }
}

#[test]
fn a_flipped_bit_is_named_and_its_repair_loses_and_voids_nothing() {
    let mut business = Business::new();
    business.assert_keeps_its_promises();
    for (service, text) in
        [("agent", "1438"), ("approval", "Pay the supplier"), ("courier", "\"changes\"")]
    {
        flip_a_bit_in(&business.node.path(&store_of(service)), text);
        assert_is_named(&mut business.node, service, "damaged");
        let report = business.repair();
        assert_eq!([&report["loses"], &report["voids"]], [&json!([]), &json!([])], "{service}");
        assert!(!business.assert_keeps_its_promises().contains("restore"));
    }
}

#[test]
fn a_store_that_is_harmed_under_a_running_node_is_named_and_not_read() {
    let mut business = Business::new();
    business.assert_keeps_its_promises();
    business.node.start_again();
    flip_a_bit_in(&business.node.path(&store_of("agent")), "1438");
    assert_says(&failure_of(&business.node, "agent"), "agent.redb is damaged");
    assert_eq!(doctor_on_stores(&business.node)["state"], "failed");
    business.before.put_back(&business.node.path(&store_of("approval")));
    assert_says(&failure_of(&business.node, "approval"), "older than the audit log");
    business.node.approve(&business.sent).fails("approval.redb");

    business.node.stop(Signal::SIGTERM);
    business.repair();
    business.assert_keeps_its_promises();
}

#[test]
fn what_was_read_from_the_vault_is_read_again_whatever_befalls_it() {
    let mut node = Node::start();
    node.add("invoices.csv", invoices(2)).ok();
    node.stop(Signal::SIGTERM);
    let (readings, older) = (node.path("state/agent/readings.redb"), Snapshot::of(&node));
    node.start_again();
    node.add("more.csv", invoices(1).replace("A-1,Supplier 1,1.00", "B-1,Millers,1437.00")).ok();

    let flip = |path: &Path| flip_a_bit_in(path, "1437");
    let swap = |path: &Path| older.put_back(path);
    for (harm, is_damage) in
        [(&flip as &dyn Fn(&Path), true), (&truncate, true), (&delete, false), (&swap, false)]
    {
        node.stop(Signal::SIGTERM);
        harm(&readings);
        node.start_again();
        eventually("the total is as before", || {
            let summary = node.summary("last week");
            let is_whole = summary["totals"]["EUR"] == "1440.00";
            assert!(is_whole || summary["warning"].is_string(), "{summary}");
            is_whole.then_some(())
        });
        eventually("it is found", || node.search("Millers").pop());
        let warnings = node.run(&["status"]).ok()["warnings"].to_string();
        assert_eq!(warnings.contains("readings.redb was damaged"), is_damage);
    }
    assert_eq!(node.run(&["audit", "verify"]).ok()["restored"], false);
}

#[test]
fn whatever_befalls_the_participants_store_no_transfer_is_made_twice() {
    let testnet = Testnet::start(&[]);
    let ((mut node, _), (payee, to)) =
        (crate::somewhere::member(&testnet), crate::somewhere::member(&testnet));
    let balance =
        || payee.run(&["somewhere", "balance"]).ok()["result"]["amount"].as_u64().unwrap();
    let (store, expected) = (node.path(&store_of("participant")), balance() + 5);
    let transfer =
        node.run(&["somewhere", "transfer", &to, "5"]).ok().text("approval_id").to_owned();
    node.stop(Signal::SIGTERM);
    let before = Snapshot::of(&node);
    node.start_again();
    node.approve(&transfer).ok();
    node.stop(Signal::SIGTERM);
    let after = Snapshot::of(&node);

    let flip = |path: &Path| flip_a_bit_in(path, &transfer);
    let swap = |path: &Path| before.put_back(path);
    for (harm, state, is_a_restore) in [
        (&swap as &dyn Fn(&Path), None, true),
        (&flip, Some("damaged"), false),
        (&truncate, Some("damaged"), true),
        (&delete, Some("missing"), true),
    ] {
        after.put_all_back();
        harm(&store);
        if let Some(state) = state {
            assert_is_named(&mut node, "participant", state);
            node.run(&["repair"]).ok();
        }
        node.start_again();
        let warnings = node.run(&["status"])["warnings"].to_string();
        assert_eq!(warnings.contains("participant.redb"), is_a_restore);
        node.approve(&transfer);
        assert_eq!(balance(), expected);
        node.stop(Signal::SIGTERM);
    }
}
