//! Passwords, secrets and the base URL.

use ngari_harness::{PASSWORD, document};
use serde_json::json;

use super::{REDEEM, with_notes};
use crate::assert_says;

#[test]
fn guesses_are_throttled_and_a_new_password_ends_the_sessions() {
    let node = with_notes();
    node.claim();
    let browser = node.client("console", "");
    let log_in = |password: &str| {
        browser.at("/api/auth/login").request("POST", &[], &format!("password={password}"))
    };
    let session = || {
        log_in(PASSWORD).headers["set-cookie"]
            .to_str()
            .unwrap()
            .split(';')
            .next()
            .unwrap()
            .to_owned()
    };
    let with = |cookie: &str, route| {
        browser.at(route).request("GET", &[("Authorization", ""), ("Cookie", cookie)], "").status
    };
    let (first, second) = (session(), session());
    assert_eq!(
        [
            with(&first, "/logout"),
            with(&first, "/api/vault/tree"),
            with(&second, "/api/vault/tree")
        ],
        [302, 401, 200]
    );

    let refusal = (0..100).map(|_| log_in("wrong")).find(|it| it.status == 429).unwrap();
    assert!(refusal.headers.contains_key("retry-after"));
    let guess = node.client("console", &"A".repeat(43));
    assert!((0..3).any(|_| guess.get("/api/vault/tree").status == 429));
    assert_eq!(with(&second, "/api/vault/tree"), 200);
    node.claim();
    assert_eq!([with(&second, "/api/vault/tree"), with(&session(), "/api/vault/tree")], [401, 200]);
}

#[test]
fn each_step_is_in_the_log_and_no_secret_is_in_any_file() {
    let node = with_notes();
    let (invite, space) = node.share("shared");
    let (client, agent) = (node.collaborator(&invite), node.connected_agent());
    let link = node.run(&["vault", "link", &space]).ok().text("shareUrl").to_owned();
    assert_eq!(
        [
            client.create("shared/a.md", "A").status,
            client.note("shared-private/salaries.md").status
        ],
        [201, 404]
    );
    node.run(&["vault", "revoke", &space]).ok();
    node.run(&[
        "vault",
        "revoke",
        node.run(&["vault", "spaces"])["agents"][0]["agentId"].as_str().unwrap(),
    ])
    .ok();
    assert_eq!([client.note("shared/a.md").status, agent.note("shared/a.md").status], [401, 401]);

    let events =
        Vec::from_iter(node.records().iter().map(|it| it["event"].as_str().unwrap().to_owned()))
            .join(" ");
    assert_says(
        &events,
        "space_shared invite_redeemed connection_issued connection_redeemed read_link_issued \
         vault_change_started vault_changed vault_refused space_revoked connection_revoked vault_refused vault_refused",
    );
    let stored = String::from_iter(
        node.snapshot().into_values().flatten().map(|it| String::from_utf8_lossy(&it).into_owned()),
    );
    for secret in [&invite, &link, &client.token, &agent.token] {
        assert!(!stored.contains(&secret[secret.len() - 64..]));
    }
}

#[test]
fn a_restore_brings_back_the_notes_and_no_credential() {
    let node = with_notes();
    let (invite, space) = node.share("shared");
    let token = node.collaborator(&invite).token;
    let (code, file) = (node.recovery_code(), node.path("backup.age").display().to_string());
    node.run(&["backup", "create", &file]).ok();
    node.run(&["vault", "revoke", &space]).ok();
    let home = ngari_harness::Home::default();
    home.run_with_input(&["restore", &file], &code).ok();
    let restored = home.start();
    assert_eq!(restored.client("console", &token).note("shared/plan.md").status, 401);
    assert_eq!(restored.run(&["vault", "spaces"])["spaces"][0]["state"], "void");
    assert_eq!(restored.connected_agent().note("shared/plan.md").status, 200);
}

#[test]
fn links_have_the_owners_base_and_never_a_requests_host() {
    let node = with_notes();
    let guide = node.client("console", "").at("/agents.md");
    let from = |host: &str| {
        guide.request("GET", &[("Host", host), ("X-Forwarded-Host", "evil.example")], "")
    };
    assert_says(
        &from("localhost:1").text,
        &format!("The base URL is {}\n", node.endpoint("console")),
    );
    assert_eq!(from("box.example").status, 403);
    node.set("console.url", "https://Box.example:443/ngari/");
    assert_says(&from("box.example").text, "The base URL is https://box.example/ngari\n");
    assert_eq!(from("evil.example").status, 403);

    let invite = node.share("shared").0;
    assert!(invite.starts_with("https://box.example/ngari/invites/"));
    let (redeem, body) =
        (node.client("console", "").at(REDEEM), json!({ "inviteUrl": invite }).to_string());
    let statuses = ["https://evil.example", "https://box.example"]
        .map(|it| redeem.request("POST", &[("Origin", it)], &body).status);
    assert_eq!(statuses, [403, 200]);
}

#[test]
fn the_owner_may_let_agents_write_raw_markdown_but_not_in_anothers_name() {
    let node = with_notes();
    let agent = node.connected_agent();
    let write = |text: &str| {
        agent
            .send("POST", "/api/vault/notes", &json!({ "path": "raw.md", "rawMarkdown": text }))
            .status
    };
    assert_eq!(write("Raw"), 400);
    node.set("vault.agent_raw_markdown", "true");
    assert_eq!([write("---\npublishedBy: owner\n---\nRaw"), write("Raw")], [400, 201]);

    let read = agent.note("raw.md").json();
    let update = json!({ "path": "raw.md", "expectedContentHash": read["contentHash"], "document": document("New") });
    assert_eq!(
        [(); 2].map(|()| agent.send("PUT", "/api/vault/notes/by-path", &update).status),
        [200, 409]
    );
}
