//! Kills a node just before one of its processes makes a chosen change durable.
//!
//! It traces the real binary's system calls, so the product needs no hook for it.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use nix::sys::ptrace::{self, Options};
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;

use crate::eventually;

/// The calls between which a start may have left files in another state.
const STEPS: &[i64] = &[
    libc::SYS_fsync,
    libc::SYS_fdatasync,
    libc::SYS_ftruncate,
    libc::SYS_linkat,
    libc::SYS_renameat2,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_rename,
];

fn is_entering_a_step(thread: Pid) -> bool {
    let Ok(registers) = ptrace::getregs(thread) else { return false };
    #[cfg(target_arch = "x86_64")]
    let (call, is_entering) =
        (registers.orig_rax, registers.rax as i64 == -i64::from(libc::ENOSYS));
    #[cfg(target_arch = "aarch64")]
    let (call, is_entering) = (registers.regs[8], registers.regs[7] == 0);
    is_entering && STEPS.contains(&(call as i64))
}

fn has_word(thread: Pid, word: &str) -> bool {
    let words = fs::read_to_string(format!("/proc/{thread}/cmdline")).unwrap_or_default();
    words.split('\0').any(|own| own == word)
}

/// Runs `node`, and kills all of it before step number `step` of the process that has `word` on its
/// command line. Returns false if the node `is_ready` before that process comes so far.
pub fn kill_at_step(
    node: &Command,
    word: &str,
    step: usize,
    is_ready: impl Fn() -> bool + Sync,
) -> bool {
    let has_ended = AtomicBool::new(false);
    let (started, supervisor) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        // A thread of its own, so that it waits for no other test's children.
        let tracer = scope.spawn(|| {
            let supervisor = start_traced(node);
            started.send(supervisor).unwrap();
            let was_killed = trace(supervisor, word, step);
            has_ended.store(true, Ordering::SeqCst);
            was_killed
        });
        let supervisor = supervisor.recv().unwrap();
        let has_ended = || has_ended.load(Ordering::SeqCst);
        eventually("it is killed or ready", || (has_ended() || is_ready()).then_some(()));
        if !has_ended() {
            let _ = kill(supervisor, Signal::SIGKILL);
        }
        tracer.join().unwrap()
    })
}

/// A shell waits until it is traced, and then becomes the node.
fn start_traced(node: &Command) -> Pid {
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", r#"read -r _ && exec "$@""#, "sh"])
        .arg(node.get_program())
        .args(node.get_args());
    shell.env_clear().envs(node.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.current_dir(node.get_current_dir().unwrap());
    #[expect(clippy::zombie_processes, reason = "`trace` waits for it")]
    let mut child =
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let pid = Pid::from_raw(child.id() as i32);
    let options = Options::PTRACE_O_TRACESYSGOOD
        | Options::PTRACE_O_TRACECLONE
        | Options::PTRACE_O_TRACEFORK
        | Options::PTRACE_O_TRACEVFORK
        | Options::PTRACE_O_EXITKILL;
    ptrace::seize(pid, options).unwrap();
    ptrace::interrupt(pid).unwrap();
    child.stdin.take().unwrap().write_all(b"\n").unwrap();
    pid
}

/// Returns, once every process has ended, whether the step was reached.
fn trace(supervisor: Pid, word: &str, step: usize) -> bool {
    let (mut threads, mut steps_seen) = (BTreeSet::from([supervisor]), 0);
    while let Ok(status) = waitpid(None, Some(WaitPidFlag::__WALL | WaitPidFlag::__WNOTHREAD)) {
        let Some(thread) = status.pid() else { continue };
        let mut signal = None;
        match status {
            WaitStatus::Exited(..) | WaitStatus::Signaled(..) => {
                threads.remove(&thread);
                continue;
            }
            WaitStatus::PtraceSyscall(_)
                if is_entering_a_step(thread) && has_word(thread, word) =>
            {
                steps_seen += 1;
            }
            WaitStatus::Stopped(_, received) => signal = Some(received),
            _ => {}
        }
        threads.insert(thread);
        if steps_seen > step {
            threads.iter().for_each(|thread| _ = kill(*thread, Signal::SIGKILL));
        } else {
            let _ = ptrace::syscall(thread, signal);
        }
    }
    steps_seen > step
}
