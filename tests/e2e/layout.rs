//! The folders of `runtime/` are layers, and dependencies between them point one way.

use std::process::Command;

use ngari_harness::in_repository;
use serde_json::Value;

/// Libraries that parse users' files.
const PARSERS: [&str; 5] = ["calamine", "calcard", "hayro-interpret", "html2text", "mail-parser"];

/// The folder of a crate under `runtime/`, such as `["services", "agent", "spaces"]`.
type Place = Vec<String>;

fn place_of(path: &Value) -> Option<Place> {
    let below = path.as_str()?.trim_end_matches("/Cargo.toml").rsplit_once("/runtime/")?.1;
    Some(below.split('/').map(String::from).collect())
}

/// Each crate under `runtime/` with each of its dependencies, other than those of its tests.
fn dependencies() -> Vec<(Place, Value)> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    let output = cargo.current_dir(in_repository("")).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();

    let mut all = Vec::new();
    for package in metadata["packages"].as_array().unwrap() {
        let Some(place) = place_of(&package["manifest_path"]) else { continue };
        for dependency in package["dependencies"].as_array().unwrap() {
            if dependency["kind"] != "dev" {
                all.push((place.clone(), dependency.clone()));
            }
        }
    }
    all
}

fn may_depend(from: &[&str], on: &[&str]) -> bool {
    match (from, on) {
        (["ngari", ..], _) => true,
        (_, ["platform", ..]) => true,
        (["platform", ..], _) => false,
        (_, ["domain", ..]) => true,
        (["domain", ..], _) => false,
        (["somewhere", "api"], ["somewhere", part]) => *part == "protocol",
        (["somewhere", ..], ["somewhere", ..]) => true,
        (_, ["api", ..] | ["somewhere", "api"]) => true,
        (["services", service, ..], ["services", other, ..]) => service == other,
        // The gate is a pure function, which the agent calls in its own process.
        (["services", "agent"], ["trusted", "gate"]) => true,
        (["trusted", ..], ["trusted", ..]) | (["jobs", ..], ["jobs", ..]) => true,
        _ => false,
    }
}

#[test]
fn every_crate_depends_only_on_the_layers_below_its_own() {
    let mut checked = 0;
    for (from, dependency) in dependencies() {
        let Some(on) = place_of(&dependency["path"]) else { continue };
        let from = Vec::from_iter(from.iter().map(String::as_str));
        let on = Vec::from_iter(on.iter().map(String::as_str));
        assert!(may_depend(&from, &on), "{} depends on {}", from.join("/"), on.join("/"));
        checked += 1;
    }
    assert!(checked > 100, "only {checked} dependencies were found");
}

#[test]
fn the_rule_refuses_each_wrong_direction() {
    for (from, on) in [
        ("platform/store", "domain/books"),
        ("domain/books", "api/agent"),
        ("api/agent", "services/agent"),
        ("services/intake", "services/courier"),
        ("services/agent", "jobs/documents"),
        ("services/courier", "trusted/custody"),
        ("trusted/approval", "somewhere/protocol"),
        ("somewhere/participant", "services/courier"),
    ] {
        let (from, on) = (Vec::from_iter(from.split('/')), Vec::from_iter(on.split('/')));
        assert!(!may_depend(&from, &on), "{from:?} on {on:?}");
    }
}

#[test]
fn no_service_links_a_parser_of_users_files() {
    let mut users = dependencies();
    users.retain(|(_, dependency)| PARSERS.contains(&dependency["name"].as_str().unwrap()));
    assert!(users.len() >= PARSERS.len());
    for (place, parser) in users {
        assert!(place[0] == "jobs" || place == ["ngari"], "{place:?} links {}", parser["name"]);
    }
}
