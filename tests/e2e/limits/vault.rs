//! The limits of the vault's routes.

use std::time::Instant;

use serde_json::json;

use super::{allowed_since, edge, padded, rate, text, with_a_node};

#[test]
fn of_notes_paths_and_searches() {
    with_a_node(|node| {
        let vault = node.connected_agent();
        let note = |path: String, length| {
            vault.send(
                "POST",
                "/api/vault/notes",
                &json!({ "path": path, "rawMarkdown": text(length) }),
            )
        };
        edge(32, "more than 32 parts", |it| vault.create(&("a/".repeat(it - 1) + "b.md"), "Text"));
        edge(255, "too long", |it| vault.create(&(text(it - 3) + ".md"), "Text"));
        node.set("vault.agent_raw_markdown", "true");
        edge(1 << 20, "at most 1 MiB", |it| note(format!("{it}.md"), it));
        edge(512, "512 characters", |it| vault.get(&format!("/api/vault/search?q={}", text(it))));
        edge(32, "32 words", |it| {
            vault.get(&format!("/api/vault/search?q={}", vec!["a"; it].join("+")))
        });
        edge(4 << 20, "4 MiB", |it| {
            let fields = json!({ "path": "padded.md", "rawMarkdown": "Text" }).to_string();
            vault.at("/api/vault/notes").request("POST", &[], &padded(&fields, it))
        });
        (0..51).for_each(|it| node.put_in_vault(&format!("rye/{it}.md"), "Rye"));
        let found = vault.get("/api/vault/search?q=rye&limit=51").json();
        assert_eq!(found["results"].as_array().unwrap().len(), 50);
        edge(8 << 20, "over 8 MiB", |it| {
            node.put_in_vault("long.md", padded("Text", it));
            vault.get("/api/vault/notes/neighborhood?path=long.md")
        });
    });
}

#[test]
fn of_how_often_a_collaborator_changes_and_is_logged() {
    with_a_node(|node| {
        node.put_in_vault("shared/one.md", "Text");
        node.claim();
        let (client, start) = (node.collaborator(&node.share("shared").0), Instant::now());
        rate(600, "TOO_MANY_REQUESTS", || client.create("shared/one.md", "Again"));
        let logged = node.records().into_iter().filter(|it| it["event"] == "vault_refused");
        let logged = logged.count();
        assert!(allowed_since(start, 60).contains(&logged), "{logged}");
    });
}
