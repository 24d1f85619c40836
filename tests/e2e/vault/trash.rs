//! Whatever is deleted goes to the trash, comes back as it was, and goes for good only by approval.

use std::fs;

use ngari_harness::{Client, Home, Machine, Node};
use serde_json::{Value, json};

use super::with_notes;
use crate::{assert_says, column, invoices};

const PDF: &str = "/api/vault/documents/shared%2Fa.pdf";

fn trash(node: &Node) -> Value {
    node.run(&["documents", "trash"]).ok()["trash"].clone()
}

fn text_of(node: &Node, path: &str) -> Option<String> {
    fs::read_to_string(node.path("state/vault").join(path)).ok()
}

fn remove(node: &Node, path: &str) {
    node.run(&["documents", "remove", path]).ok();
}

fn restore(node: &Node, path: &str) -> Value {
    node.run(&["documents", "restore", path]).ok().json
}

fn empty_the_trash(node: &Node) {
    node.approve(node.run(&["documents", "empty-trash"]).ok().text("id")).ok();
}

fn delete_note(client: &Client, path: &str) -> u16 {
    client.send("DELETE", &format!("/api/vault/notes/by-path?path={path}"), &Value::Null).status
}

fn trust_of(node: &Node, word: &str) -> Value {
    column(&node.search(word).into(), "trust")
}

#[test]
fn a_removed_folder_is_not_searched_counted_listed_or_shared_until_it_is_restored() {
    let mut node = with_notes();
    node.put_in_vault("shared/papers/2026/invoices.csv", invoices(2));
    node.put_in_vault("shared/papers/lease.md", "The notice period is six months.");
    node.put_in_vault("shared/papers/.hidden", "kept too");
    let client = node.collaborator(&node.share("shared").0);
    let is_there = |node: &Node, expected: bool| {
        let listed = node.run(&["documents", "list"]).ok().json.to_string();
        assert_eq!(listed.contains("lease.md"), expected);
        assert_eq!(node.search("notice period").len(), usize::from(expected));
        assert_eq!(node.summary("last week")["totals"]["EUR"] == "3.00", expected);
    };
    is_there(&node, true);

    remove(&node, "shared/papers");
    is_there(&node, false);
    let [deletion] = trash(&node).as_array().unwrap().clone().try_into().unwrap();
    assert_eq!([&deletion["path"], &deletion["files"]], [&json!("shared/papers"), &json!(2)]);
    let hidden = format!(".trash/{}/shared/papers/lease.md", deletion["id"].as_str().unwrap());
    assert!(text_of(&node, &hidden).is_some());
    for reader in [&client, &node.connected_agent()] {
        assert!(!reader.get("/api/vault/tree").text.contains("lease"));
        assert!(!reader.get("/api/vault/search?q=notice").text.contains("lease"));
        assert_eq!(reader.get(&format!("/api/vault/assets?path={hidden}")).status, 400);
    }

    node.crash_and_restart();
    assert_eq!(
        restore(&node, "shared/papers/2026")["restored"],
        json!(["shared/papers/2026/invoices.csv"])
    );
    assert_eq!(restore(&node, "shared/papers")["restored"], json!(["shared/papers/lease.md"]));
    is_there(&node, true);
    assert_eq!(text_of(&node, "shared/papers/.hidden").unwrap(), "kept too");
    assert_eq!(trash(&node), json!([]));
    node.run(&["documents", "restore", "shared/papers"]).fails("the trash has no");
    node.run(&["documents", "restore", "../state"]).fails("cannot be a path");
}

#[test]
fn a_restore_overwrites_nothing_and_brings_back_what_replace_displaced() {
    let node = Node::start();
    node.add("terms.txt", "First").ok();
    node.run(&["documents", "add", &node.write("terms.txt", "Second"), "--replace"]).ok();
    assert_eq!(column(&trash(&node), "cause"), json!(["replaced"]));
    remove(&node, "terms.txt");
    node.add("terms.txt", "Third").ok();

    let renamed = restore(&node, "terms.txt")["renamed"].take();
    assert_eq!(renamed, json!([{ "from": "terms.txt", "to": "terms (2).txt" }]));
    restore(&node, "terms.txt");
    let texts = ["terms.txt", "terms (2).txt", "terms (3).txt"].map(|path| text_of(&node, path));
    assert_eq!(texts.map(Option::unwrap), ["Third", "Second", "First"]);
}

#[test]
fn a_folder_comes_back_as_it_was_deleted_or_else_file_by_file() {
    let node = Node::start();
    for name in ["whole/early.txt", "whole/late.txt", "piecemeal/a.txt", "piecemeal/b.txt"] {
        node.put_in_vault(name, name);
    }
    for path in ["whole/early.txt", "whole", "piecemeal/a.txt", "piecemeal/b.txt"] {
        remove(&node, path);
    }
    let whole = restore(&node, "whole");
    assert_eq!(
        [&whole["restored"], &whole["still_in_trash"]],
        [&json!(["whole/late.txt"]), &json!(1)]
    );

    node.put_in_vault("piecemeal", "A file has its name");
    node.run(&["documents", "restore", "piecemeal/a.txt"]).fails("is now a file");
    fs::remove_file(node.path("state/vault/piecemeal")).unwrap();
    assert_eq!(
        restore(&node, "piecemeal")["restored"],
        json!(["piecemeal/a.txt", "piecemeal/b.txt"])
    );
}

#[test]
fn what_the_routes_and_mcp_delete_or_overwrite_can_be_restored() {
    let node = with_notes();
    let agent = node.connected_agent();
    let revision = agent.note("shared/plan.md").json()["note"]["revision"].take();
    assert_eq!(agent.update("shared/plan.md", &revision, "Nothing").status, 200);
    let call = json!({
        "jsonrpc": "2.0", "id": 1, "method": "tools/call",
        "params": { "name": "delete_note", "arguments": { "path": "shared/plan.md" } },
    });
    assert_says(&agent.send("POST", "/mcp", &call).text, "deleted");
    assert_eq!(agent.send("DELETE", "/api/vault/folders?path=shared", &Value::Null).status, 200);
    assert_eq!(column(&trash(&node), "cause"), json!(["deleted", "deleted", "replaced"]));

    let original = trash(&node)[2]["id"].as_str().unwrap().to_owned();
    node.run(&["documents", "restore", "shared/plan.md", "--id", &original]).ok();
    assert_says(&text_of(&node, "shared/plan.md").unwrap(), "Bake rye");
    assert_eq!(trust_of(&node, "rye"), json!(["trusted"]));
}

#[test]
fn what_an_agent_wrote_is_still_untrusted_once_it_is_back() {
    let node = with_notes();
    let client = node.collaborator(&node.share("shared").0);
    assert_eq!(client.create("shared/theirs.md", "Nougat").status, 201);
    // After the owner's edit, only the label on its path says who wrote it.
    node.put_in_vault("shared/theirs.md", "Marzipan");
    remove(&node, "shared");
    node.put_in_vault("shared/theirs.md", "Liquorice");
    restore(&node, "shared");
    assert_eq!(
        ["marzipan", "liquorice", "rye"].map(|word| trust_of(&node, word)),
        [json!(["untrusted"]), json!(["trusted"]), json!(["trusted"])]
    );
}

#[test]
fn a_deletion_without_a_record_is_listed_and_comes_back_untrusted() {
    let node = Node::start();
    // As release 0.1.0 set a note aside.
    node.put_in_vault(".trash/2026-03-31-0123abcd/notes/old.md", "Marzipan");
    node.put_in_vault(".trash/Obsidian's own.md", "Nougat");
    assert_eq!(column(&trash(&node), "path"), json!(["notes/old.md"]));
    restore(&node, "notes/old.md");
    assert_eq!(trust_of(&node, "marzipan"), json!(["untrusted"]));
    remove(&node, "notes");
    empty_the_trash(&node);
    assert!(text_of(&node, ".trash/Obsidian's own.md").is_some());
}

#[test]
fn a_pdfs_versions_go_to_the_trash_with_it_and_come_back_from_a_backup() {
    let node = with_notes();
    let agent = node.connected_agent();
    for content in ["%PDF-first", "%PDF-second"] {
        assert_eq!(agent.at(PDF).request("POST", &[], content).status, 201);
    }
    remove(&node, "shared");
    assert_eq!(agent.get(&format!("{PDF}?version=1")).status, 404);
    let code = node.recovery_code();
    let backup = node.path("backup").display().to_string();
    node.run(&["backup", "create", &backup]).ok();

    let home = Home::default();
    home.run_with_input(&["restore", &backup], &code).ok();
    let node = home.start();
    restore(&node, "shared");
    let agent = node.connected_agent();
    let versions = [1, 2].map(|number| agent.get(&format!("{PDF}?version={number}")).text);
    assert_eq!(versions, ["%PDF-first", "%PDF-second"]);
    assert_eq!(trash(&node), json!([]));
}

#[test]
fn the_password_alone_empties_nothing_and_a_proof_empties_only_what_it_was_shown() {
    let node = with_notes();
    let (owner, login) = (node.owner(), node.login());
    login.attempt("remove_documents", json!({ "path": "shared" }));
    let denied = login.call("empty_trash", json!({}));
    login.call("deny", json!({ "id": denied["id"] }));
    let asked = login.call("empty_trash", json!({}));
    assert_says(asked["body"].as_str().unwrap(), "shared/ with 1 file");
    assert_eq!(login.prove(&asked, json!({ "pin": "918273" })).status, 400);
    login.call("remove_documents", json!({ "path": "shared-private" }));
    assert_eq!(column(&trash(&node), "path"), json!(["shared-private", "shared"]));

    owner.approve(&asked);
    assert_eq!(column(&login.call("trash", Value::Null), "path"), json!(["shared-private"]));
    assert!(node.events_of(asked["id"].as_str().unwrap()).contains(&"trash_emptied".into()));
    let is_kept = |text: &str| {
        let files =
            node.snapshot().into_iter().filter(|it| it.0.starts_with(node.path("state/vault")));
        files.filter_map(|it| it.1).any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    };
    assert!(!is_kept("Bake rye") && is_kept("The secret sum"));
}

#[test]
fn a_full_disk_is_cleared_by_deleting_and_emptying() {
    let disk = Machine::with_disk_of(48);
    let node = disk.home().start();
    node.add("large.bin", vec![0; 4 << 20]);
    disk.fill();
    remove(&node, "large.bin");
    empty_the_trash(&node);
    node.add("invoices.csv", invoices(2)).ok();
    assert_eq!(node.summary("last week")["totals"]["EUR"], "3.00");
}

#[test]
fn collaborators_store_up_to_their_quota_and_deleting_frees_none_of_it() {
    let node = with_notes();
    node.set("vault.collaborator_quota", "1");
    let (invite, space) = node.share("shared");
    let client = node.collaborator(&invite);
    // A PDF is stored twice, so this one takes the whole mebibyte.
    let upload = |client: &Client, bytes: usize| {
        client.at(PDF).request("POST", &[], &format!("%PDF-{}", " ".repeat(bytes - 5)))
    };
    let refused = upload(&client, (512 << 10) + 1);
    assert_eq!((refused.status, &refused.json()["code"]), (413, &json!("QUOTA_EXCEEDED")));
    assert_eq!(upload(&client, 512 << 10).status, 201);
    let folder = json!({ "path": "shared/empty" });
    assert_eq!(client.send("POST", "/api/vault/folders", &folder).status, 413);
    let second = node.collaborator(node.run(&["vault", "invite", &space]).ok().text("inviteUrl"));
    assert_eq!(second.create("shared/small.md", "Text").status, 413);
    assert_eq!(node.connected_agent().create("shared/agents.md", "Text").status, 201);
    remove(&node, "shared/a.pdf");
    assert_eq!(client.create("shared/small.md", "Text").status, 413);

    empty_the_trash(&node);
    let large = "a".repeat(400 << 10);
    let write_and_delete = |_| {
        let status = client.create("shared/large.md", &large).status;
        delete_note(&client, "shared/large.md");
        status
    };
    assert_eq!([1, 2, 3].map(write_and_delete), [201, 201, 413]);
}

#[test]
fn the_quota_is_256_mebibytes_until_it_is_set() {
    let node = with_notes();
    let client = node.collaborator(&node.share("shared").0);
    let largest = format!("%PDF-{}", " ".repeat((32 << 20) - 5));
    let upload = |number| {
        let route = format!("/api/vault/documents/shared%2F{number}.pdf");
        client.at(&route).request("POST", &[], &largest).status
    };
    assert_eq!([1, 2, 3, 4].map(upload), [201; 4]);
    assert_eq!(client.create("shared/small.md", "Text").json()["quotaBytes"], 256 << 20);
    node.run(&["config", "set", "vault.collaborator_quota", "lots"]).fails("mebibytes");
}
