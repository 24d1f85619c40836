//! One bit flipped at 200 places of each store, and of the log.
//!
//! Starting a node for each would take an hour. So these open a real node's files as its services and
//! `ngari repair` do, in this process, and compare every row. `harms` does a few of each end to end.

use std::fs;
use std::path::Path;

use ngari_error::Fault;
use ngari_harness::{Testnet, eventually};
use ngari_service::StateFolder;
use ngari_store::{Mark, MarkFile, Placement, SERVICE_FORMAT, Salvage, Store, Table};
use nix::sys::signal::Signal;

use super::{Business, Snapshot, rows_of, stop};
use crate::assert_says;

const FLIPS: usize = 200;

/// Copies of a file with one bit flipped in each. Much of a store is unused zeros, so nine in ten
/// flips hit a byte that is not zero.
fn flipped_copies(whole: &[u8], count: usize) -> impl Iterator<Item = (usize, Vec<u8>)> {
    let written = Vec::from_iter((0..whole.len()).filter(|at| whole[*at] != 0));
    let mut random = fastrand::Rng::with_seed(3);
    (0..count).map(move |round| {
        let at = match round % 10 {
            0 => random.usize(..whole.len()),
            _ => written[random.usize(..written.len())],
        };
        let mut copy = whole.to_vec();
        copy[at] ^= 1 << random.u8(..8);
        (at, copy)
    })
}

fn placement(state: &Path, service: &str) -> Placement {
    let path = state.join(format!("{service}/{service}.redb"));
    let mark_file = MarkFile(state.join("marks").join(service));
    Placement { path, mark_file, epoch: None, is_appliance: false }
}

/// Each flip is harmless or is refused, and salvage has every row. Returns how many were refused.
fn refused_flips(placement: &Placement, whole: &[u8], count: usize) -> usize {
    let (path, salvaged) = (&placement.path, placement.path.with_extension("salvaged"));
    fs::write(path, whole).unwrap();
    let rows = rows_of(path);
    let mut refused = 0;
    for (at, flipped) in flipped_copies(whole, count) {
        let place = format!("byte {at} of {}", path.display());
        fs::write(path, &flipped).unwrap();
        match Store::open_at(placement.clone(), SERVICE_FORMAT, &[]).map(drop) {
            Ok(()) => assert!(rows_of(path) == rows, "{place}"),
            Err(fault) => {
                // After a crash, redb takes damage to the last commit for a torn write, and undoes it.
                let is_named =
                    ["is damaged", "is older than"].iter().any(|it| fault.message.contains(it));
                assert!(is_named, "{place}: {fault}");
                fs::write(path, &flipped).unwrap();
                let mut salvage = Salvage::of(path).unwrap();
                Salvage::write_store(Some(&mut salvage), &salvaged, SERVICE_FORMAT).unwrap();
                assert!(salvage.is_complete() && rows_of(&salvaged) == rows, "{place}");
                refused += 1;
            }
        }
    }
    refused
}

#[test]
fn no_flipped_bit_of_a_services_store_is_read_or_costs_a_row() {
    let (mut business, testnet) = (Business::new(), Testnet::start(&[]));
    let node = &mut business.node;
    let mut snapshots = Vec::new();
    for signal in [Signal::SIGKILL, Signal::SIGTERM] {
        node.start_again();
        if snapshots.is_empty() {
            testnet.let_in(node);
            node.run(&["somewhere", "claim"]).ok();
        }
        stop(node, signal);
        snapshots.push(Snapshot::of(node));
    }
    drop(testnet);
    for service in ["agent", "approval", "courier", "participant"] {
        let placement = placement(&node.path("state"), service);
        let mut refused = 0;
        for snapshot in &snapshots {
            snapshot.put_back(&placement.mark_file.0);
            refused += refused_flips(&placement, &snapshot.0[&placement.path], FLIPS / 2);
        }
        println!("{refused} of {FLIPS} flips of {service}.redb were refused");
        assert!(refused > 10, "the flips have missed what {service} uses");
    }
}

/// Only the appliance runs `update`, so its store is filled here as that service would fill it.
#[test]
fn the_store_of_update_is_held_and_repaired_like_the_others() {
    const VERSIONS: Table<String> = Table::new("versions");
    let mut node = ngari_harness::Node::start();
    node.stop(Signal::SIGTERM);
    let placement = placement(&node.path("state"), "update");
    fs::create_dir(node.path("state/update")).unwrap();
    let open = || Store::open_at(placement.clone(), SERVICE_FORMAT, &[]);
    let confirm = |version: &str| {
        open().unwrap().put(&VERSIONS, "newest confirmed", &version.into()).unwrap();
        fs::read(&placement.path).unwrap()
    };
    let (older, whole) = (confirm("0.2.0"), confirm("0.3.0"));
    assert!(refused_flips(&placement, &whole, FLIPS) > 10);

    let mark = placement.mark_file.read::<Mark>();
    for (content, refusal) in
        [(Some(&older[..]), "older"), (Some(&whole[..5000]), "damaged"), (None, "missing")]
    {
        placement.mark_file.replace(mark.as_ref()).unwrap();
        fs::remove_file(&placement.path).unwrap();
        content.iter().for_each(|bytes| fs::write(&placement.path, bytes).unwrap());
        assert_says(&open().err().unwrap().message, refusal);
        assert_says(&node.run(&["repair"]).ok()["loses"].to_string(), "update.redb");
        open().unwrap();
    }
}

#[test]
fn no_flipped_bit_of_the_readings_is_read() {
    let business = Business::new();
    let path = business.node.path("state/agent/readings.redb");
    let format = ngari_store::inspect(fs::File::open(&path).unwrap()).unwrap().format;
    drop(Store::open_cache(&path, format).unwrap());
    let (whole, rows) = (fs::read(&path).unwrap(), rows_of(&path));
    assert!(rows.len() > 1, "nothing was read into it");
    let mut emptied = 0;
    for (at, flipped) in flipped_copies(&whole, FLIPS) {
        fs::write(&path, flipped).unwrap();
        let was_emptied = Store::open_cache(&path, format).unwrap().last_damage().is_some();
        assert!(
            if was_emptied { rows_of(&path).len() == 1 } else { rows_of(&path) == rows },
            "byte {at}"
        );
        emptied += usize::from(was_emptied);
    }
    assert!(emptied > 10);
}

/// A child that another test is starting holds this process's locks until it has begun its program.
fn once_unlocked<T>(work: impl Fn() -> Result<T, Fault>) -> Result<T, Fault> {
    let is_locked =
        |fault: &Fault| fault.message.contains("in use") || fault.message.contains("already open");
    eventually("the folder is free", || {
        Some(work()).filter(|it| !it.as_ref().is_err_and(is_locked))
    })
}

#[test]
fn no_flipped_bit_of_the_log_is_read_or_costs_a_record() {
    let mut business = Business::new();
    business.assert_keeps_its_promises();
    let (state, stopped) = (StateFolder(business.node.path("state")), Snapshot::of(&business.node));
    let records = |count| {
        let custody = once_unlocked(|| ngari_custody::Custody::take(&state))?;
        assert!(custody.read(|log| log.verify(None))?.ok);
        custody.read(|log| log.page(&Default::default(), Some(0), count)).map(|page| page.records)
    };
    let before = records(u64::MAX).unwrap();
    let mut refused = 0;
    for (at, flipped) in flipped_copies(&stopped.0[&state.audit_log()], FLIPS) {
        stopped.put_all_back();
        fs::write(state.audit_log(), flipped).unwrap();
        if let Err(fault) = records(0) {
            assert_says(&fault.to_string(), "ngari repair");
            assert!(
                !once_unlocked(|| ngari_custody::repair(&state, None)).unwrap().is_a_restore(),
                "byte {at}"
            );
            refused += 1;
        }
        assert!(records(before.len() as u64).unwrap() == before, "byte {at}");
    }
    assert!(refused > 10);
}
