//! What the A2A and MCP listeners do with requests that are wrong, large, slow or many.

use std::io::{Read, Write};
use std::net::TcpStream;

use ngari_harness::{Client, Node, Web, message, response};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::assert_says;
use crate::grants::search;

fn both(node: &Node) -> [(Client, &'static str); 2] {
    [(node.grant("a2a", "a2a", &[]), "ListTasks"), (node.grant("mcp", "mcp", &[]), "tools/list")]
}

fn request(method: &str) -> String {
    json!({ "jsonrpc": "2.0", "id": 7, "method": method }).to_string()
}

fn connect(client: &Client) -> TcpStream {
    TcpStream::connect(client.url.split('/').nth(2).unwrap()).unwrap()
}

#[test]
fn a_request_without_a_good_token_gets_401_whatever_else_is_wrong_with_it() {
    let node = Node::start();
    for (client, method) in both(&node) {
        let good = format!("bearer  {}", client.token);
        assert_eq!(
            client.request("POST", &[("Authorization", &good)], &request(method)).status,
            200
        );
        for token in ["", "Bearer ngari_00", &format!("Basic {}", client.token), &good[..20]] {
            for body in [request(method), request("agent/getCard"), request("no/such"), "{".into()]
            {
                let answer = client.request("POST", &[("Authorization", token)], &body);
                assert_eq!(answer.status, 401, "{token} {body}");
                assert_says(answer.headers["www-authenticate"].to_str().unwrap(), "Bearer");
            }
        }
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused_even_with_a_good_token() {
    let node = Node::start();
    for (client, method) in both(&node) {
        let own = client.url.rsplit_once('/').unwrap().0;
        let status = |header| client.request("POST", &[header], &request(method)).status;
        let headers = [
            ("Origin", own),
            ("Origin", "http://evil.example"),
            ("Origin", "null"),
            ("Host", "evil.example"),
        ];
        assert_eq!(headers.map(status), [200, 403, 403, 403]);
    }
}

#[test]
fn each_wrong_a2a_request_gets_the_error_that_the_specifications_give_it() {
    let node = Node::start();
    let client = node.grant("acme", "a2a", &[]);
    for (body, code) in [
        ("", -32700),
        (r#"{"jsonrpc": "2.0", "method""#, -32700),
        ("[]", -32600),
        (r#"["2.0", 1, "ListTasks", {}]"#, -32600),
        (r#"{"jsonrpc": "1.0", "id": 1, "method": "ListTasks"}"#, -32600),
        (r#"{"jsonrpc": "2.0", "id": {}, "method": "ListTasks"}"#, -32600),
        (r#"{"jsonrpc": "2.0", "id": 1, "method": 5}"#, -32600),
        (r#"{"jsonrpc": "2.0", "id": null, "method": "pay"}"#, -32601),
        (r#"{"jsonrpc": "2.0", "id": "a", "method": "tasks/get", "params": ["a", 1]}"#, -32602),
    ] {
        assert_eq!(client.request("POST", &[], body).json()["error"]["code"], code, "{body}");
    }
    let ended = client.task(search("lease"));
    let with = |field: &str, value: Value| {
        let mut params = message("Hello".into());
        params["message"][field] = value;
        params
    };
    for (method, params, code) in [
        ("message/send", json!({}), -32602),
        ("message/send", with("parts", json!([])), -32602),
        ("message/send", with("role", "agent".into()), -32602),
        ("message/send", message("a".repeat(4001).into()), -32602),
        ("message/send", message("a\u{202E}b".into()), -32602),
        ("message/send", message(json!({ "skill": "send_email" })), -32602),
        ("message/send", message(json!({ "skill": "knowledge-search" })), -32602),
        ("message/send", with("taskId", "none".into()), -32001),
        ("message/send", with("taskId", ended["id"].clone()), -32004),
        ("tasks/get", json!({ "id": "../none" }), -32001),
        ("tasks/get", json!({ "id": ended["id"], "historyLength": -1 }), -32602),
        ("ListTasks", json!({ "pageSize": 101 }), -32602),
        ("ListTasks", json!({ "pageToken": "x" }), -32602),
        ("ListTasks", json!({ "status": "happy" }), -32602),
    ] {
        assert_eq!(client.error_code(method, params.clone()), code, "{params}");
    }
    let versioned = client.request("POST", &[("A2A-Version", "2.0")], &request("ListTasks")).json();
    assert_eq!(json!([versioned["id"], versioned["error"]["code"]]), json!([7, -32009]));
    let form = client.request("POST", &[("Content-Type", "text/plain")], "Hello").json();
    assert_eq!(form["error"]["code"], -32005);
    let notified = client.request("POST", &[], r#"{"jsonrpc": "2.0", "method": "ListTasks"}"#);
    assert_eq!((notified.status, &*notified.text), (204, ""));
}

#[test]
fn no_url_that_a_caller_gives_is_fetched() {
    let (node, web) = (Node::start(), Web::start(|_| response("200 OK", "Hello")));
    let (client, url) = (node.grant("acme", "a2a", &[]), web.url.clone());
    for part in [json!({ "kind": "file", "file": { "uri": url } }), json!({ "url": url })] {
        let mut params = message("Read it".into());
        params["message"]["parts"].as_array_mut().unwrap().push(part);
        assert_eq!(client.error_code("message/send", params), -32005);
    }
    for name in ["pushNotificationConfig", "taskPushNotificationConfig"] {
        let mut params = message(search(&url));
        params["configuration"] = json!({ name: { "url": url } });
        assert_eq!(client.error_code("message/send", params), -32003);
    }
    assert_eq!(
        client.error_code("CreateTaskPushNotificationConfig", json!({ "url": url })),
        -32003
    );
    assert_eq!(client.task(search(&url))["status"]["state"], "completed");
    assert!(web.requests().is_empty());
}

#[test]
fn a_body_past_the_size_or_the_depth_is_refused() {
    let node = Node::start();
    for (client, method) in both(&node) {
        let padded = |bytes: usize| request(method) + &" ".repeat(bytes - request(method).len());
        let statuses = [1 << 20, (1 << 20) + 1, 20 << 20]
            .map(|it| client.request("POST", &[], &padded(it)).status);
        assert_eq!(statuses, [200, 413, 413]);
        let deep = client.request("POST", &[], &"[".repeat(100_000)).json();
        assert_says(deep["error"]["message"].as_str().unwrap(), "more than 32 deep");
        assert_eq!(client.request("POST", &[], "{").json()["error"]["code"], -32700);
    }
}

#[test]
fn slow_clients_are_dropped_and_meanwhile_shut_nobody_out() {
    let node = Node::start();
    let stalled = both(&node).map(|(client, method)| {
        let idle = Vec::from_iter((0..300).map(|_| connect(&client)));
        let (mut half, path) = (connect(&client), client.url.rsplit('/').next().unwrap());
        let head = format!("POST /{path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n");
        write!(half, "{head}Authorization: Bearer {}\r\n\r\n{{", client.token).unwrap();
        assert_eq!(client.post(method, json!({})).status, 200);
        (idle, half)
    });
    node.propose("The owner is not held up");
    for (idle, mut half) in stalled {
        let mut answer = String::new();
        half.read_to_string(&mut answer).unwrap();
        assert_says(&answer, "408 Request Timeout");
        assert!(idle.into_iter().all(|mut it| it.read_to_end(&mut Vec::new()).is_ok()));
    }
}

#[test]
fn a_flood_of_strangers_adds_only_counted_records() {
    let mut node = Node::start();
    let before = node.records().len();
    std::thread::scope(|scope| {
        for protocol in ["a2a", "mcp", "a2a", "mcp"] {
            let stranger = node.client(protocol, "ngari_guess");
            scope.spawn(move || {
                (0..250).for_each(|_| assert_eq!(stranger.post("ListTasks", json!({})).status, 401))
            });
        }
        node.run(&["status"]).ok();
    });
    node.stop(Signal::SIGTERM);
    let added = node.records().split_off(before);
    let counts =
        added.iter().filter_map(|it| it["arguments"]["count"].as_str()?.parse::<u32>().ok());
    assert!(added.len() <= 4 && counts.sum::<u32>() == 1000, "{added:#?}");
}
