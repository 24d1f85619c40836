//! The limits on what a grant has the node do and keep.

use std::fs::File;
use std::net::TcpListener;

use ngari_harness::message;
use serde_json::json;

use super::{padded, with_a_node};
use crate::assert_says;
use crate::grants::search;

#[test]
fn of_tasks_under_way() {
    with_a_node(|node| {
        let silent = TcpListener::bind("127.0.0.1:0").unwrap();
        node.set("market.mirror", &format!("http://{}", silent.local_addr().unwrap()));
        node.set("market.provider", "ecb");
        node.set("market.watch", "EUR/USD");
        let client = node.grant("desk", "a2a", &["--tools", "market_quote"]);
        let mut params = message(json!({ "skill": "market-quote", "symbol": "EUR/USD" }));
        params["configuration"] = json!({ "blocking": false });
        let statuses = [(); 33].map(|()| client.post("message/send", params.clone()).status);
        assert_eq!(statuses.split_last(), Some((&429, &[200; 32][..])));
    });
}

#[test]
fn of_tasks_that_are_kept() {
    with_a_node(|node| {
        let client = node.grant("desk", "a2a", &["--rate", "2000"]);
        let ids = Vec::from_iter((0..=1000).map(|_| client.task(search("a"))["id"].take()));
        let is_kept = |id| client.post("tasks/get", json!({ "id": id })).json()["error"].is_null();
        assert_eq!([&ids[0], &ids[1]].map(is_kept), [false, true]);
    });
}

#[test]
fn of_an_answer() {
    with_a_node(|node| {
        let client = node.grant("desk", "a2a", &["--tools", "list_calendar", "--folder", "."]);
        node.put_in_vault("busy.ics", super::files::calendar_of(5000));
        let task = client.task(r#"list_calendar("March 2026")"#);
        assert_says(&task["status"].to_string(), "over 256 KiB");
    });
}

#[test]
fn of_a_line_over_standard_input() {
    with_a_node(|node| {
        let token = node.grant("desk", "mcp", &[]).token;
        let is_answered = |length: usize| {
            let ping = padded(r#"{"jsonrpc":"2.0","id":7,"method":"ping"}"#, length - 1) + "\n";
            let (mut stdio, line) = (node.command(&["mcp"]), File::open(node.write("line", ping)));
            let output = stdio.env("NGARI_TOKEN", &token).stdin(line.unwrap()).output().unwrap();
            let [answer, error] =
                [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
            (answer.contains(r#""id":7"#), error.contains("over 64 MiB"))
        };
        assert_eq!([64 << 20, (64 << 20) + 1].map(is_answered), [(true, false), (false, true)]);
    });
}
