//! Appending, verifying and filtering, each beside its baseline. `TMPDIR` chooses the disk.

#![allow(clippy::unwrap_used)]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{env, hint, thread};

use ed25519_dalek::SigningKey;
use ngari_audit::{Entry, Filter, Hash, Log, PublicKey, Value, Writer};
use tokio::sync::oneshot;
use tokio::task::JoinSet;

const ROUNDS: usize = 9;
const APPENDS: u32 = 500;
const MILLION: u64 = 1_000_000;

fn key() -> SigningKey {
    SigningKey::from_bytes(&[1; 32])
}

/// As long as a usual record. One in ten thousand is a refusal.
fn entry(number: u64) -> Entry {
    let entry = Entry::new("tool_called").by("owner").with("body", Value::private("Hello"));
    Entry {
        turn: Some(Hash::of((number / 8).to_be_bytes()).to_string()[..12].into()),
        tool: Some("send_email".into()),
        tainted: Some(false),
        verdict: Some(if number.is_multiple_of(10_000) { "refuse" } else { "approval" }.into()),
        ..entry
    }
}

fn new_log(path: &Path) -> Log {
    Log::create(path, &key()).unwrap();
    Log::open(path).unwrap()
}

fn timed(work: impl FnOnce()) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// The time for each record. Every writer waits for its record before it sends the next.
fn append_with(writers: u32, each: u32, writer: &Writer) -> Duration {
    let write = || {
        let (done, synced) = mpsc::channel();
        for number in 0..each {
            let done = done.clone();
            writer.append("agent", entry(number.into()), move |it| done.send(it).unwrap());
            synced.recv().unwrap().unwrap();
        }
    };
    let all = || thread::scope(|scope| (0..writers).for_each(|_| drop(scope.spawn(write))));
    timed(all) / (writers * each)
}

/// The same, with writers as the supervisor has them: tasks of one event loop.
fn append_with_tasks(writers: u32, each: u32, writer: &Arc<Writer>) -> Duration {
    let write = |writer: Arc<Writer>| async move {
        for number in 0..each {
            let (done, synced) = oneshot::channel();
            writer.append("agent", entry(number.into()), move |it| done.send(it).unwrap());
            synced.await.unwrap().unwrap();
        }
    };
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let all = async {
        JoinSet::from_iter((0..writers).map(|_| write(writer.clone()))).join_all().await;
    };
    timed(|| runtime.block_on(all)) / (writers * each)
}

fn appending(folder: &Path) {
    let log = Arc::new(new_log(&folder.join("appends.redb")));
    let writer = Arc::new(Writer::start(log.clone()).unwrap());
    let mut plain = File::create(folder.join("plain")).unwrap();
    let mut bare = || plain.write_all(&[b'x'; 400]).and_then(|()| plain.sync_data()).unwrap();
    let (db, mut rows) = (redb::Database::create(folder.join("rows.redb")).unwrap(), 0..);
    let mut commit = || {
        let (change, table) =
            (db.begin_write().unwrap(), redb::TableDefinition::<u64, &[u8]>::new("rows"));
        change.open_table(table).unwrap().insert(rows.next().unwrap(), &[b'x'; 400][..]).unwrap();
        change.commit().unwrap();
    };
    let each = |work: &mut dyn FnMut()| timed(|| (0..APPENDS).for_each(|_| work())) / APPENDS;
    let mut times: [Vec<Duration>; 7] = Default::default();
    // In turns, since a disk's speed drifts.
    for _ in 0..ROUNDS {
        times[0].push(each(&mut bare));
        times[1].push(each(&mut commit));
        times[2].push(each(&mut || log.append(&[("agent", entry(1))]).unwrap()));
        times[3].push(append_with(1, APPENDS, &writer));
        times[4].push(append_with(64, APPENDS / 5, &writer));
        times[5].push(append_with_tasks(1, APPENDS, &writer));
        times[6].push(append_with_tasks(64, APPENDS / 5, &writer));
    }
    let [bare, redb, direct, thread, threads, task, tasks] = times.map(median);
    println!("A bare write and sync     {bare:.0?}");
    for (what, time) in [
        ("A bare redb commit", redb),
        ("A durable append", direct),
        ("The same, from a thread", thread),
        ("The same, from a task", task),
    ] {
        println!("{what:26}{time:.0?}: {:.2} times the first", time.div_duration_f64(bare));
    }
    for (what, one, many) in [("Of 64 threads", thread, threads), ("Of 64 tasks", task, tasks)] {
        println!("{what:26}{many:.1?}: {:.1} times the rate of one", one.div_duration_f64(many));
    }
}

fn grow(log: &Log, size: u64, export: &Path) {
    let numbers: Vec<u64> = (log.standing().unwrap().size..size).collect();
    for batch in numbers.chunks(10_000) {
        log.append(&batch.iter().map(|n| ("agent", entry(*n))).collect::<Vec<_>>()).unwrap();
    }
    log.checkpoint(&key()).unwrap();
    log.export(BufWriter::new(File::create(export).unwrap())).unwrap();
}

fn reading(folder: &Path) {
    let [stored, short, long] = ["million.redb", "short", "long"].map(|name| folder.join(name));
    let log = new_log(&stored);
    grow(&log, MILLION / 10, &short);
    grow(&log, MILLION, &long);
    let report = |what: &str, work: &dyn Fn()| {
        println!("{what:26}{:.2?}", median((0..3).map(|_| timed(work)).collect()));
    };
    let megabytes = |path| fs::metadata(path).unwrap().len() / MILLION;
    println!(
        "A million records         {} MB, exported {} MB",
        megabytes(&stored),
        megabytes(&long)
    );
    report("Read and hash their lines", &|| {
        for line in BufReader::new(File::open(&long).unwrap()).lines() {
            hint::black_box(Hash::of_record(&line.unwrap()));
        }
    });
    report("Verify them, stored", &|| assert_eq!(log.verify(None).unwrap().signed, MILLION));
    let refusals = Filter { verdict: Some("refuse".into()), ..Filter::default() };
    report("Find their 99 refusals", &|| {
        assert_eq!(log.page(&refusals, Some(0), MILLION).unwrap().records.len(), 99);
    });
    report("Make a receipt", &|| {
        assert_eq!(log.receipt("77", None, &[]).unwrap().records.len(), 1)
    });

    let crashed = folder.join("crashed.redb");
    log.while_still(|| fs::copy(&stored, &crashed)).unwrap().unwrap();
    File::open(&crashed).unwrap().sync_all().unwrap();
    println!("Open them after a crash   {:.2?}", timed(|| drop(Log::open(&crashed).unwrap())));
    for export in [short, long] {
        let mut verifier = Command::new(env::current_exe().unwrap());
        assert!(verifier.arg("--verify").arg(export).status().unwrap().success());
    }
}

/// In a process of its own, so that the peak is the verifier's.
fn verify_export(path: &str) {
    let (file, began) = (BufReader::new(File::open(path).unwrap()), Instant::now());
    let verdict = ngari_audit::verify_file(file, PublicKey::of(&key()), None).unwrap();
    assert!(verdict.ok);
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap().trim();
    println!("Verify {:>7}, exported  {:.2?}, in at most {peak}", verdict.records, began.elapsed());
}

fn main() {
    if let Some(path) = env::args().skip_while(|word| word != "--verify").nth(1) {
        return verify_export(&path);
    }
    let folder = tempfile::tempdir().unwrap();
    appending(folder.path());
    reading(folder.path());
}
