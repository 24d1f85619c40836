//! A receipt proves one action, and tells nothing of any other.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ed25519_dalek::Signer;
use ngari_audit::{Content, Entry, Error, Hash};
use serde_json::{Value, json};

use crate::{append, assert_broken, key, log_of, public, records, verify};

fn text(text: &str) -> Content {
    Content { sha256: Hash::of(text), text: Some(text.into()) }
}

#[test]
fn every_record_has_a_proof_and_every_checkpoint_is_extended_across_the_stored_blocks() {
    let log = log_of(1);
    let mut held = Vec::new();
    for size in [2, 3, 127, 128, 129, 256, 300, 513] {
        append(&log, log.standing().unwrap().size..size);
        held.push(log.checkpoint(&key(1)).unwrap());
    }
    for seq in 0..513 {
        let held = Some(&held[seq % held.len()]);
        let verdict = log.receipt(&seq.to_string(), held, &[]).unwrap().verify(public(1), held);
        assert_eq!(verdict.receipt.map(|records| records[0].seq), Some(seq as u64));
    }
}

#[test]
fn a_receipt_holds_its_actions_records_and_nothing_of_the_others() {
    let log = log_of(200);
    let receipt = serde_json::to_string(&log.receipt("a50", None, &[]).unwrap()).unwrap();
    let proven = verify(&receipt, None).receipt.unwrap();
    let mut sorted: Value = serde_json::from_str(&receipt).unwrap();
    sorted.sort_all_objects();
    assert!(verify(format!("{sorted:#}"), None).ok);
    assert_eq!(proven.iter().map(|record| record.seq).collect::<Vec<_>>(), [150, 151, 152]);
    for record in records(&log) {
        let nonce = json!(record.nonce);
        assert_eq!(receipt.contains(nonce.as_str().unwrap()), proven.contains(&record));
    }
    for unknown in ["a999", "200", "", "-1"] {
        assert!(matches!(log.receipt(unknown, None, &[]), Err(Error::Refused(_))), "{unknown}");
    }
}

#[test]
fn a_receipt_has_at_most_500_records_and_4_mib() {
    let log = log_of(1);
    let receipt_after = |more| {
        let entry = Entry { approval: Some("a".into()), ..Entry::new("tool_called") };
        log.append(&vec![("agent", entry); more]).unwrap();
        log.checkpoint(&key(1)).unwrap();
        log.receipt("a", None, &[])
    };
    let receipt = serde_json::to_string(&receipt_after(500).unwrap()).unwrap();
    assert!(matches!(receipt_after(1), Err(Error::Refused(cause)) if cause.contains("500")));
    let padded = |length: usize| {
        let open = receipt.strip_suffix('}').unwrap();
        verify(format!("{open}{}}}", " ".repeat(length - receipt.len())), None).ok
    };
    assert_eq!([4 << 20, (4 << 20) + 1].map(padded), [true, false]);
}

#[test]
fn the_owner_can_show_that_given_bytes_match_and_no_others() {
    let log = log_of(9);
    let receipt = json!(log.receipt("a1", None, &[text("4")]).unwrap());
    let [shown] = &receipt["disclosures"].as_array().unwrap()[..] else { panic!("{receipt}") };
    assert_eq!((&shown["seq"], &shown["field"]), (&json!(4), &json!("arguments.pin")));
    assert!(matches!(log.receipt("a1", None, &[text("7")]), Err(Error::Refused(_))));

    let forged = |field: &str, value: Value| {
        let mut receipt = receipt.clone();
        receipt["disclosures"][0][field] = value;
        serde_json::from_value::<ngari_audit::Receipt>(receipt).unwrap().verify(public(1), None)
    };
    assert!(forged("text", json!("4")).ok);
    assert_broken(forged("text", json!("5")), 4, "does not match");
    assert_broken(forged("sha256", json!(Hash::of("5"))), 4, "does not match");
    assert_broken(forged("seq", json!(5)), 5, "does not match");
}

#[test]
fn no_value_in_a_receipt_can_be_changed() {
    let log = log_of(9);
    let held = log.checkpoint(&key(1)).unwrap();
    log.rotate(&key(1), &key(2)).unwrap();
    let receipt = log.receipt("a1", Some(&held), &[text("4")]).unwrap();
    let whole = serde_json::to_string(&receipt).unwrap();
    assert!(verify(&whole, Some(&held)).ok);

    // A field that is misnamed is absent, and a receipt may do without these two.
    let optional = ["disclosures", "text"].map(|name| {
        let start = whole.find(&format!("\"{name}\"")).unwrap() + 1;
        start..start + name.len()
    });
    for at in (0..whole.len()).filter(|at| !optional.iter().any(|name| name.contains(at))) {
        let mut changed = whole.clone().into_bytes();
        changed[at] ^= 1;
        assert!(!verify(changed, Some(&held)).ok, "byte {at} of {whole}");
    }
}

#[test]
fn a_receipt_fails_under_another_key_or_another_history() {
    let (log, other) = (log_of(9), log_of(5).checkpoint(&key(1)).unwrap());
    let receipt = log.receipt("a1", None, &[]).unwrap();
    assert_broken(receipt.verify(public(9), None), 0, "key that you gave");
    assert_broken(receipt.verify(public(1), Some(&other)), 0, "not made for the checkpoint");
    assert!(matches!(log.receipt("a1", Some(&other), &[]), Err(Error::Refused(_))));
}

#[test]
fn a_receipt_cannot_be_shown_under_another_nodes_id() {
    let mut receipt = json!(log_of(9).receipt("a1", None, &[]).unwrap());
    let name = format!("ngari-{}", &Hash::of(public(9).0).to_string()[..12]);
    let statement = format!("ngari key rotation\n{name}\n1\n{}\n", public(1));
    let signature = hex::encode(key(9).sign(statement.as_bytes()).to_bytes());
    let rotation = json!({ "seq": 1, "key": public(1), "signature": signature });
    receipt["keys"] = json!({ "first_key": public(9), "rotations": [rotation] });

    let (text, line) = receipt["checkpoint"].as_str().unwrap().split_once('—').unwrap();
    let mut signed = BASE64.decode(line.split_whitespace().last().unwrap()).unwrap();
    let id = Hash::of([name.as_bytes(), b"\n\x01", &public(1).0].concat());
    signed[..4].copy_from_slice(&id.0[..4]);
    receipt["checkpoint"] = json!(format!("{text}— {name} {}\n", BASE64.encode(signed)));
    let forged: ngari_audit::Receipt = serde_json::from_value(receipt).unwrap();
    assert_broken(forged.verify(public(1), None), 0, "not signed by the node");
}
