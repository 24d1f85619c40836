//! A real node with a large vault: importing, searching and totalling.
//!
//! Each time is that of a whole `ngari` command.

#![allow(clippy::unwrap_used)]

use std::time::{Duration, Instant};

use ngari_harness::{Home, Node, installed, status_of};
use serde_json::json;

/// Real words at their real frequencies.
const PROSE: [&str; 3] = [
    include_str!("../../docs/development/architecture.md"),
    include_str!("../../docs/guide/audit-log.md"),
    include_str!("../../docs/guide/keys-and-backups.md"),
];

struct Writer {
    words: Vec<&'static str>,
    state: u64,
}

impl Writer {
    fn words(&mut self, count: usize) -> String {
        let word = |_| {
            self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1);
            self.words[(self.state >> 33) as usize % self.words.len()]
        };
        (0..count).map(word).collect::<Vec<_>>().join(" ")
    }
}

fn timed(node: &Node, arguments: &[&str]) -> Duration {
    let began = Instant::now();
    let output = node.command(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    began.elapsed()
}

fn spread(mut times: Vec<Duration>) -> String {
    let first = times.remove(0);
    times.sort();
    let [median, high] = [50, 95].map(|percent| times[times.len() * percent / 100]);
    format!("the first {first:.1?}, then median {median:.1?}, 95th percentile {high:.1?}")
}

fn ready() -> Node {
    let home =
        Home::default().running_with(&["--embedder", installed("embedder").to_str().unwrap()]);
    let node = home.launch("none");
    node.wait_until_ready();
    node
}

fn report_memory(node: &Node) {
    println!("  the agent's peak memory: {}", status_of(node.pid_of("agent"), "VmHWM").unwrap());
}

fn documents(count: u32) {
    let words = PROSE.iter().flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
    let mut writer = Writer { words: words.filter(|it| !it.is_empty()).collect(), state: 1 };
    let node = ready();
    for number in 0..count {
        node.write(&format!("in/{}/{number}.md", number / 100), writer.words(100));
    }
    let took = timed(&node, &["documents", "add", "in"]);
    println!("{count} documents\n  import: {took:.1?}, {:.1?} each", took / count);
    println!("  import again, unchanged: {:.1?}", timed(&node, &["documents", "add", "in"]));
    let search =
        |_| timed(&node, &["tool", "rag_search", &json!({ "query": writer.words(6) }).to_string()]);
    println!("  search: {}", spread((0..=300).map(search).collect()));
    assert_eq!(node.result("rag_search", json!({ "query": "key" }))["by_meaning"], true);
    report_memory(&node);
}

fn invoices(count: u32) {
    let node = ready();
    for month in 1..=10 {
        let row = |n| {
            format!(
                "2025-{month:02}-{:02},{month}-{n},Supplier {},{n}.50,EUR\n",
                n % 28 + 1,
                n % 500
            )
        };
        let rows: String = (0..count / 10).map(row).collect();
        node.write(
            &format!("in/{month}.csv"),
            format!("Date,Number,Supplier,Total,Currency\n{rows}"),
        );
    }
    println!("{count} invoices\n  import: {:.1?}", timed(&node, &["documents", "add", "in"]));
    for arguments in [r#"{"period": "2025"}"#, r#"{"period": "2025", "by": "supplier"}"#] {
        let summary = |_| timed(&node, &["tool", "invoice_summary", arguments]);
        println!("  summary of {arguments}: {}", spread((0..=20).map(summary).collect()));
    }
    let in_full = |_| timed(&node, &["tool", "invoice_summary", r#"{"period": "2025"}"#, "--json"]);
    println!("  with every invoice, as JSON: {}", spread((0..=20).map(in_full).collect()));
    assert_eq!(node.summary("2025")["count"], count);
    report_memory(&node);
}

fn main() {
    let wanted =
        |part: &str| std::env::args().nth(1).is_none_or(|it| it == "--bench" || it == part);
    if wanted("invoices") {
        invoices(100_000);
    }
    if wanted("documents") {
        [1000, 10_000].into_iter().for_each(documents);
    }
}
