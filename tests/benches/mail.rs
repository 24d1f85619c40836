//! How soon a question is answered while mail is being imported, and while the server is silent,
//! how soon the inbox is listed and the briefing is made, and what a new setting costs afterwards.
//!
//! Each time is that of a whole `ngari` command. The first argument is the number of mails.

#![allow(clippy::unwrap_used)]

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use ngari_harness::{Home, Misbehaviour, Node, UnreliableImap, installed, status_of, today};
use serde_json::{Value, json};

const PROSE: &str = include_str!("../../docs/development/architecture.md");

/// It has 1.5 kB of prose, and every tenth has an invoice attached as a PDF.
fn mail(number: usize) -> String {
    let start = PROSE.floor_char_boundary(number * 97 % (PROSE.len() - 1500));
    let text = &PROSE[start..PROSE.floor_char_boundary(start + 1500)];
    let mut mail = format!(
        "From: supplier{}@example.org\r\nSubject: Order {number}\r\n\
         Content-Type: multipart/mixed; boundary=cut\r\n\r\n--cut\r\n\r\n{text}\r\n",
        number % 200
    );
    if number.is_multiple_of(10) {
        let page = format!(
            "Mill Ltd\nInvoice\nInvoice number: M-{number}\nDate: {}\nTotal: 12.50 EUR",
            today()
        );
        mail += &format!(
            "--cut\r\nContent-Type: application/pdf; name=invoice.pdf\r\n\
             Content-Transfer-Encoding: base64\r\n\r\n{}\r\n",
            BASE64_STANDARD.encode(ngari_samples::pdf(&[&page]))
        );
    }
    mail + "--cut--\r\n"
}

/// The times of the answers to a summary, and to a search.
#[derive(Default)]
struct Times([Vec<Duration>; 2]);

impl Times {
    /// Asks both, and returns the summary.
    fn ask(&mut self, node: &Node) -> Value {
        let questions = [
            ("invoice_summary", json!({ "period": "this year" })),
            ("rag_search", json!({ "query": "who holds the audit log" })),
        ];
        let mut results = Vec::new();
        for (times, (tool, arguments)) in self.0.iter_mut().zip(questions) {
            let began = Instant::now();
            results.push(node.tool(tool, arguments).ok()["result"].clone());
            times.push(began.elapsed());
        }
        results.swap_remove(0)
    }

    fn report(self, when: &str) {
        for (what, mut times) in ["a summary", "a search"].into_iter().zip(self.0) {
            times.sort();
            let (count, median, slowest) =
                (times.len(), times[times.len() / 2], times.last().unwrap());
            println!("{when}, {what}: median {median:.2?}, slowest {slowest:.2?}, of {count}");
        }
    }
}

/// Asks now and then until an answer is complete, and returns how long that took.
fn ask_until_complete(node: &Node, invoices: usize, pause: Duration, when: &str) -> Duration {
    let (began, mut times) = (Instant::now(), Times::default());
    loop {
        let summary = times.ask(node);
        if summary["warning"].is_null() {
            let count = |side: &Value| side["count"].as_u64().unwrap() as usize;
            assert_eq!(count(&summary) + count(&summary["issued"]), invoices);
            times.report(when);
            return began.elapsed();
        }
        std::thread::sleep(pause);
    }
}

fn main() {
    let count = std::env::args().nth(1).and_then(|it| it.parse().ok()).unwrap_or(30_000_usize);
    let invoices = count.div_ceil(10);
    let imap = UnreliableImap::start();
    (0..count).for_each(|number| _ = imap.deliver(mail(number)));
    let embedder = installed("embedder");
    let mut node =
        Home::default().running_with(&["--embedder", embedder.to_str().unwrap()]).launch("none");
    node.wait_until_ready();
    (0..200)
        .step_by(10)
        .for_each(|number| node.confirm_sender(&format!("supplier{number}@example.org")));
    imap.connect(&node);

    let took = ask_until_complete(&node, invoices, Duration::from_secs(3), "during the import");
    println!("{count} mails were fetched and read in {took:.0?}");
    println!("the agent's peak memory: {}", status_of(node.pid_of("agent"), "VmHWM").unwrap());

    node.tool("add_event", json!({ "title": "Stocktaking", "start": "today" })).ok();
    for (tool, arguments) in [
        ("list_mail", json!({})),
        ("list_mail", json!({ "status": "unanswered" })),
        ("list_mail", json!({ "sender": "supplier7@" })),
        ("briefing", json!({})),
    ] {
        let list = |_| {
            let began = Instant::now();
            node.tool(tool, arguments.clone()).ok();
            began.elapsed()
        };
        let mut times = Vec::from_iter((0..21).map(list));
        times.sort();
        println!("{tool} {arguments}: median {:.1?}, slowest {:.1?}", times[10], times[20]);
    }

    node.set("owner.business", "Quay Bakery Ltd");
    let took = ask_until_complete(&node, invoices, Duration::ZERO, "after a new setting");
    println!("all figures followed it in {took:.1?}");

    imap.behave(|_| Some(Misbehaviour::FallSilent));
    node.crash_and_restart();
    let mut times = Times::default();
    (0..5).for_each(|_| _ = times.ask(&node));
    times.report("after a restart, with a silent server");
}
