//! How many `tasks/get` a second a node answers, beside the official Python SDK's server.
//!
//! The node checks a token, reads a stored task and sends its signed result and receipt. The SDK's
//! server checks nothing, and keeps a far smaller task in memory.

#![allow(clippy::unwrap_used)]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use ngari_harness::{Client, Node, in_repository, installed};
use serde_json::json;

const CONNECTIONS: usize = 16;
const ROUND: Duration = Duration::from_secs(3);
const ROUNDS: usize = 5;

/// By hand, since the load shares its cores with the server. Each answer must have that length.
fn ask_until(address: &str, request: &str, length: usize, end: Instant) -> usize {
    let mut stream = BufReader::with_capacity(64 << 10, TcpStream::connect(address).unwrap());
    let (mut count, mut head, mut body) = (0, String::new(), vec![0; length]);
    let announced = format!("content-length: {length}\r\n");
    while Instant::now() < end {
        stream.get_mut().write_all(request.as_bytes()).unwrap();
        head.clear();
        while stream.read_line(&mut head).unwrap() > 2 {}
        assert!(head.starts_with("HTTP/1.1 200") && head.contains(&announced), "{head}");
        stream.read_exact(&mut body).unwrap();
        count += 1;
    }
    count
}

/// Answers a second, and the bytes of one.
fn rate(client: &Client, id: &serde_json::Value, (method, version): (&str, &str)) -> (f64, usize) {
    let body =
        json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": { "id": id } }).to_string();
    let answer = client.request("POST", &[("A2A-Version", version)], &body);
    assert!(answer.text.contains("three months"), "{answer:?}");
    let (address, length) = (client.url.split('/').nth(2).unwrap(), answer.text.len());
    let request = format!(
        "POST /a2a HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {}\r\nA2A-Version: {version}\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        client.token,
        body.len()
    );
    let began = Instant::now();
    let count: usize = std::thread::scope(|scope| {
        let start = |_| scope.spawn(|| ask_until(address, &request, length, began + ROUND));
        Vec::from_iter((0..CONNECTIONS).map(start)).into_iter().map(|it| it.join().unwrap()).sum()
    });
    (count as f64 / began.elapsed().as_secs_f64(), length)
}

fn main() {
    let node = Node::start();
    node.add_into("shared", "lease.txt", "The notice period is three months.");
    let mut peer = Command::new(installed("python/bin/python"));
    peer.arg("-B").arg(in_repository("tests/benches/a2a_peer.py"));
    let mut peer = peer.stdout(Stdio::piped()).spawn().unwrap();
    let port = BufReader::new(peer.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let servers = [
        node.grant("bench", "a2a", &["--folder", "shared"]),
        Client::new(&format!("http://127.0.0.1:{port}/a2a"), "none"),
    ];
    let ids = servers.each_ref().map(|server| server.task(r#"rag_search("notice")"#)["id"].clone());

    for dialect in [("tasks/get", "0.3"), ("GetTask", "1.0")] {
        let rounds = [(); ROUNDS].map(|()| [0, 1].map(|at| rate(&servers[at], &ids[at], dialect)));
        let [ours, theirs] = [0, 1].map(|at| {
            let mut rates = rounds.map(|round| round[at]);
            rates.sort_by(|a, b| a.0.total_cmp(&b.0));
            rates[ROUNDS / 2]
        });
        println!(
            "{:10} ngari {:.0}/s ({} bytes), the SDK {:.0}/s ({} bytes): {:.1} times",
            dialect.0,
            ours.0,
            ours.1,
            theirs.0,
            theirs.1,
            ours.0 / theirs.0
        );
    }
    peer.kill().and_then(|()| peer.wait()).unwrap();
}
