//! Checkpoints, read and countersigned by another implementation of signed notes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ngari_audit::{Checkpoint, Log};
use signed_note::{Note, StandardSigner, StandardVerifier, VerifierList};

use crate::{export, key, log_of, public, verify};

fn opens(checkpoint: &Checkpoint, log: &Log) -> bool {
    let key = Checkpoint::verifier_key(&log.standing().unwrap().keys);
    let known = VerifierList::new(vec![Box::new(StandardVerifier::new(&key).unwrap())]);
    Note::from_bytes(checkpoint.to_string().as_bytes()).unwrap().verify(&known).is_ok()
}

#[test]
fn a_checkpoint_opens_elsewhere_before_and_after_a_rotation_and_a_restore() {
    let log = log_of(7);
    let first = log.checkpoint(&key(1)).unwrap();
    assert!(opens(&first, &log));
    let forged = Checkpoint::parse(&first.to_string().replace("\n7\n", "\n8\n")).unwrap();
    assert!(!opens(&forged, &log));

    log.rotate(&key(1), &key(2)).unwrap();
    assert!(opens(&log.checkpoint(&key(2)).unwrap(), &log) && !opens(&first, &log));
    log.start_epoch(&key(2)).unwrap();
    assert!(opens(&log.checkpoint(&key(2)).unwrap(), &log));
}

#[test]
fn a_checkpoint_that_a_witness_has_countersigned_still_counts() {
    let log = log_of(7);
    let id = signed_note::key_id("witness", &[&[1][..], &public(9).0].concat());
    let seed = BASE64.encode([&[1][..], key(9).as_bytes()].concat());
    let witness = StandardSigner::new(&format!("PRIVATE+KEY+witness+{id:08x}+{seed}")).unwrap();
    let own = log.checkpoint(&key(1)).unwrap();
    let mut note = Note::from_bytes(own.to_string().as_bytes()).unwrap();
    note.add_sigs(&[&witness]).unwrap();

    let both = String::from_utf8(note.to_bytes()).unwrap();
    assert!(verify(export(&log), Some(&Checkpoint::parse(&both).unwrap())).ok);
    let own_line = own.to_string().lines().last().unwrap().to_owned() + "\n";
    let only_the_witness = Checkpoint::parse(&both.replace(&own_line, "")).unwrap();
    assert!(!verify(export(&log), Some(&only_the_witness)).ok);
}

#[test]
fn a_checkpoint_has_at_most_128_kib() {
    let note = log_of(7).checkpoint(&key(1)).unwrap().to_string();
    let is_read =
        |length: usize| Checkpoint::parse(&("x".repeat(length - note.len()) + &note)).is_ok();
    assert_eq!([128 << 10, (128 << 10) + 1].map(is_read), [true, false]);
}
