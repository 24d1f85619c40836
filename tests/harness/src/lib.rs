//! Runs the real `ngari` binary, and the servers around it, for tests and benchmarks.
//!
//! Answers stay plain JSON here, so that a test sees what a script would see.

mod agents;
mod console;
mod hub;
mod imap;
mod lan;
mod machine;
mod mail;
mod node;
mod pin;
mod probe;
mod providers;
mod reply;
mod servers;
mod steps;
mod switch;
mod testnet;
mod tpm;
mod vault;
mod wallet;
mod web;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

pub use agents::{Answer, Client, message};
pub use console::{Browser, PIN};
pub use hub::Hub;
pub use imap::{ImapStep, Misbehaviour, UnreliableImap};
pub use lan::Host;
pub use machine::Machine;
pub use mail::{Mail, MailServer};
pub use node::{Home, Node};
pub use pin::Terminal;
pub use probe::{Argument, Probe};
pub use providers::{Providers, among_providers};
pub use reply::Reply;
pub use servers::{Dovecot, Radicale};
pub use steps::kill_at_step;
pub use switch::{Port, in_a_network_of_its_own};
pub use testnet::{Running, Testnet};
pub use tpm::Tpm;
pub use vault::{PASSWORD, document};
pub use wallet::Wallet;
pub use web::{Request, Web, response};

pub const OWNER: &str = "owner@example.com";

/// Only a hung test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Waits until `check` gives a value.
#[track_caller]
pub fn eventually<T>(what: &str, check: impl FnMut() -> Option<T>) -> T {
    within(PATIENCE, what, check)
}

#[track_caller]
pub fn within<T>(patience: Duration, what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = check() {
            return value;
        }
        assert!(start.elapsed() < patience, "gave up waiting until {what}");
        std::thread::sleep((start.elapsed() / 50).max(Duration::from_millis(1)));
    }
}

/// In UTC, the zone of every node that the harness starts.
pub fn today() -> Date {
    TimeZone::UTC.to_datetime(Timestamp::now()).date()
}

pub fn last_monday() -> Date {
    today() - (7 + today().weekday().to_monday_zero_offset()).days()
}

/// A path from the repository's root.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// `target/debug` or `target/release`, whichever holds the running test.
pub fn profile_folder() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().into()
}

/// Something that `tests/run` has installed under `target/test-tools`.
pub fn installed(path: &str) -> PathBuf {
    let path = profile_folder().parent().unwrap().join("test-tools").join(path);
    assert!(path.exists(), "{} is missing; `tests/run setup` installs it", path.display());
    path
}

/// Runs `tests/papers.py`, and returns what it prints.
pub fn papers(arguments: &[&str]) -> Vec<u8> {
    let mut python = std::process::Command::new(installed("python/bin/python"));
    let output = python.arg(in_repository("tests/papers.py")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// The processes that `parent` has started, each with its command line.
pub fn children_of(parent: u32) -> Vec<(u32, String)> {
    let child = |entry: std::fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let words = std::fs::read_to_string(entry.path().join("cmdline")).ok()?;
        (status_of(pid, "PPid")? == parent.to_string()).then(|| (pid, words.replace('\0', " ")))
    };
    std::fs::read_dir("/proc").unwrap().flatten().filter_map(child).collect()
}

/// A field of `/proc/ID/status`, for a process or a thread.
pub fn status_of(id: u32, field: &str) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?;
    Some(value.trim().into())
}

pub fn signal(pid: u32, signal: nix::sys::signal::Signal) {
    nix::sys::signal::kill(nix::unistd::Pid::from_raw(pid as i32), signal).unwrap();
}
