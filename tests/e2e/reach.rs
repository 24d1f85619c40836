//! A grant reaches what it names and nothing else, and its approval says what that is.

use ngari_harness::{Client, Node, Radicale, today};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::assert_says;
use crate::grants::business;

const EVERY_READ: &str = "rag_search,invoice_summary,market_quote,list_calendar,memory_search";
/// A word that only the files, only the memory, or only the calendar account holds.
const WORDS: [&str; 3] = ["Walnut", "is secret", "Dentist"];

fn with_a_calendar_account(node: &Node) -> Radicale {
    let (server, day) = (Radicale::start(), today().strftime("%Y%m%d"));
    let event = format!(
        "BEGIN:VEVENT\r\nUID:d\r\nDTSTAMP:{day}T000000Z\r\nDTSTART;VALUE=DATE:{day}\r\nSUMMARY:Dentist\r\nEND:VEVENT"
    );
    server.put(
        "shop",
        &format!("BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:test\r\n{event}\r\nEND:VCALENDAR\r\n"),
    );
    node.set("calendar.url", &server.url());
    node.set("calendar.password", Radicale::PASSWORD);
    server
}

fn all_answers(client: &Client) -> String {
    let calls = [
        ("rag_search", json!({ "query": "deal" })),
        ("invoice_summary", json!({ "period": "last week" })),
        ("market_quote", json!({ "symbol": "WALNUT" })),
        ("list_calendar", json!({ "period": "today" })),
        ("memory_search", json!({ "query": "everything" })),
        ("memory_search", json!({ "query": "deal" })),
    ];
    calls.map(|(tool, arguments)| client.tool(tool, arguments).to_string()).concat()
}

#[test]
fn files_memories_and_the_calendar_account_each_need_their_own_scope() {
    let node = business();
    let _server = with_a_calendar_account(&node);
    for (name, scope, sees) in [
        ("bare", &[][..], [false, false, false]),
        ("folder", &["--folder", "clients/acme"], [true, false, false]),
        ("vault", &["--folder", "."], [true, false, false]),
        ("memories", &["--memories"], [false, true, false]),
        ("account", &["--calendar-account"], [false, false, true]),
    ] {
        let answers =
            all_answers(&node.grant(name, "mcp", &[&["--tools", EVERY_READ], scope].concat()));
        assert_eq!(WORDS.map(|word| answers.contains(word)), sees, "{name}: {answers}");
        assert_eq!(answers.contains("clients/"), sees[0], "{name}: {answers}");
    }
}

#[test]
fn the_approval_of_a_grant_shows_its_reach_before_it_is_given() {
    let node = Node::start();
    let owner = node.owner();
    let issued = owner.call("add_grant", json!({
        "name": "desk", "for": "mcp", "tools": ["memory_search", "list_calendar", "invoice_summary"],
        "memories": true, "rate": 60, "expires_at": "2099-01-01T00:00Z",
    }));
    let approval = owner.call("approval", json!({ "id": issued["approval_id"] }));
    assert_eq!(approval["state"], "pending");
    assert_says(&approval["subject"].to_string(), "reaches no files and all memories;");
    for sentence in [
        "memory_search shows all memories",
        "list_calendar finds nothing",
        "invoice_summary finds nothing",
    ] {
        assert_says(&approval["body"].to_string(), sentence);
    }
}

/// Rewrites each row of a stopped service's table.
pub(crate) fn rewrite_rows(node: &Node, service: &str, table: &str, change: impl Fn(&mut Value)) {
    let path = node.path(&format!("state/{service}/{service}.redb"));
    let store = redb::Database::open(path).unwrap();
    let transaction = store.begin_write().unwrap();
    let mut rows =
        transaction.open_table(redb::TableDefinition::<&str, &[u8]>::new(table)).unwrap();
    let mut changed = Vec::new();
    for row in redb::ReadableTable::iter(&rows).unwrap() {
        let (key, bytes) = row.unwrap();
        let mut value: Value = serde_json::from_slice(bytes.value()).unwrap();
        change(&mut value);
        changed.push((key.value().to_owned(), value.to_string()));
    }
    for (key, value) in changed {
        rows.insert(key.as_str(), value.as_bytes()).unwrap();
    }
    drop(rows);
    transaction.commit().unwrap();
}

#[test]
fn a_grant_that_the_first_release_stored_is_narrowed_and_the_owner_is_told() {
    let mut node = business();
    let wide = node.grant("desk", "mcp", &["--tools", EVERY_READ, "--memories"]).token;
    node.grant("far", "a2a", &["--folder", "clients/acme"]);
    assert!(!node.run(&["status"])["warnings"].to_string().contains("narrowed"));
    node.stop(Signal::SIGTERM);
    rewrite_rows(&node, "agent", "grants", |row| {
        row.as_object_mut().unwrap().remove("has_scopes").unwrap();
        for field in ["memories", "calendar_account"] {
            row["grant"].as_object_mut().unwrap().remove(field).unwrap();
        }
    });
    node.start_again();

    let answers = all_answers(&node.client("mcp", &wide));
    assert_says(&answers, "does not include the memories");
    assert!(WORDS.iter().all(|word| !answers.contains(word)), "{answers}");
    let warnings = node.run(&["status"])["warnings"].to_string();
    assert_says(&warnings, "The grant desk was narrowed");
    assert!(!warnings.contains("grant far"), "{warnings}");
    assert_says(&node.run(&["grants", "list"])["grants"][0]["narrowed"].to_string(), "memories");
    node.run(&["grants", "revoke", "desk"]).ok();
    assert!(!node.run(&["status"])["warnings"].to_string().contains("narrowed"));
}
