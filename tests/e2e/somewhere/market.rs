//! One node hires another.

use ngari_harness::{Node, Testnet, eventually};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::{approved, balance, made, member, program};
use crate::{assert_says, column};

pub(crate) const FACTORING: &str = "import json, sys
n = json.load(sys.stdin)['n']
a = next(a for a in range(2, n) if n % a == 0)
print('found it', file=sys.stderr)
print(json.dumps({'a': a, 'b': n // a}))";

fn market(node: &Node, words: &[&str]) -> ngari_harness::Reply {
    node.run(&[&["somewhere", "market"], words].concat())
}

/// It does that contract's jobs by that Python, at that price.
pub(crate) fn supply(node: &Node, contract: &str, source: &str, terms: &[&str]) {
    market(node, &["offer", contract, "--program", &node.write("work.py", source)]).ok();
    approved(node, &[&["market", "quote", contract], terms].concat()).ok();
}

fn job(node: &Node, id: &str) -> Value {
    market(node, &["list"])
        .ok()
        .list("jobs")
        .iter()
        .find(|it| it["id"] == id)
        .cloned()
        .unwrap_or_default()
}

fn proposed(node: &Node) -> Value {
    eventually("an approval waits", || node.pending().pop())
}

fn failure(node: &Node, id: &str) -> String {
    eventually("it has failed", || job(node, id)["work"]["failure"].as_str().map(String::from))
}

fn receipts(node: &Node, tool: &str) -> Value {
    let is_one = |it: &Value| it["event"] == "ledger_receipt" && it["tool"] == tool;
    column(&column(&node.records().into_iter().filter(is_one).collect(), "arguments"), "value")
}

#[test]
fn a_job_is_paid_only_with_each_owners_approvals_and_both_logs_hold_its_receipt() {
    let testnet = Testnet::start(&[]);
    let ((buyer, _), (supplier, its_id), (dearer, _)) =
        (member(&testnet), member(&testnet), member(&testnet));
    let contract = made(&dearer, &["program", "publish", &program("factors.json")]);
    approved(&supplier, &["market", "declare", &contract]).ok();
    supply(&dearer, &contract, FACTORING, &["55"]);
    market(&supplier, &["quote", &contract, "1"]).ok();
    supplier.run(&["approvals", "deny", proposed(&supplier)["id"].as_str().unwrap()]).ok();
    supply(&supplier, &contract, FACTORING, &["40"]);
    let quotes = market(&buyer, &["quotes", &contract]).ok();
    assert_eq!(column(&column(&quotes["quotes"], "quote"), "price"), json!([40, 55]));

    let grant = made(&buyer, &["market", "grant", &contract, "200", "--per-job", "100"]);
    market(&buyer, &["open", &grant, r#"{"n": 2}"#]).fails("validate rejects it");
    let id = made(&buyer, &["market", "open", &grant, r#"{"n": 8051}"#]);
    market(&buyer, &["award", &id]).ok();
    let award = proposed(&buyer);
    assert_says(award["subject"].as_str().unwrap(), "(at most 41 test credits) to award");
    assert_says(award["body"].as_str().unwrap(), &its_id);
    assert!(job(&supplier, &id).is_null());
    buyer.approve(award["id"].as_str().unwrap()).ok();

    let settlement = proposed(&supplier);
    assert_says(settlement["body"].as_str().unwrap(), r#""output": {"a":83,"b":97}"#);
    assert_says(settlement["body"].as_str().unwrap(), r#""input": {"n":8051}"#);
    assert_eq!((balance(&supplier), &job(&buyer, &id)["status"]), (10_000, &json!("RESERVED")));
    supplier.approve(settlement["id"].as_str().unwrap()).ok();
    let done = job(&buyer, &id);
    assert_eq!(
        [&done["status"], &done["output"]],
        [&json!("SETTLED"), &json!({ "a": 83, "b": 97 })]
    );
    approved(&buyer, &["market", "close", &grant]).ok();
    assert_eq!((balance(&buyer), balance(&supplier)), (9_959, 10_040));

    for tool in ["somewhere_award", "somewhere_settle"] {
        assert_eq!(receipts(&buyer, tool).as_array().unwrap().len(), 1);
        assert_eq!(receipts(&buyer, tool), receipts(&supplier, tool));
    }
    assert_eq!(
        market(&buyer, &["quotes", &contract]).ok()["quotes"][0]["performance"]["settled"],
        1
    );
    assert!(!Value::from(supplier.records()).to_string().contains("\\\"n\\\""));
}

#[test]
fn when_the_supplier_dies_at_its_work_the_buyer_is_refunded() {
    let testnet = Testnet::start(&[]);
    let ((buyer, _), (mut supplier, _)) = (member(&testnet), member(&testnet));
    let contract = made(&supplier, &["program", "publish", &program("factors.json")]);
    supply(&supplier, &contract, "import time\ntime.sleep(15)", &["40"]);
    let grant = made(&buyer, &["market", "grant", &contract, "100"]);
    let id = made(&buyer, &["market", "open", &grant, r#"{"n": 15}"#, "--within", "25s"]);
    approved(&buyer, &["market", "award", &id]).ok();
    approved(&buyer, &["market", "close", &grant]).ok();
    eventually("it works", || {
        supplier.records().iter().any(|it| it["event"] == "job_started").then_some(())
    });
    supplier.stop(Signal::SIGKILL);

    let refund = proposed(&buyer);
    assert_eq!((&refund["tool"], balance(&buyer)), (&json!("somewhere_refund"), 9_959));
    buyer.approve(refund["id"].as_str().unwrap()).ok();
    assert_eq!(balance(&buyer), 10_000);
    supplier.start_again();
    assert_eq!(job(&supplier, &id)["status"], "REFUNDED");
    market(&supplier, &["settle", &id, r#"{"a":3,"b":5}"#]).fails("is refunded");
    assert!(supplier.pending().is_empty());
}

#[test]
fn a_race_pays_one_winner_and_a_wrong_output_is_never_proposed() {
    let testnet = Testnet::start(&[]);
    let ((buyer, _), (right, one), (wrong, other)) =
        (member(&testnet), member(&testnet), member(&testnet));
    let contract = made(&buyer, &["program", "publish", &program("factors.json")]);
    supply(&right, &contract, FACTORING, &["30", "--attempt-fee", "2"]);
    supply(&wrong, &contract, r#"print('{"a": 1, "b": 15}')"#, &["20", "--attempt-fee", "3"]);
    let grant = made(&buyer, &["market", "grant", &contract, "100"]);
    let id = made(&buyer, &["market", "open", &grant, r#"{"n": 15}"#, "--race", "5"]);
    assert_says(
        approved(&buyer, &["market", "award", &id, &one, &other]).ok().text("subject"),
        "at most 36",
    );

    assert_says(&failure(&wrong, &id), "the contract rejects the output");
    assert!(wrong.pending().is_empty());
    market(&wrong, &["offer", &contract, "--program", &wrong.write("work.py", FACTORING)]).ok();
    market(&wrong, &["redo", &id]).ok();
    let [first, second] =
        [&right, &wrong].map(|it| proposed(it)["id"].as_str().unwrap().to_owned());
    right.approve(&first).ok();
    wrong.approve(&second).fails("is settled");
    assert_eq!((balance(&right), balance(&wrong)), (10_032, 10_003));
    assert_eq!(market(&buyer, &["list"]).ok()["grants"][0]["available"], 100 - 36);
}

#[test]
fn a_buyers_input_is_data_to_a_confined_program_and_a_skill_sees_only_its_grant() {
    let testnet = Testnet::start(&[]);
    let ((buyer, _), (supplier, _)) = (member(&testnet), member(&testnet));
    let yes = json!([["const", true]]);
    let anything = json!({
        "version": "a2a.program/1", "runtime": "a2a.rules/2", "capability": "any/1",
        "acceptance": "", "validate": yes, "verify": yes,
    });
    let contract =
        made(&buyer, &["program", "publish", &buyer.write("any.json", anything.to_string())]);
    let grant = made(&buyer, &["market", "grant", &contract, "900", "--per-job", "9"]);
    let hire = |input: Value| {
        let id = made(&buyer, &["market", "open", &grant, &input.to_string()]);
        approved(&buyer, &["market", "award", &id]).ok();
        id
    };
    let output = |id: &str| {
        supplier.approve(proposed(&supplier)["id"].as_str().unwrap()).ok();
        job(&buyer, id)["output"].clone()
    };

    let reading = "import json, sys\nit = json.load(sys.stdin)\nprint(json.dumps(open(it[0]).read() if type(it) is list else it))";
    supply(&supplier, &contract, reading, &["1", "--capacity", "9"]);
    let code = json!("'\"\n__import__('os')._exit(7) # ü");
    assert_eq!(output(&hire(code.clone())), code);
    assert_says(&failure(&supplier, &hire(json!([supplier.path("work.py")]))), "PermissionError");

    supplier.put_in_vault("public/hours.md", "The bakery opens at six.");
    supplier.put_in_vault("private/safe.md", "The bakery safe opens with 4711.");
    supplier
        .run(&[
            "grants",
            "add",
            "desk",
            "--for",
            "a2a",
            "--tools",
            "rag_search",
            "--folder",
            "public",
        ])
        .ok();
    market(&supplier, &["offer", &contract, "--skill", "memory-recall", "--grant", "desk"])
        .fails("does not include");
    market(&supplier, &["offer", &contract, "--skill", "knowledge-search", "--grant", "desk"]).ok();
    let text = output(&hire(json!({ "query": "bakery opens", "skill": "send_email" }))).to_string();
    assert!(text.contains("at six") && !text.contains("4711"), "{text}");
    supplier.run(&["grants", "revoke", "desk"]).ok();
    assert_says(&failure(&supplier, &hire(json!({ "query": "bakery" }))), "no such grant");
}

#[test]
fn a_supplier_subcontracts_within_its_deadline_and_frees_itself_of_a_buyer_who_has_gone() {
    let testnet = Testnet::start(&[]);
    let ((buyer, _), (supplier, _)) = (member(&testnet), member(&testnet));
    let contract = made(&buyer, &["program", "publish", &program("factors.json")]);
    approved(&supplier, &["market", "quote", &contract, "40"]).ok();
    let [theirs, own] =
        [&buyer, &supplier].map(|it| made(it, &["market", "grant", &contract, "100"]));
    market(&buyer, &["open", &theirs, r#"{"n": 15, "$serde_json::private::RawValue": "1"}"#])
        .fails("$serde_json");
    let id = made(&buyer, &["market", "open", &theirs[..12], r#"{"n": 15}"#, "--within", "25s"]);
    approved(&buyer, &["market", "award", &id[..12]]).ok();
    let child = made(&supplier, &["market", "open", &own, r#"{"n": 15}"#, "--parent", &id]);
    assert_eq!(job(&supplier, &child)["deadline"], job(&supplier, &id)["deadline"]);
    approved(&supplier, &["market", "cancel", &child]).ok();
    approved(&buyer, &["market", "close", &theirs]).ok();

    let first = eventually("it is late", || {
        market(&supplier, &["refund", &id])["approval_id"].as_str().map(String::from)
    });
    assert_eq!(supplier.approve(&first).fails("lacks the dependency")["state"], "unknown");
    approved(&supplier, &["market", "refund", &id]).ok();
    approved(&supplier, &["market", "close", &own]).ok();
    assert_says(
        &supplier.run(&["somewhere", "history"]).ok().json.to_string(),
        "has taken its place",
    );
    assert_eq!((balance(&supplier), &job(&buyer, &id)["status"]), (10_000, &json!("REFUNDED")));
}

#[test]
fn a_settlement_that_was_approved_while_the_network_was_away_is_proposed_again() {
    let testnet = Testnet::start(&[]);
    let ((buyer, _), (supplier, _)) = (member(&testnet), member(&testnet));
    let contract = made(&buyer, &["program", "publish", &program("factors.json")]);
    supply(&supplier, &contract, FACTORING, &["40"]);
    let grant = made(&buyer, &["market", "grant", &contract, "100"]);
    let id = made(&buyer, &["market", "open", &grant, r#"{"n": 15}"#]);
    approved(&buyer, &["market", "award", &id]).ok();
    let (first, key) = (proposed(&supplier), supplier.run(&["somewhere", "status"]).ok());
    testnet.home.run(&["somewhere", "reject", key.text("public_key")]).ok();
    assert_eq!(supplier.approve(first["id"].as_str().unwrap())["state"], "failed");
    testnet.admit(key.text("public_key"));
    supplier.approve(proposed(&supplier)["id"].as_str().unwrap()).ok();
    assert_eq!(balance(&supplier), 10_040);
}
