//! Filters find what a scan would, and writers who share a sync each get their record.

use std::sync::{Arc, mpsc};

use jiff::{SignedDuration, Timestamp};
use ngari_audit::{Error, Filter, Record, Writer};
use redb::{ReadableDatabase, ReadableTable, ReadableTableMetadata, TableDefinition};

use crate::disk::Disk;
use crate::{append, disk_of, entry, log_of, records};

const RECORDS: TableDefinition<u64, &str> = TableDefinition::new("records");

/// Rewrites the rows from `first` to `last`, behind the log's back.
fn rewrite(disk: &Disk, (first, last): (u64, u64), change: impl Fn(&str) -> String) {
    let db = disk.database().unwrap();
    let transaction = db.begin_write().unwrap();
    let mut rows = transaction.open_table(RECORDS).unwrap();
    for seq in first..=last {
        let line = change(rows.get(seq).unwrap().unwrap().value());
        rows.insert(seq, &*line).unwrap();
    }
    drop(rows);
    transaction.commit().unwrap();
}

#[test]
fn each_filter_finds_what_a_scan_finds_in_both_directions() {
    let log = log_of(200);
    let middle = Timestamp::now();
    append(&log, 200..400);
    append(&log, 400..450);
    let (all, some) = (records(&log), |text: &str| Some(text.to_owned()));
    for choice in 0..32 {
        let on = |bit: u32| choice >> bit & 1 == 1;
        let filter = Filter {
            tool: some("tool3").filter(|_| on(0)),
            identity: some("link").filter(|_| on(1)),
            verdict: some("refuse").filter(|_| on(2)),
            since: on(3).then_some(middle),
            before: on(4).then_some(middle),
            ..Filter::default()
        };
        let admitted = |Record { entry, time, .. }: &&Record| {
            (!on(0) || entry.tool == filter.tool)
                && (!on(1) || entry.identity == filter.identity)
                && (!on(2) || entry.verdict == filter.verdict)
                && (!on(3) || *time >= middle)
                && (!on(4) || *time < middle)
        };
        let expected: Vec<Record> = all.iter().filter(admitted).cloned().collect();
        assert_eq!(log.page(&filter, Some(0), 999).unwrap().records, expected);
        let newest = &expected[expected.len().saturating_sub(5)..];
        assert_eq!(log.page(&filter, None, 5).unwrap().records, newest);
    }
}

#[test]
fn a_filter_reads_no_record_that_it_rules_out() {
    let disk = disk_of(256);
    rewrite(&disk, (0, 255), |line| if line.contains("tool3") { line } else { "?" }.into());
    let log = disk.open().unwrap();
    assert!(matches!(log.page(&Filter::default(), Some(0), 999), Err(Error::Damaged(_))));
    let tool = Filter { tool: Some("tool3".into()), ..Filter::default() };
    assert_eq!(log.page(&tool, Some(0), 999).unwrap().records.len(), 51);
    let before = Some(Timestamp::now() - SignedDuration::from_hours(2));
    assert_eq!(log.page(&Filter { before, ..Filter::default() }, None, 9).unwrap().records, []);
}

#[test]
fn records_from_while_the_clock_stood_in_1972_are_found_in_their_places() {
    let disk = disk_of(100);
    let year = format!(r#""time":"{}"#, Timestamp::now().strftime("%Y"));
    rewrite(&disk, (40, 42), |line| line.replace(&year, r#""time":"1972"#));
    let log = disk.open().unwrap();
    append(&log, 100..300);

    let turn = Some("2000-01-01T00:00Z".parse().unwrap());
    let found = |filter| log.page(&filter, Some(38), 4).unwrap().records.into_iter();
    assert!(found(Filter { before: turn, ..Filter::default() }).map(|it| it.seq).eq(40..=42));
    let later = found(Filter { since: turn, ..Filter::default() });
    assert!(later.map(|it| it.seq).eq([38, 39, 43, 44]));
}

#[test]
fn records_are_all_there_while_the_tail_fills_moves_and_is_written_over() {
    let disk = disk_of(1);
    for round in 0..30 {
        let (log, size) = (disk.open().unwrap(), 101 + round * 100);
        append(&log, size - 100..size);
        let verdict = log.verify(None).unwrap();
        assert!(verdict.ok && verdict.records == size, "{verdict:?}");
        assert_eq!(log.standing().unwrap().size, size);
    }
    let stored = disk.database().unwrap().begin_read().unwrap().open_table(RECORDS).unwrap().len();
    assert!((1500..3000).contains(&stored.unwrap()));
}

#[test]
fn writers_who_arrive_during_a_sync_share_the_next_one() {
    let log = Arc::new(log_of(1));
    let (writer, (done, outcomes)) = (Writer::start(log.clone()).unwrap(), mpsc::channel());
    let arrive = |number| {
        let done = done.clone();
        writer.append("agent", entry(number), move |outcome| done.send(outcome).unwrap());
    };
    log.while_still(|| (0..64).for_each(arrive)).unwrap();
    assert!(outcomes.iter().take(64).all(|outcome| outcome.is_ok()));

    // The records of one commit bear one time.
    let mut times: Vec<_> = records(&log)[1..].iter().map(|record| record.time).collect();
    assert_eq!(times.len(), 64);
    times.dedup();
    assert!(times.len() <= 2 && log.verify(None).unwrap().ok, "{times:?}");
}
