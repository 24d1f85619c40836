//! The owner's approvals, while 200 remote clients ask as fast as their grants allow.
//!
//! `NGARI_MINUTES` changes how long it runs.

#![allow(clippy::unwrap_used)]

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use ngari_harness::{Client, Node, children_of, message, status_of};
use serde_json::json;

const CLIENTS: usize = 200;
const REPORTS: u32 = 10;

/// Of the supervisor and its services together: megabytes of their own, and open descriptors.
fn held(node: &Node) -> (u64, usize) {
    let all =
        Vec::from_iter(children_of(node.pid()).into_iter().map(|it| it.0).chain([node.pid()]));
    let kilobytes =
        |pid: &u32| status_of(*pid, "RssAnon")?.trim_end_matches(" kB").parse::<u64>().ok();
    let descriptors = |pid| std::fs::read_dir(format!("/proc/{pid}/fd")).map_or(0, Iterator::count);
    (all.iter().filter_map(kilobytes).sum::<u64>() / 1000, all.iter().map(descriptors).sum())
}

fn percentile(times: &mut [Duration], which: usize) -> f64 {
    times.sort();
    times[(times.len() * which).div_ceil(100) - 1].as_secs_f64() * 1000.0
}

/// Whether it was served. Otherwise it has waited as long as it was told to.
fn ask(client: &Client) -> bool {
    let answer = match client.url.ends_with("/a2a") {
        true => client
            .post("message/send", message(json!({ "skill": "knowledge-search", "query": "rye" }))),
        false => client
            .post("tools/call", json!({ "name": "rag_search", "arguments": { "query": "rye" } })),
    };
    if answer.status == 429 {
        sleep(Duration::from_secs(
            answer.headers["retry-after"].to_str().unwrap().parse().unwrap(),
        ));
        return false;
    }
    assert!(answer.text.contains("rye flour"), "{answer:?}");
    true
}

fn main() {
    let minutes = std::env::var("NGARI_MINUTES").map_or(30, |it| it.parse().unwrap());
    let node = Node::start();
    for number in 0..200 {
        node.put_in_vault(
            &format!("shop/{number}.md"),
            format!("Order {number} is for rye flour."),
        );
    }
    node.search("rye");
    let clients = Vec::from_iter((0..CLIENTS).map(|number| {
        let terms = ["--tools", "rag_search", "--folder", "shop"];
        node.grant(&format!("client{number}"), ["a2a", "mcp"][number % 2], &terms)
    }));
    let (is_over, served, mut all) =
        (AtomicBool::new(false), AtomicU64::new(0), [(); 2].map(|()| Vec::new()));
    println!("minute  served/s  list p99  approve p99  MB  descriptors");
    scope(|threads| {
        for client in &clients {
            threads.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    served.fetch_add(ask(client).into(), Ordering::Relaxed);
                }
            });
        }
        let (start, period) = (Instant::now(), Duration::from_secs(60 * minutes) / REPORTS);
        for report in 1..=REPORTS {
            let mut times = [(); 2].map(|()| Vec::new());
            while start.elapsed() < period * report {
                let id = node.propose("Meanwhile");
                for (words, times) in [&["list"][..], &["approve", &id]].into_iter().zip(&mut times)
                {
                    let began = Instant::now();
                    node.run(&[&["approvals"], words].concat()).ok();
                    times.push(began.elapsed());
                }
                sleep(Duration::from_millis(500));
            }
            let ((megabytes, descriptors), [list, approve]) =
                (held(&node), times.each_mut().map(|it| percentile(it, 99)));
            let rate = served.swap(0, Ordering::Relaxed) as f64 / period.as_secs_f64();
            let minute = start.elapsed().as_secs_f64() / 60.0;
            println!(
                "{minute:6.1}  {rate:8.0}  {list:5.0} ms  {approve:8.0} ms {megabytes:3}  {descriptors:11}"
            );
            all.iter_mut().zip(times).for_each(|(all, times)| all.extend(times));
        }
        is_over.store(true, Ordering::Relaxed);
    });
    for (name, times) in ["approvals list", "approvals approve"].into_iter().zip(&mut all) {
        let [median, p99] = [50, 99].map(|it| percentile(times, it));
        println!(
            "{name}, {} times: median {median:.0} ms, 99th percentile {p99:.0} ms",
            times.len()
        );
    }
    let status = node.run(&["status"]).ok();
    assert!(status.list("services").iter().all(|it| it["restarts"] == 0), "{status:?}");
}
