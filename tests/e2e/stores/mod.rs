//! A store that is deleted, cut short, damaged or swapped for an older copy changes no figure in
//! silence, sends nothing twice, and brings back nothing that was revoked.

mod flips;
mod harms;
mod inputs;
mod log;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use ngari_harness::{MailServer, Node, PASSWORD, Reply, children_of, eventually, status_of};
use nix::sys::signal::Signal;
use redb::{ReadableDatabase, ReadableTable, TableDefinition, TableHandle};
use serde_json::{Value, json};

use crate::{assert_says, invoices};

const NEW_PASSWORD: &str = "another long password";

/// Every row of a store, by table and key.
pub(crate) fn rows_of(store: &Path) -> BTreeMap<(String, String), Value> {
    let database = ngari_store::open_without_writing(File::open(store).unwrap()).unwrap();
    let transaction = database.begin_read().unwrap();
    let mut rows = BTreeMap::new();
    for table in transaction.list_tables().unwrap() {
        let definition = TableDefinition::<&str, &[u8]>::new(table.name());
        for row in transaction.open_table(definition).unwrap().iter().unwrap() {
            let (key, value) = row.unwrap();
            let value = serde_json::from_slice(value.value()).unwrap();
            rows.insert((table.name().into(), key.value().into()), value);
        }
    }
    rows
}

/// Waits until `status` shows the service as failed, and gives all that it says of that.
pub(crate) fn failure_of(node: &Node, service: &str) -> String {
    let failed = || Some(node.service(service)).filter(|it| it["state"] == "failed");
    eventually("the service has failed", failed)["error"].to_string()
}

/// Returns once its services have let go of their files too.
pub(crate) fn stop(node: &mut Node, signal: Signal) {
    let services = children_of(node.pid());
    node.stop(signal);
    let has_ended = |pid| {
        status_of(pid, "Threads").is_none_or(|threads| threads == "1")
            && status_of(pid, "State").is_none_or(|state| state.starts_with('Z'))
    };
    eventually("they have ended", || services.iter().all(|(pid, _)| has_ended(*pid)).then_some(()));
}

fn store_of(service: &str) -> String {
    format!("state/{service}/{service}.redb")
}

fn doctor_on_stores(node: &Node) -> Value {
    let report = node.run(&["doctor"]);
    report.list("checks").iter().find(|check| check["name"] == "stores").unwrap().clone()
}

/// Flips a bit wherever `text` stands, since a file may also hold earlier versions of a page.
fn flip_a_bit_in(path: &Path, text: &str) {
    let mut bytes = fs::read(path).unwrap();
    let places =
        Vec::from_iter((0..bytes.len()).filter(|at| bytes[*at..].starts_with(text.as_bytes())));
    assert!(!places.is_empty(), "{text} is not in {}", path.display());
    places.into_iter().for_each(|at| bytes[at] ^= 2);
    fs::write(path, bytes).unwrap();
}

/// The files of a state folder, but for its sockets and the log's reserve.
struct Snapshot(BTreeMap<PathBuf, Vec<u8>>);

impl Snapshot {
    fn of(node: &Node) -> Self {
        let entries = walkdir::WalkDir::new(node.path("state")).into_iter().flatten();
        let files =
            entries.filter(|it| it.file_type().is_file() && it.file_name() != "audit.reserve");
        Self(files.map(|it| (it.path().to_owned(), fs::read(it.path()).unwrap())).collect())
    }

    fn put_back(&self, path: &Path) {
        fs::write(path, &self.0[path]).unwrap();
    }

    fn put_all_back(&self) {
        self.0.keys().for_each(|path| self.put_back(path));
    }
}

/// A stopped node that has sent, revoked, corrected and removed something since `before` was taken.
struct Business {
    node: Node,
    server: MailServer,
    sent: String,
    revoked_token: String,
    before: Snapshot,
    /// Just after a kill, which followed its last change at once.
    after: Snapshot,
}

impl Business {
    fn new() -> Self {
        let server = MailServer::start(&[]);
        let mut node = Node::mailing_to(&server);
        node.claim();
        node.add("invoices.csv", invoices(2)).ok();
        node.set("calendar.url", "http://baker@127.0.0.1:9/former");
        node.run_with_input(&["config", "set", "calendar.password"], "a secret").ok();
        node.tool("memory_save", json!({ "text": "The van is blue" })).ok();
        let routine = r#"every Monday at 8, invoice_summary("last week")"#;
        node.run(&["routines", "add", routine]).ok();
        let revoked_token = node.grant("former", "a2a", &[]).token;
        let sent = node.propose("Pay the supplier");
        node.stop(Signal::SIGTERM);
        let before = Snapshot::of(&node);

        node.start_again();
        node.approve(&sent).ok();
        node.run(&["config", "unset", "calendar.url"]).ok();
        node.run(&["invoices", "correct", "invoices.csv", "--at", "line 2", "--total", "1438.00"])
            .ok();
        for (kind, verb) in [("memories", "delete"), ("routines", "remove")] {
            let id = node.run(&[kind, "list"]).ok()[kind][0]["id"].clone();
            node.run(&[kind, verb, id.as_str().unwrap()]).ok();
        }
        node.run_with_input(&["owner", "password"], NEW_PASSWORD).ok();
        node.run(&["grants", "revoke", "former"]).ok();
        stop(&mut node, Signal::SIGKILL);
        let after = Snapshot::of(&node);
        Self { node, server, sent, revoked_token, before, after }
    }

    fn repair(&self) -> Reply {
        self.node.run(&["repair"]).ok()
    }

    /// Starts the node, checks the three promises, and stops it. Returns the warnings of `status`.
    #[track_caller]
    fn assert_keeps_its_promises(&mut self) -> String {
        self.node.start_again();
        let node = &self.node;
        node.approve(&self.sent);
        assert_eq!(self.server.mails().len(), 1, "a mail was sent twice");

        assert_eq!(
            node.client("a2a", &self.revoked_token).post("ListTasks", json!({})).status,
            401
        );
        assert_ne!(node.stranger().door("log_in", json!({ "password": PASSWORD })).status, 200);
        for kind in ["memories", "routines"] {
            assert_eq!(node.run(&[kind, "list"]).ok()[kind], json!([]));
        }

        let warnings = node.run(&["status"]).ok()["warnings"].to_string();
        let summary = node.summary("last week");
        if summary["totals"]["EUR"] != "1440.00" {
            assert_says(&summary["warning"].to_string(), "invoice correction");
            assert_says(&warnings, "invoice correction");
        }
        node.run(&["audit", "verify"]).ok();
        self.node.stop(Signal::SIGTERM);
        warnings
    }
}
