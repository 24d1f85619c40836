//! No acknowledged record is lost, and the log verifies, wherever the power or the disk fails.

use fastrand::Rng;
use ngari_audit::{Checkpoint, Error, Filter, Log, Shown};

use crate::disk::{Disk, Mishap};
use crate::{append, entry, export, key, public, records, seeds, verify};

/// What the log's users have been told.
#[derive(Default)]
struct Told {
    /// The number of the next entry.
    next: u64,
    synced: Vec<u64>,
    checkpoint: Option<Checkpoint>,
    rotations: usize,
}

#[derive(Clone, Copy)]
enum Work {
    Append(u64),
    Sign,
    Rotate,
}

impl Told {
    fn work(&mut self, log: &Log, work: Work) -> Result<(), Error> {
        let current = log.standing()?.keys.rotations.len() as u8 + 1;
        match work {
            Work::Append(count) => {
                let numbers = self.next..self.next + count;
                self.next = numbers.end;
                log.append(&numbers.clone().map(|n| ("agent", entry(n))).collect::<Vec<_>>())?;
                self.synced.extend(numbers);
            }
            Work::Sign => self.checkpoint = Some(log.checkpoint(&key(current))?),
            Work::Rotate => {
                log.rotate(&key(current), &key(current + 1))?;
                self.rotations += 1;
            }
        }
        Ok(())
    }

    fn check(&self, disk: &Disk, case: &str) {
        let log = disk.open().unwrap_or_else(|error| panic!("{case}: {error}"));
        let verdict = log.verify(self.checkpoint.as_ref()).unwrap();
        assert!(verdict.ok && verdict.rotations.len() >= self.rotations, "{case}: {verdict:?}");

        let all = records(&log);
        let numbers = all.iter().filter_map(|record| match record.entry.arguments.get("n")? {
            Shown::Text(number) => number.parse().ok(),
            Shown::Redacted { .. } => None,
        });
        let numbers: Vec<u64> = numbers.collect();
        assert!(numbers.is_sorted_by(|a, b| a < b), "{case}: repeated or out of order");
        let lost = self.synced.iter().find(|number| numbers.binary_search(number).is_err());
        assert_eq!(lost, None, "{case}: an acknowledged record is lost");

        // The index, the stored tree and the checkpoint are as whole as the records.
        let filter = Filter { tool: Some("tool2".into()), ..Filter::default() };
        let expected = all.iter().filter(|record| record.entry.tool == filter.tool).count();
        assert_eq!(log.page(&filter, Some(0), u64::MAX).unwrap().records.len(), expected, "{case}");
        let receipt = log.receipt("0", self.checkpoint.as_ref(), &[]).unwrap();
        assert!(receipt.verify(public(1), self.checkpoint.as_ref()).ok, "{case}");
        assert!(verify(export(&log), self.checkpoint.as_ref()).ok, "{case}");
    }
}

/// Each seed is a log that suffers ten cuts in a row: in its work, its shutdown, or its recovery.
#[test]
fn no_acknowledged_record_is_lost_to_a_power_cut() {
    let new = Disk::with_a_log();
    for seed in seeds(30) {
        let (disk, mut rng, mut told) = (new.copy(seed), Rng::with_seed(!seed), Told::default());
        for cut in 0..10 {
            let soon = rng.choice([10, 100, 400]).unwrap();
            disk.plan(Mishap::PowerCut, rng.u64(..soon));
            while !disk.has_struck() {
                let Ok(log) = disk.open() else { break };
                let _ = (0..rng.u8(1..12)).try_for_each(|_| {
                    let work = match rng.u8(..20) {
                        0 => Work::Rotate,
                        1..4 => Work::Sign,
                        4..7 => Work::Append(rng.u64(2..70)),
                        7 if rng.u8(..4) == 0 => Work::Append(130),
                        _ => Work::Append(1),
                    };
                    told.work(&log, work)
                });
            }
            assert!(disk.has_struck(), "seed {seed}: the log does not open");
            disk.reboot();
            // On a copy, so that the next cut can strike the recovery.
            told.check(&disk.copy(seed), &format!("seed {seed}, cut {cut}"));
        }
    }
}

#[test]
fn whichever_file_operation_fails_nothing_is_lost_and_the_log_goes_on() {
    use Work::{Append, Rotate, Sign};
    let before = Disk::with_a_log();
    append(&before.open().unwrap(), 0..120);

    for operation in 0.. {
        let (disk, case) = (before.copy(operation), format!("operation {operation}"));
        let mut told = Told { next: 120, synced: (0..120).collect(), ..Told::default() };
        disk.plan(Mishap::Error, operation);
        let log = disk.open().or_else(|_| disk.open()).unwrap();
        for work in [Append(1), Sign, Append(10), Rotate, Append(1), Append(130), Append(1), Sign] {
            if let Err(error) = told.work(&log, work) {
                assert!(matches!(error, Error::Io(_)), "{case}: {error}");
                told.work(&log, work).unwrap_or_else(|error| panic!("{case}, again: {error}"));
            }
        }
        drop(log);
        let struck = disk.has_struck();
        disk.reboot();
        told.check(&disk, &case);
        if !struck {
            assert!(operation > 50, "only {operation} operations were tried");
            println!("{operation} operations were failed in turn");
            break;
        }
    }
}
