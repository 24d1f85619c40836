//! Each limit takes its last value and refuses the next, and no service is restarted for it.
//!
//! No service may have passed 512 MiB by the end.

mod agents;
mod console;
pub(crate) mod files;
mod servers;
mod vault;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use ngari_harness::{Answer, Node, Reply, message};
use serde_json::{Value, json};

use crate::assert_says;

trait Verdict {
    /// The words of a refusal.
    fn refusal(self) -> Option<String>;
}

impl Verdict for Reply {
    fn refusal(self) -> Option<String> {
        (self.code != 0 || self["files"][0]["status"] == "unreadable")
            .then(|| self.json.to_string())
    }
}

impl Verdict for Answer {
    fn refusal(self) -> Option<String> {
        let is_an_error = self.status >= 400 || !self.json()["error"].is_null();
        is_an_error.then_some(self.text)
    }
}

#[track_caller]
fn edge<V: Verdict>(last: usize, words: &str, mut attempt: impl FnMut(usize) -> V) {
    assert_eq!(attempt(last).refusal(), None, "{words}");
    assert_says(&attempt(last + 1).refusal().unwrap_or_default(), words);
}

/// Of things that add up.
#[track_caller]
fn count<V: Verdict>(last: usize, words: &str, mut add: impl FnMut(usize) -> V) {
    (1..last).for_each(|number| assert_eq!(add(number).refusal(), None, "{number}"));
    edge(last, words, add);
}

/// How many of so many a minute can have been allowed, on a machine of any speed.
fn allowed_since(start: Instant, per_minute: usize) -> std::ops::RangeInclusive<usize> {
    per_minute..=per_minute + per_minute * start.elapsed().as_millis() as usize / 60_000
}

#[track_caller]
fn rate<V: Verdict>(per_minute: usize, words: &str, mut attempt: impl FnMut() -> V) {
    let start = Instant::now();
    let is_allowed = |_: &usize| !attempt().refusal().is_some_and(|it| it.contains(words));
    let allowed = (0..per_minute * 50).take_while(is_allowed).count();
    assert!(allowed_since(start, per_minute).contains(&allowed), "{allowed}");
}

fn with_a_node(test: impl FnOnce(&Node)) {
    watching(Node::start(), test);
}

fn watching(node: Node, test: impl FnOnce(&Node)) {
    test(&node);
    for service in node.run(&["status"]).ok().list("services") {
        let peak =
            ngari_harness::status_of(service["pid"].as_u64().unwrap() as u32, "VmHWM").unwrap();
        let mebibytes = peak.trim_end_matches(" kB").parse::<u32>().unwrap() >> 10;
        assert!(service["restarts"] == 0 && mebibytes < 512, "{service}, {mebibytes} MiB");
    }
}

fn text(length: usize) -> String {
    "x".repeat(length)
}

fn padded(start: &str, length: usize) -> String {
    start.to_owned() + &" ".repeat(length - start.len())
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn of_requests_and_what_the_agent_keeps() {
    with_a_node(|node| {
        edge(12, "more than 12 calls", |it| {
            node.run(&["ask", &vec!["memory_search(\"a\")"; it].join("; ")])
        });
        edge(8000, "at most 8000 characters", |it| {
            node.tool("memory_save", json!({ "text": text(it) }))
        });
        let routine = |it| format!("every day at 7:{it:02}, invoice_summary(\"today\")");
        count(50, "50 routines already", |it| node.run(&["routines", "add", &routine(it)]));
        let printing = |it| json!({ "code": format!("print('x' * {it}, end='')") });
        edge(65_535, "64 KiB", |it| node.tool("run_code", printing(it)));
    });
}

#[test]
fn of_mail_and_approvals() {
    with_a_node(|node| {
        let (browser, mail) = (node.owner(), |more: Value| {
            let mut mail = json!({ "to": "me", "body": "Hello" });
            mail.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
            mail
        });
        edge(300, "more than 300 characters", |it| {
            node.tool("send_email", mail(json!({ "subject": text(it) })))
        });
        let address = |it| format!("{} <a@example.org>", text(it - 16));
        edge(320, "not one mail address", |it| {
            node.tool("send_email", mail(json!({ "to": address(it) })))
        });
        edge(10 << 20, "more than 10 MiB", |it| {
            node.put_in_vault("large.bin", text(it));
            node.tool("send_email", mail(json!({ "attach": "large.bin" })))
        });
        let call = |it| json!({ "name": "send_email", "arguments": mail(json!({ "body": text(it), "subject": "Long" })) });
        edge(256 << 10, "more than 256 KiB", |it| browser.attempt("tool", call(it)));

        let client = node.grant("desk", "mcp", &["--tools", "send_email"]);
        (node.pending().len()..79).for_each(|_| drop(node.propose("Many")));
        let statuses =
            [(); 2].map(|()| client.tool("send_email", mail(json!({})))["status"].clone());
        assert_eq!(statuses, ["pending_approval", "failed"]);
        count(20, "100 approvals are waiting", |_| node.tool("send_email", mail(json!({}))));
    });
}

#[test]
fn of_settings_names_and_logins() {
    with_a_node(|node| {
        let (browser, set) =
            (node.owner(), |key, value: &str| node.run(&["config", "set", key, value]));
        edge(4096, "over 4096 bytes", |it| set("owner.business", &text(it)));
        let symbols = |count| Vec::from_iter((0..count).map(|it| format!("S{it}"))).join(",");
        edge(50, "up to 50 symbols", |it| set("market.watch", &symbols(it)));
        edge(30, "to 30 days", |it| set("approval.expiry", &format!("{it}d")));
        let settings = |it| json!({ "settings": vec![("owner.business", "Mill"); it] });
        edge(50, "1 to 50 settings", |it| browser.attempt("request", settings(it)));
        edge(20, "6 to 20 digits", |it| {
            browser.attempt("request", json!({ "pin": &"730194".repeat(4)[..it] }))
        });
        edge(60, "1 to 60", |it| node.run(&["grants", "add", &text(it), "--for", "mcp"]));
        edge(36_500, "36500", |it| {
            node.run(&["grants", "add", "long", "--for", "mcp", "--days", &it.to_string()])
        });
        edge(365, "365", |it| node.run(&["handoff", "sign", "--days", &it.to_string(), "Hello"]));
        edge(100_000, "100000", |it| node.run(&["audit", "show", "--count", &it.to_string()]));
        let key = |it: usize| {
            ngari_audit::PublicKey::of(
                ngari_somewhere::Secret::from_seed(&[it as u8; 32]).signing_key(),
            )
            .pem()
        };
        count(100, "100 peers already", |it| {
            node.add_peer(&format!("peer{it}"), &key(it), None, &[])
        });
        edge(1024, "8 to 1024 characters", |it| {
            node.run_with_input(&["owner", "password"], &text(it))
        });
    });
}

#[test]
fn of_what_clients_send() {
    with_a_node(|node| {
        let (browser, agent) = (node.owner(), node.grant("desk", "a2a", &[]));
        let asking = |field: &str, value: Value| {
            let mut params = message(json!({ "skill": "knowledge-search", "query": "a" }));
            params["message"][field] = value;
            agent.post("message/send", params)
        };
        edge(256, "1 to 256 bytes", |it| asking("messageId", text(it).into()));
        edge(100, "from 1 to 100", |it| agent.post("ListTasks", json!({ "pageSize": it })));
        let deep =
            |depth| json!({ "a": serde_json::from_str::<Value>(&nested(depth - 4)).unwrap() });
        edge(32, "more than 32 deep", |it| asking("metadata", deep(it)));
        edge(1 << 20, "over 1 MiB", |it| browser.post("call/memories", &[], &padded("null", it)));

        let address = agent.url.trim_start_matches("http://").trim_end_matches("/a2a");
        let status_at = |length: usize| {
            let start =
                format!("GET /.well-known/agent-card.json HTTP/1.1\r\nHost: {address}\r\nA: b");
            let (mut stream, mut status) = (TcpStream::connect(address).unwrap(), [0; 12]);
            // The node may answer, and close, before all is written.
            let _ = stream.write_all((padded(&start, length - 4) + "\r\n\r\n").as_bytes());
            stream.read_exact(&mut status).map(|()| status).unwrap()
        };
        assert_eq!([32 << 10, 96 << 10].map(status_at), [*b"HTTP/1.1 200", *b"HTTP/1.1 431"]);
    });
}

#[test]
fn json_that_is_nested_200_000_deep_is_refused_at_every_door() {
    with_a_node(|node| {
        let (browser, deep) = (node.owner(), nested(200_000));
        let call = format!(
            r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"a","arguments":{deep}}}}}"#
        );
        let file = node.write("deep.json", &deep);
        let key = node.write("key.pem", node.public_key());
        let (mut stdio, token) = (node.command(&["mcp"]), node.grant("three", "mcp", &[]).token);
        let requests = std::fs::File::open(node.write("requests", format!("{call}\n"))).unwrap();
        let answer = stdio.env("NGARI_TOKEN", token).stdin(requests).output().unwrap().stdout;
        let answer: Value = serde_json::from_slice(&answer).unwrap();
        assert_eq!([&answer["id"], &answer["error"]["code"]], [1, -32600]);
        for (refusal, words) in [
            (node.grant("one", "a2a", &[]).request("POST", &[], &call).refusal(), "32 deep"),
            (node.grant("two", "mcp", &[]).request("POST", &[], &call).refusal(), "32 deep"),
            (
                node.connected_agent()
                    .at("/api/vault/notes")
                    .request("POST", &[], &format!(r#"{{"path":{deep}}}"#))
                    .refusal(),
                "32 deep",
            ),
            (
                browser
                    .post("call/tool", &[], &format!(r#"{{"name":"a","arguments":{deep}}}"#))
                    .refusal(),
                "recursion limit",
            ),
            (node.run(&["a2a", "verify", &file, "--key", &key]).refusal(), "32 deep"),
            (node.run(&["audit", "verify", &file, "--key", &key]).refusal(), "not a record"),
            (node.run(&["somewhere", "program", "check", &file]).refusal(), "32 deep"),
        ] {
            assert_says(&refusal.unwrap_or_default(), words);
        }
    });
}
