//! Threads that stay, and share out the chunks of a slice. A token takes hundreds of such rounds,
//! so between them a thread spins for a while before it sleeps.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use std::time::{Duration, Instant};
use std::{hint, io, iter, ptr, slice, thread};

const PATIENCE: Duration = Duration::from_millis(2);

/// The work that each thread of the pool runs. The closure is given the thread's number.
struct Job<'a>(&'a (dyn Fn(usize) + Sync));

/// The next chunk of one thread's stretch, in a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Cursor(AtomicUsize);

#[derive(Default)]
struct Shared {
    round: AtomicUsize,
    /// A `Job`, or null once its chunks are all taken.
    job: AtomicPtr<()>,
    /// How many threads may be looking at the job.
    busy: AtomicUsize,
    panicked: AtomicBool,
    closed: AtomicBool,
}

impl Shared {
    fn run(&self, job: &Job, thread: usize) {
        if catch_unwind(AssertUnwindSafe(|| job.0(thread))).is_err() {
            self.panicked.store(true, SeqCst);
        }
    }

    fn help(&self, thread: usize) {
        let mut seen = 0;
        loop {
            wait_until(|| self.round.load(SeqCst) != seen, thread::park);
            seen = self.round.load(SeqCst);
            if self.closed.load(SeqCst) {
                return;
            }
            self.busy.fetch_add(1, SeqCst);
            // SAFETY: `Pool::run` takes its job back, then waits until nobody is busy.
            if let Some(job) = unsafe { self.job.load(SeqCst).cast::<Job>().as_ref() } {
                self.run(job, thread);
            }
            self.busy.fetch_sub(1, SeqCst);
        }
    }
}

fn wait_until(ready: impl Fn() -> bool, rest: fn()) {
    let mut began = None;
    loop {
        for _ in 0..500 {
            if ready() {
                return;
            }
            hint::spin_loop();
        }
        match began.get_or_insert_with(Instant::now).elapsed() < PATIENCE {
            true => thread::yield_now(),
            false => rest(),
        }
    }
}

pub(crate) struct Pool {
    shared: Arc<Shared>,
    helpers: Vec<thread::JoinHandle<()>>,
    cursors: Vec<Cursor>,
}

impl Pool {
    /// The caller is one of the threads.
    pub(crate) fn new(threads: usize) -> io::Result<Self> {
        let cursors = (0..threads).map(|_| Cursor::default()).collect();
        let mut pool = Self { shared: Arc::default(), helpers: Vec::new(), cursors };
        for number in 1..threads {
            let (shared, thread) = (pool.shared.clone(), thread::Builder::new());
            pool.helpers.push(thread.name("kernels".into()).spawn(move || shared.help(number))?);
        }
        Ok(pool)
    }

    fn wake(&self) {
        self.shared.round.fetch_add(1, SeqCst);
        self.helpers.iter().for_each(|helper| helper.thread().unpark());
    }

    /// A helper that is late misses the round, and nobody waits for it.
    fn run(&self, job: &Job) {
        self.shared.job.store(ptr::from_ref(job).cast_mut().cast(), SeqCst);
        self.wake();
        self.shared.run(job, 0);
        self.shared.job.store(ptr::null_mut(), SeqCst);
        wait_until(|| self.shared.busy.load(SeqCst) == 0, thread::yield_now);
        assert!(!self.shared.panicked.swap(false, SeqCst), "a kernel panicked");
    }

    /// Calls `work` with each chunk and its number. The last one may be short.
    pub(crate) fn chunks<T: Send>(
        &mut self,
        all: &mut [T],
        size: usize,
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        let (length, count) = (all.len(), all.len().div_ceil(size));
        if count == 1 {
            return work(0, all);
        }
        // Each thread has one long stretch, which memory streams best, and then helps the others.
        let (start, threads) = (AtomicPtr::new(all.as_mut_ptr()), self.cursors.len());
        for (thread, cursor) in self.cursors.iter().enumerate() {
            cursor.0.store(count * thread / threads, Relaxed);
        }
        self.run(&Job(&|own| {
            for thread in (own..threads).chain(0..own) {
                let end = count * (thread + 1) / threads;
                let numbers = iter::repeat_with(|| self.cursors[thread].0.fetch_add(1, Relaxed));
                for number in numbers.take_while(|number| *number < end) {
                    let (at, size) = (number * size, size.min(length - number * size));
                    // SAFETY: the chunk lies within `all`, and each number is taken once.
                    work(number, unsafe {
                        slice::from_raw_parts_mut(start.load(Relaxed).add(at), size)
                    });
                }
            }
        }));
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.closed.store(true, SeqCst);
        self.wake();
        self.helpers.drain(..).for_each(|helper| drop(helper.join()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_chunk_is_worked_on_once_also_after_a_panic() {
        let mut pool = Pool::new(4).unwrap();
        let failing = || pool.chunks(&mut [0; 9], 1, |number, _| assert_ne!(number, 7));
        assert!(catch_unwind(AssertUnwindSafe(failing)).is_err());
        for length in 0..500 {
            let mut all = vec![0; length];
            pool.chunks(&mut all, 3, |number, it| it.iter_mut().for_each(|n| *n += number + 1));
            assert!(all.iter().enumerate().all(|(index, value)| *value == index / 3 + 1));
        }
    }
}
