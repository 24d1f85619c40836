//! The vault as files: what is on the disk, what a browser gets, and what the assistant makes of it.

use std::fs;

use serde_json::json;

use super::with_notes;
use crate::{assert_says, bill, column};

#[test]
fn edits_on_the_disk_are_in_the_next_answer_and_an_untouched_note_keeps_its_bytes() {
    let node = with_notes();
    let (agent, vault) = (node.connected_agent(), node.path("state/vault"));
    let found = |word: &str| {
        column(&agent.get(&format!("/api/vault/search?q={word}")).json()["results"], "relPath")
    };
    assert_eq!(found("barley"), json!([]));
    let bytes = b"\xEF\xBB\xBF---\r\ntags: [unclosed\r\n---\r\nBarley\r\n";
    node.put_in_vault("new/deep/Bäckerei.md", bytes);
    node.put_in_vault(".obsidian/barley.md", "Barley");
    assert_eq!(found("barley"), json!(["new/deep/Bäckerei.md"]));
    fs::rename(vault.join("new"), vault.join("old")).unwrap();
    node.put_in_vault("old/deep/more.md", "Oats");
    assert_eq!(
        [found("barley"), found("oats")],
        [json!(["old/deep/Bäckerei.md"]), json!(["old/deep/more.md"])]
    );

    let moved = json!({ "path": "old/deep/Bäckerei.md", "toPath": "here.md" });
    assert_eq!(agent.send("PATCH", "/api/vault/notes/by-path", &moved).status, 200);
    assert_eq!(fs::read(vault.join("here.md")).unwrap(), bytes);
    fs::remove_dir_all(vault.join("old")).unwrap();
    assert_eq!(found("oats"), json!([]));
}

#[test]
fn what_a_collaborator_wrote_is_searched_as_untrusted_wherever_it_goes() {
    let node = with_notes();
    let client = node.collaborator(&node.share("shared").0);
    assert_eq!(client.create("shared/theirs.md", "Marzipan").status, 201);
    let trust = |word| column(&node.search(word).into(), "trust");
    assert_eq!([trust("marzipan"), trust("rye")], [json!(["untrusted"]), json!(["trusted"])]);
    fs::rename(node.path("state/vault/shared/theirs.md"), node.path("state/vault/moved.md"))
        .unwrap();
    assert_eq!(trust("marzipan"), json!(["untrusted"]));
}

#[test]
fn nothing_that_is_stored_runs_as_the_console() {
    let node = with_notes();
    let script = "<script>alert(1)</script>";
    let link = node.run(&["vault", "link", &node.share("shared").1]).ok();
    let (browser, token) =
        (node.client("console", ""), link.text("shareUrl").rsplit('=').next().unwrap());
    for (name, kind) in [
        ("a.html", "application/octet-stream"),
        ("a.js", "application/octet-stream"),
        ("a.svg", "image/svg+xml"),
    ] {
        node.put_in_vault(&format!("shared/{name}"), script);
        let answer = browser.get(&format!("/api/vault/assets?path=shared/{name}&token={token}"));
        let header = |name: &str| answer.headers[name].to_str().unwrap();
        assert_eq!(
            [&answer.text, header("content-type"), header("x-content-type-options")],
            [script, kind, "nosniff"]
        );
        assert!(
            header("content-disposition").starts_with("attachment")
                && header("content-security-policy").ends_with("sandbox")
        );
    }
    node.put_in_vault("shared/x.md", format!("---\ntitle: '{script}'\n---\n{script}\n\n[a](javascript:alert(1)) [[plan]] [[salaries]] ![[a.svg]] ![[plan]]"));
    let page = |path: &str| browser.get(&format!("/?path={path}&token={token}")).text;
    assert!(
        !(page("shared") + &page("shared/x.md")).contains("<script")
            && !page("shared/x.md").contains("\"javascript:")
    );
    assert_says(&page("shared"), "assets?path=shared%2Fa.svg");
    assert_says(&page("shared/x.md"), "?path=shared%2Fplan.md");
    assert!(!page("shared/x.md").contains("salaries"));
    assert_says(&page("shared/x.md"), "<img src=\"api/vault/assets?path=shared%2Fa.svg");
    assert_eq!(page("shared/x.md").matches("<img").count(), 1);
}

#[test]
fn a_note_and_a_pdf_are_taken_up_to_their_limits_and_a_removed_pdf_takes_its_versions_along() {
    let node = with_notes();
    let agent = node.connected_agent();
    assert_eq!(agent.create("large.md", &"\"".repeat((1 << 20) - 400)).status, 201);
    assert_eq!(agent.create("larger.md", &"a".repeat(1 << 20)).status, 413);
    let upload = |bytes: usize| {
        agent
            .at("/api/vault/documents/a.pdf")
            .request("POST", &[], &format!("%PDF-{}", " ".repeat(bytes - 5)))
            .status
    };
    assert_eq!([upload(32 << 20), upload((32 << 20) + 1), upload(9)], [201, 413, 201]);

    node.put_in_vault("a.pdf", "%PDF-by hand");
    assert_eq!(upload(10), 201);
    assert_eq!(agent.get("/api/vault/documents/a.pdf?version=3").text, "%PDF-by hand");
    node.run(&["documents", "remove", "large.md"]).ok();
    node.run(&["documents", "remove", "a.pdf"]).ok();
    assert_eq!(fs::read_dir(node.path("state/vault/.versions")).unwrap().count(), 0);
}

#[test]
fn a_collaborators_invoice_counts_only_once_it_is_endorsed() {
    let node = with_notes();
    node.put_in_vault("own.txt", bill("A-1"));
    let client = node.collaborator(&node.share("shared").0);
    client.create("shared/rival.md", &bill("A-1").replace("120", "121").replace("100", "101"));
    client.create("shared/new.md", &bill("A-2"));
    let count = || node.summary("last week")["invoices"].as_array().unwrap().len();
    assert_says(&node.summary("last week").to_string(), "vault endorse");
    assert_eq!(count(), 1);
    node.run(&["vault", "endorse", "shared/new.md"]).ok();
    assert_eq!(count(), 2);
}

#[test]
fn a_collaborator_destroys_nothing_that_a_person_wrote() {
    let (node, text) = (with_notes(), "---\naliases: [Roadmap]\n---\nMine");
    node.put_in_vault("shared/a.md", text);
    let client = node.collaborator(&node.share("shared").0);
    let note = client
        .update("shared/a.md", &client.note("shared/a.md").json()["note"]["revision"], "    code")
        .json()["note"]
        .take();
    assert_eq!(
        json!([note["frontmatter"]["aliases"], note["body"]]),
        json!([["Roadmap"], "    code"])
    );
    node.set("vault.agent_raw_markdown", "true");
    let copy = json!({ "path": "shared/copy.md", "rawMarkdown": client.note("shared/plan.md").json()["note"]["rawMarkdown"] });
    assert_eq!(client.send("POST", "/api/vault/notes", &copy).status, 201);
    let delete = |query: &str| {
        client
            .send("DELETE", &format!("/api/vault/notes/by-path?path=shared/{query}"), &json!(null))
            .status
    };
    assert_eq!(["a.md&expectedRevision=stale", "a.md", "plan.md"].map(delete), [409, 200, 200]);
    let trash =
        node.snapshot().into_iter().filter(|it| it.0.starts_with(node.path("state/vault/.trash")));
    let kept = Vec::from_iter(trash.filter_map(|it| it.1));
    assert!(kept.contains(&text.into()) && kept.iter().any(|it| it.starts_with(b"# Plan")));
}

#[test]
fn a_space_shares_no_version_of_a_pdf_from_before_it() {
    let (node, route) = (with_notes(), "/api/vault/documents/shared%2Fa.pdf");
    let agent = node.connected_agent();
    agent.at(route).request("POST", &[], "%PDF-whole");
    node.put_in_vault("shared/a.pdf", "%PDF-redacted");
    let client = node.collaborator(&node.share("shared").0);
    assert_eq!(column(&client.get(route).json()["document"]["versions"], "version"), json!([2]));
    assert_eq!([client, agent].map(|it| it.get(&format!("{route}?version=1")).status), [404, 200]);
}

#[test]
fn a_name_from_a_mac_is_found_as_it_is_typed() {
    let node = with_notes();
    node.put_in_vault("Cliente\u{300}le/Cafe\u{301}.md", "Text");
    let (client, typed) =
        (node.collaborator(&node.share("Clientèle").0), "Client%C3%A8le/Caf%C3%A9.md");
    assert_eq!(
        [client.note(typed).status, client.create("Clientèle/Café.md", "A twin").status],
        [200, 409]
    );
}
