//! A real node with many notes: writes, reads and searches, each a whole request on loopback.

#![allow(clippy::unwrap_used)]

use std::time::{Duration, Instant};

use fastrand::Rng;
use ngari_harness::{Answer, Node, status_of};

/// Real words at their real frequencies.
const PROSE: &str = concat!(
    include_str!("../../docs/development/architecture.md"),
    include_str!("../../docs/guide/audit-log.md")
);
const WORDS_A_NOTE: usize = 300;
const NOTES_A_FOLDER: usize = 100;
const REQUESTS: usize = 300;

fn words(random: &mut Rng, all: &[&str], count: usize) -> String {
    Vec::from_iter((0..count).map(|_| *random.choice(all).unwrap())).join(" ")
}

fn path(number: usize) -> String {
    format!("work/{}/note-{number}.md", number / NOTES_A_FOLDER)
}

fn timed(request: impl FnOnce() -> Answer) -> Duration {
    let (began, answer) = (Instant::now(), request());
    assert!(answer.status < 300, "{}", answer.text);
    began.elapsed()
}

fn report(what: &str, time: impl FnMut(usize) -> Duration) {
    let mut times = Vec::from_iter((0..REQUESTS).map(time));
    times.sort();
    let [median, high] = [50, 95].map(|percent| times[REQUESTS * percent / 100]);
    println!("  {what}: median {median:.1?}, 95th percentile {high:.1?}");
}

fn measure(count: usize) {
    let (node, random) = (Node::start(), &mut Rng::with_seed(1));
    let all =
        Vec::from_iter(PROSE.split(|c: char| !c.is_ascii_alphabetic()).filter(|it| !it.is_empty()));
    let body = |random: &mut Rng| {
        let links =
            String::from_iter((0..3).map(|_| format!(" [[note-{}]]", random.usize(..count))));
        words(random, &all, WORDS_A_NOTE) + &links
    };
    for number in 0..count {
        let front =
            format!("---\ntitle: \"{}\"\ntags: [t{}]\n---\n", words(random, &all, 4), number % 50);
        node.put_in_vault(&path(number), front + &body(random));
    }
    let first = node.connected_agent();
    println!("{count} notes, first read in {:.1?}", timed(|| first.note(&path(0))));
    let client = node.collaborator(&node.share("work").0);
    report("read", |_| timed(|| client.note(&path(random.usize(..count)))));
    for (what, route) in [
        ("neighbourhood", "notes/neighborhood?path=work/3/note-300.md"),
        ("folder", "folders?path=work/3"),
        ("tree", "tree"),
        ("stats", "index/stats"),
    ] {
        report(what, |_| timed(|| client.get(&format!("/api/vault/{route}"))));
    }
    report("search", |number| {
        let query = words(random, &all, 1 + number % 3).replace(' ', "+");
        timed(|| client.get(&format!("/api/vault/search?q={query}")))
    });
    report("write", |number| {
        let (path, text) = (path(count + number), format!("{} x{number}x", body(random)));
        let time = timed(|| client.create(&path, &text));
        assert_eq!(
            client
                .get(&format!(
                    "/api/vault/search?q=x{number}x&path=work/{}",
                    (count + number) / NOTES_A_FOLDER
                ))
                .json()["results"][0]["relPath"],
            path
        );
        time
    });
    println!("  the agent's peak memory: {}", status_of(node.pid_of("agent"), "VmHWM").unwrap());
}

fn main() {
    [1_000, 10_000].into_iter().for_each(measure);
}
