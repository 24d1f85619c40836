//! The log's promises, tested through its public interface.

// A helper that cannot go on should fail its test.
#![allow(clippy::unwrap_used)]

mod disk;
mod notes;
mod power_cuts;
mod reading;
mod receipts;
mod tampering;

use std::ops::Range;

use ed25519_dalek::SigningKey;
use ngari_audit::{Checkpoint, Entry, Filter, Log, PublicKey, Record, Value, Verdict};

use disk::Disk;

fn key(number: u8) -> SigningKey {
    SigningKey::from_bytes(&[number; 32])
}

fn public(number: u8) -> PublicKey {
    PublicKey::of(&key(number))
}

/// Three records in a row share an approval.
fn entry(number: u64) -> Entry {
    let entry = Entry::new("tool_called").by(["owner", "link"][number as usize % 2]);
    Entry {
        tool: Some(format!("tool{}", number % 5)),
        verdict: Some(["run", "approval", "refuse"][number as usize % 3].into()),
        approval: Some(format!("a{}", number / 3)),
        ..entry.with("n", Value::public(number)).with("pin", Value::private(number.to_string()))
    }
}

fn append(log: &Log, numbers: Range<u64>) {
    log.append(&numbers.map(|number| ("agent", entry(number))).collect::<Vec<_>>()).unwrap();
}

/// With `size` records, signed by key 1.
fn log_of(size: u64) -> Log {
    disk_of(size).open().unwrap()
}

/// With all of its `size` records in the tables.
fn disk_of(size: u64) -> Disk {
    let disk = Disk::with_a_log();
    let log = disk.open().unwrap();
    append(&log, 1..size);
    log.checkpoint(&key(1)).unwrap();
    disk
}

fn records(log: &Log) -> Vec<Record> {
    log.page(&Filter::default(), Some(0), u64::MAX).unwrap().records
}

fn export(log: &Log) -> String {
    let mut bytes = Vec::new();
    log.export(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// By someone who has only the first key.
fn verify(file: impl AsRef<[u8]>, held: Option<&Checkpoint>) -> Verdict {
    ngari_audit::verify_file(file.as_ref(), public(1), held).unwrap()
}

#[track_caller]
fn assert_broken(verdict: Verdict, seq: u64, cause: &str) {
    let broken = verdict.broken.as_ref().filter(|_| !verdict.ok);
    assert!(broken.is_some_and(|it| it.seq == seq && it.reason.contains(cause)), "{verdict:?}");
}

/// The seeds of a test that is run `usual` times, unless `NGARI_SEEDS` says `FROM..TO`.
fn seeds(usual: u64) -> Range<u64> {
    let Ok(given) = std::env::var("NGARI_SEEDS") else { return 0..usual };
    let (from, to) = given.split_once("..").expect("NGARI_SEEDS is FROM..TO");
    from.parse().unwrap()..to.parse().unwrap()
}
