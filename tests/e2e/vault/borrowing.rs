//! `ngari` as a collaborator, and as an MCP server for the vault.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use ngari_harness::{Home, PASSWORD, Web, document, response};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::with_notes;
use crate::assert_says;

/// How many tools there are, and the result of one call.
fn over_stdio(
    home: &Home,
    variables: &[(&str, &str)],
    tool: &str,
    arguments: Value,
) -> (usize, Value) {
    let mut command = home.command(&["vault", "mcp"]);
    let mut server = command
        .envs(variables.iter().copied())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut lines) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "a test", "version": "1" } });
    let calls = [
        ("initialize", hello),
        ("tools/list", json!({})),
        ("tools/call", json!({ "name": tool, "arguments": arguments })),
    ];
    let [_, listed, called] = calls.map(|(method, params)| {
        writeln!(
            input,
            "{}",
            json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params })
        )
        .unwrap();
        serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap()["result"].take()
    });
    drop(input);
    assert!(server.wait().unwrap().success());
    (listed["tools"].as_array().unwrap().len(), called["structuredContent"].clone())
}

#[test]
fn an_invite_becomes_a_private_profile_that_reads_until_it_is_revoked() {
    let (node, guest) = (with_notes(), Home::default());
    assert_eq!(
        node.run(&["vault", "share", "shared"]).ok()["preview"]["files"],
        json!(["shared/plan.md"])
    );
    assert!(node.run(&["vault", "spaces"]).list("spaces").is_empty());
    let (invite, space) = node.share("shared");
    let folder = guest.path(".codex/secrets/nabu");
    fs::create_dir_all(&folder)
        .and_then(|()| fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)))
        .unwrap();
    guest.run(&["vault", "redeem", &invite]).fails("open to other accounts");
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o700)).unwrap();
    let redeemed = guest.run_with_input(&["vault", "redeem"], &invite).ok();

    let file = folder.join(format!(
        "sha256-{}/{space}.env",
        hex::encode(Sha256::digest(node.endpoint("console")))
    ));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(!redeemed.json.to_string().contains("ngari_"));
    assert_says(
        &fs::read_to_string(file).unwrap(),
        "\nNABU_ROOT_PATH=shared\nNABU_PERMISSIONS=read,write\n",
    );
    guest.run(&["vault", "redeem", &invite]).fails("used or expired");
    assert_eq!(guest.run(&["vault", "read", "shared/plan.md"]).ok()["note"]["title"], "Plan");
    guest.run(&["vault", "read", "shared-private"]).fails("no profile");
    node.run(&["vault", "revoke", &space]).ok();
    guest.run(&["vault", "read", "shared"]).fails("failed its check");

    node.put_in_vault("shared/a.csv", "1,2");
    guest.run(&["vault", "redeem", &node.share("shared").0]).ok();
    guest.run(&["vault", "read", "shared/a.csv"]).fails("no note or folder");
    guest.run(&["vault", "read", "shared/a.csv", "--out", "a.csv"]).ok();
    guest.run(&["vault", "read", "shared/plan.md", "--out", "a.csv"]).fails("exists");
    assert_eq!(fs::read(guest.path("a.csv")).unwrap(), b"1,2");
}

#[test]
fn a_lost_answer_gets_one_more_request_with_the_same_key() {
    let first_version = json!({
        "sharedSpaceId": "space_1", "rootPath": "a", "permissions": ["read"],
        "accessToken": "sesame", "accessTokenExpiresAt": "2999-01-01T00:00:00.000Z",
    });
    for (mut lost, code, requests) in [(1, 0, 3), (9, 1, 2)] {
        let answer = response("200 OK", first_version.to_string());
        let vault = Web::start(move |_| {
            lost -= 1;
            if lost >= 0 { Vec::new() } else { answer.clone() }
        });
        assert_eq!(
            Home::default()
                .run(&["vault", "redeem", &format!("{}/base/invites/x", vault.url)])
                .code,
            code
        );
        let seen = vault.requests();
        assert_eq!(
            (seen.len(), &*seen[1].path),
            (requests, "/base/api/shared-spaces/invites/redeem")
        );
        assert_eq!(
            seen[0].header("idempotency-key").unwrap(),
            seen[1].header("idempotency-key").unwrap()
        );
    }
}

#[test]
fn mcp_over_stdio_goes_through_the_node_in_both_modes() {
    let (node, guest) = (with_notes(), Home::default());
    node.claim();
    let (url, vault) = (node.endpoint("console"), node.path("state/vault").display().to_string());
    let new = |path: &str| json!({ "path": path, "document": document("Text") });
    let direct = [("NABU_MCP_MODE", "direct"), ("KNOWLEDGE_PATH", &vault)];
    let (tools, written) = over_stdio(&guest, &direct, "create_note", new("a.md"));
    assert_eq!(
        (tools, &written["note"]["frontmatter"]["publishedBy"]),
        (17, &json!("owner-agent:local"))
    );
    let (tools, written) = over_stdio(
        &guest,
        &[("NABU_URL", &url), ("NABU_PASSWORD", PASSWORD)],
        "create_note",
        new("b.md"),
    );
    assert_eq!(
        (tools, &written["note"]["frontmatter"]["publishedBy"]),
        (17, &json!("owner-agent:password"))
    );

    let (tools, redeemed) = over_stdio(
        &guest,
        &[("NABU_URL", &url)],
        "redeem_shared_space_invite",
        json!({ "inviteUrl": node.share("shared").0 }),
    );
    assert_eq!((tools, &redeemed["rootPath"]), (1, &json!("shared")));
    guest.run(&["vault", "redeem", &node.share("shared").0]).ok();
    let (tools, refused) = over_stdio(&guest, &[("NABU_URL", &url)], "create_note", new("c.md"));
    assert_eq!((tools, &refused["code"]), (9, &json!("NOT_FOUND")));
    guest.run(&["vault", "mcp"]).fails("no node is running");
}
