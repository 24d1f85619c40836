//! How fast a node starts and heals, and how little it holds, with the model left out.
//!
//! Each time includes the `ngari status` commands that observe it.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::time::{Duration, Instant};

use ngari_harness::{Home, Node, OWNER, children_of, today};
use nix::sys::signal::Signal;

const RUNS: usize = 20;

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let began = Instant::now();
    let made = work();
    let took = began.elapsed();
    drop(made);
    took
}

fn report(what: &str, run: impl FnMut(usize) -> Duration) {
    let mut times: Vec<Duration> = (0..RUNS).map(run).collect();
    times.sort();
    println!("{what:32} median {:>7.1?}, worst {:>7.1?}", times[RUNS / 2], times[RUNS - 1]);
}

fn ready(home: Home) -> Node {
    let node = home.launch("none");
    node.wait_until_ready();
    node
}

/// The pages of files that are counted depend on what the kernel has cached, so the rest is given apart.
fn report_memory(when: &str, node: &Node) {
    let megabytes = |field: &str| {
        let kibibytes = |pid: u32| -> f64 {
            let rollup = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap();
            let figure = rollup.lines().find_map(|line| line.strip_prefix(field)).unwrap();
            figure.trim_end_matches("kB").trim().parse().unwrap()
        };
        let pids = children_of(node.pid()).into_iter().map(|child| child.0).chain([node.pid()]);
        pids.map(kibibytes).sum::<f64>() * 1024.0 / 1e6
    };
    let (all, of_files) = (megabytes("Pss:"), megabytes("Pss_File:"));
    println!("{when:32} {all:.1} MB, of which {of_files:.1} MB are pages of files");
}

fn main() {
    println!("As packaged");
    measure(|| Home::default().packaged());
    println!("\nAs one program");
    measure(Home::default);
}

fn measure(home: impl Fn() -> Home) {
    report("Ready, a new node", |_| {
        let home = home();
        timed(|| ready(home))
    });
    let mut node = ready(home());
    report_memory("PSS, idle after the start", &node);
    node.set("owner.email", OWNER);
    for (name, content) in ngari_samples::invoices(today()) {
        node.add(name, content).ok();
    }
    report("A summary, and a mail approved", |_| {
        timed(|| (node.summary("last week"), node.approve(&node.propose("Timed")).ok()))
    });
    report_memory("PSS, idle after that work", &node);

    for (what, signal) in [("a stop", Signal::SIGTERM), ("a crash", Signal::SIGKILL)] {
        report(&format!("Ready, after {what}"), |_| {
            node.stop(signal);
            timed(|| node.start_again())
        });
    }
    for service in ["intake", "a2a", "agent", "approval", "courier", "inference"] {
        // Anew each time, or the back-off for a service that keeps dying would be measured.
        report(&format!("Back after SIGKILL, {service}"), |_| {
            node.crash_and_restart();
            timed(|| node.kill(service))
        });
    }
}
