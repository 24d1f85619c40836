//! Examines the stored records on several threads, and hands them over in order.

use std::num::NonZero;
use std::sync::mpsc;
use std::thread;

use redb::{ReadOnlyTable, ReadableTable};

use crate::chain::Examined;
use crate::{Break, Error};

const BATCH: usize = 512;
/// With more, the thread that follows the chain sets the pace.
const MOST_THREADS: usize = 6;

type Rows = ReadOnlyTable<u64, &'static str>;

fn batch(rows: &Rows, number: usize) -> Result<Vec<Examined>, Error> {
    let rows = rows.range((number * BATCH) as u64..)?.take(BATCH);
    rows.map(|row| Ok(Examined::of(row?.1.value()))).collect()
}

pub(crate) fn each_row(
    rows: &Rows,
    mut follow: impl FnMut(Examined) -> Result<(), Break>,
) -> Result<Result<(), Break>, Error> {
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS);
    thread::scope(|scope| {
        let start = |first| {
            let (examined, batches) = mpsc::sync_channel(4);
            let mut numbers = (first..).step_by(threads);
            scope.spawn(move || numbers.try_for_each(|n| examined.send(batch(rows, n))).is_ok());
            batches
        };
        let sources: Vec<_> = (0..threads).map(start).collect();
        for batch in sources.iter().cycle().map_while(|source| source.recv().ok()) {
            let batch = batch?;
            let is_last = batch.len() < BATCH;
            let outcome = batch.into_iter().try_for_each(&mut follow);
            if outcome.is_err() || is_last {
                return Ok(outcome);
            }
        }
        Err(Error::damaged("its records cannot be read"))
    })
}
