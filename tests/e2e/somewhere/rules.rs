//! The rule interpreter against the independent one, on random programs.

use std::collections::BTreeMap;
use std::io::{Seek, Write};

use fastrand::Rng;
use ngari_somewhere::LARGEST;
use ngari_somewhere::rules::Predicate;
use serde_json::{Value, json};

use super::python::python_with;

const PROGRAMS: usize = 20_000;
const KEYS: [&str; 4] = ["a", "é", "0", "\u{1F956}"];

fn scalar(random: &mut Rng) -> Value {
    let largest = LARGEST as i64;
    match random.u8(..12) {
        0 => Value::Null,
        1 | 2 => random.bool().into(),
        3 => random.choice(["", "1", "true", "int", "ü\u{1F956}\u{7f}\n"]).into(),
        4 | 5 => random.choice([largest, -largest, 1 << 42, -(1 << 43), 1 << 21]).into(),
        6 => random.i64(-largest..=largest).into(),
        _ => random.i64(-7..=7).into(),
    }
}

fn value(random: &mut Rng, depth: u8) -> Value {
    match random.u8(..if depth == 0 { 1 } else { 4 }) {
        0 => scalar(random),
        1 => (0..random.u8(..4)).map(|_| value(random, depth - 1)).collect(),
        _ => KEYS
            .iter()
            .take(random.usize(..=4))
            .map(|key| (*key, value(random, depth - 1)))
            .collect(),
    }
}

fn instruction(random: &mut Rng, position: usize) -> Value {
    let earlier = |random: &mut Rng| match random.u8(..200) {
        0 => json!(position),
        1 => random.choice([json!(-1), json!(true), json!("0")]).unwrap(),
        _ => json!(position.saturating_sub(random.usize(1..6))),
    };
    let segment = |random: &mut Rng| match random.u8(..12) {
        0 => random.choice([json!(-1), json!(false), json!(null)]).unwrap(),
        1..5 => json!(random.u8(..3)),
        _ => json!(random.choice(KEYS)),
    };
    match random.u8(..24) {
        0..5 => json!(["const", scalar(random)]),
        5 => json!(["const", random.choice([json!([]), json!(LARGEST + 1), json!(1)])]),
        6..9 => {
            let path = Vec::from_iter((0..random.u8(..3)).map(|_| segment(random)));
            json!([random.choice(["input", "output"]), path])
        }
        9..12 => json!([random.choice(["not", "len", "type", "hash", "eq"]), earlier(random)]),
        _ => {
            let names =
                ["eq", "lt", "le", "add", "sub", "mul", "mul", "div", "div", "and", "or", "mod"];
            json!([random.choice(names), earlier(random), earlier(random)])
        }
    }
}

fn sum(random: &mut Rng, position: usize) -> Value {
    if position == 0 || random.u8(..4) == 0 {
        return json!(["const", scalar(random).as_i64().unwrap_or(-1)]);
    }
    let name = random.choice(["add", "sub", "mul", "mul", "div"]);
    json!([name, position - 1, random.usize(..position)])
}

fn verdict(case: &Value) -> Result<Value, String> {
    let predicate = Predicate(case["predicate"].as_array().unwrap().clone());
    let (input, output) = (&case["input"], case.get("output"));
    let results = predicate.evaluate(input, output).map_err(|flaw| flaw.0)?;
    let results = Vec::from_iter(results.iter().map(|it| it.digest()));
    Ok(json!({ "results": results, "accepted": predicate.accepts(input, output).is_ok() }))
}

/// It grows while it runs, so that most are long, and many end in their first failure.
fn case(random: &mut Rng) -> Value {
    let mut case = json!({ "predicate": [], "input": value(random, 3) });
    if random.u8(..4) > 0 {
        case["output"] = value(random, 2);
    }
    let (mut steps, may_fail, only_counts) = (Vec::new(), random.bool(), random.u8(..3) == 0);
    for _ in 0..random.u8(1..60) {
        steps.push(if only_counts {
            sum(random, steps.len())
        } else {
            instruction(random, steps.len())
        });
        if Predicate(steps.clone()).evaluate(&case["input"], case.get("output")).is_err() {
            if may_fail && random.u8(..8) == 0 {
                break;
            }
            steps.pop();
        }
    }
    case["predicate"] = steps.into();
    case
}

#[test]
fn two_interpreters_agree_on_every_result_of_random_programs() {
    let mut random = Rng::with_seed(11);
    let mut cases = Vec::from_iter((0..PROGRAMS).map(|_| case(&mut random)));
    let edge =
        json!([["const", 1i64 << 42], ["const", -(1i64 << 43)], ["mul", 0, 0], ["mul", 2, 1]]);
    let by_hand = [
        (
            json!([["const", -7], ["const", 2], ["div", 0, 1], ["const", -4], ["eq", 2, 3]]),
            Some(true),
        ),
        (
            json!([["const", 7], ["const", -2], ["div", 0, 1], ["const", -4], ["eq", 2, 3]]),
            Some(true),
        ),
        (json!([["const", true], ["const", 1], ["eq", 0, 1]]), Some(false)),
        (json!([["const", 1]]), Some(false)),
        (json!([["const", true], ["const", 1], ["add", 0, 1]]), None),
        (json!([["const", true], ["const", 1], ["or", 0, 1]]), None),
        (edge, None),
    ];
    for (predicate, accepted) in by_hand {
        cases.push(json!({ "predicate": predicate, "input": null }));
        let found = verdict(cases.last().unwrap()).ok().map(|it| it["accepted"] == true);
        assert_eq!(found, accepted, "{predicate}");
    }

    let mut file = tempfile::tempfile().unwrap();
    file.write_all(String::from_iter(cases.iter().map(|it| format!("{it}\n"))).as_bytes()).unwrap();
    file.rewind().unwrap();
    let (theirs, mut seen) =
        (python_with(&["rules.py"], file.into()), BTreeMap::<String, usize>::new());
    assert_eq!(theirs.lines().count(), cases.len());
    for (case, line) in cases.iter().zip(theirs.lines()) {
        let (ours, theirs) = (verdict(case), serde_json::from_str::<Value>(line).unwrap());
        assert_eq!(ours.as_ref().ok(), theirs.get("error").is_none().then_some(&theirs), "{case}");
        let what = ours.map_or_else(
            |it| it.split(' ').skip(2).take(2).collect(),
            |it| it["accepted"].to_string(),
        );
        *seen.entry(what).or_default() += 1;
    }
    println!("{seen:?}");
    for what in [
        "true",
        "false",
        "dividesby",
        "overflows±2^127",
        "needsintegers",
        "needsbooleans",
        "refersto",
    ] {
        assert!(seen.get(what).is_some_and(|count| *count >= 10), "{what}: {seen:?}");
    }
}
