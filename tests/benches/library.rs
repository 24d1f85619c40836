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

/// Each month has a tenth of the invoices, and a statement that pays nine in ten of them.
fn invoices(count: u32) {
    let node = ready();
    let party = |n: u32| {
        format!(
            "Party {}{} Ltd",
            char::from(b'A' + (n % 20) as u8),
            char::from(b'a' + (n / 20 % 25) as u8)
        )
    };
    let statement = |month: u32| {
        let row = |n: u32| {
            let day = n * 28 / (count / 10) + 1;
            let sign = if n.is_multiple_of(2) { "" } else { "-" };
            let words = match n % 10 {
                0 => "Takings".into(),
                1..=3 => party(n),
                _ => format!("{} N{month}-{n}", party(n)),
            };
            format!(
                "2025-{:02}-{day:02},{words},{sign}{}.{}0,EUR\n",
                month + 1,
                n * 6 + 6,
                u32::from(n.is_multiple_of(10))
            )
        };
        format!(
            "Booking date,Description,Amount,Currency\n{}",
            (0..count / 10).map(row).collect::<String>()
        )
    };
    for month in 1..=10 {
        let row = |n: u32| {
            let (day, kind) = (n % 28 + 1, if n.is_multiple_of(2) { "Sale" } else { "Purchase" });
            let (net, tax, item) = (n * 5 + 5, n + 1, ["Flour", "Butter", "Boxes"][n as usize % 3]);
            format!(
                "2025-{month:02}-{day:02},2025-{:02}-{day:02},N{month}-{n},{kind},{},{item},{net}.00,{tax}.00,{}.00,EUR\n",
                month + 1,
                party(n),
                net + tax
            )
        };
        let rows: String = (0..count / 10).map(row).collect();
        node.write(
            &format!("in/{month}.csv"),
            format!("Date,Due date,Number,Type,Name,Description,Net,VAT,Total,Currency\n{rows}"),
        );
    }
    println!("{count} invoices\n  import: {:.1?}", timed(&node, &["documents", "add", "in"]));
    let answer = |tool, arguments| timed(&node, &["tool", tool, arguments]);
    println!("  the first answer, which builds the ledger: {:.1?}", answer("bank_summary", "{}"));
    for month in 1..=10 {
        node.add(&format!("statement {month:02}.csv"), statement(month)).ok();
        println!(
            "  the first answer after statement {month}, of {} rows: {:.1?}",
            count / 10,
            answer("bank_summary", "{}")
        );
    }
    for (tool, arguments) in [
        ("invoice_summary", r#"{"period": "2025"}"#),
        ("invoice_summary", r#"{"period": "2025", "by": "supplier"}"#),
        ("invoice_summary", r#"{"status": "unpaid"}"#),
        ("invoice_summary", r#"{"number": "N7-77"}"#),
        ("tax_report", r#"{"period": "2025"}"#),
        ("bank_summary", r#"{"period": "2025"}"#),
        ("profit_report", r#"{"period": "2025"}"#),
        ("compare_periods", r#"{"period": "2025", "against": "2024"}"#),
        ("spending_on", r#"{"about": "flour"}"#),
    ] {
        println!(
            "  {tool} {arguments}: {}",
            spread((0..=20).map(|_| answer(tool, arguments)).collect())
        );
    }
    report_memory(&node);
    let in_full = |_| timed(&node, &["tool", "invoice_summary", r#"{"period": "2025"}"#, "--json"]);
    println!("  with every invoice, as JSON: {}", spread((0..=5).map(in_full).collect()));
    let unpaid = node.result("invoice_summary", json!({ "status": "unpaid" }));
    assert_eq!(json!([unpaid["count"], unpaid["issued"]["count"]]), json!([0, count / 10]));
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
