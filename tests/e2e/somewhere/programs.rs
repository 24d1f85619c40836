//! A program, from its file to a resource that only its author can change.

use ngari_harness::{Home, Testnet};
use serde_json::json;

use super::{approved, balance, made, member, program};
use crate::assert_says;

#[test]
fn a_program_is_checked_and_simulated_with_no_node_and_each_flaw_is_named() {
    let (home, note, factors) = (Home::default(), program("note.json"), program("factors.json"));
    let run = |words: &[&str]| home.run(&[&["somewhere", "program"], words].concat());
    let (text, id) =
        (std::fs::read_to_string(&factors).unwrap(), run(&["check", &factors]).ok()["id"].clone());
    let wide = Vec::from_iter(
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes),
    );
    assert_eq!(run(&["check", &home.write("wide.json", wide)]).ok()["id"], id);
    for (field, value, cause) in [
        ("verify", json!([["not", 0]]), "verify: instruction 0 refers to no earlier"),
        ("validate", json!([["output", []]]), "only verify may"),
        ("validate", json!([["const", 1.5]]), "not an integer"),
        ("validate", json!(vec![json!(["const", true]); 129]), "1 to 128"),
        ("finalize", json!([["const", true]]), "come together"),
        ("capability", json!("Factors"), "capability"),
        ("comment", json!(""), "comment is unknown"),
    ] {
        let mut changed: serde_json::Value = serde_json::from_str(&text).unwrap();
        changed[field] = value;
        run(&["check", &home.write("changed.json", changed.to_string())]).fails(cause);
    }

    let job = |output| run(&["simulate", &factors, "--input", r#"{"n":15}"#, "--output", output]);
    assert_eq!(job(r#"{"a":3,"b":5}"#).ok()["accepted"], json!(["validate", "verify"]));
    job(r#"{"a":3}"#).fails(r#"instruction 1 reads ["b"], which is missing"#);
    let data = json!({ "author": "0".repeat(64), "text": "a" }).to_string();
    let edit = |caller: &str| {
        run(&[
            "simulate",
            &note,
            "--data",
            &data,
            "--method",
            "edit",
            "--caller",
            &caller.repeat(64),
        ])
    };
    assert_eq!(edit("0").ok()["accepted"], json!(["initialize", "edit", "finalize"]));
    edit("1").fails("edit rejects it");
}

#[test]
fn a_note_is_published_made_and_edited_at_the_cost_that_each_approval_shows() {
    let (testnet, note) = (Testnet::start(&[]), program("note.json"));
    let ((author, own), (reader, other)) = (member(&testnet), member(&testnet));
    let checked = author.run(&["somewhere", "program", "check", &note]).ok();
    let (id, fee) = (checked.text("id"), checked["fee"].as_u64().unwrap());
    author.run(&["somewhere", "program", "publish", &note]).ok();
    let asked = author.pending().remove(0);
    assert_eq!(
        asked["subject"],
        format!("Order (at most {fee} test credits) to publish notes.authored/1")
    );
    reader.run(&["somewhere", "program", "show", id]).fails("no such object");
    author.approve(asked["id"].as_str().unwrap()).ok();
    reader.run(&["somewhere", "program", "publish", &note]).fails("is published");
    assert_eq!(reader.run(&["somewhere", "program", "list"]).ok()["programs"][0]["id"], id);

    let data = |by: &str, text: &str| json!({ "author": by, "text": text }).to_string();
    let resource = made(&author, &["program", "create", id, &data(&own, "Closed on Monday")]);
    let stale = author.run(&["somewhere", "program", "invoke", &resource, "edit"]).ok();
    approved(&author, &["program", "invoke", &resource, "edit", &data(&own, "Open \u{1b}[2J")])
        .ok();
    author.approve(stale.text("approval_id")).fails("has changed since it was shown");
    let edit = ["somewhere", "program", "invoke", &resource, "edit", &data(&other, "Mine")];
    reader.run(&edit).fails("edit rejects it");
    author.run(&edit).fails("finalize rejects it");
    assert!(author.pending().is_empty() && reader.pending().is_empty());

    let shown = reader.command(&["somewhere", "program", "show", &resource]).output().unwrap();
    assert_says(&String::from_utf8(shown.stdout).unwrap(), r#""Open \u001b[2J""#);
    assert_eq!((balance(&author), balance(&reader)), (10_000 - fee - 2 - 1, 10_000));
}
