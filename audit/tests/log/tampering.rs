//! Whatever is done to an export or to the stored log is caught, with its place and its cause.

use std::io::{self, BufReader};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ed25519_dalek::Signer;
use fastrand::Rng;
use ngari_audit::{Checkpoint, Entry, Error, Hash, Value, verify_file};
use redb::{ReadableTable, TableDefinition};
use serde_json::json;

use crate::disk::Disk;
use crate::{append, assert_broken, export, key, log_of, public, seeds, verify};

const RECORDS: TableDefinition<u64, &str> = TableDefinition::new("records");

fn lines(export: &str) -> Vec<String> {
    export.lines().map(String::from).collect()
}

fn file(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn root(leaves: &[Hash]) -> Hash {
    let [_, _, ..] = leaves else { return leaves[0] };
    let (left, right) = leaves.split_at(leaves.len().next_power_of_two() / 2);
    Hash::of([&[1][..], &root(left).0, &root(right).0].concat())
}

/// What the holder of a key can do: number, chain and sign any records anew.
fn signed_anew(records: &[String], signer: u8) -> String {
    let (mut lines, mut leaves) = (Vec::new(), Vec::<Hash>::new());
    for (seq, line) in records.iter().enumerate() {
        let old: serde_json::Value = serde_json::from_str(line).unwrap();
        let start = |seq, prev| format!(r#"{{"v":1,"seq":{seq},"prev":{prev}"#);
        let prev = json!(leaves.last().copied().unwrap_or_default());
        lines.push(line.replace(&start(&old["seq"], &old["prev"]), &start(&json!(seq), &prev)));
        leaves.push(Hash::of_record(&lines[seq]));
    }
    let name = format!("ngari-{}", &Hash::of(public(1).0).to_string()[..12]);
    let text = format!("{name}\n{}\n{}\n", leaves.len(), BASE64.encode(root(&leaves).0));
    let id = Hash::of([name.as_bytes(), b"\n\x01", &public(signer).0].concat());
    let signature = [&id.0[..4], &key(signer).sign(text.as_bytes()).to_bytes()].concat();
    let note = format!("{text}\n— {name} {}\n", BASE64.encode(signature));
    file(&lines) + &format!("{}\n", json!({ "checkpoint": note }))
}

/// An edit, a gap, a swap, a repeat or a cut, which first touches record `at`.
fn tamper(records: &mut Vec<String>, at: usize, rng: &mut Rng) {
    match rng.u8(..5) {
        0 => records[at] = records[at].replace(r#""event":"tool"#, r#""event":"fool"#),
        1 => drop(records.drain(at..rng.usize(at + 1..=records.len()))),
        2 if at + 1 < records.len() => {
            let other = rng.usize(at + 1..records.len());
            records.swap(at, other);
        }
        3 if at > 1 => records.insert(at, records[rng.usize(1..at)].clone()),
        _ => records.truncate(at),
    }
}

#[test]
fn every_edit_gap_swap_and_cut_is_caught_against_a_checkpoint_even_when_signed_anew() {
    for seed in seeds(200) {
        let mut rng = Rng::with_seed(seed);
        let size = rng.u64(2..150);
        let log = log_of(size);
        let held = log.checkpoint(&key(1)).unwrap();
        append(&log, size..size + rng.u64(..20));
        log.checkpoint(&key(1)).unwrap();
        let mut records = lines(&export(&log));
        let trailer = records.pop().unwrap();
        assert_eq!(signed_anew(&records, 1), export(&log));
        assert!(verify(export(&log), Some(&held)).ok, "seed {seed}");

        let at = rng.u64(1..size);
        tamper(&mut records, at as usize, &mut rng);
        let by_a_stranger = verify(file(&records) + &trailer, Some(&held)).broken;
        let place = by_a_stranger.map(|broken| (broken.seq, broken.line));
        assert_eq!(place, Some((at, Some(at + 1))), "seed {seed}");

        let by_the_owner = signed_anew(&records, 1);
        assert!(verify(&by_the_owner, None).ok, "seed {seed}: the forgery is not a good one");
        assert!(!verify(&by_the_owner, Some(&held)).ok, "seed {seed}");
    }
}

#[test]
fn no_byte_of_an_export_can_be_changed_and_none_cut_off() {
    let log = log_of(3);
    log.rotate(&key(1), &key(2)).unwrap();
    log.start_epoch(&key(2)).unwrap();
    let whole = export(&log).trim_end().as_bytes().to_vec();
    assert!(verify(&whole, None).ok);
    for at in 0..whole.len() {
        let line = whole[..at].iter().filter(|byte| **byte == b'\n').count() as u64;
        let mut changed = whole.clone();
        changed[at] ^= 1;
        let broken = verify(&changed, None).broken.unwrap_or_else(|| panic!("byte {at}"));
        // At the very end, nothing follows that could tell which of two lines was changed.
        assert!(broken.seq == line || (line >= 4 && broken.seq + 1 == line), "{at}: {broken:?}");
        assert!(!verify(&whole[..at], None).ok, "cut at byte {at}");
    }
}

#[test]
fn bad_files_fail_with_the_position_and_the_cause() {
    let whole = export(&log_of(5));
    let all = lines(&whole);
    assert_broken(verify("", None), 0, "the file is empty");
    assert_broken(verify("Dear accountant,\n", None), 0, "not a record");
    assert_broken(verify(b"\xff\xfe{\0", None), 0, "not UTF-8");
    assert_broken(verify(file(&all[..3]), None), 3, "cut short");
    assert_broken(verify(file(&all[..3]) + &all[3][..90], None), 3, "cut short");
    assert_broken(verify(file(&all[1..]), None), 0, "record 1 stands there");
    assert_broken(verify(whole.repeat(2), None), 5, "follows the final checkpoint");
    assert_broken(verify(whole.replacen(r#""v":1"#, r#""v":2"#, 1), None), 0, "format 2");
    assert_broken(verify_file(whole.as_bytes(), public(9), None).unwrap(), 0, "key that you gave");

    let start = file(&all[..2]);
    let endless = BufReader::new(io::Read::chain(start.as_bytes(), io::repeat(b'x')));
    assert_broken(verify_file(endless, public(1), None).unwrap(), 2, "longer than 4 MiB");
}

#[test]
fn an_export_that_windows_or_a_mailer_has_handled_still_verifies() {
    let whole = export(&log_of(5));
    let handled = format!("\u{FEFF}{}\r\n\r\n", whole.replace('\n', "\r\n"));
    assert_eq!(verify(handled, None).head, verify(&whole, None).head);
    assert!(verify(whole.trim_end(), None).ok);
}

#[test]
fn the_first_key_verifies_all_rotations_and_an_old_key_signs_nothing_after_its_own() {
    let log = log_of(3);
    let early = log.checkpoint(&key(1)).unwrap();
    log.rotate(&key(1), &key(2)).unwrap();
    append(&log, 4..6);
    assert!(matches!(log.checkpoint(&key(1)), Err(Error::Refused(_))));
    assert!(matches!(log.rotate(&key(1), &key(9)), Err(Error::Refused(_))));
    log.rotate(&key(2), &key(3)).unwrap();
    let (whole, late) = (export(&log), log.checkpoint(&key(3)).unwrap());
    for number in 1..=3 {
        let verdict = verify_file(whole.as_bytes(), public(number), Some(&early)).unwrap();
        assert!(verdict.ok && verdict.rotations == [3, 6], "{verdict:?}");
        assert_eq!(verdict.node_id.unwrap(), early.origin);
    }

    let mut records = lines(&whole)[..7].to_vec();
    assert_broken(verify(signed_anew(&records, 1), None), 6, "not signed by this log's key");
    let without_rotations = [&records[..3], &records[4..6], &records[4..6]].concat();
    assert_broken(verify(signed_anew(&without_rotations, 1), Some(&late)), 6, "not signed");
    records[6] = records[6].replace(&public(3).to_string(), &public(9).to_string());
    assert_broken(verify(signed_anew(&records, 9), None), 6, "the old one did not sign");
}

#[test]
fn a_service_cannot_change_the_key_or_claim_a_restore() {
    let log = log_of(1);
    let claim = |event| ("agent", Entry::new(event).with("key", Value::public(public(9))));
    log.append(&["node_created", "key_rotated", "epoch_started"].map(claim)).unwrap();
    log.checkpoint(&key(1)).unwrap();
    let verdict = verify(export(&log), None);
    assert!(verdict.ok && verdict.rotations.is_empty() && verdict.epochs.is_empty());

    let forged = [0, 3].map(|seq| lines(&export(&log))[seq].replace("agent", "supervisor"));
    assert_broken(verify(signed_anew(&forged, 1), None), 1, "did not sign");
}

#[test]
fn a_restore_is_reported_and_explains_a_checkpoint_that_no_longer_matches() {
    let disk = Disk::with_a_log();
    append(&disk.open().unwrap(), 1..4);
    let (restored, lost) = (disk.copy(0).open().unwrap(), disk.open().unwrap());
    let before = lost.checkpoint(&key(1)).unwrap();
    append(&lost, 4..9);
    let after = lost.checkpoint(&key(1)).unwrap();

    let epoch = restored.start_epoch(&key(1)).unwrap();
    assert_eq!(verify(export(&restored), Some(&before)).epochs, [epoch]);
    assert_broken(verify(export(&restored), Some(&after)), 5, "restored at record 4");
    append(&restored, 5..12);
    assert_ne!(restored.checkpoint(&key(1)).unwrap().origin, after.origin);
    assert_broken(verify(export(&restored), Some(&after)), 8, "restored at record 4");
}

#[test]
fn a_clock_that_steps_back_does_not_disturb_the_order() {
    let mut records = lines(&export(&log_of(4)))[..4].to_vec();
    let year = format!(r#""time":"{}"#, jiff::Timestamp::now().strftime("%Y"));
    records[2] = records[2].replace(&year, r#""time":"1972"#);
    let verdict = verify(signed_anew(&records, 1), None);
    assert!(records[2].contains("1972") && verdict.ok && verdict.records == 4);
}

#[test]
fn a_row_of_the_stored_log_that_is_changed_or_removed_is_named_and_stays_so() {
    let before = crate::disk_of(6);
    for (seq, remove) in (1..6).flat_map(|seq| [(seq, false), (seq, true)]) {
        let disk = before.copy(0);
        let db = disk.database().unwrap();
        let change = db.begin_write().unwrap();
        let mut records = change.open_table(RECORDS).unwrap();
        let line = records.get(seq).unwrap().unwrap().value().replace("tool_", "fool_");
        drop(if remove { records.remove(seq) } else { records.insert(seq, &*line) }.unwrap());
        drop(records);
        change.commit().unwrap();
        drop(db);

        let (log, cause) = (disk.open().unwrap(), if remove { "missing" } else { "changed" });
        assert_broken(log.verify(None).unwrap(), seq, cause);
        append(&log, 6..9);
        let signed: Checkpoint = log.checkpoint(&key(1)).unwrap();
        assert_broken(log.verify(Some(&signed)).unwrap(), seq, cause);
    }
}
