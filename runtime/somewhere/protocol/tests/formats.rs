//! The encodings, and the check of encryption keys.

#![allow(clippy::unwrap_used)]

use ngari_somewhere::sealed::check_key;
use ngari_somewhere::{
    CHECKPOINT, Id, Instruction, Key, Network, Secret, Transaction, canonical, hash, merkle, parse,
    to_value,
};
use serde_json::{Value, json};

fn network() -> Network {
    Network::found([1, 2, 3, 4].map(|it| Key([it; 32])), Id([0; 32])).unwrap()
}

#[test]
fn the_encoding_is_that_of_cpython() {
    let value = json!({
        "\u{10000}": [u64::MAX, i64::MIN, null, true], "\u{ffff}": {}, "b": "é\u{7f}\u{1}\n\"\\/🥖", "a": [],
    });
    let program = "import json, sys; print(json.dumps(json.loads(sys.argv[1]), sort_keys=True, \
                   separators=(',', ':'), ensure_ascii=True), end='')";
    let output =
        std::process::Command::new("python3").args(["-c", program, &value.to_string()]).output();
    assert_eq!(canonical(&value).as_bytes(), output.unwrap().stdout);
}

#[test]
fn a_branch_is_the_digest_of_its_canonical_object() {
    let (left, right) = (hash(&1), hash(&2));
    let object = json!({ "domain": CHECKPOINT, "left": left, "right": right });
    assert_eq!(merkle::branch(left, right), hash(&object));
}

#[test]
fn what_would_not_be_signed_as_it_is_read_is_refused() {
    let expected = [(Id([0xab; 32]), Some(1))].into();
    let text = canonical(&network().write(
        &Secret::from_seed(&[5; 32]),
        &Instruction::Register {},
        1,
        expected,
    ));
    parse::<Transaction>(text.as_bytes()).unwrap().check(&network()).unwrap();
    let deep = format!("\"data\":{}{}", "[".repeat(200_000), "]".repeat(200_000));
    for (from, to, cause) in [
        ("\"kind\"", "\"more\":1,\"kind\"", "more is unknown"),
        ("\"kind\"", "\"kind\":\"register\",\"kind\"", "twice"),
        ("\"data\":{},", "", "missing"),
        ("\"data\":{}", "\"data\":{\"a\":1.0}", "not an integer"),
        ("\"data\":{}", "\"data\":{\"a\":18446744073709551616}", "too large"),
        ("\"data\":{}", &deep, "nested"),
        ("\":1}", "\":1e0}", "floating"),
        ("abab", "ABAB", "lowercase"),
    ] {
        let flaw = parse::<Transaction>(text.replacen(from, to, 1).as_bytes()).unwrap_err();
        assert!(flaw.0.contains(cause), "{cause}: {flaw}");
    }
}

#[test]
fn a_genesis_keeps_its_unknown_fields_and_has_the_one_profile() {
    let changed = |field: &str, value: Value| {
        let mut genesis = to_value(&network());
        genesis[field] = value;
        parse::<Network>(genesis.to_string().as_bytes()).map(|it| it.id == hash(&genesis))
    };
    assert_eq!(changed("programs", json!({ "version": 1 })), Ok(true));
    assert!(changed("environment", json!("mainnet")).is_err());
    assert!(changed("validators", to_value(&[1, 2, 3, 1].map(|it| Key([it; 32])))).is_err());
}

#[test]
fn every_encryption_key_of_small_order_is_refused() {
    for point in [
        "0000000000000000000000000000000000000000000000000000000000000000",
        "0100000000000000000000000000000000000000000000000000000000000000",
        "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
        "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157",
        "ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
        "edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
        "0000000000000000000000000000000000000000000000000000000000000080",
    ] {
        assert!(check_key(point.parse().unwrap()).is_err(), "{point}");
    }
    let base_point = format!("09{}", "00".repeat(31));
    check_key(base_point.parse().unwrap()).unwrap();
}
