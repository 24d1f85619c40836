//! Clients that know only the contract, or only the OpenAPI description.

use std::process::Command;

use ngari_harness::{Node, PASSWORD, in_repository, installed};
use serde_json::json;

use super::with_notes;
use crate::assert_says;

fn passes(command: &mut Command) -> String {
    let output = command.env("NO_PROXY", "127.0.0.1").output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let notable = Vec::from_iter(said.lines().filter(|line| !line.starts_with("ok "))).join("\n");
    assert!(output.status.success(), "{notable}");
    notable
}

fn walk(node: &Node, base: &str, options: &[&str]) {
    node.claim();
    let mut client = Command::new(installed("python/bin/python"));
    client
        .arg("-B")
        .arg(in_repository("tests/contract/walk.py"))
        .arg(base)
        .arg(node.path("state/vault"));
    assert_says(&passes(client.args(options).env("NABU_PASSWORD", PASSWORD)), " checks, 0 failed");
    node.run(&["audit", "verify"]).ok();
}

#[test]
fn an_independent_client_walks_every_route_and_error() {
    let node = Node::start();
    walk(&node, &node.endpoint("console"), &[]);
}

#[test]
fn the_contracts_own_rules_can_be_set_and_so_can_a_base_path() {
    let node = Node::start();
    let base = node.endpoint("console") + "/under/here";
    for (key, value) in [
        ("console.url", &*base),
        ("vault.publishing_guide", "governance/02-nabu-context-highway.md@2026-07-31"),
        ("vault.engineering_folder", "company/engineering"),
        ("vault.engineering_entrypoints", "README.md, backend.md, codebase-map.md, frontend.md"),
        ("vault.engineering_guide", "engineering-entrypoints-v1@2026-08-01"),
        ("vault.continuity_folder", "company/agent-continuity/"),
    ] {
        node.set(key, value);
    }
    walk(&node, &base, &["--rules"]);
}

#[test]
fn schemathesis_finds_no_server_error_and_no_answer_that_the_description_lacks() {
    let node = with_notes();
    node.claim();
    let (console, space) = (node.endpoint("console"), node.share("shared").1);
    let login = node.client("console", "").at("/api/auth/login").request(
        "POST",
        &[],
        &format!("password={PASSWORD}"),
    );
    let cookie = login.headers["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    // With names that are there, so that some requests get past the first checks.
    let known = json!({ "path": "shared/plan.md", "body.path": "shared/plan.md", "slug": "plan", "sharedSpaceId": space, "documentId": "shared/a.pdf" });
    let known = String::from_iter(
        known.as_object().unwrap().iter().map(|(name, it)| format!("\"{name}\" = {it}\n")),
    );
    for configuration in [String::new(), format!("[parameters]\n{known}")] {
        let mut tool = Command::new(installed("python/bin/schemathesis"));
        tool.current_dir(node.path(""))
            .args(["--config-file", &node.write("fuzz.toml", configuration)]);
        tool.args(["run", &format!("{console}/openapi.json"), "-H", &format!("Cookie: {cookie}")]);
        tool.args(["--checks", "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"]);
        tool.args(["--generation-with-security-parameters", "false"]);
        assert_says(
            &passes(tool.args([
                "--max-examples",
                "15",
                "--seed",
                "1",
                "--phases",
                "coverage,fuzzing",
                "--no-color",
            ])),
            "Tested: 36",
        );
    }
}
