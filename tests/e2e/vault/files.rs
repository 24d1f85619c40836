//! The vault as files: what is on the disk, what a browser gets, and what the assistant makes of it.

use std::fs;

use serde_json::json;

use super::with_notes;
use crate::{assert_says, column};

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
    node.put_in_vault("shared/x.md", format!("---\ntitle: '{script}'\n---\n{script}\n\n[a](javascript:alert(1)) [[plan]] [[salaries]]"));
    let page = |path: &str| browser.get(&format!("/?path={path}&token={token}")).text;
    assert!(
        !(page("shared") + &page("shared/x.md")).contains("<script")
            && !page("shared/x.md").contains("\"javascript:")
    );
    assert_says(&page("shared"), "assets?path=shared%2Fa.svg");
    assert_says(&page("shared/x.md"), "?path=shared%2Fplan.md");
    assert!(!page("shared/x.md").contains("salaries"));
}

#[test]
fn a_note_and_a_pdf_are_taken_up_to_their_limits_and_a_removed_pdf_leaves_no_version() {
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
