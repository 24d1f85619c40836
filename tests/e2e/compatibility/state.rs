//! A state folder with every store filled: the JSON that filling it gives, and that it opens later.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use jiff::Timestamp;
use ngari_harness::{Client, Machine, Node, PIN, Testnet, eventually, in_repository};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::{assert_is_as_recorded, is_recording};
use crate::somewhere::market::FACTORING;
use crate::somewhere::program;

/// Each answer must hold, in every later release, all that it held when the folder was packed.
const READINGS: [&str; 17] = [
    "config list",
    "documents list",
    "memories list",
    "routines list",
    "approvals list",
    "grants list",
    "peers list",
    "handoff list",
    "vault spaces",
    "key show",
    "tool rag_search {\"query\":\"opens\"}",
    "tool invoice_summary {\"period\":\"2026\"}",
    "somewhere history",
    "somewhere market list",
    "somewhere whois bakery",
    "somewhere requests",
    "somewhere explore transactions",
];
const INVOICES: &str = "Date,Number,Supplier,Total,Currency\n2026-03-04,A-1,Mühle,120.00,EUR\n";

/// A node that notes the path and the type of every field that it is answered.
struct Noting {
    node: Node,
    shapes: BTreeSet<String>,
}

fn shapes(path: &str, value: &Value, all: &mut BTreeSet<String>) {
    match value {
        Value::Object(fields) => {
            let is_an_id = |name: &str| name.len() == 64;
            let name = |name: &str| format!("{path}.{}", if is_an_id(name) { "ID" } else { name });
            fields.iter().for_each(|(it, value)| shapes(&name(it), value, all));
        }
        Value::Array(items) => items.iter().for_each(|it| shapes(&format!("{path}[]"), it, all)),
        Value::Null => {}
        Value::Bool(_) => _ = all.insert(format!("{path} boolean\n")),
        Value::Number(_) => _ = all.insert(format!("{path} number\n")),
        Value::String(_) => _ = all.insert(format!("{path} string\n")),
    }
}

impl Noting {
    /// The command's name is its words up to `|`.
    fn run(&mut self, command: &str, input: &str) -> Value {
        let (name, _) = command.split_once(" | ").unwrap_or((command, ""));
        let words = Vec::from_iter(
            command.split(' ').filter(|it| *it != "|").map(|it| it.replace('~', " ")),
        );
        let answer = self
            .node
            .run_with_input(&Vec::from_iter(words.iter().map(String::as_str)), input)
            .ok()
            .json;
        shapes(&format!("{name}: "), &answer, &mut self.shapes);
        answer
    }

    fn approve(&mut self, command: &str) -> String {
        let id = self.run(command, "")["approval_id"].as_str().unwrap().to_owned();
        let summary = self.run(&format!("approvals approve | {id}"), "")["summary"]
            .as_str()
            .unwrap()
            .to_owned();
        summary.trim_end_matches('.').rsplit(' ').next().unwrap().into()
    }

    /// Gives what opens it: a grant's token, a collaborator's, and a handoff that has been used.
    fn fill(&mut self, testnet: &Testnet) -> Value {
        self.run("key rotate", "");
        let node = &self.node;
        node.owner();
        node.write("bills.csv", INVOICES);
        node.write("work.py", FACTORING);
        fs::copy(program("factors.json"), node.path("factors.json")).unwrap();
        node.add_into("shop", "hours.md", "The bakery opens at six.");
        node.add_peer(
            "mill",
            &Node::start().public_key(),
            Some(&format!("ngari_{}", "0".repeat(64))),
            &["--url", "https://mill.example.com"],
        )
        .ok();
        let (token, invite) =
            (node.grant("desk", "a2a", &["--folder", "shop"]), node.share("shop").0);
        let (task, collaborator) = (
            token.task(json!({ "skill": "knowledge-search", "query": "opens" })),
            node.collaborator(&invite),
        );
        let handoff = crate::handoffs::signed(node, "memory_search(\"van\")", &[]);
        node.write("handoff.eml", &handoff);
        let peer = Node::start();
        let (own, to) = (testnet.let_in(node), testnet.let_in(&peer));
        shapes("a2a task: ", &task, &mut self.shapes);

        for command in [
            "documents add | bills.csv",
            "invoices correct | bills.csv --at line~2 --total 121.00",
            "tool memory_save | {\"text\":\"The~van~is~blue\"}",
            "routines add | every~Monday~at~8,~invoice_summary(\"last~week\")",
            "grants add | other --for mcp",
            "grants revoke | other",
            "handoff submit | handoff.eml",
            "ask | send_email(\"me\",~\"Still~waiting\")",
            "key recovery-code",
            "somewhere claim",
            "somewhere balance",
            "somewhere status",
            "status",
            "audit verify",
        ] {
            self.run(command, "");
        }
        self.run("chat", "rag_search(\"opens\")");
        self.run("config set | calendar.url http://baker@127.0.0.1:9/shop", "");
        self.run("config set | calendar.password", "a secret");
        self.approve("tool send_email | {\"to\":\"me\",\"body\":\"Sent\"}");
        self.approve(&format!("somewhere transfer | {to} 5"));
        self.approve(&format!("somewhere send | {to} Hello"));
        self.approve("somewhere handle | bakery");
        let contract = self.approve("somewhere program publish | factors.json");
        self.run(&format!("somewhere market offer | {contract} --program work.py"), "");
        self.approve(&format!("somewhere market quote | {contract} 4"));
        let grant = self.approve(&format!("somewhere market grant | {contract} 50"));
        let job = self.approve(&format!("somewhere market open | {grant} {{\"n\":15}}"));
        self.approve(&format!("somewhere market award | {job} {own}"));
        let is_the_settlement = |it: &Value| it["tool"] == "somewhere_settle";
        let settlement =
            eventually("it has worked", || self.node.pending().into_iter().find(is_the_settlement));
        self.node.approve(settlement["id"].as_str().unwrap()).ok();
        json!({ "grant": token.token, "task": task["id"], "collaborator": collaborator.token, "handoff": handoff, "peer": to })
    }
}

fn network_on(machine: &Machine) -> Testnet {
    Testnet::of(machine.home(), &["testnet", "--listen", "127.0.0.1:0"])
}

pub(super) fn tar(arguments: &[&str], archive: &Path, folder: &Path) {
    let mut command = Command::new("tar");
    command
        .args(["--use-compress-program=zstd -19", "--no-same-owner", "--file"])
        .arg(archive)
        .arg("--directory")
        .arg(folder);
    assert!(command.args(arguments).status().unwrap().success());
}

#[test]
fn every_answer_has_the_shape_that_is_recorded() {
    let machine = Machine::with_disk_of(256);
    let mut testnet = network_on(&machine);
    let mut noting = Noting { node: machine.home().start(), shapes: BTreeSet::new() };
    let keys = noting.fill(&testnet);
    let answers = READINGS.map(|it| (it, noting.run(&it.replacen(" {", " | {", 1), "")));
    assert_is_as_recorded("shapes.txt", &String::from_iter(noting.shapes));

    // A release's folder is packed once, and never again.
    let release = in_repository("tests/compatibility").join(env!("CARGO_PKG_VERSION"));
    if is_recording() && fs::create_dir(&release).is_ok() {
        let records = noting.node.records();
        noting.node.stop(Signal::SIGTERM);
        testnet.running.kill();
        tar(
            &["--create", "--exclude=state/run", "--owner=0", "--group=0", "state"],
            &release.join("state.tar.zst"),
            &machine.path(""),
        );
        let all = json!({ "packed_at": Timestamp::now(), "keys": keys, "records": records.len(), "answers": Value::from_iter(answers) });
        fs::write(release.join("answers.json"), format!("{all}\n")).unwrap();
    }
    assert!(release.exists(), "this version's state folder has not been packed");
}

/// A later release may add fields and settings.
#[track_caller]
pub(super) fn assert_holds(path: &str, old: &Value, new: &Value) {
    match (old, new) {
        (Value::Object(fields), _) => fields
            .iter()
            .for_each(|(name, it)| assert_holds(&format!("{path}.{name}"), it, &new[name])),
        (Value::Array(old), Value::Array(new)) if path.ends_with(".settings") => {
            for setting in old {
                let same = new.iter().find(|it| it["key"] == setting["key"]);
                assert_holds(path, setting, same.unwrap_or(&Value::Null));
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_holds(path, old, new));
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

#[test]
fn the_state_folder_of_every_release_opens_whole_and_works() {
    let folders =
        fs::read_dir(in_repository("tests/compatibility")).unwrap().map(|it| it.unwrap().path());
    let releases = Vec::from_iter(folders.filter(|it| it.is_dir()));
    assert!(!releases.is_empty());
    for release in releases {
        let then: Value =
            serde_json::from_slice(&fs::read(release.join("answers.json")).unwrap()).unwrap();
        let (machine, key) = (Machine::with_clock_and_disk_of(256), |name: &str| {
            then["keys"][name].as_str().unwrap()
        });
        tar(&["--extract"], &release.join("state.tar.zst"), &machine.path(""));
        let packed_at: Timestamp = then["packed_at"].as_str().unwrap().parse().unwrap();
        machine.set_clock_ahead_by(packed_at.duration_since(Timestamp::now()).as_secs() + 2);
        let (testnet, node) = (network_on(&machine), machine.home().start());
        // The gateway has another port now.
        assert_eq!(node.run(&["somewhere", "join", testnet.origin()]).ok()["state"], "joined");

        for (command, old) in then["answers"].as_object().unwrap() {
            assert_holds(command, old, &node.run(&Vec::from_iter(command.split(' '))).ok().json);
        }
        assert!(node.run(&["audit", "verify"]).ok()["records"].as_u64() > then["records"].as_u64());
        let task =
            node.client("a2a", key("grant")).result("tasks/get", json!({ "id": key("task") }));
        assert_eq!(task["status"]["state"], "completed");
        assert_eq!(
            Client::new(&node.endpoint("console"), key("collaborator"))
                .note("shop/hours.md")
                .status,
            200
        );
        crate::handoffs::assert_refused(&node, key("handoff"), "replay");
        assert_eq!(
            node.run_with_input(&["chat", "--resume"], "run_code(\"1\")")["turns"][0]["state"],
            "refused"
        );
        let waiting = node.pending().remove(0);
        assert_eq!(
            node.login().prove(&waiting, json!({ "pin": PIN })).json()["approval"]["state"],
            "done"
        );
        crate::somewhere::approved(&node, &["transfer", key("peer"), "1"]).ok();
        assert_eq!(node.run(&["somewhere", "archive", "export", "archive"]).ok()["messages"], 1);
    }
}
